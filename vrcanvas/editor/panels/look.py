"""The controls of the stage's one light and one camera, for the Inspector and the Show tab."""

import math

from vrcanvas.controls import parameters
from vrcanvas.controls.parameters import CAMERA, SHOT
from vrcanvas.controls.space import Vector, clamp
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.camera import Cameras
from vrcanvas.engine.workspace import Workspace

_MODES = {
    "fixed": "It stays where you put it",
    "following": "It follows the chosen performer",
    "hand": "It goes with your other hand, or with your view at a desk",
}
_MODE_LABELS = {"fixed": "Fixed", "following": "Follows", "hand": "In hand"}


def draw_light(ui: Ui) -> None:
    ui.heading("Brightness")
    ui.parameter(parameters.LEVEL, "The lamp that casts the shadows")
    ui.parameter(parameters.FILL, "Soft light from all round")
    ui.parameter(parameters.POOL, "How much of the floor is lit")
    ui.heading("Colour")
    ui.parameter(parameters.HUE, "The lamp's colour")
    ui.parameter(parameters.SATURATION, "From white to the full colour")
    ui.heading("Direction")
    ui.parameter(parameters.LAMP_AROUND, "Round the stage, from the front")
    ui.parameter(parameters.LAMP_HEIGHT, "Above the horizon")
    ui.heading("Behind the stage")
    ui.parameter(parameters.BACKDROP, "Shadow is a lit cloth. Green and blue can be keyed")
    ui.parameter(parameters.WASH, "How brightly the backdrop is lit")


def draw_camera(ui: Ui, workspace: Workspace, cameras: Cameras, eyes: Vector) -> None:
    """`eyes` are the user's, in the stage's coordinates."""
    around, height, distance, across, upstage, aim, view = SHOT
    chosen = "" if cameras.is_automatic else workspace.value(CAMERA)
    if mode := ui.options(CAMERA.address, _MODES, chosen, labels=_MODE_LABELS):
        workspace.keep_value(CAMERA, mode)
    if cameras.is_automatic:
        ui.note("Until you set it, the camera follows the chosen performer.")
    ui.heading("Where it stands")
    ui.parameter(around, "Round the stage, from the front")
    ui.parameter(height, "Above the floor")
    ui.parameter(distance, "From what it aims at")
    hint = "Put the camera at your eyes"
    if ui.button("my-view", "From where I am", hint, icon="street-view", width=ui.width):
        _put_camera_at(workspace, eyes)
    ui.heading("What it sees")
    ui.parameter(across, "To the left or right of centre stage")
    ui.parameter(upstage, "Behind or in front of centre stage")
    ui.parameter(aim, "Above the floor")
    ui.parameter(view, "From the picture's bottom to its top")


def _put_camera_at(workspace: Workspace, eyes: Vector) -> None:
    """It aims at centre stage."""
    x, y, z = eyes
    found = (math.degrees(math.atan2(x, -y)), z, math.hypot(x, y), 0.0, 0.0)
    one_step = object()
    for parameter, value in zip(SHOT, found, strict=False):
        assert parameter.range
        workspace.set_value(parameter, round(clamp(value, *parameter.range[:2]), 1), one_step)
