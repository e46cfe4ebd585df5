"""Read a glTF file as clips of one character."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vrcanvas import files
from vrcanvas.errors import MALFORMED, UserError, reason
from vrcanvas.formats import survey
from vrcanvas.formats.conventions import Overrides
from vrcanvas.formats.gltf import (
    animations,
    bind_pose,
    curves,
    faces,
    humanoid,
    limits,
    meshes,
    original,
    requirements,
    rig,
    salvaging,
    sampling,
    skins,
    tidying,
    unpacking,
    vrma,
)
from vrcanvas.formats.gltf.animations import Animation, Target
from vrcanvas.formats.gltf.asset import Asset, GltfError
from vrcanvas.formats.gltf.meshes import shape_weights
from vrcanvas.formats.gltf.nodes import Tree
from vrcanvas.formats.gltf.repack import repack
from vrcanvas.formats.gltf.secondary import Secondary
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import SCENE, FileSpace, Model, MorphChannel, Pose, Skeleton

SCALED = 2e-3  # a scale that changes less is an exporter's rounding


@contextlib.contextmanager
def explained(path: Path) -> Iterator[None]:
    remedy = "mend it, or export it again as GLB"
    try:
        yield
    except GltfError as error:
        raise UserError(f"{path}: {error}; {error.remedy or remedy}") from None
    except OSError as error:
        raise UserError(f"{path}: cannot read it ({reason(error)}); check its access") from error
    except UserError:
        raise
    except MALFORMED as error:
        cause = (
            f"'{error.args[0]}' is missing or unknown"
            if isinstance(error, KeyError)
            else reason(error)
        )
        raise UserError(f"{path}: it is not valid glTF ({cause}); {remedy}") from None


def _shapes(asset: Asset, tree: Tree) -> list[MorphChannel]:
    morphs: list[MorphChannel] = []
    for node in tree.shown:
        for index in range(len(shape_weights(asset, node))):
            mesh = asset.item("meshes", tree.nodes[node]["mesh"])
            extras = [owner.get("extras") for owner in (mesh, mesh["primitives"][0])]
            names = [
                name
                for table in extras
                if isinstance(table, dict)
                for name in table.get("targetNames", ())
            ]
            name = str(names[index]) if index < len(names) else f"{tree.name(node)} {index + 1}"
            morphs.append(MorphChannel(name, "shape", node, index))
    return morphs


def _moving_nodes(asset: Asset, tree: Tree, targets: set[Target]) -> set[int]:
    """The skins' joints, VRM's bones, and the shown scene's animated nodes but for its cameras."""
    shown = set(tree.shown)
    worn = {tree.nodes[node].get("skin") for node in shown}
    joints = {
        node
        for number, skin in enumerate(asset.all("skins"))
        for node in skin["joints"]
        if number in worn or node in shown
    }
    joints |= {node for node in rig.vrm_bones(asset).values() if node in range(len(tree.nodes))}
    scene = shown.union(*map(tree.ancestry, joints - shown))
    animated = {node for node, path in targets if path != "weights"} & scene
    cameras = {
        node
        for node in animated
        if "camera" in tree.nodes[node] and not tree.nodes[node].keys() & {"children", "mesh"}
    }
    return joints | (animated - cameras)


def _of_early_keys(found: list[Animation]) -> list[str]:
    """A warning, if any animation has keys before time zero."""
    if not (early := [animation for animation in found if animation.lead_in]):
        return []
    seconds = f"{max(animation.lead_in for animation in early):.3g} s"
    if len(early) > 1:
        problem = f"{len(early)} animations have keys up to {seconds} before time zero"
        return [f"{problem}; each is moved later to start at zero, with all its keys"]
    name = " ".join(str(early[0].json.get("name") or "").split())
    problem = f"the animation{f' {name!r}' if name else ''} has keys {seconds} before time zero"
    return [f"{problem}; it is moved later to start at zero, with all its keys"]


class _Contents(NamedTuple):
    """A file that has been checked, and parted into its model and its animations."""

    asset: Asset
    tree: Tree
    glb: bytes
    animations: list[Animation]  # at least one
    warnings: list[str]


def _contents(asset: Asset) -> _Contents:
    warnings = tidying.tidy(asset)
    unpacking.unpack(asset)
    warnings += requirements.check(asset.json)
    warnings += salvaging.salvage(asset)
    vrma.complete(asset)
    tree = Tree(asset)
    glb, of_model = repack(asset, tree)
    found = [animations.read(asset, animation) for animation in asset.all("animations")]
    from_zero = [animation.from_zero() for animation in found] or [Animation.empty()]
    return _Contents(asset, tree, glb, from_zero, warnings + of_model + _of_early_keys(found))


class _File:
    """All that is read of a file before its size is chosen."""

    def __init__(self, contents: _Contents, stem: str) -> None:
        asset, self._tree, self._glb, self._animations, self._warnings = contents
        self._asset, self._stem = asset, stem
        self._curves = [animation.by_target() for animation in self._animations]
        self._targets = {target for by_target in self._curves for target in by_target}
        for node, _ in self._targets:
            asset.item("nodes", node)
        self._face = faces.avatar_channels(asset) or vrma.channels(asset)
        of_faces = {morph.owner for morph in self._face}
        moved = {target for target in self._targets if target[0] not in of_faces}
        self._secondary = Secondary(asset, self._tree)
        self._moving = _moving_nodes(asset, self._tree, moved) | self._secondary.moving_nodes()
        self._nodes = rig.joint_nodes(self._tree, self._moving)
        self._shapes = _shapes(asset, self._tree)
        shaped = {morph.owner for morph in self._shapes}
        self._weights = {node: np.array(shape_weights(asset, node)) for node in shaped}
        self._rates = [animation.rate() for animation in self._animations]
        self._frames = list(map(self._frame_count, self._animations, self._rates))

    def _frame_count(self, animation: Animation, fps: float) -> int:
        name, frames = animation.json.get("name", ""), curves.frames_to(animation.seconds, fps)
        if frames > limits.most_frames(len(self._nodes), len(self._shapes) + len(self._face)):
            raise GltfError(f"the animation '{name}' is too long, at {frames:,} frames")
        for (node, path), curve in animation.by_target().items():
            resting = self._weights.get(node) if path == "weights" else None
            if resting is not None and curve.values.shape[1] != len(resting):
                raise GltfError(f"the animation '{name}' has the wrong number of morph weights")
        return frames

    def _skeleton(self, joints: rig.NodeRig, metres: float, stretched: list[int]) -> Skeleton:
        tree, nodes, rest = self._tree, self._nodes, joints.at_rest
        names = ["scene" if node == SCENE else tree.name(node) for node in nodes]
        scales = [
            MorphChannel(f"{names[joint]} scale {letter}", "scale", joint, axis)
            for joint in stretched
            for axis, letter in enumerate("XYZ")
        ]
        morphs = (*self._shapes, *scales, *self._face)
        skeleton = Skeleton(
            names,
            joints.parents,
            rest.offsets[0],
            *rig.tips(tree, nodes, joints.parents.tolist(), metres),
            Pose(rest.root[0], rest.rotations[0], rest.offsets[0]),
            FileSpace(metres, file=self._stem),
            rig.vrm_roles(self._asset, nodes),
            Model(
                self._glb,
                metres,
                tuple(nodes),
                morphs,
                bool(self._moving),
                read_skin=skins.read,
                read_bones=humanoid.read,
            ),
        )
        # A prop has one joint, and takes its size from its mesh.
        if np.ptp(skeleton.rest_points, axis=0).max() < 1e-6:
            tip = np.array([[0, 0, meshes.extent(skeleton).max()]], np.float32)
            skeleton = replace(skeleton, tip_parents=np.zeros(1, np.int32), tip_offsets=tip)
        return skeleton

    def _standing(self, skeleton: Skeleton, joints: rig.NodeRig) -> Skeleton:
        if joints.is_uneven:  # its bones and its skin are measured as that one pose stretches them
            return skeleton.with_limbs()
        return bind_pose.standing(self._asset, skeleton.with_limbs()).with_limbs()

    def _name(self, number: int) -> str:
        if name := self._animations[number].json.get("name"):
            return " ".join(str(name).split())
        return self._stem if len(self._animations) == 1 else f"{self._stem} {number + 1}"

    def at_rest(self) -> Skeleton:
        """In the file's own units, and without its scale morphs."""
        joints = rig.NodeRig(self._tree, self._nodes, 1.0)
        return self._standing(self._skeleton(joints, 1.0, []), joints)

    def clips(self, metres: float, stage_scale: float = 1.0) -> list[Clip]:
        tree, joints = self._tree, rig.NodeRig(self._tree, self._nodes, metres * stage_scale)
        motions = [
            sampling.motion(joints, *timed)
            for timed in zip(self._curves, self._rates, self._frames, strict=True)
        ]
        growth = np.max([np.abs(motion.growth - 1).max(axis=(0, 2)) for motion in motions], axis=0)
        stretched = np.flatnonzero(growth > SCALED).tolist()
        skeleton = self._skeleton(joints, metres * stage_scale, stretched)
        assert skeleton.model
        model = replace(skeleton.model, stage_scale=stage_scale)
        skeleton, clips = self._standing(replace(skeleton, model=model), joints), []
        played = {
            (node, path)
            for node, path in self._targets
            if node in (self._weights if path == "weights" else joints.joint_of)
        }.union(vrma.targets(model.morphs))
        for number, motion in enumerate(motions):
            name, fps, keys = self._name(number), self._rates[number], self._curves[number]
            node_names = {str(node): tree.name(node) for node, _ in keys}
            source = original.Original(
                self._animations[number], fps, name, self._stem, number, model.checksum, node_names
            )
            morphs = sampling.morph_values(model.morphs, motion, keys, self._weights, fps)
            arrays = (motion.root, motion.rotations, motion.offsets, morphs)
            authored = original.packed(source, tree, played)
            baked = self._secondary.baked_in(self._animations[number])
            clips.append(Clip(name, skeleton, fps, *arrays, authored=authored, baked=baked))
        return [replace(clips[0], warnings=tuple(self._warnings)), *clips[1:]]


def from_bytes(data: bytes, name: str, stage_scale: float = 1.0) -> list[Clip]:
    return _File(_contents(Asset(data)), name).clips(1.0, stage_scale)


def _sized(file: _File, overrides: Overrides) -> list[Clip]:
    stage_scale = 1.0
    if overrides.life_size and overrides.metres_per_unit is None:
        unscaled = file.at_rest()
        stage_scale = survey.scale_for_stage(unscaled, meshes.extent(unscaled))
    return file.clips(overrides.metres_per_unit or 1.0, stage_scale)


def from_model(glb: bytes, takes: list[Animation], name: str, life_size: bool) -> list[Clip]:
    """For a GLB and animations that we have made, which need no checking and no mending."""
    asset = Asset(glb)
    file = _File(_Contents(asset, Tree(asset), glb, takes, []), name)
    return _sized(file, Overrides(life_size=life_size))


def from_asset(asset: Asset, name: str, overrides: Overrides) -> list[Clip]:
    """One clip for each animation, or one of a single frame if it has none."""
    clips = _sized(_File(_contents(asset), name), overrides)
    assert clips[0].skeleton.model
    meshes.read(clips[0].skeleton.model)  # so that a fault in a mesh is named now
    return clips


def read(path: Path, overrides: Overrides) -> list[Clip]:
    with explained(path):
        if not path.is_file() or path.stat().st_size > limits.MAX_BYTES:
            raise GltfError("it is not an ordinary file of up to 4 GB")
        asset = Asset(path.read_bytes(), path.parent)
        return from_asset(asset, files.printable(path.stem), overrides)
