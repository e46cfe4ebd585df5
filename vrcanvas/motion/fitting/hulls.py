"""How far a hand is from a part of the body, or from the other hand, inside kernels.

A part is a convex hull and a hand an ellipsoid. The hull is grown by the hand's thickness along
each of its faces' normals, after which the hand is only a point: its middle.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from vrcanvas.kernels import Array, inline, kernel
from vrcanvas.motion.turns import Quaternion, Vector, axes, dot, inverse, multiply, rotate

# Rows of a body's mounts: three slabs of the trunk from the hips up, the head and the thighs;
# and then, left before right, the middles of the hands and the joints of the arms.
CHEST, HEAD, PARTS = 2, 3, 6
HANDS, SHOULDERS, ELBOWS, WRISTS = 6, 8, 10, 12


class Hulls(NamedTuple):
    """The parts of one body, each in its own frame."""

    faces: Array  # (parts, 4, faces) float32: each one's normal, and its distance from the middle
    halves: Array  # (parts, 3): half of its size along each axis; zero if the body lacks it


@inline
def length(vector: Vector) -> float:
    return math.sqrt(dot(vector, vector))


@inline
def scaled(vector: Vector, times: float) -> Vector:
    return vector[0] * times, vector[1] * times, vector[2] * times


@kernel
def turned(turn: Quaternion, vector: Vector) -> Vector:
    return rotate(turn, vector[0], vector[1], vector[2])


@kernel
def is_near(halves: Vector, place: Vector, margin: float) -> bool:
    """Whether a place in a part's frame is within `margin` of the box around it."""
    return halves[0] > 0 and (
        max(abs(place[0]) - halves[0], abs(place[1]) - halves[1], abs(place[2]) - halves[2])
        < margin
    )


@inline
def _single(vector: Vector, times: float) -> tuple[Any, Any, Any]:
    """Scaled, in single precision."""
    return (
        np.float32(vector[0] * times),
        np.float32(vector[1] * times),
        np.float32(vector[2] * times),
    )


@inline
def _least(values: Array, row: int) -> float:
    """Of a row whose length is a multiple of four: four at a time do not wait for each other."""
    a, b, c, d = values[row, 0], values[row, 1], values[row, 2], values[row, 3]
    for index in range(4, values.shape[1], 4):
        a, b = min(a, values[row, index]), min(b, values[row, index + 1])
        c, d = min(c, values[row, index + 2]), min(d, values[row, index + 3])
    return np.float64(min(a, b, c, d))


@kernel
def depths_in(
    faces: Array, part: int, turn: Quaternion, radii: Vector, place: Vector, depths: Array
) -> float:
    """Fill `depths[0]` with how far a hand is behind each face. Returns its gap from the hull.

    `turn` and `place` are the hand's, in the part's frame. `depths` is (2, faces).
    """
    x_axis, y_axis, z_axis = axes(turn)
    a, b, c = _single(x_axis, radii[0]), _single(y_axis, radii[1]), _single(z_axis, radii[2])
    middle = _single(place, 1.0)
    for face in range(depths.shape[1]):
        normal = faces[part, 0, face], faces[part, 1, face], faces[part, 2, face]
        along = dot(normal, a), dot(normal, b), dot(normal, c)
        depths[0, face] = faces[part, 3, face] + np.sqrt(dot(along, along)) - dot(normal, middle)
    return -_least(depths, 0)


@kernel
def way_out(faces: Array, part: int, depths: Array, way: Vector, gap: float) -> float:
    """How many times `way` a hand must move, from within `gap` of the hull, to be `gap` from it."""
    step, clear, least = _single(way, 1.0), np.float32(gap), np.float32(1e-9)
    for face in range(depths.shape[1]):
        nearing = dot((faces[part, 0, face], faces[part, 1, face], faces[part, 2, face]), step)
        depths[1, face] = (depths[0, face] + clear + least) / (
            nearing if nearing > least else least
        )
    return min(max(_least(depths, 1), 0.0), 1e6)


@inline
def seen_from(part: Quaternion, hand: Quaternion) -> Quaternion:
    return multiply(inverse(part), hand)


@kernel
def radius_towards(hand: Quaternion, radii: Vector, way: Vector) -> float:
    """From a hand's middle to its surface, along a unit vector in the world."""
    x, y, z = turned(inverse(hand), way)
    return 1 / np.float64(max(length((x / radii[0], y / radii[1], z / radii[2])), 1e-9))
