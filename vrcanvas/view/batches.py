"""Many small drawings in few draw calls, with little to rebuild after an edit."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from vrcanvas.kernels import Array
from vrcanvas.view import ink, nodes

BATCH = 48  # drawings in one piece of geometry


class _Batch:
    def __init__(self, layers: Sequence[tuple[Any, int]]) -> None:
        self.drawings: dict[int, Sequence[Array]] = {}
        self.nodes = [nodes.attach(parent, "batch", order=order) for parent, order in layers]

    def upload(self) -> None:
        for index, node in enumerate(self.nodes):
            parts = [self.drawings[key][index] for key in sorted(self.drawings)]
            nodes.replace(node, ink.geom(parts))


class Batches:
    """A *look* is whatever decides a drawing. `draw` turns one into quads for each layer."""

    def __init__(
        self, layers: Sequence[tuple[Any, int]], draw: Callable[[Any], Sequence[Array]], most: int
    ) -> None:
        """Each layer is a parent and a drawing order. At `most` so many are drawn in one frame."""
        self._layers, self._draw, self._most = layers, draw, most
        self._looks: Mapping[int, Any] = {}
        self._batches: list[_Batch] = []
        self._homes: dict[int, _Batch] = {}
        self._stale: set[int] = set()

    @property
    def complete(self) -> bool:
        return not self._stale

    def show(self, looks: Mapping[int, Any]) -> None:
        old, self._looks = self._looks, looks
        self._stale.update(key for key, look in looks.items() if old.get(key) != look)
        self._stale.update(old.keys() - looks.keys())

    def work(self) -> None:
        touched = set()
        for key in sorted(self._stale)[: self._most] if self._stale else ():
            self._stale.remove(key)
            if key in self._looks:
                batch = self._homes.get(key) or self._homes.setdefault(key, self._with_room())
                batch.drawings[key] = self._draw(self._looks[key])
                touched.add(batch)
            elif key in self._homes:
                del self._homes[key].drawings[key]
                touched.add(self._homes.pop(key))
        for batch in touched:
            batch.upload()

    def _with_room(self) -> _Batch:
        """The last, so that later things lie on top."""
        while len(self._batches) > 1 and not (
            self._batches[-1].drawings or self._batches[-2].drawings
        ):
            for node in self._batches.pop().nodes:
                node.remove_node()
        if not self._batches or len(self._batches[-1].drawings) >= BATCH:
            self._batches.append(_Batch(self._layers))
        return self._batches[-1]
