"""What differs between two characters who have one body, beyond their bones."""

import math
from typing import Any

import numpy as np
from panda3d import core as p3d

from vrcanvas.engine import finishes, mesh
from vrcanvas.engine.body import JOINTS, WEIGHTS, Body, MeshPart
from vrcanvas.engine.finishes import Finish
from vrcanvas.kernels import Array
from vrcanvas.render import nodes, shading, skins

EVERYWHERE = 1e6  # metres: the radius of bounds that only say where a part's middle is


def _middle(piece: MeshPart) -> tuple[int, Array]:
    """The bone that carries most of a part, and the middle (4,) of what that bone carries."""
    vertices = piece.vertices[np.flatnonzero(np.bincount(piece.triangles.ravel()))]
    strongest = vertices[:, WEIGHTS].argmax(axis=1)
    bones = vertices[:, JOINTS][np.arange(len(vertices)), strongest].astype(int)
    bone = int(np.bincount(bones).argmax())
    places = vertices[bones == bone, mesh.POSITION]
    return bone, np.append((places.min(axis=0) + places.max(axis=0)) / 2, 1)


def _with_own_bounds(path: Any) -> Any:
    """Give a node a copy of its geometry, which shares its vertices and is never culled."""
    shape = path.node().get_geom(0).make_copy()
    nodes.replace(path, shape)
    path.node().set_bounds(p3d.OmniBoundingVolume())
    path.node().set_final(True)
    return shape


class _Expressive:
    """A node whose material its character's expressions change."""

    def __init__(self, path: Any, finish: Finish) -> None:
        self._path, self._finish = path, finish
        self._columns = np.array([bind.column for bind in finish.binds])
        self._weights = [0.0] * len(self._columns)

    def follow(self, morphs: Array) -> None:
        if (weights := morphs[self._columns].tolist()) != self._weights:
            self._weights = weights
            material = finishes.expressed(self._finish, morphs)
            shading.set_numbers(self._path, material, self._finish.unit)


class Costume:
    """One character's copy of a body's nodes, which follows their pose and their expressions.

    Its blended parts have bounds that say where they are, by which Panda3D sorts them for each
    camera.
    """

    def __init__(self, root: Any, body: Body, first_bone: int) -> None:
        self._after_bones = first_bone + len(body.joints)  # where its morphs begin
        self._expressive: list[_Expressive] = []
        self._blended: list[Any] = []
        bones, middles = [], []
        for path in root.find_all_matches(f"={skins.PART}"):
            piece = body.parts[int(path.get_tag(skins.PART))]
            if piece.finish and piece.finish.binds:
                self._expressive.append(_Expressive(path, piece.finish))
            if path.has_bin() and len(piece.triangles):
                self._blended.append(_with_own_bounds(path))
                bone, middle = _middle(piece)
                bones.append(first_bone + bone)
                middles.append(middle)
        self._bones, self._middles = np.array(bones, int), np.reshape(middles, (-1, 4, 1))

    @property
    def is_lively(self) -> bool:
        """Whether it has anything to follow."""
        return bool(self._blended or self._expressive)

    def follow(self, bones: Array) -> None:
        for part in self._expressive:
            part.follow(bones[self._after_bones :].reshape(-1))
        if not self._blended:
            return
        middles = (bones[self._bones] @ self._middles)[..., 0].tolist()
        for shape, middle in zip(self._blended, middles, strict=True):
            if math.isfinite(sum(middle)):
                shape.set_bounds(p3d.BoundingSphere(tuple(middle), EVERYWHERE))
