"""Check the values of a JSON or TOML file, and say in plain words which is of the wrong kind.

A *shape* is `str` or `float`; `[shape]` for a list of those; `{"name": shape}` for a table that may
have those fields; or `{str: shape}` for one with fields of any name.
"""

import json
import math
from typing import Any


def shown(value: Any) -> str:
    """As its file has it."""
    if isinstance(value, float):
        return str(value)  # TOML's nan and inf too
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 40 else f"{text[:39]}…"


def checked(value: Any, shape: Any, name: str = "the file") -> Any:
    """The value, with numbers that were typed in quotes made numbers. Raises ValueError."""
    if shape is float:
        wanted, number = "a number", _number(value)
        if number is not None:
            return number
    elif shape is str:
        wanted = "text in quotes"
        if type(value) in (str, int, float):
            return str(value)
    elif isinstance(shape, list):
        wanted = "a list in [ ]"
        if isinstance(value, list | tuple):
            return [checked(item, shape[0], f"each of {name}") for item in value]
    else:
        wanted = "a table in { }"
        if isinstance(value, dict):
            fields = dict(value)
            for key in value:
                if (inner := shape.get(key, shape.get(str))) is not None:
                    fields[key] = checked(value[key], inner, shown(key))
            return fields
    raise ValueError(f"{name} must be {wanted}, not {shown(value)}")


def _number(value: Any) -> float | None:
    try:
        number = float(value)
    except (ValueError, TypeError, OverflowError):
        return None
    return number if math.isfinite(number) and not isinstance(value, bool) else None


def version(table: dict[str, Any]) -> int:
    """Raises ValueError unless it has one, as a whole number."""
    if "version" not in table:
        raise ValueError("its version is missing")
    given = table["version"]
    if type(given) not in (int, float) or given < 1 or given % 1 != 0:
        raise ValueError(f"its version must be a whole number with no quotes, not {shown(given)}")
    return int(given)
