"""Full-body inverse kinematics: pull one point of a pose while pinned ones stay."""

import functools
import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import followers, handles, joint_limits, quaternions
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.full_body_setting import PullSetting
from vrcanvas.motion.full_body_solver import (
    STILL,
    solve,
    turn_from,
    turn_rotations,
)
from vrcanvas.motion.skeleton import Skeleton


class BodyPull(NamedTuple):
    """Where one point of a body is to be, in its clip's world."""

    point: int
    place: Array  # (3,)
    turn: Array | None = None  # (4,): the wanted turn in the world, if the point is a joint


def pull_points(skeleton: Skeleton) -> dict[str, int]:
    """The points that are worth a handle, by name."""
    if (anatomy := skeleton.anatomy) is None:
        return {handle.name: handle.point for handle in handles.handles(skeleton)}
    found = {"hips": anatomy.pelvis}
    if anatomy.spine:
        found["chest"] = anatomy.spine[-1]
    if anatomy.head is not None:
        found["head"] = anatomy.head
    for limbs, middle, end in ((anatomy.arms, "elbow", "hand"), (anatomy.legs, "knee", "foot")):
        for side, limb in zip(("left", "right"), limbs, strict=True):
            found[f"{side} {end}"] = limb.end
            if not limb.is_one_bone:
                found[f"{side} {middle}"] = limb.middle
    if anatomy.tail:
        found["tail"] = anatomy.tail[-1]
    return found


_drag = functools.lru_cache(maxsize=8)(PullSetting)


def pulled(pose: Clip, pull: BodyPull, pins: Collection[int] = (), limited: bool = True) -> Clip:
    """One frame, with a point on its place or as near as the `pins` and the joints' limits allow.

    Pinned points keep their places, and pinned hands and feet their turns. Pass the same `pose`
    throughout a drag: what depends on it alone is worked out once.
    """
    is_turned = pull.turn is not None and pull.point < len(pose.skeleton.names)
    drag = _drag(pose, int(pull.point), frozenset(map(int, pins)), is_turned, limited)
    if drag.problem is None:
        return pose
    x, y, z = ((pull.place - drag.start) / drag.unit).tolist()
    turn = STILL
    if is_turned and pull.turn is not None:
        turn = turn_from(np.array(pull.turn, float), drag.turns[pull.point])
    if math.hypot(x, y, z) < 1e-6 and math.hypot(*turn[:3]) < 1e-6:
        return pose
    by, rotations = np.zeros_like(drag.turns), pose.rotations.copy()
    by[:, 3] = 1
    moved = solve(drag.problem, (x, y, z), turn, by)
    for ends in drag.loose_ends:
        for joint in ends[1:]:
            by[joint] = by[ends[0]]
    turn_rotations(pose.skeleton.parents, drag.carriers, drag.order, drag.turns, by, rotations[0])
    result = pose.with_frames(pose.root + np.multiply(moved, drag.unit), rotations, pose.offsets)
    return followers.brought_along(result, pose, drag.aimed)


def warm_up(clip: Clip) -> None:
    """Compile every kernel, with any clip."""
    pose = clip[:1]
    pulled(pose, BodyPull(0, pose.root[0] + 1, quaternions.IDENTITY))
    followers.warm_up(pose)
    joint_limits.warm_up()
