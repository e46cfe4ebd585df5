"""Pip as a VRM 1 file."""

import io

import numpy as np

from tools.pip_model import body, face, head, paints, parts, rig
from tools.pip_model.expressions import TARGETS, FacePose
from tools.pip_model.parts import Part
from vrcanvas.formats.gltf.asset import Json
from vrcanvas.formats.gltf.builder import INDICES, VERTICES, Builder, bounds, bytes_of
from vrcanvas.formats.gltf.rig import TO_OURS
from vrcanvas.kernels import Array

NODES = {bone: number for number, bone in enumerate(rig.BONES)}
FACE_NODE = len(NODES)
# Degrees that the eyes can turn, which is as far as the lids leave the pupils in sight.
GAZE_LIMITS = {"HorizontalInner": 18, "HorizontalOuter": 24, "VerticalDown": 18, "VerticalUp": 16}
_FLOAT, _SHORT = 5126, 5123
_LEAST_MOVE, _LEAST_TURN = 5e-5, 0.01  # metres, and of a normal, that a morph target keeps


def _in_gltf(points: Array) -> Array:
    """Rounded, so that the file does not depend on a machine's last digits."""
    return (points @ TO_OURS).round(5) + 0.0


def _add_bones(builder: Builder) -> None:
    for bone, (parent, place) in rig.BONES.items():
        offset = place - rig.BONES[parent][1] if parent else place
        builder.add("nodes", {"name": bone, "translation": _in_gltf(offset).tolist()})
        if parent:
            builder.json["nodes"][NODES[parent]].setdefault("children", []).append(NODES[bone])
    builder.roots.append(NODES["hips"])
    unbinding = np.tile(np.eye(4), (len(NODES), 1, 1))
    unbinding[:, 3, :3] = -_in_gltf(np.array([place for _, place in rig.BONES.values()]))
    matrices = builder.accessor(unbinding.reshape(-1, 16))
    builder.add("skins", {"joints": list(NODES.values()), "inverseBindMatrices": matrices})


def _add_material(builder: Builder) -> None:
    paints.texture().save(picture := io.BytesIO(), "png", optimize=True)
    builder.add(
        "images",
        {"name": "Pip", "bufferView": builder.view(picture.getvalue()), "mimeType": "image/png"},
    )
    builder.add("textures", {"source": 0})
    toon = {
        "specVersion": "1.0",
        "shadeColorFactor": [0.36, 0.21, 0.21],
        "shadeMultiplyTexture": {"index": 0},
        "shadingToonyFactor": 0.25,
        "shadingShiftFactor": -0.15,
        "parametricRimColorFactor": [0.16, 0.11, 0.08],
        "parametricRimFresnelPowerFactor": 3.5,
    }
    matt = {"baseColorTexture": {"index": 0}, "metallicFactor": 0, "roughnessFactor": 0.75}
    extensions = {"VRMC_materials_mtoon": toon}
    builder.add(
        "materials", {"name": "Pip", "pbrMetallicRoughness": matt, "extensions": extensions}
    )


def _target(builder: Builder, rest: Part, posed: Part) -> Json:
    """Sparse: only the vertices that it changes."""
    moves, turns = _in_gltf(posed.points - rest.points), _in_gltf(posed.normals - rest.normals)
    changed = (np.abs(moves).max(axis=1) > _LEAST_MOVE) | (np.abs(turns).max(axis=1) > _LEAST_TURN)
    rows = np.flatnonzero(changed).astype("<u2")
    indices = {"bufferView": builder.view(bytes_of(rows)), "componentType": _SHORT}
    target = {}
    for name, changes in (("POSITION", moves), ("NORMAL", turns)):
        kept = (changes * changed[:, None]).astype("<f4")
        values = {"bufferView": builder.view(bytes_of(kept[rows]))}
        accessor = {"componentType": _FLOAT, "count": len(kept), "type": "VEC3"} | bounds(kept)
        sparse = {"count": len(rows), "indices": indices, "values": values}
        target[name] = builder.add("accessors", accessor | {"sparse": sparse})
    return target


def _add_mesh(builder: Builder, name: str, part: Part, targets: dict[str, Part]) -> None:
    every = np.column_stack([part.weights[bone] for bone in NODES]).round(3)
    joints = np.argsort(-every, axis=1, kind="stable")[:, :4]
    weights = np.take_along_axis(every, joints, axis=1)
    attributes = {
        "POSITION": builder.accessor(_in_gltf(part.points), VERTICES, bounded=True),
        "NORMAL": builder.accessor(_in_gltf(part.normals), VERTICES),
        "TEXCOORD_0": builder.accessor(part.uvs.round(5), VERTICES),
        "JOINTS_0": builder.accessor((joints * (weights > 0)).astype(np.uint8), VERTICES),
        "WEIGHTS_0": builder.accessor(weights / weights.sum(axis=1, keepdims=True), VERTICES),
    }
    indices = builder.accessor(part.triangles.reshape(-1, 1).astype("<u2"), INDICES)
    primitive: Json = {"attributes": attributes, "indices": indices, "material": 0}
    mesh: Json = {"name": name, "primitives": [primitive]}
    if targets:
        primitive["targets"] = [_target(builder, part, posed) for posed in targets.values()]
        mesh["extras"] = {"targetNames": list(targets)}
    node = {"name": name, "mesh": builder.add("meshes", mesh), "skin": 0}
    builder.roots.append(builder.add("nodes", node))


def _expressions() -> Json:
    def playing(*targets: str) -> Json:
        numbers = [list(TARGETS).index(target) for target in targets]
        return {"morphTargetBinds": [{"node": FACE_NODE, "index": n, "weight": 1} for n in numbers]}

    presets = {name: playing(name) for name in TARGETS}
    presets["blink"] = playing("blinkLeft", "blinkRight")
    # Wide eyes would stay ajar under a blink. Every other mood blinks and speaks as it is.
    presets["surprised"]["overrideBlink"] = "blend"
    return {"preset": presets}


def _humanoid() -> Json:
    ranges = {
        f"rangeMap{way}": {"inputMaxValue": limit, "outputScale": limit}
        for way, limit in GAZE_LIMITS.items()
    }
    between_the_eyes = rig.BONES["leftEye"][1] * (0, 1, 1) - rig.BONES["head"][1]
    return {
        "specVersion": "1.0",
        "meta": {
            "name": "Pip",
            "version": "1",
            "authors": ["vrcanvas"],
            "licenseUrl": "https://vrm.dev/licenses/1.0/",
            "avatarPermission": "everyone",
            "commercialUsage": "corporation",
            "creditNotation": "unnecessary",
            "allowRedistribution": True,
            "modification": "allowModificationRedistribution",
        },
        "humanoid": {"humanBones": {bone: {"node": NODES[bone]} for bone in rig.HUMANOID}},
        "expressions": _expressions(),
        "lookAt": {"type": "bone", "offsetFromHeadBone": _in_gltf(between_the_eyes).tolist()}
        | ranges,
    }


def _springs() -> Json:
    def collider(bone: str, middle: Array, radius: float) -> Json:
        offset = _in_gltf(middle - rig.BONES[bone][1]).tolist()
        return {"node": NODES[bone], "shape": {"sphere": {"offset": offset, "radius": radius}}}

    def spring(name: str, group: int, stiffness: float, gravity: float, radius: float) -> Json:
        feel = {"stiffness": stiffness, "gravityPower": gravity, "dragForce": 0.45}
        joints = [
            {"node": NODES[bone], "hitRadius": radius} | feel for bone in rig.spring_bones(name)
        ]
        return {"name": name, "joints": joints, "colliderGroups": [group]}

    return {
        "specVersion": "1.0",
        "colliders": [
            collider("head", rig.SKULL, 0.195),
            collider("upperChest", np.array([0.03, 0.0, 0.76]), 0.098),
            collider("chest", np.array([0.03, 0.0, 0.67]), 0.112),
        ],
        "colliderGroups": [
            {"name": "head", "colliders": [0]},
            {"name": "chest", "colliders": [1, 2]},
        ],
        "springs": [spring("cap", 0, 1.6, 0.1, 0.035), spring("scarf", 1, 0.7, 0.25, 0.01)],
    }


def vrm() -> bytes:
    builder = Builder()
    _add_bones(builder)
    _add_material(builder)
    targets = {name: face.modelled(pose) for name, pose in TARGETS.items()}
    _add_mesh(builder, "Face", face.modelled(FacePose()), targets)
    _add_mesh(builder, "Body", parts.joined([*head.modelled(), *body.modelled()]), {})
    extensions = {"VRMC_vrm": _humanoid(), "VRMC_springBone": _springs()}
    builder.json["extensions"] = extensions
    builder.json["extensionsUsed"] = [*extensions, "VRMC_materials_mtoon"]
    return builder.glb()
