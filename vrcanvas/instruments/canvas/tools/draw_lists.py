"""Keeps a draw list up to date, a few drawings in each frame."""

import itertools
from collections.abc import Callable, Mapping
from typing import Any

from vrcanvas.engine.drawing import DrawList, InkLayer, Layered

_REVISIONS = itertools.count(1)  # shared, so that a renderer cannot mistake one list for another


class DrawListKeeper:
    """Draws again whatever has a new *look*, which is all that its drawing follows from."""

    def __init__(
        self, layers: tuple[InkLayer, ...], draw: Callable[[Any], Layered], most: int = 1
    ) -> None:
        """`most` is how many are drawn in one frame."""
        self._draw, self._most = draw, most
        self._list = DrawList(layers)
        self._looks: dict[int, Any] = {}
        self._stale: set[int] = set()

    @property
    def complete(self) -> bool:
        return not self._stale

    def show(self, looks: dict[int, Any]) -> None:
        """These, and no others."""
        old, self._looks = self._looks, looks
        if looks != old:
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

    def next_list(self) -> DrawList:
        """Call once a frame. Lists that were given before stay as they were."""
        if self._stale:
            old, keys = self._list, sorted(self._stale)[: self._most]
            self._stale.difference_update(keys)
            drawings = dict(old.drawings)
            for key in keys:
                if key in self._looks:
                    drawings[key] = self._draw(self._looks[key])
                else:
                    drawings.pop(key, None)
            self._list = DrawList(old.layers, drawings, next(_REVISIONS), old.revision, keys)
        return self._list
