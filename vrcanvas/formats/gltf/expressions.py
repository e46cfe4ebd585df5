"""A character's expressions by name: VRM's presets, and each morph target by itself."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from vrcanvas.formats.gltf.asset import Asset
from vrcanvas.kernels import Array
from vrcanvas.motion.skeleton import Skeleton

# VRM 0's presets, spelt as VMC sends them, and what VRM 1 calls each.
_PRESETS = {
    "Neutral": "neutral",
    "Joy": "happy",
    "Angry": "angry",
    "Sorrow": "sad",
    "Fun": "relaxed",
    "A": "aa",
    "I": "ih",
    "U": "ou",
    "E": "ee",
    "O": "oh",
    "Blink": "blink",
    "Blink_L": "blinkLeft",
    "Blink_R": "blinkRight",
    "LookUp": "lookUp",
    "LookDown": "lookDown",
    "LookLeft": "lookLeft",
    "LookRight": "lookRight",
}
_VRM_0_NAMES = {new: old for old, new in _PRESETS.items()}


def _plain(name: str) -> str:
    return re.sub(r"[ ._-]", "", name.lower())


_BY_PLAIN_NAME = {_plain(name): old for old, new in _PRESETS.items() for name in (old, new)}


def vmc_name(name: str) -> str:
    """The VRM 0 preset that a name means, in either version and any case; or else the name."""
    return _BY_PLAIN_NAME.get(_plain(name), name)


def _binds(asset: Asset) -> Iterator[tuple[str, list[tuple[Any, Any, float]]]]:
    """Each expression's name, and the node, morph target and weight of each thing that it moves."""
    extensions, nodes = asset.json.get("extensions", {}), asset.all("nodes")
    for group in extensions.get("VRM", {}).get("blendShapeMaster", {}).get("blendShapeGroups", ()):
        preset = group.get("presetName", "unknown")
        yield (
            group["name"] if preset == "unknown" else vmc_name(preset),
            [
                (number, bind["index"], bind["weight"] / 100)
                for bind in group.get("binds", ())
                for number, node in enumerate(nodes)
                if node.get("mesh") == bind["mesh"]
            ],
        )
    table = extensions.get("VRMC_vrm", {}).get("expressions", {})
    for kind in ("preset", "custom"):
        for name, expression in table.get(kind, {}).items():
            binds = expression.get("morphTargetBinds", ())
            yield (
                _VRM_0_NAMES.get(name, name),
                [(bind["node"], bind["index"], bind["weight"]) for bind in binds],
            )


def morphs(skeleton: Skeleton) -> dict[str, Array]:
    """What each morph target adds to the morphs. Those of one name, in several meshes, are one."""
    names = [morph.name if morph.kind == "shape" else None for morph in skeleton.morphs]
    return {
        name: np.array([other == name for other in names], np.float32)
        for name in names
        if name is not None
    }


def declared(skeleton: Skeleton) -> dict[str, Array]:
    """What each of a VRM's expressions adds to the morphs. Presets have VRM 0's names."""
    targets = [
        (morph.owner, morph.which) if morph.kind == "shape" else None for morph in skeleton.morphs
    ]
    found: dict[str, Array] = {}
    try:
        for name, binds in (
            _binds(Asset(skeleton.model.glb)) if skeleton.model and any(targets) else ()
        ):
            weights: dict[Any, float] = {(node, index): weight for node, index, weight in binds}
            found[str(name)] = np.array([weights.get(target, 0) for target in targets], np.float32)
    except (LookupError, TypeError, ValueError, AttributeError):
        return found  # a damaged table costs only the expressions that follow the damage
    return found


def of(skeleton: Skeleton) -> dict[str, Array]:
    """By name in lower case: what each adds to the morphs, at full strength."""
    named = (*morphs(skeleton).items(), *declared(skeleton).items())
    return {name.lower(): adds for name, adds in named}


def by_any_name(skeleton: Skeleton) -> dict[str, Array]:
    """As `of`, with each preset under the names of both versions, which share one array.

    An expression that moves something comes before a morph target of the same name.
    """
    found: dict[str, Array] = {}
    for group in (morphs(skeleton), declared(skeleton)):
        moving = {name: adds for name, adds in group.items() if adds.any()}
        for name, adds in moving.items():
            if (preset := vmc_name(name)) in _PRESETS:
                found[preset.lower()] = found[_PRESETS[preset].lower()] = adds
        found |= {name.lower(): adds for name, adds in moving.items()}
    return found
