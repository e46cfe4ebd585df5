"""Stored JSON as typed values. Raises ValueError, LookupError or TypeError if it does not fit."""

import math
import types
import typing
from typing import Any


def tag_of(kind: type) -> str:
    name = kind.__name__.lower().removeprefix("set")
    tags = {"playclip": "play", "playtracks": "mix", "handover": "hand", "playsound": "sound"}
    return tags.get(name, name)


def typed(kind: Any, given: Any) -> Any:
    """`kind` is made of named tuples, tuples, lists, dicts, unions and plain types.

    One of a union of named tuples is told by its "kind", which is its class's name.
    """
    parts, origin = typing.get_args(kind), typing.get_origin(kind)
    if isinstance(kind, types.UnionType) and isinstance(given, dict):
        chosen = {tag_of(part): part for part in parts}[given["kind"]]
        return typed(chosen, {name: value for name, value in given.items() if name != "kind"})
    if isinstance(kind, types.UnionType):
        return typed(type(given) if type(given) in parts else float, given)
    if hasattr(kind, "_fields"):
        hints = typing.get_type_hints(kind)
        fields = given if isinstance(given, dict) else dict(zip(hints, given, strict=True))
        return kind(**{name: typed(hints[name], value) for name, value in fields.items()})
    wanted = list if origin is tuple else origin or ((int, float) if kind is float else kind)
    fits: bool = isinstance(given, wanted)
    if not fits:
        raise ValueError(f"{str(given)[:30]} is of the wrong type")
    if origin is dict:
        return {name: typed(parts[1], value) for name, value in given.items()}
    if origin:
        parts = parts[:1] * len(given) if origin is list or parts[-1] is ... else parts
        return origin(typed(*pair) for pair in zip(parts, given, strict=True))
    if kind in (int, float) and not (abs(given) < 1e12 and math.isfinite(given)):
        raise ValueError("a number is out of range")
    return kind(given)
