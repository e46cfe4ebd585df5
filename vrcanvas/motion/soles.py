"""The vertices on which a body stands, and where they go in a clip."""

from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import proportions
from vrcanvas.motion.anatomy import Limb
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.flesh import Flesh, for_each_body
from vrcanvas.motion.mounts import Mount, Mounts
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.skin import Skin
from vrcanvas.motion.turns import axes, point_of, rotate, row_of

PATCH = 0.008  # of a body's size: vertices this near to a foot's lowest share its weight
LEG = 4  # mounts that come before those of a sole's vertices
_DIRECTIONS = proportions.spread_directions(200).T


class Sole(NamedTuple):
    """The outline of one foot: those of its vertices that can be its lowest."""

    skin: Skin
    mounts: Mounts  # its hip, knee, ankle and ball, and then the joints that move its vertices
    shares: Array  # (joints, 4, vertices): each vertex in each joint's frame, then 1; all weighted
    carriers: Array  # (vertices,): the strongest of those joints
    patch: float  # metres

    def trace(self, clip: Clip) -> "FootTrace":
        places, turns = self.mounts.paths(clip)
        heights, slips = np.empty(clip.frames), np.zeros((clip.frames, 3))
        outline = (self.shares, self.carriers, np.ascontiguousarray(self.skin.places[:, 0]))
        _trace(places, turns, *outline, self.patch, heights, slips)
        return FootTrace(heights, slips, places[:, :3].swapaxes(0, 1), places[:, 3])


class FootTrace(NamedTuple):
    """One foot, frame by frame."""

    heights: Array  # (frames,): of its lowest vertex
    slips: Array  # (frames, 3): how far its lowest part moved in coming here; nil if it rolled
    leg: Array  # (3, frames, 3): hip, knee and ankle
    ball: Array  # (frames, 3)


@kernel
def _trace(
    places: Array,
    turns: Array,
    shares: Array,
    carriers: Array,
    local: Array,
    patch: float,
    heights: Array,
    slips: Array,
) -> None:
    """See `Sole` and `FootTrace`. `local` is each vertex in its carrier's frame."""
    frames, joints, count = len(places), len(shares), len(carriers)
    levels, patches = np.empty(count, np.float32), np.empty((joints, 4))
    for frame in range(frames):
        places_now, turns_now = places[frame], turns[frame]
        levels[:] = 0
        for joint in range(joints):
            x_axis, y_axis, z_axis = axes(row_of(turns_now, LEG + joint))
            x, y, z = np.float32(x_axis[2]), np.float32(y_axis[2]), np.float32(z_axis[2])
            height, share = np.float32(places_now[LEG + joint, 2]), shares[joint]
            for v in range(count):
                levels[v] += (
                    x * share[0, v] + y * share[1, v] + z * share[2, v] + height * share[3, v]
                )
        lowest = levels[0]
        for v in range(count):
            lowest = min(lowest, levels[v])
        heights[frame], patches[:], total = lowest, 0.0, 0.0
        for v in range(count):
            weight = lowest + patch - levels[v]
            if weight > 0:
                for axis in range(3):
                    patches[carriers[v], axis] += weight * local[v, axis]
                patches[carriers[v], 3] += weight
                total += weight
        # This frame's patch gives half of the slip from the frame before, and half of the next's.
        for joint in range(joints):
            weight = patches[joint, 3]
            if weight == 0:
                continue
            i, j, k = point_of(patches, joint)
            here = rotate(row_of(turns_now, LEG + joint), i, j, k)
            for other in (frame - 1, frame + 1):
                if 0 <= other < frames:
                    there = rotate(row_of(turns[other], LEG + joint), i, j, k)
                    for axis in range(3):
                        moved = places[other, LEG + joint, axis] - places_now[LEG + joint, axis]
                        moved = (weight * moved + there[axis] - here[axis]) / total
                        slips[max(frame, other), axis] += moved * (other - frame) / 2


def _foot(flesh: Flesh, limb: Limb) -> Array:
    """The vertices of a foot, and of a boot or a hoof that moves with the lower leg."""
    foot, lower_leg = flesh.beyond(limb.end), flesh.beyond(limb.middle)
    if not lower_leg.any():  # a low-poly leg may be carried by its top joint alone
        lower_leg = flesh.beyond(limb.upper)
    heights = flesh.vertices[:, 2]
    bottom = heights.min(where=lower_leg, initial=np.inf)
    top = max(flesh.skeleton.rest_points[limb.end, 2], bottom + 0.2 * flesh.anatomy.leg_length)
    return np.flatnonzero(foot | (lower_leg & (heights <= top)))


def _outline(flesh: Flesh, limb: Limb) -> Skin:
    foot, skeleton = _foot(flesh, limb), flesh.skeleton
    if not len(foot):  # a leg that has no mesh stands on its last joint
        joint = max(point for point in limb.chain if point < len(skeleton.names))
        weights, places = np.eye(1, 4, dtype=np.float32), np.zeros((1, 4, 3), np.float32)
        bare = np.full((1, 4), joint, np.int32)
        return Skin(bare, weights, places, np.zeros(1, np.int32), flesh.skin.triangles[:0])
    carriers, outermost = flesh.skin.joints[foot, 0], []
    for joint in np.unique(carriers):
        rows = foot[carriers == joint]
        vertices = flesh.vertices[rows]
        outermost += [rows[(vertices @ direction).argmax()] for direction in _DIRECTIONS.T]
    return flesh.skin.only(np.unique(outermost))


def _sole(flesh: Flesh, limb: Limb) -> Sole:
    skin = _outline(flesh, limb)
    joints = np.unique(skin.joints[skin.weights > 0])
    rows = np.searchsorted(joints, skin.joints).clip(max=len(joints) - 1)
    weighted = np.pad(skin.places, ((0, 0), (0, 0), (0, 1)), constant_values=1)
    shares = np.zeros((len(joints), len(rows), 4), np.float32)
    np.add.at(shares, (rows, np.arange(len(rows))[:, None]), weighted * skin.weights[..., None])
    mounts = Mounts.on(flesh.skeleton, [Mount(int(point)) for point in (*limb[:3], limb.ball, *joints)])
    patch = PATCH * flesh.skeleton.size
    return Sole(skin, mounts, shares.swapaxes(1, 2).copy(), rows[:, 0].copy(), patch)


@for_each_body
def of(skeleton: Skeleton) -> tuple[Sole, ...]:
    """In the order of its anatomy's `feet`."""
    flesh = Flesh(skeleton)
    return tuple(_sole(flesh, limb) for limb in flesh.anatomy.feet)


def heights(clip: Clip) -> Array:
    """Of each foot's lowest vertex, (frames, feet). It must have an anatomy."""
    return np.column_stack([sole.trace(clip).heights for sole in of(clip.skeleton)])
