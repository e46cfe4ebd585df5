"""Where the still copy stands in the room. For a path it shrinks onto a map of the stage."""

import math
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Turn, Vector
from vrcanvas.editor.framings import Alcove
from vrcanvas.editor.tools import ToolInput
from vrcanvas.instruments.sketch.jobs import Still
from vrcanvas.instruments.sketch.meaning import Sight
from vrcanvas.kernels import Array
from vrcanvas.motion.stance import Stance

RANGE = 3.0  # metres of stage from the middle of the map to its edge
TILT, SHRINKING = math.radians(62), 0.3  # of the map towards a desk's camera; seconds
# At a desk, in radii of its alcove: the most that the copy is high, and its map's radius.
TALLEST, DESK_MAP = 2.4, 0.95
# In a headset, in metres: the copy's size, whatever the character's, and its map's radius.
HAND_SIZE, HAND_MAP = 0.7, 0.42
LOWEST = -0.32  # metres above the hand's space that its middle is, at the least
LEFTMOST = 0.1  # metres left of that space that it reaches: beyond are the controls
CLEARANCE = math.radians(2)  # between it and the performer, as the eyes see them


class Plinth(NamedTuple):
    """Where the still copy stands in the room, and where its map lies. Sizes are metres there."""

    foot: Vector = (0.0, 0.0, 0.0)
    facing: Turn = Placement().rotation
    size: float = 1.0  # of the copy, the longest way
    map_middle: Vector = (0.0, 0.0, 0.0)
    map_radius: float = 1.0
    map_tilt: float = 0.0


def standing_at(still: Still, mark: Stance) -> Array:
    """Its outline (n, 3) on the stage."""
    sin, cos = math.sin(mark.heading), math.cos(mark.heading)
    return still.outline @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) + (*mark[:2], 0)


def at_a_desk(stage: Placement, alcove: Alcove, still: Still) -> Plinth:
    """As large as fits beside the cast, whichever way it is turned."""
    room, points = stage.scale * alcove.radius, still.outline - still.middle
    radius, height = np.hypot(*points.T[:2]).max(), points[:, 2].max()
    scale = room / float(max(height / TALLEST, radius, 1e-3))
    foot = stage.outward(alcove.foot)
    middle = space.add(foot, space.UP, room)
    return Plinth(foot, stage.rotation, scale * still.size, middle, DESK_MAP * room, TILT)


def at_hand(given: ToolInput, mark: Stance, still: Still) -> Plinth:
    """Under the line of sight to the performer's feet; or to their right, if that is too low."""
    # Here X is right, Y is ahead and Z is up, from the eyes to the hand's space.
    view = Placement(given.head.position, given.space.rotation)
    x, y, level = view.inward(given.space.position)
    stage = view.relative(given.stage)
    performer = np.array([stage.outward(point) for point in standing_at(still, mark).tolist()])
    centred = Stance(heading=mark.heading).then(Stance(-still.middle[0], -still.middle[1]))
    copy = standing_at(still, centred) * HAND_SIZE / still.size
    half_height = float(copy[:, 2].max()) / 2

    drops = np.arctan2(-performer[:, 2], performer[:, 1])
    slope = math.tan(space.clamp(float(drops.max()) + CLEARANCE, 0.0, 1.4))
    foot = float((-slope * (y + copy[:, 1]) - copy[:, 2]).min())
    if foot + half_height >= level + LOWEST:
        rightwards = max(-float(copy[:, 0].min()) - LEFTMOST, 0.0)
        place = Placement((x + rightwards, y, min(foot, level - half_height)))
    else:
        edge = float(np.arctan2(performer[:, 0], performer[:, 1]).max())
        breadth = float(np.arctan2(-copy[:, 0], y + copy[:, 1]).max())
        turn = Placement(rotation=space.about(space.UP, -(edge + breadth + 2 * CLEARANCE)))
        place = turn.carrying(Placement((0.0, y, level - half_height)))
    map_middle = view.outward((*place.position[:2], level - 0.1))
    place = view.carrying(place)
    return Plinth(place.position, place.rotation, HAND_SIZE, map_middle, HAND_MAP)


class Stand:
    """Places the still copy on its plinth, and shrinks it onto a map for drawing a path."""

    def __init__(self) -> None:
        self.plinth = Plinth()
        self.frame = Placement()  # from the still character's own coordinates to the room
        self.yaw = 0.0
        self.mapped = 0.0  # from 0 for the model to 1 for the map

    def place(self, heading: float, still: Still, as_map: bool, seconds: float) -> None:
        self.mapped = space.clamp(self.mapped + (1 if as_map else -1) * seconds / SHRINKING, 0, 1)
        share, plinth = space.eased(self.mapped), self.plinth
        turn = space.multiply(plinth.facing, space.about(space.UP, heading + self.yaw))
        model, map_scale = plinth.size / still.size, plinth.map_radius / RANGE
        origin = space.add(plinth.foot, space.rotate(turn, still.middle), -model)
        turn = space.multiply(space.about(space.RIGHT, plinth.map_tilt * share), turn)
        position = space.add(origin, space.subtract(plinth.map_middle, origin), share)
        self.frame = Placement(position, turn, model * (map_scale / model) ** share)

    def sight(self, head: Placement, in_vr: bool) -> Sight:
        eye = self.frame.relative(head)
        return Sight(np.array(eye.position), np.array(eye.forward), not in_vr)


def _grid() -> Array:
    x, y = np.mgrid[-RANGE : RANGE + 0.1 : 0.5, -RANGE : RANGE + 0.1 : 0.5].reshape(2, -1)
    return np.column_stack([x, y, 0 * x])[np.hypot(x, y) <= RANGE + 0.05]


GRID = _grid()  # the map's dots, half a metre apart
RIM = np.array([(math.cos(a), math.sin(a), 0) for a in np.linspace(0, math.tau, 49)])
