"""The keys of one animated number, and its values between and beyond them."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from vrcanvas.formats.fbx.elements import Element
from vrcanvas.formats.fbx.limits import FbxError
from vrcanvas.kernels import Array

# Bits of a key's flags, which describe the span that follows it.
CONSTANT, LINEAR, CUBIC = 0x2, 0x4, 0x8
TAKES_NEXT = 0x100  # of a constant span
TCB, USER = 0x200, 0x400  # of a cubic one; with neither, its slopes are automatic
FLAT_BESIDE_EQUAL, IGNORES_TIME, NO_OVERSHOOT = 0x1000, 0x2000, 0x4000
WEIGHTED_START, WEIGHTED_END = 0x1000000, 0x2000000
THIRD = 1 / 3  # of a span: the reach of a tangent that is not weighted
ON_A_KEY = 1e-6  # seconds; exporters round their ticks
_HALVINGS = 30


class Spans(NamedTuple):
    """How a curve goes from each key to the next."""

    flags: Array  # (keys,)
    slopes: Array  # (keys, 3): at its start and its end, or else tension, continuity and bias
    weights: Array  # (keys, 2): the shares of it that its two tangents reach over


class Moments:
    """The times at which a take is sampled."""

    def __init__(self, seconds: Array) -> None:
        self.seconds = seconds
        self._keys: dict[bytes, Array | None] = {}

    def keys_at(self, times: Array) -> Array | None:
        """The key that is at each moment, or None if a moment lies between two.

        A baked take has thousands of curves with the same times, so the answer is kept.
        """
        label = times.tobytes()
        if label not in self._keys:
            held = self.seconds.clip(times[0], times[-1])
            keys = np.searchsorted(times, held + ON_A_KEY) - 1
            self._keys[label] = keys if (held - times[keys] < ON_A_KEY).all() else None
        return self._keys[label]


class FbxCurve:
    """An animation curve, with at least one key."""

    def __init__(self, element: Element, times: Array, values: Array) -> None:
        if len(times) != len(values) or (times[1:] < times[:-1]).any():
            raise FbxError("a curve's times run backwards, or do not match its values")
        self._element, self.times, self.values = element, times, values

    @staticmethod
    def read(element: Element, ticks_in_a_second: int) -> FbxCurve | None:
        times = element.integers("KeyTime") / ticks_in_a_second
        return (
            FbxCurve(element, times, element.numbers("KeyValueFloat")[:, 0]) if len(times) else None
        )

    @cached_property
    def spans(self) -> Spans:
        """The file lists each run of keys that are alike once."""
        flags, runs = map(self._element.integers, ("KeyAttrFlags", "KeyAttrRefCount"))
        table, count = self._element.find("KeyAttrDataFloat"), len(self.times)
        if table is None or not len(flags):
            return Spans(np.full(count, LINEAR), np.zeros((count, 3)), np.full((count, 2), THIRD))
        data = table.float_bits().reshape(-1, 4)
        if not len(flags) == len(runs) == len(data) or runs.min() < 0:
            raise FbxError("a curve's tangents do not match its keys")
        run_of_key = np.searchsorted(np.cumsum(runs), np.arange(count), "right")
        run_of_key = run_of_key.clip(max=len(runs) - 1)
        # The third number is two 16-bit weights, in ten-thousandths.
        packed = np.ascontiguousarray(data[:, 2]).view("<u2").reshape(-1, 2) / 10_000
        weights = np.where(flags[:, None] & (WEIGHTED_START, WEIGHTED_END), packed, THIRD)
        slopes = np.where(np.isfinite(data[:, :3]), data[:, :3], 0).astype(float)
        return Spans(flags[run_of_key], slopes[run_of_key], weights[run_of_key].clip(0, 1))

    @cached_property
    def _chords(self) -> Array:
        """The slope of the straight line over each span."""
        return np.diff(self.values.astype(float)) / np.maximum(np.diff(self.times), ON_A_KEY)

    def _automatic_slopes(self, leans: Array) -> Array:
        """At each key, as Autodesk's programs choose it from the keys on either side.

        `leans` are MotionBuilder's: from −1 to 1, towards the span before or the span after.
        """
        flags, weights, chords = self.spans.flags, self.spans.weights, self._chords
        lengths = np.maximum(np.diff(self.times), ON_A_KEY)
        before, after = np.append(chords[0], chords), np.append(chords, chords[-1])
        share_before = np.append(0, lengths) / (np.append(0, lengths) + np.append(lengths, 0))
        across = before * share_before + after * (1 - share_before)
        slopes = np.where(flags & IGNORES_TIME, across, (before + after + leans * (after - before)) / 2)
        slopes[(flags & FLAT_BESIDE_EQUAL != 0) & (before * after == 0)] = 0

        reach_back, reach_on = np.roll(weights[:, 1], 1), weights[:, 0]
        steepest = np.minimum(
            np.abs(before) / reach_back.clip(1e-6), np.abs(after) / reach_on.clip(1e-6)
        )
        steepest[before * after <= 0] = 0
        steepest[[0, -1]] = 0
        return np.where(flags & NO_OVERSHOOT, slopes.clip(-steepest, steepest), slopes)

    def _tcb_slopes(self) -> tuple[Array, Array]:
        """Into and out of each key, by Kochanek and Bartels' tension, continuity and bias."""
        tension, continuity, bias = self.spans.slopes.T
        scale = (1 - tension) / 2
        scale[[0, -1]] *= 2  # an end has only one side
        before = np.append(0, self._chords) * scale * (1 + bias)
        after = np.append(self._chords, 0) * scale * (1 - bias)
        corner = continuity * (before - after)
        return before + after - corner, before + after + corner

    @cached_property
    def _slopes(self) -> tuple[Array, Array]:
        """At the start and at the end of each span."""
        flags, stated, _ = self.spans
        leaving, arriving = stated[:, 0].copy(), np.roll(stated[:, 1], 1)  # at each key
        is_cubic = flags & CUBIC != 0
        if (is_automatic := is_cubic & (flags & (TCB | USER) == 0)).any():
            # In place of its slopes, such a key states how they lean, in per cent.
            leaving[is_automatic] = self._automatic_slopes(leaving / 100)[is_automatic]
            arriving[is_automatic] = self._automatic_slopes(arriving / -100)[is_automatic]
        if (is_tcb := is_cubic & (flags & TCB != 0)).any():
            arriving[np.roll(is_tcb, 1) & ~is_automatic] = 0  # a TCB key states no next slope
            arriving[is_tcb], leaving[is_tcb] = (part[is_tcb] for part in self._tcb_slopes())
        straight = np.where(flags[:-1] & CONSTANT, 0, self._chords)
        return (
            np.where(is_cubic[:-1], leaving[:-1], straight),
            np.where(is_cubic[:-1], arriving[1:], straight),
        )

    def _between(self, seconds: Array) -> Array:
        """At times from the first key to the last."""
        times, values = self.times, self.values
        span = (np.searchsorted(times, seconds + ON_A_KEY) - 1).clip(0, len(times) - 2)
        length = np.maximum(times[span + 1] - times[span], ON_A_KEY)
        share = ((seconds - times[span]) / length).clip(0, 1)
        start, end, flags = values[span].astype(float), values[span + 1], self.spans.flags[span]
        result = start + share * (end - start)
        if (flags & CUBIC).any():
            (reach_on, reach_back), (leaving, arriving) = self.spans.weights[span].T, self._slopes
            along = share
            if (self.spans.weights != THIRD).any():
                along = _along_bezier(reach_on, 1 - reach_back, share)
            out_of_start = start + leaving[span] * reach_on * length
            into_end = end - arriving[span] * reach_back * length
            result = _bezier(start, out_of_start, into_end, end, along)
            result = np.where(flags & CUBIC, result, start + share * (end - start))
        has_stepped = np.where(flags & TAKES_NEXT, share * length > ON_A_KEY, False)
        has_stepped |= seconds > times[-1] - ON_A_KEY
        return np.where(flags & CONSTANT, np.where(has_stepped, end, start), result)

    def _beyond(self, rule: Element, seconds: Array, is_after: bool) -> Array:
        """At times after its last key, or else before its first."""
        mode, most = rule.value("Type", "C"), rule.value("Repetition", -1)
        mode, direction = chr(mode) if isinstance(mode, int) else mode, 1 if is_after else -1
        first, period = self.times[0], self.times[-1] - self.times[0]
        edge = -1 if is_after else 0
        if mode == "K":  # keeps its slope
            return self.values[edge] + (seconds - self.times[edge]) * self._slopes[is_after][edge]
        if mode not in ("R", "A", "M") or period < ON_A_KEY:
            return np.full(len(seconds), self.values[edge])
        cycles = np.abs(seconds - self.times[edge]) / period
        whole = np.floor(cycles + ON_A_KEY)
        if most >= 0:
            cycles, whole = cycles.clip(max=most), whole.clip(max=most - 1)
        share = cycles - whole if is_after else 1 - (cycles - whole)
        if mode == "M":  # every other cycle is mirrored
            share = np.where(whole % 2 == 0, 1 - share, share)
        values = self._between(first + share.clip(0, 1) * period)
        if mode == "A":  # each cycle adds to the last
            values += direction * (whole + 1) * (self.values[-1] - self.values[0])
        return values

    def at(self, moments: Moments) -> Array:
        """Its values (moments,), or (1,) if it has one key."""
        if len(self.times) == 1:
            return self.values
        seconds, first, last = moments.seconds, self.times[0], self.times[-1]
        keys = moments.keys_at(self.times)
        result = self._between(seconds.clip(first, last)) if keys is None else self.values[keys]
        if seconds[0] < first - ON_A_KEY and (rule := self._element.find("Pre-Extrapolation")):
            early = seconds < first - ON_A_KEY
            result[early] = self._beyond(rule, seconds[early], is_after=False)
        if seconds[-1] > last + ON_A_KEY and (rule := self._element.find("Post-Extrapolation")):
            late = seconds > last + ON_A_KEY
            result[late] = self._beyond(rule, seconds[late], is_after=True)
        return result


def _bezier(
    start: Array | float, second: Array, third: Array, end: Array | float, along: Array
) -> Array:
    left = 1 - along
    return left**3 * start + 3 * left * along * (left * second + along * third) + along**3 * end


def _along_bezier(second: Array, third: Array, shares: Array) -> Array:
    """Where a rising Bézier from 0 to 1 has these values, found by halving."""
    along = np.full(len(shares), 0.5)
    for step in 0.25 * 0.5 ** np.arange(_HALVINGS):
        along += np.where(_bezier(0.0, second, third, 1.0, along) < shares, step, -step)
    return along
