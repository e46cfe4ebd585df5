"""Which way is up in a file that does not say: Y, unless the body shows otherwise."""

import numpy as np

from vrcanvas.formats.conventions import AXES
from vrcanvas.kernels import Array
from vrcanvas.motion.anatomy import Anatomy
from vrcanvas.motion.quaternions import IDENTITY, unit
from vrcanvas.motion.skeleton import Skeleton

# Shares of the skeleton's size.
ON_THE_FLOOR = 0.08  # a rig with no toes ends at its ankles, which are nearly so high
LYING = 0.5  # the highest that the trunk is, of someone on hands and feet
LEVEL = 0.02  # between feet that stand on one floor


def guess(skeleton: Skeleton, points: Array, leads_with_rest: bool, is_person: bool) -> str:
    """`points` (poses, points, 3) are spread over the motion. The rest pose is its first frame."""
    anatomy = skeleton.anatomy
    if anatomy is None:
        stands = [axis for axis in "yz" if _stands_on_its_tips(skeleton, points, axis)]
        return stands[0] if stands else "y"

    def standing_axis(poses: Array) -> str:
        direction = standing_direction(anatomy, poses, is_person).mean(axis=0)
        return max(AXES, key=lambda axis: float(direction @ AXES[axis][2]))

    if leads_with_rest:
        return standing_axis(skeleton.rest_points[None])

    # Helper bones, and a root that stays at the origin, are no part of the body.
    body = [point for limb in anatomy.legs + anatomy.arms for point in limb.chain[1:]]

    def is_on_the_floor(axis: str) -> bool:
        lowest = (points[:, body] @ AXES[axis][2]).min(axis=1)
        return bool(abs(np.percentile(lowest, 10)) < ON_THE_FLOOR * skeleton.size)

    standing = standing_axis(points)
    built = standing_axis(unturned_points(skeleton)[None])
    is_down = built in ("y", "z") and is_on_the_floor(built) and standing != built
    if is_down and standing != f"-{built}":  # not on their hands, so lying, sitting or crawling
        trunk = [limb.upper for limb in anatomy.legs + anatomy.arms]
        is_down = bool(0 < np.median(points[:, trunk] @ AXES[built][2]) < LYING * skeleton.size)
    # The feet of someone who is down may by chance be at zero along one of the rarer axes.
    if is_on_the_floor(standing) and (standing in ("y", "z") or not is_down):
        return standing
    if is_down:
        return built
    # Programs with Z up often put the hips at the origin, and so the floor elsewhere.
    return "z" if built == standing == "z" else "y"


def unturned_points(skeleton: Skeleton) -> Array:
    """The skeleton as it was built, with no joint turned: (points, 3)."""
    unturned = np.tile(IDENTITY.astype(np.float32), (1, len(skeleton.names), 1))
    return skeleton.points(np.zeros((1, 3)), unturned, skeleton.offsets[None])[0]


def standing_direction(anatomy: Anatomy, points: Array, is_person: bool) -> Array:
    """From the ankles to the shoulders, or to an animal's hips, in poses (…, points, 3)."""
    top = anatomy.arms if is_person else anatomy.legs
    return unit(anatomy.middle(points, top, "upper") - anatomy.middle(points, anatomy.legs, "end"))


def _stands_on_its_tips(skeleton: Skeleton, points: Array, axis: str) -> bool:
    """For a creature of no known anatomy: two or more ends bear it, and nothing is below them."""
    ends = np.setdiff1d(np.arange(points.shape[1]), skeleton.point_parents)
    heights = points @ AXES[axis][2] / max(skeleton.size, 1e-9)
    feet = (np.abs(heights[:, ends]) < LEVEL).sum(axis=1)
    is_borne = (feet >= 2) & (heights.min(axis=1) > -LEVEL) & (heights[:, 0] > ON_THE_FLOOR)
    return bool(is_borne.mean() > 0.25)
