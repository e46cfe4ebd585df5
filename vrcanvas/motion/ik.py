"""Inverse kinematics, over any number of frames. A frame whose target is met is left as it is."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import quaternions
from vrcanvas.motion.anatomy import Limb
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.followers import brought_along
from vrcanvas.motion.kinematics import chain, world_transforms
from vrcanvas.motion.mounts import (
    LANES,
    JointMount,
    Mounts,
    new_block,
    place_in,
    pose_block,
    turn_in,
)
from vrcanvas.motion.skeleton import Skeleton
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


class Goal(NamedTuple):
    """Where a limb's wrist or ankle is to be. A foot stays as level as it was."""

    limb: Limb
    targets: Array  # (frames, 3)
    turns: Array | None = None  # (frames, 4): of the hand or foot in the world, from how it was
    # A straight limb bends as its own knee or elbow does, however it is turned. If not, it bends
    # as the body faces, which suits a limb that is being pulled about.
    hinged: bool = False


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
def _onto(a: Vector, b: Vector) -> Quaternion:
    """As `between`, for the whole turn, which needs no trigonometry unless they are opposed."""
    both = math.sqrt(dot(a, a) * dot(b, b))
    w = both + dot(a, b)
    if w <= 1e-6 * both or both < 1e-12:
        return between(a, b, 1.0)
    scale = 1 / math.sqrt(2 * both * w)
    x, y, z = a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]
    return x * scale, y * scale, z * scale, w * scale


@kernel
def two_bones(
    first: Vector, second: Vector, goal: Vector, pole: Vector
) -> tuple[Quaternion, Quaternion]:
    """The turns in the world that bring two bones' end to `goal`, which is measured from their top.

    A straight limb bends towards `pole`. One whose first bone has no length is only aimed.
    """
    aim = _onto(plus(first, second, 1.0), goal)
    first = rotate(aim, first[0], first[1], first[2])
    a, b, far = (
        math.sqrt(dot(first, first)),
        math.sqrt(dot(second, second)),
        math.sqrt(dot(goal, goal)),
    )
    if min(a, b, far) < 1e-6:
        return aim, aim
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
    upper = multiply(_onto(first, knee), aim)
    onward = plus(plus((0.0, 0.0, 0.0), line, span), knee, -1.0)
    second = rotate(upper, second[0], second[1], second[2])
    return upper, multiply(_onto(second, onward), upper)


@kernel
def _local(moved: Quaternion, above: Quaternion, by: Quaternion, turn: Quaternion) -> Quaternion:
    """A joint's rotation, once its parent has been `moved` in the world and it has turned `by`."""
    x, y, z, w = multiply(inverse(multiply(moved, above)), multiply(by, turn))
    scale = 1 / math.sqrt(x * x + y * y + z * z + w * w)
    return x * scale, y * scale, z * scale, w * scale


@kernel
def _reach(
    mounts: tuple[Array, ...],
    motion: tuple[Array, Array, Array],
    joints: Array,
    goals: Array,
    attitudes: Array,
    pole: Array,
    out: Array,
) -> None:
    """Write the rotations of a limb's three `joints` to `out`; the last is −1 if it is to be left.

    After those come how many of the limb's bones carry the parents of the second and the third,
    and the mount in whose frame `pole` is. `mounts` are the three, their parents and the root.
    `attitudes` (frames or 1, 4) turn the last joint in the world.
    """
    (root, rotations, offsets), rows, block = motion, mounts[0], new_block(mounts)
    frames, still = np.arange(len(root)), (0.0, 0.0, 0.0, 1.0)
    for frame in range(len(root)):
        lane = frame % LANES
        if lane == 0:
            pose_block(mounts, rotations, offsets, frames[frame : frame + LANES], block)
        top, middle = place_in(block, rows[0], lane), place_in(block, rows[1], lane)
        end, goal = (
            place_in(block, rows[2], lane),
            plus(point_of(goals, frame), point_of(root, frame), -1.0),
        )
        miss, attitude = plus(goal, end, -1.0), row_of(attitudes, min(frame, len(attitudes) - 1))
        if dot(miss, miss) <= MET * MET and abs(attitude[3]) > 1 - MET * MET:
            continue
        towards = rotate(turn_in(block, rows[joints[5]], lane), pole[0], pole[1], pole[2])
        bones = plus(middle, top, -1.0), plus(end, middle, -1.0)
        upper, lower = two_bones(bones[0], bones[1], plus(goal, top, -1.0), towards)
        for index in range(3):
            if joints[index] < 0 or (index == 1 and joints[1] == joints[0]):
                continue
            moved = (still, upper, lower)[joints[2 + index] if index else 0]
            above, turn = turn_in(block, rows[3 + index], lane), turn_in(block, rows[index], lane)
            local = _local(moved, above, (upper, lower, attitude)[index], turn)
            for part in range(4):
                out[frame, joints[index], part] = local[part]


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


class _LimbRig(NamedTuple):
    """What `_reach` needs to know of a limb. On some rigs its bones do not hang from each other."""

    mounts: Mounts
    carried: tuple[int, int]
    loose: list[int]  # its joints that do not move with the bone before them
    hinge: Array  # the way that its knee or elbow points, in its upper joint's frame


def _pole(skeleton: Skeleton, limb: Limb) -> Array:
    """In the root's frame. Knees lead, and elbows trail."""
    assert skeleton.anatomy
    return skeleton.forward if limb in skeleton.anatomy.legs else -skeleton.forward


def hinge_of(skeleton: Skeleton, limb: Limb) -> Array:
    top, middle, end = skeleton.rest_points[list(limb[:3])]
    line = quaternions.unit(end - top)
    way = middle - top - line * ((middle - top) @ line)
    if np.linalg.norm(way) <= 2 * STRAIGHT * np.linalg.norm(end - top):
        way = quaternions.rotate(skeleton.rest_turns[0], _pole(skeleton, limb))
    unturn = quaternions.inverse(skeleton.rest_turns[limb.upper])
    return quaternions.unit(quaternions.rotate(unturn, way))


@functools.lru_cache(maxsize=64)
def _rig(skeleton: Skeleton, limb: Limb) -> _LimbRig:
    parents = [max(int(skeleton.point_parents[point]), 0) for point in limb[:3]]
    mounts = Mounts.on(skeleton, [JointMount(point) for point in (*limb[:3], *parents, 0)])
    bones = skeleton.moved_by([limb.upper]).astype(int) + skeleton.moved_by([limb.middle])
    loose = [joint for joint in (limb.middle, limb.end) if not bones[skeleton.point_parents[joint]]]
    carried = (min(bones[parents[1]], 1), bones[parents[2]])
    return _LimbRig(mounts, carried, loose, hinge_of(skeleton, limb))


def joints_of(clip: Clip, limb: Limb) -> Array:
    """Where a limb's three joints are, (3, frames, 3)."""
    return _rig(clip.skeleton, limb).mounts.places(clip, 3)


def reach_all(clip: Clip, goals: Sequence[Goal], bring: bool = True) -> Clip:
    """Put wrists or ankles on their targets, or as near as they get.

    Unless told to `bring` the bones that follow those limbs, it leaves that to its caller.
    """
    skeleton, anatomy, rotations = clip.skeleton, clip.skeleton.anatomy, clip.rotations.copy()
    assert anatomy
    aimed = np.zeros(len(skeleton.names), bool)
    for limb, targets, turns, hinged in goals:
        # A tip cannot turn, and a hand goes with its forearm unless it is told otherwise.
        is_held = limb.end < len(skeleton.names) and (limb in anatomy.feet or turns is not None)
        rig, turning = _rig(skeleton, limb), (limb.upper, limb.middle, limb.end if is_held else -1)
        aimed[[joint for joint in rig.loose if joint in turning and joint != limb.upper]] = True
        pole, pole_mount = (rig.hinge, 0) if hinged else (_pole(skeleton, limb), 6)
        places = np.empty(clip.root.shape)
        places[:] = targets
        attitudes = np.array(
            quaternions.IDENTITY[None] if turns is None else turns, float, order="C"
        )
        joints = np.array([*turning, *rig.carried, pole_mount], np.int64)
        motion = (clip.root, clip.rotations, clip.offsets)
        _reach(tuple(rig.mounts), motion, joints, places, attitudes, pole, rotations)
    result = clip.with_frames(clip.root, rotations, clip.offsets)
    return brought_along(result, clip, aimed) if bring else result


def reach(clip: Clip, limb: Limb, targets: Array, turns: Array | None = None) -> Clip:
    """For one limb. See `Goal`."""
    return reach_all(clip, [Goal(limb, targets, turns)])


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
    return brought_along(clip.with_frames(clip.root, rotations, clip.offsets), clip)
