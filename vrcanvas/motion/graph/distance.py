"""The aligned point-cloud distance between many moments and many others, as matrix products."""

from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array

WINDOW, SAMPLES = 0.25, 5  # seconds round a moment, and how many poses stand for them


class Clouds(NamedTuple):
    """A row for each moment. Each point is scaled by the root of its weight."""

    flat: Array  # complex64: places on the ground, from the cloud's centre
    high: Array  # float32

    def rows(self, which: Array | slice) -> "Clouds":
        return Clouds(self.flat[which], self.high[which])


def clouds(points: Array, weights: Array, fps: float, moments: Array) -> Clouds:
    """`points` is (frames, points, 3). Beyond its ends, a motion is taken to go on as it was."""
    reach = max(round(WINDOW * fps / 2), 1)
    first = max(moments.min() - reach, 0)  # a long capture is not copied for a few moments
    near = points[first : moments.max() + reach + 1]
    padded = np.pad(near, ((reach, reach), (0, 0), (0, 0)), "reflect", reflect_type="odd")
    window = np.linspace(0, 2 * reach, SAMPLES).round().astype(int)
    around = padded[moments[:, None] - first + window].reshape(len(moments), -1, 3)
    shares = np.tile(weights / SAMPLES, SAMPLES).astype(np.float32)
    flat = around[..., 0] + 1j * around[..., 1]
    flat -= (flat @ shares)[:, None]
    scale = np.sqrt(shares)
    return Clouds((flat * scale).astype(np.complex64), (around[..., 2] * scale).astype(np.float32))


def distances(a: Clouds, b: Clouds, turning: bool = True) -> Array:
    """Root mean square (a, b), once each pair is slid, and perhaps turned, into its best fit."""

    def spread(cloud: Clouds) -> Array:
        flat = cloud.flat.view(np.float32)
        return np.einsum("mp,mp->m", flat, flat) + np.einsum("mp,mp->m", cloud.high, cloud.high)

    ground = a.flat.conj() @ b.flat.T
    agreement = (np.abs(ground) if turning else ground.real) + a.high @ b.high.T
    return np.sqrt(np.maximum(spread(a)[:, None] + spread(b) - 2 * agreement, 0))
