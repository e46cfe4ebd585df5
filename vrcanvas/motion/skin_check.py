"""Check that a character's skin goes where a motion takes its limbs."""

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import kinematics, naming, quaternions
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.joint_tree import against_bones
from vrcanvas.motion.skeleton import Skeleton

FRAMES = 10  # that are looked at
FEWEST = 12  # samples of the skin around a part, to judge it by
FEWEST_CARRIERS = 4  # joints, one for each limb
STIRRED = 0.03  # of its stature: a part that moves less against the hips shows nothing
CLOSEST = 15  # the percentage of that skin that must follow; the rest may be a skirt or a cape
LAGGING = 0.6  # the share of a part's move by which skin that is left behind misses it


def _parts(skeleton: Skeleton) -> dict[str, tuple[int, Array, Array]]:
    """For each role, the joint that turns the part, and where its bone starts and ends."""
    anatomy, points, count = skeleton.anatomy, skeleton.rest_points, len(skeleton.names)
    assert anatomy
    parts = {}
    for kind, pair in (("leg", anatomy.legs), ("arm", anatomy.arms)):
        for side, limb in zip(naming.SIDES, pair, strict=True):
            upper, middle, end = (f"{side} {part}" for part in naming.LIMBS[kind])
            onward = limb.end if limb.is_one_bone else limb.middle
            parts[upper] = (limb.upper, points[limb.upper], points[onward])
            if not limb.is_one_bone:
                parts[middle] = (limb.middle, points[limb.middle], points[limb.end])
            # With no joint of its own, a hand or a foot must go with the bone before it.
            joint = anatomy.followers.get(limb, (limb.end,))[0]
            joint = joint if joint < count else limb.middle
            parts[end] = (joint, points[limb.end], points[limb.ball])
    if anatomy.head is not None:
        beyond = anatomy.neck[anatomy.neck.index(anatomy.head) :][:2]
        parts["head"] = (anatomy.head, points[anatomy.head], points[beyond[-1]])
    return parts


def _carried(skeleton: Skeleton, world: tuple[Array, Array], joint: int, at_rest: Array) -> Array:
    """Where points (n, 3) would be in each frame, if they were fixed to a joint."""
    turns = quaternions.multiply(
        world[1][:, joint], quaternions.inverse(skeleton.rest_turns[joint])
    )
    arms = at_rest - skeleton.rest_points[joint]
    return world[0][:, joint, None] + arms @ quaternions.to_matrix(turns).swapaxes(1, 2)


def left_behind(clip: Clip) -> list[str]:
    """The roles, such as "left foot", whose skin does not follow in a clip.

    It goes by where the skin lies and how it moves, and not by what was thought to carry it.
    """
    skeleton, anatomy, skin = clip.skeleton, clip.skeleton.anatomy, clip.skeleton.skin
    if anatomy is None or skin is None:
        return []
    parts = _parts(skeleton)
    if (samples := skeleton.skin_samples) is None:  # the root carries all of it
        return list(parts)
    back = skeleton.rest_points[[anatomy.trunk[0], anatomy.trunk[-1]]]
    starts, ends = (
        np.array([*(part[index] for part in parts.values()), back[index - 1]]) for index in (1, 2)
    )
    along, gaps = against_bones(samples.points, starts, ends)
    nearest = np.where(gaps.min(axis=1) < 0.2 * anatomy.stature, gaps.argmin(axis=1), -1)
    for index, role in enumerate(parts):  # what lies beyond a limb is its hand or its foot
        if role.endswith(("hand", "foot")):
            nearest[(nearest == index - 1) & (along[:, index - 1] > 1)] = index

    some, sampled = clip.spread(FRAMES), skin.only(samples.vertices)
    world = kinematics.world_transforms(skeleton.parents, some.offsets, some.root, some.rotations)
    at_rest = sampled.posed(skeleton.rest_points, skeleton.rest_turns)
    actual = np.array([sampled.posed(*frame) for frame in zip(*world, strict=True)])
    found = []
    points, joints = some.points(), anatomy.roles()
    limbs = anatomy.legs + anatomy.arms
    one_bone = {
        role for role in joints for limb in limbs if limb.is_one_bone and joints[role] == limb.upper
    }
    for index, (role, (joint, start, _)) in enumerate(parts.items()):
        near = nearest == index
        if role.endswith(("thigh", "upper arm")):
            if not samples.shares[skeleton.moved_by([joint])].any():
                found.append(role)
                continue
            if role not in one_bone:  # it may lie deep in the body, so the rest of its limb tells
                continue
            near &= along[:, index] > 0.5
        if near.sum() < FEWEST:
            continue
        wanted = _carried(skeleton, world, joint, at_rest[near])
        if joint in anatomy.links and role.endswith(("hand", "foot")):  # it must be on its limb
            wanted += points[:, [joints[role]]] - _carried(skeleton, world, joint, start[None])
        with_the_hips = _carried(skeleton, world, anatomy.pelvis, at_rest[near])
        moves, misses = (
            np.linalg.norm(wanted - other, axis=2).max(axis=0)
            for other in (with_the_hips, actual[:, near])
        )
        is_moved = moves > STIRRED * anatomy.stature
        if is_moved.sum() >= FEWEST:
            lag = np.percentile(misses[is_moved] / moves[is_moved], CLOSEST)
            found += [role] if lag > LAGGING else []
    return found


def can_be_mapped(skeleton: Skeleton) -> bool:
    """Whether enough of its joints carry skin for a limb map to be of use."""
    samples = skeleton.skin_samples
    return samples is not None and int(np.count_nonzero(samples.shares)) >= FEWEST_CARRIERS


def in_words(skeleton: Skeleton, roles: list[str]) -> str:
    """What is wrong and how to mend it, as the rest of a sentence."""
    character = skeleton.space.file or "the character"
    if not can_be_mapped(skeleton):
        return f"the mesh of {character} is not bound to its joints; export it again with its skin"
    named = roles[:3] + ([f"{len(roles) - 3} more parts"] if len(roles) > 4 else roles[3:])
    listed = " and ".join(filter(None, (", ".join(named[:-1]), named[-1])))
    problem = f"the skin of {character} does not follow the motion at the {listed}"
    return f"{problem}; choose the joints that carry it under Limbs in the studio"


def warnings(clip: Clip) -> list[str]:
    """For a clip that has been retargeted: one line if any skin is left behind."""
    roles = left_behind(clip)
    return [in_words(clip.skeleton, roles)] if roles else []
