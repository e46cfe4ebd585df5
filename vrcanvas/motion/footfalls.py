"""Where and when each foot of a motion comes down, so that its steps can be put on other ground."""

import functools
import math
import weakref
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import kinematics, quaternions, soles, travel
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.steps import Footfalls, falls_of, spans_of
from vrcanvas.motion.turns import rotate, row_of

# Lengths are shares of a leg's length, speeds are those a second, and times are seconds.
DOWN = 0.06  # above the lowest that a foot gets
STILL, SLIPPING = 0.5, 0.5  # a planted foot's speed, and the share of the hips' that it may add
MARGIN = 1.6  # by which a motion is carried on past each end, for the steps that it is in
RATE = 30.0  # samples a second, at least, where the clip has them
POSED_AT_ONCE = 2048  # samples, which bounds memory


class Feet(NamedTuple):
    """The heel and the toe of each of a body's feet, and then its hips twice."""

    joints: Array  # (feet + 1, 2): that carry them
    places: Array  # (feet + 1, 2, 3): in those joints' frames
    leg: float  # its length, in metres
    width: float  # of a foot


@functools.lru_cache(maxsize=64)
def feet_of(skeleton: Skeleton) -> Feet:
    anatomy, count = skeleton.anatomy, len(skeleton.names)
    if anatomy is None:
        return Feet(
            np.zeros((1, 2), np.int64), np.zeros((1, 2, 3)), max(skeleton.size / 2, 1e-3), 0.0
        )
    places, turns = skeleton.rest_points[:count], skeleton.rest_turns
    heading = float(anatomy.heading(skeleton.rest_points))
    left = np.array([math.cos(heading), math.sin(heading), 0.0])
    ahead, joints, points, widths = np.cross(left, quaternions.Z), [], [], []
    for sole in soles.of(skeleton):
        vertices = sole.skin.posed(places, turns)
        heights = vertices[:, 2] - vertices[:, 2].min()
        sides = vertices[heights <= DOWN * anatomy.leg_length] @ left
        ends = [int((way * vertices @ ahead - 1.5 * heights).argmax()) for way in (-1, 1)]
        to_middle = np.outer((sides.min() + sides.max()) / 2 - vertices[ends] @ left, left)
        joints.append(sole.skin.joints[ends, 0])
        points.append(vertices[ends] + to_middle - np.outer(heights[ends], quaternions.Z))
        widths.append(np.ptp(sides))
    hips = anatomy.middle(skeleton.rest_points, anatomy.legs, "upper")
    carriers = np.array([*joints, [anatomy.pelvis] * 2], np.int64)
    from_joints = np.array([*points, [hips, hips]]) - places[carriers]
    local = quaternions.rotate(quaternions.inverse(turns[carriers]), from_joints)
    return Feet(carriers, np.ascontiguousarray(local), anatomy.leg_length, float(np.mean(widths)))


@kernel
def _tracks(feet: Feet, parents: Array, offsets: Array, root: Array, rotations: Array) -> Array:
    places, turns = kinematics.world_transforms(parents, offsets, root, rotations)
    tracks = np.empty((len(root), len(feet.joints), 2, 3))
    for frame in range(len(root)):
        for foot in range(len(feet.joints)):
            for end in range(2):
                joint, local = feet.joints[foot, end], feet.places[foot, end]
                way = rotate(row_of(turns[frame], joint), local[0], local[1], local[2])
                for axis in range(3):
                    tracks[frame, foot, end, axis] = places[frame, joint, axis] + way[axis]
    return tracks


def tracks_of(clip: Clip) -> Array:
    """Heels, toes and hips, (frames, feet + 1, 2, 3)."""
    skeleton = clip.skeleton
    return _tracks(feet_of(skeleton), skeleton.parents, clip.offsets, clip.root, clip.rotations)


def _extended(tracks: Array, clip: Clip, margin: int) -> Array:
    """A cycle goes round again at each end. Any other motion goes on as it came, mirrored."""
    first, last, lap = clip.stance(0), clip.stance(-1), len(tracks) - 1
    x, y, heading = last.then(first.inverse())
    spots, turn = tracks[..., 0] + 1j * tracks[..., 1], np.exp(1j * heading)
    seam = np.abs(complex(x, y) + turn * spots[0] - spots[-1]).max()
    if seam > 0.5 * np.abs(spots[1] - spots[0]).max() + 1e-4:
        ends = ((margin, margin), (0, 0), (0, 0))
        spots = np.pad(spots, ends, "reflect", reflect_type="odd")
        return np.stack([spots.real, spots.imag, np.pad(tracks[..., 2], ends, "reflect")], axis=-1)
    laps, samples = np.divmod(np.arange(-margin, lap + margin + 1), lap)
    spots = spots[samples]
    for number in range(1, max(laps[-1], -laps[0]) + 1):
        spots[laps >= number] = complex(x, y) + turn * spots[laps >= number]
        spots[laps <= -number] = (spots[laps <= -number] - complex(x, y)) / turn
    return np.stack([spots.real, spots.imag, tracks[samples, ..., 2]], axis=-1)


def _planted(tracks: Array, rate: float, belt: Array) -> tuple[Array, Array]:
    """Where each foot is low, and where planted, (feet, samples), in tracks measured in legs.

    A cycle on the spot has the velocity `belt`.
    """
    velocities = np.diff(tracks[..., :2], axis=0) * rate + belt
    speeds = np.hypot(velocities[..., 0], velocities[..., 1]).min(axis=2)
    is_slow = speeds[:, :-1] < STILL + SLIPPING * speeds[:, -1:]
    is_slow = np.pad(is_slow, ((0, 1), (0, 0))) | np.pad(is_slow, ((1, 0), (0, 0)))
    heights = tracks[:, :-1, :, 2].min(axis=2)
    is_low = heights < np.percentile(heights, 5, axis=0) + DOWN
    return is_low.T.copy(), (is_low & is_slow).T.copy()


def _found(clip: Clip, start: float) -> Footfalls:
    feet, every = feet_of(clip.skeleton), max(int(clip.fps / RATE), 1)
    count = max(round((clip.frames - 1) / every), 1)
    frames, rate = np.linspace(0, clip.frames - 1, count + 1), count / clip.duration
    batches = range(0, len(frames), POSED_AT_ONCE)
    tracks = np.concatenate(
        [tracks_of(clip.sampled(frames[at:][:POSED_AT_ONCE])) for at in batches]
    )
    margin, pace = min(math.ceil(MARGIN * rate), 200), travel.pace(clip)
    tracks = _extended(tracks, clip, margin)
    in_legs = tracks / feet.leg
    low, planted = _planted(
        in_legs, rate, np.zeros(2) if pace is None else pace.mean(axis=0) / feet.leg
    )
    falls, spans = [np.zeros((0, 3), np.int64)], [np.zeros((0, 2))]
    for foot in range(len(low)):
        track = np.ascontiguousarray(in_legs[:, foot])
        falls.append(falls_of(track, low[foot], planted[foot], rate))
        spans.append(spans_of(track, falls[-1], rate))
    steps = np.linalg.norm(np.diff(tracks[:, :-1, :, :2].mean(axis=2), axis=0), axis=2)
    steps += 0.02 * feet.leg / rate  # so that a foot which only goes up and down gets on too
    return Footfalls(
        rate,
        start - margin / rate,
        tracks,
        np.pad(steps.cumsum(axis=0), ((1, 0), (0, 0))),
        np.concatenate(falls),
        np.concatenate(spans),
        np.cumsum(list(map(len, falls)), dtype=np.int64),
        feet.leg,
        feet.width,
        pace is None,
    )


_known: weakref.WeakKeyDictionary[Clip, dict[tuple[int, int], Footfalls]] = (
    weakref.WeakKeyDictionary()
)


def of(clip: Clip, first: int, last: int) -> Footfalls:
    """Of a range of two frames or more. They are found once, and kept as long as the clip is."""
    ranges = _known.setdefault(clip, {})
    if (first, last) not in ranges:
        ranges[first, last] = _found(clip[first : last + 1], first / clip.fps)
    return ranges[first, last]


def of_pose(pose: Clip) -> Footfalls:
    """Of one frame, with no past or future: each foot is taken to be over its own spot."""
    feet = feet_of(pose.skeleton)
    count = len(feet.joints) - 1
    falls, firsts = np.zeros((count, 3), np.int64), np.arange(count + 1, dtype=np.int64)
    distances, spans = np.zeros((1, count)), np.full((count, 2), (-0.5, 0.5))
    return Footfalls(
        1.0, 0.0, tracks_of(pose), distances, falls, spans, firsts, feet.leg, feet.width, False
    )
