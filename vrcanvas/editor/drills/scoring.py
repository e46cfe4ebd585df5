"""How near an attempt is to the ghost, and the one change that would bring it nearest.

An attempt's error is its distance from the ghost, over the ghost's own distance from keeping
still. So 0 is a perfect copy, and no way of keeping still does better than 1.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array

EARLIEST, REACTION = -0.05, 0.17  # seconds behind the ghost, between which nothing is lost
CURVE = 1.6  # the power of the error that is taken off, so that a little wobble costs little
IDLE = 0.15  # of the ghost's movement: less is no attempt
TIMID = 0.7  # and with less than this, its size is what is wrong, however far off it is
SAMPLING = 1 / 15  # seconds
PRAISED = 90
TEMPOS = np.geomspace(0.5, 2.0, 71)  # that an attempt is tried at
CLEARLY = 0.6  # another tempo must leave at most this share of the error that any lag does
WORTH_SAYING = 0.85  # and either must leave at most this share of the whole
LOST = 0.8  # with this much error left at the best timing, it was not the timing
MEMORY = 0.5  # seconds: the time constant of the live meter
NOTICED = 0.35  # one aspect's error, from which it is pointed out
_SHARES = {0.25: "a quarter of a", 1 / 3: "a third of a", 0.5: "half a", 0.75: "most of a"}
_SHARES |= {1.0: "a whole"}
PRAISE = "That is as the ghost does it."
NO_ATTEMPT = "The puppet hardly moved. Take hold during the count, and move with the ghost."
START_AGAIN = "Watch the ghost once through, then try it slower, and move only as it does."


class Aspect(NamedTuple):
    """One number that is compared with the ghost's, and what to say when it is wrong."""

    quantity: str  # by which its instrument knows it
    label: str
    too_small: str
    too_large: str
    astray: str  # it is off to one side, or moves when it should not
    side: str = "centre"
    part: str = ""  # of the body, which is marked while it is off
    weight: float = 1.0  # what one of its units counts for; a radian of a limb is 1


class Rubric(NamedTuple):
    """All that judging needs to know of a drill."""

    aspects: tuple[Aspect, ...]
    rate: float  # of the ghost's frames, a second
    beat: float  # seconds
    beat_name: str
    opposite: str
    delay: float

    @property
    def weights(self) -> Array:
        return np.array([aspect.weight for aspect in self.aspects])

    @property
    def free_lags(self) -> Array:
        return np.linspace(EARLIEST, REACTION + self.delay, 12)


class Verdict(NamedTuple):
    """A score out of 100, and what would most raise it."""

    score: int
    advice: str


def share_of(error: float) -> float:
    """Of full marks."""
    return max(1.0 - float(error**CURVE), 0.0)


def _spread(values: Array) -> float:
    return max(math.sqrt(values.var(axis=0).sum()), 1e-9)


class _AgainstGhost:
    def __init__(self, rubric: Rubric, ghost: Array, times: Array, values: Array) -> None:
        self._ghost, self._ghost_times = ghost * rubric.weights, np.arange(len(ghost)) / rubric.rate
        # Evenly in time, so that the frame rate does not count.
        self._times = np.arange(0, self._ghost_times[-1], SAMPLING)
        columns = [np.interp(self._times, times, column) for column in values.T]
        self.played = np.column_stack(columns) * rubric.weights
        self.spread = _spread(self._ghost)

    def ghost(self, lag: float | Array, tempo: float = 1.0) -> Array:
        """(samples, aspects), or that for each of a column of lags."""
        times = (self._times - lag) * tempo
        return np.stack([np.interp(times, self._ghost_times, each) for each in self._ghost.T], -1)

    def error(self, played: Array, ghost: Array) -> Array:
        return np.sqrt(np.square(played - ghost).sum(axis=(-2, -1)) / len(played)) / self.spread

    def best_lag(self, lags: Array, tempo: float = 1.0) -> tuple[float, float]:
        """The least error, and its lag. A quicker attempt is judged until its ghost has ended."""
        count = round(len(self.played) / max(tempo, 1.0))
        errors = self.error(self.played[:count], self.ghost(lags[:, None], tempo)[:, :count])
        return float(errors.min()), float(lags[errors.argmin()])


def _about_lag(rubric: Rubric, lag: float) -> str:
    beats = abs(lag - rubric.delay) / rubric.beat
    share = min(_SHARES, key=lambda share: abs(share - beats))
    if rubric.opposite and share == 1:
        return rubric.opposite
    amount = f"You are {_SHARES[share]} {rubric.beat_name}"
    if lag > 0:
        return f"{amount} late. Move with the beat, and do not wait to see the ghost go."
    return f"{amount} early. Wait for the beat."


def _timing_fixes(rubric: Rubric, compared: _AgainstGhost) -> Iterator[tuple[float, str]]:
    """Each with the error that it would leave."""
    free, lags = rubric.free_lags, np.linspace(-1.3, 1.3, 105) * rubric.beat
    shifted, lag = compared.best_lag(lags)
    if not free[0] <= lag <= free[-1]:
        yield shifted, _about_lag(rubric, lag)
    starts = np.linspace(-0.45, 0.6, 8) * rubric.beat
    retimed, tempo = min((compared.best_lag(starts, each)[0], each) for each in TEMPOS)
    if retimed < CLEARLY * shifted and abs(tempo - 1) > 0.01:
        pace = "faster" if tempo > 1 else "slower"
        yield retimed, f"You are going {pace} than the ghost. Keep to the beat."


def _aspect_fixes(
    rubric: Rubric, compared: _AgainstGhost, ghost: Array
) -> Iterator[tuple[float, str]]:
    for index, aspect in enumerate(rubric.aspects):
        own, wanted, mended = compared.played[:, index], ghost[:, index], compared.played.copy()
        mended[:, index], advice = wanted, aspect.astray
        if wanted.std() > 0.1 * compared.spread:
            gain = float(np.mean((own - own.mean()) * (wanted - wanted.mean())) / wanted.var())
            if np.square((gain - 1) * wanted).mean() > np.square(own - wanted).mean() / 2:
                advice = aspect.too_small if gain < 1 else aspect.too_large
        yield float(compared.error(mended, ghost)), advice


def judge(rubric: Rubric, ghost: Array, times: Array, values: Array) -> Verdict:
    """`ghost` is (frames, aspects). The attempt has such `values` at its own `times`."""
    compared = _AgainstGhost(rubric, ghost, times, values)
    error, lag = compared.best_lag(rubric.free_lags)
    score = round(100 * share_of(error))
    if score >= PRAISED:
        return Verdict(score, PRAISE)
    movement = _spread(compared.played) / compared.spread
    if movement < IDLE:
        return Verdict(score, NO_ATTEMPT)
    # Bad timing spoils every aspect, so it comes first.
    left, advice = min(_timing_fixes(rubric, compared), default=(error, ""))
    if left < min(WORTH_SAYING * error, LOST):
        return Verdict(score, advice)
    if error > 1 and movement > TIMID:
        return Verdict(score, START_AGAIN)
    return Verdict(score, min(_aspect_fixes(rubric, compared, compared.ghost(lag)))[1])


class NearnessMeter:
    """Follows how near the last half second has been, with the same allowance for reaction."""

    def __init__(self, rubric: Rubric, ghost: Array) -> None:
        self._rubric, self._lags = rubric, rubric.free_lags
        self._weights = rubric.weights / _spread(ghost * rubric.weights)
        self._ghost = ghost * self._weights
        self._squares = np.zeros((len(self._lags), len(rubric.aspects)))
        self.nearness = 1.0  # from 0 to 1
        self.worst: Aspect | None = None  # if any is far enough off to be pointed out

    def follow(self, time: float, values: Array, seconds: float) -> None:
        frames = ((time - self._lags) * self._rubric.rate + 0.5).astype(int)
        gaps = self._ghost.take(frames, axis=0, mode="clip") - values * self._weights
        self._squares += (1 - math.exp(-seconds / MEMORY)) * (gaps * gaps - self._squares)
        squares = min(self._squares.tolist(), key=sum)
        self.nearness, most = share_of(math.sqrt(sum(squares))), max(squares)
        self.worst = self._rubric.aspects[squares.index(most)] if most > NOTICED**2 else None
