"""Frames that are fixed to joints, followed through a clip without posing the other joints.

Kernels pose `LANES` of a clip's frames side by side, so that the compiler can use vector
instructions. A *block* has a row for each frame that is needed, and each row has seven runs of
lanes: a turn in the world, and then a place relative to the root.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array, inline, kernel
from vrcanvas.motion import quaternions
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.turns import Quaternion, Vector, multiply, rotate

LANES = 32
ROW = 7 * LANES


class JointMount(NamedTuple):
    """A frame that moves with a joint or a tip, as it stands in the world in the rest pose."""

    point: int
    place: Array | None = None  # by default the point's own, as is the turn
    turn: Array | None = None


class MountPaths(NamedTuple):
    """Where some mounts are in the world, and how they are turned."""

    places: Array  # (frames, mounts, 3)
    turns: Array  # (frames, mounts, 4)


class Mounts(NamedTuple):
    """Several mounts on one skeleton, and the rows of their blocks. Parents come first."""

    rows: Array  # (mounts,)
    parents: Array  # (rows,)
    joints: Array  # (rows,): −1 for one that is fixed to its parent
    fixed: Array  # (rows, 7): then its turn and its place, in its parent's frame

    @staticmethod
    def on(skeleton: Skeleton, mounts: Sequence[JointMount]) -> "Mounts":
        carriers = [joint_of(skeleton, mount.point) for mount in mounts]
        joints = sorted({above for joint in carriers for above in skeleton.line_to(joint)})
        parents = [-1] + [joints.index(skeleton.parents[joint]) for joint in joints[1:]]
        rows, fixed = [], np.zeros((len(joints) + len(mounts), 7), np.float32)
        for (point, place, turn), joint in zip(mounts, carriers, strict=True):
            if point == joint and place is None and turn is None:
                rows.append(joints.index(joint))
                continue
            into_joint = quaternions.inverse(skeleton.rest_turns[joint])
            place = skeleton.rest_points[point] if place is None else place
            rows.append(row := len(parents))
            parents.append(joints.index(joint))
            turn = skeleton.rest_turns[joint] if turn is None else turn
            fixed[row, :4] = quaternions.multiply(into_joint, turn)
            fixed[row, 4:] = quaternions.rotate(into_joint, place - skeleton.rest_points[joint])
        joints += [-1] * (len(parents) - len(joints))
        return Mounts(np.array(rows), np.array(parents), np.array(joints), fixed)

    def paths(self, clip: Clip, frames: Array | None = None) -> MountPaths:
        """In some of a clip's frames, or by default in all."""
        frames = np.arange(clip.frames) if frames is None else frames
        shape = (len(frames), len(self.rows))
        paths = MountPaths(np.empty((*shape, 3)), np.empty((*shape, 4)))
        _follow(tuple(self), clip.root, clip.rotations, clip.offsets, frames, *paths)
        return paths

    def places(self, clip: Clip, count: int) -> Array:
        """Of the first few mounts, (count, frames, 3)."""
        places = np.empty((count, clip.frames, 3))
        _follow_places(tuple(self), clip.root, clip.rotations, clip.offsets, places)
        return places


def joint_of(skeleton: Skeleton, point: int) -> int:
    """The point itself, or the joint that carries it if it is a tip."""
    return point if point < len(skeleton.names) else int(skeleton.point_parents[point])


@inline
def new_block(mounts: tuple[Array, ...]) -> Array:
    return np.zeros((len(mounts[1]) + 1, ROW), np.float32)  # the last row is for working in


@inline
def turn_in(block: Array, row: int, lane: int) -> Quaternion:
    return (
        np.float64(block[row, lane]),
        np.float64(block[row, LANES + lane]),
        np.float64(block[row, 2 * LANES + lane]),
        np.float64(block[row, 3 * LANES + lane]),
    )


@inline
def place_in(block: Array, row: int, lane: int) -> Vector:
    return (
        np.float64(block[row, 4 * LANES + lane]),
        np.float64(block[row, 5 * LANES + lane]),
        np.float64(block[row, 6 * LANES + lane]),
    )


@kernel
def _hang(above: Array, local: Array, out: Array) -> None:
    """One row of a block, from its parent's and its own in that one's frame."""
    for x in range(LANES):
        y, z, w = LANES + x, 2 * LANES + x, 3 * LANES + x
        i, j, k = 4 * LANES + x, 5 * LANES + x, 6 * LANES + x
        parent = above[x], above[y], above[z], above[w]
        turn = multiply(parent, (local[x], local[y], local[z], local[w]))
        step = rotate(parent, local[i], local[j], local[k])
        place = above[i] + step[0], above[j] + step[1], above[k] + step[2]
        out[x], out[y], out[z], out[w] = turn
        out[i], out[j], out[k] = place


@kernel
def pose_block(
    mounts: tuple[Array, ...], rotations: Array, offsets: Array, frames: Array, block: Array
) -> None:
    """For up to `LANES` frames. `mounts` is a `Mounts` as a plain tuple."""
    _, parents, joints, fixed = mounts
    local = block[-1]
    for row, joint in enumerate(joints):
        if joint < 0:
            for part in range(7):
                local[part * LANES : (part + 1) * LANES] = fixed[row, part]
        else:
            for lane in range(len(frames)):
                frame = frames[lane]
                slid = min(frame, len(offsets) - 1)
                for part in range(4):
                    local[part * LANES + lane] = rotations[frame, joint, part]
                for axis in range(3):
                    local[(4 + axis) * LANES + lane] = offsets[slid, joint, axis]
        if row:
            _hang(block[parents[row]], local, block[row])
        else:
            for index in range(4 * LANES):
                block[0, index] = local[index]


@kernel
def _follow(
    mounts: tuple[Array, ...],
    root: Array,
    rotations: Array,
    offsets: Array,
    frames: Array,
    places: Array,
    turns: Array,
) -> None:
    block, rows = new_block(mounts), mounts[0]
    for first in range(0, len(frames), LANES):
        some = frames[first : first + LANES]
        pose_block(mounts, rotations, offsets, some, block)
        for lane in range(len(some)):
            for mount in range(len(rows)):
                place, turn = place_in(block, rows[mount], lane), turn_in(block, rows[mount], lane)
                for axis in range(3):
                    places[first + lane, mount, axis] = root[some[lane], axis] + place[axis]
                for part in range(4):
                    turns[first + lane, mount, part] = turn[part]


@inline
def copy_places(block: Array, rows: Array, root: Array, frames: Array, places: Array) -> None:
    """From a block of these frames, into `places` (the first few mounts, all frames, 3)."""
    for mount in range(len(places)):
        for lane in range(len(frames)):
            place = place_in(block, rows[mount], lane)
            for axis in range(3):
                places[mount, frames[lane], axis] = root[frames[lane], axis] + place[axis]


@kernel
def _follow_places(
    mounts: tuple[Array, ...], root: Array, rotations: Array, offsets: Array, places: Array
) -> None:
    block, frames = new_block(mounts), np.arange(len(root))
    for first in range(0, len(frames), LANES):
        pose_block(mounts, rotations, offsets, frames[first : first + LANES], block)
        copy_places(block, mounts[0], root, frames[first : first + LANES], places)
