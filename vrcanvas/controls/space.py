"""Single points and placements, as plain tuples: at this size they are faster than numpy."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

Vector = tuple[float, float, float]
Turn = tuple[float, float, float, float]  # a unit quaternion, xyzw
RIGHT: Vector = (1.0, 0.0, 0.0)
FORWARD: Vector = (0.0, 1.0, 0.0)  # of a head, a camera or an aiming hand
UP: Vector = (0.0, 0.0, 1.0)


def add(a: Vector, b: Vector, times: float = 1.0) -> Vector:
    return a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]


def subtract(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def scaled(a: Vector, factor: float) -> Vector:
    return a[0] * factor, a[1] * factor, a[2] * factor


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def unit(a: Vector) -> Vector:
    return scaled(a, 1 / (math.hypot(*a) or 1.0))


def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def normalised(x: float, y: float, z: float, w: float) -> Turn:
    size = math.hypot(x, y, z, w)
    return (x / size, y / size, z / size, w / size) if size > 1e-9 else (0.0, 0.0, 0.0, 1.0)


def about(axis: Vector, angle: float) -> Turn:
    return (*scaled(axis, math.sin(angle / 2)), math.cos(angle / 2))


def inverse(q: Turn) -> Turn:
    return -q[0], -q[1], -q[2], q[3]


# These two are written out, as every frame calls them dozens of times.
def multiply(a: Turn, b: Turn) -> Turn:
    (x, y, z, w), (i, j, k, r) = a, b
    return (
        w * i + x * r + y * k - z * j,
        w * j - x * k + y * r + z * i,
        w * k + x * j - y * i + z * r,
        w * r - x * i - y * j - z * k,
    )


def rotate(q: Turn, v: Vector) -> Vector:
    (i, j, k, w), (x, y, z) = q, v
    a, b, c = 2 * (j * z - k * y), 2 * (k * x - i * z), 2 * (i * y - j * x)
    return x + w * a + j * c - k * b, y + w * b + k * a - i * c, z + w * c + i * b - j * a


def between(a: Vector, b: Vector) -> Turn:
    """The shortest turn from one direction to another."""
    a, b = unit(a), unit(b)
    return normalised(*cross(a, b), 1 + dot(a, b))


def from_matrix(m: Sequence[Sequence[float]]) -> Turn:
    """The turn of a rotation matrix, given by rows."""
    (xx, yx, zx), (xy, yy, zy), (xz, yz, zz) = (row[:3] for row in m[:3])
    multiples = (
        (1 + xx - yy - zz, xy + yx, xz + zx, yz - zy),
        (xy + yx, 1 - xx + yy - zz, yz + zy, zx - xz),
        (xz + zx, yz + zy, 1 - xx - yy + zz, xy - yx),
        (yz - zy, zx - xz, xy - yx, 1 + xx + yy + zz),
    )
    return normalised(*multiples[max(range(4), key=lambda i: multiples[i][i])])


def yaw_of(direction: Vector) -> float:
    """Radians to the left of +Y."""
    return math.atan2(-direction[0], direction[1])


def looking(direction: Vector) -> Turn:
    """The turn that points FORWARD along `direction` with no roll."""
    pitch = math.atan2(direction[2], math.hypot(direction[0], direction[1]))
    return multiply(about(UP, yaw_of(direction)), about(RIGHT, pitch))


class Placement(NamedTuple):
    """Scale, then turn, then move: from a thing's own frame to the room."""

    position: Vector = (0.0, 0.0, 0.0)
    rotation: Turn = (0.0, 0.0, 0.0, 1.0)
    scale: float = 1.0

    @property
    def forward(self) -> Vector:
        return rotate(self.rotation, FORWARD)

    def outward(self, point: Vector) -> Vector:
        (x, y, z), rotation, scale = self
        dx, dy, dz = rotate(rotation, point)
        return x + scale * dx, y + scale * dy, z + scale * dz

    def inward(self, point: Vector) -> Vector:
        (x, y, z), (i, j, k, w), shrink = self.position, self.rotation, 1 / self.scale
        x, y, z = rotate((-i, -j, -k, w), (point[0] - x, point[1] - y, point[2] - z))
        return x * shrink, y * shrink, z * shrink

    def carrying(self, inner: Placement) -> Placement:
        """Where something is that is placed in this frame."""
        rotation = normalised(*multiply(self.rotation, inner.rotation))
        return Placement(self.outward(inner.position), rotation, self.scale * inner.scale)

    def relative(self, outer: Placement) -> Placement:
        """The inverse of `carrying`: a placement in the room, as seen from this frame."""
        rotation = multiply(inverse(self.rotation), outer.rotation)
        return Placement(self.inward(outer.position), rotation, outer.scale / self.scale)


def towards(start: Placement, end: Placement, moved: float, turned: float) -> Placement:
    """A share of the way from one to the other, in position and in rotation."""
    a, b = start.rotation, end.rotation
    turned_b = math.copysign(turned, a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3])
    rotation = normalised(*(x * (1 - turned) + y * turned_b for x, y in zip(a, b, strict=True)))
    return Placement(add(start.position, subtract(end.position, start.position), moved), rotation)


def eased(share: float) -> float:
    share = clamp(share, 0.0, 1.0)
    return share * share * (3 - 2 * share)


def from_vector(spin: Vector) -> Turn:
    """A turn about a vector, by as many radians as it is long."""
    return about(unit(spin), math.hypot(*spin))


def to_vector(q: Turn) -> Vector:
    """The inverse of `from_vector`. With a negative last part, it is over half a turn."""
    return scaled(unit(q[:3]), 2 * math.atan2(math.hypot(*q[:3]), q[3]))


def of_slot(slot: Sequence[float]) -> Placement:
    """From a turn and a place in a row of seven numbers."""
    return Placement((slot[4], slot[5], slot[6]), (slot[0], slot[1], slot[2], slot[3]))


def standing(x: float, y: float, heading: float) -> Placement:
    return Placement((x, y, 0.0), about(UP, heading))
