"""What differs between two characters who have one body, beyond their bones."""

from typing import Any

import numpy as np
from panda3d import core as p3d

from vrcanvas.engine import mesh
from vrcanvas.engine.body import JOINTS, WEIGHTS, Body, MeshPart
from vrcanvas.kernels import Array
from vrcanvas.render import nodes, skins

EVERYWHERE = 1e6  # metres: the radius of bounds that only say where a part's middle is


def _middle(piece: MeshPart) -> tuple[int, Array]:
    """The bone that carries most of a part, and the middle (4,) of what that bone carries."""
    vertices = piece.vertices[np.unique(piece.triangles)]
    strongest = vertices[:, WEIGHTS].argmax(axis=1)
    bones = vertices[:, JOINTS][np.arange(len(vertices)), strongest].astype(int)
    bone = int(np.bincount(bones).argmax())
    places = vertices[bones == bone, mesh.POSITION]
    return bone, np.append((places.min(axis=0) + places.max(axis=0)) / 2, 1)


class Costume:
    """One character's copy of a body's nodes, whose blended parts say where they are.

    Panda3D sorts those for each camera, from the furthest, by the middles of their bounds.
    """

    def __init__(self, root: Any, body: Body, first_bone: int) -> None:
        self._blended: list[Any] = []
        bones, middles = [], []
        for path in root.find_all_matches(f"={skins.PART}"):
            piece = body.parts[int(path.get_tag(skins.PART))]
            if path.has_bin() and len(piece.triangles):
                self._blended.append(path.node().get_geom(0).make_copy())
                nodes.replace(path, self._blended[-1])
                path.node().set_bounds(p3d.OmniBoundingVolume())
                path.node().set_final(True)
                bone, middle = _middle(piece)
                bones.append(first_bone + bone)
                middles.append(middle)
        self._bones, self._middles = np.array(bones, int), np.reshape(middles, (-1, 4, 1))

    @property
    def is_lively(self) -> bool:
        """Whether it needs to follow its character."""
        return bool(self._blended)

    def follow(self, bones: Array) -> None:
        middles = np.nan_to_num(bones[self._bones] @ self._middles)[..., 0].tolist()
        for shape, middle in zip(self._blended, middles, strict=True):
            shape.set_bounds(p3d.BoundingSphere(tuple(middle), EVERYWHERE))
