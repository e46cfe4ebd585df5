"""Blocks of samples in, and the weights of visemes out, as soon as the sound has been heard."""

import math

import numpy as np
from scipy import ndimage

from vrcanvas import jobs
from vrcanvas.kernels import Array, inline, kernel
from vrcanvas.motion.voice import visemes
from vrcanvas.motion.voice.hearing import LEVEL, NOISE, PEAK, STEPS_A_SECOND, Hearing
from vrcanvas.motion.voice.visemes import FIRST_VOWEL, OPENINGS, REST, SHUT, VISEMES

LAG = 0.04  # seconds from a sound to the step that shows it, which a file's mouth is moved back by
SHARPNESS = 1.6  # over 1, the likeliest viseme has more than its share, so a vowel is no mush
# The chances of a p, b or m over which the jaw closes, and over which the lips press. A mouth that
# stays open on a p is seen at once, and one that closes on a t is not, so it closes on a doubt.
CLOSING, PRESSING = (0.0, 0.3), (0.35, 0.7)
CLOSED = 0.1  # of a wide open jaw
AUDIBLE = (4.0, 9.0)  # decibels over the noise at which the mouth begins to open, and is free to
SURELY_A_VOICE = (8.0, 12.0)  # likewise; a steady noise's own peaks are 7 dB over its least
LOUD = (-24.0, -4.0)  # decibels from the voice's peak, of the smallest vowel and of the largest
SMALLEST_VOWEL = 0.5
HALF_LIFE, CLOSING_HALF_LIFE = 0.016, 0.004  # seconds
GAP_HALF_LIFE, IN_A_GAP = 0.15, (0.25, 0.5)  # seconds; and shares of the voice that are left
VOWEL_SECONDS = 0.04  # the deviation of the bell curve by which a file's vowels are steadied
RUN_UP = 4.0  # seconds of a file that are heard first, to learn its noise and its level
BLOCK = 5  # seconds of a file that are heard at once


@inline
def _ramp(value: float, ends: tuple[float, float]) -> float:
    share = min(max((value - ends[0]) / (ends[1] - ends[0]), 0.0), 1.0)
    return share * share * (3 - 2 * share)


@kernel
def _follow(scores: Array, levels: Array, mouth: Array, lately: Array, mouths: Array) -> None:
    """Ease `mouth` towards what each step's scores call for, and copy it into `mouths`.

    `lately` (1,) is how audible the voice has just been.
    """
    for step in range(len(scores)):
        odds = np.exp(SHARPNESS * (scores[step].astype(np.float64) - scores[step].max()))
        chance = odds[SHUT] / odds.sum()
        closing = _ramp(chance, CLOSING)
        over_noise = levels[step, LEVEL] - levels[step, NOISE]
        audible = _ramp(over_noise, AUDIBLE)
        loudness = _ramp(levels[step, LEVEL] - levels[step, PEAK], LOUD)
        odds[SHUT] = 0.0
        odds *= (1 - closing) * audible / max(odds.sum(), 1e-30)
        odds[FIRST_VOWEL:REST] *= SMALLEST_VOWEL + (1 - SMALLEST_VOWEL) * loudness
        # Lips press in a gap of speech, which a room's own noise can sound like.
        lately[0] = max(
            _ramp(over_noise, SURELY_A_VOICE),
            lately[0] * 0.5 ** (1 / STEPS_A_SECOND / GAP_HALF_LIFE),
        )
        odds[SHUT] = _ramp(chance, PRESSING) * _ramp(lately[0], IN_A_GAP)
        half_life = HALF_LIFE + (CLOSING_HALF_LIFE - HALF_LIFE) * closing
        mouth += (odds[:REST] - mouth) * (1 - 0.5 ** (1 / STEPS_A_SECOND / half_life))
        mouths[step] = mouth


class VoiceAnalyser:
    """Follows one voice. How its samples are cut into blocks makes no difference."""

    def __init__(self, rate: int) -> None:
        self._hearing, self._layers = Hearing(rate), visemes.fitted_layers()
        self.mouth = np.zeros(len(VISEMES))  # the latest weights, which add up to 1 at most
        self._lately = np.zeros(1)

    @property
    def level(self) -> float:
        """Of the latest sound, in decibels of full scale."""
        return float(self._hearing.levels[LEVEL])

    @property
    def noise(self) -> float:
        """The level of the room's quietest moments in the last few seconds."""
        return float(self._hearing.levels[NOISE])

    def hear(self, samples: Array) -> Array:
        """Mono, from −1 to 1. Returns the mouth (steps, VISEMES) at each step that they end."""
        features, levels = self._hearing.hear(samples)
        mouths = np.empty((len(features), len(VISEMES)))
        if len(features):
            scores = visemes.activations(self._layers, features)[-1]
            _follow(scores, levels, self.mouth, self._lately, mouths)
        return mouths


def _mono(stereo: Array, first: int, last: int) -> Array:
    """Before its start a sound is mirrored, and after its end it is silent."""
    indices = np.abs(np.arange(first, last))
    if first < 0:
        indices[:-first] %= len(stereo)
    return stereo.take(indices, axis=0, mode="clip").mean(axis=1) / 32768 * (indices < len(stereo))


def _steady_vowels(vowels: Array) -> None:
    """With hindsight, a vowel need not waver between two shapes. Its size stays as it was."""
    around = ndimage.gaussian_filter1d(vowels, VOWEL_SECONDS * STEPS_A_SECOND, axis=0)
    vowels[:] = around * (vowels.sum(axis=1) / np.maximum(around.sum(axis=1), 1e-9))[:, None]


def _tightness(mouths: Array) -> Array:
    return mouths[:, SHUT] - mouths @ OPENINGS


def closures(mouths: Array) -> Array:
    """The rows of mouths (rows, VISEMES) at which one that is speaking is closed most tightly."""
    tightness, jaw = _tightness(mouths), mouths @ OPENINGS
    is_peak = (tightness >= np.roll(tightness, 1)) & (tightness > np.roll(tightness, -1))
    is_speaking = (mouths[:, SHUT] > 0.5) | (ndimage.maximum_filter1d(jaw, 9) > 2 * CLOSED)
    return np.flatnonzero(is_peak & is_speaking & (jaw < CLOSED))


def mouths_at(stereo: Array, rate: int, times: Array) -> Array:
    """The mouth (times, VISEMES) at evenly spaced seconds of a whole sound, with no lag.

    The sound is int16 (samples, 2). Lips that shut between two times are shut at the nearer.
    """
    analyser, first = VoiceAnalyser(rate), round((times[0] - RUN_UP) * rate)
    spacing = times[1] - times[0] if len(times) > 1 else 0.0
    last = math.ceil((times[-1] + spacing + 2 * LAG) * rate)
    mouths = np.concatenate(
        [
            analyser.hear(_mono(stereo, start, min(start + BLOCK * rate, last)))
            for start in jobs.counted(range(first, last, BLOCK * rate))
        ]
    )
    _steady_vowels(mouths[:, FIRST_VOWEL:])
    heard = first / rate + np.arange(1, len(mouths) + 1) / STEPS_A_SECOND - LAG
    sampled = np.stack([np.interp(times, heard, weights) for weights in mouths.T], axis=1)
    tightness, sampled_tightness = _tightness(mouths), _tightness(sampled)
    for step in closures(mouths) if spacing else ():
        nearest = round((heard[step] - times[0]) / spacing)
        if 0 <= nearest < len(times) and tightness[step] > sampled_tightness[nearest]:
            sampled[nearest], sampled_tightness[nearest] = mouths[step], tightness[step]
    return sampled


def warm_up() -> None:
    """For whatever will analyse a voice in a frame."""
    VoiceAnalyser(8000).hear(np.zeros(800))
