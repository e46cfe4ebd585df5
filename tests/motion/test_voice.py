"""The analyser, on synthetic speech. benchmarks/voice.py measures it on real speech."""

import numpy as np
import pytest

from tests.support.voices import RATE, spoken
from vrcanvas.motion.voice.analyser import VoiceAnalyser, mouths_at
from vrcanvas.motion.voice.visemes import FIRST_VOWEL, OPENINGS, SHUT, VISEMES

WORDS = " apa aba ama "


def during(steps, start, end):
    return steps[round(start * 100) : round(end * 100)]


def hiss(seconds, level, seed=0):
    return np.random.default_rng(seed).normal(0, level, round(seconds * RATE))


@pytest.mark.parametrize("rate", [8000, 22050, 44100, 96000])
def test_blocks_of_any_size_give_the_same_mouth_and_the_future_changes_nothing(rate):
    samples, _ = spoken(WORDS, rate)
    whole, analyser = VoiceAnalyser(rate).hear(samples), VoiceAnalyser(rate)
    cuts = np.sort(np.random.default_rng(rate).integers(len(samples), size=400))
    pieces = np.concatenate([analyser.hear(block) for block in np.split(samples, [0, *cuts])])
    assert len(whole) == len(samples) * 100 // rate
    assert np.allclose(pieces, whole, atol=1e-4) and np.allclose(analyser.mouth, whole[-1])
    assert whole.min() >= 0 and 0.9 < whole.sum(axis=1).max() <= 1 + 1e-9


@pytest.mark.parametrize(("pitch", "gain", "rate"), [(110, 1, 48000), (200, 0.03, 11025)])
def test_it_opens_within_60_ms_and_closes_on_p_b_and_m(pitch, gain, rate):
    samples, timed = spoken(WORDS, rate, pitch)
    jaw = VoiceAnalyser(rate).hear(samples * gain) @ OPENINGS
    for letter, start, end in timed:
        if letter == "a":
            assert during(jaw, start, start + 0.06)[-1] > 0.2
            assert during(jaw, start, end).max() > 0.6
        elif letter == " ":
            assert during(jaw, start + 0.2, end - 0.01).max() < 0.02  # the next fades in
        else:
            assert during(jaw, start, end + 0.04).min() < 0.1, letter


def test_the_lips_press_on_an_m():
    mouths = VoiceAnalyser(RATE).hear(spoken(" ama ")[0])
    assert during(mouths, 0.72, 0.85)[:, SHUT].max() > 0.5 > during(mouths, 0.6, 0.7)[:, SHUT].max()


@pytest.mark.parametrize(("letter", "likely"), [("a", {"aa"}), ("i", {"ih"}), ("u", {"ou", "oh"})])
def test_it_tells_the_corner_vowels_apart(letter, likely):
    mouths = VoiceAnalyser(RATE).hear(spoken(f" a {letter} ")[0])
    weights = during(mouths, 1.26, 1.48).mean(axis=0)
    assert VISEMES[FIRST_VOWEL + weights[FIRST_VOWEL:].argmax()] in likely


def test_it_learns_a_fan_that_is_switched_on_and_hears_a_voice_over_it():
    analyser = VoiceAnalyser(RATE)
    analyser.hear(hiss(2, 1e-4))
    quiet = analyser.noise
    assert (analyser.hear(hiss(7, 0.01, 1))[-200:] @ OPENINGS).max() < 0.02
    assert analyser.noise - quiet == pytest.approx(40, abs=2)
    samples, _ = spoken(" apa ")
    jaw = analyser.hear(samples + hiss(len(samples) / RATE, 0.01, 2)) @ OPENINGS
    assert during(jaw, 0.5, 0.72).max() > 0.6 and during(jaw, 0.72, 0.86).min() < 0.1


def test_its_level_is_in_decibels_of_full_scale():
    analyser = VoiceAnalyser(48000)
    analyser.hear(0.1 * np.sqrt(2) * np.sin(np.arange(4800) * 2 * np.pi * 1000 / 48000))
    assert analyser.level == pytest.approx(-20, abs=0.2)


def test_it_recovers_from_samples_that_are_no_numbers():
    analyser, (samples, _) = VoiceAnalyser(RATE), spoken(" a ")
    assert np.isfinite(analyser.hear(np.full(800, np.nan))).all()
    assert (analyser.hear(samples) @ OPENINGS).max() > 0.6


@pytest.mark.parametrize("fps", [12, 30, 120])
def test_a_files_mouth_has_no_lag_and_shuts_on_a_frame(fps):
    samples, timed = spoken("apaba ")  # with no silence to learn from first
    stereo = np.repeat(samples[:, None] * 32767, 2, axis=1).astype("<i2")
    times = np.arange(round(1.3 * fps)) / fps
    mouths = mouths_at(stereo, RATE, times)
    for letter, start, end in timed[:-1]:
        inside = mouths[(times > start - 0.5 / fps) & (times < end + 0.5 / fps)]
        if letter == "a":
            assert (inside @ OPENINGS).max() > 0.6
        else:
            assert (inside @ OPENINGS).min() < 0.1
