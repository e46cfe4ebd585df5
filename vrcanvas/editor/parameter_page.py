"""A page made from parameters."""

import math
from collections.abc import Sequence

from vrcanvas.controls.parameters import Parameter
from vrcanvas.controls.space import clamp
from vrcanvas.editor import dialog
from vrcanvas.editor.dialog import LAST_ROW, RIGHT_EDGE, Dialog
from vrcanvas.editor.widgets import Row, Ui
from vrcanvas.engine.panels import BUTTON, GAP, MARGIN, Rect
from vrcanvas.engine.workspace import Workspace

LABEL = 250.0
ACROSS = 3  # switches in a row
SWITCH = (RIGHT_EDGE - MARGIN + GAP) / ACROSS - GAP
PER_PAGE = 8


class ParameterPage(Dialog):
    """A page with a slider, a row of choices or a switch for each parameter given."""

    def __init__(
        self, workspace: Workspace, title: str, hint: str, parameters: Sequence[Parameter]
    ) -> None:
        self._workspace, self._title, self._hint = workspace, title, hint
        self._values = [
            parameter for parameter in parameters if parameter.range or parameter.choices
        ]
        self._switches = [parameter for parameter in parameters if parameter not in self._values]
        self._page = 0

    def key(self, name: str) -> None:
        super().key(name)
        if self.closed:
            self._workspace.live.clear()

    def draw(self, ui: Ui, scroll: float) -> None:
        workspace, top = self._workspace, dialog.row(0)
        ui.seat.hint = self._hint
        ui.show("title", top.until(RIGHT_EDGE - 280 - GAP), self._title)
        if (pages := math.ceil(len(self._values) / PER_PAGE)) > 1:
            self._page = ui.pager("parameters", top, 280, self._page, pages)
        values = self._values[self._page * PER_PAGE :][:PER_PAGE]
        for index, parameter in enumerate(values, start=1):
            row = dialog.row(index)
            ui.show("label", row.take(LABEL), parameter.label)
            if parameter.range:
                self._number(ui, row, parameter, *parameter.range)
            for choice in parameter.choices:
                on = workspace.value(parameter) == choice
                if ui.button(f"{parameter.address}={choice}", row.take(92), choice, on=on):
                    workspace.set_value(parameter, choice)

        for index, parameter in enumerate(self._switches):
            if index % ACROSS == 0:
                row = dialog.row(len(values) + 1 + index // ACROSS)
            on = workspace.value(parameter)
            if ui.button(parameter.address, row.take(SWITCH), parameter.label, on=on):
                workspace.toggle(parameter)
        if ui.button("done", Rect(RIGHT_EDGE - 220, LAST_ROW, 220, BUTTON), "Done", kind="action"):
            self.closed = True

    def _number(
        self, ui: Ui, row: Row, parameter: Parameter, low: float, high: float, step: float
    ) -> None:
        workspace, address = self._workspace, parameter.address
        value = workspace.value(parameter)

        def stepped(number: float) -> float:
            return round(clamp(round(number / step) * step, low, high), 6)

        less = ui.button(f"{address}-", row.take(), "−")
        decimals = 2 if step < 1 else 0
        text = f"{value:.{decimals}f} {parameter.unit}"
        rect = row.until(RIGHT_EDGE - BUTTON - GAP)
        share = ui.slider(address, rect, text, (value - low) / (high - low))
        more = ui.button(f"{address}+", row.take(), "+")
        if share is not None:  # live during the drag, then one undo step
            workspace.live[address] = stepped(low + share * (high - low))
        elif address in workspace.live or more or less:
            if more:
                value += step
            elif less:
                value -= step
            workspace.set_value(parameter, stepped(value))
