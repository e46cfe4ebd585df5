"""A motion's steps, as arrays that kernels can read, and how a foot's track is cut into them."""

import math
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array, kernel

# Lengths are shares of a leg's length, and times are seconds.
SKIMMING = 0.25  # the height up to which a foot could catch on a step
SAME_SPOT, DRIFT = 0.08, 0.4  # within which a foot is back where it was; and may slide as it stands
QUICKEST_STEP, LONGEST_STEP, PAUSE = 0.12, 1.2, 0.4  # a foot that is up for longer pauses so often
HEEL, TOE = 0, 1
# The columns of a footfall: the samples in which the foot lands, lies flattest, and leaves.
LANDS, FLAT, LEAVES = 0, 1, 2


class Footfalls(NamedTuple):
    """A motion's steps over a flat floor, in its own frame."""

    rate: float  # samples a second
    start: float  # seconds of the clip at the first sample
    tracks: Array  # (samples, feet + 1, 2, 3): each foot's heel and toe, then the hips twice
    distances: Array  # (samples, feet): that each has gone so far
    falls: Array  # (footfalls, 3), foot by foot
    spans: Array  # (footfalls, 2): the room that each needs behind and before its middle, in soles
    firsts: Array  # (feet + 1,): where each foot's begin
    leg: float
    width: float
    is_planned: bool  # its feet hold their places between steps, so each can be given a tread


@kernel
def _apart(track: Array, one: int, other: int) -> float:
    """How far a foot is from where it was, by whichever of its ends has moved less."""
    heel = math.hypot(
        track[one, HEEL, 0] - track[other, HEEL, 0], track[one, HEEL, 1] - track[other, HEEL, 1]
    )
    toe = math.hypot(
        track[one, TOE, 0] - track[other, TOE, 0], track[one, TOE, 1] - track[other, TOE, 1]
    )
    return min(heel, toe)


@kernel
def falls_of(track: Array, low: Array, planted: Array, rate: float) -> Array:
    """Of one foot (samples, 2, 3), measured in legs. The first and the last sample are in one."""
    falls, count = np.zeros((len(track), 3), np.int64), 1
    lifted = 0  # the last sample in which it was off the floor
    for sample in range(1, len(track)):
        is_last, lifted = sample == len(track) - 1, lifted if low[sample] else sample
        if not (planted[sample] or is_last):
            continue
        lands, flat, leaves = (
            falls[count - 1, LANDS],
            falls[count - 1, FLAT],
            falls[count - 1, LEAVES],
        )
        is_soon, apart = sample - leaves < QUICKEST_STEP * rate, _apart(track, sample, lands)
        is_back = apart < SAME_SPOT and sample - leaves < LONGEST_STEP * rate
        if is_back or ((is_soon or lifted <= leaves) and apart < DRIFT):
            falls[count - 1, LEAVES] = sample
            height = track[sample, HEEL, 2] + track[sample, TOE, 2]
            if height < track[flat, HEEL, 2] + track[flat, TOE, 2]:
                falls[count - 1, FLAT] = sample
        elif is_last or not is_soon:
            parts = (
                int((sample - leaves) / (PAUSE * rate))
                if sample - leaves > LONGEST_STEP * rate
                else 1
            )
            parts = min(parts, sample - leaves)
            for part in range(1, parts + 1):
                at = leaves + (sample - leaves) * part // parts
                falls[count, LANDS] = falls[count, FLAT] = falls[count, LEAVES] = at
                count += 1
    return falls[:count]


@kernel
def spans_of(track: Array, falls: Array, rate: float) -> Array:
    """The floor that a foot covers at each footfall, as it rolls, slips, or overshoots its spot."""
    spans, near = np.empty((len(falls), 2)), math.ceil(QUICKEST_STEP * rate)
    for fall in range(len(falls)):
        lands, flat, leaves = falls[fall, LANDS], falls[fall, FLAT], falls[fall, LEAVES]
        heel, toe = (
            complex(track[flat, HEEL, 0], track[flat, HEEL, 1]),
            complex(track[flat, TOE, 0], track[flat, TOE, 1]),
        )
        first, last = max(lands - near, 0), min(leaves + near, len(track) - 1)
        gone = complex(
            track[last, TOE, 0] - track[first, TOE, 0], track[last, TOE, 1] - track[first, TOE, 1]
        )
        sole = toe - heel + 1e-6
        goes_forward, behind, before = (gone / sole).real >= 0, -0.5, 0.5
        for sample in range(first, last + 1):
            is_down = lands <= sample <= leaves
            for end in range(2):
                if track[sample, end, 2] - track[flat, end, 2] > SKIMMING:
                    continue
                along = (
                    (complex(track[sample, end, 0], track[sample, end, 1]) - heel) / sole
                ).real - 0.5
                if is_down or (sample < lands) == goes_forward:
                    before = max(before, along)
                if is_down or (sample < lands) != goes_forward:
                    behind = min(behind, along)
        most = 0.5 + DRIFT / abs(sole)
        spans[fall, 0], spans[fall, 1] = max(behind, -most), min(before, most)
    return spans
