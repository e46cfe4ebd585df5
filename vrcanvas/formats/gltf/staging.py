"""Write several characters and a camera into one GLB, as one animation."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.formats.gltf import (
    keying,
    limits,
    material_keys,
    merging,
    outfitting,
    pruning,
    rig,
    thinning,
    writer,
)
from vrcanvas.formats.gltf.animations import Animation, Target
from vrcanvas.formats.gltf.asset import GltfError, Json
from vrcanvas.formats.gltf.builder import Builder
from vrcanvas.formats.gltf.character import GltfCharacter
from vrcanvas.formats.gltf.curves import KeyCurve, one_way
from vrcanvas.formats.gltf.outfitting import Turnout
from vrcanvas.kernels import Array
from vrcanvas.motion import quaternions
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import SCENE
from vrcanvas.motion.stance import Stance

CAMERA_LEVER = 5.0  # metres to what a camera looks at


class CameraPath(NamedTuple):
    """A camera that looks along its own +Y, with a place and a turn for each frame."""

    places: Array
    turns: Array
    fps: float
    half_view: tuple[float, float]


class _Stage:
    def __init__(self, fps: float, frames: int, tolerance: float, metres_per_unit: float) -> None:
        self.builder, self._tolerance, self._metres = Builder(), tolerance, metres_per_unit
        self.curves: dict[Target, KeyCurve] = {}
        self.looks: dict[str, KeyCurve] = {}  # what expressions do to materials, by pointer
        self.lost: list[str] = []
        self.hidden: list[int] = []  # nodes whose meshes are to be left out
        self.joints = 1  # at most, when it is read back; the first is the scene's
        self._seconds = np.arange(frames) / fps

    def _add_root(self, fields: Json, places: Array, turns: Array, always_keyed: bool) -> None:
        """A node with a place and a turn for each frame, or for all, in our axes."""
        turns = quaternions.unit(np.column_stack([turns[:, :3] @ rig.TO_OURS, turns[:, 3]]))
        channels = {
            "translation": (places @ rig.TO_OURS / self._metres, self._metres),
            "rotation": (one_way(turns), CAMERA_LEVER),
        }
        first_frame = {path: values[0].tolist() for path, (values, _) in channels.items()}
        self.builder.roots.append(node := self.builder.add("nodes", fields | first_frame))
        for path, (values, lever) in channels.items():
            curve = keying.framed(values, path, lever, self._seconds)
            if self._tolerance:
                curve = thinning.within(curve, lever, self._tolerance)
            if always_keyed or not curve.is_constant:
                self.curves[node, path] = curve

    def add_character(self, clip: Clip, turnout: Turnout, mark: Stance, for_fbx: bool) -> None:
        """Under a node of its own, without which importers merge rigs into one.

        That node also scales it, about its mark.
        """
        character, first = GltfCharacter(clip.skeleton), self.builder.count("nodes")
        model, tree = character.model, character.tree
        places, turns = np.zeros((1, 3)), quaternions.IDENTITY[None]
        if model.nodes[0] == SCENE:  # as for a prop, no node of its own carries all of it
            places, turns, rotations = clip.root, clip.rotations[:, 0], clip.rotations.copy()
            rotations[:, 0] = quaternions.IDENTITY
            clip = replace(clip, root=np.zeros_like(clip.root), rotations=rotations)
        materials = self.builder.count("materials")
        self.lost += [*clip.beyond_frames, *merging.merge(character.asset, self.builder)]
        looks, unkeyed = material_keys.keyed(character, clip, self.builder.json, materials, for_fbx)
        self.looks, self.lost = self.looks | looks, self.lost + unkeyed
        animation = keying.keyed(character, replace(clip, authored=None), True).animation
        animation = writer.reduced(animation, character, clip, self._tolerance / turnout.scale)
        for (node, path), curve in animation.by_target().items():
            self.curves[first + node, path] = curve
        above = [] if model.nodes[0] == SCENE else tree.ancestry(model.nodes[0])
        self.joints += len(model.nodes) + len(above) + 1
        tops = [first + node for node in tree.shown if tree.parents[node] < 0]
        scale = turnout.scale * model.metres_per_unit / self._metres
        holder = {
            "name": clip.skeleton.space.file or clip.name,
            "children": tops if scale == 1 else outfitting.under_a_scale(self.builder, tops),
            "scale": [scale] * 3,
        }
        places = places + (turnout.scale - 1) * (places - (mark.x, mark.y, 0))
        self._add_root(holder, places, turns, always_keyed=False)
        self.hidden += [first + node for node in turnout.hidden]
        for accessory in turnout.accessories:
            self.lost += outfitting.add_accessory(self.builder, character, first, accessory)

    def add_camera(self, shot: CameraPath) -> None:
        lens = {
            "yfov": 2 * float(np.arctan(shot.half_view[1])),
            "aspectRatio": shot.half_view[0] / shot.half_view[1],
            "znear": 0.05 / self._metres,
            "zfar": 200 / self._metres,
        }
        camera = self.builder.add("cameras", {"type": "perspective", "perspective": lens})
        # Our +Y is glTF's −Z, which is where its cameras look.
        self._add_root({"name": "Camera", "camera": camera}, shot.places, shot.turns, True)


def of_stage(
    clips: Sequence[Clip],
    dressed: Sequence[tuple[Turnout, Stance]],
    shot: CameraPath,
    metres_per_unit: float,
    keys: writer.Keys,
) -> writer.Written:
    """A character for each clip, as it is `dressed` on its mark.

    `metres_per_unit` is the stage's metres in a unit of the file.
    """
    frames = clips[0].frames
    stage = _Stage(shot.fps, frames, keys.tolerance * metres_per_unit, metres_per_unit)
    for clip, (turnout, mark) in zip(clips, dressed, strict=True):
        stage.add_character(clip, turnout, mark, keys.pace is not None)
    stage.add_camera(shot)
    if (nodes := stage.builder.count("nodes")) > limits.MAX_NODES:
        problem = f"the stage has {nodes:,} nodes, and the limit is {limits.MAX_NODES:,}"
        raise GltfError(problem, "export fewer performers at once")
    writer.require_readable(stage.joints, sum(len(clip.skeleton.morphs) for clip in clips), frames)
    animation = Animation.empty({"name": "stage"}).with_curves(stage.curves).stating(shot.fps)
    writer.add(animation.with_pointers(stage.looks), shot.fps, keys.pace, stage.builder)
    return writer.Written(pruning.without_meshes(stage.builder, stage.hidden), stage.lost)
