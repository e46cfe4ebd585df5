"""Take values from JSON that only says how something looks, where a wrong one must cost nothing."""

from typing import Any

from vrcanvas.formats.gltf.asset import Json

LARGEST = 1e6  # so that a product of a few still fits a float32


def table(fields: Any, *keys: str) -> Json:
    """The object that some keys lead to, or an empty one."""
    for key in keys:
        fields = fields.get(key) if isinstance(fields, dict) else None
    return fields if isinstance(fields, dict) else {}


def entry(fields: Json, key: str, index: Any) -> Json:
    """One object of a list, or an empty one."""
    items = fields.get(key)
    is_there = isinstance(items, list) and type(index) is int and 0 <= index < len(items)
    return table(fields[key][index]) if is_there else {}


def whole_number(fields: Json, key: str) -> int | None:
    value = fields.get(key)
    return value if type(value) is int and value >= 0 else None


def _within(value: Any, default: float, low: float, high: float) -> float:
    is_number = type(value) in (int, float) and value == value  # NaN is not equal to itself
    return float(min(max(value, low), high)) if is_number else default


def number(
    fields: Json, key: str, default: float, low: float = -LARGEST, high: float = LARGEST
) -> float:
    return _within(fields.get(key), default, low, high)


def numbers(
    fields: Json, key: str, default: tuple[float, ...], low: float = -LARGEST, high: float = LARGEST
) -> tuple[float, ...]:
    """As many as the default has, which also stands in for those that are missing."""
    values = fields[key] if isinstance(fields.get(key), list) else []
    padded = [*values, *default[len(values) :]]
    return tuple(_within(v, usual, low, high) for v, usual in zip(padded, default, strict=False))
