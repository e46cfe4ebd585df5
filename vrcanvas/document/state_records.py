"""Views, and who plays what. They are not the user's work, so one that is damaged is left out."""

from typing import Any

from vrcanvas.controls import parameters
from vrcanvas.controls.parameters import Value
from vrcanvas.document.typed import typed
from vrcanvas.engine.look import BACKDROPS
from vrcanvas.show.cue import number_of

_PART = (int, list[tuple[int, float, float]], bool, str)  # the last two may be left off
_LEVELS = dict[str, Value]
_KINDS: dict[str, Any] = {
    "active": int,
    "brush": int,
    "cue": tuple[str, bool, bool, str],
    "guide": list[int],
    "hidden": list[str],
    "rest": int,
    "room": dict[str, list[float]],
    "show": tuple[str, list[tuple[str, float, str]], bool, bool, _LEVELS, _LEVELS, list[float]],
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
        case "cue":
            return all(not number or number == number_of(number) for number in (value[0], value[3]))
        case "show":
            reached, pending, _, _, levels, held, backdrop = value
            if len(backdrop) not in (0, len(BACKDROPS["black"])):
                return False
            for address, level in (*levels.items(), *held.items()):
                parameters.at(address).parse(str(level))
            whys = {why for _, _, why in pending} <= {"fired", "follows", "followed"}
            return whys and (not reached or reached == number_of(reached))
        case "room":
            named = value.keys() <= {"board", "stage"}
            return named and all(len(row) == 8 and 0.01 < row[7] < 100 for row in value.values())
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
