"""Write clips into a GLB, on their characters' own nodes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from vrcanvas import files
from vrcanvas.formats.gltf import rig, thinning
from vrcanvas.formats.gltf.asset import Asset, Json
from vrcanvas.formats.gltf.builder import Builder
from vrcanvas.formats.gltf.meshes import shape_weights
from vrcanvas.formats.gltf.nodes import Tree, decompose
from vrcanvas.formats.gltf.repack import repack
from vrcanvas.formats.gltf.thinning import Track
from vrcanvas.kernels import Array
from vrcanvas.motion import quaternions
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import SCENE, Model


class Shot(NamedTuple):
    """A camera that looks along its own +Y, with a place and a turn for each frame."""

    places: Array
    turns: Array
    fps: float
    half_view: tuple[float, float]


def _one_way(turns: Array, near: Array) -> Array:
    """Each quaternion on the side of the one before, so that no curve flips."""
    flips = (turns * np.concatenate([near[None], turns[:-1]])).sum(axis=1) < 0
    return turns * np.where(np.cumsum(flips) % 2, -1, 1)[:, None]


class Character:
    """A model that has been copied into a builder."""

    def __init__(self, model: Model, builder: Builder) -> None:
        self._model, self._asset = model, Asset(model.glb)
        self._tree, self._first = Tree(self._asset), builder.count("nodes")
        repack(self._asset, self._tree, builder)

    def tracks(self, clips: Sequence[Clip], tolerance: float) -> list[list[Track]]:
        """What any of the clips moves is keyed in all, or it would keep another clip's pose."""
        every = [list(self._channels(clip)) for clip in clips]
        moving = {track[:2] for tracks in every for track in tracks if track.moves}
        found = []
        for clip, tracks in zip(clips, every, strict=True):
            tracks = [track for track in tracks if track[:2] in moving] or tracks[:1]
            tracks = thinning.thinned(tracks, tolerance, partial(self._points, clip))
            found.append([track._replace(node=self._first + track.node) for track in tracks])
        return found

    def _points(self, clip: Clip, tracks: list[Track]) -> Array:
        played, model = {(track.node, track.path): track.played() for track in tracks}, self._model
        world = rig.of_joints(self._tree.animated(played, clip.frames), model.nodes)
        parents = clip.skeleton.parents.tolist()
        return clip.skeleton.points(*rig.to_poses(world, parents, model.metres_per_unit)[0])

    def _channels(self, clip: Clip) -> Iterator[Track]:
        metres = self._model.metres_per_unit
        model, tree, skeleton = self._model, self._tree, clip.skeleton
        scales = np.repeat(
            decompose(rig.of_joints(tree.rest, model.nodes))[2][None], clip.frames, axis=0
        )
        shapes: dict[int, Array] = {}
        for (_, kind, owner, index), values in zip(model.dials, clip.dials.T, strict=True):
            if kind == "scale":
                scales[:, owner, index] *= 1 + values
            else:
                resting = np.tile(shape_weights(self._asset, owner), (clip.frames, 1))
                shapes.setdefault(owner, resting)[:, index] += values
        world = rig.to_matrices(clip, scales, metres)
        reach = np.zeros(len(skeleton.names))
        for joint in range(len(reach) - 1, 0, -1):
            bone = float(np.linalg.norm(clip.offsets[:, joint], axis=1).max())
            reach[skeleton.parents[joint]] = max(
                reach[skeleton.parents[joint]], reach[joint] + bone
            )
        reach += 0.1 * skeleton.size  # for the flesh beyond the last joint
        for joint, node in enumerate(model.nodes):
            if node == SCENE:
                continue
            parent = tree.parents[node]
            above = (
                np.eye(4)
                if parent < 0
                else world[skeleton.parents[joint]]
                if joint
                else tree.rest[parent]
            )
            places, turns, sizes = decompose(np.linalg.inv(above) @ world[joint])
            stretch = metres * float(np.linalg.norm(above[..., :3, :3], axis=-2).max())
            turns = _one_way(turns, tree.rotations[node])
            yield Track(node, "translation", places, tree.translations[node], stretch)
            yield Track(node, "rotation", turns, tree.rotations[node], reach[joint])
            size = max(float(np.abs(tree.scales[node]).min()), 1e-6)
            yield Track(node, "scale", sizes, tree.scales[node], reach[joint] / size)
        for node, weights in shapes.items():
            yield Track(
                node,
                "weights",
                weights,
                np.array(shape_weights(self._asset, node)),
                0.0,
            )


def _animate(builder: Builder, name: str, fps: float, tracks: list[Track]) -> None:
    animation: Json = {"name": name, "channels": [], "samplers": [], "extras": {"fps": fps}}
    inputs: dict[bytes, int] = {}
    for track in tracks:
        keys, width = track.keys, 1 if track.path == "weights" else track.values.shape[1]
        if keys.tobytes() not in inputs:
            inputs[keys.tobytes()] = builder.accessor(keys[:, None] / fps, bounded=True)
        output = builder.accessor(track.values[keys].reshape(-1, width))
        target = {"node": track.node, "path": track.path}
        animation["channels"].append({"sampler": len(animation["samplers"]), "target": target})
        animation["samplers"].append({"input": inputs[keys.tobytes()], "output": output})
    if tracks:
        builder.add("animations", animation)


def of_clips(clips: Sequence[Clip], tolerance: float = 0.0, pace: float = 1.0) -> bytes:
    """Clips of one modelled skeleton, each an animation. No joint is off by over `tolerance`."""
    builder, model = Builder(), clips[0].skeleton.model
    assert model
    taken: set[str] = set()
    for clip, tracks in zip(clips, Character(model, builder).tracks(clips, tolerance), strict=True):
        taken.add(name := files.unused(clip.name, taken))
        _animate(builder, name, clip.fps * pace, tracks)
    return builder.glb()


def _group(builder: Builder, clip: Clip, tolerance: float) -> list[Track]:
    """A character under a node of its own, without which importers merge rigs into one."""
    model, first, holder = clip.skeleton.model, len(builder.roots), np.eye(4)[None]
    assert model
    if model.nodes[0] == SCENE:  # as for a prop, no node of its own carries all of it
        holder = rig.to_matrices(clip, np.ones(3), 1.0)[0]
        rotations = clip.rotations.copy()
        rotations[:, 0] = quaternions.IDENTITY
        clip = replace(clip, root=0 * clip.root, rotations=rotations)
    (tracks,), (places, turns, _) = (
        Character(model, builder).tracks([clip], tolerance),
        decompose(holder),
    )
    node = {"name": clip.skeleton.space.file or clip.name, "children": builder.roots[first:]}
    node |= {"translation": places[0].tolist(), "rotation": turns[0].tolist()}
    builder.roots[first:] = [
        number := builder.add("nodes", node | {"scale": [model.metres_per_unit] * 3})
    ]
    own = (
        Track(number, "translation", places, places[0], 1.0),
        Track(number, "rotation", _one_way(turns, turns[0]), turns[0], 1.0),
    )
    return tracks + [track for track in own if track.moves]


def of_stage(clips: Sequence[Clip], shot: Shot, tolerance: float = 0.0, pace: float = 1.0) -> bytes:
    """A character for each clip, and a camera, all in one animation and in metres."""
    builder = Builder()
    tracks = [track for clip in clips for track in _group(builder, clip, tolerance)]
    lens = {"yfov": 2 * float(np.arctan(shot.half_view[1])), "znear": 0.05, "zfar": 200}
    lens["aspectRatio"] = shot.half_view[0] / shot.half_view[1]
    camera = builder.add("cameras", {"type": "perspective", "perspective": lens})
    # Our +Y is glTF's −Z, which is where its cameras look.
    places, turns = (
        shot.places @ rig.TO_OURS,
        np.column_stack([shot.turns[:, :3] @ rig.TO_OURS, shot.turns[:, 3]]),
    )
    turns = _one_way(quaternions.unit(turns), turns[0])
    node = {
        "name": "Camera",
        "camera": camera,
        "translation": places[0].tolist(),
        "rotation": turns[0].tolist(),
    }
    builder.roots.append(number := builder.add("nodes", node))
    tracks += [
        thinning.within(Track(number, "translation", places, places[0], 1.0), tolerance),
        thinning.within(Track(number, "rotation", turns, turns[0], 5.0), tolerance),
    ]
    _animate(builder, "stage", shot.fps * pace, tracks)
    return builder.glb()
