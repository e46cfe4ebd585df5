"""What floor assistance does to a hand that holds a bar."""

import math

from vrcanvas.controls import space
from vrcanvas.controls.space import Turn, Vector

ERROR = 0.065  # metres of a hand's height, up or down, that full assistance forgives
CAUGHT_UP = 2.2  # times that, from which the bar is as high as the hand says
STEADYING = 0.07  # seconds: the time constant in which the bar follows, at full assistance
LEVEL = 0.005  # metres from its level, within which a bar that is taken counts as on it


def forgiven(height: float, band: float) -> float:
    """Nothing of a height within the band, and all of one well beyond it."""
    beyond = max(abs(height) - band, 0.0) * CAUGHT_UP / (CAUGHT_UP - 1)
    return math.copysign(min(beyond, abs(height)), height)


def _meant(height: float, band: float) -> float:
    """The reverse of `forgiven`."""
    if abs(height) < LEVEL:
        return 0.0
    within = band + abs(height) * (CAUGHT_UP - 1) / CAUGHT_UP
    return math.copysign(max(within, abs(height)), height)


class SteadiedHand:
    """One grip on a bar. It smooths the hand's wobble, and holds the bar at a level near it."""

    def __init__(self) -> None:
        self._hand = 0.0  # the height that the hand alone would give the bar
        self._given: float | None = None  # the height that the bar was last given
        self._owed_shift: Vector = (0.0, 0.0, 0.0)
        self._owed_spin: Vector = (0.0, 0.0, 0.0)

    def steadied(
        self, shift: Vector, turn: Turn, assistance: float, seconds: float
    ) -> tuple[Vector, Turn]:
        """A part of a frame's move shows at once, and the rest in the frames after."""
        share = 1 - math.exp(-seconds / (STEADYING * assistance)) if assistance else 1.0
        shift = space.add(self._owed_shift, shift)
        spin = space.to_vector(space.multiply(turn, space.from_vector(self._owed_spin)))
        self._owed_shift = space.scaled(shift, 1 - share)
        self._owed_spin = space.scaled(spin, 1 - share)
        return space.scaled(shift, share), space.from_vector(space.scaled(spin, share))

    def lift(self, rise: float, height: float, level: float, band: float) -> float:
        """How far a bar at `height` goes up when the hand asks for `rise`. All are the bar's."""
        if not band:
            self._given = None
            return rise
        if self._given is None or abs(height - self._given) > 1e-6:  # something else moved it
            self._hand = level + _meant(height - level, band)
        self._hand += rise
        self._given = level + forgiven(self._hand - level, band)
        return self._given - height
