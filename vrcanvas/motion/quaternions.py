"""Quaternions (…, 4) in xyzw order, broadcast by numpy. For work outside the frame loop."""

import numpy as np
from numpy.typing import ArrayLike

from vrcanvas.kernels import Array

IDENTITY = np.array([0.0, 0.0, 0.0, 1.0])
X, Y, Z = np.eye(3)


def about(axis: ArrayLike, angle: ArrayLike) -> Array:
    """A turn of `angle` radians about a unit axis."""
    half = np.asarray(angle, float)[..., None] / 2
    vector = np.asarray(axis) * np.sin(half)
    return np.concatenate([vector, np.broadcast_to(np.cos(half), vector[..., :1].shape)], axis=-1)


def multiply(first: Array, *others: Array) -> Array:
    """The product, in which the last factor turns a vector first."""
    for other in others:
        (ax, ay, az, aw), (bx, by, bz, bw) = np.moveaxis(first, -1, 0), np.moveaxis(other, -1, 0)
        x = aw * bx + ax * bw + ay * bz - az * by
        y = aw * by - ax * bz + ay * bw + az * bx
        z = aw * bz + ax * by - ay * bx + az * bw
        first = np.stack([x, y, z, aw * bw - ax * bx - ay * by - az * bz], axis=-1)
    return first


def inverse(turn: Array) -> Array:
    return turn * np.array([-1, -1, -1, 1], turn.dtype)


def rotate(turn: Array, vector: ArrayLike) -> Array:
    twice = 2 * np.cross(turn[..., :3], np.asarray(vector, float))
    return vector + turn[..., 3:] * twice + np.cross(turn[..., :3], twice)


def unit(vector: Array) -> Array:
    """Vectors scaled to length one; a zero vector stays zero."""
    return vector / np.maximum(np.linalg.norm(vector, axis=-1, keepdims=True), 1e-12)


def from_axes(x: Array, y: Array, z: Array) -> Array:
    """The turn that takes X, Y and Z to three right-handed unit axes."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = (np.moveaxis(axis, -1, 0) for axis in (x, y, z))
    rows = [
        [1 + xx - yy - zz, xy + yx, xz + zx, yz - zy],
        [xy + yx, 1 - xx + yy - zz, yz + zy, zx - xz],
        [xz + zx, yz + zy, 1 - xx - yy + zz, xy - yx],
        [yz - zy, zx - xz, xy - yx, 1 + xx + yy + zz],
    ]
    # Every row is a multiple of the answer; the one with the largest diagonal is the most exact.
    table = np.moveaxis(np.array(rows), (0, 1), (-2, -1))
    best = np.argmax(np.diagonal(table, axis1=-2, axis2=-1), axis=-1)
    return unit(np.take_along_axis(table, best[..., None, None], axis=-2)[..., 0, :])


def to_matrix(turn: Array) -> Array:
    """Rotation matrices (…, 3, 3)."""
    x, y, z, w = np.moveaxis(turn, -1, 0)
    rows = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
    ]
    return np.moveaxis(np.array(rows), (0, 1), (-2, -1))


def between(a: Array, b: Array) -> Array:
    """The shortest turn from one direction (3,) to another."""
    a, b = unit(a), unit(b)
    if a @ b < -0.999999:  # any axis across them will do
        return about(unit(np.cross(a, X if abs(a[0]) < 0.7 else Y)), np.pi)
    return unit(np.append(np.cross(a, b), 1 + a @ b))
