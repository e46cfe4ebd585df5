"""Where a motion falls into actions: in each step as the feet pass, and at its quiet moments."""

from itertools import pairwise

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import contacts

SHORTEST, LONGEST = 0.28, 4.0  # seconds
TRAVELLING = 0.25  # heights a second
STILL = 0.15  # of a motion's greatest speed
LULL = 0.8  # of the fastest motion on both sides


def speeds(points: Array, weights: Array, fps: float) -> Array:
    """The weighted mean speed of points (frames, points, 3)."""
    steps = np.gradient(points, axis=0) * fps
    return np.sqrt(np.einsum("fpa,fpa->fp", steps, steps)) @ weights


def _steps(firm: Array, travel: Array) -> list[int]:
    """The middle of each stretch in which one of the first two feet bears the body alone."""
    found = []
    for alone in (firm[:, :2] > 0.5).T & ((firm[:, :2] > 0.5).sum(axis=1) == 1):
        edges = np.flatnonzero(np.diff(alone, prepend=False, append=False)).reshape(-1, 2)
        whole = [(a, b) for a, b in edges.tolist() if a > 0 and b < len(alone) and b - a > 2]
        found += [(a - b, (a + b) // 2) for a, b in whole if travel[(a + b) // 2] > TRAVELLING]
    return [middle for _, middle in sorted(found)]


def _lulls(speed: Array, fps: float) -> list[int]:
    """The quietest first."""
    reach = round(0.6 * fps)
    dips = np.flatnonzero((speed[1:-1] < speed[:-2]) & (speed[1:-1] <= speed[2:])) + 1
    return [
        at
        for at in dips[np.argsort(speed[dips])].tolist()
        if speed[at] < LULL * min(speed[max(at - reach, 0) : at].max(), speed[at:][:reach].max())
    ]


def cuts(points: Array, weights: Array, firm: Array, fps: float) -> list[int]:
    """Frames inside a motion. `points` are in heights, and `firm` (frames, feet) is how planted."""
    raw, last = speeds(points, weights, fps), len(points) - 1
    if last < LONGEST * fps and max(raw[0], raw[-1]) < STILL * raw.max():
        return []  # it was made, or trimmed, as one action
    speed = contacts.smooth(raw, 0.06 * fps)
    middle = contacts.smooth(np.einsum("fpa,p->fa", points[..., :2], weights), 0.1 * fps)
    travel = np.linalg.norm(np.gradient(middle, axis=0), axis=1) * fps
    free, found, apart = np.ones(len(points), bool), [], round(SHORTEST * fps)
    free[: apart // 2] = free[len(free) - apart // 2 :] = False
    lulls = [at for at in _lulls(speed, fps) if travel[at] < 2 * TRAVELLING]
    for at in (*_steps(firm, travel), *lulls):
        if free[at]:
            found.append(at)
            free[max(at - apart, 0) : at + apart + 1] = False
    edges, longest = sorted([0, *found, last]), round(LONGEST * fps)
    for start, end in pairwise(edges):
        while end - start > longest:
            start += longest // 4 + int(speed[start + longest // 4 :][: longest // 2].argmin())
            found.append(start)
    return sorted(found)
