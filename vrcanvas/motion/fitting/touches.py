"""What a source's hands touch, and when."""

from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.fitting import hulls
from vrcanvas.motion.fitting.easing import blurred, lengths, ramp, widened
from vrcanvas.motion.fitting.hulls import ELBOWS, HANDS, PARTS, SHOULDERS, WRISTS, length, scaled
from vrcanvas.motion.fitting.volumes import Bulk
from vrcanvas.motion.mounts import MountPaths
from vrcanvas.motion.turns import inverse, plus, point_of, row_of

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
def _place(places: Array, turns: Array, halves: Array, local: Array, bearings: Array) -> None:
    """Fill where each hand is in each part's frame, in metres and in the part's half sizes."""
    for frame in range(len(places)):
        at, turned = places[frame], turns[frame]
        for hand in range(2):
            for part in range(PARTS):
                away = plus(point_of(at, HANDS + hand), point_of(at, part), -1.0)
                place = hulls.turned(inverse(row_of(turned, part)), away)
                for axis in range(3):
                    local[frame, hand, part, axis] = place[axis]
                    bearings[frame, hand, part, axis] = place[axis] / max(halves[part, axis], 1e-9)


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
            sizes, turn = point_of(radii, hand), row_of(turns[frame], HANDS + hand)
            for part in range(PARTS):
                place, margin = point_of(local[frame, hand], part), margins[frame, hand, part]
                if margin > 0 and hulls.is_near(point_of(halves, part), place, margin + max(sizes)):
                    seen = hulls.seen_from(row_of(turns[frame], part), turn)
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


def _stillness(
    paths: MountPaths, local: Array, fps: float, size: float, limp_touch: float
) -> Array:
    """Of each hand over each part, from 0 to 1. An arm that swings past the hip is not on it."""
    if len(local) < 2:
        speeds = np.zeros(local.shape[:3])
    else:
        speeds = lengths(np.gradient(local, axis=0)) * (fps / size)
    limp = limp_touch * ramp(blurred(speeds[:, :, 0], 0.25 * fps), SWAYING, LIMP)
    return ramp(speeds, PASSING, RESTING) * (1 - _hanging(paths.places) * (1 - limp))[..., None]


def _least_nearby(gaps: Array) -> Array:
    """A clap may fall between two frames: there, where the hands' two ways would meet."""
    before, after = np.append(gaps[0], gaps[:-1]), np.append(gaps[1:], gaps[-1])
    return gaps - ((gaps < before) & (gaps < after)) * np.abs(before - after) / 2


def _eased(weights: Array, fps: float) -> Array:
    return blurred(widened(weights, LEAD * fps), EASE * fps) if weights.any() else weights


def of(clip: Clip, bulk: Bulk, frames: Array, fps: float, limp_touch: float = 1.0) -> Touches:
    """In some of its frames, which come `fps` a second.

    `limp_touch` is how much a hand that merely hangs against the body counts as touching it.
    """
    size, paths, count = clip.skeleton.size, bulk.mounts.paths(clip, frames), len(frames)
    touch = size * (CAPTURED if clip.skeleton.skin is None else MODELLED)
    parted = touch + PARTING * size
    local, bearings = np.empty((2, count, 2, PARTS, 3))
    _place(*paths, bulk.hulls.halves, local, bearings)
    still, gaps = _stillness(paths, local, fps, size, limp_touch), np.full(local.shape[:3], size)
    _gaps(paths.turns, *bulk.hulls, bulk.radii, local, parted * (still > 0), gaps)
    weights = still * ramp(gaps, parted, touch)
    if weights.any():
        # A hand on two parts at once is held to the nearer.
        nearness = weights * np.exp((gaps.min(axis=2, keepdims=True) - gaps) / (0.01 * size))
        shares = nearness / nearness.sum(axis=2, keepdims=True).clip(1e-9)
        firmness = weights.max(axis=2, keepdims=True)
        weights = _eased(firmness * shares, fps)
        weights *= _eased(firmness, fps) / weights.sum(axis=2, keepdims=True).clip(1e-9)
        unknown = (weights > 0) & (gaps == size)
        _gaps(paths.turns, *bulk.hulls, bulk.radii, local, size * unknown, gaps)
    across, apart = np.empty((count, 3)), np.empty(count)
    _between_hands(*paths, bulk.radii, across, apart)
    clasps = _eased(ramp(_least_nearby(apart), parted, touch), fps)
    # Hands that have left each other for the body are the body's.
    clasps *= 1 - weights.sum(axis=2).min(axis=1) * blurred(
        ramp(apart, touch, 2 * parted), EASE * fps / 2
    )
    closed = (np.maximum(gap - touch, 0) for gap in (gaps, apart))
    return Touches(weights, bearings, next(closed), clasps, across, next(closed))
