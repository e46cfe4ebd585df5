"""Cues and screens as JSON. Decoding raises ValueError for a damaged one."""

import math
import types
import typing
from typing import Any

from vrcanvas.controls import parameters
from vrcanvas.kernels import Array
from vrcanvas.show import cue, look, screen
from vrcanvas.show.cue import Cue, Deed
from vrcanvas.show.screen import Screen

TABLES = ("cues", "screens")
_DEEDS = {kind.__name__.lower(): kind for kind in typing.get_args(Deed)}


def split(table: str, value: Any) -> tuple[Any, dict[str, Array]]:
    if table == "screens":
        return value._asdict() | {"shot": value.shot._asdict()}, {}
    deeds = [{"kind": type(own).__name__.lower(), **own._asdict()} for own in value.deeds]
    return value._asdict() | {"deeds": deeds}, {}


def _as(kind: Any, given: Any) -> Any:
    """JSON as a type of named tuples, tuples and plain values."""
    parts = typing.get_args(kind)
    if kind == Deed:
        return _as(_DEEDS[given["kind"]], {k: v for k, v in given.items() if k != "kind"})
    if isinstance(kind, types.UnionType):
        return _as(type(given) if type(given) in parts else float, given)
    if hasattr(kind, "_fields"):
        hints = typing.get_type_hints(kind)
        fields = given if isinstance(given, dict) else dict(zip(hints, given, strict=True))
        return kind(**{name: _as(hints[name], own) for name, own in fields.items()})
    if parts:
        parts = parts[:1] * len(given) if parts[-1] is ... else parts
        return tuple(_as(*pair) for pair in zip(parts, given, strict=True))
    if not isinstance(given, (int, float) if kind is float else kind):
        raise ValueError(f"{str(given)[:30]} is of the wrong type")
    if kind is float and not (math.isfinite(given) and abs(given) < 1e12):
        raise ValueError("a number is out of range")
    return kind(given)


def _is_sound(deed: Deed) -> bool:
    match deed:
        case cue.Values(values):
            return all(parameters.at(name).parse(str(own)) == own for name, own in values)
        case cue.Hand(performers, to):
            return bool(performers) and to in cue.INSTRUMENTS
        case cue.Overdub(_, _, seconds):
            return 0 < seconds <= cue.LONGEST
        case cue.Sound(_, how):
            return how in cue.SOUNDINGS
        case cue.Send(to, address):
            return cue.send_of(f"{to} {address}")[:2] == (to, address)
    return True


def join(table: str, fields: Any, _: dict[str, Array]) -> Any:
    own = _as(Cue if table == "cues" else Screen, fields)
    if table == "cues":
        sound = own.number == cue.number_of(own.number) and own.follow in cue.FOLLOWS
        sound &= all(0 <= time <= cue.LONGEST for time in (own.wait, own.fade, own.after))
        sound &= all(map(_is_sound, own.deeds))
    else:
        sound = own.camera in screen.CAMERAS and own.backdrop in ("", *look.BACKDROPS)
        sound &= all(len(quad) == 4 for quad in (own.corners, *own.masks))
        sound &= screen.is_convex(own.corners) and len(own.masks) <= screen.MOST_MASKS
        sound &= all(0 <= a < c <= 1 and 0 <= b < d <= 1 for a, b, c, d in (own.area, own.part))
        sound &= min(own.gamma, own.shot.distance, own.shot.view, *own.size[:2]) > 0
        sound &= 0 <= own.monitor <= screen.MOST_MONITORS
    if not sound:
        raise ValueError("it has a value that cannot be used")
    return own
