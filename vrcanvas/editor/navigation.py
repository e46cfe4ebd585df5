"""Works a desk's camera by the mouse, and keeps the performers in its view."""

import math

from vrcanvas.controls import space
from vrcanvas.controls.space import Vector
from vrcanvas.controls.state import Hand
from vrcanvas.editor.pointer import PRESS, Pointer
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.surroundings import Surroundings
from vrcanvas.editor.tools import ToolFraming
from vrcanvas.engine import bounds
from vrcanvas.engine.bounds import Bounds
from vrcanvas.engine.stage import Stage

# Round a body at rest there is room for it to stride and to leap, as shares of its height.
STRIDE, LEAP = 0.14, 0.2
# A crowd is cropped rather than seen from further than this: metres, or the tallest one's heights.
FARTHEST, FARTHEST_HEIGHTS = 16.0, 8.0
CROWD = 12  # performers
LONG = 0.56  # a body whose radius is over this share of its height is no person in a T-pose
FROM_ABOVE = math.radians(-38)  # the camera's pitch, at the least, while the floor is drawn on
ROOM_MARGIN = 1.25  # round a tool's things, which keeps the room's panels off them
_GRABBING = {"alt", "middle"}  # with these, a drag works the camera whatever has the mouse


class Navigation:
    """Orbits, pans and zooms for one seat, and frames what it chooses."""

    def __init__(self, seat: Seat, stage: Stage, around: Surroundings) -> None:
        self._seat, self._stage, self._around, self._desk = seat, stage, around, around.desk
        self._orbit = around.desk.orbit
        self._grabbed: Hand | None = None
        self._was_down = False
        self._dragged_from: tuple[float, float] | None = None
        self._framed: object = None
        self._marks: object = None  # that everyone last stood on
        self._strayed: list[Vector] = []  # corners that the next framing takes in too
        self._purpose = ""  # of the tools' framing
        self._pitch_before: float | None = None  # that looked from above

    def grab(self, mouse: Hand) -> Hand:
        """Returns the mouse as tools are to have it: with no buttons, if the camera takes them."""
        is_down, seat = max(mouse.trigger, mouse.squeeze) > PRESS, self._seat
        begins = is_down and not self._was_down and not seat.pointer.on_panel
        is_grabbed = self._grabbed is not None or (begins and _GRABBING & seat.modifiers)
        self._was_down, self._grabbed = is_down, mouse if is_down and is_grabbed else None
        return mouse._replace(trigger=0.0, squeeze=0.0) if self._grabbed else mouse

    def steer(self, pointer: Pointer, notches: float, has_right_button: bool) -> None:
        """A drag orbits; with Shift it pans, and with Ctrl it zooms."""
        orbit = self._desk.through or self._orbit
        modifiers, is_docked = self._seat.modifiers, self._desk.is_docked
        if notches and is_docked and not pointer.on_panel:
            orbit.zoom(notches)
        was, self._dragged_from = self._dragged_from, None
        is_dragging = pointer.gripping and (was or (pointer.gripped and not pointer.on_panel))
        if not pointer.hand.tracked or not (self._grabbed or (has_right_button and is_dragging)):
            return
        inward = space.inverse(self._seat.head.rotation)
        x, ahead, z = space.rotate(inward, pointer.hand.aim.forward)
        self._dragged_from = now = (x / max(ahead, 0.1), z / max(ahead, 0.1))
        across, up = (now[0] - was[0], now[1] - was[1]) if was else (0.0, 0.0)
        if not is_docked:
            orbit.turn(across, 0.0)
        elif "shift" in modifiers:
            orbit.pan(across, up)
        elif "ctrl" in modifiers:
            orbit.dolly(up)
        else:
            orbit.turn(across, up)

    def _frame(self, box: Bounds) -> None:
        self._orbit.frame(box.low, box.high, self._desk.half_view)

    def frame_chosen(self) -> None:
        """The chosen prop or performer, as they stand now."""
        stage, seat = self._stage, self._seat
        cast = [*stage.shown, *stage.props, *stage.outfitter.fixings]
        key = seat.subject.key if seat.subject and seat.subject.key in cast else seat.performer
        if key in cast[: len(stage.cast.acts)]:
            self._orbit.is_automatic = False
            self._frame(self._posed(cast.index(key), self._around.scroll))

    def _posed(self, index: int, scrolled: tuple[float, float]) -> Bounds:
        """Round one of the cast as they stand now, on a floor that has scrolled so far."""
        stage, scroll = self._stage, (*scrolled, 0.0)
        low, high = bounds.posed(stage.cast, index, stage.outfitter.moves.get(index))
        return Bounds(space.subtract(low, scroll), space.subtract(high, scroll))

    def frame_all(self) -> None:
        """Wherever their motions have taken them now; and from now on, as the cast changes."""
        self._orbit.is_automatic, self._framed = True, None
        stage = self._stage
        on_stage = (index for index, key in enumerate(stage.shown) if key not in stage.offstage)
        scroll = self._around.scroll_goal  # the floor glides on while the view does
        self._strayed = [corner for index in on_stage for corner in self._posed(index, scroll)]

    def look_from(self, side: str) -> None:
        self._orbit.look_from(side)
        self._framed = None

    def follow(self, framing: ToolFraming | None, seconds: float) -> None:
        """Take in a new cast, or a view of another shape. A hand at work is not disturbed."""
        stage, orbit, pointer = self._stage, self._orbit, self._seat.pointer
        if self._desk.through or ((pointer.down or pointer.gripping) and not pointer.on_panel):
            return
        self._take_up(framing)
        state = (
            stage.cast.bodies,
            stage.outfitter.scales,
            stage.offstage,
            self._desk.stage_part,
            framing,
        )
        if stage.marks != self._marks:
            self._marks = stage.marks
            if not (framing or self._shows_everyone()):
                self._framed = None
        if state != self._framed and stage.shown:
            self._framed = state
            extents = {key: stage.extent_of(key) for key in stage.shown}
            radii, heights = zip(*extents.values(), strict=True)
            orbit.largest, self._desk.middle = (max(radii), max(heights)), (0.0, 0.0, 0.0)
            if framing:
                width, depth, height = space.subtract(framing.box.high, framing.box.low)
                orbit.largest = (ROOM_MARGIN * max(width, depth) / 2, height)
                self._desk.middle = (*framing.box.centre[:2], 0.0)
            corners = list(framing.box) if framing else self._corners() + self._strayed
            self._strayed = []
            if orbit.is_automatic and corners:
                farthest = max(FARTHEST, FARTHEST_HEIGHTS * max(heights))
                farthest = farthest if len(heights) > CROWD else math.inf
                orbit.frame(*bounds.around(corners), self._desk.half_view, farthest)
        orbit.glide(seconds)

    def _take_up(self, framing: ToolFraming | None) -> None:
        """A tool that has just been chosen needs its things in view, and perhaps the floor."""
        orbit, purpose = self._orbit, framing.purpose if framing else ""
        if purpose == self._purpose:
            return
        self._purpose, orbit.is_automatic = purpose, True
        if self._pitch_before is not None:
            orbit.pitch, self._pitch_before = self._pitch_before, None
        if framing and framing.from_above:
            orbit.pitch, self._pitch_before = min(orbit.pitch, FROM_ABOVE), orbit.pitch

    def _corners(self) -> list[Vector]:
        """Of the room that each performer needs on their mark."""
        stage, corners = self._stage, []
        for key in stage.shown:
            if (mark := stage.marks.get(key)) and key not in stage.offstage:
                radius, height = stage.extent_of(key)
                reach, depth = radius + STRIDE * height, radius / math.sqrt(2)
                if radius > LONG * height:  # an animal, whose mark may be under either end
                    reach = depth = 1.5 * radius
                corners.append((mark.x - reach, mark.y - depth, 0.0))
                corners.append((mark.x + reach, mark.y + depth, (1 + LEAP) * height))
        return corners

    def _shows_everyone(self) -> bool:
        camera, place, (across, up) = self._desk.camera, self._desk.stage, self._desk.half_view
        seen = (camera.inward(place.outward(corner)) for corner in self._corners())
        return all(abs(x) < across * ahead and abs(z) < up * ahead for x, ahead, z in seen)
