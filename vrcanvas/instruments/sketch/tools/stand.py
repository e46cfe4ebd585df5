"""Where the still copy stands in the room. For a path it shrinks onto a map of the stage."""

import math
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Turn, Vector
from vrcanvas.editor.framings import Alcove
from vrcanvas.editor.tools import ToolInput
from vrcanvas.engine.bounds import Extent
from vrcanvas.instruments.sketch.meaning import Sight
from vrcanvas.kernels import Array
from vrcanvas.motion.stance import Stance

RANGE = 3.0  # metres of stage from the middle of the map to its edge
TILT, SHRINKING = math.radians(62), 0.3  # of the map towards a desk's camera; seconds
# At a desk, in radii of its alcove: the most that the copy is high, and its map's radius.
TALLEST, DESK_MAP = 2.4, 0.95
# In a headset, in metres: the copy's size, whatever the character's, and its map's radius.
HAND_SIZE, HAND_MAP = 0.7, 0.42
HIGHEST, LOWEST = 0.3, -0.32  # metres above the hand's space: of its top, and of its middle
CLEARANCE = math.radians(2)  # between it and the performer, as the eyes see them


class Plinth(NamedTuple):
    """Where the still copy stands in the room, and where its map lies. Sizes are metres there."""

    foot: Vector = (0.0, 0.0, 0.0)
    facing: Turn = Placement().rotation
    size: float = 1.0  # of the copy, the longest way
    map_middle: Vector = (0.0, 0.0, 0.0)
    map_radius: float = 1.0
    map_tilt: float = 0.0


def at_a_desk(stage: Placement, alcove: Alcove, extent: Extent, size: float) -> Plinth:
    """As large as fits beside the cast. `extent` and `size` are the still character's."""
    room = stage.scale * alcove.radius
    scale = room * min(TALLEST / extent.height, 0.95 / extent.radius)
    foot = stage.outward(alcove.foot)
    middle = space.add(foot, space.UP, room)
    return Plinth(foot, stage.rotation, scale * size, middle, DESK_MAP * room, TILT)


def at_hand(given: ToolInput, mark: Stance, extent: Extent, size: float) -> Plinth:
    """Under the line of sight to the performer's feet; or to their right, if that is too low."""
    eyes, (x, y, level) = given.head.position, given.space.position
    radius, height = (HAND_SIZE / size * metres for metres in extent)
    feet = space.subtract(given.stage.outward((mark.x, mark.y, 0.0)), eyes)
    breadth, away = given.stage.scale * extent.radius, math.hypot(*feet[:2])
    drop = math.atan2(-feet[2], max(away - breadth, away / 2)) + CLEARANCE
    near = math.hypot(x - eyes[0], y - eyes[1])
    top = min(eyes[2] - (near + radius / 2) * math.tan(min(drop, 1.4)), level + HIGHEST)
    facing = given.space.rotation
    if top - height / 2 < level + LOWEST:
        aside = math.atan2(breadth, away) + math.atan2(radius, near) + CLEARANCE
        turn = space.about(space.UP, space.yaw_of(feet) - aside)
        x, y, _ = space.add(eyes, space.rotate(turn, space.FORWARD), near)
        top, facing = level + height / 2, turn
    return Plinth((x, y, top - height), facing, HAND_SIZE, (x, y, level - 0.1), HAND_MAP)


class Stand:
    """Places the still copy on its plinth, and shrinks it onto a map for drawing a path."""

    def __init__(self) -> None:
        self.plinth = Plinth()
        self.frame = Placement()  # from the still character's own coordinates to the room
        self.yaw = 0.0
        self.mapped = 0.0  # from 0 for the model to 1 for the map

    def place(self, heading: float, size: float, as_map: bool, seconds: float) -> None:
        self.mapped = space.clamp(self.mapped + (1 if as_map else -1) * seconds / SHRINKING, 0, 1)
        share, plinth = space.eased(self.mapped), self.plinth
        turn = space.multiply(plinth.facing, space.about(space.UP, heading + self.yaw))
        turn = space.multiply(space.about(space.RIGHT, plinth.map_tilt * share), turn)
        model, map_scale = plinth.size / size, plinth.map_radius / RANGE
        position = space.add(plinth.foot, space.subtract(plinth.map_middle, plinth.foot), share)
        self.frame = Placement(position, turn, model * (map_scale / model) ** share)

    def sight(self, head: Placement, in_vr: bool) -> Sight:
        eye = self.frame.relative(head)
        return Sight(np.array(eye.position), np.array(eye.forward), not in_vr)


def _grid() -> Array:
    x, y = np.mgrid[-RANGE : RANGE + 0.1 : 0.5, -RANGE : RANGE + 0.1 : 0.5].reshape(2, -1)
    return np.column_stack([x, y, 0 * x])[np.hypot(x, y) <= RANGE + 0.05]


GRID = _grid()  # the map's dots, half a metre apart
RIM = np.array([(math.cos(a), math.sin(a), 0) for a in np.linspace(0, math.tau, 49)])
