"""Add a character's own arm spacing, stance and posture to a motion."""

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import ik, quaternions
from vrcanvas.motion.anatomy import Limb
from vrcanvas.motion.bearing import Bearing
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.fitting.easing import lengths
from vrcanvas.motion.followers import brought_along


def _left(clip: Clip) -> Array:
    """The body's left at rest, in the world."""
    heading = clip.skeleton.heading(clip.skeleton.rest.rotations)
    return np.array([np.cos(heading), np.sin(heading), 0])


def _leant(clip: Clip, angle: float) -> Clip:
    """The head is turned back by as much, so that it looks where it did."""
    skeleton, anatomy = clip.skeleton, clip.skeleton.anatomy
    assert anatomy
    neck = anatomy.neck[: anatomy.neck.index(anatomy.head)] if anatomy.head in anatomy.neck else ()
    bent = neck if anatomy.on_all_fours else anatomy.spine
    if not bent and anatomy.head is not None:  # all that it has to bow with
        bent = (anatomy.head,)
    shares = {joint: 1 / len(bent) for joint in bent}
    if bent and anatomy.head is not None:
        shares.setdefault(anatomy.head, -1)
    rotations = clip.rotations.copy()
    for joint, share in shares.items():
        axis = quaternions.rotate(quaternions.inverse(skeleton.rest_turns[joint]), _left(clip))
        turn = quaternions.about(axis, share * angle)
        rotations[:, joint] = quaternions.multiply(rotations[:, joint], turn)
    return brought_along(clip.with_frames(clip.root, rotations, clip.offsets), clip)


def _spread(clip: Clip, pair: tuple[Limb, Limb], angle: float) -> list[ik.Goal]:
    """Swung outwards by `angle` if they hang straight down, and not at all if they point out."""
    left, right = (ik.joints_of(clip, limb)[::2] for limb in pair)
    outward, goals = quaternions.unit(left[0] - right[0]), []
    for limb, (top, end), side in zip(pair, (left, right), (1, -1), strict=True):
        way = quaternions.unit(end - top) + side * np.tan(angle) * outward
        goals.append(ik.Goal(limb, top + quaternions.unit(way) * lengths(end - top)[:, None]))
    return goals


def borne(clip: Clip, bearing: Bearing) -> Clip:
    """It must have an anatomy."""
    anatomy, (arm_spacing, stance, posture) = clip.skeleton.anatomy, bearing
    assert anatomy
    clip = _leant(clip, posture) if posture else clip
    goals = _spread(clip, anatomy.arms, arm_spacing) if arm_spacing else []
    goals += _spread(clip, anatomy.legs, stance) if stance else []
    return ik.reach_all(clip, goals) if goals else clip
