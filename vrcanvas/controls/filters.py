"""Steadying a tracker, after Casiez, Roussel and Vogel's "1€ Filter"."""

import math

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector

# For each strength: the cutoff at rest in hertz, and what each metre a second adds to it.
STRENGTHS = {"usual": (0.8, 40.0), "strong": (0.4, 8.0), "off": (math.inf, 0.0)}
SPEED_CUTOFF = 1.2  # hertz
LEVER = 0.3  # metres at which a turn counts as a movement


def _share(cutoff: float, seconds: float) -> float:
    return 1 / (1 + 1 / (math.tau * cutoff * seconds))


class OneEuro:
    """Smooths a tracker's placement: strongly while it is slow, lightly while it is fast."""

    def __init__(self) -> None:
        self._last: tuple[float, Placement, Placement] | None = None  # time, sample and result
        self._velocities: list[Vector] = [(0.0, 0.0, 0.0)] * 2

    def step(self, time: float, sample: Placement, strength: str = "usual") -> Placement:
        result, (least, gain) = sample, STRENGTHS[strength]
        if self._last:
            then, before, result = self._last
            seconds, shares = max(time - then, 1e-3), []
            *axis, w = space.multiply(sample.rotation, space.inverse(before.rotation))
            turned = space.scaled((axis[0], axis[1], axis[2]), math.copysign(2 * LEVER, w))
            # Speed is taken between samples, not from the result, so that noise cancels in it.
            for index, move in enumerate(
                (space.subtract(sample.position, before.position), turned)
            ):
                known = self._velocities[index]
                change = space.subtract(space.scaled(move, 1 / seconds), known)
                self._velocities[index] = known = space.add(
                    known, change, _share(SPEED_CUTOFF, seconds)
                )
                shares.append(_share(least + gain * math.hypot(*known), seconds))
            result = space.towards(result, sample, *shares)
        self._last = (time, sample, result)
        return result
