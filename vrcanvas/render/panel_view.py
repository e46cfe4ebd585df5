"""The board in the room: its widgets, and the sheet between them and the overlay."""

import functools
import math
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from panda3d import core as p3d

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.overlay import Caption, Overlay
from vrcanvas.engine.panels import MOST_WINDOWS, Rect, Widget
from vrcanvas.engine.viewpoint import Viewpoint
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.render import ink, nodes, theme, widget_art
from vrcanvas.render.canvas_view import CanvasView
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.lettering import Lettering
from vrcanvas.render.monitor import Monitor
from vrcanvas.render.window_view import WindowView

CAPTIONS, WIDGETS, SHEET, WINDOWS, OVERLAY, LABELS = 7, 10, 11, 30, 39, 41  # drawing order
CAPTION_SIZE = {False: 0.00052, True: 0.00106}  # of a millimetre, for each metre away; by VR
_CHANGING = {"readout", "hint", "meter"}  # kinds that are uploaded apart from the rest


class _Layer:
    """Widgets as one piece of geometry, rebuilt only when they change."""

    def __init__(self, parent: Any, order: int, letters: Lettering) -> None:
        self._quads = nodes.LiveQuads(nodes.attach(parent, "widgets", order=order), ink.LAYOUT)
        self._widgets: list[Widget] = []
        self._draw = functools.lru_cache(maxsize=256)(lambda w: widget_art.draw(w, letters))

    def show(self, widgets: list[Widget]) -> None:
        if widgets != self._widgets:
            self._widgets = widgets
            self._quads.show(ink.joined([self._draw(widget) for widget in widgets]))


class _Captions:
    """Words in the room face the user, and look the same size however far away they are."""

    def __init__(self, parent: Any, order: int, letters: Lettering) -> None:
        self._parent, self._order, self._letters = parent, order, letters
        self._slots: list[tuple[Any, _Layer]] = []

    def show(self, captions: Sequence[Caption], viewpoint: Viewpoint) -> None:
        head, in_vr = viewpoint.head, viewpoint.in_vr
        while len(self._slots) < len(captions):
            node = self._parent.attach_new_node("caption")
            node.set_depth_test(False)
            self._slots.append((node, _Layer(node, self._order, self._letters)))
        for (node, layer), caption in zip_longest(self._slots, captions):
            layer.show([Widget("tag", Rect(0, 0, 0, 0), caption.text)] if caption else [])
            if caption:
                way = space.subtract(caption.at, head.position)
                facing = space.looking(way) if in_vr else head.rotation
                turn = space.multiply(facing, space.about(space.RIGHT, math.pi / 2))
                size = math.hypot(*way) * CAPTION_SIZE[in_vr]
                nodes.place(node, Placement(caption.at, turn, size))


class PanelView:
    """Draws the board: its widgets, its sheet and their captions."""

    def __init__(self, graphics: Graphics, parent: Any) -> None:
        letters = Lettering()
        self._inked = parent.attach_new_node("ink")
        self._root = root = self._inked.attach_new_node("panel")
        self._placed: object = None
        self._captions = _Captions(self._inked, CAPTIONS, letters)
        self._labels = _Captions(self._inked, LABELS, letters)  # a controller's, over the board
        self._inked.hide(nodes.STAGE_MASK)
        self._inked.set_shader(nodes.shader("ink", "ink"))
        self._inked.set_shader_inputs(
            glyphs=letters.texture,
            grid=p3d.LVecBase4(0, 0, 1, 0),
            paper=p3d.LVecBase3(*theme.PAPER[:3]),
            viewport=p3d.LVecBase4(0, 0, 1, 1),
            clip=p3d.LVecBase4(-1e6, -1e6, 1e6, 1e6),
        )
        self._widgets, self._overlay = (
            _Layer(root, WIDGETS, letters),
            _Layer(root, OVERLAY, letters),
        )
        self._canvas = CanvasView(root, SHEET, letters)
        orders = range(WINDOWS, WINDOWS + 2 * MOST_WINDOWS, 2)  # each picture, then its frame
        self._windows = WindowView(graphics, root, orders)
        self._monitor = Monitor(graphics, root, OVERLAY - 1)
        self._frames = [_Layer(root, order + 1, letters) for order in orders]
        self._framed: list[Widget] = []

    def update(self, frame: Frame, wardrobe: Wardrobe, overlay: Overlay) -> None:
        panel = overlay.panel
        if (placed := (panel.placement, panel.width, panel.height)) != self._placed:
            self._placed = placed
            corner = Placement((-panel.width / 2000, panel.height / 2000, 0.0), scale=0.001)
            nodes.place(self._root, panel.placement.carrying(corner))
        steady: list[Widget] = []
        changing: list[Widget] = []
        for widget in panel.widgets:
            (changing if widget.kind in _CHANGING else steady).append(widget)
        self._widgets.show(steady)
        self._overlay.show(changing + panel.overlay)
        self._canvas.update(panel.sheet, overlay.canvas)
        self._windows.update(overlay.canvas.windows)
        self._monitor.update(frame, wardrobe, overlay.monitor, panel.monitor)
        if panel.frames != self._framed:
            self._framed = panel.frames
            for index, layer in enumerate(self._frames):
                layer.show(panel.frames[index : index + 1])
        self._captions.show(overlay.captions, overlay.viewpoint)
        self._labels.show(overlay.labels, overlay.viewpoint)
