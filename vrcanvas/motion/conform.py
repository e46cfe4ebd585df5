"""Carry a clip to a skeleton with the same joints but other bone lengths."""

from dataclasses import replace

import numpy as np

from vrcanvas.errors import UserError
from vrcanvas.kernels import Array
from vrcanvas.motion import contacts, quaternions
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import Skeleton


def require_same_skeleton(first: Clip, second: Clip) -> list[int]:
    """The joints of `second` in the order of `first`, or an error that says how they differ."""
    order = first.skeleton.joint_order(second.skeleton)
    if order is not None:
        return order
    difference = "their joints are connected differently"
    for one, other in ((second, first), (first, second)):
        extra = [name for name in one.skeleton.names if name not in other.skeleton.names]
        if extra:
            difference = f"only {one.name} has the joint '{extra[0]}'"
    raise UserError(
        f"cannot join {first.name} and {second.name}: {difference}; "
        "use clips with the same joint names and hierarchy"
    )


def size_ratio(target: Skeleton, source: Skeleton) -> float:
    """How much longer the target's strides are."""
    if target.anatomy and source.anatomy:
        return target.anatomy.leg_length / source.anatomy.leg_length
    return target.size / source.size if min(target.size, source.size) > 0 else 1.0


def conform(clip: Clip, like: Clip) -> Clip:
    """`clip` on the skeleton of `like` and at its rate, with the feet as still as they were."""
    order = require_same_skeleton(like, clip)
    clip, target, source = clip.at_rate(like.fps), like.skeleton, clip.skeleton
    rotations, offsets, bones = (
        clip.rotations[:, order],
        clip.offsets[:, order],
        source.offsets[order],
    )
    if np.allclose(bones[1:], target.offsets[1:], atol=1e-6):
        return replace(like.with_frames(clip.root, rotations, offsets), name=clip.name)

    ratio = size_ratio(target, source)
    slides = (offsets - bones) * ratio
    turn = _bone_axes(bones[1:], target.offsets[1:])
    if turn is not None:
        rotations = quaternions.multiply(rotations, quaternions.inverse(turn))
        rotations[:, 1:] = quaternions.multiply(turn, rotations[:, 1:])
        slides = quaternions.rotate(turn, slides)
    result = like.with_frames(clip.root * ratio, rotations, target.offsets + slides)
    if target.anatomy:
        joints = [point for point in contacts.foot_points(target.anatomy) if point < len(order)]
        wanted = clip.world_positions()[:, [order[joint] for joint in joints]] * ratio
        actual = result.world_positions()[:, joints]
        weights = contacts.support(wanted, clip.fps, target.size)
        shift = contacts.drift(np.diff(actual, axis=0), np.diff(wanted, axis=0), weights, clip.fps)
        result = replace(result, root=result.root + shift)
    return replace(result, name=clip.name)


def _bone_axes(source: Array, target: Array) -> Array | None:
    """The turn between two rigs' bone offsets, if they were laid out along different axes."""
    left, spread, right = np.linalg.svd(target.T.astype(float) @ source)
    if spread[1] < 0.01 * spread[0]:  # all bones on one line say nothing about a turn
        return None
    matrix = left @ np.diag([1, 1, np.linalg.det(left @ right)]) @ right
    if np.trace(matrix) > 1 + 2 * np.cos(np.radians(30)):
        return None
    return quaternions.from_axes(*matrix.T)
