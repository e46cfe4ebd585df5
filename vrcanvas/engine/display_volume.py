"""Where the part of the stage is that a volumetric display shows."""

import math

from vrcanvas.controls import space
from vrcanvas.controls.parameters import VOLUME, VOLUME_FOLLOWS
from vrcanvas.controls.space import Placement
from vrcanvas.engine.frame import FloorSpot
from vrcanvas.engine.workspace import Workspace


def placement_of(workspace: Workspace, followed: FloorSpot) -> Placement:
    """Of the middle of its floor, with its width as the scale. `followed` is under the lead."""
    x, y, z, turn, width = map(workspace.value, VOLUME)
    if workspace.value(VOLUME_FOLLOWS):
        x, y = x + followed[0], y + followed[1]
    return Placement((x, y, z), space.about(space.UP, math.radians(turn)), width)
