"""A model's nodes, and the channels with which they would play a clip."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from vrcanvas.formats.gltf import faces, sampling, vrma
from vrcanvas.formats.gltf.animations import Target
from vrcanvas.formats.gltf.asset import Asset
from vrcanvas.formats.gltf.curves import KeyCurve, one_way
from vrcanvas.formats.gltf.meshes import shape_weights
from vrcanvas.formats.gltf.nodes import Tree
from vrcanvas.formats.gltf.rig import JointMotion, NodeRig
from vrcanvas.kernels import Array
from vrcanvas.motion import quaternions
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import SCENE, Skeleton

FLESH = 0.1  # of a skeleton's size: how far its mesh may reach beyond a last joint


class GltfCharacter:
    """A skeleton that has a model."""

    def __init__(self, skeleton: Skeleton) -> None:
        assert skeleton.model
        self.skeleton, self.model = skeleton, skeleton.model
        self.asset = Asset(self.model.glb)
        self.tree = Tree(self.asset)
        self.rig = NodeRig(self.tree, self.model.nodes, self.model.metres_per_unit)
        shaped = {morph.owner for morph in self.model.morphs if morph.kind == "shape"}
        self._weights = {node: np.array(shape_weights(self.asset, node)) for node in shaped}
        self._face_targets = vrma.targets(self.model.morphs)
        self.face = faces.rig_of(skeleton)

    @cached_property
    def nodes_by_name(self) -> dict[str, int]:
        """Of the names that only one node has."""
        names = [self.tree.name(node) for node in range(len(self.tree.nodes))]
        counts = Counter(names)
        return {name: node for node, name in enumerate(names) if counts[name] == 1}

    def plays(self, target: Target) -> bool:
        """Whether a clip's frames hold it."""
        if target in self._face_targets:
            return True
        return target[0] in (self._weights if target[1] == "weights" else self.rig.joint_of)

    def rest(self, target: Target) -> Array:
        node, path = target
        if target in self._face_targets:
            return vrma.as_values(path, np.zeros((1, 2)))[0]
        return (
            self._weights[node]
            if path == "weights"
            else self.rig.rest[path][self.rig.joint_of[node]]
        )

    @cached_property
    def _reaches(self) -> Array:
        """Metres from each joint to the farthest flesh that it moves, at most."""
        parents, bones = self.skeleton.parents, np.linalg.norm(self.skeleton.offsets, axis=1)
        reaches = np.zeros(len(parents))
        for joint in range(len(parents) - 1, 0, -1):
            reaches[parents[joint]] = max(reaches[parents[joint]], reaches[joint] + bones[joint])
        return reaches + FLESH * self.skeleton.size

    def lever(self, target: Target) -> float:
        """About how many metres anything moves for each unit of a channel; 0 for morph weights."""
        node, path = target
        if path == "weights" or target in self._face_targets:
            return 0.0
        if path == "translation":
            parent = self.tree.parents[node]
            above = np.eye(3) if parent < 0 else self.tree.rest[parent, :3, :3]
            return self.model.metres_per_unit * float(np.linalg.norm(above, axis=0).max())
        reach = float(self._reaches[self.rig.joint_of[node]])
        if path == "rotation":
            return reach
        return reach / max(float(np.abs(self.tree.scales[node]).min()), 1e-6)

    def clip(self, curves: Mapping[Target, KeyCurve], fps: float, frames: int) -> Clip:
        """As the reader would sample them."""
        motion = sampling.motion(self.rig, curves, fps, frames)
        morphs = sampling.morph_values(self.model.morphs, motion, curves, self._weights, fps)
        return Clip("", self.skeleton, fps, motion.root, motion.rotations, motion.offsets, morphs)

    def _growth(self, clip: Clip) -> Array:
        scales = [(column, d) for column, d in enumerate(self.model.morphs) if d.kind == "scale"]
        is_scaled = any(clip.morphs[:, column].any() for column, _ in scales)
        growth = np.ones((clip.frames if is_scaled else 1, len(self.rig.nodes), 3))
        for column, morph in scales if is_scaled else ():
            growth[:, morph.owner, morph.which] += clip.morphs[:, column]
        return growth

    def channels(self, clip: Clip) -> Iterator[tuple[Target, Array]]:
        """Every target that it plays, with values (frames or 1, width), one at a time."""
        clip = self.face.shown(clip) if self.face else clip
        rig, growth = self.rig, self._growth(clip)
        translations = rig.translations(
            JointMotion(clip.root, clip.rotations, clip.offsets, growth)
        )
        for joint, node in enumerate(rig.nodes):
            if node == SCENE:
                continue
            places, turns = translations[:, joint], clip.rotations[:, joint]
            if joint == 0:
                places = rig.root_translations(clip.root)
            elif rig.nodes[rig.parents[joint]] == SCENE:
                # A scene has no transform, so what its joint does goes to the nodes at the top.
                offsets = np.broadcast_to(clip.offsets[:, joint], clip.root.shape)
                in_world = clip.root + quaternions.rotate(clip.rotations[:, 0], offsets)
                places = rig.root_translations(in_world)
                turns = quaternions.multiply(clip.rotations[:, 0], turns)
            turns = one_way(rig.rotations(joint, turns), rig.rest["rotation"][joint])
            yield (node, "translation"), places
            yield (node, "rotation"), turns
            yield (node, "scale"), rig.scales(joint, growth)
        for node, resting in self._weights.items():
            columns = [morph.kind == "shape" and morph.owner == node for morph in self.model.morphs]
            yield (node, "weights"), resting.astype(np.float32) + clip.morphs[:, columns]
        for target, own in self._face_targets.items():
            yield target, vrma.as_values(target[1], clip.morphs[:, own])

    def points(self, curves: Mapping[Target, KeyCurve], fps: float, frames: int) -> Iterator[Array]:
        """Its joints and tips (some frames, points, 3), batch by batch."""
        for part in sampling.in_batches(self.rig, curves, fps, frames):
            yield self.skeleton.points(
                part.root, part.rotations, np.ascontiguousarray(part.offsets)
            )
