"""Avatars and VRM Animations made from the specification alone, and three-vrm to play them."""

import base64
import io
import json
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

from tests.support import gltf, needs
from tools import readers

# Each bone's parent, and its place from that in the T-pose of one who faces +Z.
BONES = {
    "hips": (None, (0, 0.95, 0)),
    "spine": ("hips", (0, 0.1, 0)),
    "chest": ("spine", (0, 0.15, 0)),
    "neck": ("chest", (0, 0.22, 0)),
    "head": ("neck", (0, 0.1, 0)),
}
_LEFT = {
    "Eye": ("head", (0.03, 0.07, 0.06)),
    "UpperArm": ("chest", (0.17, 0.17, 0)),
    "LowerArm": ("UpperArm", (0.28, 0, 0)),
    "Hand": ("LowerArm", (0.25, 0, 0)),
    "IndexProximal": ("Hand", (0.08, 0, 0.02)),
    "UpperLeg": ("hips", (0.1, -0.05, 0)),
    "LowerLeg": ("UpperLeg", (0, -0.41, 0)),
    "Foot": ("LowerLeg", (0, -0.41, 0)),
    "Toes": ("Foot", (0, -0.08, 0.13)),
}
for _side, _sign in (("left", 1), ("right", -1)):
    for _part, (_parent, (_x, _y, _z)) in _LEFT.items():
        BONES[_side + _part] = (_side * (_parent in _LEFT) + _parent, (_sign * _x, _y, _z))

# Each moves the morph target of its own number, and the next a little.
EXPRESSIONS = {
    "happy": {"overrideBlink": "blend", "overrideMouth": "block"},
    "angry": {"isBinary": True, "overrideLookAt": "blend"},
    "sad": {"overrideBlink": "blend", "overrideLookAt": "blend", "overrideMouth": "blend"},
    "blink": {},
    "blinkLeft": {"isBinary": True},
    "aa": {},
    "Smirk": {},
    **{f"look{way}": {} for way in ("Left", "Right", "Up", "Down")},
}
PLAYED = list(EXPRESSIONS)[:7]
BLUSH, SHIFT = [0.9, 0.1, 0.2, 0.5], {"scale": [2, 0.5], "offset": [0.25, 0.1]}  # by sad, and Smirk
_VRM_0 = {"happy": "joy", "sad": "sorrow", "blinkLeft": "blink_l", "aa": "a", "Smirk": "unknown"}
_REACHES = {"HorizontalInner": (60, 8), "HorizontalOuter": (50, 14)}
_REACHES |= {"VerticalDown": (40, 11), "VerticalUp": (40, 11)}


def _humanoid(bones, seed, is_backwards=False):
    """Its nodes have names that say nothing, and axes of their own unless `seed` is None."""
    count = len(bones)
    turns = Rotation.identity(count) if seed is None else Rotation.random(count, random_state=seed)
    nodes = [{"name": f"骨{number}"} for number in range(count)]
    for number, name in enumerate(bones):
        (parent, place), above = BONES[name], Rotation.identity()
        if parent:
            nodes[bones.index(parent)].setdefault("children", []).append(number)
            above = turns[bones.index(parent)]
        place = np.multiply(place, (-1, 1, -1) if is_backwards else 1)
        nodes[number]["translation"] = above.inv().apply(place).tolist()
        nodes[number]["rotation"] = (above.inv() * turns[number]).as_quat().tolist()
    return {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": nodes}


def _add_face(document):
    """One triangle on the head. Returns its node."""
    corners = gltf.add(document, [(0, 0, 0), (0.1, 0, 0), (0, 0.1, 0)], "VEC3")
    document["accessors"][corners] |= {"min": [0, 0, 0], "max": [0.1, 0.1, 0]}
    attributes = {"POSITION": corners, "TEXCOORD_0": gltf.add(document, np.eye(3, 2), "VEC2")}
    targets = [{"POSITION": corners} for _ in range(len(EXPRESSIONS) + 1)]
    document["meshes"] = [
        {"primitives": [{"attributes": attributes, "targets": targets, "material": 0}]}
    ]
    Image.new("RGB", (2, 2), "red").save(stream := io.BytesIO(), "png")
    document["images"] = [
        {"uri": "data:image/png;base64," + base64.b64encode(stream.getvalue()).decode()}
    ]
    look = {"baseColorFactor": [0.8, 0.7, 0.6, 1], "baseColorTexture": {"index": 0}}
    document |= {
        "textures": [{"source": 0}],
        "materials": [{"name": "skin", "pbrMetallicRoughness": look}],
    }
    document["nodes"][list(BONES).index("head")]["children"].append(len(BONES))
    document["nodes"].append({"name": "face", "mesh": 0})
    return len(BONES)


def _add_sticks(document):
    """A thin rigid mesh along each bone."""
    nodes = document["nodes"]
    for number, (parent, _) in enumerate(BONES.values()):
        if parent:
            corners = np.vstack([np.eye(3) / 500, nodes[number]["translation"]])
            faces = np.float32(corners[[0, 1, 3, 1, 2, 3, 2, 0, 3]])
            index = gltf.add(document, faces, "VEC3")
            document["accessors"][index] |= {
                "min": faces.min(0).tolist(),
                "max": faces.max(0).tolist(),
            }
            nodes[list(BONES).index(parent)]["children"].append(len(nodes))
            nodes.append({"mesh": len(document["meshes"])})
            document["meshes"].append({"primitives": [{"attributes": {"POSITION": index}}]})


def avatar(version, gaze="bone"):
    """`gaze` is "bone" or "expression"."""
    document = _humanoid(list(BONES), 3 if version else None, is_backwards=not version)
    node, scale = _add_face(document), 1 if gaze == "bone" else 0.1
    _add_sticks(document)
    if version:
        table = {}
        for number, (name, fields) in enumerate(EXPRESSIONS.items()):
            binds = [
                {"node": node, "index": number + n, "weight": w} for n, w in enumerate((1, 0.25))
            ]
            table[name] = fields | {"morphTargetBinds": binds}
        table["sad"]["materialColorBinds"] = [
            {"material": 0, "type": "color", "targetValue": BLUSH}
        ]
        table["Smirk"]["textureTransformBinds"] = [{"material": 0} | SHIFT]
        maps = {
            f"rangeMap{k}": {"inputMaxValue": a, "outputScale": b * scale}
            for k, (a, b) in _REACHES.items()
        }
        name, fields = (
            "VRMC_vrm",
            {
                "specVersion": "1.0",
                "meta": {
                    "name": "a",
                    "authors": ["a"],
                    "licenseUrl": "https://vrm.dev/licenses/1.0/",
                },
                "humanoid": {"humanBones": {bone: {"node": n} for n, bone in enumerate(BONES)}},
                "expressions": {"custom": {"Smirk": table.pop("Smirk")}, "preset": table},
                "lookAt": {"type": gaze} | maps,
            },
        )
    else:
        groups = [
            {
                "name": name,
                "presetName": _VRM_0.get(name, name.lower()),
                "isBinary": fields.get("isBinary", False),
                "binds": [
                    {"mesh": 0, "index": number + n, "weight": w} for n, w in enumerate((100, 25))
                ],
            }
            for number, (name, fields) in enumerate(EXPRESSIONS.items())
        ]
        moved = {"materialName": "skin", "propertyName": "_MainTex_ST"}
        groups[6]["materialValues"] = [moved | {"targetValue": SHIFT["scale"] + SHIFT["offset"]}]
        maps = {f"lookAt{k}": {"xRange": a, "yRange": b * scale} for k, (a, b) in _REACHES.items()}
        name, fields = (
            "VRM",
            {
                "meta": {},
                "humanoid": {
                    "humanBones": [{"bone": bone, "node": n} for n, bone in enumerate(BONES)]
                },
                "blendShapeMaster": {"blendShapeGroups": groups},
                "firstPerson": {"lookAtTypeName": "Bone" if gaze == "bone" else "BlendShape"}
                | maps,
            },
        )
    return document | {"extensionsUsed": [name], "extensions": {name: fields}}


def animation(frames=31, has_body=True):
    """A second in which the upper body sways, and the face does many things at once."""
    dice, bones = np.random.default_rng(5), [name for name in BONES if "Eye" not in name]
    document = _humanoid(bones, 4)
    fields = {
        "specVersion": "1.0",
        "humanoid": {"humanBones": {b: {"node": n} for n, b in enumerate(bones)}},
    }
    if not has_body:
        document["nodes"], document["scenes"], fields = [], [{"nodes": []}], {"specVersion": "1.0"}
    nodes, times, keys = document["nodes"], np.arange(frames) / 30, []
    for bone in ("spine", "head", "leftUpperArm", "leftLowerArm", "rightIndexProximal") * has_body:
        sway = Rotation.from_rotvec(np.outer(np.sin(3 * times), dice.normal(size=3) / 5))
        rest = Rotation.from_quat(nodes[bones.index(bone)]["rotation"])
        keys.append((bones.index(bone), "rotation", (rest * sway).as_quat()))
    for name in PLAYED:
        table = fields.setdefault("expressions", {}).setdefault(
            "custom" if name == "Smirk" else "preset", {}
        )
        table[name] = {"node": len(nodes)}
        weights = dice.random(frames) * (dice.random(frames) < 0.6)
        keys.append((len(nodes), "translation", np.outer(weights, (1, 0, 0))))
        nodes.append({"name": name})
    fields["lookAt"] = {"node": len(nodes)}
    looks = Rotation.from_euler("YX", dice.uniform(-70, 70, (frames, 2)), degrees=True)
    keys.append((len(nodes), "rotation", looks.as_quat()))
    nodes.append({"name": "look"})
    document["scenes"][0]["nodes"] += range(len(nodes) - len(PLAYED) - 1, len(nodes))
    clock = gltf.add(document, times, "SCALAR")
    document["animations"] = [
        {
            "samplers": [
                {"input": clock, "output": gltf.add(document, v, f"VEC{v.shape[1]}")}
                for *_, v in keys
            ],
            "channels": [
                {"sampler": n, "target": {"node": node, "path": path}}
                for n, (node, path, _) in enumerate(keys)
            ],
        }
    ]
    name = "VRMC_vrm_animation"
    return document | {"extensionsUsed": [name], "extensions": {name: fields}}


def played(*requests):
    """Each is an avatar, an animation and some seconds. vrm_player.mjs says what comes back."""
    if not readers.has(readers.THREE[0]):
        needs.missing("needs three-vrm, which tools/check.py installs")
    asked = [
        {"avatar": str(a), "animation": str(b), "times": list(times)} for a, b, times in requests
    ]
    command = ["node", Path(__file__).with_name("vrm_player.mjs"), json.dumps(asked)]
    return json.loads(needs.passes(command, NODE_PATH=str(readers.MODULES)))
