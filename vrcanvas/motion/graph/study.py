"""One clip made ready to join a graph: on the graph's body, with its feet and its cuts found."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import floors, footlock, matching, mirror, travel
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import obstacle
from vrcanvas.motion.graph import cutting
from vrcanvas.motion.graph.graph import SourceClip
from vrcanvas.motion.splice import false_start

RATE = 60.0  # samples a second, at most
MOST_POINTS = 24
POSED_AT_ONCE = 4096  # samples, which bounds memory


class Given(NamedTuple):
    """A clip offered for a motion graph, with any cuts that the user made in it."""

    key: int
    clip: Clip
    cuts: tuple[float, ...] | None = None  # its user's, in seconds


class Samples(NamedTuple):
    """A clip's poses and foot contacts at sampled frames, for comparing with others."""

    frames: Array  # of the clip
    rate: float
    points: Array  # (samples, points, 3), in heights of the character
    weights: Array
    firm: Array  # (samples, feet): how firmly each is planted


class Study(NamedTuple):
    """What was found in one clip while preparing it for a motion graph."""

    source: SourceClip
    clip: Clip | None = None  # None if it is left out
    samples: Samples | None = None
    cuts: tuple[int, ...] = ()  # samples, with the first and the last
    fixed: bool = False  # they are its user's, and so are never moved or dropped
    skipped: float = 0.0  # seconds of false start
    closed: bool = False  # it is a whole cycle, so its start always follows its end


def isolated(clip: Clip, still: Clip, joints: tuple[int, ...]) -> Clip:
    """Only these joints move. The rest keep the first pose of `still`."""
    rest, moving = still[np.zeros(clip.frames, int)], list(joints)
    rest.rotations[:, moving] = clip.rotations[:, moving]
    return replace(rest, name=clip.name)


def _samples(clip: Clip, joints: tuple[int, ...]) -> Samples:
    skeleton, size = clip.skeleton, max(clip.skeleton.size, 1e-6)
    count = min(max(round(clip.duration * RATE) + 1, 3), clip.frames)
    frames = np.linspace(0, clip.frames - 1, count).round().astype(int)
    rate, weights = (count - 1) / clip.duration, matching.point_weights(clip)
    if joints:
        weights = weights * np.isin(skeleton.point_parents, joints) + 1e-12
    heaviest = np.argsort(-weights, kind="stable")[:MOST_POINTS]
    feet = [limb.ball for limb in skeleton.anatomy.feet] if skeleton.anatomy and not joints else []
    points, tracks = (
        np.empty((count, len(heaviest), 3), np.float32),
        np.empty((count, len(feet), 3)),
    )
    for first in range(0, count, POSED_AT_ONCE):
        part = slice(first, first + POSED_AT_ONCE)
        posed = clip[frames[part]].points()
        points[part], tracks[part] = posed[:, heaviest] / size, posed[:, feet]
    firm = np.zeros((count, max(len(feet), 2)), np.float32)
    for foot in range(len(feet)):
        firm[:, foot] = footlock.planted(tracks[:, foot], rate, size)
    return Samples(frames, rate, points, weights[heaviest] / weights[heaviest].sum(), firm)


def study(given: Given, like: Clip, mirrored: bool, joints: tuple[int, ...] = ()) -> list[Study]:
    """The clip, and its mirror image if asked. `joints` are those of a part of the body."""
    source = SourceClip(given.key, given.clip.name)
    if problem := obstacle(like, given.clip):
        return [Study(source._replace(left_out=problem))]
    skipped = false_start(given.clip)
    motion = replace(given.clip[skipped:], floor=given.clip.floor)
    stride = motion if joints else travel.as_stride(motion, like.fps)
    clip = floors.conformed(replace(stride, floor=motion.floor), like)
    if clip.frames < 3 or (clip.duration < cutting.SHORTEST and given.cuts is None):
        return [Study(source._replace(left_out="too short to be an action"))]
    lost, versions = skipped / given.clip.fps, [(source, clip)]
    if mirrored:
        image = source._replace(name=f"{source.name} mirrored", mirrored=True)
        versions.append((image, mirror.mirrored(clip)))
    found = []
    for version, motion in versions:
        motion = isolated(motion, like, joints) if joints else motion
        samples = _samples(motion, joints)
        last = len(samples.frames) - 1
        if given.cuts is None:
            inner = cutting.cuts(samples.points, samples.weights, samples.firm, samples.rate)
        else:
            inner = [round((at - lost) * samples.rate) for at in given.cuts]
        cuts = tuple(sorted({0, last, *(at for at in inner if 0 < at < last)}))
        found.append(
            Study(version, motion, samples, cuts, given.cuts is not None, lost, stride.loops)
        )
    return found
