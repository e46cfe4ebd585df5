"""A model's skin, in the form in which motions are fitted to it."""

import functools
from dataclasses import dataclass, field

import numpy as np

from vrcanvas.formats.gltf import meshes
from vrcanvas.motion.skeleton import Model
from vrcanvas.motion.skin import Skin

KEPT = 4  # models whose skins are remembered


@dataclass(frozen=True)
class _ByKey:
    """Equal for copies of one model, as jobs are given."""

    key: str
    model: Model = field(compare=False)


def read(model: Model) -> Skin | None:
    """None if it has no mesh. It is shared between callers, so do not change it."""
    return _read(_ByKey(model.key, model))


@functools.lru_cache(maxsize=KEPT)
def _read(wanted: _ByKey) -> Skin | None:
    skinned = meshes.read(wanted.model)
    parts, first_vertex = [], 0
    for number, surface in enumerate(skinned.surfaces):
        bones = surface.bones.astype(int)  # the strongest first
        places = np.empty((len(bones), 4, 3), np.float32)
        for slot in range(4):
            binds = skinned.binds.take(bones[:, slot], axis=0)
            places[:, slot] = np.einsum("vij,vj->vi", binds[..., :3], surface.positions)
            places[:, slot] += binds[..., 3]
        parts.append(
            Skin(
                skinned.joints.take(bones).astype(np.int32),
                surface.weights.astype(np.float32),
                places,
                np.full(len(bones), number, np.int32),
                surface.triangles.astype(np.int32) + first_vertex,
            )
        )
        first_vertex += len(bones)
    return Skin(*map(np.concatenate, zip(*parts, strict=True))) if parts else None
