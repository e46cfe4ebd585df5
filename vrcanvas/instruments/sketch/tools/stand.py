"""Where the still copy stands in the room. For a path it shrinks onto a map of the stage."""

import math

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.editor.tools import BESIDE, ToolInput
from vrcanvas.instruments.sketch.meaning import Sight
from vrcanvas.kernels import Array

# Metres in the room, for a character of any size; by whether it is in VR.
HEIGHT, MAP_RADIUS = {False: 1.45, True: 0.7}, {False: 0.72, True: 0.42}
PLINTH = 0.35  # which keeps its feet clear of the stage view's controls
RANGE = 3.0  # metres of stage from the middle of the map to its edge
TILT, SHRINKING = math.radians(62), 0.3  # of the map towards a desk's camera; seconds


class Stand:
    """Places the still copy in the room, and shrinks it onto a map for drawing a path."""

    def __init__(self) -> None:
        self.frame = Placement()  # from the still character's own coordinates to the room
        self.yaw = 0.0
        self.mapped = 0.0  # from 0 for the model to 1 for the map

    def place(
        self, given: ToolInput, heading: float, size: float, in_vr: bool, as_map: bool
    ) -> None:
        self.mapped = space.clamp(
            self.mapped + (1 if as_map else -1) * given.seconds / SHRINKING, 0, 1
        )
        share, height = space.eased(self.mapped), HEIGHT[in_vr]
        if in_vr:
            base, facing = (
                space.add(given.space.position, space.UP, -0.45 * height),
                given.space.rotation,
            )
            middle = space.add(given.space.position, space.UP, -0.1)
        else:
            base, facing = (
                space.add(space.add(given.stage.position, BESIDE), space.UP, PLINTH),
                given.stage.rotation,
            )
            middle = space.add(base, (0.05, 0.0, 0.7))
        turn = space.multiply(facing, space.about(space.UP, heading + self.yaw))
        turn = space.multiply(space.about(space.RIGHT, 0.0 if in_vr else TILT * share), turn)
        model, map_scale = height / max(size, 1e-3), MAP_RADIUS[in_vr] / RANGE
        position = space.add(base, space.subtract(middle, base), share)
        self.frame = Placement(position, turn, model * (map_scale / model) ** share)

    def sight(self, head: Placement, in_vr: bool) -> Sight:
        eye = self.frame.relative(head)
        return Sight(np.array(eye.position), np.array(eye.forward), not in_vr)


def _grid() -> Array:
    x, y = np.mgrid[-RANGE : RANGE + 0.1 : 0.5, -RANGE : RANGE + 0.1 : 0.5].reshape(2, -1)
    return np.column_stack([x, y, 0 * x])[np.hypot(x, y) <= RANGE + 0.05]


GRID = _grid()  # the map's dots, half a metre apart
RIM = np.array([(math.cos(a), math.sin(a), 0) for a in np.linspace(0, math.tau, 49)])
