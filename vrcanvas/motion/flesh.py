"""A body's vertices in its rest pose, sorted by the part of the body that carries them."""

from collections.abc import Callable, Iterable
from functools import cached_property, wraps
from typing import TypeVar

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import proportions
from vrcanvas.motion.skeleton import Skeleton

KEPT = 32  # skeletons whose measures are remembered
Measure = TypeVar("Measure")


def for_each_body(measure: Callable[[Skeleton], Measure]) -> Callable[[Skeleton], Measure]:
    """Remembers by shape and model, since every job is given new copies of its skeletons."""
    known: dict[bytes, Measure] = {}

    @wraps(measure)
    def remembered(skeleton: Skeleton) -> Measure:
        key = skeleton.fingerprint + repr(skeleton.names).encode()
        if key not in known:
            if len(known) >= KEPT:
                known.clear()
            known[key] = measure(skeleton)
        return known[key]

    return remembered


class Flesh:
    """Of a skeleton that has an anatomy: its model's mesh, or else its mannequin's shape."""

    def __init__(self, skeleton: Skeleton) -> None:
        assert skeleton.anatomy
        self.skeleton, self.anatomy, skin = skeleton, skeleton.anatomy, skeleton.skin
        self.is_modelled = skin is not None
        self.skin = proportions.skin_of(skeleton) if skin is None else skin
        self.vertices = self.skin.posed(skeleton.rest_points, skeleton.rest_turns)

    def on(self, joints: Iterable[int]) -> Array:
        """Which vertices move mostly with these joints, or with their helpers."""
        return np.isin(self.skeleton.leaders, list(joints))[self.skin.joints[:, 0]]

    def beyond(self, point: int) -> Array:
        """Which vertices move mostly with a point, or with the joints that go along with it."""
        # A foot or a hand that is not its limb's child stands in for the tip that it lies on.
        loose = (joints for limb, joints in self.anatomy.followers.items() if limb.end == point)
        return self.skeleton.moved_by([point, *next(loose, ())])[self.skin.joints[:, 0]]

    @cached_property
    def pieces(self) -> Array:
        """A number for each vertex, which it shares with all that the mesh joins it to."""
        from scipy import sparse  # on demand: it takes a fifth of a second

        if not len(self.skin.triangles):
            return np.zeros(len(self.vertices), int)
        # Seams and flat faces split a vertex in the file, but not the piece.
        cells = np.round(self.vertices / (1e-4 * self.skeleton.size)).astype(np.int64)
        _, welded = np.unique(cells @ (1, 1 << 20, 1 << 40), return_inverse=True)
        corners, count = welded[self.skin.triangles], welded.max() + 1
        edges = (corners[:, :2].ravel(), corners[:, 1:].ravel())
        links = sparse.coo_matrix((np.ones(len(edges[0]), bool), edges), (count, count))
        return sparse.csgraph.connected_components(links, directed=False)[1][welded]
