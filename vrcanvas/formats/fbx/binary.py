"""Binary FBX. Each element states where it ends, so those that we have no use for are skipped."""

from __future__ import annotations

import struct
import zlib
from typing import Any

import numpy as np

from vrcanvas import files
from vrcanvas.formats.fbx import limits
from vrcanvas.formats.fbx.elements import Element
from vrcanvas.formats.fbx.limits import Allowance, FbxError
from vrcanvas.kernels import Array

SIGNATURE = b"Kaydara FBX Binary"
_MAGIC = SIGNATURE + b"  \0\x1a"
_FILE_HEADER = struct.Struct(f"<{len(_MAGIC)}s?I")  # the magic, whether big-endian, the version
_WIDE_FROM = 7500  # the version from which offsets have 64 bits
_LENGTH = struct.Struct("<I")
_STRING_HEADER = 1 + _LENGTH.size
_ARRAY_HEADER = struct.Struct("<III")  # count, whether it is deflated, stored bytes
# By the letter that comes before a value.
_SCALARS = {
    ord(letter): struct.Struct(f"<{code}")
    for letter, code in zip("BCZYILFD", "BBbhiqfd", strict=True)
}
_ARRAYS = {
    ord(letter): np.dtype(kind)
    for letter, kind in zip("bcilfd", ("u1", "u1", "<i4", "<i8", "<f4", "<f8"), strict=True)
}
_STRING, _RAW = b"SR"
_NAME_THEN_CLASS = "\0\x01"


class _BinaryFile:
    """The bytes that a file's elements share, and what is left of its limits."""

    def __init__(self, data: bytes, version: int) -> None:
        self.data = data
        # Where an element ends, how many values it has, their bytes, and its name's bytes.
        self.header = struct.Struct("<QQQB" if version >= _WIDE_FROM else "<IIIB")
        self.elements = Allowance(limits.MAX_ELEMENTS, "elements")
        self.inflated = Allowance(limits.MAX_INFLATED_BYTES, "bytes of inflated arrays")
        # What has been decoded, by its bytes, since most names and many properties recur.
        self.strings: dict[bytes, str] = {}
        self.rows: dict[bytes, list[Any]] = {}


def _text(data: bytes) -> str:
    text = data.decode(errors="surrogateescape")
    if not text.isascii():
        text = files.printable(text)
    name, has_class, kind = text.partition(_NAME_THEN_CLASS)
    return f"{kind}::{name}" if has_class else text


class BinaryElement(Element):
    """An element of a binary file: its values lie from `start`, and its children from `middle`."""

    __slots__ = ("_children", "_end", "_file", "_middle", "_start")

    def __init__(self, name: str, file: _BinaryFile, start: int, middle: int, end: int) -> None:
        self.name, self._file = name, file
        self._start, self._middle, self._end = start, middle, end
        self._children: list[Element] | None = None

    def _damaged(self, at: int) -> FbxError:
        return FbxError(f"it is damaged or cut short, in the part that begins at byte {at:,}")

    def _places(self) -> list[tuple[int, int, int, int]]:
        """Of each child: where its name, its values and its children begin, and where it ends."""
        file, at, limit, found = self._file, self._middle, self._end, []
        data, unpack, header_size = file.data, file.header.unpack_from, file.header.size
        for _ in range(file.elements.left + 1):
            if at + header_size > limit:
                break
            end, _, value_bytes, name_bytes = unpack(data, at)
            if end == 0:  # a header of zeros closes the list
                break
            start = at + header_size + name_bytes
            if not start + value_bytes <= end <= limit:
                raise self._damaged(at)
            found.append((at + header_size, start, start + value_bytes, end))
            at = end
        file.elements.spend(len(found))
        return found

    def children(self) -> list[Element]:
        if self._children is None:
            file, data = self._file, self._file.data
            self._children = [
                BinaryElement(data[name:start].decode("latin-1"), file, start, middle, end)
                for name, start, middle, end in self._places()
            ]
        return self._children

    def _decoded(self, at: int, end: int) -> list[Any]:
        data, strings, length_at = self._file.data, self._file.strings, _LENGTH.unpack_from
        found: list[Any] = []
        while at < end:
            letter = data[at]
            if letter == _STRING:
                start = at + _STRING_HEADER
                at = start + length_at(data, at + 1)[0]
                if at > end:
                    break
                if (stored := data[start:at]) not in strings:
                    strings[stored] = _text(stored)
                found.append(strings[stored])
            elif scalar := _SCALARS.get(letter):
                found.append(scalar.unpack_from(data, at + 1)[0])
                at += 1 + scalar.size
            elif letter == _RAW:  # which only `content` reads
                at += _STRING_HEADER + length_at(data, at + 1)[0]
            else:
                break
        if at != end:
            raise self._damaged(min(at, end))
        return found

    def values(self) -> list[Any]:
        return self._decoded(self._start, self._middle)

    def rows(self) -> list[list[Any]]:
        data, known, found = self._file.data, self._file.rows, []
        for _, start, middle, _ in self._places():
            if (stored := data[start:middle]) not in known:
                known[stored] = self._decoded(start, middle)
            found.append(known[stored])
        return found

    def stored(self) -> bytes:
        return self._file.data[self._start : self._middle]

    def array(self, kind: type) -> Array:
        data = self._file.data
        stored_kind = _ARRAYS.get(data[self._start]) if self._start < self._middle else None
        if stored_kind is None:  # version 6 lists the numbers one by one
            return self._listed(kind)
        count, is_deflated, stored = _ARRAY_HEADER.unpack_from(data, self._start + 1)
        start, size = self._start + 1 + _ARRAY_HEADER.size, count * stored_kind.itemsize
        if size > limits.MAX_ARRAY_BYTES:
            problem = f"its array {self.name} is over {limits.MAX_ARRAY_BYTES >> 20} MB, the limit"
            raise FbxError(problem, limits.SMALLER)
        self._file.inflated.spend(size)
        block = data[start : min(start + stored, self._middle)]
        if is_deflated and size:
            try:
                block = zlib.decompressobj().decompress(block, size + 1)
            except zlib.error:
                raise self._damaged(start) from None
        if (size and len(block) != size) or (kind is int and stored_kind.kind == "f"):
            raise self._damaged(start)
        return np.frombuffer(block, stored_kind, count)

    def _listed(self, kind: type) -> Array:
        block = self.stored()
        scalar = _SCALARS.get(block[0]) if block else None
        if scalar and len(block) % (1 + scalar.size) == 0:
            rows = np.frombuffer(block, [("letter", "u1"), ("value", scalar.format)])
            if (rows["letter"] == block[0]).all():
                return rows["value"].astype(kind)
        return np.array(self.values(), kind)

    def float_bits(self) -> Array:
        return self.array(float).astype("<f4", copy=False)

    def content(self) -> bytes:
        data, at, parts = self._file.data, self._start, []
        while at < self._middle and data[at] in (_STRING, _RAW):
            start = at + _STRING_HEADER
            at = start + _LENGTH.unpack_from(data, at + 1)[0]
            parts.append(data[start : min(at, self._middle)])
        return b"".join(parts)


def parse(data: bytes) -> tuple[Element, int]:
    """The element that holds all the others, and the file's version."""
    if len(data) < _FILE_HEADER.size or not data.startswith(_MAGIC):
        raise FbxError("it is cut short, or was copied as text", "copy or export it again")
    _, is_big_endian, version = _FILE_HEADER.unpack_from(data)
    if is_big_endian:
        raise FbxError("it is big-endian FBX, which vrcanvas does not read", "export it again")
    limits.require_version(version)
    start = _FILE_HEADER.size
    return BinaryElement("the file", _BinaryFile(data, version), start, start, len(data)), version
