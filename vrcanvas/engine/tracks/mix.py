"""Lay a take on a pose, at any moment."""

import functools
import math

import numpy as np

from vrcanvas.engine.act import Act
from vrcanvas.engine.playhead import AT_THE_MARK
from vrcanvas.engine.shots.lanes import WHOLE
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.tracks.takes import HEAD, Layout, Take
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import followers, slots
from vrcanvas.motion.stance import Stance
from vrcanvas.motion.turns import inverse, multiply, plus, rotate, row_of, slerp

AT_EASE, ITS_START = "at ease", "its start"
WITH_FACE = (WHOLE, "upper body", "head")  # the parts that morph targets go with


@kernel
def _lay(
    rows: Array,
    times: Array,
    joints: Array,
    morphed: Array,
    zero: Array,
    moment: tuple[float, float, float, float, float],
    pose: Array,
    morphs: Array,
) -> None:
    """A joint or morph of −1 is left out. If `zero` has any joints, the change from it is added."""
    weight, time, x, y, heading = moment
    after = min(int(np.searchsorted(times, time, side="right")), len(times) - 1)
    before = max(after - 1, 0) if times[after] > time else after
    gap = times[after] - times[before]
    a, b, share = rows[before], rows[after], (time - times[before]) / gap if gap > 0 else 0.0
    adds = len(zero) > 0
    for slot, joint in enumerate(joints):
        if joint < 0:
            continue
        i, under = HEAD + 7 * slot, row_of(pose, joint)
        turn = slerp(
            (a[i], a[i + 1], a[i + 2], a[i + 3]), (b[i], b[i + 1], b[i + 2], b[i + 3]), share
        )
        place = (
            a[i + 4] + share * (b[i + 4] - a[i + 4]),
            a[i + 5] + share * (b[i + 5] - a[i + 5]),
            a[i + 6] + share * (b[i + 6] - a[i + 6]),
        )
        if adds:
            turn = multiply(under, multiply(inverse(row_of(zero, joint)), turn))
        elif joint == 0:
            about = (0.0, 0.0, math.sin(heading / 2), math.cos(heading / 2))
            turn = multiply(about, turn)
            place = plus(rotate(about, place[0], place[1], place[2]), (x, y, 0.0), 1.0)
        pose[joint, 0], pose[joint, 1], pose[joint, 2], pose[joint, 3] = slerp(under, turn, weight)
        for part in range(4, 7):
            pose[joint, part] += weight * (
                place[part - 4] - (zero[joint, part] if adds else pose[joint, part])
            )
    for index, morph in enumerate(morphed):
        i = HEAD + 7 * len(joints) + index
        if morph >= 0:
            morphs[morph] += weight * (
                a[i] + share * (b[i] - a[i]) - (0.0 if adds else morphs[morph])
            )


@kernel
def blend(start: Array, end: Array, share: float, out: Array) -> None:
    """Poses as slots."""
    for joint in range(len(out)):
        turn = slerp(row_of(start, joint), row_of(end, joint), share)
        out[joint, 0], out[joint, 1], out[joint, 2], out[joint, 3] = turn
        for part in range(4, 7):
            out[joint, part] = start[joint, part] + share * (end[joint, part] - start[joint, part])


@functools.lru_cache(maxsize=256)
def _targets(rig: Rig, layout: Layout, part: str) -> tuple[Array, Array]:
    inside = rig.parts_of(part)
    joints, morphs = np.array(layout.joints, np.int64), np.array(layout.morphs, np.int64)
    return np.where(inside[joints], joints, -1), np.where(part in WITH_FACE, morphs, -1)


@functools.lru_cache(maxsize=256)
def moves_legs(rig: Rig, layout: Layout, part: str) -> bool:
    joints, _ = _targets(rig, layout, part)
    return bool(rig.parts_of("legs")[joints[joints >= 0]].any())


class MixedTake:
    """A take as a lane plays it. It holds its first pose before it begins, and its last after."""

    def __init__(self, rig: Rig, take: Take, part: str = WHOLE, adds_to: str | None = None) -> None:
        """With `adds_to`, its change from AT_EASE or from ITS_START is added to a pose."""
        self._rig, zero = rig, rig.doll.pose if adds_to else rig.doll.pose[:0]
        if adds_to == ITS_START:
            zero, joints = zero.copy(), list(take.layout.joints)
            zero[joints] = take.rows[0, HEAD:][: slots.WIDTH * len(joints)].reshape(-1, slots.WIDTH)
        targets = _targets(rig, take.layout, part)
        self._arguments = (take.rows, take.times, *targets, zero)
        # A take of every joint has its followers in it, as has one of loose feet with their legs.
        skeleton, held = rig.act.clip.skeleton, np.zeros(len(rig.doll.pose), bool)
        held[targets[0][targets[0] >= 0]] = True
        self._leads = not held.all() and followers.following(skeleton) is not None
        self._held = np.zeros_like(held)
        for foot in rig.doll.feet if self._leads else ():
            self._held[foot.joint] = held[foot.joint] and held[foot.limb.middle]

    def lay(
        self,
        time: float,
        pose: Array,
        morphs: Array,
        weight: float = 1.0,
        place: Stance = AT_THE_MARK,
    ) -> None:
        """`time` is the take's own, and `place` is where its origin is."""
        before, (x, y, heading) = pose.copy() if self._leads else pose, place
        moment = (float(weight), float(time), float(x), float(y), float(heading))
        _lay(*self._arguments, moment, pose, morphs)
        if self._leads:
            followers.bring_along(self._rig.act.clip.skeleton, pose, before, self._held)


def at_ease(rig: Rig) -> tuple[Array, Array]:
    """A pose as slots, and morphs, for takes to be laid on."""
    return rig.doll.pose.copy(), np.zeros(rig.act.clip.morphs.shape[1], np.float32)


def as_act(rig: Rig, poses: Array, morphs: Array) -> Act:
    clip, at_ease = slots.unpack(rig.act.clip, poses, morphs), rig.act
    return Act(clip, at_ease.body, at_ease.centre, at_ease.heading, grounded=True)
