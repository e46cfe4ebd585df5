"""The sketch's Inspector: what can be done to the chosen mark, and the tempo of them all."""

from vrcanvas.editor.actions import Actions
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.instruments.sketch.parameters import PATH_SPEED, SLOT, SWING
from vrcanvas.instruments.sketch.scores import Scores
from vrcanvas.instruments.sketch.tools.drafting import Drafting

_TEMPO = {
    SLOT: "How long each slot lasts, unless you have stretched it",
    SWING: "The time of one swing, there and back",
    PATH_SPEED: "How fast a path in no group is followed",
}


class SketchInspector:
    """Draws it."""

    def __init__(self, seat: Seat, scores: Scores, drafting: Drafting, actions: Actions) -> None:
        self._seat, self._scores, self._drafting, self._actions = seat, scores, drafting, actions

    def draw(self, ui: Ui) -> None:
        buttons = self._actions.buttons
        on_top, walk = buttons("on-top", "walk")
        if ui.switch(on_top.name, on_top.label, on_top.on, on_top.hint):
            on_top.do()
        glyph = self._scores.glyphs(self._seat.performer).get(self._drafting.chosen or 0)
        ui.label(glyph.meaning if glyph else "No sketch is chosen", colour=theme.QUIET)
        ui.buttons(*buttons("reading", "flip"))
        ui.buttons(*buttons("bone", "delete-mark"))
        if walk.enabled:
            ui.buttons(walk._replace(label="Walk the path with a clip…"))
        ui.heading("Timing")
        for parameter, hint in _TEMPO.items():
            ui.parameter(parameter, hint)
