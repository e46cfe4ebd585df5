"""The shapes that a mouth makes in speech, and the small network that tells them by ear."""

import functools
from pathlib import Path

import numpy as np

from vrcanvas.kernels import Array

# Lips shut (p, b, m); lip to teeth (f, v); tongue (t, n, k, l); teeth together (s, sh); and the
# vowels of "father", "bed", "see", "more" and "too", by VRM's names.
VISEMES = ("PP", "FF", "DD", "SS", "aa", "ee", "ih", "oh", "ou")
SHUT, FIRST_VOWEL = VISEMES.index("PP"), VISEMES.index("aa")
OPENINGS = np.array([0.0, 0.1, 0.3, 0.15, 1.0, 0.7, 0.4, 0.75, 0.35])  # how far each drops the jaw
REST = len(VISEMES)  # the network's last answer: nobody is speaking
LOOKAHEAD = 0.025  # seconds; it names the moment that lies so long before the last sample
WEIGHTS = Path(__file__).with_name("visemes.npz")  # written by tools/fit_voice.py

Layers = list[tuple[Array, Array]]  # each one's weights (in, out) and biases (out,)


@functools.cache
def fitted_layers() -> Layers:
    with np.load(WEIGHTS) as stored:
        arrays = [stored[name].astype(np.float32) for name in stored.files]
    return list(zip(arrays[::2], arrays[1::2], strict=True))


def activations(layers: Layers, features: Array) -> list[Array]:
    """The input of each layer, and then the scores (steps, REST + 1), which are log odds."""
    found = [features]
    for weights, biases in layers[:-1]:
        found.append(np.maximum(found[-1] @ weights + biases, 0))
    weights, biases = layers[-1]
    return [*found, found[-1] @ weights + biases]
