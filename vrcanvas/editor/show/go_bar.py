"""The top of the Show tab's board: GO, the cue that stands by, and the ways to stop."""

from imgui_bundle import imgui

from vrcanvas.editor.actions import Actions
from vrcanvas.editor.show.cue_words import CueWords
from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.panels import Rect
from vrcanvas.show.show import Show

HEIGHT = 5.0  # lines' heights, of GO
GO_SHAPE = 1.45  # its width, by its height
GO_LETTERS, TITLE_LETTERS = 2.5, 1.5  # times the size of other text


class GoBar:
    """Draws what an operator's hand and eye rest on."""

    def __init__(self, show: Show, words: CueWords, actions: Actions) -> None:
        self._show, self._words, self._actions = show, words, actions

    def readout(self) -> tuple[str, str]:
        """The cue that was last fired, and what the show is doing."""
        conductor = self._show.runner.conductor
        current = conductor.find(conductor.current)
        return f"Cue {current.title}" if current else "Before the first cue", self._show.doing

    def draw(self, ui: Ui) -> None:
        font, row, gap = ui.metrics[:3]
        height = max(HEIGHT * font, 2 * row + gap)
        go, *steps = self._actions.buttons("go", "standby-back", "standby-on")
        imgui.push_font(None, round(GO_LETTERS * font))
        try:
            ui.show(go._replace(icon=""), round(GO_SHAPE * height), height)
        finally:
            imgui.pop_font()
        ui.beside()
        self._draw_standby(ui, ui.reserve(max(ui.width - row - gap, 1), height))
        ui.beside()
        imgui.begin_group()
        for step in steps:
            ui.show(step.as_icon(), row, (height - gap) / 2)
        imgui.end_group()
        stops = self._actions.buttons("stop", "panic", "blackout", "freeze")
        width = max((ui.width + gap) / len(stops) - gap, 1)
        for index, button in enumerate(stops):
            if index:
                ui.beside()
            ui.show(button, width, max(row, 2.2 * font))
        if not ui.is_floating:  # there, the controls under the board have it
            self._draw_readout(ui)

    def _draw_standby(self, ui: Ui, rect: Rect) -> None:
        self._words.refresh()
        painter, font, conductor = Painter(), ui.metrics.font, self._show.runner.conductor
        cue, tint = conductor.standby, theme.QUIET
        title, gist = "No cue", "The show is at its end" if conductor.cues else ""
        if cue:
            summary = self._words.of(cue)
            title, gist = cue.title, summary.gist if cue.armed else "Disarmed: it does nothing"
            tint = theme.PLAYHEAD if summary.is_broken else theme.QUIET
        ui.list_item("standby", title, detail=gist)
        painter.box(rect, theme.WELL, ui.metrics.rounding)
        painter.outline(rect, theme.GOOD if cue else theme.EDGE, ui.metrics.rounding, 1.5)
        inner = rect.inset(0.75 * font, 0.45 * font)
        painter.text(inner._replace(height=font), "Standing by", theme.GOOD_HOVER if cue else tint)
        painter.text(inner._replace(y=inner.bottom - font, height=font), gist, tint)
        imgui.push_font(None, round(TITLE_LETTERS * font))
        painter.text(inner, title, theme.TEXT if cue else theme.FAINT)
        imgui.pop_font()

    def _draw_readout(self, ui: Ui) -> None:
        (title, doing), painter, font = self.readout(), Painter(), ui.metrics.font
        rect, has_begun = ui.reserve().inset(font / 2, 0), self._show.runner.conductor.current
        ui.list_item("now", title, detail=doing)
        painter.text(rect, doing, theme.SELECTION, 1.0)
        rect = rect._replace(width=max(rect.width - fonts.width_of(doing) - font, 0))
        if has_begun:
            painter.text(rect, fonts.with_icon("play", title), theme.GOOD_HOVER)
        else:
            painter.text(rect, title, theme.QUIET)
