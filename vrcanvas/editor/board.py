"""The layout of the board: tools round the sheet, the sidebar beside it, and the hint line."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vrcanvas.controls.parameters import TIMINGS
from vrcanvas.controls.space import clamp
from vrcanvas.editor import dialog
from vrcanvas.editor.buttons import buttons
from vrcanvas.editor.dialog import HINT_TOP, LAST_ROW, RIGHT_EDGE, WIDTH
from vrcanvas.editor.form import Form
from vrcanvas.editor.palette import PAGER
from vrcanvas.editor.widgets import Row, Ui
from vrcanvas.engine.panels import BUTTON, GAP, MARGIN, Rect, Widget
from vrcanvas.engine.records import CHUNKS
from vrcanvas.instruments.canvas.records import CURVES, FIGURES, INKS, NOTES, REGIONS, WINDOWS
from vrcanvas.instruments.canvas.tools import stage_tab, windows
from vrcanvas.motion.clip import Clip

if TYPE_CHECKING:
    from vrcanvas.app.studio import Studio

TOOLS_ROW = LAST_ROW - BUTTON - GAP
_TOP = MARGIN + 2 * (BUTTON + GAP) + 4
SHEET = Rect(MARGIN + 334, _TOP, RIGHT_EDGE - MARGIN - 334, TOOLS_ROW - 10 - _TOP)
SIDEBAR = Rect(MARGIN, _TOP, 324, SHEET.height)
STRIP_HEIGHT = MARGIN + 3 * (BUTTON + GAP) + 58  # of the stage's controls, in a desk's stage view
_TOOL_WIDTHS = {"draw": 64.0, "move": 64, "shape": 70, "cut": 60, "layer": 64, "pose": 62}
_TOOL_WIDTHS |= {"region": 76, "ink": 60, "note": 62, "erase": 66}
_READOUT = 748.0  # where it begins, after the transport
LETTERS_IN_A_NOTICE = 58  # on one line, allowing for wrapping


def draw(studio: Studio, ui: Ui, scroll: float) -> None:
    """The whole board, or at a desk the strip under the stage."""
    workspace, revisions = studio.workspace, studio.workspace.project.revisions
    lay_out = _draw_strip if ui.panel.height == STRIP_HEIGHT else _draw_board
    tab = studio.tracks_tab if studio.tracks.showing else studio.instrument
    easel, casting = studio.easel, studio.casting

    def state() -> object:
        edits = revisions.total() - revisions[CHUNKS.name]
        return (
            (workspace.project, edits, workspace.name, workspace.saved, workspace.in_vr),
            (studio.stage.playing, studio.stage.active, studio.importer.progress, studio.recording),
            (lay_out, tab, studio.palette.page, easel.mode),
            tab.look() if tab else (bool(casting.ready), bool(casting.spans)),
        )

    if tab is None and (easel.tab != "clips" or lay_out is _draw_strip):
        lay_out(studio, ui, scroll)  # these forms show too much to say what they follow from
    elif not studio.layout_keeper.restore(ui, state()):
        lay_out(studio, ui, scroll)
        studio.layout_keeper.keep(ui, state())
    if tab is studio.tracks_tab:
        studio.tracks_tab.draw_moving(ui)
        return
    if studio.tracks.showing or tab is not studio.instrument:  # another has just been chosen
        return
    if (instrument := studio.instrument) is None:
        _prompt(studio, ui)
    elif lay_out is _draw_board:
        instrument.draw_moving(ui, SHEET)
    rect = Row(_READOUT, ui.panel.height - dialog.HEIGHT + LAST_ROW).until(RIGHT_EDGE)
    if words := _readout(studio):
        ui.show("readout", rect, *words)


def _prompt(studio: Studio, ui: Ui) -> None:
    document = studio.workspace.document
    drawn = (
        document[CURVES],
        document[FIGURES],
        document[REGIONS],
        document[INKS],
        document[NOTES],
    )
    if ui.panel.sheet and not (any(drawn) or document[WINDOWS] or studio.sheet.busy):
        prompt = "Choose a motion on the left, then draw a line here."
        ui.panel.overlay.append(Widget("prompt", SHEET, prompt))


def _readout(studio: Studio) -> tuple[str, str] | None:
    stage, take = studio.stage, studio.takes.take
    if studio.instrument:
        name, detail = studio.instrument.readout()
        return name, f"recording {take.seconds:.1f} s" if take else detail
    if studio.tracks.recording:
        return studio.tracks_tab.readout()
    if (showing := stage.shown.get(stage.active or 0)) is None:
        return None
    name = f"Recording {take.seconds:.1f} s" if take else showing.act.clip.name
    live = stage.active in stage.driven and showing.act is stage.driven[stage.active].act
    return name, "live" if live else _frame_text(showing.act.clip, showing.time)


def _draw_board(studio: Studio, ui: Ui, scroll: float) -> None:
    workspace, top = studio.workspace, dialog.row(0)
    buttons(studio, ui, top, {"open": 96, "save-as": 112, "export": 104})
    buttons(studio, ui, top, {"undo": 70, "redo": 70}, space=4)
    buttons(studio, ui, top, {"zoom-out": 60, "zoom-in": 60, "fit": 60})
    middle = top.until(RIGHT_EDGE - 198 - 2 * GAP)
    if progress := studio.importer.progress:
        text, share = f"{progress[0]} of {progress[1]} ×", progress[0] / max(progress[1], 1)
        if ui.control(Widget("slider", middle, text, "cancel", value=share), "Stop opening files"):
            studio.importer.cancel()
    elif not workspace.saved:
        ui.panel.widgets.append(Widget("notice", middle, "Not saved", on=True))
    else:
        ui.show("caption", middle, workspace.name or "Untitled")
    buttons(studio, ui, top, {"recentre" if workspace.in_vr else "view": 102, "settings": 96})

    tabs = [name for name in studio.actions if name.startswith("tab:")]
    width = (RIGHT_EDGE - MARGIN + GAP) / len(tabs) - GAP
    buttons(studio, ui, dialog.row(1), dict.fromkeys(tabs, width))
    if studio.tracks.showing:
        studio.tracks_tab.draw(ui, scroll)
        return
    _sidebar(studio, ui, scroll)
    tools = Row(MARGIN + PAGER + GAP, TOOLS_ROW)
    buttons(studio, ui, tools, {"keep": SIDEBAR.width - PAGER - GAP})
    _transport(studio, ui, Row(MARGIN, LAST_ROW))
    if instrument := studio.instrument:
        instrument.draw_board(ui, SHEET, Row(SHEET.x, TOOLS_ROW), scroll)
        return
    buttons(studio, ui, tools, _TOOL_WIDTHS, space=4)
    ui.panel.sheet = SHEET


def _sidebar(studio: Studio, ui: Ui, scroll: float) -> None:
    easel, (x, y, width, _) = studio.easel, SIDEBAR
    if easel.tab == "clips":
        if studio.palette.draw(ui, SIDEBAR, Row(MARGIN, TOOLS_ROW), scroll):
            studio.sheet.choose("layer" if easel.mode == "layer" else "draw")
            easel.attend(None)
        return
    slots = (Rect(x, y + 30 + row * (BUTTON + 5), width, BUTTON) for row in range(6))
    form = Form(studio.workspace, ui, slots)
    if studio.instrument:
        title = studio.instrument.draw_form(form)
    elif easel.tab == "edit":
        title = studio.inspector.draw(form)
    else:
        title = stage_tab.draw(form, easel, studio.room_tools)
    ui.show("label", Rect(x, y, width, 26), title)


def _draw_strip(studio: Studio, ui: Ui, _: float) -> None:
    if studio.tracks.showing:
        studio.tracks_tab.draw_strip(ui)
        return
    width = (RIGHT_EDGE - MARGIN - 4 * GAP) / 3
    corners = [(MARGIN + i % 3 * (width + 2 * GAP), dialog.row(i // 3).y) for i in range(6)]
    form = Form(studio.workspace, ui, (Rect(x, y, width, BUTTON) for x, y in corners))
    if studio.instrument:
        studio.instrument.draw_form(form)
    else:
        stage_tab.draw(form, studio.easel, studio.room_tools)
    _transport(studio, ui, dialog.row(2))


def _transport(studio: Studio, ui: Ui, row: Row) -> None:
    if ui.panel.height == STRIP_HEIGHT and studio.instrument:
        buttons(studio, ui, row, {"undo": 94, "redo": 94, "keep": 124})
    elif ui.panel.height == STRIP_HEIGHT and studio.room_tools.mode != "place":
        buttons(studio, ui, row, {"undo": 159, "redo": 159})
    else:
        buttons(
            studio, ui, row, {"add-performer": 142, "turn-performer": 72, "remove-performer": 98}
        )
    buttons(
        studio,
        ui,
        row,
        {"step-back": 60, "play": 88, "step-on": 60, "loop": 72, "record": 92},
        space=4,
    )


def _frame_text(clip: Clip, time: float) -> str:
    return f"frame {round(time * clip.fps) + 1} / {clip.frames} · {time:.2f} s"


def draw_overlay(studio: Studio, ui: Ui) -> None:
    """What goes on last: the hint, the hovered frame, notices and the cursors."""
    panel, workspace, spot = ui.panel, studio.workspace, ui.pointer.spot
    hint = Rect(MARGIN, panel.height - (dialog.HEIGHT - HINT_TOP), WIDTH - 2 * MARGIN, 52)
    if not studio.tour.draw(ui, hint):
        ui.show("hint", hint, workspace.hint)
    if workspace.value(TIMINGS):
        corner = (RIGHT_EDGE, 0.0 if panel.height == STRIP_HEIGHT else SHEET.y + SHEET.height)
        panel.overlay.append(studio.timings.widget(studio.stopwatch, workspace.time, *corner))

    marks = studio.easel.marks
    for key, window in sorted(workspace.document[WINDOWS].items()) if panel.sheet else ():
        title, detail = "", ""
        if showing := windows.showing(studio.easel, window):
            clip, pinned = showing.act.clip, window.curve is not None
            title = f"Pinned: {clip.name}" if pinned else clip.name
            detail = f"{round(showing.time * clip.fps) + 1} / {clip.frames}"
        chosen = studio.easel.focus == ("windows", key)
        panel.frames.append(Widget("window", Rect(*window[:4]), title, on=chosen, detail=detail))
    if panel.sheet and spot and marks.hover and (preview := marks.preview) and not marks.beats:
        clip, width = preview.act.clip, 330
        x = clamp(spot[0] - width / 2, SHEET.x + GAP, SHEET.x + SHEET.width - width - GAP)
        y = spot[1] - 96 if spot[1] - 96 > SHEET.y else spot[1] + 40
        rect = Rect(x, min(y, SHEET.y + SHEET.height - BUTTON), width, BUTTON)
        panel.overlay.append(
            Widget("tooltip", rect, clip.name, detail=_frame_text(clip, preview.time))
        )

    if panel.sheet:
        bottom = SHEET.y + SHEET.height
        for notice, _ in reversed(workspace.notices):
            height = 14 + 24 * min(len(notice.text) // LETTERS_IN_A_NOTICE + 1, 5)
            bottom -= height + GAP
            rect = Rect(SHEET.x + GAP, bottom, SHEET.width - 2 * GAP, height)
            panel.overlay.append(Widget("notice", rect, notice.text, on=notice.is_error))
    elif workspace.notices:  # a page has no room to spare, so the newest covers the hint
        notice = workspace.notices[-1][0]
        panel.overlay.append(Widget("notice", hint, notice.text, on=notice.is_error))

    for pointer in studio.pointers.values():
        if (workspace.in_vr or pointer.hand.in_air) and pointer.on_panel and pointer.spot:
            rect = Rect(*pointer.spot, 0, 0)
            panel.overlay.append(Widget("cursor", rect, on=pointer.down))
