"""Where a marionette's strings run. docs/formats.md describes their file."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from vrcanvas.controls.space import Vector
from vrcanvas.fields import shown

TOPS = ("bar", "legs", "air", "prop")
MOST_STRINGS = 24
SHORTEST, LONGEST = 0.1, 12.0  # metres


class String(NamedTuple):
    """One marionette string: where each end is tied, and how long it is."""

    name: str
    joint: str
    at: Vector  # from that joint, at ease
    top: str  # what its other end is tied to
    point: Vector  # in the bar's, the leg bar's or the prop's frame; in the air, from the mark
    length: float
    pin: Vector | None = None  # a ring in the air that it runs through, from the mark
    prop: int = 0
    finger: str = ""  # a control, such as "left/index", that draws it in


Stringing = tuple[String, ...]


def _vector(name: str, value: Any) -> Vector:
    numbers = isinstance(value, list | tuple) and all(type(item) in (int, float) for item in value)
    if not (numbers and len(value) == 3 and all(abs(item) < 1e4 for item in value)):
        raise ValueError(f"{name} cannot be {shown(value)}; give three numbers, in metres")
    return float(value[0]), float(value[1]), float(value[2])


def _string(given: Mapping[str, Any]) -> String:
    if (
        not isinstance(given, dict)
        or {*String._fields[:6]} - given.keys()
        or given.keys() - {*String._fields}
    ):
        raise ValueError(f"it must have {', '.join(String._fields[:6])}")
    string = String(**given)
    if string.top not in TOPS:
        raise ValueError(f"top cannot be {shown(string.top)}; use one of {', '.join(TOPS)}")
    if (
        type(string.length) not in (int, float)
        or not SHORTEST <= string.length <= LONGEST
        or type(string.prop) is not int
    ):
        raise ValueError(f"its length must be from {SHORTEST:g} to {LONGEST:g} metres")
    pin = None if string.pin is None else _vector("pin", string.pin)
    at, point = _vector("at", string.at), _vector("point", string.point)
    return String(
        str(string.name),
        str(string.joint),
        at,
        string.top,
        point,
        float(string.length),
        pin,
        string.prop,
        str(string.finger),
    )


def from_list(given: Any) -> Stringing:
    """Raises ValueError, with the cause and the remedy."""
    if not isinstance(given, list) or len(given) > MOST_STRINGS:
        raise ValueError(f"it needs a list of up to {MOST_STRINGS} strings")
    strings = []
    for number, entry in enumerate(given, start=1):
        try:
            strings.append(_string(entry))
        except ValueError as error:
            raise ValueError(f"string {number}: {error}") from None
    if len({string.name for string in strings}) < len(strings):
        raise ValueError("two strings have one name; rename one")
    return tuple(strings)


def to_list(strings: Stringing) -> list[dict[str, Any]]:
    return [string._asdict() for string in strings]
