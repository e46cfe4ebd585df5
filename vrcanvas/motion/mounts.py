"""Frames that are fixed to joints, followed through a clip without posing the other joints."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import quaternions
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.turns import multiply, point_of, rotate, row_of


class Mount(NamedTuple):
    """A frame that moves with a joint or a tip, as it stands in the world in the rest pose."""

    point: int
    place: Array | None = None  # by default the point's own, as is the turn
    turn: Array | None = None


class Paths(NamedTuple):
    """Where some mounts are in the world, and how they are turned."""

    places: Array  # (frames, mounts, 3)
    turns: Array  # (frames, mounts, 4)


class Mounts(NamedTuple):
    """Several mounts on one skeleton."""

    needed: Array  # their joints and all above those, parents first
    joints: Array  # (mounts,)
    places: Array  # (mounts, 3), in those joints' frames
    turns: Array  # (mounts, 4), likewise

    @staticmethod
    def on(skeleton: Skeleton, mounts: Sequence[Mount]) -> "Mounts":
        joints = [joint_of(skeleton, mount.point) for mount in mounts]
        places, turns = skeleton.rest_points[[m.point for m in mounts]], skeleton.rest_turns[joints]
        into_joints = quaternions.inverse(turns)
        for row, mount in enumerate(mounts):
            places[row] = places[row] if mount.place is None else mount.place
            turns[row] = turns[row] if mount.turn is None else mount.turn
        needed = sorted({above for joint in joints for above in skeleton.line_to(joint)})
        return Mounts(
            np.array(needed, np.int64),
            np.array(joints, np.int64),
            np.ascontiguousarray(
                quaternions.rotate(into_joints, places - skeleton.rest_points[joints])
            ),
            np.ascontiguousarray(quaternions.multiply(into_joints, turns)),
        )

    def paths(self, clip: Clip, frames: Array | None = None) -> Paths:
        """In some of a clip's frames, or by default in all."""
        frames = np.arange(clip.frames, dtype=np.int64) if frames is None else frames
        shape = (len(frames), len(self.joints))
        paths = Paths(np.empty((*shape, 3)), np.empty((*shape, 4)))
        motion = (clip.root, clip.rotations, clip.offsets)
        _follow(clip.skeleton.parents, *motion, frames, *self, *paths)
        return paths


def joint_of(skeleton: Skeleton, point: int) -> int:
    """The point itself, or the joint that carries it if it is a tip."""
    return point if point < len(skeleton.names) else int(skeleton.point_parents[point])


@kernel
def _follow(
    parents: Array,
    root: Array,
    rotations: Array,
    offsets: Array,
    frames: Array,
    needed: Array,
    joints: Array,
    local_places: Array,
    local_turns: Array,
    out_places: Array,
    out_turns: Array,
) -> None:
    places, turns = np.empty((len(parents), 3)), np.empty((len(parents), 4))
    for row, frame in enumerate(frames):
        slid = min(frame, len(offsets) - 1)
        for joint in needed:
            parent = parents[joint]
            turn = (
                np.float64(rotations[frame, joint, 0]),
                np.float64(rotations[frame, joint, 1]),
                np.float64(rotations[frame, joint, 2]),
                np.float64(rotations[frame, joint, 3]),
            )
            x, y, z = point_of(root, frame)
            if parent >= 0:
                above = row_of(turns, parent)
                x, y, z = rotate(
                    above, offsets[slid, joint, 0], offsets[slid, joint, 1], offsets[slid, joint, 2]
                )
                x, y, z = x + places[parent, 0], y + places[parent, 1], z + places[parent, 2]
                turn = multiply(above, turn)
            places[joint, 0], places[joint, 1], places[joint, 2] = x, y, z
            turns[joint, 0], turns[joint, 1], turns[joint, 2], turns[joint, 3] = turn
        for mount, joint in enumerate(joints):
            above = row_of(turns, joint)
            x, y, z = point_of(local_places, mount)
            x, y, z = rotate(above, x, y, z)
            out_places[row, mount, 0] = places[joint, 0] + x
            out_places[row, mount, 1] = places[joint, 1] + y
            out_places[row, mount, 2] = places[joint, 2] + z
            x, y, z, w = multiply(above, row_of(local_turns, mount))
            out_turns[row, mount, 0], out_turns[row, mount, 1] = x, y
            out_turns[row, mount, 2], out_turns[row, mount, 3] = z, w
