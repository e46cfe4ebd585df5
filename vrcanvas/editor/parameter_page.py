"""A page made from parameters."""

from collections.abc import Sequence

from vrcanvas.controls.parameters import Parameter
from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.ui.widgets import Ui

MOST_ROWS = 16


class ParameterPage(Dialog):
    """A page with a slider, a choice or a switch for each parameter given."""

    icon = "sliders"

    def __init__(self, title: str, about: str, parameters: Sequence[Parameter]) -> None:
        self.title, self._about, self._parameters = title, about, parameters
        self.size = (30, min(len(parameters) + 1.5, MOST_ROWS))

    def draw(self, ui: Ui) -> None:
        ui.note(self._about)
        for parameter in self._parameters:
            ui.parameter(parameter)
