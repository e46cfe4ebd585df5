"""The settings page, made from the parameter registry."""

from vrcanvas.controls.parameters import GENERAL, Parameter
from vrcanvas.controls.space import clamp
from vrcanvas.studio import dialog
from vrcanvas.studio.dialog import LAST_ROW, RIGHT_EDGE, Dialog
from vrcanvas.studio.messages import Quit
from vrcanvas.studio.room import Room
from vrcanvas.studio.widgets import BUTTON, GAP, MARGIN, Rect, Row, Ui
from vrcanvas.studio.workspace import Workspace

LABEL = 250.0
ACROSS = 3  # switches in a row


class SettingsPage(Dialog):
    def __init__(self, workspace: Workspace, room: Room) -> None:
        self._workspace, self._room = workspace, room

    def key(self, name: str) -> None:
        super().key(name)
        if self.closed:
            self._workspace.live.clear()

    def draw(self, ui: Ui, scroll: float) -> None:
        workspace = self._workspace
        workspace.hint = "Changes take effect at once."
        ui.show("title", dialog.row(0).take(300), "Settings")
        values = [parameter for parameter in GENERAL if parameter.range or parameter.choices]
        for index, parameter in enumerate(values, start=1):
            row = dialog.row(index)
            ui.show("label", row.take(LABEL), parameter.label)
            if parameter.range:
                self._number(ui, row, parameter, *parameter.range)
            for choice in parameter.choices:
                on = workspace.value(parameter) == choice
                if ui.button(f"{parameter.address}={choice}", row.take(92), choice, on=on):
                    workspace.set_value(parameter, choice)

        switches = [parameter for parameter in GENERAL if parameter not in values]
        width = (RIGHT_EDGE - MARGIN + GAP) / ACROSS - GAP
        for index, parameter in enumerate(switches):
            if index % ACROSS == 0:
                row = dialog.row(len(values) + 1 + index // ACROSS)
            on = workspace.value(parameter)
            if ui.button(parameter.address, row.take(width), parameter.label, on=on):
                workspace.toggle(parameter)
        if workspace.in_vr:
            row = dialog.row(len(values) + 3)
            for name, label in (("tabletop", "Tabletop stage"), ("life-size", "Life-size stage")):
                if ui.button(name, row.take(width), label):
                    self._room.size_stage(tabletop=name == "tabletop")

        if ui.button(
            "quit", Row(MARGIN, LAST_ROW).take(130), "Quit", "Everything is saved already"
        ):
            workspace.effects.append(Quit())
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
        text, rect = f"{value:.2f} {parameter.unit}", row.until(RIGHT_EDGE - BUTTON - GAP)
        share = ui.slider(address, rect, text, (value - low) / (high - low))
        more = ui.button(f"{address}+", row.take(), "+")
        if share is not None:  # live during the drag, then one undo step
            workspace.live[address] = stepped(low + share * (high - low))
        elif address in workspace.live or more or less:
            workspace.set_value(parameter, stepped(value + (more - less) * step))
