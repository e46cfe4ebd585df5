"""A film's sound: the shot's own and its takes' voices, mixed."""

from collections.abc import Sequence

import numpy as np

from vrcanvas.engine.tracks.spoken import SoundStretch
from vrcanvas.formats import sound
from vrcanvas.kernels import Array


class Soundtrack:
    """Gives any part of the mix. Raises ValueError if a sound is damaged."""

    def __init__(self, stretches: Sequence[SoundStretch], rate: int) -> None:
        """Their times are from the first frame. `rate` is used if there are several."""
        decoded = {each: sound.samples(each.data) for each in {s.sound for s in stretches}}
        self.rate = next(iter(decoded.values()))[1] if len(decoded) == 1 else rate
        self._sounds = {each: self._at_our_rate(*found) for each, found in decoded.items()}
        self._stretches = stretches

    def _at_our_rate(self, samples: Array, rate: int) -> Array:
        if rate == self.rate:
            return samples
        from scipy import signal  # slow to load

        resampled = signal.resample_poly(samples.astype(np.float32), self.rate, rate)
        return resampled.clip(-32768, 32767).astype(np.int16)

    def part(self, first: int, last: int) -> Array:
        """Between two samples, as stereo int16."""
        mixed = np.zeros((last - first, 2))
        for stretch in self._stretches:
            start, end = round(stretch.start * self.rate), round(stretch.end * self.rate)
            if start >= last or end <= first:
                continue
            heard = np.arange(max(start, first), min(end, last))
            samples = self._sounds[stretch.sound]
            places = round(stretch.position * self.rate) + (heard - start) * stretch.speed
            before, share = places.astype(np.int64), (places % 1)[:, None]
            earlier, later = (samples.take(before + n, axis=0, mode="clip") for n in (0, 1))
            mixed[heard - first] += (1 - share) * earlier + share * later
        return mixed.clip(-32768, 32767).astype(np.int16)
