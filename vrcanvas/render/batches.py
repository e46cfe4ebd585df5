"""Many small drawings in few draw calls, with little to rebuild after an edit."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from vrcanvas.kernels import Array
from vrcanvas.render import ink, nodes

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
    """A *look* is whatever decides a drawing. `draw` turns one into quads for each layer."""

    def __init__(
        self, layers: Sequence[tuple[Any, int]], draw: Callable[[Any], Sequence[Array]], most: int
    ) -> None:
        """A layer is a parent and the first of two drawing orders. `most` is for one frame."""
        self._layers, self._draw, self._most = layers, draw, most
        self._looks: dict[int, Any] = {}
        self._last: _Batch | None = None
        self._homes: dict[int, _Batch] = {}
        # What is redrawn moves to this small batch for a while, as a drag will redraw it again.
        self._busy = _Batch([(parent, order + 1) for parent, order in layers])
        self._stale: set[int] = set()

    @property
    def complete(self) -> bool:
        return not self._stale

    def show(self, looks: dict[int, Any]) -> None:
        old, self._looks = self._looks, looks
        self._stale.update([key for key, look in looks.items() if old.get(key) != look])
        self._stale.update(old.keys() - looks.keys())

    def change(self, looks: Mapping[int, Any]) -> None:
        """Only these; a look of None is gone."""
        for key, look in looks.items():
            if self._looks.get(key) != look:
                self._stale.add(key)
                if look is None:
                    del self._looks[key]
                else:
                    self._looks[key] = look

    def work(self) -> None:
        touched, busy = set(), self._busy
        for key in sorted(self._stale)[: self._most] if self._stale else ():
            self._stale.remove(key)
            home = self._homes.get(key)
            touched.add(busy if busy.drawings.pop(key, None) else home)
            if key not in self._looks:
                if home:
                    del home.drawings[key], self._homes[key]
            elif home:
                home.drawings[key], busy.drawings[key] = None, self._draw(self._looks[key])
                touched.add(busy)
            else:
                self._homes[key] = home = self._with_room()
                home.drawings[key] = self._draw(self._looks[key])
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
