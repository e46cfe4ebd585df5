"""Between a glTF node tree and a skeleton, whose joints are rigid and in metres with Z up."""

import numpy as np

from vrcanvas.formats.conventions import AXES
from vrcanvas.formats.gltf.asset import Asset, GltfError
from vrcanvas.formats.gltf.nodes import Tree, compose, decompose
from vrcanvas.kernels import Array
from vrcanvas.motion import kinematics, naming
from vrcanvas.motion import quaternions as q
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import SCENE, Pose

MAX_JOINTS = 1024
TO_OURS = np.array(AXES["y"], float)
_VRM_PARTS = {"upper arm": "UpperArm", "forearm": "LowerArm", "hand": "Hand"}
_VRM_PARTS |= {"thigh": "UpperLeg", "shin": "LowerLeg", "foot": "Foot"}


def joint_nodes(tree: Tree, moving: set[int]) -> tuple[list[int], list[int]]:
    """The nodes that become joints, and their parents: the moving ones, and all that link them."""
    lines = [tree.ancestry(node) for node in moving]
    shared = set(lines[0]).intersection(*lines) if lines else set()
    top = next((node for node in lines[0] if node in shared), SCENE) if lines else SCENE
    wanted = {node for line in lines for node in line if node not in shared} | {top}
    nodes = [SCENE] * (top == SCENE) + [node for node in tree.order if node in wanted]
    if len(nodes) > MAX_JOINTS:
        raise GltfError(f"it has {len(nodes)} joints, and the limit is {MAX_JOINTS}")
    index = {node: joint for joint, node in enumerate(nodes)}
    return nodes, [-1] + [index[tree.parents[node]] for node in nodes[1:]]


def of_joints(world: Array, nodes: tuple[int, ...] | list[int]) -> Array:
    """The world matrices (joints, …, 4, 4) among those of all nodes."""
    picked = world[list(nodes)]
    picked[np.array(nodes) == SCENE] = np.eye(4)
    return picked


def _turns(rotations: Array, axes: Array) -> Array:
    return np.concatenate([rotations[..., :3] @ axes.T, rotations[..., 3:]], axis=-1)


def to_poses(world: Array, parents: list[int], metres: float) -> tuple[Pose, Array]:
    """From matrices (joints, frames, 4, 4): a pose with a row for each frame, and world scales."""
    places, turns, scales = (part.swapaxes(0, 1) for part in decompose(world))
    places, turns = places @ TO_OURS.T * metres, _turns(turns, TO_OURS)
    undo = q.inverse(turns[:, parents])
    rotations, offsets = q.multiply(undo, turns), q.rotate(undo, places - places[:, parents])
    rotations[:, 0], offsets[:, 0] = turns[:, 0], 0
    singles = (part.astype(np.float32, order="C") for part in (rotations, offsets))
    return Pose(places[:, 0].copy(), *singles), scales


def to_matrices(clip: Clip, scales: Array, metres: float) -> Array:
    """The reverse: world matrices (joints, frames, 4, 4), given scales (frames or 1, joints, 3)."""
    places, turns = kinematics.world_transforms(
        clip.skeleton.parents, clip.offsets, clip.root, clip.rotations
    )
    turns = q.unit(_turns(turns.astype(float), TO_OURS.T))
    return compose(places @ TO_OURS / metres, turns, scales).swapaxes(0, 1)


def tips(tree: Tree, nodes: list[int], parents: list[int], metres: float) -> tuple[Array, Array]:
    """An end for each joint that leads to no other: its end node, or a little more of its bone."""
    places, turns, _ = decompose(of_joints(tree.rest, nodes))
    size, found = float(np.ptp(places, axis=0).max()), []
    for joint in sorted(set(range(1, len(nodes))) - set(parents)):
        ends = [
            c for c in tree.nodes[nodes[joint]].get("children", ()) if "mesh" not in tree.nodes[c]
        ]
        bone = (places[joint] - places[parents[joint]]) / 2
        bone *= min(1, 0.12 * size / max(float(np.linalg.norm(bone)), 1e-12))
        bone[1] = max(bone[1], -0.5 * max(places[joint, 1], 0))  # a toe stays above the floor
        bone = tree.rest[ends[0], :3, 3] - places[joint] if ends else bone
        found.append((joint, q.rotate(q.inverse(turns[joint]), bone) @ TO_OURS.T * metres))
    offsets = np.array([offset for _, offset in found], np.float32).reshape(-1, 3)
    return np.array([joint for joint, _ in found], np.int32), offsets


def vrm_roles(asset: Asset, nodes: list[int]) -> tuple[tuple[str, int], ...]:
    extensions = asset.json.get("extensions", {})
    old = extensions.get("VRM", {}).get("humanoid", {}).get("humanBones", ())
    new = extensions.get("VRMC_vrm", {}).get("humanoid", {}).get("humanBones", {})
    bones = {bone["bone"]: bone["node"] for bone in old} | {
        name: bone["node"] for name, bone in new.items()
    }
    wanted = {
        f"{side} {part}": side + name for side in naming.SIDES for part, name in _VRM_PARTS.items()
    }
    found = ((role, bones.get(name)) for role, name in (wanted | {"head": "head"}).items())
    return tuple((role, nodes.index(node)) for role, node in found if node in nodes)
