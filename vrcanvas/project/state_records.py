"""Views, and who plays what. They are not the user's work, so one that is damaged is left out."""

from typing import Any

from vrcanvas.project.typed import typed

_PART = (int, list[tuple[int, float, float]], bool, str)  # the last two may be left off
_KINDS: dict[str, Any] = {
    "active": int,
    "brush": int,
    "cue": tuple[str, bool, bool, str],
    "guide": list[int],
    "hidden": list[str],
    "rest": int,
    "room": dict[str, list[float]],
    "span": tuple[float, float],
    "venue": str,
    "viewport": tuple[float, float, float],
}


def _is_sound(key: str, value: Any) -> bool:
    if key != "parts":
        typed(_KINDS[key], value)
    match key:
        case "parts":
            for performer, part in value.items():
                _, spans, *rest = (typed(*pair) for pair in zip(_PART, part, strict=False))
                within = all(0 <= first <= last <= 1 for _, first, last in spans)
                if not (within and int(performer) >= 0 and len(part) <= len(_PART)):
                    return False
                if rest and rest[0] and not spans:  # roaming begins from a curve
                    return False
        case "room":
            named = value.keys() <= {"board", "stage"}
            return named and all(len(own) == 8 and 0.01 < own[7] < 100 for own in value.values())
        case "span":
            return 0 <= value[0] < value[1] < 1e6
        case "viewport":
            return 1e-4 < value[2] < 1e4
    return True


def sound(key: str, value: Any) -> Any:
    """The value, or None."""
    try:
        return value if key not in (*_KINDS, "parts") or _is_sound(key, value) else None
    except (ValueError, LookupError, TypeError, AttributeError):
        return None
