"""Runs each of the canvas's kernels once, so that no frame has to compile one."""

import numpy as np

from vrcanvas.instruments.canvas import graph as canvas
from vrcanvas.instruments.canvas.curve import Curve, smoothed
from vrcanvas.instruments.canvas.elements import Region


def run_kernels() -> None:
    points = smoothed(np.array([[0.0, 0.0], [50.0, 0.0]]))
    canvas.CurveGraph({1: Curve(0, points, 0, 0)}).pick((0.0, 0.0), 1.0)
    Region(points).holds(points)
