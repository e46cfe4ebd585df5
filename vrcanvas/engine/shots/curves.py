"""Keyed values, and the curves that pass through their keys."""

import functools
import itertools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from vrcanvas.engine.shots.lanes import SLACK
from vrcanvas.kernels import Array, kernel

SMOOTH, LINEAR, STEPPED = EASES = ("smooth", "linear", "stepped")
TIME, VALUE, SLOPE_IN, SLOPE_OUT, IS_STEPPED = range(5)  # the columns of a table of keys


class ChannelKey(NamedTuple):
    """A value at a time, and how the curve leaves it for the next."""

    time: float
    value: float
    ease: str = SMOOTH
    slopes: tuple[float, float] | None = None  # before and after, a second; None for automatic


class Trait(NamedTuple):
    """What a channel sets, such as the head's "turn z" or a camera's "focal"."""

    part: str  # of a performer; empty for the lane itself, or its prop, camera or light
    name: str


WEIGHT = Trait("", "weight")


class KeyedChannel(NamedTuple):
    """One number of a lane through time. Metres and radians."""

    lane: int
    trait: Trait
    keys: tuple[ChannelKey, ...] = ()
    value: float = 0.0  # that it has throughout, if it has no keys


def with_keys(keys: Iterable[ChannelKey], more: Iterable[ChannelKey]) -> tuple[ChannelKey, ...]:
    """In order. One that comes at the time of an earlier one takes its place."""
    by_time = {round(key.time, 4): key for key in (*keys, *more)}
    return tuple(key for _, key in sorted(by_time.items()))


def _automatic_slope(before: float, after: float, gaps: tuple[float, float]) -> float:
    """From the slopes of the chords on each side. The curve then never overshoots a key.

    This is Fritsch and Butland's mean, from "A Method for Constructing Local Monotone Piecewise
    Cubic Interpolants".
    """
    if before * after <= 0:
        return 0.0
    first, second = 2 * gaps[1] + gaps[0], gaps[1] + 2 * gaps[0]
    return (first + second) / (first / before + second / after)


@functools.lru_cache(maxsize=8192)
def table_of(keys: tuple[ChannelKey, ...]) -> Array:
    """A row for each key, with the slopes that its curve really has. It must not be changed."""
    gaps = [later.time - key.time for key, later in itertools.pairwise(keys)]
    chords = [(keys[index + 1].value - keys[index].value) / gap for index, gap in enumerate(gaps)]
    rows = []
    for index, key in enumerate(keys):
        slope, is_inner = 0.0, 0 < index < len(gaps)
        if is_inner:
            around = (gaps[index - 1], gaps[index])
            slope = _automatic_slope(chords[index - 1], chords[index], around)
        slope_in, slope_out = key.slopes or (slope, slope)
        if index and keys[index - 1].ease == LINEAR:
            slope_in = chords[index - 1]
        if key.ease == LINEAR and index < len(gaps):
            slope_out = chords[index]
        rows.append((key.time, key.value, slope_in, slope_out, key.ease == STEPPED))
    return np.array(rows, float)


@kernel
def _sample(table: Array, starts: Array, times: Array, values: Array) -> None:
    """Fill `values` (times, curves). The curves' rows lie end to end from `starts`."""
    for curve in range(len(starts) - 1):
        first, last = starts[curve], starts[curve + 1] - 1
        for moment, time in enumerate(times):
            row = first + np.searchsorted(table[first : last + 1, TIME], time + SLACK, "right") - 1
            if row < first or row == last or table[row, IS_STEPPED]:
                values[moment, curve] = table[max(row, first), VALUE]
                continue
            gap = table[row + 1, TIME] - table[row, TIME]
            share = max(time - table[row, TIME], 0.0) / gap
            left = 1 - share
            rise = (table[row + 1, VALUE] - table[row, VALUE]) * share * share * (3 - 2 * share)
            lean = left * table[row, SLOPE_OUT] - share * table[row + 1, SLOPE_IN]
            values[moment, curve] = table[row, VALUE] + rise + gap * share * left * lean


class Curves:
    """All of one lane's channels, ready to be read at any time."""

    def __init__(self, channels: Iterable[tuple[int, KeyedChannel]] = ()) -> None:
        """Each channel comes with its key in the document."""
        self.channels = dict(channels)
        every = self.channels.values()
        self.columns = {channel.trait: column for column, channel in enumerate(every)}
        self.key_of = {channel.trait: key for key, channel in self.channels.items()}
        tables = [table_of(each.keys or (ChannelKey(0.0, each.value),)) for each in every]
        self._table = np.concatenate([np.zeros((0, IS_STEPPED + 1)), *tables])
        self._starts = np.cumsum([0, *map(len, tables)])

    @functools.cached_property
    def times(self) -> list[float]:
        """At which anything but the lane's weight has a key, in order."""
        keyed = (each for each in self.channels.values() if each.trait != WEIGHT)
        return sorted({key.time for channel in keyed for key in channel.keys})

    def channel(self, trait: Trait) -> KeyedChannel | None:
        return self.channels.get(self.key_of.get(trait, -1))

    def sampled(self, times: Array) -> Array:
        """(times, channels)"""
        values = np.empty((len(times), len(self.channels)))
        _sample(self._table, self._starts, times, values)
        return values

    def at(self, time: float) -> Array:
        return self.sampled(np.array([float(time)]))[0]

    def values(self, time: float) -> dict[Trait, float]:
        return dict(zip(self.columns, self.at(time).tolist(), strict=True))

    def weight(self, time: float, usual: float) -> float:
        """Of the lane."""
        if WEIGHT not in self.columns:
            return usual
        return min(max(float(self.at(time)[self.columns[WEIGHT]]), 0.0), 1.0)


NO_CURVES = Curves()
