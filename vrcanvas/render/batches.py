"""Many small drawings in few draw calls, with little to rebuild after an edit."""

from collections.abc import Iterable, Sequence
from typing import Any

from vrcanvas.engine.drawing import DrawList
from vrcanvas.kernels import Array
from vrcanvas.render import ink, nodes
from vrcanvas.render.shapes import Inker

BATCH = 48  # drawings in one piece of geometry
BUSY = 6


class _Batch:
    def __init__(self, layers: Sequence[tuple[Any, int]]) -> None:
        self.drawings: dict[int, Sequence[Array] | None] = {}  # None while one is away
        self.nodes = [nodes.attach(parent, "batch", order=order) for parent, order in layers]

    def upload(self) -> None:
        drawings = [drawing for _, drawing in sorted(self.drawings.items()) if drawing]
        for index, node in enumerate(self.nodes):
            nodes.replace(node, ink.geom([drawing[index] for drawing in drawings]))


class Batches:
    """Keeps one draw list's geometry on the GPU."""

    def __init__(self, layers: Sequence[tuple[Any, int]], inker: Inker) -> None:
        """A layer is a parent and the first of two drawing orders."""
        self._layers, self._inker = layers, inker
        self._shown = DrawList(())
        self._last: _Batch | None = None
        self._homes: dict[int, _Batch] = {}
        # What is redrawn moves to this small batch for a while, as a drag will redraw it again.
        self._busy = _Batch([(parent, order + 1) for parent, order in layers])

    def show(self, draw_list: DrawList) -> None:
        old, self._shown = self._shown, draw_list
        if changed := draw_list.changed_from(old):
            self._redraw(sorted(changed))

    def _redraw(self, keys: Iterable[int]) -> None:
        touched, busy = set(), self._busy
        for key in keys:
            home, layers = self._homes.get(key), self._shown.drawings.get(key)
            touched.add(busy if busy.drawings.pop(key, None) else home)
            if layers is None:
                if home:
                    del home.drawings[key], self._homes[key]
                continue
            quads = [self._inker.quads(shapes) for shapes in layers]
            if home:
                home.drawings[key], busy.drawings[key] = None, quads
                touched.add(busy)
            else:
                self._homes[key] = home = self._with_room()
                home.drawings[key] = quads
                touched.add(home)
        while len(busy.drawings) > BUSY:
            key = next(iter(busy.drawings))
            self._homes[key].drawings[key] = busy.drawings.pop(key)
            touched.add(self._homes[key])
        for batch in filter(None, touched):
            batch.upload()

    def _with_room(self) -> _Batch:
        """The last, so that later things lie on top."""
        if self._last is None or len(self._last.drawings) >= BATCH:
            self._last = _Batch(self._layers)
        return self._last
