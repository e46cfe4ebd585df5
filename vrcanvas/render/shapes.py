"""A draw list's shapes, as quads for the ink shader."""

import functools
from collections.abc import Iterable

import numpy as np

from vrcanvas.engine.drawing import (
    InkArrow,
    InkBox,
    InkDots,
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


class Inker:
    """Turns shapes into quads."""

    def __init__(self, letters: Lettering) -> None:
        self._letters = letters
        self._sticker = functools.lru_cache(maxsize=256)(self.quads)
        self.extent = functools.lru_cache(maxsize=256)(self._extent)

    def _extent(self, shapes: tuple[InkBox | InkStrokes | InkText, ...]) -> tuple[float, ...]:
        """Of a sticker's shapes: their left, top, right and bottom."""
        quads = self._sticker(shapes)
        corners = (quads[..., ink.ANCHOR] + quads[..., ink.OFFSET]).reshape(-1, 2)
        if not len(corners):
            return 0.0, 0.0, 0.0, 0.0
        return *corners.min(axis=0).tolist(), *corners.max(axis=0).tolist()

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
