"""Room on a desk's stage for a tool's own things: beside the cast, or on the floor round them."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from vrcanvas.controls import space
from vrcanvas.controls.space import Vector
from vrcanvas.editor.surroundings import LEASH
from vrcanvas.editor.tools import ToolFraming
from vrcanvas.engine import bounds
from vrcanvas.engine.bounds import Bounds
from vrcanvas.engine.stage import Stage

REACH = 0.55  # of a body's height: how far from its mark an outstretched limb gets
WIDER = 1.35  # an alcove, than the cast: the hands work there, and only watch the cast
FLOOR = 2.4  # metres of floor on each side of a performer, to draw a path on


class Alcove(NamedTuple):
    """A place on the camera's left of the whole cast, in stage coordinates."""

    foot: Vector  # its middle, on the floor
    radius: float
    cast: tuple[Vector, ...]  # the corners of the room that they need

    def framing(self, purpose: str, height: float) -> ToolFraming:
        """Of the cast, and of something this high that stands here."""
        middle = bounds.around(self.cast).centre
        way = space.unit((self.foot[0] - middle[0], self.foot[1] - middle[1], 0.0))
        edge = space.add(self.foot, way, self.radius)
        return ToolFraming(purpose, bounds.around([*self.cast, edge, (*edge[:2], height)]))


def rightwards(yaw: float) -> Vector:
    """The way across a desk's view, once that has turned the stage by `yaw`."""
    return math.cos(yaw), -math.sin(yaw), 0.0


def alcove(stage: Stage, yaw: float, also: Iterable[Vector] = ()) -> Alcove:
    """Clear of each performer's reach, and of the points that the cast `also` takes up."""
    right, corners = rightwards(yaw), list(also)
    for key in stage.shown:
        if mark := stage.marks.get(key):
            radius, height = stage.extent_of(key)
            reach = max(1.15 * radius, REACH * height)
            corners.append(space.add((mark.x, mark.y, 0.0), right, -reach))
            corners.append(space.add((mark.x, mark.y, height), right, reach))
    corners = corners or [(-1.0, 0.0, 0.0), (1.0, 0.0, 0.0)]
    across = [space.dot(corner, right) for corner in corners]
    radius, (x, y, _) = WIDER * (max(across) - min(across)) / 2, bounds.around(corners).centre
    leftwards = min(across) - radius - space.dot((x, y, 0.0), right)
    return Alcove(space.add((x, y, 0.0), right, leftwards), radius, tuple(corners))


def on_the_move(stage: Stage) -> ToolFraming | None:
    """Of performers who run on the spot, as the floor scrolls, and may face any way."""
    corners: list[Vector] = []
    for key in stage.shown:
        if mark := stage.marks.get(key):
            radius, height = stage.extent_of(key)
            reach = 1.3 * radius + LEASH
            corners += [
                (mark.x - reach, mark.y - radius, 0.0),
                (mark.x + reach, mark.y + radius, height),
            ]
    return ToolFraming("on the move", bounds.around(corners)) if corners else None


def of_the_floor(stage: Stage, performer: int | None) -> ToolFraming | None:
    """Round a performer's mark, from above."""
    if performer is None or performer not in stage.shown or performer not in stage.marks:
        return None
    (x, y, _), (radius, height) = stage.marks[performer], stage.extent_of(performer)
    reach = max(FLOOR, 2 * radius)
    box = Bounds((x - reach, y - reach, 0.0), (x + reach, y + reach, height))
    return ToolFraming("floor", box, from_above=True)
