"""Animation curves for the built-in clips."""

from collections.abc import Mapping

import numpy as np

from vrcanvas.kernels import Array


def hermite(share: Array, start: Array, end: Array, leaving: Array, arriving: Array) -> Array:
    """A cubic from `start` to `end` with these slopes, for `share` from 0 to 1."""
    rest = 1 - share
    eased = share * share * (3 - 2 * share)
    return start + eased * (end - start) + share * rest * (rest * leaving - share * arriving)


def keyed(times: Array, keys: Mapping[float, float]) -> Array:
    """A curve through {time: value} that eases at its ends and peaks, and never overshoots."""
    at, values = np.array(list(keys), float), np.array(list(keys.values()), float)
    spans = np.diff(at)
    slopes = np.diff(values) / spans
    product, total = slopes[:-1] * slopes[1:], slopes[:-1] + slopes[1:]
    tangents = np.zeros(len(at))
    np.divide(2 * product, total, out=tangents[1:-1], where=product > 0)
    i = np.clip(np.searchsorted(at, times, side="right") - 1, 0, len(spans) - 1)
    share = np.clip((times - at[i]) / spans[i], 0, 1)
    return hermite(
        share, values[i], values[i + 1], tangents[i] * spans[i], tangents[i + 1] * spans[i]
    )


def cycle(phase: Array, peak: float = 0.0) -> Array:
    """A cosine that is highest where `phase`, in cycles, equals `peak`."""
    return np.cos(2 * np.pi * (phase - peak))
