"""A hand as a pointer: a ray from afar, and a fingertip close to the panel."""

import math
from collections import deque
from statistics import median

from vrcanvas.controls import fingers, space
from vrcanvas.controls.space import Vector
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


class Pointer:
    """Tracks where one hand points on the panel, and what it is pressing."""

    def __init__(self, side: str) -> None:
        self.side = side
        self.hand = Hand()
        self.spot: Spot | None = None  # on the panel's plane, which may be beyond its edge
        self.on_panel = False
        self.near = False  # it points with its tip, not its ray
        self.down = self.pressed = False
        self.gripping = self.gripped = False
        self.primary = self.secondary = False  # true in the frame of the press
        self.flick = (0, 0)  # the stick's direction, in frames when it is pushed or repeats
        self.presses_by_touch = True  # otherwise a tip on the panel needs the trigger too
        self.reach: float | None = None  # metres along the ray to what it points at
        self._triggered = self._touching = self._above = False
        self._tapped_at: Vector | None = None
        self._recent: deque[tuple[float, Spot | None]] = deque()
        self._pushed, self._repeat_at = (0, 0), 0.0

    @property
    def tip(self) -> Vector:
        return tip_of(self.hand)

    def update(self, hand: Hand, panel: Panel, time: float, in_air: bool, elsewhere: bool) -> None:
        """A hand that is busy `elsewhere` does not point at the panel."""
        before, self.hand = self.hand, hand
        # A button that is already down when a controller comes back is not a press.
        fresh = hand.tracked and (before.tracked or not in_air)
        self.primary = hand.primary and not before.primary
        self.secondary = hand.secondary and not before.secondary
        was_gripping, was_down = self.gripping, self.down
        self.gripping = hand.squeeze > (RELEASE if was_gripping else PRESS)
        self.gripped = self.gripping and not was_gripping and fresh
        self._triggered = hand.trigger > (RELEASE if self._triggered else PRESS)
        tapped = self._taps()
        self._aim(panel, in_air, was_down)
        if elsewhere and not self.near and not (was_down and self.on_panel):
            self.spot = None
            self._recent.clear()
        self.down = self._triggered or self._touching or tapped
        self.pressed = self.down and not was_down and fresh and not self.gripping

        self._recent.append((time, self.spot))
        while self._recent[0][0] < time - BEFORE_PRESS[0]:
            self._recent.popleft()
        if self.pressed and in_air and not self.near:
            aimed = [spot for then, spot in self._recent if spot and then <= time - BEFORE_PRESS[1]]
            if aimed:
                self.spot = (median(x for x, _ in aimed), median(y for _, y in aimed))
        self.on_panel = panel.holds(self.spot)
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

    def _aim(self, panel: Panel, in_air: bool, dragging: bool) -> None:
        self.spot = self.reach = None
        if not self.hand.tracked:
            self._touching = self._above = False
            return
        x, y, height = panel.from_room(self.tip)
        height *= panel.placement.scale / 1000
        if not dragging:  # a drag goes on as it began, by ray or by touch
            self.near = in_air and THROUGH < height < NEAR and panel.holds((x, y))
        if self.near:
            self.spot = (x, y)
            # Only a tip that comes from the front presses, and never one that holds the panel.
            lands = self._above and height < TOUCH and not self.gripping
            lands = lands and self.presses_by_touch
            self._touching = lands or (self._touching and height < LIFT)
        else:
            aim = self.hand.aim
            start, end = map(panel.from_room, (aim.position, space.add(aim.position, aim.forward)))
            if start[2] > 0 and start[2] - end[2] > 1e-3 * abs(start[2]):
                self.reach = start[2] / (start[2] - end[2])
                self.spot = space.add(start, space.subtract(end, start), self.reach)[:2]
        self._above = height >= TOUCH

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
