"""The tree of named elements that both forms of FBX hold."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from vrcanvas.formats.fbx.limits import LARGEST_NUMBER, FbxError
from vrcanvas.kernels import Array


class Element(ABC):
    """A name, some values and more elements. Each part is decoded only when it is asked for."""

    __slots__ = ("name",)
    name: str

    @abstractmethod
    def values(self) -> list[Any]:
        """Numbers and strings. An object's name is spelt `Class::name` in both forms."""

    @abstractmethod
    def children(self) -> Sequence[Element]: ...

    @abstractmethod
    def array(self, kind: type) -> Array:
        """Its values as one flat array of `float` or `int`, though it may be of a narrower type."""

    @abstractmethod
    def stored(self) -> bytes | str:
        """Its values undecoded, which are equal only if the values are."""

    def rows(self) -> list[list[Any]]:
        """The values of each child. They may be shared, and must not be changed."""
        return [child.values() for child in self.children()]

    @abstractmethod
    def float_bits(self) -> Array:
        """Its values as float32, some of which hold packed integers and are no numbers."""

    @abstractmethod
    def content(self) -> bytes:
        """Its values as an embedded file."""

    def find(self, name: str) -> Element | None:
        for child in self.children():
            if child.name == name:
                return child
        return None

    def all(self, name: str) -> list[Element]:
        return [child for child in self.children() if child.name == name]

    def within(self, name: str) -> Sequence[Element]:
        """The children of a child, if it is there."""
        child = self.find(name)
        return child.children() if child else ()

    def value(self, name: str, default: Any = None) -> Any:
        """The first value of a child."""
        child = self.find(name)
        return next(iter(child.values()), default) if child else default

    def integers(self, name: str) -> Array:
        """A child's array, which is empty if there is no such child."""
        child = self.find(name)
        return child.array(int).astype(np.int64, copy=False) if child else np.zeros(0, np.int64)

    def numbers(self, name: str, width: int = 1) -> Array:
        """A child's array (rows, width), which must be finite."""
        child = self.find(name)
        values = child.array(float) if child else np.zeros(0)
        if not np.abs(values).max(initial=0) < LARGEST_NUMBER:
            raise FbxError(f"its array {name} holds NaN, infinity or a number near it")
        if len(values) % width:
            raise FbxError(f"its array {name} has {len(values)} numbers, not rows of {width}")
        return values.reshape(-1, width)
