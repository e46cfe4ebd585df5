"""The timeline's rows against time, and what a press on one begins."""

from collections.abc import Sequence
from functools import partial

from imgui_bundle import imgui

from vrcanvas.editor.palette import DraggedClip
from vrcanvas.editor.shot import drags, key_art, ruler
from vrcanvas.editor.shot.axis import ZOOM, TimeAxis
from vrcanvas.editor.shot.bench import Bench
from vrcanvas.editor.shot.drags import BoxDrag, Dragging, KeyDrag, PointDrag, StripDrag, TimeDrag
from vrcanvas.editor.shot.foot_bars import FootBars
from vrcanvas.editor.shot.key_art import KeyArt
from vrcanvas.editor.shot.row_heads import RowHeads
from vrcanvas.editor.shot.rows import FEET, LANE, PART, PERFORMER, SOUND, TimelineRow, TimelineRows
from vrcanvas.editor.shot.ruler import ShotRuler
from vrcanvas.editor.shot.strip_art import BODY, StripArt, StripHit
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.items import window_rect
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Area, Ui
from vrcanvas.engine.panels import Rect, SurfaceSpot
from vrcanvas.engine.shots.lanes import AIMS, KEYS
from vrcanvas.engine.shots.operations import strips, timing
from vrcanvas.engine.shots.records import LANES

_TICK = theme.faded(theme.TEXT, 0.05)
_MENU = "menu of the lanes"
_STRIP_MENU = (
    "open-source split hold-frame - cut copy paste duplicate - repeat mirror mute-strips - delete"
)
_KEY_MENU = "ease:smooth ease:flat ease:linear ease:stepped - cut copy paste - delete"
_HINTS = {
    timing.MOVE: "Drag to move it; double-click to open its source.",
    timing.SLIP: "Drag to slip its source along inside it.",
    timing.TRIM_START: "Drag to trim it.",
    timing.TRIM_END: "Drag to trim it, or to make it last longer.",
    timing.STRETCH_START: "Drag to make it slower or quicker.",
    timing.STRETCH_END: "Drag to make it slower or quicker.",
}
_EMPTY = {
    KEYS: "Press Pose, and each change is a key",
    AIMS: "Add a look, a reach, a hold or a plant",
}


class LaneView:
    """Draws every row that is in sight."""

    def __init__(
        self,
        context: ToolContext,
        bench: Bench,
        axis: TimeAxis,
        listed: TimelineRows,
        heads: RowHeads,
    ) -> None:
        self._actions, self._bench, self._axis = context.actions, bench, axis
        self._rows, self._heads, self.dragging = listed, heads, Dragging()
        self._strips = StripArt(bench, axis)
        self._keys = KeyArt(bench, axis)
        self._feet = FootBars(bench, axis)
        self._drawn: list[tuple[TimelineRow, Rect]] = []
        self._first_hit: int | None = None  # the strip that a double click began on
        self._revealed: object = None  # why the chosen lane was last scrolled to
        self.landing: tuple[TimelineRow, float] | None = None  # of a clip that is carried over it

    def draw(self, ui: Ui, shot_ruler: ShotRuler) -> None:
        """Under the ruler, in a part of the panel that scrolls."""
        bench, rows, chosen, reveal = self._bench, self._rows.all, self._bench.lane, None
        wanted = (chosen, bench.seat.performer, bench.tracks.recording, window_rect().height)
        if wanted != self._revealed and ui.held is None:
            self._revealed, own = wanted, (0, bench.seat.performer)
            found = (
                n
                for n, row in enumerate(rows)
                if (row.lane == chosen if chosen else (row.lane, row.owner) == own)
            )
            reveal = next(found, None)
        width, self._drawn = self._axis.rect.x - imgui.get_cursor_screen_pos().x, []
        self.landing = self.landing if ui.carried is None else None
        self._strips.begin(ui)
        for row in ui.lines(rows, lambda row: f"track:{row.name}", reveal=reveal):
            self._heads.draw(ui, row, width, chosen)
            self._draw_body(ui, row)
        top = window_rect().y
        rect = self._axis.rect._replace(y=top, height=imgui.get_cursor_screen_pos().y - top)
        for across in shot_ruler.ticks:
            Painter().box(Rect(across, rect.y, 1, rect.height), _TICK)
        shot_ruler.draw_over(rect)
        down = ui.pointer.spot[1] if ui.pointer.spot else 0.0
        under = (
            row.lane for row, at in self._drawn if row.kind == LANE and at.y <= down <= at.bottom
        )
        self.dragging.follow(ui, next(under, None))
        drag = self.dragging.drag
        if drag and drag.snapping and drag.snapping.held_at is not None:
            shot_ruler.draw_line(drag.snapping.held_at, rect, theme.SELECTION)
        ui.popup(_MENU, self._menu)

    def _menu(self) -> Sequence[Button | None]:
        names = (_KEY_MENU if self._bench.keys else _STRIP_MENU).split()
        return [None if name == "-" else self._actions.button(name) for name in names]

    def _draw_body(self, ui: Ui, row: TimelineRow) -> None:
        bench, axis, name = self._bench, self._axis, f"lane:{row.name}"
        is_heard = row.lane in bench.mixer.heard or (
            row.lane in bench.mixer.things and not bench.mixer.is_silenced(row.lane)
        )
        zooms = bool(ui.seat.modifiers & {"ctrl", "shift"})
        area = ui.area(name, axis.rect.width, on=is_heard, takes_wheel=zooms)
        self._drawn.append((row, area.rect))
        if area.notches and area.spot and "ctrl" in ui.seat.modifiers:
            axis.magnify(ZOOM**area.notches, axis.time_at(area.spot[0]))
        elif area.notches:
            axis.pan(-0.1 * area.notches * axis.length)
        Painter().box(
            area.rect, theme.RAISED if row.kind == PERFORMER else theme.WELL, ui.metrics.rounding
        )
        if row.kind == LANE:
            self._draw_lane(ui, row, area.rect, is_heard)
        elif row.kind == PART:
            self._keys.paint(ui, row, area.rect)
        elif row.kind == PERFORMER:
            self._draw_performer(ui, row, area.rect)
        elif row.kind == SOUND:
            self._draw_sound(ui, area)
        elif row.kind == FEET:
            if area.is_hovered:
                ui.seat.hint = (
                    "Drag a bar or its end, or drag out a new one. The foot keeps still there."
                )
            if drag := self._feet.draw(
                ui, area, self._strips.within(row.lane, axis.start, axis.end)
            ):
                self.dragging.begin(drag)
        if isinstance(ui.carried, DraggedClip):
            self._offer_landing(ui, row, area.rect)
        elif area.spot and row.kind not in (SOUND, FEET) and not self.dragging.drag:
            self._point(ui, row, area, area.spot)

    def _note(self, ui: Ui, rect: Rect, text: str) -> None:
        Painter().text(rect.inset(ui.metrics.font / 2, 0), text, theme.FAINT)
        ui.list_item("note", text, rect=rect)

    def _draw_performer(self, ui: Ui, row: TimelineRow, rect: Rect) -> None:
        bench, mixer = self._bench, self._bench.mixer
        if row.owner in mixer.shot.absent:
            self._note(ui, rect, "Not in this shot")
        elif not bench.tracks.plays_takes(row.owner) and row.owner in bench.stage.performers:
            playing = (
                bench.casting.source_of(row.owner).label
                or bench.stage.performers[row.owner].act.name
            )
            self._note(ui, rect, f"Plays {playing}, outside the shot")
        elif not row.is_open and (base := mixer.base_of(row.owner)):
            block = self._axis.between(
                base.strips[0].start, base.end, rect.inset(0, 0.38 * rect.height)
            )
            Painter().box(block, theme.CHOSEN, 2)

    def _draw_sound(self, ui: Ui, area: Area) -> None:
        mixer, axis = self._bench.mixer, self._axis
        if mixer.sound:
            line = ruler.waveform(
                mixer.sound, axis.start - mixer.shot.sound_start, axis.length, area.rect.inset(0, 1)
            )
            Painter().path(line, ruler.WAVE)
        if area.is_hovered:
            ui.seat.hint = "Drag to make the sound earlier or later."
        if area.is_pressed and area.spot:
            self.dragging.begin(drags.sound_drag(self._bench, axis, area.spot))

    def _draw_lane(self, ui: Ui, row: TimelineRow, rect: Rect, is_heard: bool) -> None:
        bench, axis, recorder = self._bench, self._axis, self._bench.tracks.recorder
        lane = bench.workspace.document[LANES].get(row.lane)
        if lane is None:  # it has been deleted in this layout
            return
        if bench.mixer.strips_on(row.lane):
            self._strips.paint(ui, row.lane, rect, is_heard)
        elif lane.is_a_performers and not (
            bench.mixer.curves(row.lane).times or row.lane in recorder.passes
        ):
            usual = (
                "No take yet" if bench.tracks.can_arm(lane) else "Drag a clip here, or press Add"
            )
            self._note(ui, rect, _EMPTY.get(lane.source, usual))
        self._keys.paint(ui, row, rect)
        size = 0.8 * key_art.SIZE[ui.is_floating] * ui.metrics.font
        for strip in bench.strips & bench.mixer.strips_on(row.lane).keys():
            for key, time in self._keys.of_source(strip).items():
                if axis.start <= time <= axis.end:
                    spot = key_art.diamond(axis.across(time), rect, size, key_art.ON_THE_CANVAS)
                    ui.list_item("key", "", f"canvas-key:{key}", rect=spot)
        if row.lane in recorder.passes and not recorder.counting:
            taken = axis.between(recorder.begin, bench.transport.time, rect.inset(0, 2))
            Painter().box(taken, theme.ALARM, ui.metrics.rounding)
            Painter().text(taken.inset(ui.metrics.font / 2, 0), "Recording")

    def _offer_landing(self, ui: Ui, row: TimelineRow, rect: Rect) -> None:
        spot, lane = ui.pointer.spot, self._bench.workspace.document[LANES].get(row.lane)
        takes_clips = row.kind == PERFORMER or (row.kind == LANE and lane and lane.holds_motion)
        if spot and takes_clips and rect.inset(0, -1).holds(spot):
            time = self._bench.mixer.on_frame(max(self._axis.time_at(spot[0]), 0.0))
            self.landing, ui.seat.hint = (
                (row, time),
                f"Let go to put it at {self._bench.time_text(time)}.",
            )
            ghost = self._axis.between(time, time + 1, rect.inset(0, 2))
            Painter().outline(ghost, theme.SELECTION, ui.metrics.rounding, 2.0)

    def _point(self, ui: Ui, row: TimelineRow, area: Area, spot: SurfaceSpot) -> None:
        """The pointer is on a row, and no drag is under way."""
        bench = self._bench
        time = self._keys.hit(ui, row, spot[0]) if row.lane else None
        hit = self._strips.hit(ui, row.lane, spot[0]) if row.kind == LANE and time is None else None
        if time is not None:
            ui.seat.hint = "Click a key to go to it, or drag it. Drag a box round several."
        elif hit:
            ui.seat.hint = _HINTS[drags.how_dragged(bench, hit.where)]
        asks_for_menu = ui.hovered == f"lane:{row.name}" and ui.asks_for_menu
        if area.is_pressed or asks_for_menu:
            drag = self._press(ui, row, spot, time, hit)
            self.dragging.begin(None if asks_for_menu else drag)
        if asks_for_menu:
            imgui.open_popup(_MENU)
        elif area.is_pressed and hit and ui.is_double_click and hit.key == self._first_hit:
            self.dragging.if_unmoved = partial(self._actions.perform, "open-source")
        elif area.is_pressed:
            self._first_hit = hit.key if hit else None

    def _press(
        self, ui: Ui, row: TimelineRow, spot: SurfaceSpot, time: float | None, hit: StripHit | None
    ) -> TimeDrag:
        bench, axis, adds = self._bench, self._axis, "shift" in ui.seat.modifiers
        self._heads.choose(row)
        if time is not None:
            there = self._keys.within(row, time, time)
            if adds:
                bench.keys ^= there
            elif not there <= bench.keys:
                bench.clear()
                bench.keys = there
            return KeyDrag(bench, axis, spot, time)
        if (
            hit
            and hit.where == BODY
            and hit.key in bench.strips
            and (drag := self._drag_of_source_key(ui, hit.key, spot))
        ):
            return drag
        if hit:
            if adds:
                bench.strips ^= {hit.key}
            elif hit.key not in bench.strips:
                bench.choose_strips([hit.key])
            return StripDrag(bench, axis, spot, hit)
        if not adds:
            bench.clear()
        return BoxDrag(bench, axis, spot, self._choose_between)

    def _drag_of_source_key(self, ui: Ui, strip: int, spot: SurfaceSpot) -> PointDrag | None:
        """One of the canvas's keys, which shows on a chosen strip."""
        mixer, reach = self._bench.mixer, key_art.SIZE[ui.is_floating] * ui.metrics.font
        for key, time in self._keys.of_source(strip).items():
            if abs(self._axis.across(time) - spot[0]) <= reach:
                put = partial(strips.move_source_key, mixer, mixer.timed[strip], key)
                return PointDrag(self._bench, self._axis, spot, time, put)
        return None

    def _choose_between(self, corner: SurfaceSpot, other: SurfaceSpot) -> None:
        (left, right), (top, bottom) = map(sorted, zip(corner, other, strict=True))
        first, last = self._axis.time_at(left), self._axis.time_at(right)
        for row, rect in self._drawn:
            if row.kind in (LANE, PART) and rect.bottom >= top and rect.y <= bottom:
                self._bench.keys |= self._keys.within(row, first, last)
                self._bench.strips.update(
                    self._strips.within(row.lane, first, last) if row.kind == LANE else ()
                )
