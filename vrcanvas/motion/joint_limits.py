"""How far a body's joints turn, worked out from its anatomy and its rest pose.

A joint's *deviation* is its turn away from the middle of its range. That is a twist about the axis
of its cone, and then a swing away from that axis. A knee or elbow is straight with no deviation.
"""

import functools
import math
from typing import Any, NamedTuple

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import quaternions
from vrcanvas.motion.anatomy import Limb
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.ik import STRAIGHT
from vrcanvas.motion.kinematics import world_transforms
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.turns import Quaternion, Vector, dot, inverse, multiply, plus

# Degrees of swing and of twist. Those of a spine, a neck and a tail are shared among its joints.
SPINE, NECK, TAIL = (65, 50), (65, 80), (170, 40)
HIP, SHOULDER, COLLAR, HAUNCH = (82, 70), (115, 115), (25, 15), (50, 20)
ANKLE, WRIST = (60, 50), (85, 120)  # many rigs roll the whole forearm at the wrist
ANIMAL_LEG, PAW = (85, 45), (100, 45)
KNEE_TWIST, ELBOW_TWIST = 25, 100
MOST_BEND = math.radians(150)
PLAY = math.radians(3)  # of a hinge, to either side

# One joint's range in a pose, in the world. The range takes in the pose's own deviation.
CONE = np.dtype([("deviation", float, 4), ("axis", float, 3), ("swing", float), ("twist", float)])
Record = Any  # one item of a structured array


class JointLimits(NamedTuple):
    """The range of each of a skeleton's joints, in the world of its rest pose."""

    references: Array  # (joints,): the joint against which each is measured
    axes: Array  # (joints, 3)
    middles: Array  # (joints, 4): the turn from rest to the middle of the range
    swings: Array  # (joints,) radians; π for a joint that is free
    twists: Array
    hinges: dict[int, Array]  # the axis (3,) about which each knee or elbow bends


def collar_of(skeleton: Skeleton, limb: Limb) -> int | None:
    """The joint above a limb that helps it to reach: a collar bone, or an animal's haunch."""
    anatomy = skeleton.anatomy
    assert anatomy
    first = anatomy.long_bones[limb][0]
    if first == limb.upper and limb in anatomy.arms:
        first = limb.chain[0]
    return first if first in limb.chain[: limb.chain.index(limb.upper)] else None


def ends_of(skeleton: Skeleton, limb: Limb) -> tuple[int, ...]:
    """The joints that turn a limb's hand or foot. If it ends in a tip, those are loose, or none."""
    assert skeleton.anatomy
    if limb.end < len(skeleton.names):
        return (limb.end,)
    return skeleton.anatomy.followers.get(limb, ())


def neck_of(skeleton: Skeleton) -> tuple[int, ...]:
    """Up to the head, without the hair or ears beyond it."""
    anatomy = skeleton.anatomy
    if anatomy is None or anatomy.head is None:
        return ()
    return anatomy.neck[: anatomy.neck.index(anatomy.head) + 1]


def _hinge(skeleton: Skeleton, limb: Limb, forward: Array) -> Array:
    """A limb bends as it does at rest. If that does not show, knees lead and elbows trail."""
    anatomy = skeleton.anatomy
    assert anatomy
    top, middle, end = skeleton.rest_points[list(limb[:3])]
    line = quaternions.unit(end - top)
    way = middle - top - line * ((middle - top) @ line)
    shows = STRAIGHT / 3 if anatomy.on_all_fours else 2 * STRAIGHT
    if anatomy.on_all_fours:  # a leg that is a little bowed still folds along the body
        across = np.cross(forward, quaternions.Z)
        way -= across * (way @ across)
    if np.linalg.norm(way) <= shows * np.linalg.norm(end - top):
        # The elbows of arms that are held straight ahead point down.
        way = forward if limb in anatomy.legs else -forward - 0.01 * quaternions.Z
    return quaternions.unit(np.cross(way, middle - top))


@functools.lru_cache(maxsize=64)
def limits_of(skeleton: Skeleton) -> JointLimits:
    count, anatomy, rest = len(skeleton.names), skeleton.anatomy, skeleton.rest_points
    limits = JointLimits(
        np.maximum(skeleton.body_parents, 0),
        np.tile(quaternions.Z, (count, 1)),
        np.tile(quaternions.IDENTITY, (count, 1)),
        np.full(count, math.pi),
        np.full(count, math.pi),
        {},
    )
    if anatomy is None:
        return limits

    def limit(joint: int, bone: Array, degrees: Any, axis: Array | None = None) -> None:
        """The cone is about the `bone` as it lies at rest, unless another `axis` is given."""
        if bone.any():
            limits.axes[joint] = quaternions.unit(bone if axis is None else axis)
            limits.middles[joint] = quaternions.between(bone, limits.axes[joint])
        limits.swings[joint], limits.twists[joint] = np.radians(degrees)

    backbone = anatomy.middle(rest, anatomy.arms, "upper")
    backbone -= anatomy.middle(rest, anatomy.legs, "upper")
    forward = quaternions.rotate(skeleton.rest_turns[0], skeleton.forward)
    left = np.cross(quaternions.Z, forward)
    for joint in anatomy.spine:
        limit(joint, backbone, np.divide(SPINE, len(anatomy.spine)))
    for joint in (neck := neck_of(skeleton)):
        bone = rest[neck[-1]] - rest[anatomy.trunk[-1]] if anatomy.on_all_fours else backbone
        limit(joint, bone, np.divide(NECK, len(neck)))
    for joint, onward in zip(anatomy.tail, anatomy.tail[1:], strict=False):
        limit(joint, rest[onward] - rest[joint], np.divide(TAIL, len(anatomy.tail) - 1))

    for limb, out in zip(anatomy.legs + anatomy.arms, (left, -left) * 2, strict=True):
        is_leg = limb in anatomy.legs
        lower = rest[limb.end] - rest[limb.middle]
        upper = lower if limb.is_one_bone else rest[limb.middle] - rest[limb.upper]
        if (collar := collar_of(skeleton, limb)) is not None:
            limit(collar, rest[limb.upper] - rest[collar], HAUNCH if is_leg else COLLAR)
        if anatomy.on_all_fours:
            limit(limb.upper, upper, ANIMAL_LEG)
        elif is_leg:  # a thigh goes much farther forward than back, and out than in
            limit(limb.upper, upper, HIP, forward + 0.3 * out - 0.9 * quaternions.Z)
        else:
            limit(limb.upper, upper, SHOULDER, out + 0.7 * forward)
        if not limb.is_one_bone:
            twist = KNEE_TWIST if limb in anatomy.feet else ELBOW_TWIST
            limit(limb.middle, lower, (180, twist), upper)
            limits.references[limb.middle] = limb.upper
            limits.hinges[limb.middle] = _hinge(skeleton, limb, forward)
        for end in ends_of(skeleton, limb):
            limit(end, lower, PAW if anatomy.on_all_fours else ANKLE if is_leg else WRIST)
            limits.references[end] = limb.middle
    return limits


def turns_of(pose: Clip) -> Array:
    """Each joint's turn in the world, (joints, 4)."""
    parents = pose.skeleton.parents
    turns = world_transforms(parents, pose.offsets, pose.root, pose.rotations)[1][0]
    return quaternions.unit(turns.astype(float))


def cones_of(skeleton: Skeleton, turns: Array, limited: bool = True) -> tuple[Array, Array]:
    """For a pose's `turns`: each joint's `CONE`, and its hinge's axis (joints, 3) or zeros."""
    limits = limits_of(skeleton)
    from_rest = quaternions.multiply(turns, quaternions.inverse(skeleton.rest_turns))
    from_rest = quaternions.unit(from_rest)
    above = from_rest[limits.references]
    cones, hinges = np.zeros(len(turns), CONE), np.zeros((len(turns), 3))
    middles = quaternions.multiply(above, limits.middles)
    cones["deviation"] = deviations = quaternions.multiply(from_rest, quaternions.inverse(middles))
    cones["axis"] = quaternions.rotate(above, limits.axes)
    along, rest = (deviations[:, :3] * cones["axis"]).sum(axis=1), np.abs(deviations[:, 3])
    swings = 2 * np.arccos(np.minimum(np.hypot(along, rest), 1))
    twists = 2 * np.arctan2(np.abs(along), rest)
    cones["swing"] = np.maximum(limits.swings, swings) if limited else math.pi
    cones["twist"] = np.maximum(limits.twists, twists) if limited else math.pi
    for joint, axis in limits.hinges.items():
        hinges[joint] = axis
    return cones, quaternions.rotate(above, hinges)


@kernel
def vector_of(field: Array) -> Vector:
    return field[0], field[1], field[2]


@kernel
def quaternion_of(field: Array) -> Quaternion:
    return field[0], field[1], field[2], field[3]


@kernel
def turn_about(axis: Vector, angle: float) -> Quaternion:
    """No turn, if the axis has no length."""
    size = math.sqrt(dot(axis, axis))
    if size < 1e-12:
        return 0.0, 0.0, 0.0, 1.0
    sin = math.sin(angle / 2) / size
    return axis[0] * sin, axis[1] * sin, axis[2] * sin, math.cos(angle / 2)


@kernel
def swing_and_twist(cone: Record, by: Quaternion) -> tuple[Vector, float, float]:
    """Of a joint that is turned `by` more: its swing's axis and angle, and its twist."""
    axis = vector_of(cone["axis"])
    x, y, z, w = multiply(by, quaternion_of(cone["deviation"]))
    if w < 0:
        x, y, z, w = -x, -y, -z, -w
    twist = 2 * math.atan2(dot((x, y, z), axis), w)
    x, y, z, w = multiply((x, y, z, w), inverse(turn_about(axis, twist)))
    size = math.sqrt(x * x + y * y + z * z)
    pivot = plus((0.0, 0.0, 0.0), (x, y, z), 1 / max(size, 1e-12))
    return pivot, 2 * math.atan2(size, w), twist


@kernel
def clamped(angle: float, most: float, fade: float) -> float:
    """Within ±`most`. It returns to zero over the last `fade` before ±π, where it would jump."""
    if abs(angle) <= most + 1e-9:
        return angle
    share = min((math.pi - abs(angle)) / max(min(fade, math.pi - most), 1e-9), 1.0)
    return math.copysign(most * share, angle)


@kernel
def _recomposed(cone: Record, pivot: Vector, swing: float, twist: float) -> Quaternion:
    deviation = multiply(turn_about(pivot, swing), turn_about(vector_of(cone["axis"]), twist))
    return multiply(deviation, inverse(quaternion_of(cone["deviation"])))


@kernel
def within_cone(cone: Record, by: Quaternion, fade: float) -> Quaternion:
    """As much of the turn `by` as a joint allows. See `clamped` for `fade`."""
    pivot, swing, twist = swing_and_twist(cone, by)
    twist = clamped(twist, cone["twist"], fade)
    if fade > 0 and swing > cone["swing"]:  # right behind the cone, a twist has no meaning
        twist *= (math.pi - swing) / (math.pi - cone["swing"])
    return _recomposed(cone, pivot, clamped(swing, cone["swing"], fade), twist)


@kernel
def _within_hinge(cone: Record, hinge: Vector, by: Quaternion) -> Quaternion:
    pivot, swing, _ = swing_and_twist(cone, (0.0, 0.0, 0.0, 1.0))
    bend = swing * dot(pivot, hinge)
    least, most = min(bend, 0.0), max(bend, MOST_BEND)
    play = max(math.sqrt(max(swing * swing - bend * bend, 0.0)), PLAY)
    pivot, swing, twist = swing_and_twist(cone, by)
    bend, aside = swing * dot(pivot, hinge), plus(pivot, hinge, -dot(pivot, hinge))
    if bend < (least + most) / 2 - math.pi:  # it has been folded through half a turn
        bend += 2 * math.pi
    sideways = min(swing, play / max(math.sqrt(dot(aside, aside)), 1e-12))
    pivot = plus(plus((0.0, 0.0, 0.0), aside, sideways), hinge, min(max(bend, least), most))
    twist = clamped(twist, cone["twist"], 0.0)
    return _recomposed(cone, pivot, math.sqrt(dot(pivot, pivot)), twist)


def within_limits(pose: Clip, joint: int, before: Clip) -> Clip:
    """`pose`, in which one joint has been turned from `before`, with that one in its limits.

    It changes no other joint, so bring followers along afterwards.
    """
    skeleton, limits = pose.skeleton, limits_of(pose.skeleton)
    if limits.twists[joint] == math.pi:
        return pose
    turns = turns_of(before)
    cones, hinges = cones_of(skeleton, turns)
    above, unturn = turns[skeleton.parents[joint]], quaternions.inverse(turns[joint])
    by = quaternions.unit(quaternions.multiply(above, pose.rotations[0, joint], unturn))
    if joint in limits.hinges:
        allowed = np.array(_within_hinge(cones[joint], tuple(hinges[joint]), tuple(by)))
    else:
        allowed = np.array(within_cone(cones[joint], tuple(by), 0.0))
    if abs(allowed @ by) > 1 - 1e-11:
        return pose
    rotations = pose.rotations.copy()
    rotations[0, joint] = quaternions.multiply(quaternions.inverse(above), allowed, turns[joint])
    return pose.with_frames(pose.root, rotations, pose.offsets)


def warm_up() -> None:
    cone, still = np.zeros(1, CONE)[0], (0.0, 0.0, 0.0, 1.0)
    within_cone(cone, still, 0.0)
    _within_hinge(cone, (1.0, 0.0, 0.0), still)
