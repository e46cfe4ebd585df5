"""Leave keys out of animation channels, as far as a tolerance allows."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from vrcanvas.formats.gltf.animations import Target
from vrcanvas.formats.gltf.curves import LINEAR, STEP, KeyCurve, one_way
from vrcanvas.kernels import Array, kernel

FINEST = 1e-6  # metres; under this tolerance no keys are dropped
SHAPE_TOLERANCE = 0.005  # of a morph target's weight
TIGHTEN = 0.75
LONGEST_SPAN = 2048  # keys; without a bound, a long motion that repeats takes quadratic time

Curves = Mapping[Target, KeyCurve]


def within(curve: KeyCurve, lever: float, tolerance: float) -> KeyCurve:
    """With keys so few that this channel alone moves a joint by up to `tolerance` metres.

    `lever` is the metres that a joint moves for each unit of the channel, or 0 for morph weights.
    """
    if curve.interpolation == STEP:
        kept = np.append(True, np.diff(curve.values, axis=0).any(axis=1))
        kept[-1] = True
        return curve._replace(times=curve.times[kept], values=curve.values[kept])
    times = curve.times if curve.interpolation == LINEAR else curve.corners()
    values = curve.values.astype(float) if curve.interpolation == LINEAR else curve.at(times)
    values = one_way(values) if curve.turning else values
    limit = tolerance / lever if lever else SHAPE_TOLERANCE
    kept = _needed(times.astype(float), np.ascontiguousarray(values), limit, curve.turning)
    if kept.sum() >= len(curve.values):
        return curve
    return KeyCurve(times[kept], values[kept].astype(np.float32), LINEAR, curve.turning)


def thinned(
    curves: Curves,
    levers: Mapping[Target, float],
    tolerance: float,
    places: Callable[[Curves], Iterator[Array]],
) -> Curves:
    """Channels' errors add up and cancel in ways that are hard to bound, so they are measured.

    `places` gives batches of points (…, 3), of which none may be off by over `tolerance` metres.
    """
    share = tolerance
    while share > FINEST:
        thin = {target: within(curve, levers[target], share) for target, curve in curves.items()}
        error = max(
            float(np.linalg.norm(rough - exact, axis=-1).max())
            for rough, exact in zip(places(thin), places(curves), strict=True)
        )
        if error <= 0.99 * tolerance:  # the rest is for rounding to float32
            return thin
        share *= min(TIGHTEN, 1.2 * tolerance / error)
    return curves


@kernel
def _needed(times: Array, values: Array, tolerance: float, turning: bool) -> Array:
    """Which rows (keys,) to keep, so that the others lie within `tolerance` of the lines between.

    This is Douglas and Peucker's method. For quaternions the tolerance is in radians.
    """
    kept = np.zeros(len(values), np.bool_)
    kept[::LONGEST_SPAN] = True
    kept[-1] = True
    ends = np.flatnonzero(kept)
    spans = [(ends[span], ends[span + 1]) for span in range(len(ends) - 1)]
    while spans:
        first, last = spans.pop()
        worst, most = -1, tolerance / 2 if turning else tolerance
        cosine = (values[first] * values[last]).sum()
        angle = np.arccos(min(cosine, 1.0)) if turning else 0.0
        for row in range(first + 1, last):
            share = (times[row] - times[first]) / max(times[last] - times[first], 1e-12)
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
