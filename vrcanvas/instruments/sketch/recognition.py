"""What a drawing is, wherever it lies, however large, and whichever way round.

The kinds are those of Schauwecker, van den Hurk, Yuen and Wünsche's "Sketched Interaction Metaphors
for Character Animation".
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import combinations, product

import numpy as np
from numpy.typing import ArrayLike

from vrcanvas.instruments.sketch import arrows
from vrcanvas.instruments.sketch.arrows import SPACING
from vrcanvas.kernels import Array, kernel

MOST_POINTS, MOST_FOR_A_SHAPE, MOST_STROKES = 6000, 1500, 8
ARROW = 0.3  # the least score
SWINGS = 6  # of a scribble, from side to side
GAP, STRAIGHT_ON = 0.07, 0.93  # between two strokes of one line, and the cosine of their angle
_AXES = np.array([[np.cos(a), np.sin(a)] for a in np.arange(12) * np.pi / 12]).T


@dataclass(frozen=True, eq=False)
class Drawing:
    """`tail` and `tip` are None unless it is an arrow. Of two heads, the tip is the first."""

    kind: str
    tail: Array | None = None
    tip: Array | None = None
    _shaft: Array | None = field(default=None, repr=False)  # (n, 2), from tail to tip


def shaft_of(drawing: Drawing) -> Array | None:
    return drawing._shaft


def _cleaned(strokes: Iterable[ArrayLike]) -> list[Array]:
    found = []
    for number, stroke in enumerate(strokes):
        try:
            points = np.array(stroke, float)
        except (TypeError, ValueError):
            points = np.zeros(1)
        if points.size and (points.ndim != 2 or points.shape[1] != 2):
            raise ValueError(f"stroke {number} is not an (n, 2) array; give a list of such strokes")
        if points.size and not np.isfinite(points).all():
            points = points[np.isfinite(points).all(axis=1)]
        if points.size:
            found.append(points)
    return found


@kernel
def _swings(places: Array) -> tuple[int, float]:
    """How often a coordinate runs over a good part of its range, and how far those runs go."""
    least, count, total = 0.4 * (places.max() - places.min()), 0, 0.0
    low = high = turned = places[0]
    way = 0
    for place in places:
        low, high = min(low, place), max(high, place)
        if way <= 0 and place - low > least:
            count, total, turned, way, high = count + 1, total + abs(low - turned), low, 1, place
        elif way >= 0 and high - place > least:
            count, total, turned, way, low = count + 1, total + abs(high - turned), high, -1, place
    return count, total + abs((high if way > 0 else low) - turned)


def _is_scribble(points: Array, outline: float) -> bool:
    length = len(points) * SPACING
    runs = (_swings(places) for places in np.ascontiguousarray((points @ _AXES).T))
    return length > 1.25 * outline and any(n >= SWINGS and far > 0.55 * length for n, far in runs)


def _is_enclosure(points: Array, widths: Array, outline: float) -> bool:
    """It goes right round, up to three times, and keeps away from its middle."""
    spread, axes = np.linalg.eigh(np.cov(points.T))
    if widths.min() < 0.12 or not 0.75 < len(points) * SPACING / outline < 3.6:
        return False
    x, y = ((points - points.mean(axis=0)) @ axes / np.sqrt(spread)).T
    angles = np.sort(np.arctan2(y, x))
    widest_gap = np.diff(angles, append=angles[0] + 2 * np.pi).max()
    return bool(widest_gap < np.radians(72) and np.percentile(np.hypot(x, y), 4) > 0.45)


def _mended(lines: list[Array]) -> list[Array]:
    """Two strokes are one where the pen was lifted and then carried straight on."""
    for (i, a), (j, b) in combinations(enumerate(lines), 2):
        for first, second in (
            product((a, a[::-1]), (b, b[::-1])) if min(len(a), len(b)) > 12 else ()
        ):
            if math.dist(first[-1], second[0]) < GAP:
                out, on = first[-1] - first[-12], second[12] - second[0]
                if out @ on > STRAIGHT_ON * math.hypot(*out) * math.hypot(*on):
                    whole = arrows.respaced(np.vstack([first, second]), MOST_POINTS)
                    return _mended([*lines[:i], whole, *lines[i + 1 : j], *lines[j + 1 :]])
    return lines


def recognize(strokes: Iterable[ArrayLike]) -> Drawing:
    given = _cleaned(strokes)
    if not given:
        return Drawing("unknown")
    # Both measures of the drawing come from its two farthest points, and so turn with it.
    every = np.concatenate(given)
    unit = max(float(np.abs(every).max()), 1e-300)
    every = (every[:, 0] + 1j * every[:, 1]) / unit
    start = every[np.abs(every - every[0]).argmax()]
    across = every[np.abs(every - start).argmax()] - start
    if abs(across) < 1e-12:
        return Drawing("unknown")
    parts = np.split((every - start) / across, np.cumsum([len(stroke) for stroke in given])[:-1])
    lines = [arrows.respaced(part.view(float).reshape(-1, 2), MOST_POINTS) for part in parts[:200]]
    if not (lines := [line for line in lines if len(line) > 2]):  # the rest are dots
        return Drawing("unknown")
    points = np.concatenate(lines)
    widths = np.ptp(points @ _AXES, axis=0)
    outline = float(np.pi * widths.mean())  # of its convex hull, by Cauchy's formula
    if any(2 * len(line) > len(points) and _is_scribble(line, outline) for line in lines):
        x, y = (points - points.mean(axis=0)).T
        circles = np.ptp(np.unwrap(np.arctan2(y, x))) > 3.5 * np.pi
        is_ring = circles and _is_enclosure(points, widths, outline)
        return Drawing("enclosure" if is_ring else "scribble")
    if len(points) > MOST_FOR_A_SHAPE or len(lines) > MOST_STROKES:
        return Drawing("unknown")
    lines = _mended(lines)
    points, starts = np.concatenate(lines), np.cumsum([0, *map(len, lines)])
    score, first, last, heads = arrows.best_shaft(points, starts)
    if score > ARROW:
        shaft = _shaft(points, first, last, heads)
        placed = (shaft.view(complex)[:, 0] * across + start) * unit
        shaft = np.column_stack([placed.real, placed.imag])
        return Drawing("double_arrow" if heads == 3 else "arrow", shaft[0], shaft[-1], shaft)
    if _is_enclosure(points, widths, outline):
        return Drawing("enclosure")
    straight = len(lines) == 1 and widths.min() < 0.16 and len(points) * SPACING < 1.3
    return Drawing("line" if straight else "unknown")


def _shaft(points: Array, first: int, last: int, heads: int) -> Array:
    """From tail to tip. A head that stands beyond the shaft's end lengthens it."""
    ink, shaft = np.delete(points, np.s_[first : last + 1], axis=0), points[first : last + 1]
    nearer_start = np.hypot(*(ink - shaft[0]).T) < np.hypot(*(ink - shaft[-1]).T)
    if heads == 1 or (heads == 3 and nearer_start[0]):
        shaft, nearer_start = shaft[::-1], ~nearer_start
    for head_ink in (ink[~nearer_start], ink[nearer_start]) if heads == 3 else (ink, ink[:0]):
        way = shaft[-1] - shaft[-12]
        beyond = ((head_ink - shaft[-1]) @ way).max(initial=0.0) / (way @ way + 1e-12)
        shaft = np.vstack([shaft, shaft[-1] + beyond * way])[::-1]
    return np.ascontiguousarray(shaft)
