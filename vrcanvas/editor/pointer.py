"""A hand as a pointer: a ray from afar, and a fingertip close to a panel."""

import math
from collections import deque
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from vrcanvas.controls import fingers, space
from vrcanvas.controls.filters import DropoutBridge, StillPress
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.controls.state import TIP, Hand
from vrcanvas.engine.panels import Panel

Spot = tuple[float, float]
PRESS, RELEASE = 0.6, 0.35  # of a trigger's or a grip's travel
NEAR, TOUCH, LIFT, THROUGH = 0.05, 0.003, 0.012, -0.15  # metres above the panel
ARRIVE, LEAVE = 0.008, 0.04  # metres from a thing in the room, for a fingertip
# Pulling a trigger jerks the ray, so a press goes where it mostly was this many seconds before.
BEFORE_PRESS = (0.15, 0.03)
STICK_PUSH, STICK_REST = 0.7, 0.4


def tip_of(hand: Hand) -> Vector:
    """The end of a controller's nib, or of a glove's index finger."""
    if hand.fingers is not None and hand.in_air:
        x, y, z = hand.fingers[fingers.TIPS[1]].tolist()
        return x, y, z
    return space.add(hand.aim.position, hand.aim.forward, TIP)


CROSSING = 0.15  # metres along a ray within which two panels count as in one place


class _Pointed(NamedTuple):
    time: float
    aim: Placement
    panel: Panel | None
    spot: Spot | None


class Pointer:
    """Tracks where one hand points on the panels, and what it is pressing."""

    def __init__(self, side: str) -> None:
        self.side = side
        self.hand = Hand()  # as tools take it: a press holds its aim still until it is a drag
        self.shown = Hand()  # as it is drawn, with every movement
        self.panel: Panel | None = None  # that it points at, or began a drag on
        self.spot: Spot | None = None  # on that panel's plane; in a drag, it may be beyond the edge
        self.on_panel = False
        self.roams = False  # its drag carries something, and so may leave its panel
        self.near = False  # it points with its tip, not its ray
        self.down = self.pressed = False
        self.gripping = self.gripped = False
        self.primary = self.secondary = False  # true in the frame of the press
        self.flick = (0, 0)  # the stick's direction, in frames when it is pushed or repeats
        self.presses_by_touch = True  # otherwise a tip on the panel needs the trigger too
        self.reach: float | None = None  # metres along the ray to what it points at
        self._dropouts = DropoutBridge()
        self._still: StillPress | None = None
        self._triggered = self._touching = self._is_elsewhere = False
        self._pressed_on: str | None = None  # the panel that a drag keeps to
        self._in_front: set[str] = set()  # the panels that its tip is in front of
        self._tapped_at: Vector | None = None
        self._recent: deque[_Pointed] = deque()
        self._pushed, self._repeat_at = (0, 0), 0.0

    @property
    def tip(self) -> Vector:
        return tip_of(self.shown)

    def update(
        self, hand: Hand, panels: Sequence[Panel], time: float, in_air: bool, elsewhere: bool
    ) -> None:
        """A hand that is busy `elsewhere` does not point at a panel."""
        hand = self._dropouts.bridged(hand, time, in_air)
        before, self.hand, self.shown = self.hand, hand, hand
        # A button that is already down when a controller comes back is not a press. Nor is one
        # that is pressed when it has been lost too long to know where it points.
        fresh = hand.tracked and (before.tracked or not in_air)
        fresh = fresh and self._dropouts.lost_for <= BEFORE_PRESS[0]
        self.primary = hand.primary and not before.primary
        self.secondary = hand.secondary and not before.secondary
        was_gripping, was_down = self.gripping, self.down
        self.gripping = hand.squeeze > (RELEASE if was_gripping else PRESS)
        self.gripped = self.gripping and not was_gripping and fresh
        self._triggered = hand.trigger > (RELEASE if self._triggered else PRESS)
        self._hold_still(time)
        tapped = self._taps()
        self._aim(panels, in_air, was_down)
        if not self._dropouts.lost_for:  # a hand that is being held stays as busy as it was
            self._is_elsewhere = elsewhere
        if self._is_elsewhere and not self.near and not (was_down and self.on_panel):
            self.panel = self.spot = None
            self._recent = deque(each._replace(panel=None, spot=None) for each in self._recent)
        self.down = self._triggered or self._touching or tapped
        self.pressed = self.down and not was_down and fresh and not self.gripping

        if hand.tracked and not self._dropouts.lost_for:
            self._recent.append(_Pointed(time, hand.aim, self.panel, self.spot))
        while self._recent and self._recent[0].time < time - BEFORE_PRESS[0]:
            self._recent.popleft()
        if self.pressed and in_air and not self.near:
            self._aim_as_before(time)
        self.on_panel = self.panel is not None and self.panel.holds(self.spot)
        if self.pressed or (self.gripped and not in_air):
            self._pressed_on = self.panel.name if self.panel and self.on_panel else None
        elif self.roams or not (self.down or (self.gripping and not in_air)):
            self._pressed_on = None
        if not self.on_panel:
            self.reach = None
        self._read_stick(time)

    def _taps(self) -> bool:
        """A fingertip that arrives at what the tools last found in its way clicks it, once."""
        if self.hand.fingers is None or not self.hand.in_air:
            return False
        if self._tapped_at and math.dist(self.tip, self._tapped_at) < LEAVE:
            return False
        arrived = (
            self.reach is not None
            and self.reach < TIP + ARRIVE
            and not (self.on_panel or self.down)
        )
        self._tapped_at = self.tip if arrived or self.down else None
        return arrived

    def _hold_still(self, time: float) -> None:
        hand, still = self.hand, self._still
        if still and self._triggered and hand.tracked and still.holds(time, hand.aim):
            self.hand = hand._replace(aim=still.aim)
        else:
            self._still = None

    def _aim_as_before(self, time: float) -> None:
        before = [each for each in self._recent if each.time <= time - BEFORE_PRESS[1]]
        if self._triggered:
            self._still = StillPress(time, self.hand.aim, [each.aim for each in before])
            self.hand = self.hand._replace(aim=self._still.aim)
        aimed = [(panel, spot) for _, _, panel, spot in before if panel and spot]
        if aimed:
            self.panel = aimed[len(aimed) // 2][0]
            spots = [spot for panel, spot in aimed if panel.name == self.panel.name]
            self.spot = (median(x for x, _ in spots), median(y for _, y in spots))

    def _aim(self, panels: Sequence[Panel], in_air: bool, dragging: bool) -> None:
        self.panel = self.spot = self.reach = None
        if not self.hand.tracked:
            self._touching, self._in_front = False, set()
            return
        kept = [panel for panel in panels if panel.name == self._pressed_on]
        # A drag goes on as it began, by ray or by touch.
        may_touch = self.near if dragging else in_air
        self.near = in_air and self._touch(kept or panels, may_touch, bool(kept) and dragging)
        if not self.near:
            self._touching = False
            self._cast_ray(kept or panels, bool(kept))

    def _touch(self, panels: Sequence[Panel], may_touch: bool, is_kept: bool) -> bool:
        """Find the panel that the tip is nearest, if it is close to any."""
        tip, nearest, was_in_front, self._in_front = self.tip, math.inf, self._in_front, set()
        for panel in panels:
            x, y, height = panel.from_room(tip)
            height *= panel.placement.scale / 1000
            if height >= TOUCH:
                self._in_front.add(panel.name)
            is_close = is_kept or (THROUGH < height < NEAR and panel.holds((x, y)))
            if may_touch and is_close and abs(height) < abs(nearest):
                self.panel, self.spot, nearest = panel, (x, y), height
        if self.panel is None:
            return False
        # Only a tip that comes from the front presses, and never one that holds the panel.
        lands = self.panel.name in was_in_front and nearest < TOUCH
        lands = lands and self.presses_by_touch and not self.gripping
        self._touching = lands or (self._touching and nearest < LIFT)
        return True

    def _cast_ray(self, panels: Sequence[Panel], is_kept: bool) -> None:
        """Find the first panel that the ray meets from the front.

        `panels` go from the nearest to the eyes, which is drawn over any that it crosses.
        """
        origin = self.hand.aim.position
        ahead = space.add(origin, self.hand.aim.forward)
        for panel in panels:
            start, end = panel.from_room(origin), panel.from_room(ahead)
            if start[2] <= 0 or start[2] - end[2] <= 1e-3 * start[2]:
                continue
            reach = start[2] / (start[2] - end[2])
            spot = (start[0] + reach * (end[0] - start[0]), start[1] + reach * (end[1] - start[1]))
            meets = is_kept or panel.rect.holds(spot) or panel.holds(spot)
            if meets and (self.reach is None or reach < self.reach - CROSSING):
                self.panel, self.spot, self.reach = panel, spot, reach

    def _read_stick(self, time: float) -> None:
        x, y = self.hand.stick
        self.flick = (0, 0)
        if max(abs(x), abs(y)) < STICK_REST:
            self._pushed = (0, 0)
        elif self._pushed == (0, 0) and max(abs(x), abs(y)) > STICK_PUSH:
            across = abs(x) > abs(y)
            self._pushed = (1 if x > 0 else -1, 0) if across else (0, 1 if y > 0 else -1)
            self.flick, self._repeat_at = self._pushed, time + 0.4
        elif time >= self._repeat_at:
            self.flick, self._repeat_at = self._pushed, time + 0.12
