"""A motion: one pose of a skeleton for each frame."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from vrcanvas.errors import UserError
from vrcanvas.kernels import Array
from vrcanvas.motion import blending, kinematics
from vrcanvas.motion.skeleton import MorphChannel, Pose, Skeleton
from vrcanvas.motion.stance import Stance

MAX_JOINT_FRAMES = 40_000_000  # joints × frames, which bounds memory
_AT_REST = np.zeros((0, 0), np.float32)


@dataclass(frozen=True, eq=False, repr=False)
class Authored:
    """The animation that a clip's frames were sampled from, so that it can go out as it came in."""

    data: bytes  # which only its format's reader and writer understand
    details: tuple[str, ...] = ()  # in words, what it has that frames cannot hold


@dataclass(frozen=True, eq=False, repr=False)
class Clip:
    """Its arrays are C-contiguous and are never changed: every edit makes a new clip."""

    name: str
    skeleton: Skeleton
    fps: float
    root: Array  # (frames, 3) float64
    rotations: Array  # (frames, joints, 4) float32
    offsets: Array  # (frames, joints, 3) float32 where joints slide, else (1, joints, 3)
    morphs: Array = field(default_factory=lambda: _AT_REST)  # (frames, morphs) float32
    leads_with_rest: bool = False  # its file began with the rest pose, which is not played
    warnings: tuple[str, ...] = ()
    loops: bool = False  # it was made to carry on from its own end, or cut from such a clip
    placed: bool = False  # its origin is a performer's mark, and its heights include the scenery
    floor: float | None = None  # the height of the one that it was made on; None to have it guessed
    authored: Authored | None = None  # kept through every edit that leaves its timing alone
    lost: tuple[str, ...] = ()  # in words, what its file had that edits could not carry along
    baked: tuple[str, ...] = ()  # the names of the joints whose springs are in its frames already

    def __post_init__(self) -> None:
        # One layout for every clip means that no kernel is ever compiled twice.
        for name, kind in (("root", "d"), ("rotations", "f"), ("offsets", "f")):
            array = getattr(self, name)
            if not (array.dtype.char == kind and array.flags.carray):
                object.__setattr__(self, name, np.require(array, kind, ("C", "A", "W")))
        shape = (len(self.root), len(self.skeleton.morphs))
        if self.morphs.shape != shape:
            object.__setattr__(self, "morphs", np.zeros(shape, np.float32))
        elif self.morphs.dtype.char != "f":
            object.__setattr__(self, "morphs", self.morphs.astype(np.float32))

    def __repr__(self) -> str:
        return f"<Clip {self.name!r}: {self.frames} frames at {self.fps:g} fps>"

    @property
    def frames(self) -> int:
        return len(self.root)

    @property
    def duration(self) -> float:
        """Seconds from the first frame to the last."""
        return (len(self.root) - 1) / self.fps

    def world_positions(self) -> Array:
        """Every joint at every frame, (frames, joints, 3), in metres with Z up."""
        out = np.empty((*self.rotations.shape[:2], 3), np.float32)
        parents = self.skeleton.parents
        kinematics.fill_positions(parents, self.offsets, self.root, self.rotations, out)
        return out

    def points(self) -> Array:
        """Joints and tips at every frame, (frames, points, 3)."""
        return self.skeleton.points(self.root, self.rotations, self.offsets)

    def points_on_line(self, points: tuple[int, ...]) -> Array:
        """The places (points, frames, 3) of some on the way to the last, found without the rest."""
        line = self.skeleton.line_to(points[-1])
        offsets, rotations = self.along(line)
        parents, places = (
            np.arange(-1, len(line) - 1, dtype=np.int32),
            np.empty((self.frames, len(line), 3)),
        )
        kinematics.fill_positions(parents, offsets, self.root, rotations, places)
        return places.swapaxes(0, 1)[list(map(line.index, points))]

    def along(self, line: list[int]) -> tuple[Array, Array]:
        """The offsets and rotations of a line of points. A tip at its end is lent a joint."""
        count = len(self.skeleton.names)
        joints = [point if point < count else 0 for point in line]
        offsets = self.offsets.take(joints, axis=1)
        if line[-1] >= count:
            offsets[:, -1] = self.skeleton.tip_offsets[line[-1] - count]
        return offsets, self.rotations.take(joints, axis=1)

    @property
    def title(self) -> str:
        """Its name, after its character's if that is another."""
        owner = self.skeleton.space.file if self.skeleton.model else ""
        return f"{owner} ({self.name})" if owner and owner != self.name else self.name

    def pose(self, frame: int) -> Pose:
        offsets = self.offsets[min(frame, len(self.offsets) - 1)]
        return Pose(self.root[frame].copy(), self.rotations[frame].copy(), offsets.copy())

    def with_frames(
        self, root: Array, rotations: Array, offsets: Array, morphs: Array | None = None
    ) -> Clip:
        """New motion for the same skeleton, without what was true only of the old.

        Unless others are given, it keeps its morphs if it has as many frames, and else rests them.
        """
        morphs = self.morphs if morphs is None else morphs
        if len(root) != self.frames:
            return self._retimed(root, rotations, offsets, morphs)
        motion = (root, rotations, offsets, morphs)
        kept: dict[str, Any] = {"authored": self.authored, "lost": self.lost, "baked": self.baked}
        return Clip(self.name, self.skeleton, self.fps, *motion, **kept)

    @property
    def beyond_frames(self) -> tuple[str, ...]:
        """In words, all that its file had and its frames do not."""
        return (*self.lost, *self.authored.details) if self.authored else self.lost

    def _retimed(self, root: Array, rotations: Array, offsets: Array, morphs: Array) -> Clip:
        motion = (root, rotations, offsets, morphs)
        return Clip(
            self.name, self.skeleton, self.fps, *motion, lost=self.beyond_frames, baked=self.baked
        )

    def __getitem__(self, frames: slice | Array) -> Clip:
        offsets = self.offsets if len(self.offsets) == 1 else self.offsets[frames]
        in_order = isinstance(frames, slice) and frames.step in (None, 1)
        make = self.with_frames if in_order else self._retimed
        return make(self.root[frames], self.rotations[frames], offsets, self.morphs[frames])

    def spread(self, most: int) -> Clip:
        """At most this many frames, evenly spaced: enough to judge a clip of any length by."""
        return self[np.linspace(0, self.frames - 1, min(most, self.frames)).round().astype(int)]

    def sampled(self, frames: Array) -> Clip:
        """The poses at fractional frame numbers."""
        count, joints = len(frames), len(self.skeleton.names)
        root, rotations = np.empty((count, 3)), np.empty((count, joints, 4), np.float32)
        offsets = np.empty((count if len(self.offsets) > 1 else 1, joints, 3), np.float32)
        at = np.ascontiguousarray(frames, float)
        blending.sample(self.root, self.rotations, self.offsets, at, root, rotations, offsets)
        return self._retimed(root, rotations, offsets, self.morphs_at(at))

    def moving_morphs(self) -> list[MorphChannel]:
        """Those that are not always at rest."""
        return [self.skeleton.morphs[column] for column in np.flatnonzero(self.morphs.any(axis=0))]

    def morphs_at(self, frames: Array) -> Array:
        frames = np.clip(frames, 0, self.frames - 1)
        before = frames.astype(int)
        a, b = self.morphs[before], self.morphs[np.minimum(before + 1, self.frames - 1)]
        return a + (frames - before)[:, None] * (b - a)

    def at_rate(self, fps: float, to_the_end: bool = False) -> Clip:
        """If its end falls between two frames, `to_the_end` gives the last pose one more."""
        if fps == self.fps:
            return self
        count = int(self.duration * fps + 1e-6) + 1
        if to_the_end and self.duration * fps - (count - 1) > 1e-3:
            count += 1
        if count * len(self.skeleton.names) > MAX_JOINT_FRAMES:
            size = f"{self.duration:.0f} s at {fps:g} fps would be {count:,} frames"
            raise UserError(f"{self.name}: {size}; check its frame time, or use a part of it")
        sampled = self.sampled(np.minimum(np.arange(count) * (self.fps / fps), self.frames - 1))
        return replace(sampled, fps=fps, authored=self.authored, lost=self.lost)

    def moved(self, heading: float, shift: Array) -> Clip:
        """Turned about the world's Z axis by `heading` radians, then shifted."""
        sin, cos = math.sin(heading / 2), math.cos(heading / 2)
        turning = [[cos, sin, 0, 0], [-sin, cos, 0, 0], [0, 0, cos, -sin], [0, 0, sin, cos]]
        rotations = self.rotations.copy()
        rotations[:, 0] = rotations[:, 0] @ np.array(turning)
        sin, cos = math.sin(heading), math.cos(heading)
        root = self.root @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) + shift
        return self.with_frames(root, rotations, self.offsets)

    def stance(self, frame: int) -> Stance:
        x, y, _ = self.root[frame].tolist()
        return Stance(x, y, self.skeleton.heading(self.rotations[frame]))

    def carried(self, by: Stance, rise: float = 0.0) -> Clip:
        return self.moved(by.heading, np.array([by.x, by.y, rise]))

    def standing_at(self, stance: Stance, frame: int = 0, rise: float = 0.0) -> Clip:
        """Moved over the ground so that one frame has this stance."""
        return self.carried(stance.then(self.stance(frame).inverse()), rise)


def posed(name: str, skeleton: Skeleton, pose: Pose, fps: float = 60.0) -> Clip:
    """A clip of one frame."""
    return Clip(name, skeleton, fps, pose.root[None], pose.rotations[None], pose.offsets[None])


def concatenate(clips: list[Clip]) -> Clip:
    """Clips of one skeleton and rate, end to end as they are."""
    clips = [clip for clip in clips if clip.frames]
    offsets = clips[0].offsets
    if any(len(clip.offsets) > 1 or not np.array_equal(clip.offsets, offsets) for clip in clips):
        each = [np.broadcast_to(c.offsets, (c.frames, *offsets.shape[1:])) for c in clips]
        offsets = np.concatenate(each)
    root, rotations, morphs = (
        np.concatenate([getattr(clip, name) for clip in clips])
        for name in ("root", "rotations", "morphs")
    )
    joined = clips[0].with_frames(root, rotations, offsets, morphs)
    if len(clips) == 1:
        return joined
    lost = dict.fromkeys(detail for clip in clips for detail in clip.beyond_frames)
    return replace(joined, lost=tuple(lost)) if lost else joined
