"""Mend vertex data that breaks glTF's rules, as players do. What is sound is left alone."""

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion.quaternions import unit

OFF_UNIT = 5e-3  # in the length of a normal or a quaternion; validators allow a little more
OFF_ONE = 2e-7  # in the sum of a vertex's weights, for each weight; as validators allow


def is_unit(vectors: Array) -> bool:
    return bool(np.abs(np.sqrt(np.einsum("na,na->n", vectors, vectors)) - 1).max() < OFF_UNIT)


def attribute(name: str, values: Array) -> Array | None:
    """New values (vertices, width), or None if these will do."""
    if name in ("NORMAL", "TANGENT"):
        directions, sides = values[:, :3], values[:, 3:]
        if not is_unit(directions) or (np.abs(sides) != 1).any():
            has_length = np.abs(directions).sum(axis=1, keepdims=True) > 1e-6
            directions = np.where(has_length, unit(directions), (0, 1, 0))
            return np.hstack([directions, np.where(sides < 0, -1, 1)])
    if name == "COLOR_0" and not 0 <= values.min() <= values.max() <= 1:
        return values.clip(0, 1)
    return None


def influences(joints: Array, weights: Array) -> tuple[Array, Array] | None:
    """Weights (vertices, 4 × sets) that add up to one, with each joint once; None if they do."""
    mended = np.maximum(weights, 0)
    for first, second in zip(*np.triu_indices(joints.shape[1], 1), strict=True):
        twice = joints[:, first] == joints[:, second]
        mended[twice, first] += mended[twice, second]
        mended[twice & (mended[:, first] > 0), second] = 0
    totals, counts = mended.sum(axis=1), (mended > 0).sum(axis=1)
    same_weights = np.array_equal(np.sort(mended), np.sort(weights))
    if same_weights and (np.abs(totals - 1) <= OFF_ONE * counts).all():
        return None
    mended[totals == 0, 0] = 1
    mended /= mended.sum(axis=1, keepdims=True)
    return np.where(mended > 0, joints, 0).astype("<u2"), mended
