"""The words beside the sheet's lines, each wherever there is room for it just now."""

import functools
import itertools
import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from vrcanvas.engine.drawing import (
    DrawList,
    InkArrow,
    InkBox,
    InkDots,
    InkLabel,
    InkLayer,
    InkLine,
    InkShape,
    Sticker,
)
from vrcanvas.engine.overlay import CanvasPicture
from vrcanvas.engine.panels import SHEET_TEXT, Rect
from vrcanvas.kernels import Array
from vrcanvas.render import ink, label_search, theme
from vrcanvas.render.label_search import HALF_HEIGHT, LEFT_OUT, LENGTH, PAN_SLACK, SLACK
from vrcanvas.render.lettering import Lettering, Style
from vrcanvas.render.shapes import Inker

WIDEST = (300.0, 180.0, 110.0)  # millimetres, of each of a label's lengths
PADDING = 3.0  # millimetres of paper at each end of the words
SMALLEST = 0.75  # of their full size, below which words could not be read
# Below the first zoom only lines this many millimetres long are labelled; below the second, none.
SPARSE_ZOOM, LONG, FARTHEST_ZOOM = 0.6, 90.0, 0.2
# Millimetres round the paper from which a drawing can spread onto it, as a note does to its right.
_AROUND = np.array([-340.0, -340.0, 120.0, 120.0])
_AVOIDED = {InkLayer.SCRIBBLES, InkLayer.LINES, InkLayer.ENDS, InkLayer.POSES}
_BACKING = (*theme.PAPER[:3], 0.85)  # keeps a label legible where it has to cross a line
_UNPLACED = [0.0, 0.0, 0.0, LEFT_OUT]
_NOWHERE = (math.inf, math.inf, -math.inf, -math.inf)


def scale_of(canvas: CanvasPicture) -> float:
    """Of labels, as a share of their full size."""
    return max(canvas.sign_scale, SMALLEST)


class _Footprint(NamedTuple):
    """What one drawing brings to the search for places."""

    lines: list[Array]
    solids: Array  # (n, 6): a point of the canvas, and a rectangle about it at full size
    labels: list[tuple[InkLabel, int, float]]  # each with its line's index here, and its length


class _Footprints:
    """Those of one draw list's drawings, and which of them are near a part of the canvas."""

    def __init__(self, inker: Inker) -> None:
        self._inker, self._list = inker, DrawList(())
        self.all: dict[int, _Footprint] = {}
        self._rows: dict[int, int] = {}  # by key, in the two arrays below
        self._keys, self._boxes = np.zeros(0, int), np.zeros((0, 4))

    def follow(self, draw_list: DrawList) -> set[int]:
        """Returns the keys that have changed."""
        changed, self._list = set(draw_list.changed_from(self._list)), draw_list
        for key in changed:
            if key not in self._rows:
                self._add_row(key)
            self.all.pop(key, None)
            self._boxes[self._rows[key]] = _NOWHERE
            if (layers := draw_list.drawings.get(key)) is not None:
                both = zip(draw_list.layers, layers, strict=True)
                shapes = (shape for layer, part in both if layer in _AVOIDED for shape in part)
                self.all[key] = footprint = self._footprint(shapes)
                points = np.concatenate([*footprint.lines, footprint.solids[:, :2]])
                if len(points):
                    self._boxes[self._rows[key]] = (*points.min(axis=0), *points.max(axis=0))
        return changed

    def _add_row(self, key: int) -> None:
        self._rows[key] = row = len(self._rows)
        if row == len(self._keys):
            self._keys = np.append(self._keys, np.zeros(row + 1, int))
            self._boxes = np.concatenate([self._boxes, [_NOWHERE] * (row + 1)])
        self._keys[row] = key

    def _footprint(self, shapes: Iterable[InkShape]) -> _Footprint:
        lines: list[Array] = []
        solids, labels = [], []
        for shape in shapes:
            match shape:
                case InkLine(points):
                    length = math.dist(*points[:2].tolist()) * (len(points) - 1)
                    labels += [(label, len(lines), length) for label in shape.labels]
                    lines.append(points)
                case InkDots(points, tint="region"):
                    lines.append(points)
                case InkBox(at, (size, _)) | InkArrow(at, _, size):
                    solids.append((*at, -size, -size, size, size))
                case Sticker(at, parts, (x, y)):
                    left, top, right, bottom = self._inker.extent(parts)
                    solids.append((*at, x + left, y + top, x + right, y + bottom))
        return _Footprint(lines, np.array(solids, float).reshape(-1, 6), labels)

    def within(self, left: float, top: float, right: float, bottom: float) -> list[int]:
        boxes = self._boxes
        is_near = (boxes[:, 0] < right) & (boxes[:, 1] < bottom)
        return sorted(self._keys[is_near & (boxes[:, 2] > left) & (boxes[:, 3] > top)].tolist())


class LabelPlacer:
    """Keeps labels on the paper and off each other. It works only when something has moved."""

    def __init__(self, letters: Lettering, inker: Inker) -> None:
        self._letters, self._inker = letters, inker
        self._worded = functools.lru_cache(maxsize=1024)(self._word)
        self._footprints: dict[str, _Footprints] = {}  # by the name of their list
        self._seen: object = None
        self._near: list[tuple[str, int]] = []  # the drawings that the arrays below are of
        self._points, self._ends, self._solids = np.zeros((0, 2)), np.zeros(0, int), np.zeros(0)
        self._labels, self._places, self._lengths = np.zeros(0), np.zeros((0, 4)), np.zeros(0)
        self._names: list[tuple[str, int, int]] = []  # of each label: its drawing, and its index
        self._words: list[list[Array]] = []  # each one's quads, at each of its lengths
        self._hung: Array | None = None
        self.quads = ink.NOTHING  # the same array for as long as no label changes its place

    def _word(self, text: str, tint: str) -> tuple[list[float], list[Array]]:
        """Its width and its quads about the origin, at each length."""
        whole, widths, quads = self._letters.width(text, SHEET_TEXT) + 1, [], []
        for index, widest in enumerate(WIDEST):
            width = min(whole, widest)
            rect = Rect(-width / 2, -HALF_HEIGHT, width, 2 * HALF_HEIGHT)
            letters = self._letters.set(text, rect, Style(SHEET_TEXT, theme.INKS[tint], 0.5))
            backing = ink.box(rect.inset(-PADDING, 0), _BACKING, 6)
            widths.append(width + 2 * PADDING if index == 0 or whole > widest else 0.0)
            quads.append(ink.pinned(ink.joined([backing, letters]), (0.0, 0.0)))
        return widths, quads

    def update(self, sheet: Rect, canvas: CanvasPicture) -> None:
        lists = {name: each for name, each in canvas.lists.items() if _AVOIDED & {*each.layers}}
        windows = [frame.rect for frame in canvas.frames]
        seen = (sheet, canvas.pan, canvas.zoom, windows, [each.revision for each in lists.values()])
        if seen == self._seen:
            return
        self._seen, (x, y), zoom = seen, canvas.pan, canvas.zoom
        paper = np.array([sheet.x - x, sheet.y - y, sheet.right - x, sheet.bottom - y])
        around = ((paper + _AROUND) / zoom).tolist()
        near, is_changed = [], False
        for name, draw_list in lists.items():
            if name not in self._footprints:
                self._footprints[name] = _Footprints(self._inker)
            changed = self._footprints[name].follow(draw_list)
            keys = self._footprints[name].within(*around) if zoom >= FARTHEST_ZOOM else []
            near += [(name, key) for key in keys]
            is_changed = is_changed or not changed.isdisjoint(keys)
        if is_changed or near != self._near:
            self._gather(near)
        covered = [(w.x - x, w.y - y, w.right - x, w.bottom - y, PAN_SLACK) for w in windows]
        self._place(paper, np.array(covered, float).reshape(-1, 5), canvas)

    def _gather(self, near: list[tuple[str, int]]) -> None:
        """Put the drawings near the paper into arrays. Their labels keep their places."""
        were = dict(zip(self._names, self._places.tolist(), strict=True))
        lines, solids, found = [np.zeros((0, 2))], [np.zeros((0, 6))], []
        for name, key in near:
            footprint = self._footprints[name].all[key]
            for index, (label, line, length) in enumerate(footprint.labels):
                found.append((label, len(lines) + line, length, (name, key, index)))
            lines += footprint.lines
            solids.append(footprint.solids)
        found.sort(key=lambda each: each[0].stretch[1] - each[0].stretch[0])  # least choice first
        ends, rows, words = list(itertools.accumulate(map(len, lines))), [], []
        for (text, tint, share, is_above, stretch), line, _, _ in found:
            widths, quads = self._worded(text, tint)
            side = 1 if is_above else -1
            rows.append((ends[line - 1], ends[line], share, side, *stretch, *widths))
            words.append(quads)
        if list(map(id, words)) != list(map(id, self._words)):
            self._hung = None
        self._near, self._words, self._names = near, words, [name for *_, name in found]
        self._points, self._ends = np.concatenate(lines), np.array(ends[1:], int)
        self._solids, self._labels = np.concatenate(solids), np.array(rows, float)
        self._lengths = np.array([length for _, _, length, _ in found])
        self._places = np.array([were.get(name, _UNPLACED) for name in self._names]).reshape(-1, 4)

    def _place(self, paper: Array, windows: Array, canvas: CanvasPicture) -> None:
        zoom, solids = canvas.zoom, self._solids
        is_wanted = self._lengths * zoom >= (LONG if zoom < SPARSE_ZOOM else 0.0)
        self._places[~is_wanted, LENGTH] = LEFT_OUT
        hung = np.zeros((len(is_wanted), 5))  # an anchor, an offset and a length
        if is_wanted.any():
            obstacles = np.full((len(solids), 5), SLACK)
            obstacles[:, :4] = solids[:, (0, 1, 0, 1)] * zoom + solids[:, 2:] * canvas.sign_scale
            obstacles, places = np.concatenate([windows, obstacles]), self._places[is_wanted]
            lines, labels = (self._points * zoom, self._ends), self._labels[is_wanted]
            hung[is_wanted, :4] = label_search.place_labels(
                *lines, obstacles, labels, places, paper, scale_of(canvas)
            ) / (zoom, zoom, 1, 1)
            self._places[is_wanted] = places
        hung[:, 4] = self._places[:, LENGTH]
        if self._hung is None or not np.array_equal(hung, self._hung):
            self._hung, self.quads = hung, self._quads(hung)

    def _quads(self, hung: Array) -> Array:
        lengths = zip(self._words, hung[:, 4].tolist(), strict=True)
        words = [each[int(length)] for each, length in lengths if length != LEFT_OUT]
        if not words:
            return ink.NOTHING
        quads = np.concatenate(words)
        shown = hung[hung[:, 4] != LEFT_OUT].astype(np.float32)
        rows = np.repeat(shown, [len(word) for word in words], axis=0)[:, None]
        quads[..., ink.ANCHOR] = rows[..., :2]
        quads[..., ink.OFFSET] += rows[..., 2:4]
        return quads
