"""One body of boxes, rigged in the ways that different tools rig it."""

import base64
import itertools
import json
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from vrcanvas.motion import kinematics

Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


class Bone(NamedTuple):
    parent: str | None
    head: tuple
    tail: tuple | None = None  # of its box of skin, if it has one
    girth: float = 0.04


def sided(bones):
    """Each bone whose name ends in .L, and its mirror image."""
    both = dict(bones)
    for name, bone in bones.items():
        if name.endswith(".L"):
            head, tail = (at and (-at[0], *at[1:]) for at in (bone.head, bone.tail))
            both[name[:-1] + "R"] = Bone(bone.parent.replace(".L", ".R"), head, tail, bone.girth)
    return both


HIP, KNEE, ANKLE = (0.1, 0, 0.9), (0.1, -0.02, 0.5), (0.1, 0, 0.09)
SHOULDER, ELBOW, WRIST = (0.2, 0, 1.42), (0.47, 0.02, 1.42), (0.72, 0, 1.42)
BODY = {
    "root": Bone(None, (0, 0, 0)),
    "hips": Bone("root", (0, 0, 0.95), (0, 0, 1.1), 0.13),
    "spine": Bone("hips", (0, 0, 1.1), (0, 0, 1.28), 0.12),
    "chest": Bone("spine", (0, 0, 1.28), (0, 0, 1.47), 0.13),
    "neck": Bone("chest", (0, 0, 1.47), (0, 0, 1.56)),
    "head": Bone("neck", (0, 0, 1.56), (0, 0, 1.78), 0.1),
    "bun": Bone("head", (0, 0.05, 1.78), (0, 0.08, 1.9)),
    "thigh.L": Bone("hips", HIP, KNEE, 0.06),
    "shin.L": Bone("thigh.L", KNEE, ANKLE),
    "foot.L": Bone("shin.L", ANKLE, (0.1, -0.12, 0.04)),
    "toe.L": Bone("foot.L", (0.1, -0.12, 0.04), (0.1, -0.2, 0.04)),
    "upper_arm.L": Bone("chest", SHOULDER, ELBOW),
    "forearm.L": Bone("upper_arm.L", ELBOW, WRIST),
    "hand.L": Bone("forearm.L", WRIST, (0.86, 0, 1.42)),
}


def rehung(parents, more=None):
    moved = {name: BODY[name]._replace(parent=parent) for name, parent in parents.items()}
    return BODY | moved | (more or {})


def _with_controls():
    """A whole second skeleton with no skin, from which the limbs hang."""
    controls = {
        f"ORG-{name}": Bone(f"ORG-{bone.parent}".replace("ORG-root", "root"), bone.head)
        for name, bone in BODY.items()
        if bone.parent
    }
    return rehung({"thigh.L": "ORG-hips", "upper_arm.L": "ORG-chest"}, controls)


KINDS = {
    "plain": BODY,
    "loose feet": rehung({"foot.L": "root"}),
    "loose hands": rehung({"hand.L": "root"}),
    "loose limbs": rehung({"thigh.L": "root", "upper_arm.L": "root"}),
    "controls": _with_controls(),
    "flat": rehung({name: "root" for name in BODY if name not in ("root", "bun", "toe.L")}),
    "helpers": BODY
    | {
        "ik_foot_root": Bone("root", (0, 0, 0)),
        "ik_foot.L": Bone("ik_foot_root", ANKLE),
        "ik_hand.L": Bone("root", WRIST),
        "pole.L": Bone("root", (0.1, -0.5, 0.5)),
        "thigh_twist.L": Bone("hips", HIP),
        "forearm_twist.L": Bone("upper_arm.L", (0.595, 0.01, 1.42)),
    },
    "one bone": {
        "root": BODY["root"],
        "torso": Bone("root", (0, 0, 0.6), (0, 0, 1.2), 0.2),
        "head": Bone("torso", (0, 0, 1.2), (0, 0, 1.7), 0.25),
        "leg.L": Bone("root", (0.11, 0, 0.6), (0.11, 0, 0), 0.09),
        "arm.L": Bone("torso", (0.22, 0, 1.1), (0.75, 0, 1.1), 0.07),
    },
}


def _corners(bone):
    head, tail = np.array(bone.head, float), np.array(bone.tail, float)
    along = (tail - head) / np.linalg.norm(tail - head)
    side = np.cross(along, np.eye(3)[np.abs(along).argmin()])
    side /= np.linalg.norm(side)
    signs = itertools.product((head, tail), (-1, 1), (-1, 1))
    return [end + bone.girth * (a * side + b * np.cross(along, side)) for end, a, b in signs]


def write(path, bones, rename=str, turned=None):
    """Each joint has random axes. `turned` poses nodes away from the bind, by rotation vectors."""
    bones = sided(KINDS[bones] if isinstance(bones, str) else bones)
    names, world = list(bones), {None: np.eye(4)}
    for seed, (name, bone) in enumerate(bones.items()):
        world[name] = np.eye(4)
        world[name][:3, :3] = Rotation.random(random_state=seed).as_matrix()
        world[name][:3, 3] = Y_UP @ bone.head
    nodes = []
    for name, bone in bones.items():
        local = np.linalg.inv(world[bone.parent]) @ world[name]
        turn = Rotation.from_matrix(local[:3, :3])
        turn *= Rotation.from_rotvec((turned or {}).get(name, (0, 0, 0)))
        children = [index for index, other in enumerate(bones.values()) if other.parent == name]
        node = {"name": rename(name), "translation": local[:3, 3].tolist()}
        node |= {"rotation": turn.as_quat().tolist()} | ({"children": children} if children else {})
        nodes.append(node)
    skinned = sorted(name for name, bone in bones.items() if bone.tail)
    triangles = np.array([[(a, b, c), (a, c, d)] for a, b, c, d in FACES]).ravel()
    columns = [
        (np.concatenate([_corners(bones[name]) for name in skinned]) @ Y_UP.T, "<f4", "VEC3"),
        (np.outer(np.repeat([names.index(n) for n in skinned], 8), (1, 0, 0, 0)), "<u2", "VEC4"),
        (np.tile((1, 0, 0, 0), (8 * len(skinned), 1)), "<f4", "VEC4"),
        (np.concatenate([triangles + 8 * box for box in range(len(skinned))]), "<u2", "SCALAR"),
        (np.array([np.linalg.inv(world[name]).T for name in names]), "<f4", "MAT4"),
    ]
    document = {"asset": {"version": "2.0"}, "buffers": [], "bufferViews": [], "accessors": []}
    for index, (values, kind, shape) in enumerate(columns):
        data = values.astype(kind).tobytes()
        uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
        document["buffers"].append({"byteLength": len(data), "uri": uri})
        document["bufferViews"].append({"buffer": index, "byteLength": len(data)})
        accessor = {"bufferView": index, "count": len(values), "type": shape}
        document["accessors"].append(accessor | {"componentType": 5126 if kind == "<f4" else 5123})
    primitive = {"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}, "indices": 3}
    document |= {
        "nodes": [*nodes, {"mesh": 0, "skin": 0}],
        "meshes": [{"primitives": [primitive]}],
        "skins": [{"joints": list(range(len(names))), "inverseBindMatrices": 4}],
        "scenes": [{"nodes": [0, len(nodes)]}],
    }
    path.write_text(json.dumps(document))
    return path


def _world(clip):
    return kinematics.world_transforms(
        clip.skeleton.parents, clip.offsets, clip.root, clip.rotations
    )


def skin_of(clip):
    """Its vertices (frames, vertices, 3)."""
    return np.array([clip.skeleton.skin.posed(*frame) for frame in zip(*_world(clip), strict=True)])


def strayed(clip, name, leader):
    """The farthest that a joint gets from where it would be if it were another's child."""
    skeleton, (places, turns) = clip.skeleton, _world(clip)
    joint, other = skeleton.names.index(name), skeleton.names.index(leader)
    arm = skeleton.rest_points[joint] - skeleton.rest_points[other]
    turn = (
        Rotation.from_quat(turns[:, other]) * Rotation.from_quat(skeleton.rest_turns[other]).inv()
    )
    return np.linalg.norm(places[:, other] + turn.apply(arm) - places[:, joint], axis=1).max()


def widest_seam(clip):
    """In metres, between parts of the body that belong together."""
    names = clip.skeleton.names
    seams = [(name, bone.parent) for name, bone in sided(BODY).items() if bone.parent != "root"]
    seams += [("ik_foot.L", "foot.L"), ("ik_hand.R", "hand.R"), ("pole.L", "thigh.L")]
    seams += [("forearm_twist.R", "forearm.R"), ("ORG-hand.L", "hand.L"), ("arm.L", "torso")]
    return max(strayed(clip, *seam) for seam in seams if {*seam} <= {*names})
