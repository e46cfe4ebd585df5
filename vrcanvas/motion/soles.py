"""The vertices on which a body stands, and where they go in a clip."""

from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import proportions
from vrcanvas.motion.anatomy import Limb
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.flesh import Flesh, for_each_body
from vrcanvas.motion.mounts import (
    LANES,
    JointMount,
    Mounts,
    copy_places,
    new_block,
    place_in,
    pose_block,
    turn_in,
)
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.skin import Skin
from vrcanvas.motion.turns import plus, rotate, row_of

PATCH = 0.008  # of a body's size: vertices this near to a foot's lowest share its weight
SLACK = 0.0005  # likewise: by how much an outline may fall short of its foot, underneath
LEG = 4  # mounts that come before those of a sole's vertices
_DIRECTIONS = proportions.spread_directions(300)
_CARE = np.interp(_DIRECTIONS[:, 2], (0, 0.5), (1, 0.2))  # a foot is seldom upside down
DOWNWARDS = 5  # among them


class Sole(NamedTuple):
    """The outline of one foot: those of its vertices that can be its lowest."""

    skin: Skin
    mounts: Mounts  # its hip, knee, ankle and ball, and then the joints that move its vertices
    # (influences, 4): a vertex in one joint's frame, and then 1; all times that joint's weight.
    shares: Array
    owners: Array  # (influences, 2): that vertex, and that joint's row among the mounts' blocks
    patch: float  # metres

    def _run(self, clip: Clip, traced: int) -> "FootTrace":
        heights, slips = np.empty(clip.frames), np.zeros((traced, 3))
        points, motion = np.empty((LEG, traced, 3)), (clip.root, clip.rotations, clip.offsets)
        outline = (self.shares, self.owners, self.patch)
        _trace(tuple(self.mounts), *motion, *outline, heights, slips, points)
        return FootTrace(heights, slips, points[:3], points[3])

    def trace(self, clip: Clip) -> "FootTrace":
        return self._run(clip, clip.frames)

    def heights(self, clip: Clip) -> Array:
        """Those of its `trace`, more quickly."""
        return self._run(clip, 0).heights


class FootTrace(NamedTuple):
    """One foot, frame by frame."""

    heights: Array  # (frames,): of its lowest vertex
    slips: Array  # (frames, 3): how far its lowest part moved in coming here; nil if it rolled
    leg: Array  # (3, frames, 3): hip, knee and ankle
    ball: Array  # (frames, 3)


@kernel
def _levels(block: Array, shares: Array, owners: Array, ups: Array, levels: Array) -> None:
    """Fill each vertex's height above the root (vertices + 1, lanes), and then their least."""
    for row in range(len(ups)):
        for lane in range(LANES):
            x, y = block[row, lane], block[row, LANES + lane]
            z, w = block[row, 2 * LANES + lane], block[row, 3 * LANES + lane]
            # The world's up, in the joint's frame.
            ups[row, lane], ups[row, LANES + lane] = (
                (x + x) * z - (y + y) * w,
                (y + y) * z + (x + x) * w,
            )
            ups[row, 2 * LANES + lane] = z * z + w * w - x * x - y * y
            ups[row, 3 * LANES + lane] = block[row, 6 * LANES + lane]
    levels[:] = 0
    for index in range(len(shares)):
        vertex, row, (x, y, z, weight) = owners[index, 0], owners[index, 1], row_of(shares, index)
        for lane in range(LANES):
            level = x * ups[row, lane] + y * ups[row, LANES + lane] + z * ups[row, 2 * LANES + lane]
            levels[vertex, lane] += level + weight * ups[row, 3 * LANES + lane]
    last = len(levels) - 1
    levels[last] = np.inf
    for vertex in range(last):
        for lane in range(LANES):
            level, least = levels[vertex, lane], levels[last, lane]
            levels[last, lane] = level if level < least else least


@kernel
def _patches(levels: Array, shares: Array, owners: Array, patch: float, patches: Array) -> None:
    """Fill the sum of each row's `shares` (rows, 4 × lanes), weighted by how low they are."""
    patches[:], last, nothing = 0, len(levels) - 1, np.float32(0)
    for index in range(len(shares)):
        vertex, row, share = owners[index, 0], owners[index, 1], row_of(shares, index)
        for lane in range(LANES):
            weight = levels[last, lane] + np.float32(patch) - levels[vertex, lane]
            weight = weight if weight > nothing else nothing
            for part in range(4):
                patches[row, part * LANES + lane] += weight * share[part]


@kernel
def _trace(
    mounts: tuple[Array, ...],
    root: Array,
    rotations: Array,
    offsets: Array,
    shares: Array,
    owners: Array,
    patch: float,
    heights: Array,
    slips: Array,
    points: Array,
) -> None:
    """See `Sole` and `FootTrace`. If `slips` is empty, only `heights` are found."""
    block, rows, frames = new_block(mounts), mounts[0], np.arange(len(root))
    levels = np.empty((owners[:, 0].max() + 2, LANES), np.float32)
    ups = np.empty((len(block) - 1, 4 * LANES), np.float32)
    patches = np.empty_like(ups)
    for first in range(0, len(root), LANES - 1):  # each block begins with the last one's end
        some = frames[first : first + LANES]
        pose_block(mounts, rotations, offsets, some, block)
        _levels(block, shares, owners, ups, levels)
        for lane in range(len(some)):
            heights[first + lane] = root[first + lane, 2] + levels[-1, lane]
        if not len(slips):
            continue
        _patches(levels, shares, owners, patch, patches)
        copy_places(block, rows, root, some, points)
        for lane in range(1, len(some)):
            slip, total = (0.0, 0.0, 0.0), 0.0
            for mount in range(LEG, len(rows)):
                row = rows[mount]
                was, now = turn_in(patches, row, lane - 1), turn_in(patches, row, lane)
                x, y, z, weight = was[0] + now[0], was[1] + now[1], was[2] + now[2], was[3] + now[3]
                if weight > 0:
                    moved = plus(place_in(block, row, lane), place_in(block, row, lane - 1), -1.0)
                    slip = plus(
                        plus(slip, moved, weight), rotate(turn_in(block, row, lane), x, y, z), 1.0
                    )
                    slip = plus(slip, rotate(turn_in(block, row, lane - 1), x, y, z), -1.0)
                    total += weight
            for axis in range(3):
                travel = root[first + lane, axis] - root[first + lane - 1, axis]
                slips[first + lane, axis] = travel + slip[axis] / max(total, 1e-30)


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
    carriers, slack = flesh.skin.joints[foot, 0], SLACK * skeleton.size
    groups = (foot[carriers == joint] for joint in np.unique(carriers))
    return flesh.skin.only(
        np.concatenate([r[_outermost(flesh.vertices[r], slack)] for r in groups])
    )


def _outermost(vertices: Array, slack: float) -> list[int]:
    """Few of them, that reach to within `slack` as far as they all do in every direction."""
    farthest = np.array([(vertices @ direction).argmax() for direction in _DIRECTIONS])
    reaches = vertices[farthest] @ _DIRECTIONS.T  # (each direction's vertex, direction)
    chosen, short = [], np.full(len(_DIRECTIONS), np.inf)
    worst = DOWNWARDS
    while short[worst] > slack:
        chosen.append(int(farthest[worst]))
        short = np.minimum(short, (reaches.diagonal() - reaches[worst]) * _CARE)
        worst = int(short.argmax())
    return chosen


def _sole(flesh: Flesh, limb: Limb) -> Sole:
    skin = _outline(flesh, limb)
    vertices, slots = np.nonzero(skin.weights > 0)
    joints, which = np.unique(skin.joints[vertices, slots], return_inverse=True)
    points = (*limb[:3], limb.ball, *joints)
    mounts = Mounts.on(flesh.skeleton, [JointMount(int(point)) for point in points])
    places = np.pad(skin.places[vertices, slots], ((0, 0), (0, 1)), constant_values=1)
    shares = places * skin.weights[vertices, slots, None]
    owners = np.column_stack([vertices, mounts.rows[LEG:][which]])
    return Sole(skin, mounts, shares, owners, PATCH * flesh.skeleton.size)


@for_each_body
def of(skeleton: Skeleton) -> tuple[Sole, ...]:
    """In the order of its anatomy's `feet`."""
    flesh = Flesh(skeleton)
    return tuple(_sole(flesh, limb) for limb in flesh.anatomy.feet)


def heights(clip: Clip) -> Array:
    """Of each foot's lowest vertex, (frames, feet). It must have an anatomy."""
    return np.array([sole.heights(clip) for sole in of(clip.skeleton)]).T
