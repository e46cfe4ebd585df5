"""The Inspector's part for a performer's face: expressions, gaze and morph targets."""

from vrcanvas.controls.parameters import Parameter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine import shapes
from vrcanvas.engine.body import Body
from vrcanvas.engine.stage import Stage

_KINDS = ("gaze", "expression", "shape")
_HINT = "It adds to the clip's own, and to its export"
_GAZE_HINT = "Where it looks, from straight ahead. Its eyes follow as far as its maker let them"


class FaceSliders:
    """Draws the sliders of the chosen performer's face."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._wearer: tuple[int, Body] | None = None
        self._controls: dict[str, list[Parameter]] = {}

    def draw(self, ui: Ui, performer: int) -> None:
        if (wearer := (performer, self._stage.performers[performer].act.body)) != self._wearer:
            self._wearer, self._controls = wearer, shapes.by_kind(self._stage, performer)
        gaze, expressions, targets = (self._controls.get(kind, []) for kind in _KINDS)
        if (gaze or expressions) and ui.section("face", "Expressions and gaze", icon="face-smile"):
            for way in gaze:
                ui.parameter(way, _GAZE_HINT)
            for expression in ui.lines(expressions, lambda expression: expression.address):
                ui.parameter(expression, _HINT)
        if targets:
            ui.heading("Shapes")
            for target in ui.lines(targets, lambda target: target.address):
                ui.parameter(target, _HINT)
