"""The library's pictures: which there are, and which its rows are waiting for."""

import weakref
from collections.abc import Mapping
from typing import NamedTuple

from vrcanvas.engine.act import Act
from vrcanvas.kernels import Array

MOST_KEPT = 600  # of 36 kB each


class _Picture(NamedTuple):
    of: "weakref.ref[Act]"
    pixels: Array | None  # None if the clip is damaged


class Thumbnails:
    """Keeps clips' pictures. It makes none: whatever draws the studio sees to what is `wanted`.

    So they are no part of a step, and a recording replays alike with them and without.
    """

    def __init__(self) -> None:
        self.wanted: dict[int, Act] = {}  # by key: those in view that have no picture yet
        self._pictures: dict[int, _Picture] = {}

    def ask(self, key: int, act: Act) -> Array | None:
        """A clip that has been changed shows its earlier picture meanwhile."""
        picture = self._pictures.get(key)
        if picture is None or picture.of() is not act:
            self.wanted[key] = act
        return picture.pixels if picture else None

    def keep(self, acts: Mapping[int, Act], pictures: list[Array | None]) -> None:
        for (key, act), pixels in zip(acts.items(), pictures, strict=True):
            self.wanted.pop(key, None)
            self._pictures.pop(key, None)
            self._pictures[key] = _Picture(weakref.ref(act), pixels)
        while len(self._pictures) > MOST_KEPT:
            del self._pictures[next(iter(self._pictures))]
