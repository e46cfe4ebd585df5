"""A stream of samples as spectra, measured against the room's noise and the voice's own level."""

import math

import numpy as np

from vrcanvas.kernels import Array, kernel

STEPS_A_SECOND = 100
WINDOW = 0.024  # seconds of sound in one spectrum
BANDS = 20
LOWEST, HIGHEST = 90.0, 3700.0  # hertz; what a telephone carries, so every microphone has it
PAST = (0, 1, 2, 3, 4, 5, 7, 9, 13)  # how many steps old each spectrum is that describes a moment
FEATURES = (len(PAST) + 1) * BANDS  # those spectra, and the noise's
SILENCE = -120.0  # decibels of full scale, as all levels here are
DEPTH = 60.0  # decibels under the voice's peak, below which nothing is told apart
NOISE_STEPS, NOISE_SPANS = 50, 8  # the noise is the least that was heard in so many such spans
NOISE_SMOOTHING = 0.25  # the share of a step's power in the average whose least is taken
PEAK_FALL = 4.0 / STEPS_A_SECOND  # decibels in a step
HEADROOM = 18.0  # decibels; the peak stays so far over the noise, which is then never loud
FAINTEST_PEAK = -60.0
LEVEL, NOISE, PEAK = range(3)  # the columns of levels


@kernel
def _describe(
    powers: Array,
    step: int,
    average: Array,
    least: Array,
    recent: Array,
    latest: Array,
    features: Array,
    levels: Array,
) -> None:
    """Fill a row of `features` and of `levels` for each of `powers` (steps, BANDS).

    The noise is found by minimum statistics (Martin, 2001): speech has gaps, and noise has none.
    """
    for row in range(len(powers)):
        span, level, noise = step // NOISE_STEPS % NOISE_SPANS, 0.0, 0.0
        if step % NOISE_STEPS == 0:
            least[span] = np.inf
        floor = np.empty(BANDS)
        for band in range(BANDS):
            power = powers[row, band] + 10 ** (SILENCE / 10) / BANDS
            average[band] += (power - average[band]) * (NOISE_SMOOTHING if step else 1.0)
            least[span, band] = min(least[span, band], average[band])
            floor[band] = least[:, band].min()
            recent[step % len(recent), band] = 10 * math.log10(power)
            level, noise = level + power, noise + floor[band]
        level, noise = 10 * math.log10(level), 10 * math.log10(noise)
        peak = max(latest[PEAK] - PEAK_FALL, level, noise + HEADROOM, FAINTEST_PEAK)
        latest[LEVEL], latest[NOISE], latest[PEAK] = level, noise, peak
        levels[row] = latest
        for index in range(len(PAST) + 1):
            for band in range(BANDS):
                if index < len(PAST):
                    decibels = recent[max(step - PAST[index], 0) % len(recent), band]
                else:
                    decibels = 10 * math.log10(floor[band])
                features[row, index * BANDS + band] = 4 * max((decibels - peak) / DEPTH, -1.0) + 2
        step += 1


def _bands(size: int, rate: int) -> Array:
    """Triangles (bins, BANDS) that are even in mels, over the lower bins of a transform."""
    hertz = np.fft.rfftfreq(size, 1 / rate)
    hertz = hertz[hertz < HIGHEST]
    edges = np.geomspace(LOWEST + 700, HIGHEST + 700, BANDS + 2) - 700
    return np.stack([np.interp(hertz, edges[n : n + 3], (0, 1, 0)) for n in range(BANDS)], axis=1)


class Hearing:
    """Describes each hundredth of a second of a sound, from what has been heard up to its end."""

    def __init__(self, rate: int) -> None:
        self._rate, self._window = rate, np.hanning(max(round(WINDOW * rate), 3))
        self._size = 1 << math.ceil(math.log2(1.25 * len(self._window)))
        self._bands = _bands(self._size, rate) * 2 / (self._size * (self._window**2).sum())
        self._kept = np.zeros(len(self._window))  # the latest samples
        self._heard = self._steps = 0  # samples and steps so far
        self._described = 0  # steps, without the first few, whose windows are not yet full
        self._average, self._least = np.zeros(BANDS), np.full((NOISE_SPANS, BANDS), np.inf)
        self._recent = np.zeros((PAST[-1] + 1, BANDS))
        self.levels = np.full(3, SILENCE)  # the latest LEVEL, NOISE and PEAK

    def hear(self, samples: Array) -> tuple[Array, Array]:
        """Features (steps, FEATURES) and levels (steps, 3) of the steps that these samples end."""
        width = len(self._window)
        sound, first = np.concatenate([self._kept, samples]), self._heard
        self._kept, self._heard = sound[-width:], first + len(samples)
        steps = self._heard * STEPS_A_SECOND // self._rate
        ends = [step * self._rate // STEPS_A_SECOND for step in range(self._steps + 1, steps + 1)]
        self._steps = steps
        features = np.full((len(ends), FEATURES), -2.0, np.float32)
        levels = np.full((len(ends), 3), SILENCE)
        # A window that is part empty would pass for a quiet room.
        if full := [sound[end - first : end - first + width] for end in ends if end >= width]:
            spectra = np.fft.rfft(np.array(full) * self._window, self._size)[:, : len(self._bands)]
            powers = np.abs(spectra) ** 2 @ self._bands
            powers[~np.isfinite(powers)] = 0.0
            state = (self._described, self._average, self._least, self._recent, self.levels)
            _describe(powers, *state, features[-len(full) :], levels[-len(full) :])
            self._described += len(full)
        return features, levels
