"""From an animation's curves to a clip's frames."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from vrcanvas.formats.gltf import vrma
from vrcanvas.formats.gltf.animations import Target
from vrcanvas.formats.gltf.curves import KeyCurve
from vrcanvas.formats.gltf.rig import JointMotion, NodeRig, batches
from vrcanvas.kernels import Array
from vrcanvas.motion.quaternions import unit
from vrcanvas.motion.skeleton import MorphChannel


def in_batches(
    rig: NodeRig, curves: Mapping[Target, KeyCurve], fps: float, frames: int
) -> Iterator[JointMotion]:
    """So that a long animation takes little memory at a time."""
    still = {path: values[None].copy() for path, values in rig.rest.items()}
    moving = {}
    for (node, path), curve in curves.items():
        if node in rig.joint_of and path in still:
            if curve.is_constant:
                still[path][0, rig.joint_of[node]] = curve.values[0]
            else:
                moving[rig.joint_of[node], path] = curve.snapped(fps)
    still["rotation"] = unit(still["rotation"])
    moving_paths = {path for _, path in moving} | {"rotation"}
    for batch in batches(frames, len(rig.nodes)):
        seconds = np.arange(batch.start, batch.stop) / fps
        local = {
            path: values.repeat(len(seconds) if path in moving_paths else 1, axis=0)
            for path, values in still.items()
        }
        for (joint, path), curve in moving.items():
            local[path][:, joint] = curve.at(seconds)
        yield rig.motion(local["translation"], local["rotation"], local["scale"])


class _Rows:
    """Values (frames, joints, 3) that take up one row until one of them changes."""

    def __init__(self, frames: int, tolerance: float) -> None:
        self._frames, self._tolerance = frames, tolerance
        self.values = np.zeros(0, np.float32)

    def put(self, batch: slice, values: Array) -> None:
        if not len(self.values):
            self.values = values[:1].astype(np.float32)
        if len(self.values) == 1:
            if np.abs(values - self.values).max() < self._tolerance:
                return
            self.values = self.values.repeat(self._frames, axis=0)
        self.values[batch] = values


def motion(rig: NodeRig, curves: Mapping[Target, KeyCurve], fps: float, frames: int) -> JointMotion:
    root, rotations = np.empty((frames, 3)), np.empty((frames, len(rig.nodes), 4), np.float32)
    longest_bone = max(float(np.abs(rig.at_rest.offsets).max()), 1e-3)
    offsets, growth = _Rows(frames, 1e-5 * longest_bone), _Rows(frames, 1e-5)
    parts = in_batches(rig, curves, fps, frames)
    for batch, part in zip(batches(frames, len(rig.nodes)), parts, strict=True):
        root[batch], rotations[batch] = part.root, part.rotations
        offsets.put(batch, part.offsets)
        growth.put(batch, part.growth)
    return JointMotion(root, rotations, offsets.values, growth.values)


def morph_values(
    morphs: Sequence[MorphChannel],
    sampled: JointMotion,
    curves: Mapping[Target, KeyCurve],
    resting_weights: Mapping[int, Array],
    fps: float,
) -> Array:
    """(frames, morphs)"""
    frames = len(sampled.root)
    values = np.zeros((frames, len(morphs)), np.float32)
    columns: dict[int, list[int]] = {}  # of each node's morph targets, in their order
    for column, morph in enumerate(morphs):
        if morph.kind == "scale":
            values[:, column] = sampled.growth[:, morph.owner, morph.which] - 1
        elif morph.kind == "shape" and (morph.owner, "weights") in curves:
            columns.setdefault(morph.owner, []).append(column)
    for node, targets in columns.items():
        curve = curves[node, "weights"].snapped(fps)
        for batch in batches(frames, len(targets)):
            weights = curve.at(np.arange(batch.start, batch.stop) / fps)
            values[batch, targets] = weights - resting_weights[node]
    for (node, path), own in vrma.targets(morphs).items():
        if (node, path) in curves:
            played = curves[node, path].snapped(fps).at(np.arange(frames) / fps)
            values[:, own] = vrma.as_morphs(path, played)
    return values
