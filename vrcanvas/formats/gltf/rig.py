"""Between a glTF node tree and a skeleton, whose joints are rigid and in metres with Z up."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from vrcanvas.formats.conventions import AXES
from vrcanvas.formats.gltf.asset import Asset
from vrcanvas.formats.gltf.nodes import Tree, compose, decompose
from vrcanvas.kernels import Array
from vrcanvas.motion import kinematics, naming, quaternions, stretch
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import SCENE

BATCH = 200_000  # joints × frames that are worked on at once
UNEVEN = 1e-4  # a scale whose axes differ by a smaller share is an exporter's rounding
TO_OURS = np.array(AXES["y"], float)
_VRM_PARTS = {"upper arm": "UpperArm", "forearm": "LowerArm", "hand": "Hand"}
_VRM_PARTS |= {"thigh": "UpperLeg", "shin": "LowerLeg", "foot": "Foot"}


class JointMotion(NamedTuple):
    """A clip's arrays, and its joints' growth as `motion.stretch` has it."""

    root: Array  # (frames, 3)
    rotations: Array  # (frames, joints, 4)
    offsets: Array  # (frames or 1, joints, 3)
    growth: Array  # (frames or 1, joints, 3)


def batches(frames: int, joints: int) -> Iterator[slice]:
    size = max(BATCH // joints, 1)
    return (slice(start, min(start + size, frames)) for start in range(0, frames, size))


def _is_uneven(scales: Array) -> Array:
    sizes = np.abs(scales)
    return np.ptp(sizes, axis=-1) > UNEVEN * sizes.max(axis=-1)


def joint_nodes(tree: Tree, moving: set[int]) -> list[int]:
    """The nodes that become joints: the moving ones, and all that link them.

    An uneven scale above them is one too, so that it turns when the character is turned.
    """
    uneven = _is_uneven(tree.scales)
    lines = [tree.ancestry(node) for node in moving]
    lines += [tree.ancestry(node) for node in {n for line in lines for n in line} if uneven[node]]
    shared = set(lines[0]).intersection(*lines) if lines else set()
    top = next((node for node in lines[0] if node in shared), SCENE) if lines else SCENE
    wanted = {node for line in lines for node in line if node not in shared} | {top}
    ordered = [node for node in tree.order if node in wanted]
    return [SCENE, *ordered] if top == SCENE else ordered


def of_joints(world: Array, nodes: tuple[int, ...] | list[int]) -> Array:
    """The world matrices (joints, …, 4, 4) among those of all nodes."""
    picked = world[list(nodes)]
    picked[np.array(nodes) == SCENE] = np.eye(4)
    return picked


def _turns(rotations: Array, axes: Array) -> Array:
    return np.concatenate([rotations[..., :3] @ axes.T, rotations[..., 3:]], axis=-1)


def _without_mirror(orthogonal: Array) -> Array:
    """The quaternions of matrices (n, 3, 3), of which those that mirror are negated first."""
    turns = orthogonal * np.sign(np.linalg.det(orthogonal))[:, None, None]
    return quaternions.from_axes(*np.moveaxis(turns, -1, 0))


class NodeRig:
    """Converts between nodes' own transforms and poses of the skeleton that they make.

    A joint is where its node is. It turns as its node would if nothing were scaled, though mirrors
    count, so its rotation depends on its node's alone. What scales add to that is its stretch.
    """

    def __init__(self, tree: Tree, nodes: Sequence[int], metres: float) -> None:
        self.nodes, self._metres = list(nodes), metres
        self.joint_of = {node: joint for joint, node in enumerate(nodes)}
        parents = [-1] + [self.joint_of[tree.parents[node]] for node in nodes[1:]]
        self.parents = np.array(parents, np.int32)
        # SCENE is −1, so an added last row stands for it.
        self.rest = {
            "translation": np.vstack([tree.translations, np.zeros(3)])[self.nodes],
            "rotation": np.vstack([tree.rotations, quaternions.IDENTITY])[self.nodes],
            "scale": np.vstack([tree.scales, np.ones(3)])[self.nodes],
        }
        self._rest_scales = stretch.invertible(self.rest["scale"])
        self.is_uneven = bool(_is_uneven(self._rest_scales).any())

        top = SCENE if nodes[0] == SCENE else tree.parents[nodes[0]]
        signs = np.sign(stretch.invertible(tree.scales))
        unscaled = tree.world(compose(np.zeros(3), tree.rotations, signs))
        node_axes = TO_OURS @ of_joints(unscaled, [*nodes, top])[:, :3, :3]
        joint_axes = quaternions.to_matrix(
            _turns(decompose(of_joints(tree.rest, self.nodes))[1], TO_OURS)
        )
        # From each node's axes to its joint's frame. The last is from `top` to the world.
        to_joint = np.concatenate([joint_axes.swapaxes(1, 2) @ node_axes[:-1], node_axes[-1:]])
        self._to_parent = to_joint[parents]
        to_node = to_joint[:-1].swapaxes(1, 2)

        # A joint's rotation is its node's between two constant turns, which is a linear map.
        before = _without_mirror(self._to_parent)[:, None]
        after = _without_mirror(np.sign(self._rest_scales)[:, :, None] * to_node)[:, None]
        self._turn_maps = quaternions.multiply(
            before, np.eye(4), after
        )  # (joints, 4, 4), for row vectors

        above = TO_OURS @ of_joints(tree.rest, [top])[0, :3]
        self._origin = above[:, 3] * metres
        self.scaling = stretch.Scaling(
            self.parents,
            np.ascontiguousarray(to_node),
            np.abs(self._rest_scales),
            above[:, :3] @ node_axes[-1].T,
        )
        self.at_rest = self.motion(*(values[None] for values in self.rest.values()))

    def _bone_maps(self, rotations: Array, growth: Array) -> Array:
        """From each node's translation to its joint's offset, (frames or 1, joints, 3, 3)."""
        if not self.is_uneven and len(growth) == 1 and not _is_uneven(growth).any():
            rotations = rotations[:1]  # an even scale is the same however a joint is turned
        inherited = self.scaling.stretches(rotations, growth)[:, self.parents]
        inherited[:, 0] = self.scaling.above
        return self._metres * inherited @ self._to_parent

    def motion(self, translations: Array, rotations: Array, scales: Array) -> JointMotion:
        """From nodes' transforms (frames, joints, width). All but rotations may have one frame."""
        turns = np.ascontiguousarray((rotations.swapaxes(0, 1) @ self._turn_maps).swapaxes(0, 1))
        growth = stretch.invertible(scales) / self._rest_scales
        for joint, parent in enumerate(self.parents[1:], start=1):
            growth[:, joint] *= growth[:, parent]
        offsets = np.einsum("...ij,...j->...i", self._bone_maps(turns, growth), translations)
        root = np.broadcast_to(self._origin + offsets[:, 0], (len(turns), 3)).copy()
        offsets[:, 0] = 0
        return JointMotion(root, turns.astype(np.float32), offsets.astype(np.float32), growth)

    def translations(self, motion: JointMotion) -> Array:
        """The reverse, (frames or 1, joints, 3). The root's is left to `root_translations`."""
        frames, joints = motion.rotations.shape[:2]
        if (
            len(motion.offsets) == 1
            and len(self._bone_maps(motion.rotations[:2], motion.growth[:2])) == 1
        ):
            frames = 1
        result = np.empty((frames, joints, 3), np.float32)
        for batch in batches(frames, joints):
            offsets, growth = (rows[batch] if len(rows) > 1 else rows for rows in motion[2:])
            undo = np.linalg.inv(self._bone_maps(motion.rotations[batch], growth))
            result[batch] = np.einsum("...ij,...j->...i", undo, offsets)
        return result

    def root_translations(self, places: Array) -> Array:
        """Of a node at the top, for its places (frames, 3) in the world."""
        to_world = self._metres * self.scaling.above @ self._to_parent[0]
        return (places - self._origin) @ np.linalg.inv(to_world).T

    def rotations(self, joint: int, turns: Array) -> Array:
        """Of a joint's node, for the joint's own (frames, 4)."""
        return quaternions.unit(turns @ self._turn_maps[joint].T.astype(np.float32))

    def scales(self, joint: int, growth: Array) -> Array:
        """Of a joint's node, (frames or 1, 3)."""
        above = stretch.invertible(growth[:, self.parents[joint]]) if joint else 1
        return self._rest_scales[joint] * stretch.invertible(growth[:, joint]) / above


def to_matrices(clip: Clip) -> Array:
    """Its joints' rigid world matrices (joints, frames, 4, 4), in metres and glTF's axes."""
    places, turns = kinematics.world_transforms(
        clip.skeleton.parents, clip.offsets, clip.root, clip.rotations
    )
    turns = quaternions.unit(_turns(turns.astype(float), TO_OURS.T))
    return compose(places @ TO_OURS, turns, np.ones(3)).swapaxes(0, 1)


def tips(tree: Tree, nodes: list[int], parents: list[int], metres: float) -> tuple[Array, Array]:
    """An end for each joint that leads to no other: its end node, or a little more of its bone."""
    places, turns, _ = decompose(of_joints(tree.rest, nodes))
    size, bones = float(np.ptp(places, axis=0).max()), []
    leaves = sorted(set(range(1, len(nodes))) - set(parents))
    for joint in leaves:
        ends = [
            c for c in tree.nodes[nodes[joint]].get("children", ()) if "mesh" not in tree.nodes[c]
        ]
        bone = (places[joint] - places[parents[joint]]) / 2
        bone *= min(1, 0.12 * size / max(float(np.linalg.norm(bone)), 1e-12))
        bone[1] = max(bone[1], -0.5 * max(places[joint, 1], 0))  # a toe stays above the floor
        bone = tree.rest[ends[0], :3, 3] - places[joint] if ends else bone
        bones.append(bone)
    in_joints = quaternions.rotate(quaternions.inverse(turns[leaves]), np.reshape(bones, (-1, 3)))
    return np.array(leaves, np.int32), (in_joints @ TO_OURS.T * metres).astype(np.float32)


def vrm_bones(asset: Asset) -> dict[str, int]:
    """The node of each humanoid bone, by VRM's name for it. Empty if the file is no VRM."""
    extensions = asset.json.get("extensions", {})
    old = extensions.get("VRM", {}).get("humanoid", {}).get("humanBones", ())
    vrm_1 = extensions.get("VRMC_vrm") or extensions.get("VRMC_vrm_animation", {})
    new = vrm_1.get("humanoid", {}).get("humanBones", {})
    return {bone["bone"]: bone["node"] for bone in old} | {
        name: bone["node"] for name, bone in new.items() if bone
    }


def vrm_roles(asset: Asset, nodes: list[int]) -> tuple[tuple[str, int], ...]:
    bones = vrm_bones(asset)
    wanted = {
        f"{side} {part}": side + name for side in naming.SIDES for part, name in _VRM_PARTS.items()
    }
    found = ((role, bones.get(name)) for role, name in (wanted | {"head": "head"}).items())
    return tuple((role, nodes.index(node)) for role, node in found if node in nodes)
