"""A gait sample: its timing, and a Fourier series for each joint.

Every series runs on the phase of one leg, from the middle of its stance. The trunk, neck and tail
take the sum of a pair's two series, or their difference if they move sideways. So samples with
different footfalls can be blended without their swings cancelling.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vrcanvas.kernels import Array

GAITS, TRAITS = ("walk", "trot", "run"), ("light", "heavy", "young", "old")
EXTREMES = tuple(f"{trait} {gait}" for gait in GAITS for trait in TRAITS)
LEGS = ("left hind", "right hind", "left fore", "right fore")
HARMONICS = 4
TERMS = 2 * HARMONICS + 1  # a constant, then a cosine and a sine of each
# Lengths are in hip heights, and angles in radians about the animal's left.
LIFT, CANNON, PASTERN, HEIGHT, BACK, END, SWAY, ROLL, WAG = range(9)
JOINTS = (
    ("toe", "hock", "pastern", "hips", "spine", "tail", "hips sway", "hips roll", "tail wag"),
    ("toe", "wrist", "pastern", "chest", "neck", "head", "chest sway", "chest roll", "neck wag"),
)
ANGLES = (CANNON, PASTERN, BACK, END, ROLL, WAG)
GRAVITY = 9.81


@dataclass(frozen=True, eq=False)
class Sample:
    """One cycle of a gait: its timing, and each joint's motion as a Fourier series."""

    name: str
    period: float  # in units of √(hip height / g)
    stride: float
    duty: tuple[float, float]  # of the hind and the fore legs
    footfalls: tuple[float, ...]  # the phase at which each of LEGS lands, the first at zero
    series: Array  # (2, joints, TERMS): hind, then fore
    origin: str = ""  # where it came from, and how well it fits

    @property
    def is_sound(self) -> bool:
        """Only such a one may be stored."""
        shaped = self.series.shape[2:] == (TERMS,) and len(self.footfalls) == 4
        timed = 0.2 < self.period < 30 and 0 < self.stride < 15
        timed = timed and 0.05 < min(self.duty) <= max(self.duty) < 0.95
        falls = all(0 <= fall <= 1 for fall in self.footfalls)
        return shaped and timed and falls and bool((np.abs(self.series) < 10).all())

    @property
    def side_shift(self) -> float:
        """From the left hind's landing to the right's."""
        return self.footfalls[1]

    @property
    def kind(self) -> str:
        """Which of GAITS it is most like."""
        if abs(self.side_shift - 0.5) > 0.17:
            return "run"
        return "trot" if abs(self.footfalls[2] - 0.5) < 0.11 else "walk"


def basis(phases: Array) -> Array:
    """(n, TERMS)"""
    angles = 2 * np.pi * np.outer(phases, np.arange(1, HARMONICS + 1))
    waves = np.stack([np.cos(angles), np.sin(angles)], axis=2).reshape(len(phases), -1)
    return np.column_stack([np.ones(len(phases)), waves])


def mean_phase(phases: Array) -> Array:
    return np.angle(np.exp(2j * np.pi * phases).sum(axis=0)) / (2 * np.pi) % 1


def merged(samples: Sequence[Sample]) -> Sample:
    hind, fore = np.mean([sample.duty for sample in samples], axis=0).tolist()
    return Sample(
        " + ".join(sample.name for sample in samples),
        float(np.mean([sample.period for sample in samples])),
        float(np.mean([sample.stride for sample in samples])),
        (hind, fore),
        tuple(mean_phase(np.array([left_first(sample.footfalls) for sample in samples])).tolist()),
        np.mean([sample.series for sample in samples], axis=0),
    )


def left_first(footfalls: Sequence[float]) -> tuple[float, ...]:
    """A gallop's footfalls as those of a transverse one that sets off from the left hind."""
    _, hind, left, right = footfalls
    if abs(hind - 0.5) < 0.17:
        return tuple(footfalls)
    hind, fore = math.remainder(hind, 1), math.remainder(right - left, 1)
    middle = left + fore / 2 - hind / 2 + abs(hind) / 2
    return 0.0, abs(hind), (middle - abs(fore) / 2) % 1, (middle + abs(fore) / 2) % 1


# No data covers these. Each is what +50 does: added to the duty factor; shares added to the stride
# and the period; degrees by which the neck is lowered; and shares added to the toes' lift, the
# bounce and the sway; then degrees that the tail drops, and the share of its height it crouches.
WEIGHT = (0.04, -0.08, 0.08, 6.0, -0.2, -0.2, 0.45, 4.0, 0.0)
AGE = (0.04, -0.14, 0.08, 12.0, -0.35, -0.35, 0.1, 14.0, 0.01)
DANGER = (0.02, 0.06, 0.05, 16.0, -0.1, -0.35, 0.0, 10.0, 0.04)


def with_trait(base: Sample, trait: tuple[float, ...], amount: float, name: str = "") -> Sample:
    duty, stride, period, neck, lift, bounce, sway, tail, crouch = (
        amount * change for change in trait
    )
    series = base.series.copy()
    series[:, LIFT] *= 1 + lift
    series[:, CANNON] *= 1 + lift / 2
    series[:, HEIGHT] *= 1 + bounce
    series[:, [SWAY, ROLL]] *= 1 + sway
    series[:, HEIGHT, 0] -= crouch / 2  # halves, as two legs' series are summed
    series[1, BACK, 0] += math.radians(neck) / 2
    series[1, END, 0] += math.radians(neck) / 6
    series[0, END, 0] -= math.radians(tail) / 2
    return replace(
        base,
        name=name,
        period=base.period * (1 + period),
        stride=base.stride * (1 + stride),
        duty=(base.duty[0] + duty, base.duty[1] + duty),
        series=series,
        origin=f"modelled from {base.name}",
    )


def extremes(bases: Sequence[Sample]) -> list[Sample]:
    """The twelve, in the order of EXTREMES, from a walk, a trot and a run."""
    ways = ((WEIGHT, -1), (WEIGHT, 1), (AGE, -1), (AGE, 1))
    return [
        with_trait(base, *way, f"{trait} {gait}")
        for gait, base in zip(GAITS, bases, strict=True)
        for trait, way in zip(TRAITS, ways, strict=True)
    ]
