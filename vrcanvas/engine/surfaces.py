"""What there is to stand on at a spot on the stage: the floor, or a triangle of some prop."""

import math
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array, inline, kernel

STEP_UP = 0.45  # metres: the most that a performer climbs at once; anything higher is a wall
HEADROOM = 1.0  # a mark is beneath whatever hangs higher over it than this, and not on top
TREAD = 0.1  # metres between the spots at which a way is tried
MOST_TREADS = 64  # in one straight stretch of it
# The columns of a prop's row: the move and the turn that take a spot to its terrain's corner; its
# bins; where its own begin among everyone's; its floor; and metres of it in one of the performer's.
EAST, NORTH, COS, SIN, WIDTH, COLUMNS, ROWS, FIRST, FLOOR, SCALE = range(10)


class Surfaces(NamedTuple):
    """Every prop's `Bins` end to end, and a row for each prop."""

    props: Array
    starts: Array
    members: Array
    faces: Array


@inline
def _square(props: Array, prop: int, x: float, y: float) -> tuple[float, float, int]:
    """A spot in a prop's own frame, and the square of its bins that is under it, or −1."""
    own_x = props[prop, EAST] + props[prop, COS] * x - props[prop, SIN] * y
    own_y = props[prop, NORTH] + props[prop, SIN] * x + props[prop, COS] * y
    column, row = own_x / props[prop, WIDTH], own_y / props[prop, WIDTH]
    is_inside = (
        (column >= 0) & (column < props[prop, COLUMNS]) & (row >= 0) & (row < props[prop, ROWS])
    )
    square = int(props[prop, FIRST]) + int(column) * int(props[prop, ROWS]) + int(row)
    return own_x, own_y, square if is_inside else -1


@inline
def _meeting(faces: Array, face: int, x: float, y: float) -> tuple[float, float, float, bool]:
    """A triangle's height at a spot, or −inf; its rise along X and Y; and whether it faces up."""
    ax, ay, az = faces[face, 0, 0], faces[face, 0, 1], faces[face, 0, 2]
    bx, by, bz = faces[face, 1, 0] - ax, faces[face, 1, 1] - ay, faces[face, 1, 2] - az
    cx, cy, cz = faces[face, 2, 0] - ax, faces[face, 2, 1] - ay, faces[face, 2, 2] - az
    area = np.float64(bx) * cy - np.float64(by) * cx
    u, v = ((x - ax) * cy - (y - ay) * cx) / area, ((y - ay) * bx - (x - ax) * by) / area
    if not (u >= -1e-6 and v >= -1e-6 and u + v <= 1 + 1e-6):
        return -math.inf, 0.0, 0.0, False
    return az + u * bz + v * cz, (bz * cy - cz * by) / area, (cz * bx - bz * cx) / area, area > 0


@kernel
def surface(surfaces: Surfaces, x: float, y: float, below: float) -> tuple[float, float, float]:
    """The height of the highest at a spot that is not over `below`, and its rise along X and Y.

    An underside counts only if its prop has nothing above it, as a face that was wound backwards.
    """
    best, (props, starts, members, faces) = (0.0, 0.0, 0.0), surfaces
    for prop in range(len(props)):
        own_x, own_y, square = _square(props, prop, x, y)
        if square < 0:
            continue
        top, tread = (-math.inf, 0.0, 0.0), (-math.inf, 0.0, 0.0)
        for member in range(starts[square], starts[square + 1]):
            z, east, north, is_up = _meeting(faces, members[member], own_x, own_y)
            z = (z - props[prop, FLOOR]) / props[prop, SCALE]
            if z > top[0]:
                top = (z, east, north)
            if is_up and tread[0] < z <= below:
                tread = (z, east, north)
        z, east, north = top if top[0] <= below else tread
        if z > best[0]:
            cos, sin = props[prop, COS] / props[prop, SCALE], props[prop, SIN] / props[prop, SCALE]
            best = (z, cos * east + sin * north, cos * north - sin * east)
    return best


@kernel
def storey(surfaces: Surfaces, x: float, y: float) -> float:
    """The height of a mark: on top of whatever stands there, but beneath a roof or an arch."""
    level, (props, starts, members, faces) = 0.0, surfaces
    while True:
        nearest, is_roof = math.inf, False
        for prop in range(len(props)):
            own_x, own_y, square = _square(props, prop, x, y)
            if square < 0:
                continue
            for member in range(starts[square], starts[square + 1]):
                z, _, _, is_up = _meeting(faces, members[member], own_x, own_y)
                z = (z - props[prop, FLOOR]) / props[prop, SCALE]
                if z > level + 1e-4 and (z < nearest - 1e-4 or (z < nearest + 1e-4 and is_up)):
                    nearest, is_roof = z, not is_up
        if nearest == math.inf or (is_roof and nearest > level + HEADROOM):
            return level
        level = nearest


@kernel
def walked(
    surfaces: Surfaces,
    start: tuple[float, float],
    end: tuple[float, float],
    level: float,
    home: float,
) -> float:
    """The height that someone at a `level` comes to, by walking straight from one spot to another.

    They can always get back up to `home`, the height of their mark.
    """
    east, north = end[0] - start[0], end[1] - start[1]
    count = min(int(math.hypot(east, north) / TREAD) + 1, MOST_TREADS)
    for step in range(1, count + 1):
        x, y = start[0] + east * step / count, start[1] + north * step / count
        level = surface(surfaces, x, y, max(level, home) + STEP_UP)[0]
    return level


@kernel
def walked_along(surfaces: Surfaces, spots: Array, level: float, home: float) -> float:
    """As `walked`, through spots (n, 2)."""
    for spot in range(1, len(spots)):
        start, end = (spots[spot - 1, 0], spots[spot - 1, 1]), (spots[spot, 0], spots[spot, 1])
        level = walked(surfaces, start, end, level, home)
    return level
