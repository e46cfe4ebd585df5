"""Fit the network that tells visemes by ear: python -m tools.fit_voice

It hears only the FITTED speakers of tools/speech.py, each many times over: as a larger or a
smaller person, through other microphones, and in other rooms. It takes about two minutes.
"""

import itertools

import numpy as np
from scipy import fft, signal, special

from tools import speech
from tools.speech import RATE, Utterance
from vrcanvas import writing
from vrcanvas.kernels import Array
from vrcanvas.motion.voice import visemes
from vrcanvas.motion.voice.hearing import FEATURES, STEPS_A_SECOND, Hearing
from vrcanvas.motion.voice.visemes import LOOKAHEAD, REST, SHUT, VISEMES, Layers

PHONES = {
    "PP": "P B M",
    "FF": "F V",
    "DD": "T D N L K G NG TH DH HH R ER",
    "SS": "S Z SH ZH CH JH",
    "aa": "AA AE AH",
    "ee": "EH",
    "ih": "IY IH Y",
    "oh": "AO OW",
    "ou": "UW UH W",
}
VISEME_OF = {phone: VISEMES.index(name) for name, all_ in PHONES.items() for phone in all_.split()}
GLIDES = {"AY": ("AA", "IH"), "AW": ("AA", "OW"), "EY": ("EH", "IY"), "OY": ("AO", "IH")}
GLIDE_AT = 0.65  # of a diphthong's length
SIZES = (FEATURES, 128, 64, REST + 1)
HEARINGS = {"en": 8, "es": 5, "it": 10, "ru": 6, "codec2": 36}  # codec2's is short, of many people
EPOCHS, BATCH, LEARNING_RATE, DECAY = 14, 512, 3e-3, 0.05
SHUT_WEIGHT = 2.0  # lips that stay open on a p are seen at once; lips that shut on a t are not


def _answers(utterance: Utterance, times: Array) -> Array:
    answers = np.full(len(times), REST)
    for name, start, end in utterance.phones:
        first, second = GLIDES.get(name, (name, name))
        turn = start + GLIDE_AT * (end - start)
        answers[(times >= start) & (times < turn)] = VISEME_OF.get(first, REST)
        answers[(times >= turn) & (times < end)] = VISEME_OF.get(second, REST)
    return answers


def _coloured(samples: Array, decibels: float, random: np.random.Generator) -> Array:
    size = fft.next_fast_len(len(samples), real=True)
    knots = (0, 150, 300, 600, 1200, 2200, 3200, 4000)
    gains = np.interp(fft.rfftfreq(size, 1 / RATE), knots, random.normal(0, decibels, len(knots)))
    return fft.irfft(fft.rfft(samples, size) * 10 ** (gains / 20), size)[: len(samples)]


def _example(utterance: Utterance, random: np.random.Generator) -> tuple[Array, Array]:
    """Features and answers of it, as it might have been heard."""
    length, lead = int(random.integers(17, 26)), int(random.uniform(0.05, 1.0) * RATE)
    samples = signal.resample_poly(utterance.samples / speech.speech_level(utterance), length, 20)
    samples = np.pad(samples, (lead, RATE // 4))
    if random.random() < 0.4:
        seconds = np.arange(RATE // 2) / RATE
        echo = random.normal(size=len(seconds)) * 1000 ** (-seconds / random.uniform(0.15, 0.6))
        echo *= 10 ** (random.uniform(-22, -5) / 20) / np.linalg.norm(echo)
        samples = samples + signal.fftconvolve(samples, echo)[: len(samples)]
    noise = _coloured(speech.noise(len(samples), random.uniform(0, 2), random), 4, random)
    if random.random() < 0.25:  # it begins too suddenly to be followed
        noise[: random.integers(lead)] = 0
    samples = _coloured(samples, 4, random) + noise * 10 ** (-random.uniform(5, 55) / 20)
    features, _ = Hearing(RATE).hear(samples * 10 ** (random.uniform(-45, -15) / 20))
    times = np.arange(1, len(features) + 1) / STEPS_A_SECOND - LOOKAHEAD - lead / RATE
    answers = _answers(utterance, times * 20 / length)
    kept = (answers != REST) | (random.random(len(answers)) < 0.5)
    return features[kept].astype(np.float16), answers[kept]


def _gradients(layers: Layers, features: Array, answers: Array, weights: Array) -> list[Array]:
    """Of the weighted cross entropy, in the order of the layers' arrays."""
    *inputs, scores = visemes.activations(layers, features)
    error = special.softmax(scores, axis=1)
    error[np.arange(len(answers)), answers] -= 1
    error *= weights[answers, None] / len(answers)
    gradients: list[Array] = []
    for (matrix, _), heard in zip(layers[::-1], inputs[::-1], strict=True):
        gradients = [heard.T @ error, error.sum(axis=0), *gradients]
        if heard is not features:
            error = error @ matrix.T * (heard > 0)
    return gradients


def fitted(features: Array, answers: Array, random: np.random.Generator) -> Layers:
    """By Adam with decoupled weight decay (Loshchilov and Hutter, 2019)."""
    layers = [
        (random.normal(0, size[0] ** -0.5, size).astype("f"), np.zeros(size[1], "f"))
        for size in itertools.pairwise(SIZES)
    ]
    arrays = [array for layer in layers for array in layer]
    means, squares = ([np.zeros_like(array) for array in arrays] for _ in range(2))
    weights = np.sqrt(len(answers) / (REST + 1) / np.bincount(answers)).astype("f")
    weights[SHUT] *= SHUT_WEIGHT
    steps = EPOCHS * len(answers) // BATCH
    for step in range(steps):
        rows, rate = random.integers(len(answers), size=BATCH), LEARNING_RATE * (1 - step / steps)
        gradients = _gradients(layers, features[rows].astype("f"), answers[rows], weights)
        for array, gradient, mean, square in zip(arrays, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 + 1e-16 - square)
            array -= rate * (mean / np.sqrt(square) + DECAY * array)
    return layers


def main() -> None:
    random = np.random.default_rng(0)
    examples = [
        _example(utterance, random)
        for group in speech.FITTED
        for utterance in speech.utterances(group)
        for _ in range(HEARINGS[group])
    ]
    features, answers = (np.concatenate(parts) for parts in zip(*examples, strict=True))
    layers = fitted(features, answers, random)
    with writing.replacing(visemes.WEIGHTS) as scratch, scratch.open("wb") as file:
        np.savez(file, *(array.astype(np.float16) for layer in layers for array in layer))
    print(f"Fitted to {len(answers) / STEPS_A_SECOND / 60:.0f} minutes of sound")


if __name__ == "__main__":
    main()
