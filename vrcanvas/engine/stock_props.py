"""The shapes of the props that are built in. Metres."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise, product

import numpy as np

from vrcanvas.formats.gltf.meshes import Surface
from vrcanvas.kernels import Array
from vrcanvas.motion.quaternions import unit

Outline = Sequence[tuple[float, float]]
WOOD, GLAZE = (0.3, 0.21, 0.14, 1.0), (0.62, 0.09, 0.06, 1.0)  # linear colours
TABLE, TABLE_TOP, TABLE_LEG = (1.1, 0.7, 0.65), 0.04, 0.06
ROUND = 16  # sides
# Each from the side, as distance and height, from the front over the top.
STEPS = [(-1, 0), (-1, 0.16), (-0.68, 0.16), (-0.68, 0.32), (-0.36, 0.32), (-0.36, 0.48)]
STEPS += [(1, 0.48), (1, 0)]
SLOPE = [(-1.6, 0), (0.8, 0.48), (1.6, 0.48), (1.6, 0)]
_STAFF = [(-0.02, 0), (-0.02, 1.4), (0.02, 1.4), (0.02, 0)]
# As radius and height, from the middle of its base, up its outside and down its inside.
_CUP = [(0.0, 0.0), (0.044, 0.0), (0.048, 0.11), (0.041, 0.11), (0.038, 0.01), (0.0, 0.01)]


def _of_quads(quads: Array, colour: tuple[float, ...]) -> Surface:
    """(faces, 4, 3), each anticlockwise from outside."""
    normals = unit(np.cross(quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1]))
    count, corners = 4 * len(quads), np.arange(len(quads))[:, None] * 4 + (0, 1, 2, 0, 2, 3)
    look = (np.zeros((count, 2)), np.tile(colour, (count, 1)))
    points, no_skin = quads.reshape(-1, 3), (np.zeros(0), np.zeros(0))
    return Surface(points, np.repeat(normals, 4, axis=0), *look, *no_skin, corners.reshape(-1, 3))


def _extruded(outline: Outline, width: float) -> Surface:
    faces, left, right = [], width / 2, -width / 2
    for (y, z), (next_y, next_z) in pairwise(outline):
        faces.append([(right, y, z), (left, y, z), (left, next_y, next_z), (right, next_y, next_z)])
        if next_y > y:
            side = [(y, 0.0), (next_y, 0.0), (next_y, next_z), (y, z)]
            faces += [[(left, *at) for at in side], [(right, *at) for at in side[::-1]]]
    return _of_quads(np.array(faces, float), WOOD)


def _box(middle: Sequence[float], size: Sequence[float]) -> Array:
    corners = middle + np.array(list(product((-0.5, 0.5), repeat=3))) * size
    faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    return corners[np.array(faces)]


def _table() -> Surface:
    width, depth, height = TABLE
    under = height - TABLE_TOP
    top = _box((0, 0, under + TABLE_TOP / 2), (width, depth, TABLE_TOP))
    feet = product(*((-side / 2 + TABLE_LEG, side / 2 - TABLE_LEG) for side in (width, depth)))
    legs = [_box((x, y, under / 2), (TABLE_LEG, TABLE_LEG, under)) for x, y in feet]
    return _of_quads(np.concatenate([top, *legs]), WOOD)


def _mug() -> Surface:
    ways = [(math.cos(angle), math.sin(angle)) for angle in np.linspace(0, math.tau, ROUND + 1)]
    cup = [
        [(r * x, r * y, z), (r * i, r * j, z), (up * i, up * j, top), (up * x, up * y, top)]
        for (r, z), (up, top) in pairwise(_CUP)
        for (x, y), (i, j) in pairwise(ways)
    ]
    arms = [_box((0.06, 0, height), (0.034, 0.016, 0.01)) for height in (0.028, 0.088)]
    return _of_quads(
        np.concatenate([cup, *arms, _box((0.077, 0, 0.058), (0.01, 0.016, 0.07))]), GLAZE
    )


SHAPES: dict[str, Callable[[], Surface]] = {
    "steps": partial(_extruded, STEPS, 1.6),
    "slope": partial(_extruded, SLOPE, 1.6),
    "table": _table,
    "staff": partial(_extruded, _STAFF, 0.04),
    "mug": _mug,
}
