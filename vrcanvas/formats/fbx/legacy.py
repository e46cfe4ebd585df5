"""The keys of FBX 6, which lie in the takes themselves and are a stream of numbers and letters."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from vrcanvas.formats.fbx import splines
from vrcanvas.formats.fbx.curves import FbxCurve, KeyTimes
from vrcanvas.formats.fbx.elements import Element
from vrcanvas.formats.fbx.limits import LARGEST_NUMBER, FbxError
from vrcanvas.formats.fbx.transforms import ROTATION, SCALING, TRANSLATION

_PARTS_OF_TRANSFORM = {"T": TRANSLATION, "R": ROTATION, "S": SCALING}
_AUTOMATIC = splines.CUBIC | splines.IGNORES_TIME | splines.NO_OVERSHOOT
# For each letter of a cubic key: its flags, and how many numbers and sets of weights follow.
_TANGENTS = {
    "s": (splines.CUBIC | splines.USER, 2, 1),
    "b": (splines.CUBIC | splines.USER, 2, 1),
    "t": (splines.CUBIC | splines.TCB, 3, 0),
    "a": (_AUTOMATIC, 0, 1),
    "d": (_AUTOMATIC, 1, 1),
    "p": (_AUTOMATIC, 2, 2),
    "q": (_AUTOMATIC, 2, 2),
}
_WEIGHTED_ENDS = {"a": (0, 1), "r": (0,), "l": (1,)}


def _letter(value: Any) -> str:
    """A binary file has its code."""
    return value if isinstance(value, str) else chr(value)


def _span(stream: Iterator[Any]) -> tuple[float, ...]:
    """Its flags, three slopes and two weights."""
    slopes, weights, interpolation = [0.0] * 3, [splines.THIRD] * 2, _letter(next(stream))
    if interpolation == "L":
        flags = splines.LINEAR
    elif interpolation == "C":
        flags = splines.CONSTANT | (splines.TAKES_NEXT if _letter(next(stream)) == "n" else 0)
    else:
        flags, numbers, sets = _TANGENTS[_letter(next(stream))]
        slopes[:numbers] = [next(stream) for _ in range(numbers)]
        for _ in range(sets):
            for end in _WEIGHTED_ENDS.get(_letter(next(stream)), ()):
                weights[end] = next(stream)
    return flags, *slopes, *weights


def curve(channel: Element, ticks_in_a_second: int) -> FbxCurve | None:
    keys = channel.find("Key")
    stream = iter(keys.values() if keys else ())
    try:
        table = np.array([(tick, next(stream), *_span(stream)) for tick in stream], float)
    except (StopIteration, KeyError, ValueError, TypeError):
        raise FbxError("a curve's keys are damaged, or of an unknown kind") from None
    if not len(table):
        return None
    table[:, 0] /= ticks_in_a_second
    if not np.abs(table).max() < LARGEST_NUMBER:
        raise FbxError("a curve holds NaN, infinity or a number near it")
    found = FbxCurve(channel, KeyTimes(table[:, 0].copy()), table[:, 1])
    found.spans = table[:, 2].astype(np.int64), table[:, 3:].copy()
    return found


def channels(keyed: Element) -> Iterator[tuple[str, list[Element]]]:
    """Each property that a take sets for one object, and the channel of each of its numbers."""
    for channel in keyed.all("Channel"):
        name = str(channel.values()[0])
        if name == "Transform":
            for part in channel.all("Channel"):
                yield _PARTS_OF_TRANSFORM.get(part.values()[0], ""), part.all("Channel")
        else:
            yield name, channel.all("Channel") or [channel]
