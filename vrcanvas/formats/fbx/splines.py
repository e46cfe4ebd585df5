"""Kernels that find an FBX curve's values between its keys.

They take its `times` and `values` (keys,), with at least two keys, and for each key the `flags`
and the `data` (keys, 5) of the span that follows it: two slopes or the like, a third number for
TCB, and the shares of the span that its two tangents reach over.
"""

import numpy as np

from vrcanvas.kernels import Array, kernel

# Bits of a span's flags.
CONSTANT, LINEAR, CUBIC = 0x2, 0x4, 0x8
TAKES_NEXT = 0x100  # of a constant span
TCB, USER = 0x200, 0x400  # of a cubic one; with neither, its slopes are automatic
FLAT_BESIDE_EQUAL, IGNORES_TIME, NO_OVERSHOOT = 0x1000, 0x2000, 0x4000
WEIGHTED_START, WEIGHTED_END = 0x1000000, 0x2000000
THIRD = 1 / 3  # the reach of a tangent that is not weighted
ON_A_KEY = 1e-6  # seconds; exporters round their ticks
_REACH_ON, _REACH_BACK = 3, 4  # columns of `data`


@kernel
def spans_of_keys(count: int, runs: Array, flags: Array, stored: Array) -> tuple[Array, Array]:
    """The flags and data of each key, from a file's, which lists each run of like keys once.

    `stored` is (runs, 4) float32, of which the third is two 16-bit reaches in ten-thousandths.
    """
    of_keys, data, halves = np.empty(count, np.int64), np.empty((count, 5)), stored.view(np.uint16)
    run, left = 0, runs[0]
    for key in range(count):
        while left <= 0 and run + 1 < len(runs):
            run, left = run + 1, runs[run + 1]
        of_keys[key], left = flags[run], left - 1
        for column in range(3):
            data[key, column] = stored[run, column] if np.isfinite(stored[run, column]) else 0
        data[key, _REACH_ON] = halves[run, 4] / 10_000 if flags[run] & WEIGHTED_START else THIRD
        data[key, _REACH_BACK] = halves[run, 5] / 10_000 if flags[run] & WEIGHTED_END else THIRD
    return of_keys, data


@kernel
def slope(times: Array, values: Array, flags: Array, data: Array, key: int, leaving: bool) -> float:
    """Of the curve as it leaves a key, or as it arrives there."""
    last, span = len(times) - 1, key if leaving else key - 1
    earlier, later = max(key - 1, 0), min(key + 1, last)
    time_before = max(times[key] - times[earlier], ON_A_KEY)
    time_after = max(times[later] - times[key], ON_A_KEY)
    before = (values[key] - values[earlier]) / time_before
    after = (values[later] - values[key]) / time_after
    if not flags[span] & CUBIC:
        return 0.0 if flags[span] & CONSTANT else after if leaving else before
    stated = data[key, 0] if leaving else 0.0 if flags[span] & TCB else data[span, 1]
    if not flags[key] & CUBIC or flags[key] & (USER | TCB) == USER:
        return stated
    is_end = key == 0 or key == last
    if flags[key] & TCB:  # Kochanek and Bartels' tension, continuity and bias
        tension, continuity, bias = data[key, 0], data[key, 1], data[key, 2]
        before, after = before * (1 + bias), after * (1 - bias)
        corner = continuity * (before - after if leaving else after - before)
        return (1 - tension) * (before + after + corner) / (1 if is_end else 2)

    if is_end:
        return 0.0 if flags[key] & NO_OVERSHOOT else before + after
    if (flags[key] & FLAT_BESIDE_EQUAL and before * after == 0) or (
        flags[key] & NO_OVERSHOOT and before * after <= 0
    ):
        return 0.0
    if flags[key] & IGNORES_TIME:
        found = (values[later] - values[earlier]) / (time_before + time_after)
    else:  # in place of a slope, the key states by how many per cent it leans to the later span
        found = (before + after + stated / (100 if leaving else -100) * (after - before)) / 2
    if flags[key] & NO_OVERSHOOT:
        steepest = min(abs(before) / data[earlier, _REACH_BACK], abs(after) / data[key, _REACH_ON])
        found = min(max(found, -steepest), steepest)
    return found


@kernel
def _bezier(start: float, second: float, third: float, end: float, along: float) -> float:
    left = 1 - along
    return left**3 * start + 3 * left * along * (left * second + along * third) + along**3 * end


@kernel
def _along(reach_on: float, reach_back: float, share: float) -> float:
    """How far along a weighted span's Bézier a share of its time has passed, found by halving."""
    if abs(reach_on - THIRD) + abs(reach_back - THIRD) < 1e-4:
        return share
    along, step = 0.5, 0.25
    while step > 1e-8:
        along += step if _bezier(0.0, reach_on, 1 - reach_back, 1.0, along) < share else -step
        step /= 2
    return along


@kernel
def sampled(times: Array, values: Array, flags: Array, data: Array, seconds: Array) -> Array:
    """At any times. Before its first key and after its last, it holds."""
    result, key, sloped, leaving, arriving = np.empty(len(seconds)), 0, -1, 0.0, 0.0
    for moment, time in enumerate(seconds):
        while key > 0 and times[key] > time + ON_A_KEY:
            key -= 1
        while key + 1 < len(times) and times[key + 1] <= time + ON_A_KEY:
            key += 1
        if key + 1 == len(times) or time < times[key] + ON_A_KEY:
            result[moment] = values[key]
            continue
        start, end, length = values[key], values[key + 1], times[key + 1] - times[key]
        share = (time - times[key]) / length
        if flags[key] & CONSTANT:
            result[moment] = end if flags[key] & TAKES_NEXT else start
        elif not flags[key] & CUBIC:
            result[moment] = start + share * (end - start)
        else:
            if sloped != key:
                sloped, leaving = key, slope(times, values, flags, data, key, True)
                arriving = slope(times, values, flags, data, key + 1, False)
            reach_on, reach_back = data[key, _REACH_ON], data[key, _REACH_BACK]
            second, third = (
                start + leaving * reach_on * length,
                end - arriving * reach_back * length,
            )
            result[moment] = _bezier(start, second, third, end, _along(reach_on, reach_back, share))
    return result
