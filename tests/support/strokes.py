"""Drawings that the real ones lack: shaken ones, and scribbles."""

import numpy as np

from vrcanvas.motion.path import evenly


def shaken(strokes, tremor, metres=0.2):
    """As a controller would draw it in the air: this large, at 0.4 m/s and 90 Hz."""
    scale = metres / np.ptp(np.concatenate(strokes), axis=0).max()
    found = []
    for stroke in strokes:
        length = np.linalg.norm(np.diff(stroke, axis=0), axis=1).sum() * scale
        points = evenly(stroke * scale, int(length / 0.4 * 90) + 6)
        found.append(points + [next(tremor).outward((0, 0.05, 0))[::2] for _ in points])
    return found


def scribble(dice):
    """A zigzag of seven to fourteen swings."""
    count = dice.integers(8, 16)
    corners = np.column_stack([np.linspace(0, dice.uniform(0.2, 1.6), count), np.arange(count) % 2])
    return evenly(corners + dice.normal(0, 0.07, corners.shape), 12 * count)
