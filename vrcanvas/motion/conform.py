"""Carry a clip to another skeleton: one with other bone lengths, or another rig altogether."""

from dataclasses import replace

import numpy as np

from vrcanvas.errors import UserError
from vrcanvas.kernels import Array
from vrcanvas.motion import contacts, footlock, quaternions, retarget
from vrcanvas.motion.anatomy import missing_limbs
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import Skeleton


def _order(target: Skeleton, source: Skeleton) -> list[int] | None:
    """The source's joints in the target's order, if the two count as one skeleton."""
    order = target.joint_order(source)
    keys = [skeleton.model and skeleton.model.key for skeleton in (target, source)]
    # A model's joints have axes of their own, whatever they are called.
    return None if keys[0] != keys[1] and target.anatomy and source.anatomy else order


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

    On another kind of rig it is retargeted, and then its feet are locked.
    """
    require_fit(like, clip)
    clip, target, source = clip.at_rate(like.fps), like.skeleton, clip.skeleton
    theirs = {dial.name: column for column, dial in enumerate(source.dials)}
    dials = (
        clip.dials if target.dials == source.dials else np.zeros((clip.frames, len(target.dials)))
    )
    for column, dial in enumerate(target.dials if target.dials != source.dials else ()):
        if dial.kind == "shape" and dial.name in theirs:
            dials[:, column] = clip.dials[:, theirs[dial.name]]
    if (order := _order(target, source)) is None:
        retargeting = retarget.between(source, target)
        result = retargeting.of(clip)
        if lock_feet and target.anatomy and target.anatomy.on_all_fours:
            result = retargeting.on_its_paws(result, clip)
        return replace(footlock.locked(result) if lock_feet else result, dials=dials)
    rotations, offsets, bones = (
        clip.rotations[:, order],
        clip.offsets[:, order],
        source.offsets[order],
    )
    if np.allclose(bones[1:], target.offsets[1:], atol=1e-6):
        return replace(like.with_frames(clip.root, rotations, offsets, dials), name=clip.name)

    ratio = size_ratio(target, source)
    slides = (offsets - bones) * ratio
    turn = _bone_axes(bones[1:], target.offsets[1:])
    if turn is not None:
        rotations = quaternions.multiply(rotations, quaternions.inverse(turn))
        rotations[:, 1:] = quaternions.multiply(turn, rotations[:, 1:])
        slides = quaternions.rotate(turn, slides)
    result = like.with_frames(clip.root * ratio, rotations, target.offsets + slides, dials)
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
