"""Find an arrow in some ink: try each stretch as the shaft, and judge the rest as heads.

Ink is evenly spaced points, in a drawing one unit across. Scores run from 0 to 1.
"""

import math

import numpy as np

from vrcanvas.kernels import Array, inline, kernel

SPACING = 1 / 120
CORNER, MOST_CORNERS = math.radians(50), 9
CLOSED = 2.9  # the ink of a triangular head, in its own sizes
HOOK = 0.1  # of a shaft's length: a flick at its tail that is no head


@inline
def _ramp(value: float, none: float, full: float) -> float:
    return min(max((value - none) / (full - none), 0.0), 1.0)


@inline
def _apart(points: Array, a: int, b: int) -> float:
    return math.hypot(points[a, 0] - points[b, 0], points[a, 1] - points[b, 1])


@kernel
def respaced(stroke: Array, most: int) -> Array:
    """Points SPACING apart as the crow flies, so that a tremor adds no length."""
    points, count = np.empty((most + 1, 2)), 1
    points[0] = stroke[0]
    for i in range(1, len(stroke)):
        while count < most:
            dx, dy = stroke[i, 0] - points[count - 1, 0], stroke[i, 1] - points[count - 1, 1]
            size = math.sqrt(dx * dx + dy * dy)
            if size < SPACING:
                break
            points[count, 0] = points[count - 1, 0] + dx * SPACING / size
            points[count, 1] = points[count - 1, 1] + dy * SPACING / size
            count += 1
    return points[:count]


@kernel
def _bends(points: Array, starts: Array) -> Array:
    """How sharply the ink turns at each point that is a corner, and else zero."""
    turns, corners = np.zeros(len(points)), np.zeros(len(points))
    for stroke in range(len(starts) - 1):
        first, last = starts[stroke], starts[stroke + 1] - 1
        for i in range(first + 2, last - 1):
            a, b = max(i - 4, first), min(i + 4, last)
            ax, ay = points[i, 0] - points[a, 0], points[i, 1] - points[a, 1]
            bx, by = points[b, 0] - points[i, 0], points[b, 1] - points[i, 1]
            turns[i] = abs(math.atan2(ax * by - ay * bx, ax * bx + ay * by))
        for i in range(first + 2, last - 1):
            around = turns[max(i - 3, first) : min(i + 3, last) + 1]
            if turns[i] > CORNER and turns[i] == around.max() and corners[i - 1] == 0:
                corners[i] = turns[i]
    return corners


@kernel
def _barbs(points: Array, ink: Array, leads: Array, end: int, back: int, size: float) -> float:
    """Whether ink spreads to both sides of the shaft, and sweeps back from its foremost point.

    That point must be at the shaft's end, unless it is one that `leads`.
    """
    length = _apart(points, end, back) + 1e-9
    tx, ty = (
        (points[end, 0] - points[back, 0]) / length,
        (points[end, 1] - points[back, 1]) / length,
    )
    front = left = right = (-np.inf, 0.0)  # each is how far it goes, and its other coordinate
    may_lead = False
    for index, i in enumerate(ink):
        dx, dy = points[i, 0] - points[end, 0], points[i, 1] - points[end, 1]
        along, aside = dx * tx + dy * ty, dy * tx - dx * ty
        if along > front[0]:
            front, may_lead = (along, aside), leads[index]
        left = (aside, along) if aside > left[0] else left
        right = (-aside, along) if -aside > right[0] else right
    width = left[0] + right[0] + 1e-9
    even = max(min(left[0], right[0]), min(left[0] - front[1], right[0] + front[1])) / width
    swept = (front[0] - (left[1] + right[1]) / 2) / size
    both = (front[0] - max(left[1], right[1])) / size
    wide = _ramp(width / size, 0.15, 0.35) * _ramp(width, 0.015, 0.035)
    in_line = _ramp(abs(front[1]) / size, 0.75, 0.4)
    in_line *= 1.0 if may_lead else _ramp(front[0] / size, 0.5, 0.25)
    return (
        wide * in_line * _ramp(even, 0.02, 0.16) * _ramp(swept, 0.05, 0.25) * _ramp(both, 0, 0.07)
    )


@kernel
def _head(points: Array, bends: Array, ink: Array, loose: Array, end: int, other: int) -> float:
    """How good a head some ink is, on the shaft that runs from `other` to `end`.

    Ink is `loose` if it is not in the shaft's own stroke.
    """
    if len(ink) < 4:
        return 0.0
    size, gap, extent = 1e-9, np.inf, 1e-9
    for i in ink:
        size, gap = max(size, _apart(points, i, end)), min(gap, _apart(points, i, end))
    for i in range(min(end, other), max(end, other) + 1):
        extent = max(extent, _apart(points, i, end))
    length, apart = len(ink) * SPACING / size, loose[ink].sum() > 0.3 * len(ink)
    leads = loose[ink] | (length > CLOSED and not apart)
    steps, way, shape = abs(end - other), 1 if other > end else -1, 0.0
    for reach in (0.4, 1.0, 2.0):  # a shaft may curl or waver just behind its head
        back = end + way * min(max(int(reach * size / SPACING), 4), steps)
        shape = max(shape, _barbs(points, ink, leads, end, back, size))
    # Two barbs take about twice their reach in ink, and a line that merely goes on takes once.
    if apart:
        shape *= _ramp(size / extent, 1.6, 0.7) * _ramp(length, 1.25, 1.6)
    else:
        shape *= _ramp(size / extent, 1.1, 0.7) * _ramp(length, 1.5, 2.0)
        shape *= _ramp(max(bends[ink].max(), bends[end]), 1.2, 1.9)
    return shape * _ramp(gap / size, 0.8, 0.45) * _ramp(length, 14, 9)


@kernel
def _judge(points: Array, bends: Array, starts: Array, first: int, last: int) -> tuple[float, int]:
    """A shaft's score, and where its heads are: 1 at its first point, 2 at its last, 3 at both."""
    owner, loose = np.zeros(len(points), np.int64), np.zeros(len(points), np.bool_)
    for stroke in range(len(starts) - 1):
        a, b = starts[stroke], starts[stroke + 1]
        if a <= first < b:
            owner[a:first], owner[last + 1 : b] = 1, 2
            continue
        nearer = 0.0
        for i in range(a, b):
            nearer += _apart(points, i, last) - _apart(points, i, first)
        owner[a:b], loose[a:b] = 1 if nearer > 0 else 2, True
    best, heads, both = 0.0, 0, 1.0
    for side, end, other in ((1, first, last), (2, last, first)):
        # Where a shaft closes on itself, a separate stroke may be nearer to the wrong end.
        stray = ((owner == 3 - side) & ~loose).sum() / (last - first)
        ink = np.flatnonzero((owner == side) | loose)
        score = _head(points, bends, ink, loose, end, other)
        score *= _ramp(stray, 3 * HOOK, HOOK) * (1.0 if side == 2 else 0.97)
        if score > best:
            best, heads = score, side
        ink = np.flatnonzero(owner == side)
        both *= math.sqrt(_head(points, bends, ink, loose, end, other))
    return (1.1 * both, 3) if 1.1 * both > best else (best, heads)


@kernel
def best_shaft(points: Array, starts: Array) -> tuple[float, int, int, int]:
    """Its score, its first and last points, and its heads. `starts` bounds the strokes."""
    bends = _bends(points, starts)
    corners = np.argsort(-bends)[:MOST_CORNERS]
    corners = corners[bends[corners] > 0]
    best = (0.0, 0, 0, 0)
    for stroke in range(len(starts) - 1):
        a, b = starts[stroke], starts[stroke + 1] - 1
        stops = np.sort(np.concatenate((np.array([a, b]), corners[(corners > a) & (corners < b)])))
        for first in stops:
            for last in stops:
                if last - first < max(0.12 * len(points), 0.25 / SPACING):
                    continue
                # A shaft may turn corners, but it hardly doubles back.
                plain = 0.8 + 0.2 * (last - first) / len(points)
                for bend in bends[first + 4 : last - 3]:
                    corner_cost = 0.03 if bend > 0 else 0.0
                    plain *= 1 - corner_cost - 0.6 * _ramp(bend, 1.7, 2.6)
                if 1.1 * plain > max(best[0], 0.2):
                    score, heads = _judge(points, bends, starts, first, last)
                    if score * plain > best[0]:
                        best = (score * plain, first, last, heads)
    return best
