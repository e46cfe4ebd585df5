"""The gait's Inspector: its tools, and the controls that are played live."""

from vrcanvas.editor.actions import Actions
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.gait.parameters import AGE, BY_SPEED, DANGER, GAIT, HEAVINESS, PACE, STEER

_TRAITS = {
    HEAVINESS: "From light to heavy",
    AGE: "From young to old",
    DANGER: "From prey to predator",
}


def draw(ui: Ui, workspace: Workspace, actions: Actions) -> None:
    ui.tools(*actions.buttons("reins", "path", "edit-shape"))
    ui.heading("Walk 0 · trot 10 · gallop 20")
    with ui.disabled(workspace.value(BY_SPEED)):
        ui.parameter(GAIT, "0 walks, 10 trots and 20 gallops, with everything between")
    ui.parameter(PACE, "Quicker and longer strides. At 0 it stands")
    ui.parameter(STEER, "Left or right, no more sharply than its grip allows")
    ui.parameter(BY_SPEED, "Let the speed choose between walk, trot and gallop")
    ui.heading("Character")
    for parameter, hint in _TRAITS.items():
        ui.parameter(parameter, hint)
