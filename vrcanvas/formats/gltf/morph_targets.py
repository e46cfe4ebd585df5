"""Morph targets, kept as only the points that each one changes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vrcanvas.formats.gltf.asset import Asset, Json
from vrcanvas.kernels import Array


class Morphs(NamedTuple):
    """A surface's targets. Vertices that were one in the file share a *point*, and its changes."""

    point_of: Array  # (vertices,): the point of each, from 0 with no gaps
    points: Array  # (n,): with `targets` and `changes`, a row for each point that each target moves
    targets: Array  # (n,)
    changes: Array  # (n, 2, 3) float32: of its position, and of its normal

    @property
    def point_count(self) -> int:
        return int(self.point_of.max(initial=-1)) + 1

    def moves(self, weights: Array) -> Array:
        """The sum (vertices, 2, 3) of the targets at these weights."""
        total, used = np.zeros((self.point_count, 2, 3), np.float32), (weights != 0)[self.targets]
        weighted = self.changes[used] * weights[self.targets[used], None, None]
        np.add.at(total, self.points[used], weighted)
        return total[self.point_of]


def read(asset: Asset, targets: list[Json], rows: Array) -> Morphs:
    """`rows` says which of the file's vertices each of the surface's is."""
    rows, point_of = np.unique(rows, return_inverse=True)
    points, changes = [], []
    for target in targets:
        dense = np.zeros((len(rows), 2, 3), np.float32)
        for column, name in enumerate(("POSITION", "NORMAL")):
            if name in target:
                dense[:, column] = asset.numbers(target[name]).take(rows, axis=0)
        points.append(np.flatnonzero(dense.reshape(-1, 6).any(axis=1)).astype(np.int32))
        changes.append(dense[points[-1]])
    numbers = np.arange(len(targets), dtype=np.int32).repeat([len(moved) for moved in points])
    return Morphs(point_of, np.concatenate(points), numbers, np.concatenate(changes))


def joined(parts: Sequence[Morphs]) -> Morphs:
    """Of surfaces whose vertices are put end to end."""
    if len(parts) == 1:
        return parts[0]
    firsts = np.cumsum([0] + [part.point_count for part in parts[:-1]])
    return Morphs(
        np.concatenate([part.point_of + first for part, first in zip(parts, firsts, strict=True)]),
        np.concatenate([part.points + first for part, first in zip(parts, firsts, strict=True)]),
        np.concatenate([part.targets for part in parts]),
        np.concatenate([part.changes for part in parts]),
    )
