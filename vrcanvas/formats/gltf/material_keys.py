"""What an avatar's expressions do to its materials, as channels of KHR_animation_pointer."""

from collections.abc import Iterator

import numpy as np

from vrcanvas.formats.gltf import faces, keying, references
from vrcanvas.formats.gltf.asset import Json
from vrcanvas.formats.gltf.character import GltfCharacter
from vrcanvas.formats.gltf.curves import KeyCurve
from vrcanvas.formats.gltf.faces import MaterialBind
from vrcanvas.formats.gltf.vrm_faces import UV
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip

TOON_COLOURS, IN_FBX = "expressions' MToon colours", "expressions' colours and texture offsets"
_PBR, _TRANSFORM = "pbrMetallicRoughness", "KHR_texture_transform"
_SLOTS: tuple[str, ...] = (f"{_PBR}/baseColorTexture", f"{_PBR}/metallicRoughnessTexture")
_SLOTS += ("normalTexture", "occlusionTexture", "emissiveTexture")
# Where each property is in a material, what it is if it is not there, and its part of a target.
_Property = tuple[str, tuple[float, ...], slice]
_COLOURS: dict[str, _Property] = {
    "color": (f"{_PBR}/baseColorFactor", (1, 1, 1, 1), slice(4)),
    "emissionColor": ("emissiveFactor", (0, 0, 0), slice(3)),
}


def _holder(material: Json, path: str) -> Json:
    """The object that has a path's last key. It is made if it is not there."""
    for key in path.split("/")[:-1]:
        material = material.setdefault(key, {})
    return material


def _properties(material: Json, name: str) -> Iterator[_Property]:
    if name in _COLOURS:
        yield _COLOURS[name]
    for slot in _SLOTS if name == UV else ():
        if slot.split("/")[-1] in (material.get(_PBR, {}) if "/" in slot else material):
            yield f"{slot}/extensions/{_TRANSFORM}/scale", (1, 1), slice(2)
            yield f"{slot}/extensions/{_TRANSFORM}/offset", (0, 0), slice(2, 4)


def _moving(character: GltfCharacter, clip: Clip) -> list[tuple[MaterialBind, Array]]:
    """Each bind that does anything, with its weights (frames,)."""
    if not (character.face and (shown := character.face.shown(clip)) is not clip):
        return []
    pairs = ((bind, shown.morphs[:, bind.column]) for bind in faces.material_binds(character.model))
    return [(bind, weights) for bind, weights in pairs if weights.any()]


def keyed(
    character: GltfCharacter, clip: Clip, document: Json, first: int = 0, for_fbx: bool = False
) -> tuple[dict[str, KeyCurve], list[str]]:
    """Curves by their pointers, and in words what has none. The document is made ready for them.

    `first` is the number that the character's first material has in it.
    """
    moving = _moving(character, clip)
    values: dict[str, Array] = {}
    if for_fbx:
        return {}, [IN_FBX] if moving else []
    for bind, weights in moving:
        material = document["materials"][first + bind.material]
        for path, usual, part in _properties(material, bind.property):
            base = np.array(_holder(material, path).get(path.split("/")[-1], usual), float)
            pointer = f"/materials/{first + bind.material}/{path}"
            values[pointer] = values.get(pointer, base) + np.outer(
                weights, bind.target[part] - base
            )
    if values:
        needed = [references.POINTER] + [_TRANSFORM] * any(_TRANSFORM in path for path in values)
        document["extensionsUsed"] = list(
            dict.fromkeys([*document.get("extensionsUsed", ()), *needed])
        )
    seconds = np.arange(clip.frames) / clip.fps
    found = {
        pointer: keying.framed(rows if _TRANSFORM in pointer else rows.clip(0, 1), "", 0, seconds)
        for pointer, rows in values.items()
    }
    return found, [TOON_COLOURS] * any(b.property not in (UV, *_COLOURS) for b, _ in moving)
