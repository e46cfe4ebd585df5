"""What is written over the sheet: how to begin, and which frame is pointed at."""

from vrcanvas.controls.space import clamp
from vrcanvas.editor.panels.transport import frame_text
from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.panels import Rect, SheetPlace
from vrcanvas.instruments.canvas.records import CURVES, FIGURES, INKS, NOTES, REGIONS, WINDOWS
from vrcanvas.instruments.canvas.tools.easel import Easel

_PROMPT = (
    "Choose a motion in the library,",
    "then draw a line here,",
    "or drag it onto this sheet.",
)
_TABLES = (CURVES, FIGURES, REGIONS, INKS, NOTES, WINDOWS)
ABOVE, BELOW, WIDEST = 4.6, 2.0, 20  # the tooltip, in lines' heights from the pointer


def draw(ui: Ui, place: SheetPlace, easel: Easel, is_busy: bool) -> None:
    if not (
        is_busy or easel.marks.stroke or any(easel.document.tables[table.name] for table in _TABLES)
    ):
        _draw_prompt(ui, place.rect)
    _draw_tooltip(ui, place.rect, easel)


def _draw_prompt(ui: Ui, sheet: Rect) -> None:
    pitch, painter = 1.3 * ui.metrics.font, Painter()
    for line, words in enumerate(_PROMPT, start=-1):
        rect = Rect(sheet.x, sheet.centre[1] + (line - 0.5) * pitch, sheet.width, pitch)
        painter.text(rect, words, theme.PENCIL, 0.5)
    ui.list_item("prompt", " ".join(_PROMPT), rect=sheet)


def _draw_tooltip(ui: Ui, sheet: Rect, easel: Easel) -> None:
    marks, spot, font = easel.marks, ui.pointer.spot, ui.metrics.font
    if not (spot and marks.hover and marks.preview) or marks.beats:
        return
    clip, room, painter = marks.preview.act.clip, sheet.inset(font / 4, font / 4), Painter()
    lines = (clip.name, frame_text(clip, marks.preview.time))
    width, height = (
        min(max(map(fonts.width_of, lines)) + font, WIDEST * font, room.width),
        2.8 * font,
    )
    x, y = clamp(spot[0] - width / 2, room.x, room.right - width), spot[1] - ABOVE * font
    y = min(y if y > room.y else spot[1] + BELOW * font, room.bottom - height)
    painter.box(rect := Rect(x, y, width, height), theme.BAR, ui.metrics.rounding)
    line = Rect(x + font / 2, y + 0.3 * font, width - font, 1.1 * font)
    painter.text(line, lines[0])
    painter.text(line._replace(y=line.bottom), lines[1], theme.QUIET)
    ui.list_item("tooltip", lines[0], detail=lines[1], rect=rect)
