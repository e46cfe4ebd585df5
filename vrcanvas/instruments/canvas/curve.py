"""A stroke that stands for a clip. Canvas coordinates are millimetres at full zoom, Y down."""

import functools
import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array, kernel

Point = tuple[float, float]
SPACING = 6.0  # between a curve's points, in millimetres as it was drawn
MOST_POINTS = 400


class LayerLink(NamedTuple):
    """A curve that plays one part of the body over another curve, from a share of it on."""

    over: int
    share: float
    part: str


@dataclass(frozen=True, eq=False)
class Curve:
    """Its points are evenly spaced, so a share of its length is the same share of its clip.

    Curves are the edges of a graph: one follows another when its `start` is the other's `end`.
    """

    clip: int
    points: Array  # (n, 2) float64, n ≥ 2
    start: int
    end: int
    chance: float = 1.0  # of being taken at a fork, against the other branches'
    layer: LayerLink | None = None

    @cached_property
    def length(self) -> float:
        return _measure(self.points)[0]

    @cached_property
    def box(self) -> tuple[float, ...]:
        return box_of(self.points)

    @cached_property
    def ends(self) -> tuple[tuple[int, Point], tuple[int, Point]]:
        """Its two nodes, and where they are."""
        (a, b), (x, y) = self.points[0].tolist(), self.points[-1].tolist()
        return (self.start, (a, b)), (self.end, (x, y))

    def at(self, share: float) -> tuple[Point, Point]:
        """The point at a share of the length, and the unit direction there."""
        place = share * (len(self.points) - 1)
        index = min(int(place), len(self.points) - 2)
        (x, y), (next_x, next_y) = self.points[index : index + 2].tolist()
        dx, dy, part = next_x - x, next_y - y, place - index
        size = math.hypot(dx, dy) or 1.0
        return (x + part * dx, y + part * dy), (dx / size, dy / size)

    def between(self, first: float, last: float) -> Array:
        """The points from one share to a later one."""
        segments = len(self.points) - 1
        inner = self.points[int(first * segments) + 1 : math.ceil(last * segments)]
        return np.concatenate([[self.at(first)[0]], inner, [self.at(last)[0]]])


def box_of(points: Array) -> tuple[float, ...]:
    """Left, top, right and bottom."""
    return _measure(points)[1]


def respaced(points: Array, zoom: float = 1.0) -> Array:
    return _evenly(points, SPACING / zoom, MOST_POINTS)


def stretched(points: Array, start: Point, end: Point) -> Array:
    """The points with each end moved by an offset, and the rest following."""
    return points + _easing(len(points)) @ np.array([start, end])


@functools.lru_cache(maxsize=MOST_POINTS)
def _easing(count: int) -> Array:
    shares = np.linspace(0, 1, count)
    eased = shares * shares * (3 - 2 * shares)
    return np.column_stack([1 - eased, eased])


@kernel
def _evenly(points: Array, spacing: float, most: int) -> Array:
    along = np.zeros(len(points))
    for i in range(1, len(points)):
        step = math.hypot(points[i, 0] - points[i - 1, 0], points[i, 1] - points[i - 1, 1])
        along[i] = along[i - 1] + step
    segments = min(max(round(along[-1] / spacing), 3), most - 1)
    even, i = np.empty((segments + 1, 2)), 1
    for index in range(segments + 1):
        at = along[-1] * index / segments
        while i < len(points) - 1 and along[i] < at:
            i += 1
        part = (at - along[i - 1]) / max(along[i] - along[i - 1], 1e-12)
        for axis in range(2):
            between = points[i - 1, axis] + part * (points[i, axis] - points[i - 1, axis])
            even[index, axis] = between if index < segments else points[-1, axis]
    return even


@kernel
def _measure(points: Array) -> tuple[float, tuple[float, float, float, float]]:
    """The length of a line, and its left, top, right and bottom."""
    length, x, y = 0.0, points[0, 0], points[0, 1]
    box = (x, y, x, y)
    for i in range(1, len(points)):
        length += math.hypot(points[i, 0] - x, points[i, 1] - y)
        x, y = points[i, 0], points[i, 1]
        box = (min(box[0], x), min(box[1], y), max(box[2], x), max(box[3], y))
    return length, box


@kernel
def _relax(points: Array, passes: int) -> None:
    """Average each point with its neighbours, again and again; the two ends stay."""
    for _ in range(passes):
        for axis in range(2):
            before = points[0, axis]
            for i in range(1, len(points) - 1):
                here = points[i, axis]
                points[i, axis] = (before + 2 * here + points[i + 1, axis]) / 4
                before = here


def smoothed(stroke: Array, zoom: float = 1.0) -> Array:
    """The points of a curve for a stroke (n, 2), with the hand's tremor taken out."""
    points = _evenly(stroke, SPACING / 2 / zoom, 2 * MOST_POINTS)
    _relax(points, 24)
    return respaced(points, zoom)


@kernel
def nearest(points: Array, x: float, y: float, home: float, pull: float) -> tuple[float, float]:
    """The share of a curve nearest to (x, y), and its cost.

    The cost is the distance, plus `pull` times the difference from the share `home`.
    """
    best, cost, segments = 0.0, np.inf, len(points) - 1
    for i in range(segments):
        dx, dy = points[i + 1, 0] - points[i, 0], points[i + 1, 1] - points[i, 1]
        ox, oy = x - points[i, 0], y - points[i, 1]
        part = min(max((ox * dx + oy * dy) / max(dx * dx + dy * dy, 1e-12), 0.0), 1.0)
        share = (i + part) / segments
        here = math.sqrt((ox - part * dx) ** 2 + (oy - part * dy) ** 2) + pull * abs(share - home)
        if here < cost:
            best, cost = share, here
    return best, cost
