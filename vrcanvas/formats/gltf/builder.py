"""Put a GLB together."""

import copy
import hashlib
import json
import struct
from pathlib import Path
from typing import Any

import numpy as np

from vrcanvas.formats.gltf.asset import (
    BINARY_CHUNK,
    COMPONENTS,
    JSON_CHUNK,
    Asset,
    GltfError,
    Json,
)
from vrcanvas.formats.gltf.limits import MAX_BYTES
from vrcanvas.kernels import Array

VERTICES, INDICES = 34962, 34963
_CODES = {np.dtype(kind): code for code, kind in COMPONENTS.items()}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 9: "MAT3", 16: "MAT4"}


def bytes_of(values: Array) -> memoryview:
    """With no copy, unless the array is not contiguous."""
    return np.ascontiguousarray(values).reshape(-1).view(np.uint8).data


def padded_rows(values: Array) -> Array:
    """The bytes (vertices, stride) of an attribute. Each vertex must begin on a multiple of 4."""
    rows = np.ascontiguousarray(values).view(np.uint8)
    return np.pad(rows, ((0, 0), (0, -rows.shape[1] % 4)))


def bounds(values: Array) -> Json:
    return {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()}


def digest(values: Array) -> tuple[Any, ...]:
    """Equal for equal arrays."""
    return values.dtype.char, values.shape, hashlib.sha1(bytes_of(values)).digest()


class Builder:
    """A GLB in the making. It refers to the data that it is given, and copies none of it."""

    def __init__(self) -> None:
        self.json: Json = {"asset": {"version": "2.0", "generator": "vrcanvas"}}
        self.json |= {"scene": 0, "scenes": [{"nodes": []}]}
        self._blocks: list[bytes | memoryview] = []
        self._size = 0
        self._keys: dict[tuple[Any, ...], int] = {}

    @classmethod
    def of(cls, asset: Asset) -> "Builder":
        """Carry on from a GLB that a builder made."""
        builder = cls()
        builder.json = copy.deepcopy(asset.json)
        builder.json.pop("buffers", None)
        builder.json.pop("bufferViews", None)
        builder.copy_views(asset)
        # Where an unknown extension kept a file's keys in its model, they are not stored again.
        for index, accessor in enumerate(asset.all("accessors")):
            if accessor.keys() & {"sparse", "normalized"} or "bufferView" not in accessor:
                continue
            view = asset.item("bufferViews", accessor["bufferView"])
            if not view.keys() & {"target", "byteStride"}:
                builder._keys[digest(asset.stored(index))] = index
        return builder

    @property
    def roots(self) -> list[int]:
        return self.json["scenes"][0]["nodes"]

    def count(self, kind: str) -> int:
        return len(self.json.get(kind, ()))

    def add(self, kind: str, item: Json) -> int:
        self.json.setdefault(kind, []).append(item)
        return self.count(kind) - 1

    def view(self, data: bytes | memoryview, fields: Json | None = None) -> int:
        place = {"buffer": 0, "byteOffset": self._size, "byteLength": len(data)}
        padding = bytes(-len(data) % 4)
        self._blocks += [data, padding]
        self._size += len(data) + len(padding)
        return self.add("bufferViews", (fields or {}) | place)

    def copy_views(self, asset: Asset) -> None:
        for index, view in enumerate(asset.all("bufferViews")):
            self.view(asset.view(index), copy.deepcopy(view))

    def accessor(self, values: Array, target: int | None = None, bounded: bool = False) -> int:
        """`values` is (count, width). Numbers that are not whole are stored as float32."""
        values = values.astype("<f4", copy=False) if values.dtype.kind == "f" else values
        accessor = {
            "bufferView": self.view(bytes_of(values), {"target": target} if target else None),
            "componentType": _CODES[values.dtype],
            "count": len(values),
            "type": _TYPES[values.shape[1]],
        }
        return self.add("accessors", accessor | (bounds(values) if bounded else {}))

    def keys(self, values: Array, bounded: bool = False) -> int:
        """An accessor for an animation's times or values, shared by all that have the same."""
        values = values.astype("<f4", copy=False) if values.dtype.kind == "f" else values
        key = digest(values)
        if key not in self._keys:
            self._keys[key] = self.accessor(values)
        accessor = self.json["accessors"][self._keys[key]]
        if bounded and not accessor.keys() >= {"min", "max"}:
            accessor |= bounds(values)
        return self._keys[key]

    def _parts(self) -> list[bytes | memoryview]:
        buffers = {"buffers": [{"byteLength": self._size}]} if self._size else {}
        text = json.dumps(self.json | buffers, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        length = 20 + len(text) + (8 + self._size if self._size else 0)
        if length > MAX_BYTES:
            raise GltfError("it comes to over 4 GB, which GLB cannot hold", "use fewer clips")
        head = struct.pack("<4s4I", b"glTF", 2, length, len(text), JSON_CHUNK)
        if not self._size:
            return [head, text]
        return [head, text, struct.pack("<II", self._size, BINARY_CHUNK), *self._blocks]

    def glb(self) -> bytes:
        return b"".join(self._parts())

    def write(self, path: Path) -> None:
        """Block by block, so that the whole is never in memory twice."""
        with path.open("wb") as file:
            file.writelines(self._parts())
