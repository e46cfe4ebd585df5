"""Single quaternions and vectors inside kernels."""

import math

from vrcanvas.kernels import Array, inline

Quaternion = tuple[float, float, float, float]
Vector = tuple[float, float, float]


@inline
def multiply(a: Quaternion, b: Quaternion) -> Quaternion:
    return (
        a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
        a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
        a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
        a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
    )


@inline
def rotate(q: Quaternion, x: float, y: float, z: float) -> tuple[float, float, float]:
    a, b, c = q[1] * z - q[2] * y, q[2] * x - q[0] * z, q[0] * y - q[1] * x
    a, b, c = a + a, b + b, c + c
    return (
        x + q[3] * a + q[1] * c - q[2] * b,
        y + q[3] * b + q[2] * a - q[0] * c,
        z + q[3] * c + q[0] * b - q[1] * a,
    )


@inline
def axes(q: Quaternion) -> tuple[tuple[float, float, float], ...]:
    """Where a turn takes X, Y and Z."""
    x, y, z, w = q
    a, b, c, one = x + x, y + y, z + z, x * x + y * y + z * z + w * w
    return (
        (one - b * y - c * z, a * y + c * w, a * z - b * w),
        (a * y - c * w, one - a * x - c * z, b * z + a * w),
        (a * z + b * w, b * z - a * w, one - a * x - b * y),
    )


@inline
def row_of(table: Array, index: int) -> Quaternion:
    return table[index, 0], table[index, 1], table[index, 2], table[index, 3]


@inline
def inverse(q: Quaternion) -> Quaternion:
    return -q[0], -q[1], -q[2], q[3]


@inline
def point_of(table: Array, index: int) -> Vector:
    return float(table[index, 0]), float(table[index, 1]), float(table[index, 2])


@inline
def plus(a: Vector, b: Vector, times: float) -> Vector:
    return a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]


@inline
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inline
def between(a: Vector, b: Vector, share: float) -> Quaternion:
    """A share of the shortest turn from one direction to another; none if either has no length."""
    axis = (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])
    size = math.sqrt(dot(axis, axis))
    half = share * math.atan2(size, dot(a, b)) / 2
    if size < 1e-12:  # in line: if they are opposed, any axis across them will do
        axis = (-a[1], a[0], 0.0) if abs(a[2]) < abs(a[0]) else (0.0, -a[2], a[1])
        size = math.sqrt(dot(axis, axis))
    if size < 1e-12 or dot(b, b) < 1e-18:
        return 0.0, 0.0, 0.0, 1.0
    sin = math.sin(half) / size
    return axis[0] * sin, axis[1] * sin, axis[2] * sin, math.cos(half)


@inline
def slerp(a: Quaternion, b: Quaternion, share: float) -> Quaternion:
    """From one turn towards another by the shorter way, at an even rate."""
    cos = 0.0 + a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
    keep, take = 1 - share, share
    if abs(cos) < 0.9995:  # nearer than this, the chord is the arc to within a microradian
        angle = math.acos(abs(cos))
        keep, take = math.sin(keep * angle), math.sin(take * angle)
    take = take if cos >= 0 else -take
    x, y = keep * a[0] + take * b[0], keep * a[1] + take * b[1]
    z, w = keep * a[2] + take * b[2], keep * a[3] + take * b[3]
    scale = 1 / max(math.sqrt(x * x + y * y + z * z + w * w), 1e-12)
    return x * scale, y * scale, z * scale, w * scale
