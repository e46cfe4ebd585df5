"""Which small pictures are in the panels' texture, and where."""

from collections.abc import Hashable, Mapping

from vrcanvas.engine.panels import THUMBNAILS_ACROSS
from vrcanvas.kernels import Array

SLOTS = THUMBNAILS_ACROSS**2


class ThumbnailSlots:
    """Gives each picture a slot. The one that was shown longest ago makes room."""

    def __init__(self) -> None:
        self.pixels: Mapping[int, Array] = {}  # by slot; another object after each change
        self._slots: dict[Hashable, int] = {}  # the latest shown comes last

    def slot_of(self, key: Hashable, pixels: Array) -> int:
        slot = self._slots.pop(key, None)
        if slot is None:
            is_full = len(self._slots) == SLOTS
            slot = self._slots.pop(next(iter(self._slots))) if is_full else len(self._slots)
        self._slots[key] = slot
        if self.pixels.get(slot) is not pixels:
            self.pixels = {**self.pixels, slot: pixels}
        return slot
