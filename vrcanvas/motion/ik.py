"""Inverse kinematics, over any number of frames. A frame whose target is met is left as it is."""

import math

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.anatomy import Limb
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.kinematics import chain
from vrcanvas.motion.turns import (
    Quaternion,
    Vector,
    between,
    dot,
    inverse,
    multiply,
    plus,
    point_of,
    rotate,
    row_of,
)

MET = 1e-5  # metres
STRAIGHT = 0.03  # a joint this share of its limb's length out of line shows which way it bends
ROUNDS = 12

State = tuple[Array, Array, Array, Array, Array]  # the arguments of `chain`


@kernel
def _turn(state: State, joint: int, by: Quaternion) -> None:
    """Turn a joint in the world, and bring the state's places and turns up to date."""
    parents, offsets, rotations, places, turns = state
    x, y, z, w = multiply(by, row_of(turns, joint))
    if parents[joint] >= 0:
        x, y, z, w = multiply(inverse(row_of(turns, parents[joint])), (x, y, z, w))
    size = math.sqrt(x * x + y * y + z * z + w * w)
    rotations[joint, 0], rotations[joint, 1] = x / size, y / size
    rotations[joint, 2], rotations[joint, 3] = z / size, w / size
    chain(parents, offsets, rotations, places, turns)


@kernel
def _bone(places: Array, start: int, end: int) -> Vector:
    return plus(point_of(places, end), point_of(places, start), -1.0)


@kernel
def _two_bones(state: State, upper: int, middle: int, end: int, goal: Vector, pole: Vector) -> None:
    """`goal` is measured from the upper joint. A straight limb bends towards `pole`."""
    places = state[3]
    _turn(state, upper, between(_bone(places, upper, end), goal, 1.0))
    first, second = _bone(places, upper, middle), _bone(places, middle, end)
    a, b, far = dot(first, first) ** 0.5, dot(second, second) ** 0.5, dot(goal, goal) ** 0.5
    if min(a, b, far) < 1e-6:
        return
    line = plus((0.0, 0.0, 0.0), goal, 1 / far)
    out = plus(first, line, -dot(first, line))
    doubt = max(STRAIGHT * (a + b) - math.sqrt(dot(out, out)), 0.0)
    out = plus(out, plus(pole, line, -dot(pole, line)), 3 * doubt)
    span = min(max(far, abs(a - b) + 0.05 * min(a, b)), a + b)
    along = (span * span + a * a - b * b) / (2 * span)
    aside = math.sqrt(max(a * a - along * along, 0.0) / max(dot(out, out), 1e-18))
    knee = plus(plus((0.0, 0.0, 0.0), line, along), out, aside)
    _turn(state, upper, between(first, knee, 1.0))
    onward = plus(plus((0.0, 0.0, 0.0), line, span), knee, -1.0)
    _turn(state, middle, between(_bone(places, middle, end), onward, 1.0))


@kernel
def _reach(
    parents: Array, offsets: Array, rotations: Array, limb: Array, goals: Array, pole: Array
) -> None:
    """`limb` is three joints, then 1 to keep the last level. `pole` is in the root's frame."""
    places, turns = np.empty((len(parents), 3), np.float32), np.empty_like(rotations[0])
    for frame in range(len(rotations)):
        state = (parents, offsets[min(frame, len(offsets) - 1)], rotations[frame], places, turns)
        chain(*state)
        miss = plus(point_of(goals, frame), point_of(places, limb[2]), -1.0)
        if dot(miss, miss) > MET * MET:
            attitude = row_of(turns, limb[2])
            goal = plus(point_of(goals, frame), point_of(places, limb[0]), -1.0)
            towards = rotate(row_of(turns, 0), pole[0], pole[1], pole[2])
            _two_bones(state, limb[0], limb[1], limb[2], goal, towards)
            if limb[3]:
                x, y, z, w = multiply(attitude, inverse(row_of(turns, limb[2])))
                _turn(state, limb[2], (np.float64(x), np.float64(y), np.float64(z), np.float64(w)))


@kernel
def _bend(
    parents: Array,
    offsets: Array,
    rotations: Array,
    joints: Array,
    carrier: int,
    tip: Array,
    goals: Array,
) -> None:
    """Cyclic coordinate descent, shared out evenly. `tip` is in the frame of `carrier`."""
    places, turns = np.empty((len(parents), 3), np.float32), np.empty_like(rotations[0])
    for frame in range(len(rotations)):
        state = (parents, offsets[min(frame, len(offsets) - 1)], rotations[frame], places, turns)
        chain(*state)
        for step in range(len(joints) * (ROUNDS if len(joints) > 1 else 1)):
            index = step % len(joints)
            beyond = rotate(row_of(turns, carrier), tip[0], tip[1], tip[2])
            now, goal = plus(point_of(places, carrier), beyond, 1.0), point_of(goals, frame)
            miss, pivot = plus(goal, now, -1.0), point_of(places, joints[index])
            if dot(miss, miss) <= MET * MET:
                break
            share = 1 / (len(joints) - index)
            _turn(
                state,
                joints[index],
                between(plus(now, pivot, -1.0), plus(goal, pivot, -1.0), share),
            )


def reach(clip: Clip, limb: Limb, targets: Array) -> Clip:
    """Put a wrist or an ankle on `targets` (frames, 3), or as near as it gets. Feet stay level."""
    skeleton, rotations = clip.skeleton, clip.rotations.copy()
    assert skeleton.anatomy
    if limb.end >= len(skeleton.names):  # the limb ends in a tip, which has no joint to turn
        return bend(clip, limb[:2], limb.end, targets)
    is_leg = limb in skeleton.anatomy.legs
    joints = np.array([*limb[:3], is_leg or skeleton.anatomy.on_all_fours], np.int64)
    pole = skeleton.forward if is_leg else -skeleton.forward  # knees lead, and elbows trail
    _reach(skeleton.parents, clip.offsets, rotations, joints, targets - clip.root, pole)
    return clip.with_frames(clip.root, rotations, clip.offsets)


def bend(clip: Clip, joints: tuple[int, ...], point: int, targets: Array) -> Clip:
    """Turn some of a point's ancestors, given from the root outwards, to bring it to `targets`."""
    skeleton, rotations, tip = clip.skeleton, clip.rotations.copy(), np.zeros(3)
    if (index := point - len(skeleton.names)) >= 0:
        point, tip = int(skeleton.tip_parents[index]), skeleton.tip_offsets[index].astype(float)
    turning, goals = np.array(joints, np.int64), targets - clip.root
    _bend(skeleton.parents, clip.offsets, rotations, turning, point, tip, goals)
    return clip.with_frames(clip.root, rotations, clip.offsets)
