"""Made-up characters with hair and tails, as VRM 0, VRM 1 or plain glTF."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from vrcanvas.engine import delivery
from vrcanvas.formats import clips
from vrcanvas.formats.gltf.asset import Asset, Json
from vrcanvas.formats.gltf.builder import Builder
from vrcanvas.motion import quaternions
from vrcanvas.motion.builtin import avatar
from vrcanvas.motion.clip import Clip, posed
from vrcanvas.motion.skeleton import Pose, Skeleton

Edit = Callable[[Json], None]
LINKS = 5  # joints in a strand
SLEEVES = ("SleeveRoll", "SleeveAim", "SleeveCopy")


def skeleton_with(strands: int, size: float = 1.0) -> Skeleton:
    """The built-in avatar, with hair on its head, a tail, and three bones on an arm."""
    plain = avatar.skeleton()
    names, parents, offsets = list(plain.names), plain.parents.tolist(), list(plain.offsets)
    tips = list(zip(plain.tip_parents, plain.tip_offsets, strict=True))

    def grow(stem: str, parent: str, first: ArrayLike, link: ArrayLike, count: int) -> None:
        for number in range(count):
            names.append(f"{stem}{number}" if count > 1 else stem)
            parents.append(len(parents) - 1 if number else plain.names.index(parent))
            offsets.append(link if number else first)
        tips.append((len(names) - 1, link))

    for strand, angle in enumerate(np.linspace(0.3, np.pi - 0.3, strands)):
        out = np.array([np.cos(angle), np.sin(angle), 0])
        grow(f"Hair{strand}_", "Head", 0.11 * out + (0, 0, 0.1), 0.015 * out - (0, 0, 0.07), LINKS)
    grow("Tail", "Hips", (0, 0.12, 0), (0, 0.11, -0.04), LINKS)
    for name in SLEEVES:
        grow(name, "LeftUpperArm", (0.1, 0, -0.03), (0.05, 0, -0.02), 1)
    bones = size * np.array(offsets, np.float32)
    rotations = np.tile(quaternions.IDENTITY, (len(names), 1)).astype(np.float32)
    rotations[: len(plain.names)] = plain.rest.rotations
    return replace(
        plain,
        names=names,
        parents=np.array(parents, np.int32),
        offsets=bones,
        tip_parents=np.array([joint for joint, _ in tips], np.int32),
        tip_offsets=size * np.array([tip for _, tip in tips], np.float32),
        rest=Pose(size * plain.rest.root, rotations, bones),
    )


def _add_node(document: Json, parent: int, name: str, **fields: Any) -> int:
    """One that is in no skin, and so is no joint."""
    document["nodes"].append({"name": name, **fields})
    document["nodes"][parent].setdefault("children", []).append(len(document["nodes"]) - 1)
    return len(document["nodes"]) - 1


def _as_vrm_0(document: Json, node: dict[str, int], strands: int) -> Json:
    skull = _add_node(document, node["Head"], "Skull", translation=[0, 0.08, 0])
    groups = [
        {"node": skull, "colliders": [{"offset": {"x": 0, "y": 0.01, "z": 0.01}, "radius": 0.1}]},
        {"node": node["Chest"], "colliders": [{"offset": {"y": 0.1, "z": 0.03}, "radius": 0.13}]},
    ]
    hair = {"stiffiness": 0.8, "dragForce": 0.3, "hitRadius": 0.02, "colliderGroups": [0, 1]}
    hair |= {"gravityPower": 0.3, "gravityDir": {"x": 0, "y": -1, "z": 0}, "center": -1}
    tail = {"stiffiness": 2, "dragForce": 0.2, "center": node["Hips"], "gravityPower": 0.4}
    chains = [
        hair | {"bones": [node[f"Hair{strand}_0"] for strand in range(strands)]},
        tail | {"bones": [node["Tail0"]]},
    ]
    return {"VRM": {"secondaryAnimation": {"boneGroups": chains, "colliderGroups": groups}}}


def _as_vrm_1(document: Json, node: dict[str, int], strands: int) -> Json:
    def extended(on: int, **shape: Json) -> Json:
        fields = {"VRMC_springBone_extended_collider": {"specVersion": "1.0", "shape": shape}}
        return {"node": on, "shape": {"sphere": {"radius": 0}}, "extensions": fields}

    def spring(stem: str, **fields: Any) -> list[Json]:
        joints = [node[f"{stem}{number}"] for number in range(LINKS)]
        joints.append(_add_node(document, joints[-1], f"{stem}end", translation=[0, -0.06, -0.02]))
        return [{"node": joint, **fields} for joint in joints]

    turned = {"translation": [0, 0.08, 0], "rotation": [0.6, 0, 0, 0.8]}
    skull = _add_node(document, node["Head"], "Skull", **turned)
    back = {"offset": [-0.1, 0.15, -0.02], "tail": [0.1, 0.15, -0.02], "radius": 0.1}
    pen = {"offset": [0, -0.1, -0.1], "tail": [0, -0.1, -0.7], "radius": 0.17, "inside": True}
    colliders = [
        {"node": skull, "shape": {"sphere": {"offset": [0, 0, 0.01], "radius": 0.1}}},
        {"node": node["Chest"], "shape": {"capsule": back}},
        extended(node["Hips"], plane={"offset": [0.04, 0, 0], "normal": [-1, 0.1, 0]}),
        extended(node["Hips"], capsule=pen),
        extended(node["Head"], sphere={"radius": 0.32, "inside": True}),
    ]
    hair = {"stiffness": 0.8, "dragForce": 0.3, "hitRadius": 0.02, "gravityPower": 0.3}
    springs = [
        {"joints": spring(f"Hair{strand}_", **hair), "colliderGroups": [0]}
        for strand in range(strands)
    ]
    tail = spring("Tail", stiffness=1, hitRadius=0.01, gravityPower=1, gravityDir=[0.6, -0.8, 0])
    springs.append({"joints": tail, "colliderGroups": [1], "center": node["Spine"]})
    rules = (
        {"roll": {"source": node["LeftLowerArm"], "rollAxis": "X", "weight": 0.5}},
        {"aim": {"source": skull, "aimAxis": "NegativeY", "weight": 0.8}},
        {"rotation": {"source": node["SleeveAim"], "weight": 0.7}},
    )
    for name, rule in zip(SLEEVES, rules, strict=True):
        constraint = {"VRMC_node_constraint": {"specVersion": "1.0", "constraint": rule}}
        document["nodes"][node[name]] |= {"extensions": constraint, "rotation": [0, 0.28, 0, 0.96]}
    groups = [{"colliders": [0, 1, 4]}, {"colliders": [2, 3]}]
    fields = {"colliders": colliders, "colliderGroups": groups, "springs": springs}
    return {"VRMC_springBone": {"specVersion": "1.0", **fields}}


def write(
    path: Path,
    version: int | None = None,
    strands: int = 3,
    size: float = 1.0,
    change: Edit | None = None,
) -> Path:
    """With no `version`, it declares no springs. `change` edits its JSON."""
    skeleton = skeleton_with(strands, size)
    (still,) = delivery.modelled([posed("rest", skeleton, skeleton.rest)])
    assert still.skeleton.model
    builder = Builder.of(Asset(still.skeleton.model.glb))
    document = builder.json
    node = {fields.get("name"): number for number, fields in enumerate(document["nodes"])}
    if version is not None:
        document["extensions"] = (_as_vrm_0, _as_vrm_1)[version](document, node, strands)
        document["extensionsUsed"] = [*document["extensions"], *["VRMC_node_constraint"] * version]
    if change:
        change(document)
    builder.write(path)
    return path


def character(
    path: Path,
    version: int | None = None,
    strands: int = 3,
    size: float = 1.0,
    change: Edit | None = None,
) -> Clip:
    return clips.load(write(path, version, strands, size, change))
