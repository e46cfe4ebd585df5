"""The gait's Inspector: its tools, and the controls that are played live."""

from vrcanvas.editor.actions import Actions
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.gait.parameters import AGE, BY_SPEED, DANGER, GAIT, HEAVINESS, PACE, STEER

_GAITS = ("walk", "trot", "gallop")
_CONTROLS = {
    PACE: "Quicker and longer strides. At 0 it stands",
    HEAVINESS: "From light to heavy",
    AGE: "From young to old",
    DANGER: "From prey to predator",
    STEER: "Left or right, no more sharply than its grip allows",
    BY_SPEED: "Let the speed choose between walk, trot and gallop",
}


def draw(ui: Ui, workspace: Workspace, actions: Actions) -> None:
    ui.tools(*actions.buttons("reins", "path", "edit-shape"))
    value, hint = workspace.value(GAIT), "0 walks, 10 trots and 20 gallops, with everything between"
    is_by_speed = workspace.value(BY_SPEED)
    label = "Gait: by speed" if is_by_speed else f"Gait: {_GAITS[round(value / 10)]}"
    assert GAIT.range
    with ui.disabled(is_by_speed):
        if (new := ui.slider(GAIT.address, label, value, GAIT.range, hint=hint)) is not None:
            workspace.set_value(GAIT, new, ui.press)
    for parameter, hint in _CONTROLS.items():
        ui.parameter(parameter, hint)
