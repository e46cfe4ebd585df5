"""Checks of what a script passes in. Each raises a ValueError that says what is allowed."""

import numbers
from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

from vrcanvas.controls.space import Vector
from vrcanvas.engine.shots.lanes import LONGEST
from vrcanvas.errors import UserError

FARTHEST = 10_000.0  # metres from the middle of the stage; or radians
SHORTEST = 0.001  # seconds, of a strip
Thing = TypeVar("Thing")


class UnknownName(UserError, KeyError):
    """It is a KeyError too, so that a mapping's `get` and `in` work."""

    __str__ = UserError.__str__  # a KeyError would put it in quotes


class ByName(dict[str, Thing]):
    """Performers or cameras. An unknown name's error lists the known ones."""

    def __init__(self, noun: str, things: Mapping[str, Thing]) -> None:
        super().__init__(things)
        self._noun = noun

    def __missing__(self, name: str) -> Thing:
        raise UnknownName(_unknown(self._noun, name, self))


def _unknown(noun: str, name: object, known: Collection[str]) -> str:
    remedy = f"choose one of {', '.join(map(repr, known))}" if known else "there are none yet"
    return f"there is no {noun} {name!r}; {remedy}"


def one_of(name: object, noun: str, known: Collection[str]) -> str:
    if not (isinstance(name, str) and name in known):
        raise UserError(_unknown(noun, name, known))
    return name


def new_name(name: object, noun: str, taken: Collection[str]) -> str:
    if not (isinstance(name, str) and name.strip() and name.isprintable()):
        raise UserError(f"a {noun} cannot be called {name!r}; give a name on one line")
    if name.strip() in taken:
        raise UserError(f"there is a {noun} {name.strip()!r} already; choose another name")
    return name.strip()


def _is_within(value: object, low: float, high: float) -> bool:
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    return is_number and low <= value <= high  # type: ignore[operator]


def number(value: float, what: str, low: float = -FARTHEST, high: float = FARTHEST) -> float:
    if not _is_within(value, low, high):
        raise UserError(f"{what} cannot be {value!r}; use a number from {low:g} to {high:g}")
    return float(value)


def moment(value: float, what: str) -> float:
    """In seconds."""
    return number(value, what, 0.0, LONGEST - 1)


def length(value: float, start: float) -> float:
    """In seconds, of a strip that begins at a time."""
    return number(value, "seconds", SHORTEST, LONGEST - 1 - start)


def several(
    values: Iterable[float], what: str, count: int, low: float = -FARTHEST, high: float = FARTHEST
) -> list[float]:
    try:
        found = list(values)
    except TypeError:
        found = []
    if len(found) != count or not all(_is_within(value, low, high) for value in found):
        remedy = f"give {count} numbers, each from {low:g} to {high:g}"
        raise UserError(f"{what} cannot be {values!r}; {remedy}")
    return [float(value) for value in found]


def vector(values: Iterable[float], what: str) -> Vector:
    x, y, z = several(values, what, 3)
    return x, y, z
