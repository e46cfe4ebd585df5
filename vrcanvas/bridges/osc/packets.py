"""A bounded reader of OSC packets. Whatever it is given, it ends soon or raises `Rejected`."""

import functools
import re
import struct
from typing import Any, NamedTuple

LARGEST = 32768  # bytes
DEEPEST = 8  # bundles in bundles
MOST_MESSAGES = 1024
LONGEST_HEADER = 1024  # bytes of address and type tags
BUNDLE = b"#bundle\0"
_SIZE = struct.Struct(">i")
_CODES = str.maketrans("htcrm", "qQiII")
_CONSTANTS = {"T": (True,), "F": (False,), "N": (None,), "I": (), "[": (), "]": ()}

Span = tuple[int, int]


class Rejected(Exception):
    """Its text is the kind of fault, under which it is counted."""


class Message(NamedTuple):
    """One decoded OSC message: its address, type tags and arguments."""

    address: str
    tags: str
    arguments: tuple[Any, ...]


def split(data: bytes) -> tuple[list[Span], list[int]]:
    """Where each message begins and ends, and where each bundle's timetag is."""
    if len(data) > LARGEST:
        raise Rejected("too large")
    if not data or len(data) % 4:
        raise Rejected("not OSC")
    spans: list[Span] = []
    timetags: list[int] = []

    def element(start: int, end: int, depth: int) -> None:
        if len(spans) + len(timetags) > MOST_MESSAGES:
            raise Rejected("too large")
        if not data.startswith(BUNDLE, start, end):
            spans.append((start, end))
            return
        if depth == DEEPEST or end - start < 16:
            raise Rejected("bundles too deep" if depth == DEEPEST else "bad size")
        timetags.append(start + 8)
        at = start + 16
        while at < end:
            (size,) = _SIZE.unpack_from(data, at)
            if size <= 0 or size % 4 or at + 4 + size > end:
                raise Rejected("bad size")
            element(at + 4, at + 4 + size, depth + 1)
            at += 4 + size

    element(0, len(data), 0)
    return spans, timetags


def _text(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise Rejected("bad UTF-8") from None


@functools.lru_cache(maxsize=2048)
def _header(header: bytes) -> tuple[str, str, tuple[struct.Struct | str, ...]]:
    """Its address and tags, and the steps by which to read its arguments."""
    address, _, tags = _text(header).partition("\0")
    tags = tags.lstrip("\0")
    if not (address.startswith("/") and address.isprintable() and tags[:1] in ("", ",")):
        raise Rejected("not OSC")
    if tags[1:].strip("ifdhtcrmsSbTFNI[]"):
        raise Rejected("unknown type")
    runs = re.findall(r"[ifdhtcrm]+|.", tags[1:], re.DOTALL)
    steps = [
        struct.Struct(">" + run.translate(_CODES)) if run[0] in "ifdhtcrm" else run for run in runs
    ]
    return address, tags[1:], tuple(steps)


def message(data: bytes, start: int, end: int) -> Message:
    stop = data.find(0, start, end)
    if stop >= 0 and (stop | 3) + 1 < end:  # old senders have no type tags
        stop = data.find(0, (stop | 3) + 1, end)
    if not 0 <= stop - start <= LONGEST_HEADER:
        raise Rejected("not OSC")
    address, tags, steps = _header(data[start:stop])
    arguments: list[Any] = []
    at = (stop | 3) + 1
    for step in steps:
        if not isinstance(step, str):
            if at + step.size > end:
                raise Rejected("cut short")
            arguments += step.unpack_from(data, at)
            at += step.size
        elif step in _CONSTANTS:
            arguments += _CONSTANTS[step]
        elif step == "b":
            size = _SIZE.unpack_from(data, at)[0] if at < end else -1
            if not 0 <= size <= end - at - 4:
                raise Rejected("bad size")
            arguments.append(data[at + 4 : at + 4 + size])
            padding = -size % 4  # up to the next multiple of four bytes
            at += 4 + size + padding
        else:
            if (stop := data.find(0, at, end)) < 0:
                raise Rejected("cut short")
            arguments.append(_text(data[at:stop]))
            at = (stop | 3) + 1
    return Message(address, tags, tuple(arguments))


def require_numbers(values: tuple[Any, ...] | list[Any]) -> None:
    try:
        total = sum(map(abs, values))
    except TypeError:
        raise Rejected("wrong arguments") from None
    if not total < 1e9:
        raise Rejected("NaN or huge")


def label(value: Any) -> str:
    """A sender's name for something, fit to show."""
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)[:48]
    return text if text.isprintable() else "".join(filter(str.isprintable, text))
