"""Write several characters and cameras into one GLB, as one animation."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.formats.gltf import (
    cameras,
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
from vrcanvas.formats.gltf.cameras import CameraPath
from vrcanvas.formats.gltf.character import GltfCharacter
from vrcanvas.formats.gltf.curves import KeyCurve, one_way
from vrcanvas.formats.gltf.outfitting import Turnout
from vrcanvas.formats.gltf.references import POINTER
from vrcanvas.kernels import Array
from vrcanvas.motion import quaternions
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import SCENE
from vrcanvas.motion.stance import Stance

CAMERA_LEVER = 5.0  # metres to what a camera looks at


class Growth(NamedTuple):
    """How a prop's size changes."""

    scales: Array  # (frames,)
    about: Array  # (frames, 3): the middle of its base


class Member(NamedTuple):
    """A performer or a prop of a stage."""

    clip: Clip  # where they are on it, at their own size
    turnout: Turnout
    mark: Stance
    name: str = ""  # if that is not their file's
    growth: Growth | None = None


class _Stage:
    def __init__(self, fps: float, frames: int, tolerance: float, metres_per_unit: float) -> None:
        self.builder, self._tolerance, self._metres = Builder(), tolerance, metres_per_unit
        self.curves: dict[Target, KeyCurve] = {}
        self.looks: dict[str, KeyCurve] = {}  # materials' changes and zooms, by pointer
        self.lost: list[str] = []
        self.hidden: list[int] = []  # nodes whose meshes are to be left out
        self.joints = 1  # at most, when it is read back; the first is the scene's
        self._seconds = np.arange(frames) / fps

    def _add_root(
        self, fields: Json, places: Array, turns: Array, camera: CameraPath | None = None
    ) -> int:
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
            if camera:
                curve = cameras.with_jumps(curve, camera)
            if self._tolerance:
                curve = thinning.within(curve, lever, self._tolerance)
            if camera or not curve.is_constant:
                self.curves[node, path] = curve
        return node

    def add_character(self, member: Member, for_fbx: bool) -> None:
        """Under a node of its own, without which importers merge rigs into one.

        That node also scales it, about its mark.
        """
        clip, turnout, mark, name, growth = member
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
        is_scaled = scale != 1 or growth is not None
        holder = {
            "name": name or clip.skeleton.space.file or clip.name,
            "children": outfitting.under_a_scale(self.builder, tops) if is_scaled else tops,
            "scale": [scale * float(growth.scales[0]) if growth else scale] * 3,
        }
        places = places + (turnout.scale - 1) * (places - (mark.x, mark.y, 0))
        if growth:
            places = places + (growth.scales[:, None] - 1) * (places - growth.about)
        root = self._add_root(holder, places, turns)
        if growth:
            scales = np.repeat(scale * growth.scales[:, None], 3, axis=1)
            self.curves[root, "scale"] = keying.framed(scales, "scale", 1 / scale, self._seconds)
        self.hidden += [first + node for node in turnout.hidden]
        for accessory in turnout.accessories:
            self.lost += outfitting.add_accessory(self.builder, character, first, accessory)

    def add_camera(self, path: CameraPath, for_fbx: bool) -> None:
        lens = {
            "yfov": 2 * float(np.arctan(path.half_view[1])),
            "aspectRatio": path.half_view[0] / path.half_view[1],
            "znear": 0.05 / self._metres,
            "zfar": 200 / self._metres,
        }
        fields = {"name": path.name, "type": "perspective", "perspective": lens}
        node: Json = {"name": path.name, "camera": self.builder.add("cameras", fields)}
        if for_fbx:
            node["extras"] = {"vrcanvas": cameras.for_blender(path)}
        elif path.cuts:
            node["extras"] = {"cuts": cameras.cut_list(path)}
        if path.views is not None and not for_fbx:
            zoom = keying.framed(path.views[:, None], "", CAMERA_LEVER, self._seconds)
            pointer = f"/cameras/{node['camera']}/perspective/yfov"
            self.looks[pointer] = cameras.with_jumps(zoom, path)
            if POINTER not in (used := self.builder.json.get("extensionsUsed", [])):
                self.builder.json["extensionsUsed"] = [*used, POINTER]
        # Our +Y is glTF's −Z, which is where its cameras look.
        self._add_root(node, path.places, path.turns, path)


def of_stage(
    members: Sequence[Member],
    paths: Sequence[CameraPath],
    metres_per_unit: float,
    keys: writer.Keys,
) -> writer.Written:
    """`metres_per_unit` is the stage's metres in a unit of the file."""
    clips, fps = [member.clip for member in members], paths[0].fps
    frames, for_fbx = clips[0].frames, keys.pace is not None
    stage = _Stage(fps, frames, keys.tolerance * metres_per_unit, metres_per_unit)
    for member in members:
        stage.add_character(member, for_fbx)
    for path in paths:
        stage.add_camera(path, for_fbx)
    if (nodes := stage.builder.count("nodes")) > limits.MAX_NODES:
        problem = f"the stage has {nodes:,} nodes, and the limit is {limits.MAX_NODES:,}"
        raise GltfError(problem, "export fewer performers at once")
    writer.require_readable(stage.joints, sum(len(clip.skeleton.morphs) for clip in clips), frames)
    animation = Animation.empty({"name": "stage"}).with_curves(stage.curves).stating(fps)
    writer.add(animation.with_pointers(stage.looks), fps, keys.pace, stage.builder)
    return writer.Written(pruning.without_meshes(stage.builder, stage.hidden), stage.lost)
