"""Three ways to change a trail: the places (frames, 3) of one point of a body."""

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion.warp import bump


def _sampled(points: Array, along: Array, at: Array) -> Array:
    return np.column_stack([np.interp(at, along, axis) for axis in points.T])


def _lengths(points: Array) -> Array:
    steps = np.linalg.norm(np.diff(points, axis=0), axis=1) + 1e-9
    return np.concatenate([[0], np.cumsum(steps)]) / steps.sum()


def bent(trail: Array, frame: int, to: Array, falloff: float) -> Array:
    """One frame goes `to` a place, and those within `falloff` frames follow softly."""
    weights = bump(np.arange(len(trail)) - frame, falloff, falloff)
    return trail + weights[:, None] * (to - trail[frame])


def redrawn(trail: Array, first: int, last: int, stroke: Array) -> Array:
    """The frames between two follow a stroke, which is eased to meet both, at their old pace."""
    if first > last:
        first, last, stroke = last, first, stroke[::-1]
    stroke = _sampled(stroke, _lengths(stroke), np.linspace(0, 1, 60))
    for _ in range(12):  # takes out the hand's tremor
        stroke[1:-1] = (stroke[:-2] + 2 * stroke[1:-1] + stroke[2:]) / 4
    along = _lengths(stroke)
    stroke += np.outer(1 - along, trail[first] - stroke[0])
    stroke += np.outer(along, trail[last] - stroke[-1])
    result = trail.copy()
    result[first : last + 1] = _sampled(stroke, along, _lengths(trail[first : last + 1]))
    return result


def slid(trail: Array, frame: int, to: float, falloff: float) -> Array:
    """The path stays, but at `frame` the point is where it was at frame `to`, or nearly."""
    before, after = min(falloff, frame), min(falloff, len(trail) - 1 - frame)
    # Any further, and the ease would have to run backwards.
    lead = min(max(to - frame, -0.63 * before), 0.63 * after)
    frames = np.arange(len(trail))
    return _sampled(trail, frames, frames + lead * bump(frames - frame, before, after))
