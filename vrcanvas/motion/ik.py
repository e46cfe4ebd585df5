"""Inverse kinematics, over any number of frames. A frame whose target is met is left as it is."""

import math

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import quaternions
from vrcanvas.motion.anatomy import Limb
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.kinematics import chain, world_transforms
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
    span = min(max(far, abs(a - b) + 0.05 * min(a, b)), a + b)
    along = (span * span + a * a - b * b) / (2 * span)
    aside, was = math.sqrt(max(a * a - along * along, 0.0)), math.sqrt(dot(out, out))
    # Only bend that is added goes towards the pole, so that a small pull cannot flip a knee.
    doubt = max(min(STRAIGHT * (a + b), aside) - was, 0.0)
    out = plus(out, plus(pole, line, -dot(pole, line)), 3 * doubt)
    aside /= math.sqrt(max(dot(out, out), 1e-18))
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
    skeleton, anatomy, count = clip.skeleton, clip.skeleton.anatomy, len(clip.skeleton.names)
    assert anatomy
    line = skeleton.line_to(limb.end)  # the only joints that matter, which saves most of the work
    offsets, turned = clip.along(line)
    joints = np.array([*map(line.index, limb[:3]), limb in anatomy.feet], np.int64)
    pole = skeleton.forward if limb in anatomy.legs else -skeleton.forward  # elbows trail
    parents = np.arange(-1, len(line) - 1, dtype=np.int32)
    _reach(parents, offsets, turned, joints, targets - clip.root, pole)
    rotations = clip.rotations.copy()
    ends_in_joint = limb.end < count  # rather than in a tip, which cannot turn
    for row in joints[: 3 if ends_in_joint else 2]:
        rotations[:, line[row]] = turned[:, row]
    result = clip.with_frames(clip.root, rotations, clip.offsets)
    for joint in anatomy.followers.get(limb, ()):
        result = shifted(result, joint, (result.points() - clip.points())[:, limb.end])
    return result


def shifted(clip: Clip, joint: int, moves: Array) -> Clip:
    """Slide a joint through the world by `moves` (frames, 3)."""
    parents, offsets = (
        clip.skeleton.parents,
        np.broadcast_to(clip.offsets, (*clip.rotations.shape[:2], 3)).copy(),
    )
    above = world_transforms(parents, clip.offsets, clip.root, clip.rotations)[1][:, parents[joint]]
    offsets[:, joint] += quaternions.rotate(quaternions.inverse(above), moves)
    return clip.with_frames(clip.root, clip.rotations, offsets)


def bend(clip: Clip, joints: tuple[int, ...], point: int, targets: Array) -> Clip:
    """Turn some of a point's ancestors, given from the root outwards, to bring it to `targets`."""
    skeleton, rotations, tip = clip.skeleton, clip.rotations.copy(), np.zeros(3)
    if (index := point - len(skeleton.names)) >= 0:
        point, tip = int(skeleton.tip_parents[index]), skeleton.tip_offsets[index].astype(float)
    turning, goals = np.array(joints, np.int64), targets - clip.root
    _bend(skeleton.parents, clip.offsets, rotations, turning, point, tip, goals)
    return clip.with_frames(clip.root, rotations, clip.offsets)
