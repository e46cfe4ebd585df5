"""Morph targets, kept as only the vertices that each one changes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vrcanvas.formats.gltf.asset import Asset, Json
from vrcanvas.kernels import Array


class Morphs(NamedTuple):
    """A row for each vertex that each target changes."""

    vertices: Array  # (n,) int32
    targets: Array  # (n,) int32
    changes: Array  # (n, 2, 3) float32: of its position, and of its normal

    def moves(self, weights: Array, vertex_count: int) -> Array:
        """The sum (vertices, 2, 3) of the targets at these weights."""
        total, used = np.zeros((vertex_count, 2, 3), np.float32), (weights != 0)[self.targets]
        weighted = self.changes[used] * weights[self.targets[used], None, None]
        np.add.at(total, self.vertices[used], weighted)
        return total


def read(asset: Asset, targets: list[Json], rows: Array) -> Morphs:
    """`rows` says which of the file's vertices each of the surface's is."""
    found = []
    for number, target in enumerate(targets):
        changes = np.zeros((len(rows), 2, 3), np.float32)
        for column, name in enumerate(("POSITION", "NORMAL")):
            if name in target:
                changes[:, column] = asset.numbers(target[name]).take(rows, axis=0)
        changed = np.flatnonzero(changes.reshape(-1, 6).any(axis=1)).astype(np.int32)
        found.append(Morphs(changed, np.full(len(changed), number, np.int32), changes[changed]))
    return joined(found, [0] * len(found))


def joined(parts: Sequence[Morphs], vertex_counts: Sequence[int]) -> Morphs:
    """Of surfaces whose vertices are put end to end."""
    firsts = np.cumsum([0, *vertex_counts[:-1]], dtype=np.int32)
    return Morphs(
        np.concatenate([part.vertices + first for part, first in zip(parts, firsts, strict=True)]),
        np.concatenate([part.targets for part in parts]),
        np.concatenate([part.changes for part in parts]),
    )
