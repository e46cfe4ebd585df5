"""Plays one stretch of motion after another, and can leave any at any moment without a pop.

What differs at a change, in pose and in speed, is kept and faded out, as in Bollo's
"Inertialization: High-Performance Animation Transitions in Gears of War".
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import quaternions, slots
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.stance import Stance
from vrcanvas.motion.turns import inverse, multiply, row_of, slerp

SHORTEST, LONGEST = 0.3, 0.6  # seconds in which a difference of pose fades
MOMENTUM = 0.2  # and one of speed
SKID = 0.1  # and in which a body that is stopped in mid-stride comes to a halt
SEAM = 2e-3  # radians and metres, within which two poses are the same
INSTANT = 1 / 60  # over which speeds are measured
SHUFFLE, LIFT = 0.05, 0.035  # in heights: a foot that must go farther is lifted, by this at most


class Move(NamedTuple):
    """A range of a clip's frames for a player to play."""

    clip: Clip
    first: int
    last: int
    anchored: bool = False  # the clip's origin goes where the character stands, not its first frame


@kernel
def _pose(
    root: Array, rotations: Array, offsets: Array, frame: float, shift: Array, gap: Array
) -> Array:
    """As slots, carried by `shift` (a stance), with `gap` (joints, 6) added."""
    a = int(frame)
    b, share = min(a + 1, len(root) - 1), frame - a
    pose = np.empty((rotations.shape[1], 7), np.float32)
    before, after = offsets[min(a, len(offsets) - 1)], offsets[min(b, len(offsets) - 1)]
    for joint in range(len(pose)):
        turn = slerp(row_of(rotations[a], joint), row_of(rotations[b], joint), share)
        place = pose[joint, 4:]
        for axis in range(3):
            place[axis] = before[joint, axis] + share * (after[joint, axis] - before[joint, axis])
        if joint == 0:
            at = root[a] + share * (root[b] - root[a])
            sin, cos = math.sin(shift[2]), math.cos(shift[2])
            place[0] = shift[0] + cos * at[0] - sin * at[1]
            place[1], place[2] = shift[1] + sin * at[0] + cos * at[1], at[2]
            turn = multiply((0.0, 0.0, math.sin(shift[2] / 2), math.cos(shift[2] / 2)), turn)
        x, y, z = gap[joint, 0], gap[joint, 1], gap[joint, 2]
        angle = math.sqrt(x * x + y * y + z * z) + 1e-12
        scale = math.sin(angle / 2) / angle
        turn = multiply((x * scale, y * scale, z * scale, math.cos(angle / 2)), turn)
        pose[joint, 0], pose[joint, 1], pose[joint, 2], pose[joint, 3] = turn
        for axis in range(3):
            place[axis] += gap[joint, 3 + axis]
    return pose


@kernel
def _gap(a: Array, b: Array) -> Array:
    """From one pose to another (joints, 6): a turn as a vector, and a move."""
    gap = np.empty((len(a), 6))
    for joint in range(len(a)):
        x, y, z, w = multiply(row_of(b, joint), inverse(row_of(a, joint)))
        sin = math.sqrt(x * x + y * y + z * z) + 1e-12
        scale = math.copysign(2 * math.atan2(sin, abs(w)) / sin, w)
        gap[joint, 0], gap[joint, 1], gap[joint, 2] = x * scale, y * scale, z * scale
        for axis in range(3):
            gap[joint, 3 + axis] = b[joint, 4 + axis] - a[joint, 4 + axis]
    return gap


class _Change(NamedTuple):
    at: float  # on the player's clock
    seconds: float
    gap: Array
    speed: Array
    step: Array  # a gap that swells and goes again, to lift a foot
    skid: Array  # a gap that closes as the body halts, so that it never has to come back


def _lifting(clip: Clip, pose: Array, heading: float, lifts: list[float]) -> Array:
    """The gap that folds each leg, to raise its foot by so many metres. IK could flip a knee."""
    skeleton, gap = clip.skeleton, np.zeros((len(pose), 6))
    assert skeleton.anatomy
    if max(lifts) <= 0:
        return gap
    turns = slots.in_world(skeleton.parents, pose)[:, slots.TURN]
    lefts = quaternions.rotate(
        quaternions.inverse(turns), (math.cos(heading), math.sin(heading), 0)
    )
    for leg, lift in zip(skeleton.anatomy.legs, lifts, strict=False):
        if lift > 0 and leg.end < len(pose) and not skeleton.anatomy.on_all_fours:
            angle = math.acos(1 - lift / skeleton.anatomy.leg_length)
            for joint, share in zip(leg[:3], (-1, 2, -1), strict=True):
                gap[joint, :3] = share * angle * lefts[skeleton.parents[joint]]
    return gap


class GraphPlayer:
    """Plays moves one after another, smoothing over each change."""

    def __init__(self, move: Move, stance: Stance) -> None:
        self.move, self.frame, self._clock = move, float(move.first), 0.0
        self.shift = self._placing(move, stance)
        self._none = np.zeros((len(move.clip.skeleton.names), 6))
        self._change = _Change(-LONGEST, LONGEST, *[self._none] * 4)

    @staticmethod
    def _placing(move: Move, stance: Stance) -> Stance:
        return stance if move.anchored else stance.then(move.clip.stance(move.first).inverse())

    @property
    def stance(self) -> Stance:
        clip, before = self.move.clip, int(self.frame)
        x, y, heading = clip.stance(before)
        if share := self.frame - before:
            dx, dy, _ = (share * (clip.root[before + 1] - clip.root[before])).tolist()
            x, y = x + dx, y + dy
        return self.shift.then(Stance(x, y, heading))

    @property
    def ending(self) -> Stance:
        return self.shift.then(self.move.clip.stance(self.move.last))

    @property
    def left(self) -> float:
        """Seconds of its move."""
        return (self.move.last - self.frame) / self.move.clip.fps

    @property
    def settled(self) -> bool:
        return self._clock - self._change.at >= self._change.seconds

    def advance(self, seconds: float) -> float:
        """Returns the time that its move was too short for, which has not passed."""
        played = min(seconds, self.left) if self.move.last > self.move.first else seconds
        self.frame = min(self.frame + played * self.move.clip.fps, self.move.last)
        self._clock += played
        return seconds - played

    def turn(self, radians: float) -> None:
        here = self.stance
        turned = here._replace(heading=here.heading + radians)
        self.shift = turned.then(here.inverse()).then(self.shift)

    def _slots(self, frame: float, gap: Array) -> Array:
        clip, first, last, _ = self.move
        frame, shift = float(min(max(frame, first), last)), np.array(self.shift, float)
        return _pose(clip.root, clip.rotations, clip.offsets, frame, shift, gap)

    def _faded(self, clock: float) -> Array:
        at, seconds, gap, speed, step, skid = self._change
        if (age := clock - at) >= seconds:
            return self._none
        share = max(age, 0) / seconds
        kept = 1 - share * share * (3 - 2 * share)
        carried = age * max(1 - age / MOMENTUM, 0) ** 2
        lifted, skidding = math.sin(math.pi * share) ** 2, max(1 - age / SKID, 0) ** 3
        return kept * gap + carried * speed + lifted * step + skidding * skid

    def _velocity(self, ahead: bool) -> Array:
        """Of the move alone."""
        step = INSTANT * self.move.clip.fps
        ahead = ahead or self.frame - step < self.move.first
        a, b = (self.frame, self.frame + step) if ahead else (self.frame - step, self.frame)
        return _gap(self._slots(a, self._none), self._slots(b, self._none)) / INSTANT

    def hold(self) -> None:
        """Come to rest at the end of the move."""
        if self.move.last > self.move.first:
            self.go(Move(self.move.clip, self.move.last, self.move.last))

    def _carries_on(self, pose: Array, speed: Array) -> bool:
        """Whether its move begins in a pose and travels on at a speed, as at a cycle's seam."""
        if np.abs(_gap(pose, self._slots(self.frame, self._none))).max() > SEAM:
            return False
        before, after = speed[0, 3:5], self._velocity(True)[0, 3:5]
        return bool(np.linalg.norm(after - before) < 0.3 * np.linalg.norm(before))

    def go(self, move: Move) -> None:
        old, stance = self.move, self.stance
        if move.clip is old.clip and move.first == self.frame < move.last > old.last > old.first:
            self.move = move
            return
        fading = (self._faded(self._clock + 1e-4) - self._faded(self._clock)) / 1e-4
        was, speed = self._slots(self.frame, self._faded(self._clock)), self._velocity(False)
        plain = self._slots(self.frame, self._none)
        self.move, self.frame, self.shift = move, float(move.first), self._placing(move, stance)
        if self._carries_on(plain, speed):
            return
        poses = np.stack([was, self._slots(self.frame, self._none)])
        before, after = slots.unpack(move.clip, poses).points()
        skeleton, step = move.clip.skeleton, self._none
        size = max(skeleton.size, 1e-6)
        if skeleton.anatomy:
            feet = [limb.ball for limb in skeleton.anatomy.feet]
            apart, heights = (before - after)[feet, :2], (before + after)[feet, 2]
            if not move.anchored:  # the foot that bears the body keeps its place
                x, y = apart[heights.argmin()].tolist()
                self.shift = Stance(self.shift.x + x, self.shift.y + y, self.shift.heading)
                apart = apart - (x, y)
            lifts = (
                np.minimum(np.hypot(*apart.T) - SHUFFLE * size, LIFT * size)
                - heights
                + heights.min()
            )
            step = _lifting(move.clip, was, stance.heading, lifts.tolist())
        farthest = math.sqrt(((before - after) ** 2).sum(axis=1).max()) / size
        gap, skid = _gap(self._slots(self.frame, self._none), was), self._none.copy()
        speed = speed + fading - self._velocity(True)
        if move.first == move.last and not move.anchored:
            x, y = (speed[0, 3:5] * SKID / 3).tolist()
            self.shift = Stance(self.shift.x + x, self.shift.y + y, self.shift.heading)
            skid[0, 3:5], speed[0, 3:5] = (-x, -y), 0.0
        seconds = min(SHORTEST + 0.5 * farthest, LONGEST)
        self._change = _Change(self._clock, seconds, gap, speed, step, skid)

    def pose(self) -> Clip:
        """One frame."""
        clip = self.move.clip
        morphs = clip.morphs_at(np.array([self.frame])) if clip.skeleton.morphs else None
        return slots.unpack(clip, self._slots(self.frame, self._faded(self._clock))[None], morphs)


def played(moves: Iterable[Move], stance: Stance) -> list[Clip]:
    """Each frame of some moves in turn."""
    first, *others = moves
    player = GraphPlayer(first, stance)
    poses: list[Clip] = []
    for move in (first, *others):
        if poses:
            player.go(move)
        for _ in range(move.last - move.first):
            poses.append(player.pose())
            player.advance(1 / move.clip.fps)
    return [*poses, player.pose()]
