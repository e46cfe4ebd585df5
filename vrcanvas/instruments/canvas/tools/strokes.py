"""Gathering the points of a line as a hand draws it."""

import math

import numpy as np

from vrcanvas.instruments.canvas.curve import Point, box_of, smoothed
from vrcanvas.instruments.canvas.tools.easel import Easel
from vrcanvas.kernels import Array

STEP = 3.0  # millimetres on the sheet between samples
MOST = 1000  # keeps an endless scribble quick


class Stroke:
    """The points of a line that a hand is drawing on the canvas."""

    def __init__(self, easel: Easel, *points: Point) -> None:
        self._easel, self.points = easel, list(points)
        self.reach = 0.0  # the farthest that it has been from its start, on the panel

    def extend(self) -> None:
        easel, zoom = self._easel, self._easel.viewport.zoom
        left, top, right, bottom = easel.viewport.visible
        x, y = easel.at
        point = (
            min(max(x, left + 8 / zoom), right - 8 / zoom),
            min(max(y, top + 8 / zoom), bottom - 8 / zoom),
        )
        if easel.dragged and math.dist(point, self.points[-1]) * zoom >= STEP:
            self.points.append(point)
            self.reach = max(self.reach, math.dist(point, self.points[0]) * zoom)
            if len(self.points) > MOST:
                self.points[1:-1] = self.points[1:-1:2]

    def line(self, end: Point | None = None) -> Array | None:
        """Smoothed, and led to `end` if there is one. None while it is only a dot."""
        if self.reach < STEP:
            return None
        points, zoom = list(self.points), self._easel.viewport.zoom
        if end:
            while len(points) > 2 and math.dist(points[-1], end) * zoom < 30:
                points.pop()
            points.append(end)
        line = smoothed(np.array(points), zoom)
        left, top, right, bottom = box_of(line)
        return line if max(right - left, bottom - top) * zoom >= 1 else None
