"""Changes how long speech lasts, and leaves its pitch as it was."""

import numpy as np

from vrcanvas.kernels import Array

GRAIN = 0.03  # seconds of sound that are moved as one
SEARCH = 0.008  # seconds each way, which spans a period of the lowest voice
COARSE = 4  # grains are compared by one sample in so many


def hurried(samples: Array, rate: int, share: float) -> Array:
    """Mono int16, made to last that `share` of its time.

    Each grain is taken from near its place, where it best carries on from the last (Verhelst and
    Roelands, "An Overlap-Add Technique Based on Waveform Similarity", 1993).
    """
    hop, search = round(GRAIN * rate / 2), round(SEARCH * rate)
    window, count = np.hanning(2 * hop + 1)[:-1], round(len(samples) * share)
    after = 4 * hop + search + round(2 * hop / share)
    source = np.pad(samples.astype(np.float32), (hop + search, after))
    made, taken = np.zeros(count + 4 * hop, np.float32), search - hop
    for place in range(0, count + hop, hop):
        first = round(place / share)
        wanted = source[taken + hop : taken + 3 * hop : COARSE]
        near = source[first : first + 2 * (search + hop) : COARSE]
        fits = np.correlate(near, wanted)
        taken = first + (COARSE * int(fits.argmax()) if fits.any() else search)
        made[place : place + 2 * hop] += window * source[taken : taken + 2 * hop]
    return made[hop : hop + count].clip(-32768, 32767).astype(np.int16)
