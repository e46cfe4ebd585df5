"""What a source's hands touch, and when."""

import math
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.fitting import hulls
from vrcanvas.motion.fitting.easing import blurred, lengths, ramp, widened
from vrcanvas.motion.fitting.hulls import ELBOWS, HANDS, PARTS, SHOULDERS, WRISTS, length, scaled
from vrcanvas.motion.fitting.volumes import Bulk
from vrcanvas.motion.mounts import MountPaths
from vrcanvas.motion.turns import plus, point_of, rotate, row_of

# Lengths are shares of the body's size, and times are seconds.
CAPTURED, MODELLED = 0.018, 0.006  # a gap that is a touch; a capture's flesh is only a guess
PARTING = 0.016  # the further gap over which it ends
RESTING, PASSING = 0.25, 0.5  # a hand's speed over the body
LIMP, SWAYING = 0.02, 0.05  # likewise, of one that hangs at the side
LEAD, EASE = 0.24, 0.12  # a touch is prepared for, and let go, over about these times


class Touches(NamedTuple):
    """A source's hands, frame by frame. Gaps are in metres."""

    weights: Array  # (frames, hands, parts): how much each hand is held to each part of the body
    bearings: Array  # (frames, hands, parts, 3): where it is from that part, in the part's sizes
    gaps: Array  # (frames, hands, parts)
    clasps: Array  # (frames,): how much the hands are held to each other
    across: Array  # (frames, 3): the way from the left to the right, in the world
    apart: Array  # (frames,): the gap between them


@kernel
def _place(places: Array, turns: Array, local: Array, steps: Array) -> None:
    """Fill where each hand is in each part's frame, and how far it goes there in a frame."""
    count = len(places)
    for frame in range(count):
        for part in range(PARTS):
            x, y, z, w = row_of(turns[frame], part)
            for hand in range(2):
                i = places[frame, HANDS + hand, 0] - places[frame, part, 0]
                j = places[frame, HANDS + hand, 1] - places[frame, part, 1]
                k = places[frame, HANDS + hand, 2] - places[frame, part, 2]
                place = rotate((x, y, z, -w), i, j, k)
                for axis in range(3):
                    local[frame, hand, part, axis] = place[axis]
    for frame in range(count):
        before, after = max(frame - 1, 0), min(frame + 1, count - 1)
        for hand in range(2):
            for part in range(PARTS):
                squared = 0.0
                for axis in range(3):
                    squared += (
                        local[after, hand, part, axis] - local[before, hand, part, axis]
                    ) ** 2
                steps[frame, hand, part] = math.sqrt(squared) / max(after - before, 1)


@kernel
def _gaps(
    turns: Array,
    faces: Array,
    halves: Array,
    radii: Array,
    local: Array,
    margins: Array,
    gaps: Array,
) -> None:
    """Fill those `gaps` that may be less than their `margins`."""
    depths = np.empty((2, faces.shape[2]), np.float32)
    for frame in range(len(turns)):
        for hand in range(2):
            for part in range(PARTS):
                margin, sizes = margins[frame, hand, part], point_of(radii, hand)
                if margin == 0:
                    continue
                place = point_of(local[frame, hand], part)
                if hulls.is_near(point_of(halves, part), place, margin + max(sizes)):
                    seen = hulls.seen_from(
                        row_of(turns[frame], part), row_of(turns[frame], HANDS + hand)
                    )
                    gaps[frame, hand, part] = hulls.depths_in(
                        faces, part, seen, sizes, place, depths
                    )


@kernel
def _between_hands(places: Array, turns: Array, radii: Array, across: Array, apart: Array) -> None:
    for frame in range(len(places)):
        line = plus(point_of(places[frame], HANDS + 1), point_of(places[frame], HANDS), -1.0)
        way, apart[frame] = scaled(line, 1 / max(length(line), 1e-9)), length(line)
        across[frame, 0], across[frame, 1], across[frame, 2] = way
        for hand in range(2):
            turn = row_of(turns[frame], HANDS + hand)
            apart[frame] -= hulls.radius_towards(turn, point_of(radii, hand), way)


def _hanging(places: Array) -> Array:
    """How nearly each arm is straight down the side of the trunk, (frames, hands), from 0 to 1."""
    shoulders, elbows, wrists = (places[:, row : row + 2] for row in (SHOULDERS, ELBOWS, WRISTS))
    down = places[:, 0] - shoulders.mean(axis=1)
    drop = np.einsum("fha,fa->fh", wrists - shoulders, down / lengths(down)[:, None].clip(1e-9))
    return ramp(drop / (lengths(elbows - shoulders) + lengths(wrists - elbows)), 0.86, 0.93)


def _stillness(paths: MountPaths, speeds: Array, fps: float, limp_touch: float) -> Array:
    """Of each hand over each part, from 0 to 1. An arm that swings past the hip is not on it."""
    limp = limp_touch * ramp(blurred(speeds[:, :, 0], 0.25 * fps), SWAYING, LIMP)
    return ramp(speeds, PASSING, RESTING) * (1 - _hanging(paths.places) * (1 - limp))[..., None]


def _least_nearby(gaps: Array) -> Array:
    """A clap may fall between two frames: there, where the hands' two ways would meet."""
    before, after = np.append(gaps[0], gaps[:-1]), np.append(gaps[1:], gaps[-1])
    return gaps - ((gaps < before) & (gaps < after)) * np.abs(before - after) / 2


def _eased(weights: Array, fps: float) -> Array:
    """Only those columns are filtered that are ever above zero, as most never are."""
    columns = weights.reshape(len(weights), -1).T.copy()
    for column in columns:
        if column.any():
            column[:] = blurred(widened(column, LEAD * fps), EASE * fps)
    return columns.T.reshape(weights.shape).copy()


def _shared_out(touching: Array, gaps: Array, fps: float, size: float) -> Array:
    """Eased weights that add up to one at most. A hand on two parts is held to the nearer."""
    rows = np.nonzero(touching @ np.ones(PARTS))  # frames and hands
    firmness, weights = np.zeros(touching.shape[:2]), np.zeros_like(touching)
    firmness[rows] = touching[rows].max(axis=1)
    nearness = touching[rows] * np.exp(-gaps[rows].clip(0, 0.1 * size) / (0.01 * size))
    weights[rows] = nearness * (firmness[rows] / nearness.sum(axis=1))[:, None]
    weights = _eased(weights, fps)
    return weights * (_eased(firmness, fps) / (weights @ np.ones(PARTS)).clip(1e-9))[..., None]


def of(clip: Clip, bulk: Bulk, frames: Array, fps: float, limp_touch: float = 1.0) -> Touches:
    """In some of its frames, which come `fps` a second.

    `limp_touch` is how much a hand that merely hangs against the body counts as touching it.
    """
    size, paths, count = clip.skeleton.size, bulk.mounts.paths(clip, frames), len(frames)
    touch = size * (CAPTURED if clip.skeleton.skin is None else MODELLED)
    parted = touch + PARTING * size
    local, steps = np.empty((count, 2, PARTS, 3)), np.empty((count, 2, PARTS))
    _place(*paths, local, steps)
    still, gaps = (
        _stillness(paths, steps * (fps / size), fps, limp_touch),
        np.full_like(steps, size),
    )
    _gaps(paths.turns, *bulk.hulls, bulk.radii, local, parted * (still > 0), gaps)
    weights = _shared_out(still * ramp(gaps, parted, touch), gaps, fps, size)
    _gaps(
        paths.turns, *bulk.hulls, bulk.radii, local, size * ((weights > 0) & (gaps == size)), gaps
    )
    on_body = weights @ np.ones(PARTS)

    across, apart = np.empty((count, 3)), np.empty(count)
    _between_hands(*paths, bulk.radii, across, apart)
    clasps = _eased(ramp(_least_nearby(apart), parted, touch), fps)
    # Hands that have left each other for the body are the body's.
    clasps *= 1 - np.minimum(*on_body.T) * blurred(ramp(apart, touch, 2 * parted), EASE * fps / 2)
    bearings = local * (1 / bulk.hulls.halves.clip(1e-9))
    gaps, apart = np.maximum(gaps - touch, 0), np.maximum(apart - touch, 0)
    return Touches(weights, bearings, gaps, clasps, across, apart)
