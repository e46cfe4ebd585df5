"""Write clips into a GLB, on their characters' own nodes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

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

    def tracks(
        self, clip: Clip, tolerance: float, metres_per_unit: float | None = None
    ) -> list[Track]:
        """The scene's units may differ from the character's own, which then is scaled."""
        metres, skeleton = metres_per_unit or self._model.metres_per_unit, clip.skeleton

        def points(tracks: list[Track]) -> Array:
            played = {(track.node, track.path): track.played() for track in tracks}
            world = rig.of_joints(self._tree.animated(played, clip.frames), self._model.nodes)
            return skeleton.points(*rig.to_poses(world, skeleton.parents.tolist(), metres)[0])

        every = list(self._channels(clip, metres))
        thin = thinning.thinned([t for t in every if t.moves] or every[:1], tolerance, points)
        return [track._replace(node=self._first + track.node) for track in thin]

    def _channels(self, clip: Clip, metres: float) -> Iterator[Track]:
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
        world = rig.to_matrices(clip, scales * model.metres_per_unit / metres, metres)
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
    character = Character(model, builder)
    for clip in clips:
        _animate(builder, clip.name, clip.fps * pace, character.tracks(clip, tolerance))
    return builder.glb()


def of_stage(clips: Sequence[Clip], shot: Shot, tolerance: float = 0.0, pace: float = 1.0) -> bytes:
    """A character for each clip, and a camera, all in one animation and in metres."""
    builder = Builder()
    tracks: list[Track] = []
    for clip in clips:
        assert clip.skeleton.model
        first = len(builder.roots)
        tracks += Character(clip.skeleton.model, builder).tracks(clip, tolerance, 1.0)
        # Without a node of its own over each, importers merge the rigs into one.
        builder.roots[first:] = [
            builder.add("nodes", {"name": clip.name, "children": builder.roots[first:]})
        ]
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
