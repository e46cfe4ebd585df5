"""A character's expressions by name: VRM's presets, and each morph target by itself."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from vrcanvas.formats.gltf.asset import Asset
from vrcanvas.kernels import Array
from vrcanvas.motion.skeleton import Skeleton

# VMC keeps the names of VRM 0.
_OLD_NAMES = {"happy": "joy", "sad": "sorrow", "relaxed": "fun", "blinkLeft": "blink_l"}
_OLD_NAMES |= {"blinkRight": "blink_r", "aa": "a", "ih": "i", "ou": "u", "ee": "e", "oh": "o"}


def _presets(asset: Asset) -> Iterator[tuple[str, list[tuple[Any, Any, float]]]]:
    """Each one's name, and the node, morph target and weight of each thing that it moves."""
    extensions, nodes = asset.json.get("extensions", {}), list(enumerate(asset.all("nodes")))
    for group in extensions.get("VRM", {}).get("blendShapeMaster", {}).get("blendShapeGroups", ()):
        preset = group.get("presetName", "unknown")
        yield (
            group["name"] if preset == "unknown" else preset,
            [
                (node, bind["index"], bind["weight"] / 100)
                for bind in group.get("binds", ())
                for node, own in nodes
                if own.get("mesh") == bind["mesh"]
            ],
        )
    for kind in ("preset", "custom"):
        for name, own in (
            extensions.get("VRMC_vrm", {}).get("expressions", {}).get(kind, {}).items()
        ):
            binds = own.get("morphTargetBinds", ())
            yield _OLD_NAMES.get(name, name), [(b["node"], b["index"], b["weight"]) for b in binds]


def of(skeleton: Skeleton) -> dict[str, Array]:
    """By name in lower case: what each adds to the dials, at full strength."""
    shapes = [dial if dial.kind == "shape" else None for dial in skeleton.dials]
    found = {
        dial.name.lower(): np.array(
            [own is not None and own.name == dial.name for own in shapes], np.float32
        )
        for dial in shapes
        if dial
    }
    try:
        for name, binds in _presets(Asset(skeleton.model.glb)) if skeleton.model and found else ():
            weights = {(node, index): weight for node, index, weight in binds}
            found[name.lower()] = np.array(
                [weights.get(own[2:], 0) if own else 0 for own in shapes], np.float32
            )
    except (LookupError, TypeError, ValueError, AttributeError):
        return found  # a damaged table of presets costs only the presets
    return found
