"""Drags on the timeline. Each is begun by a press, follows the pointer, and is one undo step."""

from collections.abc import Callable

from vrcanvas.controls.parameters import EDGE_DRAG
from vrcanvas.editor.shot.axis import Snapping, TimeAxis
from vrcanvas.editor.shot.bench import Bench
from vrcanvas.editor.shot.strip_art import BODY, END, START, StripHit
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.panels import Rect, SurfaceSpot
from vrcanvas.engine.shots.operations import shots, timing
from vrcanvas.engine.shots.operations.keys import KeyEditing
from vrcanvas.engine.shots.operations.timing import Retiming

JOLT = 0.2  # seconds
_HOW = {
    "trim": {START: timing.TRIM_START, BODY: timing.MOVE, END: timing.TRIM_END},
    "stretch": {START: timing.STRETCH_START, BODY: timing.MOVE, END: timing.STRETCH_END},
    "slip": {START: timing.TRIM_START, BODY: timing.SLIP, END: timing.TRIM_END},
}


def how_dragged(bench: Bench, where: str) -> str:
    """What a drag on that part of a strip does just now."""
    held, mode = bench.seat.modifiers, bench.workspace.value(EDGE_DRAG)
    mode = "slip" if "alt" in held else "stretch" if "ctrl" in held else mode
    return _HOW[mode][where]


class TimeDrag:
    """The base of those. Nothing changes until the pointer has left the place where it pressed."""

    snapping: Snapping | None = None

    def __init__(self, bench: Bench, axis: TimeAxis, spot: SurfaceSpot) -> None:
        self._bench, self._axis, self.pressed_at = bench, axis, spot
        self._first, self._began = axis.time_at(spot[0]), bench.workspace.time

    @property
    def is_a_jolt(self) -> bool:
        """Whether it has been too brief to be meant, for a hand that shakes as it clicks."""
        return self._bench.seat.in_air and self._bench.workspace.time - self._began < JOLT

    def seconds_to(self, spot: SurfaceSpot) -> float:
        return self._axis.time_at(spot[0]) - self._first

    def follow(self, ui: Ui, spot: SurfaceSpot, lane: int | None) -> None:
        """`lane` is the one that the pointer is over."""

    def finish(self, has_moved: bool) -> None:
        """The pointer has let go."""

    def abandon(self) -> None:
        """Take back whatever it has done."""


class StripDrag(TimeDrag):
    """Moves, trims, stretches or slips the chosen strips."""

    def __init__(self, bench: Bench, axis: TimeAxis, spot: SurfaceSpot, hit: StripHit) -> None:
        super().__init__(bench, axis, spot)
        self._hit = hit
        self._how = how_dragged(bench, hit.where)
        strip = bench.mixer.strips[hit.key]
        self._edges = {START: [strip.start], END: [strip.end], BODY: [strip.start, strip.end]}[
            hit.where
        ]
        self._is_on_one_lane = len({bench.mixer.strips[key].lane for key in bench.strips}) == 1
        self._keeps_others = bool(bench.seat.modifiers & {"shift"})
        self._retiming: Retiming | None = None

    def follow(self, ui: Ui, spot: SurfaceSpot, lane: int | None) -> None:
        bench, seconds = self._bench, self.seconds_to(spot)
        if self._hit.key not in bench.strips:
            return
        if self._retiming is None or self.snapping is None:
            self._retiming = Retiming(bench.mixer, bench.strips, self._how, bench.reach)
            self.snapping = Snapping(
                bench, self._axis, ui.metrics.font, {*bench.strips, *self._retiming.rippled}
            )
        is_slip = self._how == timing.SLIP
        seconds = (
            bench.mixer.on_frame(seconds) if is_slip else self.snapping.shift(self._edges, seconds)
        )
        self._retiming.apply(
            seconds, lane if self._how == timing.MOVE and self._is_on_one_lane else None
        )
        strip = bench.mixer.strips[self._hit.key]
        first, last, length = map(bench.time_text, (strip.start, strip.end, strip.seconds))
        ui.seat.hint = f"From {first} to {last}, {length} long."

    def finish(self, has_moved: bool) -> None:
        if self._retiming:
            self._retiming.finish()
        elif not self._keeps_others and self._hit.key in self._bench.strips:
            self._bench.choose_strips([self._hit.key])

    def abandon(self) -> None:
        if self._retiming:
            self._retiming.abandon()


class KeyDrag(TimeDrag):
    """Moves the chosen keys in time. A click on one takes the playhead there."""

    def __init__(self, bench: Bench, axis: TimeAxis, spot: SurfaceSpot, time: float) -> None:
        super().__init__(bench, axis, spot)
        self._time, self._editing = time, KeyEditing(bench.mixer, bench.keys, "move keys")

    def follow(self, ui: Ui, spot: SurfaceSpot, lane: int | None) -> None:
        bench = self._bench
        self.snapping = self.snapping or Snapping(bench, self._axis, ui.metrics.font)
        seconds = self.snapping.shift([self._time], self.seconds_to(spot))
        bench.keys = self._editing.shift(seconds)
        ui.seat.hint = f"To {bench.time_text(self._time + seconds)}."

    def finish(self, has_moved: bool) -> None:
        if not has_moved:
            self._bench.stop_at(self._time)

    def abandon(self) -> None:
        self._editing.abandon()


class PointDrag(TimeDrag):
    """Moves one time, such as the sound's start or the end of a foot's bar, by whole frames."""

    def __init__(
        self,
        bench: Bench,
        axis: TimeAxis,
        spot: SurfaceSpot,
        time: float,
        put: Callable[[float, object], None],
    ) -> None:
        """`put` is given the new time, and the group of its edit."""
        super().__init__(bench, axis, spot)
        self._time, self._put, self._group, self._last = time, put, object(), time

    def follow(self, ui: Ui, spot: SurfaceSpot, lane: int | None) -> None:
        time = self._bench.mixer.on_frame(self._time + self.seconds_to(spot))
        if time != self._last:
            self._last = time
            self._put(time, self._group)

    def abandon(self) -> None:
        self._bench.project.abandon(self._group)


def sound_drag(bench: Bench, axis: TimeAxis, spot: SurfaceSpot) -> PointDrag:
    def put(time: float, group: object) -> None:
        shots.move_sound(bench.project, time, group)

    return PointDrag(bench, axis, spot, bench.mixer.shot.sound_start, put)


class BoxDrag(TimeDrag):
    """Chooses whatever a box touches."""

    def __init__(
        self,
        bench: Bench,
        axis: TimeAxis,
        spot: SurfaceSpot,
        choose: Callable[[SurfaceSpot, SurfaceSpot], None],
    ) -> None:
        """`choose` is given two corners, and adds what is between them to the choice."""
        super().__init__(bench, axis, spot)
        self._choose, self._before = choose, (set(bench.strips), set(bench.keys))

    def follow(self, ui: Ui, spot: SurfaceSpot, lane: int | None) -> None:
        self._bench.strips, self._bench.keys = set(self._before[0]), set(self._before[1])
        self._choose(self.pressed_at, spot)
        (left, right), (top, bottom) = map(sorted, zip(self.pressed_at, spot, strict=True))
        box, painter = Rect(left, top, right - left, bottom - top), Painter()
        painter.box(box, theme.faded(theme.SELECTION, 0.12))
        painter.outline(box, theme.SELECTION)


class Dragging:
    """Carries the drag that is under way through each layout."""

    def __init__(self) -> None:
        self.drag: TimeDrag | None = None
        self._has_moved = False
        self.if_unmoved: Callable[[], object] | None = None  # what a double click is to do

    def begin(self, drag: TimeDrag | None) -> None:
        self.drag, self._has_moved, self.if_unmoved = drag, False, None

    def follow(self, ui: Ui, lane: int | None = None) -> None:
        if (drag := self.drag) is None:
            return
        if not ui.pointer.down or ui.has_menu:
            self.drag = None
            if self._has_moved and drag.is_a_jolt:
                drag.abandon()
                self._has_moved = False
            if not ui.has_menu or self._has_moved:
                drag.finish(self._has_moved)
            if self.if_unmoved and not (ui.has_menu or self._has_moved):
                self.if_unmoved()
        elif ui.has_dragged and ui.pointer.spot:
            self._has_moved = True
            drag.follow(ui, ui.pointer.spot, lane)

    def cancel(self) -> None:
        if self.drag:
            self.drag.abandon()
            self.drag = None
