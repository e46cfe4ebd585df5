"""Filters over time, along an array's first axis. Widths are in samples."""

import numpy as np

from vrcanvas.kernels import Array, kernel


@kernel
def _ramp(values: Array, zero_at: float, one_at: float, out: Array) -> None:
    for index in range(len(values)):
        share = min(max((values[index] - zero_at) * (1 / (one_at - zero_at)), 0.0), 1.0)
        out[index] = share * share * (3 - 2 * share)


def ramp(values: Array, zero_at: float, one_at: float) -> Array:
    """From 0 to 1 between two values, with no corner at either."""
    out = np.empty(values.shape)
    _ramp(np.ascontiguousarray(values, float).ravel(), float(zero_at), float(one_at), out.ravel())
    return out


def blurred(values: Array, deviation: float) -> Array:
    from scipy import ndimage  # on demand: it takes a fifth of a second

    return ndimage.gaussian_filter1d(values, max(deviation, 0.01), 0, mode="nearest", truncate=3)


def widened(values: Array, reach: float) -> Array:
    """The greatest within `reach` of each."""
    from scipy import ndimage

    return ndimage.maximum_filter1d(values, 2 * round(reach) + 1, 0, mode="nearest")


def envelope(values: Array, deviation: float) -> Array:
    """A smooth curve that passes over them, or very nearly."""
    return blurred(widened(values, 2 * deviation), deviation)


def lengths(vectors: Array) -> Array:
    return np.sqrt(np.einsum("...a,...a->...", vectors, vectors))  # five times `norm`'s speed
