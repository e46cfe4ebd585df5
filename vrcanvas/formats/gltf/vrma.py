"""VRM Animation: a glTF file whose nodes stand for humanoid bones, expressions and a gaze."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from vrcanvas.formats.gltf import faces, references, rig
from vrcanvas.formats.gltf.animations import Target
from vrcanvas.formats.gltf.asset import Asset, GltfError, Json
from vrcanvas.formats.gltf.faces import NO_NODE
from vrcanvas.kernels import Array
from vrcanvas.motion import morph_matching, quaternions
from vrcanvas.motion.builtin import avatar
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.morph_matching import LOOKS, PRESETS
from vrcanvas.motion.skeleton import Model, MorphChannel

EXTENSION = "VRMC_vrm_animation"
_STEEPEST = np.radians(89.5)  # a gaze any further up or down would lose its way to the side
_PATHS = {"expression": "translation", "gaze": "rotation"}
_THUMB = {"ThumbProximal": "ThumbMetacarpal", "ThumbIntermediate": "ThumbProximal"}


def bone_name(joint: str) -> str:
    """VRM 1's name for a joint of `avatar.skeleton()`."""
    name = avatar.vmc_name(joint)
    for old, new in _THUMB.items():
        name = name.replace(old, new)
    return name[0].lower() + name[1:]


def add_humanoid(document: Json, rows: Iterable[int], offsets: Array) -> None:
    """Add a T-pose of these joints of `avatar.skeleton()`, the hips first.

    `offsets` (rows, 3) lead to each from the nearest above it, and to the hips from the origin.
    """
    figure, nodes = avatar.skeleton(), document.setdefault("nodes", [])
    placed: dict[int, int] = {}  # the node of each row
    for row, offset in zip(rows, offsets @ rig.TO_OURS, strict=True):
        above = [placed[other] for other in figure.line_to(row) if other in placed]
        placed[row] = len(nodes)
        nodes.append({"name": bone_name(figure.names[row]), "translation": offset.tolist()})
        if above:
            nodes[above[-1]].setdefault("children", []).append(placed[row])
    for scene in document.get("scenes", ()):
        scene.setdefault("nodes", []).append(placed[0])
    bones = {nodes[node]["name"]: {"node": node} for node in placed.values()}
    document["extensions"][EXTENSION]["humanoid"] = {"humanBones": bones}


def complete(asset: Asset) -> None:
    """One that moves only a face is given a standing body, by which it can go onto an avatar."""
    fields = references.extension(asset.json, EXTENSION)
    if not str(version := fields.get("specVersion", "1.0")).startswith("1."):
        problem = f"it is VRM Animation {str(version)[:20]}, and vrcanvas reads 1.0"
        raise GltfError(problem, "export it again as that")
    if fields and not fields.get("humanoid"):
        figure = avatar.skeleton()
        rows = [row for row, name in enumerate(figure.names) if not name.endswith("Eye")]
        add_humanoid(asset.json, rows, np.vstack([figure.rest.root, figure.offsets[rows[1:]]]))


def channels(asset: Asset) -> list[MorphChannel]:
    """None for another kind of file. Each has every preset, so that none is lost in a splice."""
    if not (fields := references.extension(asset.json, EXTENSION)):
        return []
    nodes = {name: NO_NODE for name in PRESETS if name not in LOOKS}
    for kind in ("preset", "custom"):
        table = (fields.get("expressions") or {}).get(kind) or {}
        nodes |= {name: part["node"] for name, part in table.items() if part and "node" in part}
    gaze = (fields.get("lookAt") or {}).get("node", NO_NODE)
    for node in (*nodes.values(), gaze):
        if node != NO_NODE:
            asset.item("nodes", node)
    return faces.channels(nodes, gaze)


def is_one(model: Model | None) -> bool:
    if not (model and model.morphs and model.morphs[-1].kind == "gaze"):
        return False
    document = Asset(model.glb).json
    return bool(references.extension(document, EXTENSION)) and "meshes" not in document


def targets(morphs: Iterable[MorphChannel]) -> dict[Target, list[int]]:
    """The channels that play expressions and gaze, and the morph columns of each."""
    found: dict[Target, list[int]] = {}
    for column, morph in enumerate(morphs):
        if morph.kind in _PATHS and morph.owner != NO_NODE:
            found.setdefault((morph.owner, _PATHS[morph.kind]), []).append(column)
    return found


def as_morphs(path: str, values: Array) -> Array:
    """From a channel's values (frames, width): a weight, or radians to the left and upwards."""
    if path == "translation":
        return values[:, :1].clip(0, 1)
    x, y, z = quaternions.rotate(values, (0, 0, 1)).T
    return np.column_stack([np.arctan2(x, z), np.arctan2(y, np.hypot(x, z))])


def as_values(path: str, morphs: Array) -> Array:
    """The reverse."""
    if path == "translation":
        return np.pad(morphs[:, :1].clip(0, 1), ((0, 0), (0, 2)))
    left, up = morphs[:, 0], morphs[:, 1].clip(-_STEEPEST, _STEEPEST)
    return quaternions.multiply(
        quaternions.about(quaternions.Y, left), quaternions.about(quaternions.X, -up)
    )


def add_face(document: Json, names: Mapping[str, str], has_gaze: bool) -> None:
    """Add a node for each expression, which is "preset" or "custom", and one for the gaze."""
    fields, nodes = document["extensions"][EXTENSION], document["nodes"]
    first = len(nodes)
    for name, kind in names.items():
        fields.setdefault("expressions", {}).setdefault(kind, {})[name] = {"node": len(nodes)}
        nodes.append({"name": name})
    if has_gaze:
        fields["lookAt"] = {"node": len(nodes)}
        nodes.append({"name": "lookAt"})
    document["scenes"][0]["nodes"] += range(first, len(nodes))


def as_captures(clips: Iterable[Clip]) -> list[Clip]:
    """For a file that is to show them: with no model and no face, if their model is a VRMA's."""
    clips = list(clips)
    if not is_one(clips[0].skeleton.model):
        return clips
    skeleton = replace(clips[0].skeleton, model=None)
    return [
        replace(
            clip,
            skeleton=skeleton,
            lost=(*clip.lost, *map(morph_matching.in_words, clip.moving_morphs())),
        )
        for clip in clips
    ]
