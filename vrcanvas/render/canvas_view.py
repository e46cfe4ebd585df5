"""The sheet and what is on it. Panning and zooming change only a uniform, and some labels."""

import math
from collections.abc import Sequence
from typing import Any

from panda3d import core as p3d

from vrcanvas.engine.drawing import InkLayer
from vrcanvas.engine.overlay import CanvasPicture
from vrcanvas.engine.panels import Rect
from vrcanvas.render import ink, labels, nodes, theme
from vrcanvas.render.batches import Batches
from vrcanvas.render.lettering import Lettering
from vrcanvas.render.shapes import Inker

GRID_PITCH = 30.0  # millimetres between the paper's dots, at the least


class CanvasView:
    """Draws the paper and the draw lists on it."""

    def __init__(self, parent: Any, order: int, letters: Lettering) -> None:
        self._order, self._inker = order, Inker(letters)
        self._grid = nodes.uniform(parent, "grid", p3d.PTA_LVecBase4f)[0]
        self._root = parent.attach_new_node("sheet")
        self._root.hide()
        self._paper = nodes.attach(self._root, "paper", order=self._order_of(InkLayer.PAPER))
        self._canvas = canvas = self._root.attach_new_node("canvas")
        self._viewport = nodes.uniform(canvas, "viewport", p3d.PTA_LVecBase4f)[0]
        words = nodes.attach(canvas, "labels", order=self._order_of(InkLayer.LABELS))
        self._words_viewport = nodes.uniform(words, "viewport", p3d.PTA_LVecBase4f)[0]
        self._words = nodes.LiveQuads(words, ink.LAYOUT)
        self._placer = labels.LabelPlacer(letters, self._inker)
        self._batches: dict[str, Batches] = {}
        # Glows lie over the lists of their layer, whether or not those are being redrawn.
        glows = nodes.attach(canvas, "glows", order=self._order_of(InkLayer.UNDERLAY) + 1)
        marks = nodes.attach(canvas, "marks", order=self._order_of(InkLayer.MARKS))
        self._glows, self._marks = (nodes.LiveQuads(node, ink.LAYOUT) for node in (glows, marks))
        self._sheet: Rect | None = None
        self._view: object = None

    def _order_of(self, layer: InkLayer) -> int:
        return self._order + 2 * layer  # batches take two each

    def update(self, sheet: Rect | None, canvas: CanvasPicture) -> None:
        if sheet != self._sheet:
            self._lay_paper(sheet)
        if (view := (canvas.pan, canvas.zoom, canvas.sign_scale)) != self._view:
            self._view = view
            self._words_viewport[:] = (*canvas.pan, canvas.zoom, labels.scale_of(canvas))
            self._viewport[:] = (*canvas.pan, canvas.zoom, canvas.sign_scale)
            self._grid[:3] = (*canvas.pan, GRID_PITCH * 2 ** (math.log2(canvas.zoom) % 1))
        for name, draw_list in canvas.lists.items():
            if name not in self._batches:
                self._batches[name] = self._batches_for(draw_list.layers)
            self._batches[name].show(draw_list)
        if sheet:
            before = self._placer.quads
            self._placer.update(sheet, canvas)
            if self._placer.quads is not before:
                self._words.show(self._placer.quads)
        self._glows.show(self._inker.quads(canvas.glows))
        self._marks.show(self._inker.quads(canvas.marks))

    def _batches_for(self, layers: Sequence[InkLayer]) -> Batches:
        return Batches([(self._canvas, self._order_of(layer)) for layer in layers], self._inker)

    def _lay_paper(self, sheet: Rect | None) -> None:
        self._sheet = sheet
        if sheet is None:
            self._root.hide()
            return
        self._root.show()
        paper = ink.box(sheet, theme.PAPER, 6)
        dots = ink.box(sheet.inset(6, 6), theme.GRID, 0, ink.DOTS)
        nodes.replace(self._paper, ink.geom([paper, dots]))
        corners = (sheet.x, sheet.y, sheet.x + sheet.width, sheet.y + sheet.height)
        self._canvas.set_shader_input("clip", p3d.LVecBase4(*corners))
