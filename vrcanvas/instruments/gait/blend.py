"""From the controls to one gait. Everything here is continuous in them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vrcanvas.instruments.gait.sample import (
    DANGER,
    GAITS,
    JOINTS,
    TERMS,
    Sample,
    merged,
    with_trait,
)
from vrcanvas.kernels import Array, kernel

# A gait as a row of numbers.
PERIOD, STRIDE, DUTY, FALLS, SERIES = 0, 1, 2, 4, 8
WIDTH = SERIES + 2 * len(JOINTS[0]) * TERMS
# Speeds in √(g × hip height). The gait changes about Froude numbers of 0.35 and 2.5.
_PACES, _SPEEDS = np.array([0, 0.5, 1, 1.5, 2]), np.array([0, 0.44, 1.0, 1.7, 2.7])
_CHANGES, _GAITS = np.array([0.52, 0.66, 1.42, 1.72]), np.array([0.0, 10, 10, 20])


class Settings(NamedTuple):
    """The control values that decide how an animal moves."""

    gait: float = 0.0  # 0 walks, 10 trots and 20 gallops
    weight: float = 0.0  # these three from −50 to 50
    age: float = 0.0
    danger: float = 0.0
    speed: float = 1.0
    steer: float = 0.0  # from −1, hard left, to 1
    by_speed: float = 0.0  # 1 if the speed chooses the gait
    # These change at once, and the legs catch up.
    seconds: float = 0.0  # of a cycle, if that is set by hand
    rotary: float = 0.0
    right_first: float = 0.0  # 1 if a gallop sets off from the right hind


STEER, BY_SPEED, BY_HAND = map(Settings._fields.index, ("steer", "by_speed", "seconds"))


def _row(sample: Sample) -> Array:
    return np.concatenate(
        [(sample.period, sample.stride), sample.duty, sample.footfalls, sample.series.ravel()]
    )


def table(twelve: Sequence[Sample]) -> Array:
    """(gaits, 6, WIDTH): the middle of its four samples, and the way to each and to a predator."""
    found = np.zeros((len(GAITS), 6, WIDTH))
    for gait in range(len(GAITS)):
        four = twelve[4 * gait :][:4]
        middle = merged(four)
        found[gait] = [_row(variant) for variant in (middle, *four, with_trait(middle, DANGER, 1))]
        found[gait, 1:] -= found[gait, 0]
    falls = found[:, 1:, FALLS:SERIES]
    falls -= falls.round()
    return found


@kernel
def _through(at: float, knots: Array, values: Array) -> float:
    """`np.interp`, which takes seconds to compile."""
    total = values[0]
    for i in range(len(knots) - 1):
        total += (values[i + 1] - values[i]) * min(
            max((at - knots[i]) / (knots[i + 1] - knots[i]), 0), 1
        )
    return total


@kernel
def _gallop(row: Array, rotary: float, right_first: float) -> None:
    """Rearrange the footfalls of a transverse gallop that sets off from the left hind."""
    hind, left, right = row[FALLS + 1], row[FALLS + 2], row[FALLS + 3]
    if (rotary > 0.5) != (right_first > 0.5):
        left, right = right, left
    if right_first > 0.5:
        hind, left, right = -hind, left - hind, right - hind
    row[FALLS + 1], row[FALLS + 2], row[FALLS + 3] = hind, left, right


@kernel
def blend(samples: Array, settings: Array, row: Array, other: Array) -> None:
    """Fill `row`, with `other` to work in. Its period and stride are in the animal's units."""
    gait, speed = settings[0], settings[4]
    pace, by_speed = _through(speed, _PACES, _SPEEDS), settings[BY_SPEED]
    gait += by_speed * (_through(pace, _CHANGES, _GAITS) - gait)
    first = min(int(gait / 10), 1)
    share, weight, age, danger = (
        gait / 10 - first,
        settings[1] / 50,
        settings[2] / 50,
        settings[3] / 50,
    )
    for index in range(2):
        variants, out = samples[first + index], other if index else row
        by_weight, by_age = variants[2 if weight > 0 else 1], variants[4 if age > 0 else 3]
        for column in range(WIDTH):
            usual = variants[0, column] + danger * variants[5, column]
            out[column] = usual + abs(weight) * by_weight[column] + abs(age) * by_age[column]
    if first == 1:
        _gallop(other, settings[8], settings[9])
    for column in range(FALLS, SERIES):  # footfalls go the short way round the cycle
        other[column] -= math.floor(other[column] - row[column] + 0.51)
    for column in range(WIDTH):
        row[column] += share * (other[column] - row[column])
    a, b = samples[first, 0], samples[first + 1, 0]
    pace *= a[PERIOD] + share * (b[PERIOD] - a[PERIOD])
    speed += by_speed * (pace / max(a[STRIDE] + share * (b[STRIDE] - a[STRIDE]), 0.1) - speed)
    # It goes faster by quicker and longer strides alike, with less of each on the ground.
    quicker = 0.55 + 0.45 * speed
    row[PERIOD], row[STRIDE] = (
        max(row[PERIOD], 0.5) / quicker,
        max(row[STRIDE], 0.1) * speed / quicker,
    )
    for half in range(2):
        row[DUTY + half] = min(max(row[DUTY + half] * (0.1 + 0.9 * speed) ** -0.27, 0.12), 0.85)
