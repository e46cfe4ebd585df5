"""Forward kinematics, batched over frames or characters. Parents come before their children."""

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.turns import axes, multiply, rotate, row_of

LANES = 32  # poses worked on side by side, so that the compiler can use vector instructions


@kernel
def chain(parents: Array, offsets: Array, rotations: Array, places: Array, turns: Array) -> None:
    """One pose: fill `places` (joints, 3), relative to the root, and `turns` (joints, 4)."""
    for joint in range(len(parents)):
        parent, turn = parents[joint], row_of(rotations, joint)
        if parent < 0:
            places[joint, 0] = places[joint, 1] = places[joint, 2] = 0
        else:
            above = row_of(turns, parent)
            moved = rotate(above, offsets[joint, 0], offsets[joint, 1], offsets[joint, 2])
            for axis in range(3):
                places[joint, axis] = places[parent, axis] + moved[axis]
            turn = multiply(above, turn)
        turns[joint, 0], turns[joint, 1], turns[joint, 2], turns[joint, 3] = turn


@kernel
def world_transforms(
    parents: Array, offsets: Array, root: Array, rotations: Array
) -> tuple[Array, Array]:
    """Positions (poses, joints, 3) and turns (poses, joints, 4).

    `offsets` is (poses, joints, 3), or (1, joints, 3) when every pose has the same.
    """
    poses, joints = rotations.shape[:2]
    positions = np.empty((poses, joints, 3))
    turns = np.empty((poses, joints, 4), np.float32)
    places = np.empty((joints, 3), np.float32)
    for pose in range(poses):
        chain(parents, offsets[min(pose, len(offsets) - 1)], rotations[pose], places, turns[pose])
        for joint in range(joints):
            for axis in range(3):
                positions[pose, joint, axis] = root[pose, axis] + places[joint, axis]
    return positions, turns


@kernel
def with_tips(positions: Array, turns: Array, tip_parents: Array, tip_offsets: Array) -> Array:
    """World transforms as points (poses, joints + tips, 3)."""
    poses, joints = positions.shape[:2]
    points = np.empty((poses, joints + len(tip_parents), 3))
    for pose in range(poses):
        for joint in range(joints):
            for axis in range(3):
                points[pose, joint, axis] = positions[pose, joint, axis]
        for tip, parent in enumerate(tip_parents):
            x, y, z = tip_offsets[tip, 0], tip_offsets[tip, 1], tip_offsets[tip, 2]
            moved = rotate(row_of(turns[pose], parent), x, y, z)
            for axis in range(3):
                points[pose, joints + tip, axis] = positions[pose, parent, axis] + moved[axis]
    return points


@kernel
def fill_positions(
    parents: Array, offsets: Array, root: Array, rotations: Array, out: Array
) -> None:
    """The positions of `world_transforms` alone, several times faster over long clips."""
    poses, joints = rotations.shape[:2]
    # For each joint, seven rows of lanes: its world turn, then its place relative to the root.
    state = np.zeros((joints, 7 * LANES), np.float32)
    work = np.zeros(7 * LANES, np.float32)
    for first in range(0, poses, LANES):
        count = min(LANES, poses - first)
        for joint in range(joints):
            joint_state, parent = state[joint], parents[joint]
            for lane in range(count):
                for part in range(4):
                    joint_state[part * LANES + lane] = rotations[first + lane, joint, part]
            if parent < 0:
                continue
            for axis in range(3):
                if len(offsets) == 1:
                    offset = offsets[0, joint, axis]
                    for lane in range(LANES):
                        joint_state[(4 + axis) * LANES + lane] = offset
                else:
                    for lane in range(count):
                        joint_state[(4 + axis) * LANES + lane] = offsets[first + lane, joint, axis]
            up = state[parent]
            for i in range(LANES):
                above = (up[i], up[LANES + i], up[2 * LANES + i], up[3 * LANES + i])
                turn = (
                    joint_state[i],
                    joint_state[LANES + i],
                    joint_state[2 * LANES + i],
                    joint_state[3 * LANES + i],
                )
                turn = multiply(above, turn)
                x, y, z = rotate(
                    above,
                    joint_state[4 * LANES + i],
                    joint_state[5 * LANES + i],
                    joint_state[6 * LANES + i],
                )
                work[i], work[LANES + i], work[2 * LANES + i], work[3 * LANES + i] = turn
                work[4 * LANES + i] = up[4 * LANES + i] + x
                work[5 * LANES + i] = up[5 * LANES + i] + y
                work[6 * LANES + i] = up[6 * LANES + i] + z
            for i in range(7 * LANES):
                joint_state[i] = work[i]
        for lane in range(count):
            x, y, z = root[first + lane, 0], root[first + lane, 1], root[first + lane, 2]
            for joint in range(joints):
                out[first + lane, joint, 0] = x + state[joint, 4 * LANES + lane]
                out[first + lane, joint, 1] = y + state[joint, 5 * LANES + lane]
                out[first + lane, joint, 2] = z + state[joint, 6 * LANES + lane]


@kernel
def pose_characters(
    starts: Array,
    parents: Array,
    offsets: Array,
    roots: Array,
    rotations: Array,
    carriers: Array,
    binds: Array,
    bones: Array,
    places: Array,
) -> None:
    """Skinning matrices for characters of any skeletons, whose joints lie end to end.

    Character `c` owns rows `starts[c]:starts[c + 1]`; its `parents` count from its own first
    row. Each bone has the row of a joint in `carriers`, or −1, and in `binds` (bones, 3, 4) the
    way from its vertices to that joint's frame. `bones` receives the way to the world.
    `places` receives the place of every joint.
    """
    turns = np.empty((len(parents), 4), np.float32)
    for character in range(len(starts) - 1):
        a, b = starts[character], starts[character + 1]
        chain(parents[a:b], offsets[a:b], rotations[a:b], places[a:b], turns[a:b])
        for row in range(a, b):
            for axis in range(3):
                places[row, axis] += roots[character, axis]
    for bone, row in enumerate(carriers):
        if row >= 0:
            x, y, z = axes(row_of(turns, row))
            for column in range(4):
                i, j, k = binds[bone, 0, column], binds[bone, 1, column], binds[bone, 2, column]
                bones[bone, 0, column] = x[0] * i + y[0] * j + z[0] * k
                bones[bone, 1, column] = x[1] * i + y[1] * j + z[1] * k
                bones[bone, 2, column] = x[2] * i + y[2] * j + z[2] * k
            for axis in range(3):
                bones[bone, axis, 3] += places[row, axis]
