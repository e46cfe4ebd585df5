"""Words that float in the room."""

import functools
import math
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine.overlay import Caption
from vrcanvas.engine.panels import SHEET_TEXT
from vrcanvas.engine.viewpoint import Viewpoint
from vrcanvas.kernels import Array
from vrcanvas.render import ink, nodes, theme
from vrcanvas.render.lettering import Lettering, Style

SIZE = {False: 0.00062, True: 0.00106}  # of a millimetre, for each metre away; by VR


class CaptionsView:
    """They face the user, and look the same size however far away they are."""

    def __init__(self, parent: Any, order: int, letters: Lettering) -> None:
        self._parent, self._order, self._letters = parent, order, letters
        self._slots: list[tuple[Any, nodes.LiveQuads]] = []
        self._shown: dict[int, str] = {}  # the words in each slot
        self._tag = functools.lru_cache(maxsize=256)(self._draw)

    def _draw(self, text: str) -> Array:
        half = self._letters.width(text, SHEET_TEXT) / 2 + 8
        rect, style = (-half, -15, 2 * half, 30), Style(SHEET_TEXT, theme.TEXT, 0.5)
        return ink.joined([ink.box(rect, theme.TAG, 8), self._letters.set(text, rect, style)])

    def show(self, captions: Sequence[Caption], viewpoint: Viewpoint) -> None:
        head, in_vr = viewpoint.head, viewpoint.in_vr
        while len(self._slots) < len(captions):
            node = nodes.attach(self._parent, "caption", order=self._order)
            node.set_depth_test(False)
            self._slots.append((node, nodes.LiveQuads(node, ink.LAYOUT)))
        for slot, ((node, quads), caption) in enumerate(zip_longest(self._slots, captions)):
            if (text := caption.text if caption else "") != self._shown.get(slot):
                self._shown[slot] = text
                quads.show(self._tag(text) if text else ink.NOTHING)
            if caption:
                way = space.subtract(caption.at, head.position)
                facing = space.looking(way) if in_vr else head.rotation
                turn = space.multiply(facing, space.about(space.RIGHT, math.pi / 2))
                nodes.place(node, Placement(caption.at, turn, math.hypot(*way) * SIZE[in_vr]))
