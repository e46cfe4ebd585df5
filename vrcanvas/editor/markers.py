"""Lines that show where the light and the camera are. No audience sees them."""

import math

import numpy as np

from vrcanvas.controls.space import Placement
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.wires import Wire

LAMP_DISTANCE, LAMP_RADIUS = 2.6, 0.09  # metres; the light itself comes from afar
CONE = 0.5  # metres from the camera to the picture that is drawn before it
ASPECT = 16 / 9
THICKNESS = 0.006


def of_light(frame: Frame, floor: Placement, tint: str) -> list[Wire]:
    """A lamp, and its beam to the middle of the pool of light."""
    pool = np.array([*frame.camera.spot, 0.0])
    lamp = pool + LAMP_DISTANCE * np.array(frame.look.direction)
    beam = Wire(floor, np.array([lamp, pool]), THICKNESS, tint, True)
    return [Wire(floor, lamp[None], LAMP_RADIUS, tint), beam]


def of_camera(frame: Frame, floor: Placement, tint: str) -> list[Wire]:
    return pyramid(floor.carrying(frame.camera.placement), frame.camera.view, tint)


def pyramid(camera: Placement, view: float, tint: str) -> list[Wire]:
    """What a camera in the room sees. `view` is degrees from the picture's bottom to its top."""
    up, eye = CONE * math.tan(math.radians(view) / 2), (0.0, 0.0, 0.0)
    a, b, c, d = ((x * ASPECT * up, CONE, z * up) for x, z in ((-1, 1), (1, 1), (1, -1), (-1, -1)))
    return [Wire(camera, np.array([eye, a, b, eye, c, d, eye, b, c, d, a]), THICKNESS, tint, True)]
