"""The demo's music: a waltz of sixteen bars that loops, made from sines."""

import io

import numpy as np

from vrcanvas.formats import sound

RATE, BEAT = 22050, 0.42  # samples a second; seconds
# Semitones from the A below middle C. A bar has a root, its third, and three beats of tune.
_BARS = (
    (0, 3, (12, 15, 19)),
    (0, 3, (24, None, 22)),
    (-4, 4, (20, 15, 20)),
    (-5, 4, (19, None, None)),
    (5, 3, (17, 20, 24)),
    (0, 3, (19, 15, 12)),
    (-5, 4, (14, 17, 15)),
    (-5, 4, (14, None, 7)),
    (0, 3, (12, 15, 19)),
    (3, 4, (27, None, 26)),
    (-4, 4, (24, 20, 24)),
    (3, 4, (22, None, 19)),
    (5, 3, (20, 17, 14)),
    (0, 3, (15, 19, 12)),
    (-5, 4, (14, 11, 14)),
    (0, 3, (12, None, None)),
)
_PARTIALS = ((1.0, 1.0, 2.4), (2.0, 0.25, 4.0), (5.4, 0.08, 14.0))  # pitch, level and decay


def waltz() -> sound.Sound:
    import soundfile  # on demand: it loads a library of codecs

    beat, times = round(BEAT * RATE), np.arange(3 * RATE) / RATE
    samples = np.zeros(3 * beat * len(_BARS))

    def strike(at: int, note: int, level: float) -> None:
        turns = 2 * np.pi * 220 * 2 ** (note / 12) * times
        tone = sum(a * np.sin(n * turns) * np.exp(-decay * times) for n, a, decay in _PARTIALS)
        # The last notes ring on into the first bar, so that the loop has no seam.
        samples[(at * beat + np.arange(len(times))) % len(samples)] += (
            level * tone * np.tanh(400 * times)
        )

    for bar, (root, third, tune) in enumerate(_BARS):
        for step, note in enumerate(tune):
            for accompanying in (root + third, root + 7) if step else (root - 12, root):
                strike(3 * bar + step, accompanying, 0.22 if step else 0.4)
            if note is not None:
                strike(3 * bar + step, note, 0.7)
    file = io.BytesIO()
    soundfile.write(file, 0.6 * samples / np.abs(samples).max(), RATE, format="FLAC")
    return sound.of_bytes("music box", file.getvalue())
