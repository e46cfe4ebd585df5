"""The sheet and the curves on it. Panning and zooming change only a uniform."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from panda3d import core as p3d

from vrcanvas.controls.space import clamp
from vrcanvas.instruments.canvas.curve import Curve
from vrcanvas.kernels import Array
from vrcanvas.project.document import Document
from vrcanvas.studio.board import SHEET
from vrcanvas.studio.studio import Studio
from vrcanvas.studio.widgets import TEXT
from vrcanvas.view import ink, nodes, theme
from vrcanvas.view.lettering import Lettering, Style
from vrcanvas.view.theme import Colour

HALF_WIDTH, HALO, ARROW = 4.2, 3.5, 16.0
BATCH = 64  # curves in one piece of geometry: few draw calls, yet little to rebuild after an edit
LABELS_FROM_ZOOM = 0.6
LABEL_WIDTH = 300.0


class _Batch:
    def __init__(self, parents: list[Any], orders: list[int]) -> None:
        self.curves: dict[int, tuple[Curve, tuple[Array, ...]]] = {}
        self.layers = [
            nodes.attach(p, "curves", order=o) for p, o in zip(parents, orders, strict=True)
        ]

    def upload(self) -> None:
        for index, layer in enumerate(self.layers):
            nodes.replace(layer, ink.geom([parts[index] for _, parts in self.curves.values()]))


class CanvasView:
    def __init__(self, parent: Any, order: int, letters: Lettering) -> None:
        self._letters, self._order = letters, order
        self._grid = nodes.uniform(parent, "grid", p3d.PTA_LVecBase4f)[0]
        self._root = parent.attach_new_node("sheet")
        paper = [ink.box(SHEET, theme.PAPER, 6), ink.box(SHEET, theme.GRID, 0, ink.DOTS)]
        paper[1][..., ink.OFFSET] *= 0.98
        nodes.attach(self._root, "paper", ink.geom(paper), order)
        self._canvas = self._root.attach_new_node("canvas")
        corners = (SHEET.x, SHEET.y, SHEET.x + SHEET.width, SHEET.y + SHEET.height)
        self._canvas.set_shader_input("clip", p3d.LVecBase4(*corners))
        self._viewport = nodes.uniform(self._canvas, "viewport", p3d.PTA_LVecBase4f)[0]
        self._labels = self._canvas.attach_new_node("labels")
        self._selection = nodes.attach(self._canvas, "selection", order=order + 3)
        self._marks = nodes.attach(self._canvas, "marks", order=order + 5)
        self._batches: list[_Batch] = []
        self._wanted: dict[_Batch, dict[int, Curve]] = {}
        self._seen: object = None
        self._selected: object = None

    @property
    def complete(self) -> bool:
        """Whether every curve is drawn. A big project takes a few frames to appear."""
        return not self._wanted

    def update(self, studio: Studio) -> None:
        if studio.panel.sheet is None:
            self._root.hide()
        else:
            self._root.show()
        view, project = studio.canvas.viewport, studio.workspace.project
        self._viewport[:] = (*view.pan, view.zoom, clamp(view.zoom**0.6, 0.4, 1.0))
        self._grid[:3] = (*view.pan, 30 * 2 ** (math.log2(view.zoom) % 1))
        if view.zoom < LABELS_FROM_ZOOM:
            self._labels.hide()
        else:
            self._labels.show()

        if (seen := (project, project.revisions["curves"])) != self._seen:
            self._seen = seen
            self._compare(project.document)
        if self._wanted:
            self._rebuild(project.document)
        curves = project.document.curves
        if (selected := (studio.canvas.spans, seen)) != self._selected:
            self._selected = selected
            paths = [curves[span.curve].between(*span[1:]) for span in selected[0]]
            band = [ink.ribbon(path, 2.5 * HALF_WIDTH, 0, theme.SELECTION) for path in paths]
            core = [ink.ribbon(path, 0.7 * HALF_WIDTH, 0, theme.CURVE) for path in paths]
            nodes.replace(self._selection, ink.geom(band + core))
        nodes.replace(self._marks, ink.geom(list(self._live_marks(studio))))

    def _compare(self, document: Document) -> None:
        """Work out which batches no longer match the document. A curve keeps its batch."""
        curves = document.curves
        homes = {key: batch for batch in self._batches for key in batch.curves}
        wanted: dict[_Batch, dict[int, Curve]] = {batch: {} for batch in self._batches}
        for key in sorted(curves.keys() & homes.keys()):
            wanted[homes[key]][key] = curves[key]
        for key in sorted(curves.keys() - homes.keys()):
            if not self._batches or len(wanted[self._batches[-1]]) >= BATCH:
                parents = [self._labels, self._canvas, self._canvas]
                self._batches.append(_Batch(parents, [self._order + n for n in (1, 2, 4)]))
                wanted[self._batches[-1]] = {}
            wanted[self._batches[-1]][key] = curves[key]
        self._wanted = {
            batch: own
            for batch, own in wanted.items()
            if own != {key: curve for key, (curve, _) in batch.curves.items()}
        }
        for batch in [b for b, own in wanted.items() if not own and not b.curves]:
            self._batches.remove(batch)
            for layer in batch.layers:
                layer.remove_node()

    def _rebuild(self, document: Document) -> None:
        batch, wanted = next(iter(self._wanted.items()))
        kept = {key: drawn for key, drawn in batch.curves.items() if wanted.get(key) is drawn[0]}
        missing = [key for key in wanted if key not in kept]
        for key in missing[:16]:
            curve = wanted[key]
            label = self._label(curve, document.clips[curve.clip].clip.name)
            kept[key] = (curve, (label, *_curve_art(curve, theme.CURVE)))
        batch.curves = kept
        batch.upload()
        if len(missing) <= 16:
            del self._wanted[batch]

    def _label(self, curve: Curve, name: str) -> Array:
        """The clip's name, clear of the curve's middle, on its upper side or else to its right."""
        at, (dx, dy) = curve.at(0.5)
        out_x, out_y = (dy, -dx) if dx > 0 else (-dy, dx)
        width = min(self._letters.width(name, TEXT) + 1, LABEL_WIDTH)
        quads = self._letters.set(
            name, (-width / 2, -12, width, 24), Style(TEXT, theme.NOTE)
        ).copy()
        beside = clamp(out_x * 4, -1, 1) * width / 2
        quads[..., ink.OFFSET] += (beside + out_x * 16, out_y * 30)
        quads[..., ink.ANCHOR] = at
        return quads

    def _live_marks(self, studio: Studio) -> Iterator[Array]:
        tool, curves = studio.canvas, studio.workspace.document.curves
        if tool.mode == "erase" and tool.hover:
            yield from _curve_art(curves[tool.hover.curve], theme.PLAYHEAD)
        if tool.stroke is not None:
            yield from _curve_art(Curve(0, tool.stroke, 0, 0), theme.CURVE)
        if tool.lit is not None:
            tip = curves[tool.lit].at(1.0)
            yield ink.arrowhead(*tip, 1.75 * ARROW, 0, theme.NOTE)
            yield ink.arrowhead(*tip, 1.45 * ARROW, 0, theme.SELECTION)
        if playhead := tool.playhead:
            at, direction = curves[playhead.curve].at(playhead.share)
            yield ink.bar(at, direction, (3, 19), theme.PLAYHEAD)


def _curve_art(curve: Curve, colour: Colour) -> tuple[Array, Array]:
    """Its line, and its two ends, which go above every line so that joins stay clear."""
    start = ink.bar(curve.at(0.0)[0], (1, 0), (1.5 * HALF_WIDTH, 1.5 * HALF_WIDTH), colour)
    ends = np.concatenate([start, ink.arrowhead(*curve.at(1.0), ARROW, 0, colour)])
    return ink.ribbon(curve.points, HALF_WIDTH, HALO, colour), ends
