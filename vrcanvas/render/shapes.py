"""A draw list's shapes, as quads for the ink shader."""

import functools
from collections.abc import Iterable

import numpy as np

from vrcanvas.controls.space import clamp
from vrcanvas.engine.drawing import (
    InkArrow,
    InkBox,
    InkDots,
    InkLabel,
    InkLine,
    InkShape,
    InkStrokes,
    InkText,
    Sticker,
)
from vrcanvas.engine.panels import SHEET_TEXT
from vrcanvas.kernels import Array
from vrcanvas.render import ink
from vrcanvas.render.lettering import Lettering, Style
from vrcanvas.render.theme import INKS

LABEL_HEIGHT = 24.0  # millimetres
LABEL_GAP = (16.0, 28.0)  # from its point: to its side, and to its middle


class Inker:
    """Turns shapes into quads."""

    def __init__(self, letters: Lettering) -> None:
        self._letters = letters
        self._sticker = functools.lru_cache(maxsize=256)(self.quads)

    def quads(self, shapes: Iterable[InkShape]) -> Array:
        return ink.joined([self._shape(shape) for shape in shapes])

    def _shape(self, shape: InkShape) -> Array:
        match shape:
            case InkBox(at, half, tint, direction, corner):
                outline = (*half, min(corner, *half), ink.BOX)
                return ink.stamp(at, direction, half, outline, INKS[tint])
            case InkLine(points, half_width, tint, halo):
                return ink.ribbon(points, half_width, halo, INKS[tint])
            case InkArrow(at, direction, size, tint):
                return ink.arrowhead(at, direction, size, 0, INKS[tint])
            case InkLabel():
                return self._label(shape)
            case Sticker(at, shapes, offset):
                return ink.pinned(self._sticker(shapes), at, offset)
            case InkDots(points, radius, tint):
                return ink.dots(points, radius, INKS[tint])
            case InkStrokes(rows, tints):
                table = np.array(rows).reshape(-1, 5)
                colours = np.array([INKS[tint] for tint in tints]).reshape(-1, 4)
                return ink.strokes(table[:, :4], table[:, 4], colours)
            case InkText(text, width, line_height, lines, tint):
                style = Style(SHEET_TEXT, INKS[tint], lines=lines, from_top=True)
                return self._letters.set(text, (0, 0, width, line_height), style)

    def _label(self, label: InkLabel) -> Array:
        away_x, away_y = label.away
        width = min(self._letters.width(label.text, SHEET_TEXT) + 1, label.widest)
        if label.space and away_x > 0.1:
            left, right = label.space
            if right < min(width, left) and left > width / 2:
                away_x, away_y = -away_x, -away_y
        rect = (-width / 2, -LABEL_HEIGHT / 2, width, LABEL_HEIGHT)
        quads = self._letters.set(label.text, rect, Style(SHEET_TEXT, INKS[label.tint]))
        across = clamp(away_x * 4, -1, 1) * width / 2 + away_x * LABEL_GAP[0]
        return ink.pinned(quads, label.at, (across, away_y * LABEL_GAP[1]))
