"""Pairing the bones of two VRM humanoids, whose T-poses are the same pose by definition."""

import math

import numpy as np

from vrcanvas.motion.quaternions import unit
from vrcanvas.motion.skeleton import Skeleton

LEVEL = math.radians(20)  # arms that slope more are in no T-pose, whatever their file says
_ARM = ("UpperArm", "Hand")


def of(skeleton: Skeleton) -> dict[str, int]:
    """The joint of each bone that its file declares. Empty if its user has named other limbs."""
    bones = skeleton.model.bones if skeleton.model else {}
    return bones if {joint for _, joint in skeleton.roles} <= {*bones.values()} else {}


def _in_t_pose(skeleton: Skeleton, bones: dict[str, int]) -> bool:
    names = [side + part for side in ("Left", "Right") for part in _ARM]
    if not bones.keys() >= {"Hips", *names}:
        return False
    points = skeleton.rest_points[[bones[name] for name in names]]
    return bool(np.abs(unit(points[1::2] - points[::2])[:, 2]).max() < math.sin(LEVEL))


def pairs(source: Skeleton, target: Skeleton) -> dict[int, int]:
    """For the target's bones, the source's joint that each turns as; empty unless both are VRM.

    That is −1 for a bone that the source lacks, which then only goes with its parent.
    """
    theirs, ours = of(source), of(target)
    if not (_in_t_pose(source, theirs) and _in_t_pose(target, ours)):
        return {}
    return {joint: theirs.get(bone, -1) for bone, joint in ours.items()}
