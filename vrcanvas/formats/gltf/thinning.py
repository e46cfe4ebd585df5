"""Leave keys out of animation channels, as far as a tolerance allows."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from vrcanvas.formats.gltf.channels import between
from vrcanvas.kernels import Array, kernel

STILL = 1e-6  # metres; a channel that moves nothing further is left out, or has two keys
SHAPE_TOLERANCE = 0.005  # of a morph target's weight
TIGHTEN = 0.75


class Track(NamedTuple):
    node: int
    path: str
    values: Array  # (frames, width)
    rest: Array
    lever: float  # metres that a joint moves, at most, for each unit of error; 0 for weights
    kept: Array | None = None  # the frames that have keys, if not all

    @property
    def moves(self) -> bool:
        return bool(np.abs(self.values - self.rest).max() * (self.lever or 1) > STILL)

    @property
    def keys(self) -> Array:
        return np.arange(len(self.values)) if self.kept is None else self.kept

    def played(self) -> Array:
        """Its values as a player has them from its keys."""
        frames = np.arange(len(self.values))
        return between(self.keys, self.values[self.keys], frames, self.path == "rotation")


def within(track: Track, tolerance: float) -> Track:
    """With keys so few that this channel alone moves a joint by up to `tolerance` metres."""
    limit = (
        max(tolerance, STILL) / track.lever if track.lever else SHAPE_TOLERANCE * bool(tolerance)
    )
    if not tolerance and np.ptp(track.values, axis=0).max() > limit:
        return track
    kept = _needed(np.ascontiguousarray(track.values), limit, track.path == "rotation")
    return track._replace(kept=np.flatnonzero(kept))


def thinned(
    tracks: list[Track], tolerance: float, places: Callable[[list[Track]], Array]
) -> list[Track]:
    """Channels' errors add up and cancel in ways that are hard to bound, so they are measured.

    `places` gives the points (…, 3), in metres, of which none may be off by over `tolerance`.
    """
    exact, share = places(tracks) if tolerance else None, tolerance
    while exact is not None and share > STILL:
        thin = [within(track, share) for track in tracks]
        error = float(np.linalg.norm(places(thin) - exact, axis=-1).max())
        if error <= 0.99 * tolerance:  # the rest is for rounding to float32
            return thin
        share *= min(TIGHTEN, 1.2 * tolerance / error)
    return [within(track, 0.0) for track in tracks]


@kernel
def _needed(values: Array, tolerance: float, turning: bool) -> Array:
    """Which rows (frames,) to keep, so that the others lie within `tolerance` of the lines between.

    This is Douglas and Peucker's method. For quaternions the tolerance is in radians.
    """
    kept = np.zeros(len(values), np.bool_)
    kept[0] = kept[-1] = True
    spans = [(0, len(values) - 1)]
    while spans:
        first, last = spans.pop()
        worst, most = -1, tolerance / 2 if turning else tolerance
        cosine = (values[first] * values[last]).sum()
        angle = np.arccos(min(cosine, 1.0)) if turning else 0.0
        for row in range(first + 1, last):
            share = (row - first) / (last - first)
            a, b = 1 - share, share
            if angle > 1e-4:
                a, b = np.sin(a * angle) / np.sin(angle), np.sin(b * angle) / np.sin(angle)
            error = 0.0
            for column in range(values.shape[1]):
                error += (
                    a * values[first, column] + b * values[last, column] - values[row, column]
                ) ** 2
            if np.sqrt(error) > most:
                worst, most = row, np.sqrt(error)
        if worst < 0 and turning and cosine < 0.1 and last - first > 1:
            worst = (first + last) // 2  # players take the shorter way round
        if worst >= 0:
            kept[worst] = True
            spans += [(first, worst), (worst, last)]
    return kept
