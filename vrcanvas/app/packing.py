"""Pickle values in parts, so that a part that lasts from frame to frame travels only once.

A part also arrives as the same object each time, which is how renderers tell that it is unchanged.
"""

import copyreg
import io
import itertools
import pickle
import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from vrcanvas.app import parcels

Pieces = Sequence[Any]  # buffers that make one pickle, end to end


@dataclass(frozen=True, eq=False)
class Lasting:
    """Stands for a value that never changes, and that later frames may hold too."""

    value: Any
    divide: Callable[[Any], object] | None = None  # gives it with lasting parts of its own


class PackedValue(NamedTuple):
    """A value as numbered pickles, which a process can pass on without loading them."""

    root: int
    parts: Mapping[int, Pieces]  # the root, and all that it refers to


def _part(number: int) -> Any:
    """Pickles name this where a part belongs, and `PartUnpacker` loads the part in its place."""
    raise NotImplementedError


class PartPacker:
    """Packs each frame's values, and remembers the lasting parts of the latest."""

    def __init__(self) -> None:
        self._numbers = itertools.count(secrets.randbits(60))  # a screen outlives its engine
        self._known: dict[int, tuple[object, PackedValue]] = {}  # by the id of what it keeps alive

    def pack(self, *values: object) -> list[PackedValue]:
        packed = [self._pack(value) for value in values]
        used = {number for value in packed for number in value.parts}
        self._known = {key: known for key, known in self._known.items() if known[1].root in used}
        return packed

    def _pack(self, value: object) -> PackedValue:
        parts: dict[int, Pieces] = {}

        def refer(lasting: Lasting) -> tuple[Any, ...]:
            whole, divide = lasting.value, lasting.divide
            if id(whole) not in self._known:
                self._known[id(whole)] = (whole, self._pack(divide(whole) if divide else whole))
            packed = self._known[id(whole)][1]
            parts.update(packed.parts)
            return _part, (packed.root,)

        pieces = parcels.pack(value, {**copyreg.dispatch_table, Lasting: refer})
        number = next(self._numbers)
        parts[number] = [pickle.PickleBuffer(piece) for piece in pieces]
        return PackedValue(number, parts)


class _PartReader(pickle.Unpickler):
    def __init__(self, pieces: Pieces, load_part: Callable[[int], Any]) -> None:
        super().__init__(io.BytesIO(b"".join(pieces)))
        self._load_part = load_part

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (__name__, _part.__name__):
            return self._load_part
        return super().find_class(module, name)


class PartUnpacker:
    """Loads packed values, and keeps the parts of the latest for the next."""

    def __init__(self) -> None:
        self._parts: Mapping[int, Pieces] = {}
        self._loaded: dict[int, Any] = {}

    def unpack(self, packed: PackedValue) -> Any:
        self._parts = parts = packed.parts
        self._loaded = {number: part for number, part in self._loaded.items() if number in parts}
        return self._load(packed.root)

    def _load(self, number: int) -> Any:
        if number not in self._loaded:
            self._loaded[number] = _PartReader(self._parts[number], self._load).load()
        return self._loaded[number]
