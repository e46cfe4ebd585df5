"""How far a hand is from a part of the body, or from the other hand, inside kernels.

A part is a convex hull and a hand an ellipsoid. The hull is grown by the hand's thickness along
each of its faces' normals, after which the hand is only a point: its middle.
"""

import math
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array, inline, kernel
from vrcanvas.motion.turns import Quaternion, Vector, axes, dot, inverse, multiply, rotate

# Rows of a body's mounts: three slabs of the trunk from the hips up, the head and the thighs;
# and then, left before right, the middles of the hands and the joints of the arms.
CHEST, HEAD, PARTS = 2, 3, 6
HANDS, SHOULDERS, ELBOWS, WRISTS = 6, 8, 10, 12


class Hulls(NamedTuple):
    """The parts of one body, each in its own frame."""

    faces: Array  # (parts, 4, faces): each one's normal, and its distance from the middle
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


@kernel
def depths_in(
    faces: Array, part: Quaternion, hand: Quaternion, radii: Vector, place: Vector, depths: Array
) -> float:
    """Fill `depths` with how far a hand is behind each face. Returns its gap from the hull.

    `part` and `hand` are turns in the world, and `place` is the hand's middle in the part's frame.
    """
    x_axis, y_axis, z_axis = axes(multiply(inverse(part), hand))
    a, b, c = scaled(x_axis, radii[0]), scaled(y_axis, radii[1]), scaled(z_axis, radii[2])
    for face in range(len(depths)):
        normal = faces[0, face], faces[1, face], faces[2, face]
        thickness = length((dot(normal, a), dot(normal, b), dot(normal, c)))
        depths[face] = faces[3, face] + thickness - dot(normal, place)
    least = depths[0]
    for face in range(len(depths)):
        least = min(least, depths[face])
    return -least


@kernel
def way_out(faces: Array, depths: Array, way: Vector, gap: float) -> float:
    """How many times `way` a hand must move, from within `gap` of the hull, to be `gap` from it."""
    most = 1e-9
    for face in range(len(depths)):
        nearing = faces[0, face] * way[0] + faces[1, face] * way[1] + faces[2, face] * way[2]
        most = max(most, nearing / max(depths[face] + gap, 1e-9))
    return 1 / most


@kernel
def radius_towards(hand: Quaternion, radii: Vector, way: Vector) -> float:
    """From a hand's middle to its surface, along a unit vector in the world."""
    x, y, z = turned(inverse(hand), way)
    return 1 / np.float64(max(length((x / radii[0], y / radii[1], z / radii[2])), 1e-9))
