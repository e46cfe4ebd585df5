"""The clean shape that a mark snaps to, and its meaning in words."""

import math
from typing import NamedTuple

import numpy as np

from vrcanvas.instruments.sketch.bones import Bones
from vrcanvas.instruments.sketch.marks import Mark
from vrcanvas.instruments.sketch.score import path_of
from vrcanvas.instruments.sketch.turning import turn_of
from vrcanvas.kernels import Array
from vrcanvas.motion.path import evenly, lengths_along
from vrcanvas.motion.quaternions import unit

BARB = 0.04  # of the character's size


class Glyph(NamedTuple):
    """The tidy drawing of a sketched mark, with its meaning in words."""

    line: Array  # (n, 3)
    heads: list[Array]  # or a group's ticks
    leading: Array | None  # the head that a swing goes to first
    meaning: str
    short: str
    subject: str = "path"  # what it moves


def _head(line: Array, normal: Array, size: float) -> Array:
    size = min(size, 0.45 * float(lengths_along(line)[-1]))
    gaps = np.linalg.norm(line - line[-1], axis=1)[::-1]
    back = unit(line[-1 - max(int((gaps >= 0.6 * size).argmax()), 1)] - line[-1]) * size
    aside = 0.6 * size * unit(np.cross(back, normal))
    return line[-1] + np.array([back + aside, 0 * back, back - aside])


def glyph(mark: Mark, bones: Bones) -> Glyph | None:
    """None if this body has no such joint."""
    barb, line = BARB * bones.pose.skeleton.size, mark.points
    if mark.kind == "group":
        top, middle = int(line[:-1, 2].argmax()), line[:-1].mean(axis=0)
        spots = [line[(top + index) % (len(line) - 1)] for index in range(mark.number)]
        ticks = [spot + np.outer((-0.6, 0.6), barb * unit(spot - middle)) for spot in spots]
        words = f"number {mark.number}" if mark.number else "tick across it to number it"
        return Glyph(line, ticks, None, f"Group: {words}", str(max(mark.number, 1)))
    if mark.kind == "path":
        path = path_of(mark)
        line = np.pad(evenly(path.points, 96), ((0, 0), (0, 1)))
        words = f"{'Loop' if mark.repeats else 'Path'} of {path.length:.1f} m"
        return Glyph(line, [_head(line, mark.normal, 3 * barb)], None, words, words)
    if (bone := bones.named(mark.joint)) is None:
        return None
    words = "follows, to and fro" if mark.repeats else "follows"
    if mark.kind == "turn":
        turn = turn_of(mark, bones, bone)
        line = turn.arc()
        degrees = math.degrees(abs(turn.tip - turn.tail))
        words = f"{'swings' if mark.repeats else 'turns'} {degrees:.0f}°"
    heads = [
        _head(shaft, mark.normal, barb)
        for shaft in ((line, line[::-1]) if mark.repeats else (line,))
    ]
    leading = heads.pop(mark.flipped) if mark.repeats else None
    subject = bones.label(mark.joint)
    return Glyph(line, heads, leading, f"{subject} {words}", words, subject)
