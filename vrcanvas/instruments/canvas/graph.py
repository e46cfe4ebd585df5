"""All the curves on the canvas: what lies under a point, and what joins what."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from vrcanvas.instruments.canvas.curve import Curve, Point, nearest
from vrcanvas.kernels import Array, kernel


class Spot(NamedTuple):
    curve: int
    share: float


@kernel
def _around(boxes: Array, x: float, y: float, reach: float) -> Array:
    """The rows of `boxes` that come within `reach` of a point."""
    rows, count = np.empty(len(boxes), np.int64), 0
    for row in range(len(boxes)):
        left, top, right, bottom = boxes[row, 0], boxes[row, 1], boxes[row, 2], boxes[row, 3]
        if left - reach <= x <= right + reach and top - reach <= y <= bottom + reach:
            rows[count] = row
            count += 1
    return rows[:count]


class Graph:
    """A snapshot: make another when the curves change. Later curves lie on top."""

    def __init__(self, curves: Mapping[int, Curve]) -> None:
        self.curves = dict(curves)
        self._ids = sorted(curves, reverse=True)
        self._boxes = np.array([curves[key].box for key in self._ids], float).reshape(-1, 6)

    def bounds(self) -> tuple[float, ...] | None:
        """Left, top, right and bottom of everything."""
        if not self._ids:
            return None
        return (*self._boxes[:, :2].min(axis=0).tolist(), *self._boxes[:, 2:4].max(axis=0).tolist())

    def pick(self, point: Point, reach: float) -> Spot | None:
        best, least = None, reach
        for row in _around(self._boxes, *point, reach).tolist():
            share, distance = nearest(self.curves[self._ids[row]].points, *point, 0.0, 0.0)
            if distance < least:
                best, least = Spot(self._ids[row], share), distance
        return best

    def arrowhead(self, point: Point, reach: float) -> int | None:
        if not self._ids:
            return None
        distances = np.hypot(self._boxes[:, 4] - point[0], self._boxes[:, 5] - point[1])
        row = int(distances.argmin())
        return self._ids[row] if distances[row] < reach else None

    def neighbours(self, key: int, forwards: bool) -> list[int]:
        """The curves that follow this one, or those that lead to it."""
        curve = self.curves[key]
        if forwards:
            return [other for other, next_ in self.curves.items() if next_.start == curve.end]
        return [other for other, previous in self.curves.items() if previous.end == curve.start]
