"""Carry a clip to another skeleton: one with other bone lengths, or another rig altogether."""

from dataclasses import replace
from functools import partial

import numpy as np

from vrcanvas.errors import UserError
from vrcanvas.kernels import Array
from vrcanvas.motion import contacts, morph_matching, quaternions, retarget
from vrcanvas.motion.anatomy import missing_limbs
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.fitting import passes
from vrcanvas.motion.skeleton import Skeleton


def _order(target: Skeleton, source: Skeleton) -> list[int] | None:
    """The source's joints in the target's order, if the two count as one skeleton."""
    order = target.joint_order(source)
    keys = [skeleton.model and skeleton.model.key for skeleton in (target, source)]
    if order is None or keys[0] == keys[1] or not (target.anatomy and source.anatomy):
        return order
    # A model's joints have axes of their own, whatever they are called.
    return order if all(keys) and _rest_alike(target, source, order) else None


def _rest_alike(target: Skeleton, source: Skeleton, order: list[int]) -> bool:
    """As it is for one character in two files."""
    alignment = np.abs((target.rest_turns * source.rest_turns[order]).sum(axis=1))
    same_bones = np.allclose(target.offsets[1:], source.offsets[order][1:], atol=1e-6)
    return same_bones and bool((alignment > 1 - 1e-5).all())


def obstacle(first: Clip, second: Clip) -> str | None:
    """Why one cannot be played on the other's skeleton, and the remedy; None if it can."""
    if _order(first.skeleton, second.skeleton) is not None:
        return None
    kinds = []
    for clip in (first, second):
        skeleton = clip.skeleton
        if skeleton.anatomy is None:
            missing = missing_limbs(skeleton.names, skeleton.parents, dict(skeleton.roles))
            limbs = ", ".join(missing) or "trunk between the limbs"
            return (
                f"in {clip.title} these were not found: {limbs}; name them with Limbs in the studio"
            )
        kinds.append("a quadruped" if skeleton.anatomy.on_all_fours else "a humanoid")
    if kinds[0] != kinds[1]:
        return f"{first.title} is {kinds[0]} and {second.title} {kinds[1]}; use two of one kind"
    return None


def require_fit(first: Clip, second: Clip) -> None:
    if problem := obstacle(first, second):
        raise UserError(f"cannot mix {first.title} and {second.title}: {problem}")


def size_ratio(target: Skeleton, source: Skeleton) -> float:
    """How much longer the target's strides are."""
    if target.anatomy and source.anatomy:
        return target.anatomy.leg_length / source.anatomy.leg_length
    return target.size / source.size if min(target.size, source.size) > 0 else 1.0


def conform(clip: Clip, like: Clip, lock_feet: bool = True) -> Clip:
    """`clip` on the skeleton of `like` and at its rate, with the feet as still as they were.

    On another character it is retargeted, and then fitted to the mesh unless `lock_feet` is off.
    """
    require_fit(like, clip)
    clip = clip.at_rate(like.fps)
    order = _order(like.skeleton, clip.skeleton)
    morphs, lost = morph_matching.carried(clip, like.skeleton, same_joints=order is not None)
    result = _moved_to(like, clip, order, lock_feet)
    result = replace(result, baked=() if order is None else clip.baked)
    return replace(
        result, name=clip.name, morphs=morphs, authored=clip.authored, lost=clip.lost + lost
    )


def _moved_to(like: Clip, clip: Clip, order: list[int] | None, lock_feet: bool) -> Clip:
    """Its joints' motion alone."""
    target, source = like.skeleton, clip.skeleton
    if order is None:
        retargeting = retarget.between(source, target)
        if not lock_feet:
            return retargeting.of(clip)
        return passes.fitted(clip, retargeting.of, retargeting.ratio)
    if lock_feet and _is_another_character(target, source):
        carry = partial(_reordered, like, order)
        return passes.fitted(clip, carry, size_ratio(target, source))
    return _reordered(like, order, clip)


def _is_another_character(target: Skeleton, source: Skeleton) -> bool:
    """Of two that have the same joints, as the characters of one pack often do."""
    if target.anatomy is None or source.anatomy is None or target.fingerprint == source.fingerprint:
        return False
    if target.model is None or source.model is None:
        return any(target.bearing)
    return target.model.key != source.model.key and not passes.are_built_alike(target, source)


def _reordered(like: Clip, order: list[int], clip: Clip) -> Clip:
    """On a skeleton with the same joints, whose bones may have other lengths."""
    target, source = like.skeleton, clip.skeleton
    rotations, offsets, bones = (
        clip.rotations[:, order],
        clip.offsets[:, order],
        source.offsets[order],
    )
    if np.allclose(bones[1:], target.offsets[1:], atol=1e-6):
        return like.with_frames(clip.root, rotations, offsets)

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
    return result


def _bone_axes(source: Array, target: Array) -> Array | None:
    """The turn between two rigs' bone offsets, if they were laid out along different axes."""
    left, spread, right = np.linalg.svd(target.T.astype(float) @ source)
    if spread[1] < 0.01 * spread[0]:  # all bones on one line say nothing about a turn
        return None
    matrix = left @ np.diag([1, 1, np.linalg.det(left @ right)]) @ right
    if np.trace(matrix) > 1 + 2 * np.cos(np.radians(30)):
        return None
    return quaternions.from_axes(*matrix.T)
