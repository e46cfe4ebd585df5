"""Read a glTF file as clips of one character."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from vrcanvas import files
from vrcanvas.errors import MALFORMED, UserError, reason
from vrcanvas.formats import survey
from vrcanvas.formats.conventions import Overrides
from vrcanvas.formats.gltf import channels, meshes, rig
from vrcanvas.formats.gltf.asset import MAX_BYTES, Asset, GltfError, Json
from vrcanvas.formats.gltf.builder import Builder
from vrcanvas.formats.gltf.meshes import shape_weights
from vrcanvas.formats.gltf.nodes import Tracks, Tree
from vrcanvas.formats.gltf.repack import repack
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import SCENE, Dial, FileSpace, Model, Pose, Skeleton

MAX_NODE_FRAMES = 8_000_000  # in one animation, which bounds memory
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


def _shapes(asset: Asset, tree: Tree) -> list[Dial]:
    dials: list[Dial] = []
    for node in tree.shown:
        for index in range(len(shape_weights(asset, node))):
            mesh = asset.item("meshes", tree.nodes[node]["mesh"])
            extras = [owner.get("extras") for owner in (mesh, mesh["primitives"][0])]
            names = [
                name
                for own in extras
                if isinstance(own, dict)
                for name in own.get("targetNames", ())
            ]
            name = str(names[index]) if index < len(names) else f"{tree.name(node)} {index + 1}"
            dials.append(Dial(name, "shape", node, index))
    return dials


def _tracks(asset: Asset, animation: Json) -> tuple[Tracks, float, int]:
    samplers, found = animation["samplers"], {}
    inputs = {sampler["input"]: sampler for sampler in samplers}
    times = np.concatenate([[0.0], *(channels.key_times(asset, own) for own in inputs.values())])
    stated = animation["extras"].get("fps") if isinstance(animation.get("extras"), dict) else None
    fps = (
        float(stated)
        if isinstance(stated, int | float) and 0 < stated <= 1e4
        else channels.rate_of(times)
    )
    frames = int(np.ceil(times.max() * fps - 0.05)) + 1
    if frames * len(asset.all("nodes")) > MAX_NODE_FRAMES:
        raise GltfError(
            f"the animation '{animation.get('name', '')}' is too long, at {frames:,} frames"
        )
    at = np.arange(frames) / fps
    for channel in animation["channels"]:
        node, path = channel["target"].get("node"), channel["target"]["path"]
        if node is not None and (path in channels.WIDTHS or path == "weights"):
            asset.item("nodes", node)
            if width := channels.WIDTHS.get(path) or len(shape_weights(asset, node)):
                found[node, path] = channels.sample(
                    asset, samplers[channel["sampler"]], at, width, path == "rotation"
                )
    return found, fps, frames


def _clips(asset: Asset, stem: str, metres: float) -> list[Clip]:
    tree, builder = Tree(asset), Builder()
    warnings = repack(asset, tree, builder)
    animations = [(own.get("name"), *_tracks(asset, own)) for own in asset.all("animations")]
    moving = {node for skin in asset.all("skins") for node in skin["joints"]}
    moving |= {node for _, tracks, *_ in animations for node, path in tracks if path != "weights"}
    moving -= {
        node for node, own in enumerate(tree.nodes) if "camera" in own and "children" not in own
    }
    nodes, parents = rig.joint_nodes(tree, moving)
    rest, rest_scales = rig.to_poses(rig.of_joints(tree.rest, nodes)[:, None], parents, metres)
    sampled = [
        (
            name,
            tracks,
            fps,
            *rig.to_poses(rig.of_joints(tree.animated(tracks, frames), nodes), parents, metres),
        )
        for name, tracks, fps, frames in animations or [(None, {}, 30.0, 1)]
    ]
    stretch = np.max(
        [np.abs(scales / rest_scales - 1).max(axis=(0, 2)) for *_, scales in sampled], axis=0
    )
    stretched = np.flatnonzero(stretch > SCALED).tolist()
    names = ["scene" if node == SCENE else tree.name(node) for node in nodes]
    shapes = _shapes(asset, tree)
    dials = shapes + [
        Dial(f"{names[j]} scale {'XYZ'[a]}", "scale", j, a) for j in stretched for a in range(3)
    ]
    skeleton = Skeleton(
        names,
        np.array(parents, np.int32),
        rest.offsets[0],
        *rig.tips(tree, nodes, parents, metres),
        Pose(*(part[0] for part in rest[:3])),
        FileSpace(metres, file=stem),
        rig.vrm_roles(asset, nodes),
        Model(builder.glb(), metres, tuple(nodes), tuple(dials), bool(moving)),
    )
    if skeleton.size < 1e-6:  # a prop has one joint, and takes its size from its mesh
        tip = np.array([[0, 0, meshes.extent(skeleton).max()]], np.float32)
        skeleton = replace(skeleton, tip_parents=np.zeros(1, np.int32), tip_offsets=tip)
    clips, small = [], 1e-5 * max(float(np.abs(rest.offsets).max()), 1e-3)
    for number, (name, tracks, fps, (root, rotations, offsets), scales) in enumerate(
        sampled, start=1
    ):
        values = np.zeros((len(root), len(dials)))
        for column, (_, _, node, index) in enumerate(shapes):
            if (node, "weights") in tracks:
                values[:, column] = (
                    tracks[node, "weights"][:, index] - shape_weights(asset, node)[index]
                )
        values[:, len(shapes) :] = (scales / rest_scales - 1)[:, stretched].reshape(len(root), -1)
        offsets = offsets[:1] if np.abs(offsets - offsets[0]).max() < small else offsets
        name = (
            " ".join(str(name).split())
            if name
            else stem
            if len(sampled) == 1
            else f"{stem} {number}"
        )
        clips.append(Clip(name, skeleton, fps, root, rotations, offsets, values))
    return [replace(clips[0], warnings=tuple(warnings)), *clips[1:]]


def from_bytes(data: bytes, name: str) -> list[Clip]:
    return _clips(Asset(data), name, 1.0)


def read(path: Path, overrides: Overrides) -> list[Clip]:
    """One clip for each animation, or one of a single frame if it has none."""
    with explained(path):
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            raise GltfError(f"it is not an ordinary file of up to {MAX_BYTES // 2**20} MB")
        asset, stem = Asset(path.read_bytes(), path.parent), files.printable(path.stem)
        clips = _clips(asset, stem, overrides.metres_per_unit or 1.0)
        assert clips[0].skeleton.model
        meshes.read(clips[0].skeleton.model)  # so that a fault in a mesh is named now
        if overrides.life_size and overrides.metres_per_unit is None:
            metres = survey.scale_for_stage(clips[0].skeleton, meshes.extent(clips[0].skeleton))
            clips = clips if metres == 1 else _clips(asset, stem, metres)
        return clips
