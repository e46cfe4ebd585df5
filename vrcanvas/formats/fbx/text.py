"""ASCII FBX. An element's values are kept as text until they are asked for."""

from __future__ import annotations

import base64
import binascii
import io
import re
from typing import Any

import numpy as np

from vrcanvas import files
from vrcanvas.formats.fbx import limits
from vrcanvas.formats.fbx.elements import Element
from vrcanvas.formats.fbx.limits import Allowance, FbxError
from vrcanvas.kernels import Array

_GAP = r"(?:\s++|;[^\r\n]*+)*+"  # space and comments
_ENTRY = re.compile(
    rf"""{_GAP} (?:
        (?P<close> \}} )
      | (?P<name> [\w|-]++ ) [ \t]*+ :
        # Values run on over line breaks and comments, until a name or a brace comes.
        (?P<values> (?: [^"{{}};\r\n]++ | "[^"]*+" | {_GAP} (?! [\w|-]++ [ \t]*+ : ) [^"{{}};]
                      | {_GAP} (?=") )*+ )
        (?: {_GAP} (?P<open> \{{ ) )?
      | (?P<end> \Z )
    )""",
    re.VERBOSE,
)
_VALUE = re.compile(r'"([^"]*)"|([^\s,";]+)|(;[^\r\n]*)')  # a string, a word, or a comment
_COMMENT = re.compile(r";[^\r\n]*")
_LINE_BREAK = re.compile(r"\r\n?|\n")
_VERSION_COMMENT = re.compile(r";\s*FBX (\d)\.(\d)\.(\d)")
_ESCAPES = {"&quot;": '"', "&cr;": "\r", "&lf;": "\n"}
# Microsoft's C library writes these for infinity and NaN: 1.#INF, -1.#IND, -nan(ind).
_NOT_FINITE = re.compile(r"1\.#[A-Z]+\d*|nan\(\w*\)", re.IGNORECASE)


def _line(text: str, at: int) -> int:
    return 1 + len(_LINE_BREAK.findall(text, 0, at))


def _unescaped(string: str) -> str:
    for escape, character in _ESCAPES.items() if "&" in string else ():
        string = string.replace(escape, character)
    return string


def _word(word: str) -> int | float | str:
    """A number, or else a bare letter such as the T of `Shading: T`."""
    try:
        return int(word) if word.lstrip("+-").isdecimal() else float(word)
    except ValueError:
        return word


class TextElement(Element):
    """An element of an ASCII file, whose values lie between two places in the text."""

    __slots__ = ("_end", "_start", "_text", "inner")

    def __init__(self, name: str, text: str, start: int, end: int) -> None:
        self.name, self._text, self._start, self._end = name, text, start, end
        self.inner: list[TextElement] = []

    def _fault(self, problem: str) -> FbxError:
        return FbxError(f"line {_line(self._text, self._start)}: {self.name} {problem}")

    def children(self) -> list[TextElement]:
        return self.inner

    def values(self) -> list[Any]:
        found = _VALUE.findall(self._text, self._start, self._end)
        return [
            _word(word) if word else _unescaped(string)
            for string, word, comment in found
            if not comment
        ]

    def array(self, kind: type) -> Array:
        listing, stated = self._text[self._start : self._end].strip(), None
        if listing.startswith("*"):  # version 7 has `*count { a: numbers }`
            stated = listing[1:].strip()
            listing = "".join(self._text[part._start : part._end] for part in self.inner[:1])
        if ";" in listing:
            listing = _COMMENT.sub("", listing)
        listing = listing.replace("\n", " ").replace("\r", " ").strip(", \t")
        if "#" in listing or "(" in listing:
            listing = _NOT_FINITE.sub("nan", listing)
        try:
            values: Array = np.zeros(0, kind)
            if listing:
                values = np.loadtxt(io.StringIO(listing), kind, None, ",", ndmin=1)
        except ValueError:
            wanted = "whole numbers" if kind is int else "numbers"
            raise self._fault(f"holds something other than {wanted}") from None
        if stated is not None and _word(stated) != len(values):
            raise self._fault(f"has {len(values):,} numbers, and states {stated[:20]}")
        return values

    def stored(self) -> str:
        return self._text[self._start : (self.inner[0] if self.inner else self)._end]

    def float_bits(self) -> Array:
        """From version 7.2 each is written as the integer that has the same bits."""
        values = self.array(float)
        if np.abs(values).max(initial=0) > 2**23 and (values == np.round(values)).all():
            return values.astype(np.int64).astype("<u4").view("<f4")
        return values.astype("<f4")

    def content(self) -> bytes:
        try:
            return b"".join(base64.b64decode(str(part)) for part in self.values())
        except (binascii.Error, ValueError):
            return b""


def _elements(text: str) -> TextElement:
    root = TextElement("the file", text, 0, 0)
    open_lists, at = [root.inner], 0
    allowance = Allowance(limits.MAX_ELEMENTS, "elements")
    while entry := _ENTRY.match(text, at):
        if name := entry["name"]:
            allowance.spend(1)
            element = TextElement(name, text, *entry.span("values"))
            open_lists[-1].append(element)
            if entry["open"]:
                open_lists.append(element.inner)
                if len(open_lists) > limits.MAX_NESTING:
                    problem = f"it is nested over {limits.MAX_NESTING} deep, the limit"
                    raise FbxError(f"line {_line(text, entry.end())}: {problem}")
        elif entry["close"] and len(open_lists) > 1:
            open_lists.pop()
        elif entry["close"]:
            break
        elif len(open_lists) > 1:
            raise FbxError(f"line {_line(text, len(text))}: it is cut short")
        else:
            return root
        at = entry.end()
    if not any(element.inner for element in root.inner):
        raise FbxError("it is not FBX")
    gap = re.compile(_GAP).match(text, at)
    at = gap.end() if gap else at
    raise FbxError(f"line {_line(text, at)}: {text[at : at + 20].split()[0]!r} is out of place")


def parse(data: bytes) -> tuple[Element, int]:
    """The element that holds all the others, and the file's version."""
    text = files.decode(data).rstrip("\0\x1a")
    comment = _VERSION_COMMENT.match(text)
    version = int("".join(comment.groups())) * 10 if comment else None
    if version:  # before the text is read, since older versions have other rules
        limits.require_version(version)
    root = _elements(text)
    header = root.find("FBXHeaderExtension")
    version = header.value("FBXVersion", version) if header else version
    if not isinstance(version, int):
        raise FbxError("it is not FBX, or states no version")
    limits.require_version(version)
    return root, version
