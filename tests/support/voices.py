"""Speech from a formant synthesiser, which the analyser was not fitted to, and faces to say it."""

import io

import numpy as np
import soundfile
from scipy import signal

from tests.support import gltf, rigs

# A man's first three formants, from Peterson and Barney (1952); and an m's murmur, from Klatt.
FORMANTS = {
    "a": (730, 1090, 2440),
    "e": (530, 1840, 2480),
    "i": (270, 2290, 3010),
    "o": (480, 800, 2410),
    "u": (300, 870, 2240),
    "m": (250, 1000, 2100),
    "b": (200, 900, 2100),
    "p": (400, 900, 2100),
}
VOICING = {"m": 0.25, "b": 0.05, "p": 0.0, " ": 0.0}  # a vowel's is 1
SECONDS = {"m": 0.09, "b": 0.09, "p": 0.1, " ": 0.5}  # a vowel's is 0.22
RATE, BLOCK = 16000, 40


def spoken(letters, rate=RATE, pitch=120.0):
    """Samples, and each letter with its start and its end in seconds. A space is a pause."""
    ends = np.cumsum([SECONDS.get(letter, 0.22) for letter in letters])
    timed = list(zip(letters, [0.0, *ends[:-1]], ends, strict=True))
    times = np.arange(round(ends[-1] * RATE / BLOCK) * BLOCK) / RATE
    cycles = np.cumsum(pitch * (1 + 0.08 * np.sin(5 * times)) / RATE)
    source = signal.lfilter([1, -1], np.poly([0.95, 0.95]), np.diff(np.floor(cycles), prepend=0))
    knots = [
        (time, *FORMANTS[letter])
        for letter, start, end in timed
        if letter != " "
        for time in ((start, end) if letter in VOICING else (start + 0.04, end - 0.04))
    ]
    knot_times, *tracks = zip(*knots, strict=True)
    blocks = source.reshape(-1, BLOCK)
    for track, width in zip(tracks, (80, 100, 150), strict=True):
        radius, state = np.exp(-np.pi * width / RATE), np.zeros(2)
        for block, hertz in zip(blocks, np.interp(times[::BLOCK], knot_times, track), strict=True):
            poles = [1, -2 * radius * np.cos(2 * np.pi * hertz / RATE), radius**2]
            block[:], state = signal.lfilter([sum(poles)], poles, block, zi=state)
    voicing = np.array([VOICING.get(letter, 1.0) for letter in letters])
    voicing = voicing[np.minimum(np.searchsorted(ends, times), len(ends) - 1)]
    samples = source * np.convolve(voicing, np.ones(160) / 160, "same")
    return signal.resample_poly(0.3 * samples / np.abs(samples).max(), rate, RATE), timed


def wav(letters):
    soundfile.write(stream := io.BytesIO(), spoken(letters)[0], RATE, format="WAV")
    return stream.getvalue()


def head_with(path, *meshes):
    """A file with a mesh for each list of morph targets' names."""
    document = gltf.flag()
    document.pop("animations", None)
    primitive = document["meshes"][0]["primitives"][0]
    document["meshes"] = [
        {
            "primitives": [primitive | {"targets": primitive["targets"] * len(names)}],
            "extras": {"targetNames": list(names)},
        }
        for names in meshes
    ]
    document["nodes"] = [{"name": "head", "children": list(range(1, len(meshes) + 1))}]
    document["nodes"] += [{"name": f"mesh {mesh}", "mesh": mesh} for mesh in range(len(meshes))]
    return gltf.write(path, document)


def body_with_a_jaw(path):
    """Its joints have random axes. It has a joint on its chin, to be measured by."""
    jaw = rigs.Bone("head", (0, -0.02, 1.6), (0, -0.14, 1.58), 0.03)
    rigs.write(path, rigs.BODY | {"jaw": jaw, "chin": rigs.Bone("jaw", (0, -0.14, 1.58))})
    return path
