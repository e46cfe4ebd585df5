"""An FBX file as a GLB: in metres, with Y up, and with an animation for each take."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from vrcanvas.formats.conventions import AXES, Overrides
from vrcanvas.formats.fbx import bind_pose, deformers, takes
from vrcanvas.formats.fbx.hierarchy import Hierarchy, listed
from vrcanvas.formats.fbx.images import ImageFinder
from vrcanvas.formats.fbx.limits import FbxError, as_float32
from vrcanvas.formats.fbx.materials import Materials
from vrcanvas.formats.fbx.meshes import Meshes
from vrcanvas.formats.fbx.objects import FbxFile
from vrcanvas.formats.fbx.takes import Animatable
from vrcanvas.formats.fbx.transforms import ROTATION, LocalMotion, Transforms
from vrcanvas.formats.gltf.animations import Animation, Target
from vrcanvas.formats.gltf.asset import Json
from vrcanvas.formats.gltf.builder import Builder
from vrcanvas.formats.gltf.curves import KeyCurve
from vrcanvas.formats.gltf.rig import TO_OURS
from vrcanvas.kernels import Array
from vrcanvas.motion import quaternions

_UNEVEN = 1e-3  # a scale whose axes differ by a smaller share shears nothing that can be seen
# A smaller change in a channel is an exporter's rounding. A node that is no bone would become a
# joint by it, so it is allowed more.
_STILL_BONE, _STILL_NODE = 1e-6, 5e-5
_POSED = 10  # degrees
_AT_REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}


class _Played(NamedTuple):
    """A take that has been sampled."""

    name: str  # empty if its maker gave it none
    fps: float
    frames: int
    motion: LocalMotion
    sliders: dict[Animatable, Array]  # (frames or 1, 1) of each blend channel that it sets


def _metres_per_unit(file: FbxFile) -> float:
    centimetres = file.settings.number("UnitScaleFactor", 1)
    if not 1e-7 <= centimetres <= 1e8:
        raise FbxError(f"its unit is {centimetres:g} cm", "state its unit with --source-units")
    return float(f"{centimetres / 100:.7g}")  # some programs write it as float32


def _axes(file: FbxFile, up: str | None) -> Array:
    """The matrix that takes the file's axes to glTF's. It mirrors if the file is left-handed."""
    if up is not None:
        return TO_OURS.T @ AXES[up]
    matrix = np.zeros((3, 3))
    for row, name in enumerate(("CoordAxis", "UpAxis", "FrontAxis")):
        sign = -1 if file.settings.number(f"{name}Sign", 1) < 0 else 1
        matrix[row] = sign * (np.arange(3) == file.settings.number(name, row))
    if np.linalg.det(matrix):
        return matrix
    return _axes(file, "z" if matrix[1, 2] else "y")  # it states no more than which way is up


class Conversion:
    """Turns one file into glTF."""

    def __init__(self, file: FbxFile, path: Path, overrides: Overrides) -> None:
        self.warnings: list[str] = []
        self._file, self._path = file, path
        self._metres = overrides.metres_per_unit or _metres_per_unit(file)
        self._axes = _axes(file, overrides.up)
        self._hierarchy = hierarchy = Hierarchy(file, self.warnings)
        self._transforms = Transforms(hierarchy, file.templates.get("Model"))
        self._channels = {
            node: deformers.channels_of(hierarchy.models[node], file.is_from_blender)
            for node in hierarchy.meshes
        }
        self._stated = self._transforms.motion({}, 1)
        self._rest = bind_pose.rest(file, hierarchy, self._transforms, self._stated)
        self._played = self._sampled_takes()
        if hierarchy.bones and hierarchy.meshes:
            first, up = self._played[0].motion, self._axes[1]
            self._rest = bind_pose.grounded(self._rest, first, hierarchy, self._transforms, up)
        # Undoing an uneven scale shears a node, which takes a second node above it.
        undone = [motion.undo for motion in (self._rest, *(take.motion for take in self._played))]
        is_sheared = [np.ptp(undo, axis=2) > _UNEVEN * np.abs(undo).max(axis=2) for undo in undone]
        self._sheared = np.flatnonzero(np.hstack(is_sheared).any(axis=1))
        self._slack = np.full(len(hierarchy.models) + len(self._sheared), _STILL_NODE)
        self._slack[hierarchy.bones] = _STILL_BONE

    def _sampled_takes(self) -> list[_Played]:
        models, number_of = self._hierarchy.models, self._hierarchy.number_of
        resting: dict[Animatable, tuple[float, ...]] = {
            (models[node], name): stated
            for node in self._hierarchy.playing
            for name, stated in self._transforms.properties[node].items()
        }
        channels = [channel for of_mesh in self._channels.values() for channel in of_mesh]
        resting |= {channel.slider: (channel.resting,) for channel in channels}
        width = len(models) + sum(len(channel.shapes) for channel in channels)
        played, idle = [], []
        for take in takes.read(self._file, resting, width):
            values = take.values(resting)
            sliders = {target: rows for target, rows in values.items() if rows.shape[1] == 1}
            keyed = {
                (number_of[model], name): rows
                for (model, name), rows in values.items()
                if rows.shape[1] == 3
            }
            motion = self._transforms.motion(keyed, take.frames)
            is_idle = take.is_unnamed and all(len(rows) == 1 for rows in values.values())
            sampled = _Played(take.name, take.fps, take.frames, motion, sliders)
            (idle if is_idle else played).append((sampled, take.is_unnamed))
        kept = played or idle[:1]
        if len(kept) == 1 and kept[0][1]:  # its clip is then named after the file
            return [kept[0][0]._replace(name="")]
        pose = _Played("", takes.scene_rate(self._file), 1, self._stated, {})
        return [take for take, _ in kept] or [pose]

    def _in_gltf(self, motion: LocalMotion) -> dict[str, Array]:
        """By glTF's path, (nodes, frames or 1, width). The nodes that undo a scale come last."""
        sheared, count = self._sheared, len(motion.translations)
        translations = np.concatenate([motion.translations, motion.translations[sheared]])
        translations *= self._metres
        translations[sheared] = 0
        rotations = np.concatenate([motion.rotations, motion.rotations[sheared]])
        rotations[count:] = quaternions.IDENTITY
        scales = np.concatenate([motion.scales * motion.undo, motion.undo[sheared]])
        scales[sheared] = motion.scales[sheared]

        tops = np.flatnonzero(np.array(self._hierarchy.parents) < 0)
        mirror = np.linalg.det(self._axes)
        translations[tops] = translations[tops] @ self._axes.T
        turn = quaternions.from_axes(*(mirror * self._axes).T)
        rotations[tops] = quaternions.multiply(turn, rotations[tops])
        rotations.clip(-1, 1, out=rotations)  # as glTF requires, whatever the rounding
        scales[tops] *= mirror
        return {"translation": translations, "rotation": rotations, "scale": scales}

    def _add_nodes(self, builder: Builder, rest: dict[str, Array]) -> None:
        names = [model.name for model in self._hierarchy.models]
        parents = list(self._hierarchy.parents)
        above = list(range(len(names)))  # the node that stands for each among its parent's children
        for node in self._sheared.tolist():
            above[node] = len(names)
            names.append(f"{names[node]} scale compensation")
        nodes: list[Json] = [{"name": name} for name in names]
        for path, table in rest.items():
            for node in np.flatnonzero((table[:, 0] != _AT_REST[path]).any(axis=1)):
                nodes[node][path] = table[node, 0].tolist()
        for node, parent in enumerate(parents):
            siblings = nodes[parent].setdefault("children", []) if parent >= 0 else builder.roots
            siblings.append(above[node])
            if above[node] != node:
                nodes[above[node]]["children"] = [node]
        builder.json["nodes"] = nodes

    def _add_meshes(self, builder: Builder) -> None:
        finder = ImageFinder(self._file, self._path)
        materials = Materials(builder, finder, self._file.is_from_blender)
        origins, world = self._transforms.origins, self._transforms.world(self._stated)
        meshes = Meshes(builder, materials, self._hierarchy, origins, world, self._metres)
        for node, channels in self._channels.items():
            builder.json["nodes"][node] |= meshes.add(node, channels)
        self.warnings += finder.warnings()
        if any(
            deformer.subtype == "VertexCacheDeformer" for deformer in self._file.all("Deformer")
        ):
            self.warnings.append(
                "geometry caches are not played; bake them to bones or blend shapes"
            )
        if names := self._hierarchy.dual_quaternion_meshes():
            problem = f"dual quaternion skins are blended linearly ({listed(names)})"
            self.warnings.append(f"{problem}, so they are thinner where a joint bends far")

    def _add_skeletons(self, builder: Builder) -> None:
        """In glTF, a node is a bone only if a skin lists it, and a skin's bones have one top."""
        tops, skins = self._hierarchy.tops, builder.json.get("skins", [])
        skinning = {joint for skin in skins for joint in skin["joints"]}
        if any(len({tops[joint] for joint in skin["joints"]}) > 1 for skin in skins):
            top = builder.add("nodes", {"name": "scene", "children": list(builder.roots)})
            builder.roots[:] = [top]
        skeletons: dict[int, list[int]] = {}
        for bone in self._hierarchy.bones:
            skeletons.setdefault(tops[bone], []).append(bone)
        for bones in skeletons.values():
            if not skinning.issuperset(bones):
                builder.add("skins", {"joints": bones})

    def _animation(self, take: _Played, rest: dict[str, Array], nodes: list[Json]) -> Animation:
        """Only what leaves its rest is keyed, since whatever has keys becomes a joint."""
        times = (np.arange(take.frames) / take.fps).astype(np.float32)
        ends = np.unique(times[[0, -1]])
        curves: dict[Target, KeyCurve] = {}

        def key(target: Target, values: Array, moves: bool) -> None:
            rows = values if moves else values[:1].repeat(len(ends), axis=0)
            is_turn = target[1] == "rotation"
            curves[target] = KeyCurve(times if moves else ends, rows, turning=is_turn)

        for path, table in self._in_gltf(take.motion).items():
            table = as_float32(table, "a take")
            if path == "rotation":
                table = _one_way(table, rest[path].astype(np.float32))
            sizes = np.abs(rest[path]).max(axis=(1, 2))
            slack = self._slack * np.maximum(
                sizes, np.median(sizes) if path == "translation" else 1
            )
            moves = np.abs(table - table[:, :1]).max(axis=(1, 2)) > slack + 1e-9
            is_away = np.abs(table[:, 0] - rest[path][:, 0]).max(axis=1) > slack + 1e-9
            for node in np.flatnonzero(moves | is_away).tolist():
                key((node, path), table[node], moves[node])
        for node, channels in self._channels.items():
            is_set = any(channel.slider in take.sliders for channel in channels)
            if is_set and "mesh" in nodes[node]:
                weights = [
                    channel.weights(
                        np.resize(take.sliders.get(channel.slider, channel.resting), take.frames)
                    )
                    for channel in channels
                ]
                key((node, "weights"), as_float32(np.hstack(weights), "a take"), moves=True)
        if not curves and (take.name or take.frames > 1) and self._hierarchy.bones:
            bone = self._hierarchy.bones[0]  # a take that holds the rest pose keeps its length
            key((bone, "translation"), rest["translation"][bone].astype(np.float32), moves=False)
        named = Animation.empty({"name": take.name} if take.name else None)
        return named.with_curves(curves).stating(take.fps)

    @property
    def is_posed_skeleton(self) -> bool:
        """Whether its bones are stated turned, and it has no mesh or bind pose to say how they rest."""
        if self._hierarchy.meshes or self._rest is not self._stated:
            return False
        angles = [self._transforms.properties[bone][ROTATION] for bone in self._hierarchy.bones]
        return bool(np.abs(angles).max() > _POSED)

    def unturned(self) -> Animation:
        """The pose in which each bone's own rotation is zero."""
        zeros = {(bone, ROTATION): np.zeros((1, 3)) for bone in self._hierarchy.bones}
        pose = _Played("", 1.0, 1, self._transforms.motion(zeros, 1), {})
        return self._animation(pose, self._in_gltf(self._rest), [])

    def gltf(self) -> tuple[bytes, list[Animation]]:
        """The model, which keeps all of glTF's rules, and at least one animation of its nodes."""
        builder, rest = Builder(), self._in_gltf(self._rest)
        self._add_nodes(builder, rest)
        self._add_meshes(builder)
        self._add_skeletons(builder)
        animations = [self._animation(take, rest, builder.json["nodes"]) for take in self._played]
        return builder.glb(), animations


def _one_way(turns: Array, rest: Array) -> Array:
    """Quaternions (nodes, frames, 4), each on the side of the one before, and the first of rest."""
    flips = np.einsum("nfa,nfa->nf", turns, np.hstack([rest, turns[:, :-1]])) < 0
    return np.where(np.logical_xor.accumulate(flips, axis=1)[..., None], -turns, turns)
