"""Put a GLB together."""

import json
import struct
from typing import Any

import numpy as np

from vrcanvas.formats.gltf.asset import BINARY_CHUNK, COMPONENTS, JSON_CHUNK, WIDTHS, Json
from vrcanvas.kernels import Array

VERTICES, INDICES = 34962, 34963
_CODES = {np.dtype(kind): code for code, kind in COMPONENTS.items()}
_TYPES = {width: name for name, width in WIDTHS.items()}


class Builder:
    def __init__(self) -> None:
        self.json: Json = {"asset": {"version": "2.0", "generator": "vrcanvas"}}
        self.json |= {"scene": 0, "scenes": [{"nodes": []}]}
        self._blocks: list[bytes] = []
        self._size = 0

    @property
    def roots(self) -> list[int]:
        return self.json["scenes"][0]["nodes"]

    def count(self, kind: str) -> int:
        return len(self.json.get(kind, ()))

    def add(self, kind: str, item: Json) -> int:
        self.json.setdefault(kind, []).append(item)
        return self.count(kind) - 1

    def view(self, data: bytes, **fields: Any) -> int:
        view = {"buffer": 0, "byteOffset": self._size, "byteLength": len(data)} | fields
        self._blocks += [data, b"\0" * (-len(data) % 4)]
        self._size += len(data) + -len(data) % 4
        return self.add("bufferViews", view)

    def accessor(self, values: Array, target: int | None = None, bounded: bool = False) -> int:
        """`values` is (count, width). Numbers that are not whole are stored as float32."""
        values = values.astype("<f4") if values.dtype.kind == "f" else values
        view = self.view(values.tobytes(), **({"target": target} if target else {}))
        accessor = {"bufferView": view, "componentType": _CODES[values.dtype]}
        bounds = (
            {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()}
            if bounded
            else {}
        )
        return self.add(
            "accessors", accessor | {"count": len(values), "type": _TYPES[values.shape[1]]} | bounds
        )

    def glb(self) -> bytes:
        buffers = {"buffers": [{"byteLength": self._size}]} if self._size else {}
        text = json.dumps(self.json | buffers, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        parts = [struct.pack("<II", len(text), JSON_CHUNK), text]
        if self._size:
            parts += [struct.pack("<II", self._size, BINARY_CHUNK), *self._blocks]
        return b"".join([b"glTF", struct.pack("<II", 2, 12 + sum(map(len, parts))), *parts])
