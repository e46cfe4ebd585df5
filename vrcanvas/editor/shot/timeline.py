"""The shot's part of the Timeline panel: a toolbar, the ruler, and the lanes or the curves."""

from collections.abc import Callable, Sequence
from functools import partial

from imgui_bundle import imgui

from vrcanvas.controls.parameters import EDGE_DRAG, RIPPLE, TIMECODE
from vrcanvas.controls.space import clamp
from vrcanvas.editor.shot.axis import TimeAxis
from vrcanvas.editor.shot.bench import Bench
from vrcanvas.editor.shot.curve_view import CurveView
from vrcanvas.editor.shot.drags import StripDrag
from vrcanvas.editor.shot.lane_view import LaneView
from vrcanvas.editor.shot.row_heads import RowHeads
from vrcanvas.editor.shot.rows import TimelineRows
from vrcanvas.editor.shot.ruler import ShotRuler
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.shots.operations import shots
from vrcanvas.engine.shots.operations.ripple import OFF
from vrcanvas.engine.shots.records import shots_of

NAME_SHARE, NAME_WIDTHS = 0.2, (12.0, 17.0)  # of the panel; and its limits, in lines' heights
ADDING = (
    "add-clip insert-clip add-walk add-beside add-gait add-playing - "
    "add:look add:reach add:hold add:plant - add-track drills add-lane add-keys - "
    "add-camera cut-to add-marker sound add-lip-sync"
)
_EDITING = "split hold-frame duplicate copy paste delete select-all - snap foot-bars"
_RECORDING = "mark-in mark-out unmark - punch metronome half-speed - record-here keep"
_EASES = "ease:smooth ease:flat ease:linear ease:stepped"
_DRAGS = {
    "trim": ("Trim", "scissors", "A strip's ends trim it"),
    "stretch": (
        "Stretch",
        "arrows-left-right-to-line",
        "Its ends make it slower or quicker (Ctrl)",
    ),
    "slip": ("Slip", "arrows-left-right", "Its middle slides its source along inside it (Alt)"),
}
_RIPPLES = {
    OFF: ("No ripple", "Nothing else moves"),
    "performer": ("Ripple performer", "Their later strips and keys move with an edit"),
    "shot": ("Ripple shot", "All that comes later moves with an edit, cameras and markers too"),
}


class ShotTimeline:
    """Lays those out for one seat."""

    def __init__(
        self, context: ToolContext, bench: Bench, axis: TimeAxis, arm: Callable[[int], None]
    ) -> None:
        self._actions, self._bench, self._axis = context.actions, bench, axis
        rows = TimelineRows(bench)
        self._ruler, self._curves = ShotRuler(bench, axis), CurveView(bench, axis)
        self.lanes = LaneView(context, bench, axis, rows, RowHeads(context, bench, rows, arm))

    @property
    def is_dragging(self) -> bool:
        return bool(self.lanes.dragging.drag or self._curves.dragging.drag)

    @property
    def is_dragging_strips(self) -> bool:
        return isinstance(self.lanes.dragging.drag, StripDrag)

    def cancel(self) -> None:
        self.lanes.dragging.cancel()
        self._curves.dragging.cancel()

    def _lines(self, names: str) -> list[Button | None]:
        return [None if name == "-" else self._actions.button(name) for name in names.split()]

    def _shots(self) -> Sequence[Button | None]:
        bench = self._bench

        def go(key: int) -> None:
            bench.tracks.disarm_all()
            shots.go_to_shot(bench.project, key)
            bench.casting.sync()
            bench.playback.rewind()

        every = shots_of(bench.workspace.document).items()
        lines = [
            Button(
                f"shot:{number}",
                shot.name,
                "",
                partial(go, key),
                key == bench.mixer.shot_key,
                kind="named",
            )
            for number, (key, shot) in enumerate(every, start=1)
        ]
        return [*lines, None, *self._lines("new-shot duplicate-shot delete-shot")]

    def _drags(self) -> list[Button | None]:
        workspace = self._bench.workspace
        return [
            Button(
                f"drag:{name}",
                label,
                hint,
                partial(workspace.set_value, EDGE_DRAG, name),
                workspace.value(EDGE_DRAG) == name,
                icon=icon,
            )
            for name, (label, icon, hint) in _DRAGS.items()
        ]

    def _ripples(self) -> list[Button | None]:
        workspace = self._bench.workspace
        return [
            Button(
                f"ripple:{name}",
                label,
                hint,
                partial(workspace.set_value, RIPPLE, name),
                workspace.value(RIPPLE) == name,
            )
            for name, (label, hint) in _RIPPLES.items()
        ]

    def _draw_toolbar(self, ui: Ui, names_width: float) -> None:
        """Where there is little room, most of it is in menus."""
        bench, button, font = self._bench, self._actions.button, ui.metrics.font
        is_wide, hint = ui.width > 66 * font, "Choose among this project's shots, or make another"
        width = names_width - ui.metrics.gap if is_wide else 0.22 * ui.width
        ui.menu_button("shots", bench.mixer.shot.name, hint, self._shots, "film", "named", width)
        ui.beside()
        hint = "Add a strip, a lane, a track, a camera or a marker"
        ui.menu_button("add", "Add", hint, partial(self._lines, ADDING), "plus", "primary")
        for each in self._actions.buttons("pose", "set-key", "curves", "look-through"):
            ui.beside(2 * ui.metrics.gap * (is_wide and each.name == "pose"))
            ui.show(each if is_wide or each.name == "pose" else each.as_icon())
        ui.beside(2 * ui.metrics.gap * is_wide)
        if not is_wide:
            editing = partial(
                self._lines, f"{_EASES} - copy paste delete" if bench.keys else _EDITING
            )
            ui.menu_button("editing", "", "Split, copy, delete and more", editing, "scissors")
            ui.beside()
            ui.menu_button(
                "dragging",
                "",
                "What a drag does",
                lambda: [*self._drags(), None, *self._ripples()],
                "arrows-left-right",
            )
        elif bench.shows_curves:
            ui.toolbar(*self._lines(_EASES))
        else:
            label, icon, hint = _DRAGS[bench.workspace.value(EDGE_DRAG)]
            ui.show(button("split")._replace(icon=""))
            ui.beside()
            ui.menu_button(
                "dragging", label, hint, self._drags, icon, width=ui.width_for("Stretch", icon)
            )
            ui.beside()
            kind = "button" if bench.reach == OFF else "primary"
            ui.menu_button(
                "rippling", "Ripple", _RIPPLES[bench.reach][1], self._ripples, "angles-right", kind
            )
            for name in ("snap", "foot-bars"):
                ui.beside()
                ui.show(button(name).as_icon())
        ui.beside(2 * ui.metrics.gap * is_wide)
        hint = "In and Out, punching, the metronome, and flattening"
        ui.menu_button(
            "recording-menu", "Takes" * is_wide, hint, partial(self._lines, _RECORDING), "stopwatch"
        )
        for each in self._actions.buttons("punch", "metronome") if is_wide else ():
            ui.beside()
            ui.show(each.as_icon())

    def _draw_corner(self, ui: Ui, width: float) -> None:
        """The playhead's time, which can be typed."""
        bench, workspace = self._bench, self._bench.workspace
        unit = "Timecode" if workspace.value(TIMECODE) else "Frame"
        switch = ui.width_for("Timecode")
        if ui.button(
            "timecode", unit, "Count in frames, or in timecode", kind="flat", width=switch
        ):
            workspace.toggle(TIMECODE)
        ui.beside()
        typed = bench.time_field(
            ui, "playhead-time", "The time", bench.now, width - switch - 2 * ui.metrics.gap
        )
        if typed is not None:
            bench.stop_at(max(typed, 0.0))
        ui.beside()

    def draw(self, ui: Ui, advice: tuple[Button, str] | None) -> None:
        """Any `advice` is a button, and the reason to press it."""
        bench, font = self._bench, ui.metrics.font
        bench.check()
        if ui.held is None:
            self._axis.follow()
        names_width = round(clamp(NAME_SHARE * ui.width, *(font * lines for lines in NAME_WIDTHS)))
        self._draw_toolbar(ui, names_width)
        self._draw_corner(ui, names_width)
        self._ruler.draw(ui)
        bar = self._ruler.bar_height(ui)
        below = (bar and bar + ui.metrics.gap) + ui.rows_height(advice is not None)
        height = max(ui.height - below, ui.metrics.row)
        if bench.shows_curves:
            self._curves.draw(ui, self._ruler, height)
        else:
            with ui.scrolling("lanes", height):
                self.lanes.draw(ui, self._ruler)
        if bar:
            self._ruler.draw_bar(ui)
        if advice:
            ui.show(advice[0])
            ui.beside()
            imgui.align_text_to_frame_padding()
            ui.note(advice[1])
