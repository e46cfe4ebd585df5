"""A glTF file's JSON and the bytes that it refers to, checked as they are asked for."""

import base64
import binascii
import contextlib
import json
import struct
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import numpy as np

from vrcanvas import files, writing
from vrcanvas.errors import reason
from vrcanvas.formats.gltf.limits import MAX_BYTES, MAX_ZEROS
from vrcanvas.kernels import Array

JSON_CHUNK, BINARY_CHUNK = 0x4E4F534A, 0x004E4942
COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}

Json = dict[str, Any]


class GltfError(Exception):
    """Its text names the part of the file that is wrong."""

    def __init__(self, problem: str, remedy: str = "") -> None:
        super().__init__(problem)
        self.remedy = remedy


def _chunks(data: bytes) -> dict[int, memoryview]:
    chunks: dict[int, memoryview] = {}
    at = 12
    if len(data) < 20 or struct.unpack_from("<I", data, 4)[0] != 2:
        raise GltfError("it is cut short, or is not glTF 2.0")
    while at + 8 <= len(data):
        size, kind = struct.unpack_from("<II", data, at)
        if at + 8 + size > len(data):
            raise GltfError("it is cut short")
        chunks.setdefault(kind, memoryview(data)[at + 8 : at + 8 + size])
        at += 8 + size
    return chunks


class Asset:
    """A glTF file in memory."""

    def __init__(self, data: bytes, folder: Path | None = None) -> None:
        """`folder` is where it may find other files."""
        self._folder, self._binary = folder, None
        self._buffers: dict[int, bytes | memoryview] = {}
        self._accessors: dict[int, Array] = {}
        if data[:4] == b"glTF":
            chunks = _chunks(data)
            data, self._binary = bytes(chunks.get(JSON_CHUNK, b"")), chunks.get(BINARY_CHUNK)
        try:
            self.json: Json = json.loads(files.decode(data).rstrip("\0"))
        except json.JSONDecodeError as error:
            raise GltfError(f"line {error.lineno}: it is not glTF ({error.msg})") from None
        if not isinstance(self.json, dict) or not str(
            self.json.get("asset", {}).get("version")
        ).startswith("2"):
            raise GltfError("it is not glTF 2.0")

    def all(self, kind: str) -> list[Json]:
        return self.json.get(kind, [])

    def item(self, kind: str, index: Any) -> Json:
        if type(index) is not int or not 0 <= index < len(self.all(kind)):
            raise GltfError(f"it refers to {kind}[{index}], which is not there")
        return self.all(kind)[index]

    def _fetch(self, uri: str, what: str) -> bytes:
        if uri.startswith("data:"):
            try:
                return base64.b64decode(uri.partition(",")[2])
            except binascii.Error:
                raise GltfError(f"the data of {what} is not base64") from None
        name = unquote(uri).replace("\\", "/")
        outside = GltfError(f"{what} is at '{uri[:200]}', which is outside the file's folder")
        if self._folder is None or ":" in name or name.startswith("/") or "\0" in name:
            raise outside
        path = (self._folder / name).resolve()
        if not path.is_relative_to(self._folder.resolve()):
            raise outside
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            raise FileNotFoundError(f"{what}, '{name}', is missing")
        writing.note_input(path)
        try:
            return path.read_bytes()
        except OSError as error:
            raise FileNotFoundError(f"{what}, '{name}', cannot be read ({reason(error)})") from None

    def view(self, index: int) -> memoryview:
        return self.part_of_buffer(self.item("bufferViews", index), f"buffer view {index}")

    def add_buffer(self, data: memoryview) -> Json:
        """Returns the fields with which a buffer view holds all of it."""
        self._buffers[number := len(self.all("buffers"))] = data
        self.json.setdefault("buffers", []).append({"byteLength": len(data)})
        return {"buffer": number, "byteOffset": 0, "byteLength": len(data)}

    def part_of_buffer(self, view: Json, what: str) -> memoryview:
        number, start = view["buffer"], view.get("byteOffset", 0)
        if number not in self._buffers:
            uri = self.item("buffers", number).get("uri")
            if uri is None and self._binary is None:
                raise GltfError(f"buffer {number} has no data")
            try:
                self._buffers[number] = (
                    self._fetch(uri, f"buffer {number}") if uri else self._binary or b""
                )
            except FileNotFoundError as error:
                raise GltfError(str(error)) from None
        if not 0 <= start <= start + view["byteLength"] <= len(self._buffers[number]):
            raise GltfError(f"{what} runs out of range of buffer {number}")
        return memoryview(self._buffers[number])[start : start + view["byteLength"]]

    def image(self, index: int) -> bytes:
        """Raises FileNotFoundError if its file is missing."""
        image = self.item("images", index)
        if "bufferView" in image:
            return bytes(self.view(image["bufferView"]))
        what = f"texture image {index}"
        try:
            return self._fetch(image["uri"], what)
        except (FileNotFoundError, GltfError):
            # Exporters leave the paths of their own machines, and Windows ignores letter case.
            if found := self._namesake(unquote(image["uri"][:4096]).replace("\\", "/")):
                return self._fetch(quote(found), what)
            raise

    def _namesake(self, path: str) -> str | None:
        """A file of that name in any case, beside the asset or in a folder named as its own was."""
        *folders, name = path.casefold().split("/")
        wanted = {"textures", *folders[-1:]}
        with contextlib.suppress(OSError):
            beside = sorted(self._folder.iterdir()) if self._folder else []
            inner = [each for each in beside if each.name.casefold() in wanted and each.is_dir()]
            for each in (*(file for folder in inner for file in sorted(folder.iterdir())), *beside):
                if self._folder and each.name.casefold() == name:
                    return each.relative_to(self._folder).as_posix()
        return None

    def _block(self, index: int, place: Json, kind: str, count: int, width: int) -> Array:
        data, size = self.view(place["bufferView"]), np.dtype(kind).itemsize
        stride = self.item("bufferViews", place["bufferView"]).get("byteStride") or size * width
        start = place.get("byteOffset", 0)
        end = start + stride * (count - 1) + size * width
        if start < 0 or stride < size * width or end > len(data):
            raise GltfError(f"accessor {index} runs out of range of its buffer view")
        return np.ndarray((count, width), kind, data, start, (stride, size))

    def shape(self, index: int) -> tuple[int, int]:
        """An accessor's count and width."""
        accessor = self.item("accessors", index)
        count, width = accessor["count"], WIDTHS[accessor["type"]]
        if not 0 < count * width <= (MAX_BYTES if "bufferView" in accessor else MAX_ZEROS):
            raise GltfError(f"accessor {index} has a count of {count}, which is out of range")
        return count, width

    def stored(self, index: int) -> Array:
        """An accessor (count, width) as its buffer view has it, before any sparse values."""
        accessor = self.item("accessors", index)
        kind = COMPONENTS[accessor["componentType"]]
        if "bufferView" not in accessor:
            return np.zeros(self.shape(index), kind)
        return self._block(index, accessor, kind, *self.shape(index))

    def replacements(self, index: int) -> tuple[Array, Array]:
        """The rows (n,) that a sparse accessor replaces, and their values (n, width)."""
        accessor, (count, width) = self.item("accessors", index), self.shape(index)
        sparse, kind = accessor["sparse"], COMPONENTS[accessor["componentType"]]
        row_kind = COMPONENTS[sparse["indices"]["componentType"]]
        rows = self._block(index, sparse["indices"], row_kind, sparse["count"], 1)[:, 0]
        if rows.max() >= count:
            raise GltfError(f"a sparse index of accessor {index} is out of range")
        return rows, self._block(index, sparse["values"], kind, sparse["count"], width)

    def raw(self, index: int) -> Array:
        """An accessor (count, width) in its own type."""
        accessor = self.item("accessors", index)
        if index in self._accessors:
            return self._accessors[index]
        values = self.stored(index)
        if "sparse" in accessor:
            values, (rows, replacements) = values.copy(), self.replacements(index)
            values[rows] = replacements
        if values.dtype.kind == "f" and not np.isfinite(values).all():
            raise GltfError(f"accessor {index} holds NaN or infinity")
        if not values.flags.owndata:  # a view costs no memory to keep; a sparse one filled in does
            self._accessors[index] = values
        return values

    def numbers(self, index: int) -> Array:
        """An accessor as float32, scaled if it is normalised."""
        values = self.raw(index)
        if self.item("accessors", index).get("normalized") and values.dtype.kind != "f":
            return np.maximum(values / np.iinfo(values.dtype).max, -1).astype(np.float32)
        return values.astype(np.float32)
