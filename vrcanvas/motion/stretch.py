"""Squash and stretch: how scales pass down a skeleton whose joints are rigid.

A joint's *stretch* is a 3×3 matrix in its own frame, which takes its flesh from unscaled to as it
is. A scale that is uneven shears the joints that are turned below it, so three numbers will not do.
Its *growth* is its scale times those of all joints above it, axis by axis, as a multiple of the
same at rest. A clip's scale morphs hold growth less one.
"""

from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array, inline, kernel
from vrcanvas.motion.turns import axes, row_of

SMALLEST = 1e-6  # scale, so that every stretch can be inverted


class Scaling(NamedTuple):
    """How a model's joints are scaled at rest. All but `parents` are float64."""

    parents: Array  # (joints,) int32
    scale_axes: (
        Array  # (joints, 3, 3): rows are the axes along which a joint is scaled, in its frame
    )
    scales: Array  # (joints, 3): along those, without sign
    above: Array  # (3, 3): the stretch of what is above the root, in the world

    def stretches(self, rotations: Array, growth: Array) -> Array:
        """(poses, joints, 3, 3), for rotations (poses, joints, 4) and growth (…, joints, 3).

        Growth may have a single pose, which serves for all.
        """
        out = np.empty((*rotations.shape[:2], 3, 3))
        rotations = np.require(rotations, np.float32, ("C", "W"))
        _fill(*self, rotations, np.require(growth, float, ("C", "W")), out)
        return out


def invertible(scales: Array) -> Array:
    return np.where(np.abs(scales) < SMALLEST, SMALLEST, scales)


@inline
def _not_zero(scale: float) -> float:
    return SMALLEST if abs(scale) < SMALLEST else scale


@inline
def _product(left: Array, right: Array, out: Array) -> None:
    for row in range(3):
        for column in range(3):
            total = 0.0
            for inner in range(3):
                total += left[row, inner] * right[inner, column]
            out[row, column] = total


@kernel
def _fill(
    parents: Array,
    scale_axes: Array,
    scales: Array,
    above: Array,
    rotations: Array,
    growth: Array,
    out: Array,
) -> None:
    """A joint's stretch is its parent's, seen from its own frame, times its own scale."""
    turn, unturn, local = np.empty((3, 3)), np.empty((3, 3)), np.empty((3, 3))
    turned, inherited = np.empty((3, 3)), np.empty((3, 3))
    for pose in range(len(rotations)):
        grown = growth[min(pose, len(growth) - 1)]
        for joint, parent in enumerate(parents):
            x, y, z = axes(row_of(rotations[pose], joint))
            for row in range(3):
                turn[row, 0], turn[row, 1], turn[row, 2] = x[row], y[row], z[row]
                unturn[0, row], unturn[1, row], unturn[2, row] = x[row], y[row], z[row]
            _product(above if parent < 0 else out[pose, parent], turn, turned)
            _product(unturn, turned, inherited)
            local[:] = 0.0
            for axis in range(3):
                scale = scales[joint, axis] * _not_zero(grown[joint, axis])
                if parent >= 0:
                    scale /= _not_zero(grown[parent, axis])
                along = scale_axes[joint, axis]
                for row in range(3):
                    for column in range(3):
                        local[row, column] += scale * along[row] * along[column]
            _product(inherited, local, out[pose, joint])
