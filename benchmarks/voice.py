"""Lip sync on real speech, against pocketsphinx's phones and beside a plain loudness follower.

The speakers are those whom the analyser was not fitted to. Both are heard live, with no lag
taken out, and are judged by how far they open a jaw.
"""

import sys
import time
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import signal

from benchmarks.avatars import REAL
from benchmarks.measure import Result, best_times, within
from tools import speech
from tools.fit_voice import VISEME_OF
from tools.speech import RATE, Phone, Utterance
from vrcanvas.app.player import Player
from vrcanvas.controls.state import Controls
from vrcanvas.controls.voice import MicrophoneSwitch, VoiceBlock
from vrcanvas.devices.recording import Header
from vrcanvas.editor.messages import Open
from vrcanvas.kernels import Array
from vrcanvas.motion.voice.analyser import VoiceAnalyser
from vrcanvas.motion.voice.hearing import STEPS_A_SECOND
from vrcanvas.motion.voice.visemes import FIRST_VOWEL, OPENINGS, SHUT

STEP = 1 / STEPS_A_SECOND
FRAMES = 900
PAUSE = 1.0  # seconds before each utterance
NOISES = {"quiet": 60.0, "20 dB": 20.0, "10 dB": 10.0}  # by which pink noise is under the speech
LATEST = 0.06  # seconds by which a mouth may lag
CLOSED, OPEN = 0.1, 0.2  # of a wide open jaw
LIPS = {"P", "B", "M"}
VOWELS = {"AY", "AW", "EY", "OY"} | {
    phone
    for phone, viseme in VISEME_OF.items()
    if viseme >= FIRST_VOWEL and phone not in ("W", "Y")
}


class Scores(NamedTuple):
    """How well a jaw follows some speech. All but the last two are shares."""

    closed: float  # of the p's, b's and m's
    others: float  # of the other consonants, that it closes on too
    opened: float  # of the vowels
    still: float  # of the pauses' time
    correlation: float  # with the opening that the phones call for, at its best lag
    lag: float  # seconds


def joined(utterances: list[Utterance], decibels: float) -> Utterance:
    """As one recording at one level, in noise."""
    parts, phones, start = [], [], 0.0
    for utterance in utterances:
        parts += [np.zeros(int(PAUSE * RATE)), utterance.samples / speech.speech_level(utterance)]
        phones.append(Phone("PAUSE", start + 0.2, start + PAUSE))
        start += PAUSE
        phones += [
            Phone(name, start + first, start + last) for name, first, last in utterance.phones
        ]
        start += len(utterance.samples) / RATE
    samples = np.concatenate([*parts, np.zeros(RATE)])
    samples += speech.noise(len(samples), 1.0, np.random.default_rng(1)) * 10 ** (-decibels / 20)
    return Utterance(samples * 0.05, phones)


def loudness(samples: Array) -> Array:
    """It is told the whole recording's noise and level beforehand, which the analyser is not."""
    size = RATE // STEPS_A_SECOND
    level = samples[: len(samples) // size * size].reshape(-1, size).std(axis=1)
    level = signal.lfilter([0.35], [1, -0.65], level)  # the same half-life as the analyser's
    gate, full = 1.5 * np.percentile(level, 10), np.percentile(level, 95)
    return np.clip((level - gate) / (full - gate), 0, 1)


def _steps(phone: Phone, earliest: float, latest: float) -> slice:
    """A step's value is known at its end."""
    return slice(round((phone.start + earliest) / STEP) - 1, round((phone.end + latest) / STEP))


def scores(jaw: Array, phones: list[Phone]) -> Scores:
    wanted = np.zeros(len(jaw))
    for phone in phones:
        usual = 0.8 if phone.name in VOWELS else 0.0  # a diphthong, or else silence
        opening = OPENINGS[VISEME_OF[phone.name]] if phone.name in VISEME_OF else usual
        wanted[_steps(phone, 0, 0)] = opening
    fits = [np.corrcoef(wanted[:-15], jaw[lag : lag - 15])[0, 1] for lag in range(15)]
    lag = int(np.argmax(fits)) * STEP

    def during(names: Collection[str]) -> list[Array]:
        """Each is judged at its own lag, so that neither gains by being quicker or slower."""
        delay = min(lag, LATEST)
        return [jaw[_steps(phone, delay, delay)] for phone in phones if phone.name in names]

    return Scores(
        float(np.mean([part.min() < CLOSED for part in during(LIPS)])),
        float(np.mean([part.min() < CLOSED for part in during(VISEME_OF.keys() - VOWELS - LIPS)])),
        float(np.mean([part.max() > OPEN for part in during(VOWELS)])),
        float(np.mean(np.concatenate(during({"PAUSE"})) < CLOSED / 2)),
        max(fits),
        lag,
    )


def shapes(mouths: Array, phones: list[Phone], lag: float) -> str:
    """What no loudness follower can do: tell one vowel from another, and an m from an n."""
    vowels, pressed = [], {True: list[bool](), False: list[bool]()}
    for phone in phones:
        if (viseme := VISEME_OF.get(phone.name)) is not None:
            part = mouths[_steps(phone, lag, lag)]
            if phone.name in VOWELS:
                vowels.append(part[:, FIRST_VOWEL:].sum(axis=0).argmax() == viseme - FIRST_VOWEL)
            else:
                pressed[viseme == SHUT].append(part[:, SHUT].max() > 0.5)
    return (
        f"the right one of five in {np.mean(vowels):.0%} of vowels; lips pressed on "
        f"{np.mean(pressed[True]):.0%} of {len(pressed[True])} p, b and m, and on "
        f"{np.mean(pressed[False]):.0%} of other consonants"
    )


def _words(found: Scores) -> str:
    closed = f"closed {found.closed:.0%} (others {found.others:.0%})"
    shares = f"{closed}, open {found.opened:.0%}, still {found.still:.0%}"
    return f"{shares}, r {found.correlation:.2f}, lag {found.lag * 1e3:.0f} ms"


def _frame_cost() -> float:
    """Milliseconds for a frame's samples, at 48 kHz and 90 frames a second."""
    analyser = VoiceAnalyser(48000)
    blocks = np.random.default_rng(0).normal(0, 0.1, (900, 48000 // 90)).astype(np.float32)
    (seconds,) = best_times(lambda: [analyser.hear(block) for block in blocks], rounds=5)
    return seconds / len(blocks) * 1e3


def _face_cost(character: Path) -> float:
    """Milliseconds that a speaking face adds to a studio's step, against a closed microphone."""
    mouths = np.random.default_rng(0).dirichlet(np.ones(len(OPENINGS)), FRAMES).tolist()
    players, times = (Player(Header({})), Player(Header({}))), np.empty((FRAMES, 2))
    for player in players:
        player.step(Controls(0.0), [Open([str(character)]), MicrophoneSwitch(player is players[1])])
        player.settle()
    for frame, turn in np.ndindex(times.shape):
        speaks = (frame + turn) % 2  # whichever goes second finds the caches warm
        now = (frame + 1) / 90
        events = [VoiceBlock(now, tuple(mouths[frame]), -20.0, -60.0)] if speaks else []
        began = time.thread_time()
        players[speaks].step(Controls(now), events)
        times[frame, speaks] = time.thread_time() - began
    return float(np.median((times[:, 1] - times[:, 0]).reshape(-1, 2).mean(axis=1))) * 1e3


def run() -> Iterator[Result]:
    yield within("voice frame", _frame_cost(), 0.2, "ms")
    if REAL.is_dir():
        yield within("voice face", _face_cost(REAL / "Godette.vrm"), 0.2, "ms")
    if not speech.can_be_had():
        print("voice: its speech needs apt-get and espeak-ng, so that is left out", file=sys.stderr)
        return
    lags = []
    for group in speech.HELD_OUT:
        utterances = speech.utterances(group)
        for name, decibels in NOISES.items():
            samples, phones = joined(utterances, decibels)
            mouths = VoiceAnalyser(RATE).hear(samples)
            ours, plain = scores(mouths @ OPENINGS, phones), scores(loudness(samples), phones)
            lags.append(ours.lag)
            # A mouth that never opens is closed on every p, so each is judged on both.
            ratio = ours.closed * ours.opened / (plain.closed * plain.opened)
            detail = (
                f"{_words(ours)}; by loudness {_words(plain)}; {shapes(mouths, phones, ours.lag)}"
            )
            yield Result(f"voice {group}, {name}", ratio, 1.0, detail)
    # On average a step is half a step old when a frame reads it.
    yield within("voice lag", (max(lags) + STEP / 2) * 1e3, LATEST * 1e3, "ms")
