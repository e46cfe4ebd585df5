"""A strip together with its motion, and the join from one such strip to the next."""

import copy
import math
from typing import TypeVar

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Vector
from vrcanvas.engine.shots import limbs
from vrcanvas.engine.shots.lanes import SLACK, TAKE, Strip
from vrcanvas.engine.shots.motions import StripMotion
from vrcanvas.engine.tracks.faces import FaceMotion
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.tracks.voices import MouthMotion
from vrcanvas.kernels import Array
from vrcanvas.motion.anatomy import Limb
from vrcanvas.motion.stance import Stance

Times = TypeVar("Times", float, Array)
SAMPLES = 17  # of a join
_SHARES = np.linspace(0, 1, SAMPLES)
_BODY_SHARES = (1 - np.cos(np.pi * _SHARES)) / 2  # as on the canvas
_NEAR_THE_MIDDLE = 1 - 0.4 * np.abs(_SHARES - 0.5)
FIRM = 0.5  # of a foot, in both strips at once, for them to be matched by it
NEARLY_STRAIGHT = 0.985  # of a leg's length
STEP_HEIGHT, STEP_SLOPE = 0.07, 0.4  # as shares of a leg's length, and of the step's


class TimedStrip:
    """Says what a strip's source is doing at any time of the shot."""

    mouth: MouthMotion | None = None  # of its take's voice
    face: FaceMotion | None = None  # that a phone gave its take

    def __init__(self, key: int, strip: Strip, motion: StripMotion) -> None:
        self.key, self.strip, self.motion = key, strip, motion
        self.start, self.end, self.fade_in = strip.start, strip.end, strip.fade_in
        self._slip, self._speed = strip.slip, strip.speed
        # While a job makes a walk again, the last one is stretched to fit.
        if strip.leader:
            self._slip, self._speed = 0.0, motion.seconds / (strip.seconds or 1.0)
        elif strip.route:
            self._slip *= motion.seconds / strip.route.seconds
            self._speed *= motion.seconds / strip.route.seconds

    def piece(self, start: float, end: float, fade_in: float) -> "TimedStrip":
        piece = copy.copy(self)
        piece._slip = self.source_time(start)
        piece.start, piece.end, piece.fade_in = start, end, fade_in
        return piece

    @property
    def has_root(self) -> bool:
        return self.motion.take.layout.joints[:1] == (0,)

    @property
    def is_take(self) -> bool:
        return self.strip.kind == TAKE

    def source_time(self, time: Times) -> Times:
        """It goes on evenly before the strip and after it."""
        return self._slip + (time - self.start) * self._speed

    def shot_time(self, source_time: float) -> float:
        return self.start + (source_time - self._slip) / (self._speed or 1.0)

    def stance(self, time: float) -> Stance:
        return self.motion.stance(self.source_time(time))


class StripJoin:
    """The blend from one strip into the next, and where that puts the second."""

    def __init__(self, before: TimedStrip, after: TimedStrip, last: float) -> None:
        """It begins with the second strip, and is over by the time `last`."""
        self.before, self.after, self.first, self.last = before, after, after.start, last
        # A strip that reaches the join runs on through it. One that ended sooner stays as it ended.
        self._runs_until = last if before.end >= after.start - SLACK else before.end
        self._firmness: tuple[Array, Array] | None = None
        self._foot_shares: Array | None = None
        has_feet = before.motion.feet is not None and after.motion.feet is not None
        if has_feet and last > self.first and before.has_root and after.has_root:
            times = self.first + _SHARES * (last - self.first)
            leaving = before.source_time(np.minimum(times, self._runs_until))
            arriving = after.source_time(times)
            self._firmness = before.motion.firmness(leaving), after.motion.firmness(arriving)
        self.move = self._matched()  # from the first strip's coordinates to the second's

    def time_before(self, time: float) -> float:
        """The time at which the first strip is read."""
        return min(time, self._runs_until)

    def _matched(self) -> Stance:
        """They face one way, and a foot that is down in both is in one place."""
        before, after, route = self.before, self.after, self.before.strip.route
        if route and route.to_standing and not route.leader:  # the path's end is where they stop
            return before.stance(before.end).then(
                after.stance(min(before.end, self.last)).inverse()
            )
        time, foot = (self.first + self.last) / 2, None
        if self._firmness:
            shared = np.minimum(*self._firmness)
            best = int((shared * _NEAR_THE_MIDDLE[:, None]).sum(axis=0).argmax())
            sample = int((shared[:, best] * _NEAR_THE_MIDDLE).argmax())
            if shared[sample, best] > FIRM:
                time, foot = self.first + float(_SHARES[sample]) * (self.last - self.first), best
        left_at = self.time_before(time)
        leaving, arriving = before.stance(left_at), after.stance(time)
        if foot is not None:
            x, y, _ = before.motion.ball(foot, before.source_time(left_at))
            leaving = Stance(x, y, leaving.heading)
            x, y, _ = after.motion.ball(foot, after.source_time(time))
            arriving = Stance(x, y, arriving.heading)
        return leaving.then(arriving.inverse())

    def share(self, time: float) -> float:
        """Of the second strip, in the body."""
        return float(1 - np.cos(np.pi * self._progress(time))) / 2

    def _progress(self, time: float) -> float:
        return space.clamp((time - self.first) / max(self.last - self.first, SLACK), 0.0, 1.0)

    def _shares_of_feet(self) -> Array:
        """(samples, feet). A foot goes over to the second strip while it is in the air."""
        assert self._firmness
        leaving, arriving = self._firmness
        planted = leaving + _BODY_SHARES[:, None] * (arriving - leaving)
        # One that never lifts must take a step. An animal's go in diagonal pairs, in turn.
        steps = np.sin(np.pi * _SHARES)[:, None].repeat(planted.shape[1], axis=1) ** 2
        if planted.shape[1] == 4:
            waves = np.sin(2 * np.pi * _SHARES)[:, None] * (1, -1, -1, 1)
            steps = np.maximum(waves, 0) ** 2
        # It is free as soon as either strip lifts it, or its step would be over in a frame or two.
        lifted = 2 - planted - np.minimum(leaving, arriving)
        freedom = lifted * np.sin(np.pi * _SHARES)[:, None] + steps
        gone = np.cumsum((freedom[1:] + freedom[:-1]) / 2, axis=0)
        return np.vstack([0 * gone[:1], gone / gone[-1]])

    def plant_feet(self, rig: Rig, time: float, poses: tuple[Array, Array], blend: Array) -> None:
        """Change the blend of two strips' poses, all as slots, so that no foot is dragged."""
        anatomy = rig.act.clip.skeleton.anatomy
        if not (self._firmness and anatomy):
            return
        if self._foot_shares is None:
            self._foot_shares = self._shares_of_feet()
        sample, part = divmod(min(self._progress(time), 1 - 1e-9) * (SAMPLES - 1), 1)
        earlier, later = self._foot_shares[int(sample) : int(sample) + 2]
        shares = (earlier + part * (later - earlier)).tolist()
        worlds, goals = [limbs.world_of(rig, pose) for pose in (*poses, blend)], []
        for limb, share in zip(anatomy.feet, shares, strict=True):
            leaving, arriving = (limbs.point_in(rig, world, limb.end) for world in worlds[:2])
            (x, y, z), turn, _ = space.towards(leaving, arriving, share, share)
            gap = abs(complex(*leaving.position[:2]) - complex(*arriving.position[:2]))
            lift = min(STEP_SLOPE * gap, STEP_HEIGHT * anatomy.leg_length) * 4 * share * (1 - share)
            goal = (x, y, max(z, min(leaving.position[2], arriving.position[2]) + lift))
            goals.append((limb, space.Placement(_within_reach(rig, worlds, limb, goal), turn)))
        limbs.put_ends(rig, blend, goals)


def _within_reach(rig: Rig, worlds: list[Array], limb: Limb, goal: Vector) -> Vector:
    """A leg is made no straighter than it is in any of some poses, or its knee would snap.

    The last of them is the one that is to reach the goal.
    """
    legs = [[limbs.point_in(rig, world, point).position for point in limb[:3]] for world in worlds]
    hip, knee, ankle = legs[-1]
    comfortable = NEARLY_STRAIGHT * (math.dist(hip, knee) + math.dist(knee, ankle))
    most = max(comfortable, *(math.dist(top, end) for top, _, end in legs))
    if math.dist(hip, goal) <= most:
        return goal
    return space.add(hip, space.unit(space.subtract(goal, hip)), most)
