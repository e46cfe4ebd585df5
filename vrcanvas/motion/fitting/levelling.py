"""Bend toes up where they meet the floor, so that a long boot need not stand on its tip."""

import math

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import quaternions
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.fitting import loose
from vrcanvas.motion.flesh import for_each_body
from vrcanvas.motion.followers import brought_along
from vrcanvas.motion.mounts import LANES, JointMount, Mounts, new_block, pose_block, turn_in
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.turns import dot, inverse, multiply, rotate

MOST_BEND = math.radians(65)  # of toes, up from their foot
SOFT = 0.03  # radians of a foot's dip, over which toes begin to bend


@kernel
def _bend_toes(
    mounts: tuple[Array, ...], offsets: Array, ways: Array, down: Array, rotations: Array
) -> None:
    """`mounts` are the toes, the joint above them and the foot.

    `ways` are the foot's forward in the toes' frame, and its forward, up and right in its own.
    """
    block, rows, frames = new_block(mounts), mounts[0], np.arange(len(rotations))
    toes = mounts[2][rows[0]]
    for frame in range(len(rotations)):
        lane = frame % LANES
        if lane == 0:
            pose_block(mounts, rotations, offsets, frames[frame : frame + LANES], block)
        if down[frame] == 0:
            continue
        turn, foot = turn_in(block, rows[0], lane), turn_in(block, rows[2], lane)
        toes_way = rotate(turn, ways[0, 0], ways[0, 1], ways[0, 2])
        ahead = rotate(foot, ways[1, 0], ways[1, 1], ways[1, 2])
        up = rotate(foot, ways[2, 0], ways[2, 1], ways[2, 2])
        bent, dip = math.atan2(dot(toes_way, up), dot(toes_way, ahead)), 0.0
        # Level while the heel is up, and straight while it is the heel that is down.
        if ahead[2] < 0:
            dip = math.atan2(-ahead[2], up[2])
            dip = dip**3 / (dip * dip + SOFT**2)
        wanted = dip / math.sqrt(math.sqrt(math.sqrt(1 + (dip / MOST_BEND) ** 8)))
        # The toes of a foot that is turned over, as in kneeling, lie on their backs.
        upright = min(max(1 + 2 * up[2], 0.0), 1.0)
        half = down[frame] * upright * (wanted - bent) / 2
        sin = math.sin(half)
        x, y, z = rotate(foot, sin * ways[3, 0], sin * ways[3, 1], sin * ways[3, 2])
        turn = multiply((x, y, z, math.sqrt(1 - sin * sin)), turn)
        local = multiply(inverse(turn_in(block, rows[1], lane)), turn)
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
            ahead = quaternions.unit(ahead)
            ways = [ahead, ahead, quaternions.Z, np.cross(ahead, quaternions.Z)]
            local = quaternions.rotate(quaternions.inverse(turns[[leg.ball, *[leg.end] * 3]]), ways)
            mounts = Mounts.on(skeleton, [JointMount(joint) for joint in joints])
            found[index] = mounts, np.ascontiguousarray(local)
    return found


def levelled(clip: Clip, down: Array) -> Clip:
    """`down` (legs, frames) is how near each foot is to the floor, from 0 to 1."""
    rotations = clip.rotations.copy()
    for leg, (mounts, ways) in _toes(clip.skeleton).items():
        _bend_toes(tuple(mounts), clip.offsets, ways, np.ascontiguousarray(down[leg]), rotations)
    result = clip.with_frames(clip.root, rotations, clip.offsets)
    return brought_along(result, clip) if loose.are_measured(clip.skeleton) else result
