"""The layout of the board: tools round the sheet, the palette beside it, and the hint line."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vrcanvas.controls.space import clamp
from vrcanvas.motion.clip import Clip
from vrcanvas.studio import dialog
from vrcanvas.studio.actions import ACTIONS
from vrcanvas.studio.dialog import HINT_TOP, LAST_ROW, RIGHT_EDGE, WIDTH
from vrcanvas.studio.widgets import BUTTON, GAP, MARGIN, Rect, Row, Ui, Widget

if TYPE_CHECKING:
    from vrcanvas.studio.studio import Studio

TOOLS_ROW = LAST_ROW - BUTTON - GAP
_TOP = MARGIN + BUTTON + 10
PALETTE = Rect(MARGIN, _TOP, 324, TOOLS_ROW - 10 - _TOP)
SHEET = Rect(MARGIN + 334, _TOP, RIGHT_EDGE - MARGIN - 334, PALETTE.height)
STRIP_HEIGHT = MARGIN + BUTTON + GAP + 58  # of the transport alone, in a desk's stage view
LETTERS_IN_A_NOTICE = 58  # on one line, allowing for wrapping
_KEY_NAMES = {"arrow_left": "←", "arrow_right": "→"}


def _buttons(studio: Studio, ui: Ui, row: Row, widths: dict[str, float], space: float = 0) -> None:
    row.x += space
    for name, width in widths.items():
        action, kind = ACTIONS[name], "record" if name == "record" else "button"
        label, hint, on = action.label, action.hint, bool(action.on(studio))
        if name == "play" and studio.stage.playing:
            label = "Pause"
        elif name == "record" and on:
            label = "Stop"
        if action.keys and not studio.workspace.in_vr:
            hint += f" ({_KEY_NAMES.get(action.keys[0], action.keys[0].title())})"
        state = "" if action.enabled(studio) else "disabled"
        if ui.control(Widget(kind, row.take(width), label, name, state, on), hint, action.repeats):
            action.do(studio)


def draw_board(studio: Studio, ui: Ui, scroll: float) -> None:
    workspace = studio.workspace
    top = dialog.row(0)
    _buttons(studio, ui, top, {"open": 153, "save-as": 165})
    _buttons(studio, ui, top, {"undo": 86, "redo": 86}, space=4)
    middle = top.until(RIGHT_EDGE - 232 - GAP)
    if progress := studio.importer.progress:
        text = f"Opening {progress[0]} of {progress[1]} · Cancel"
        share = progress[0] / progress[1]
        if ui.control(Widget("slider", middle, text, "cancel", value=share), "Stop opening files"):
            studio.importer.cancel()
    else:
        ui.show("caption", middle, workspace.name or "Untitled")
    _buttons(studio, ui, top, {"recentre" if workspace.in_vr else "view": 116, "settings": 110})

    tools = Row(MARGIN, TOOLS_ROW)
    if studio.palette.draw(ui, PALETTE, tools, scroll):
        studio.canvas.mode = "draw"
    _buttons(studio, ui, tools, {"draw": 74, "pan": 66, "erase": 74}, space=4)
    _buttons(studio, ui, tools, {"zoom-out": 60, "zoom-in": 60, "fit": 60}, space=16)
    _buttons(studio, ui, tools, {"keep": 122, "export": 112}, space=16)
    _transport(studio, ui, Row(MARGIN, LAST_ROW))

    ui.panel.sheet = SHEET
    if not workspace.document.curves and studio.canvas.stroke is None:
        prompt = "Choose a motion on the left, then draw a line here."
        ui.panel.overlay.append(Widget("prompt", SHEET, prompt))


def draw_strip(studio: Studio, ui: Ui) -> None:
    _transport(studio, ui, dialog.row(0))


def _transport(studio: Studio, ui: Ui, row: Row) -> None:
    _buttons(studio, ui, row, {"add-performer": 142, "turn-performer": 72, "remove-performer": 98})
    _buttons(
        studio,
        ui,
        row,
        {"step-back": 60, "play": 88, "step-on": 60, "loop": 72, "record": 92},
        space=4,
    )
    stage, take = studio.stage, studio.takes.take
    showing = stage.shown.get(stage.active or 0)
    if showing:
        name = f"Recording {take.seconds:.1f} s" if take else showing.act.clip.name
        ui.show("readout", row.until(RIGHT_EDGE), name, _frame_text(showing.act.clip, showing.time))


def _frame_text(clip: Clip, time: float) -> str:
    return f"frame {round(time * clip.fps) + 1} / {clip.frames} · {time:.2f} s"


def draw_overlay(studio: Studio, ui: Ui) -> None:
    """What goes on last: the hint, the hovered frame, notices and the cursors."""
    panel, workspace, spot = ui.panel, studio.workspace, ui.pointer.spot
    hint = Rect(MARGIN, panel.height - (dialog.HEIGHT - HINT_TOP), WIDTH - 2 * MARGIN, 52)
    ui.show("hint", hint, workspace.hint)

    if panel.sheet and spot and (preview := studio.canvas.preview):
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
        if workspace.in_vr and pointer.on_panel and pointer.spot:
            rect = Rect(*pointer.spot, 0, 0)
            panel.overlay.append(Widget("cursor", rect, on=pointer.down))
