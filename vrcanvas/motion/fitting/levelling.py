"""Bend toes up where they meet the floor, so that a long boot need not stand on its tip."""

import math

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import quaternions
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.flesh import for_each_body
from vrcanvas.motion.followers import brought_along
from vrcanvas.motion.mounts import Mount, Mounts
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.turns import between, dot, inverse, multiply, plus, rotate, row_of

MOST_BEND = math.radians(65)  # of toes, up from their foot
SOFT = 0.03  # radians of a foot's dip, over which toes begin to bend


@kernel
def _bend_toes(turns: Array, ahead: Array, down: Array, toes: int, rotations: Array) -> None:
    """`turns` (frames, 3, 4) are the world's turns of the toes, the joint above them and the foot.

    `ahead` is the way that the foot points, in the frames of the toes and of the foot.
    """
    for frame in range(len(turns)):
        turn, above, foot = (
            row_of(turns[frame], 0),
            row_of(turns[frame], 1),
            row_of(turns[frame], 2),
        )
        if down[frame] == 0:
            continue
        way = rotate(turn, ahead[0, 0], ahead[0, 1], ahead[0, 2])
        foot_way = rotate(foot, ahead[1, 0], ahead[1, 1], ahead[1, 2])
        foot_up = rotate(foot, ahead[2, 0], ahead[2, 1], ahead[2, 2])
        bent, dip = (
            math.atan2(dot(way, foot_up), dot(way, foot_way)),
            math.atan2(-foot_way[2], foot_up[2]),
        )
        # Level while the heel is up, and straight while it is the heel that is down.
        dip = max(dip, 0.0) ** 3 / (dip * dip + SOFT**2)
        wanted = dip / (1 + (dip / MOST_BEND) ** 6) ** (1 / 6)
        # The toes of a foot that is turned over, as in kneeling, lie on their backs.
        upright = min(max(1 + 2 * foot_up[2], 0.0), 1.0)
        angle = down[frame] * upright * (wanted - bent)
        raised = plus(plus((0.0, 0.0, 0.0), foot_way, math.cos(angle)), foot_up, math.sin(angle))
        local = multiply(inverse(above), multiply(between(foot_way, raised, 1.0), turn))
        for part in range(4):
            rotations[frame, toes, part] = local[part]


@for_each_body
def _toes(skeleton: Skeleton) -> dict[int, tuple[Mounts, Array]]:
    """For each leg that has a joint for its toes, the arguments of `_bend_toes`."""
    assert skeleton.anatomy
    found, turns = {}, skeleton.rest_turns
    facing = quaternions.rotate(turns[0], skeleton.forward)
    for index, leg in enumerate(skeleton.anatomy.legs):
        ahead = (skeleton.rest_points[leg.ball] - skeleton.rest_points[leg.end]) * (1, 1, 0)
        if leg.end != leg.ball and leg.ball < len(turns) and ahead @ facing > 0.01 * skeleton.size:
            joints = [leg.ball, int(skeleton.parents[leg.ball]), leg.end]
            ways = [quaternions.unit(ahead), quaternions.unit(ahead), quaternions.Z]
            local = quaternions.rotate(
                quaternions.inverse(turns[[leg.ball, leg.end, leg.end]]), ways
            )
            mounts = Mounts.on(skeleton, [Mount(joint) for joint in joints])
            found[index] = mounts, np.ascontiguousarray(local)
    return found


def levelled(clip: Clip, down: Array) -> Clip:
    """`down` (legs, frames) is how near each foot is to the floor, from 0 to 1."""
    rotations = clip.rotations.copy()
    for leg, (mounts, ahead) in _toes(clip.skeleton).items():
        turns, shares = mounts.paths(clip).turns, np.ascontiguousarray(down[leg])
        _bend_toes(turns, ahead, shares, mounts.joints[0], rotations)
    return brought_along(clip.with_frames(clip.root, rotations, clip.offsets), clip)
