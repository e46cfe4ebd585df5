"""Fitting one space to another from touched points, by Umeyama's least squares."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector

THIN = 0.05  # points that stray less from a line, as a share of its length, fix no rotation


class Fit(NamedTuple):
    """The placement that best carries one space onto another, and how far off it is."""

    placement: Placement
    residual: float  # metres, as a root mean square
    worst: float


def fit(measured: Sequence[Vector], wanted: Sequence[Vector]) -> Fit | None:
    """None unless there are three or more that are not in a line."""
    ours, theirs = np.array(wanted, float), np.array(measured, float)
    a, b = theirs - theirs.mean(axis=0), ours - ours.mean(axis=0)
    spreads = [np.linalg.svd(points, compute_uv=False) for points in (a, b)]
    if len(a) < 3 or any(spread[1] <= THIN * spread[0] for spread in spreads):
        return None
    left, sizes, right = np.linalg.svd(b.T @ a)
    signs = np.array([1, 1, np.linalg.det(left @ right)])  # a turn, never a mirror
    turn, scale = (left * signs) @ right, float(sizes @ signs / (a * a).sum())
    x, y, z = (ours.mean(axis=0) - scale * turn @ theirs.mean(axis=0)).tolist()
    placement = Placement((x, y, z), space.from_matrix(turn.tolist()), scale)
    misses = [math.dist(placement.outward(p), q) for p, q in zip(measured, wanted, strict=True)]
    return Fit(placement, math.hypot(*misses) / len(misses) ** 0.5, max(misses))
