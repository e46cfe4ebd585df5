"""One character's marks, made ready to play over any pose at any time."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vrcanvas.engine.act import Moment
from vrcanvas.instruments.sketch.bones import Bones
from vrcanvas.instruments.sketch.marks import Mark, TimeSpan
from vrcanvas.instruments.sketch.stride import WalkCycle
from vrcanvas.instruments.sketch.turning import turn_of
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import blending, ik, quaternions
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.followers import brought_along
from vrcanvas.motion.path import Path, evenly, lengths_along, places_along, rounded
from vrcanvas.motion.stance import Stance
from vrcanvas.motion.turns import multiply, row_of

EASE = 0.35  # seconds in which a swing or a walk begins and ends
ROUNDING = 0.12  # metres, at a path's corners
STEPS_RATE, MOST_STEPS_FRAMES = 30.0, 1800  # of the copy in which footfalls are found
CHAIN = 3  # joints that bend to follow an arrow, where there is no limb


class Tempo(NamedTuple):
    """How fast sketched motion plays."""

    period: float = 1.2  # of a swing, in seconds
    speed: float = 1.0  # along a path, in metres a second


class _Arrow(NamedTuple):
    mark: Mark
    bone: int
    span: TimeSpan | None
    axis: Array  # in the frame of its joint's parent
    ends: tuple[float, float]


@kernel
def _turn(rotations: Array, joint: int, axis: Array, angles: Array) -> None:
    for frame in range(len(rotations)):
        sin, cos = math.sin(angles[frame] / 2), math.cos(angles[frame] / 2)
        turn = multiply(
            (axis[0] * sin, axis[1] * sin, axis[2] * sin, cos), row_of(rotations[frame], joint)
        )
        for part in range(4):
            rotations[frame, joint, part] = turn[part]


@kernel
def _stand(root: Array, rotations: Array, stances: Array) -> None:
    """Carry each frame by its row of `stances`."""
    for frame in range(len(root)):
        x, y, heading = stances[frame, 0], stances[frame, 1], stances[frame, 2]
        sin, cos, a, b = math.sin(heading), math.cos(heading), root[frame, 0], root[frame, 1]
        root[frame, 0], root[frame, 1] = x + cos * a - sin * b, y + sin * a + cos * b
        _turn(rotations[frame : frame + 1], 0, np.array([0.0, 0.0, 1.0]), stances[frame, 2:])


def _eased(shares: Array) -> Array:
    shares = np.minimum(np.maximum(shares, 0.0), 1.0)
    return shares * shares * (3 - 2 * shares)


def path_of(mark: Mark) -> Path:
    points = mark.points[::-1, :2] if mark.flipped else mark.points[:, :2]
    if not mark.repeats:
        return Path.smooth(points, ROUNDING)
    # Smoothed as three laps, the middle one has no corner where it closes.
    count = min(max(round(6 * lengths_along(points)[-1] / ROUNDING), 48), 2000)
    lap = evenly(np.vstack([points, points[:1]]), count + 1)[:-1]
    laps = Path.through(rounded(np.tile(lap, (3, 1)), 9.0))
    middle_lap = slice(count, 2 * count + 1)
    return Path(
        laps.points[middle_lap],
        laps.along[middle_lap] - laps.along[count],
        laps.headings[middle_lap],
    )


class Score:
    """Plays one character's sketched marks as motion over a pose."""

    def __init__(
        self,
        bones: Bones,
        marks: list[tuple[Mark, TimeSpan | None]],
        tempo: Tempo,
        stride: WalkCycle | None,
    ) -> None:
        """Each mark has its slot, or none if it plays throughout."""
        self.bones, self._tempo, self._stride = bones, tempo, stride
        self._arrows: list[_Arrow] = []
        self.path: Path | None = None
        self._closed, self._travel = False, TimeSpan(0.0, 0.0)
        ends = [span.end for _, span in marks if span]
        for mark, span in marks:
            if span and span.muted:
                continue
            if mark.kind == "path":
                self.path, self._closed = path_of(mark), mark.repeats
                self._travel = span or TimeSpan(0.0, self.path.length / tempo.speed)
                ends += [] if mark.repeats else [self._travel.end]
            elif (bone := bones.named(mark.joint)) is not None:
                turn, parent = (
                    turn_of(mark, bones, bone),
                    bones.pose.skeleton.parents[bones.joints[bone]],
                )
                above = bones.turns[parent] if parent >= 0 else quaternions.IDENTITY
                axis = quaternions.rotate(quaternions.inverse(above), turn.axis)
                self._arrows.append(_Arrow(mark, bone, span, axis, (turn.tail, turn.tip)))
        self.end: float | None = max(ends, default=None)  # None if it only goes round and round

    @property
    def lap(self) -> float | None:
        """Seconds round its closed path."""
        return self._travel.seconds if self._closed else None

    @cached_property
    def _journey(self) -> Clip:
        """Once along its path, at a rate that shows each step."""
        seconds = self._travel.end
        times = np.linspace(0, seconds, min(round(seconds * STEPS_RATE) + 2, MOST_STEPS_FRAMES))
        still = self.bones.pose[np.zeros(len(times), int)]
        return replace(self.over(still, times), fps=(len(times) - 1) / seconds)

    def moment(self, time: float) -> Moment | None:
        """Where it has got to on its path, so that its steps can be put on the scenery."""
        if self.path is None:
            return None
        start, seconds, _ = self._travel
        time = start + (time - start) % seconds if self._closed and time > start else time
        clip = self._journey
        return Moment(clip, (0, clip.frames - 1), min(time, clip.duration), Stance(), 0.0)

    def _progress(self, arrow: _Arrow, times: Array) -> tuple[Array, Array | float]:
        """The share of the way from its tail to its tip, and how strongly that applies."""
        span, period = arrow.span, self._tempo.period
        if not arrow.mark.repeats:
            assert span
            return _eased((times - span.start) / span.seconds), 1.0
        if span is None and self.path and not self._closed:  # legs stop as the path ends
            span = self._travel
        if whole := span.seconds if span else self.lap:
            period = whole / max(round(whole / period), 1)
        since, way = times - (span.start if span else 0.0), -0.5 if arrow.mark.flipped else 0.5
        swing = 0.5 + way * np.sin(since * (math.tau / period))
        return swing, _eased(np.minimum(since, span.seconds - since) / EASE) if span else 1.0

    def _walked(self, clip: Clip, times: Array) -> tuple[Clip, Array]:
        """The pose with any walk from the library, and each frame's stance on the path."""
        path, (start, seconds, _) = self.path, self._travel
        assert path
        shares = np.maximum(times - start, 0) / seconds
        along = (shares % 1 if self._closed else np.minimum(shares, 1)) * path.length
        stances = np.column_stack([path.at(along), path.heading(along)])
        if self._stride is None:
            return clip, stances
        stances[:, 2] -= self._stride.way
        cycles = path.length / self._stride.metres
        cycles = max(round(cycles), 1) if self._closed else cycles
        walk = self._stride.clip
        walk = walk.sampled(along / path.length * cycles % 1 * (walk.frames - 1))
        if not self._closed:
            share, rotations = (
                _eased(np.minimum(shares, 1 - shares) * seconds / EASE),
                walk.rotations.copy(),
            )
            blending.blend_rotations(clip.rotations, walk.rotations, share, rotations)
            offsets = clip.offsets + share[:, None, None] * (walk.offsets - clip.offsets)
            root = clip.root + share[:, None] * (walk.root - clip.root)
            walk = walk.with_frames(root, rotations, offsets)
        return clip.with_frames(walk.root, walk.rotations, walk.offsets), stances

    def over(self, base: Clip, times: Array) -> Clip:
        """`base` has a frame for each time, on the same skeleton."""
        stances = np.array([base.stance(frame) for frame in range(base.frames)])
        clip = base.with_frames(
            base.root - stances * (1, 1, 0), base.rotations.copy(), base.offsets
        )
        _stand(clip.root, clip.rotations, stances * (0, 0, -1))
        if self.path:
            clip, stances = self._walked(clip, times)
        turning = [arrow for arrow in self._arrows if arrow.mark.kind == "turn"]
        before = replace(clip, rotations=clip.rotations.copy()) if turning else clip
        for arrow in turning:
            (tail, tip), (share, strength) = arrow.ends, self._progress(arrow, times)
            angles = strength * (tail + share * (tip - tail))
            _turn(clip.rotations, self.bones.joints[arrow.bone], arrow.axis, angles)
        clip = brought_along(clip, before) if turning else clip
        for arrow in self._arrows:
            if arrow.mark.kind == "follow":
                clip = self._following(clip, arrow, times)
        _stand(clip.root, clip.rotations, stances)
        return clip

    def _following(self, clip: Clip, arrow: _Arrow, times: Array) -> Clip:
        bones, line, (share, strength) = self.bones, arrow.mark.points, self._progress(arrow, times)
        limb, point = bones.limb(arrow.bone), bones.points[arrow.bone]
        whole_limb = limb and bones.is_extremity(arrow.bone)
        gaps = np.linalg.norm(line[:, None] - bones.samples[arrow.bone], axis=2).min(axis=1)
        start = line[gaps.argmin() if arrow.mark.repeats else 0]
        moves = (places_along(line, np.linspace(0, 1, len(line)), share) - start).T * strength
        if limb and whole_limb:
            return ik.reach(clip, limb, clip.points()[:, limb.end] + moves.T)
        above = clip.skeleton.line_to(bones.joints[arrow.bone])
        joints = tuple((above[1:] or above)[-CHAIN:])
        return ik.bend(clip, joints, point, clip.points()[:, point] + moves.T)


def length_of(scores: Mapping[int, Score]) -> float | None:
    """Seconds until every character has finished, or None if they all go round and round."""
    return max((score.end for score in scores.values() if score.end is not None), default=None)
