"""The stage as a timed whole: everyone's motion in sync, and a camera for it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.engine.act import Act
from vrcanvas.engine.body import probe, without
from vrcanvas.engine.outfitter import enlargement
from vrcanvas.engine.scenery import Prop
from vrcanvas.errors import UserError
from vrcanvas.formats.gltf.cameras import CameraPath
from vrcanvas.formats.gltf.outfitting import Turnout
from vrcanvas.formats.gltf.staging import Growth
from vrcanvas.kernels import Array
from vrcanvas.motion import contacts, kinematics, quaternions
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.stance import Stance

HALF_HEIGHT = 0.25  # of the picture, one metre from the camera
LOOKING_DOWN = math.radians(9)
STEADY = 0.35  # seconds over which a following camera smooths its path
MOST_FRAMES = 216_000


class Tableau(NamedTuple):
    """The performers, props and cameras of the stage, on one timeline for filming or export."""

    performers: Sequence[tuple[Act, Stance]]  # the first is the one to follow
    props: Sequence[Prop] = ()
    camera: CameraPath | None = None  # with none, one is made that follows and frames them
    turnouts: Sequence[Turnout] = ()  # of the performers, if any has one
    other_cameras: Sequence[CameraPath] = ()  # that `camera` cuts between
    # These two are by places among the performers and then the props.
    names: Mapping[int, str] = {}  # that the user has given
    growths: Mapping[int, Growth] = {}

    @property
    def dressed(self) -> list[tuple[Turnout, Stance]]:
        """How each performer and then each prop is turned out, and their marks."""
        marks = [mark for _, mark in (*self.performers, *self.props)]
        return list(zip([*self.turnouts, *[Turnout()] * len(marks)], marks, strict=False))

    def placed(self, fps: float) -> list[Act]:
        """Performers and then props, each as long as the longest, on their marks and unscaled."""
        frames = frame_count(max(act.clip.duration for act, _ in self.performers), fps)
        acts = []
        for act, mark in (*self.performers, *self.props):
            clip = act.clip.sampled(np.arange(frames) * act.clip.fps / fps)
            clip = replace(clip.carried(mark.then(act.origin), -act.centre[2]), fps=fps)
            acts.append(replace(act, clip=clip, centre=(0.0, 0.0, 0.0), heading=0.0))
        return acts

    def to_frame(self, acts: Sequence[Act]) -> list[Act]:
        """Its placed acts, with the size and the outline that they have for a camera."""
        return [_as_seen(act, *dress) for act, dress in zip(acts, self.dressed, strict=True)]

    def cameras(self, acts: Sequence[Act], aspect: float) -> list[CameraPath]:
        """Of its placed acts. The first is live: as it was set or performed, or else following."""
        if self.camera is None:
            return [following(self.to_frame(acts)[: len(self.performers)], aspect)]
        return [path.shaped(aspect) for path in (self.camera, *self.other_cameras)]


def _as_seen(act: Act, turnout: Turnout, mark: Stance) -> Act:
    """Only its joints and its probes are changed, so it is not for drawing."""
    if turnout == Turnout():
        return act
    scale, clip = turnout.scale, act.clip
    root = scale * clip.root + enlargement(mark, scale).position
    carried = [np.insert(each.corners, 0, each.joint, axis=1) for each in turnout.accessories]
    probes = np.concatenate([without(act.body, turnout.hidden).probes, *carried])
    return replace(
        act,
        clip=clip.with_frames(root, clip.rotations, scale * clip.offsets),
        body=replace(act.body, probes=probes * (1, scale, scale, scale)),
    )


def frame_count(seconds: float, fps: float) -> int:
    if (frames := int(seconds * fps + 1e-6) + 1) > MOST_FRAMES:
        problem = f"that is {frames:,} frames, and the limit is {MOST_FRAMES:,}"
        raise UserError(f"{problem}; use a lower rate")
    return frames


def _flesh(act: Act, clip: Clip) -> Array:
    return probe(
        act.body,
        *kinematics.world_transforms(
            clip.skeleton.parents, clip.offsets, clip.root, clip.rotations
        ),
    )


def following(acts: Sequence[Act], aspect: float, moments: Sequence[int] = ()) -> CameraPath:
    """It keeps the first act in the middle, from far enough to take in all where they begin.

    If only some frames are wanted, it frames those `moments` alone.
    """
    clip, anatomy = acts[0].clip, acts[0].clip.skeleton.anatomy
    path = clip.world_positions()[:, anatomy.pelvis if anatomy else 0] * (1, 1, 0)
    margin = round(3 * STEADY * clip.fps) + 1
    padded = np.pad(path, ((margin, margin), (0, 0)), "reflect", reflect_type="odd")
    path = contacts.smooth(padded, STEADY * clip.fps)[margin:-margin]
    frames = (
        np.array(moments)
        if moments
        else np.linspace(0, clip.frames - 1, min(clip.frames, 120)).round().astype(int)
    )
    seen = [(_flesh(acts[0], clip[frames]) - path[frames, None]).reshape(-1, 3)]
    seen += [_flesh(act, act.clip[:1])[0] - path[0] for act in acts[1:]]
    points, turn = np.concatenate(seen), space.about(space.RIGHT, -LOOKING_DOWN)
    middle = max(float(points[:, 2].max()), 0.1) / 2
    x, y, z = quaternions.rotate(np.array(space.inverse(turn)), points - (0, 0, middle)).T
    reach = np.maximum(np.abs(z), np.abs(x) / aspect) / HALF_HEIGHT
    back = space.scaled(space.rotate(turn, space.FORWARD), -float((1.15 * reach - y).max()))
    places = path + np.add(back, (0, 0, middle))
    return CameraPath(
        places, np.tile(turn, (clip.frames, 1)), clip.fps, (HALF_HEIGHT * aspect, HALF_HEIGHT)
    )


def fixed(like: CameraPath, place: space.Vector, target: space.Vector) -> CameraPath:
    turn, frames = space.looking(space.subtract(target, place)), len(like.places)
    return like._replace(places=np.tile(place, (frames, 1)), turns=np.tile(turn, (frames, 1)))


def key_frames(clip: Clip, count: int) -> list[int]:
    """The frames that tell most: each is the least like a blend of the two chosen round it."""
    frames = np.linspace(0, clip.frames - 1, min(clip.frames, 2000)).round().astype(int)
    points = clip[frames].points()
    poses = (points - points.mean(axis=1, keepdims=True) * (1, 1, 0)).reshape(len(frames), -1)
    chosen, steps = {0, len(frames) - 1}, np.arange(len(frames))
    while len(chosen) < min(count, len(frames)):
        keys = sorted(chosen)
        guess = np.column_stack([np.interp(steps, keys, column) for column in poses[keys].T])
        errors = np.linalg.norm(poses - guess, axis=1) + 1e-6 * np.abs(steps[:, None] - keys).min(
            axis=1
        )
        errors[keys] = -1
        chosen.add(int(errors.argmax()))
    return frames[sorted(chosen)].tolist()[:count]
