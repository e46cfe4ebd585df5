"""The canvas's sheet, with the viewing windows on it."""

import functools
from typing import Any

from vrcanvas.controls.space import Placement
from vrcanvas.engine.overlay import CanvasPicture, WindowFrame
from vrcanvas.engine.panels import MOST_WINDOWS, SHEET_TEXT, WINDOW_BAR, SheetPlace
from vrcanvas.kernels import Array
from vrcanvas.render import ink, nodes, theme
from vrcanvas.render.canvas_view import CanvasView
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.lettering import Lettering, Style
from vrcanvas.render.window_view import WindowView

_CANVAS_ORDERS = 20  # that the canvas's layers take
ORDERS = _CANVAS_ORDERS + 2 * MOST_WINDOWS


def _frame_art(letters: Lettering, frame: WindowFrame) -> Array:
    (x, y, width, height), plain = frame.rect, Style(SHEET_TEXT, theme.TEXT)
    closer = (x + width - WINDOW_BAR, y, WINDOW_BAR, WINDOW_BAR)
    parts = [
        ink.box((x, y, width, WINDOW_BAR), theme.CHOSEN if frame.is_chosen else theme.BUTTON, 0),
        letters.set(frame.title, (x + 10, y, width - WINDOW_BAR - 10, WINDOW_BAR), plain),
        letters.set("×", closer, Style(26, theme.TEXT, 0.5)),
        letters.set(frame.detail, (x + 10, y + height - 30, width - 40, 26), plain),
    ]
    for reach in (12, 22):  # the grip that resizes it
        middle = (x + width - 4 - reach / 2, y + height - 4 - reach / 2)
        parts.append(ink.bar(middle, (0.707, -0.707), (0.707 * reach, 1.2), theme.QUIET))
    return ink.joined(parts)


class SheetView:
    """Draws the sheet on whichever panel has it."""

    def __init__(self, graphics: Graphics, parent: Any, order: int, letters: Lettering) -> None:
        self._root = root = ink.inked(parent, "sheet", letters.texture)
        self._canvas = CanvasView(root, order, letters)
        orders = range(order + _CANVAS_ORDERS, order + ORDERS, 2)  # each picture, then its frame
        self._windows = WindowView(graphics, root, orders)
        self._frames = [
            nodes.LiveQuads(nodes.attach(root, "frame", order=order + 1), ink.LAYOUT)
            for order in orders
        ]
        self._art = functools.lru_cache(maxsize=16)(functools.partial(_frame_art, letters))
        self._framed: object = None
        self._placed: object = None

    def update(self, panel: Any, place: SheetPlace | None, canvas: CanvasPicture) -> None:
        """`panel` is the node whose units are the surface's."""
        if place and (panel, place) != self._placed:
            self._placed, (x, y) = (panel, place), place.to_surface((0.0, 0.0))
            self._root.reparent_to(panel)
            nodes.place(self._root, Placement((x, -y, 0.0), scale=place.scale))
        self._canvas.update(place.visible if place else None, canvas)
        self._windows.update(canvas.windows if place else ())
        if (frames := canvas.frames if place else ()) != self._framed:
            self._framed = frames
            for index, quads in enumerate(self._frames):
                quads.show(self._art(frames[index]) if index < len(frames) else ink.NOTHING)
