"""A pose as one float32 array (joints, 7): each joint's turn and offset, and the root's place."""

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.turns import multiply, rotate, row_of

WIDTH = 7
TURN, PLACE = slice(0, 4), slice(4, 7)


def pack(clip: Clip) -> Array:
    """(frames, joints, 7)"""
    poses = np.empty((*clip.rotations.shape[:2], WIDTH), np.float32)
    poses[..., TURN], poses[..., PLACE] = clip.rotations, clip.offsets
    poses[:, 0, PLACE] = clip.root
    return poses


def unpack(like: Clip, poses: Array, morphs: Array | None = None) -> Clip:
    offsets = poses[..., PLACE].copy()
    offsets[:, 0] = like.offsets[0, 0]
    if len(offsets) > 1 and np.ptp(offsets, axis=0).max() < 1e-6:
        offsets = offsets[:1]
    root = poses[:, 0, PLACE].astype(float)
    return like.with_frames(root, poses[..., TURN].copy(), offsets, morphs)


@kernel
def in_world(parents: Array, pose: Array) -> Array:
    """Each joint's turn and place in the world."""
    world = pose.copy()
    for joint in range(1, len(parents)):
        above = row_of(world, parents[joint])
        turn = multiply(above, row_of(pose, joint))
        step = rotate(above, pose[joint, 4], pose[joint, 5], pose[joint, 6])
        world[joint, 0], world[joint, 1], world[joint, 2], world[joint, 3] = turn
        for axis in range(3):
            world[joint, 4 + axis] = world[parents[joint], 4 + axis] + step[axis]
    return world
