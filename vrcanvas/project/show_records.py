"""Cues and screens as JSON. Decoding raises ValueError for a damaged one."""

from typing import Any

from vrcanvas.controls import parameters
from vrcanvas.kernels import Array
from vrcanvas.project.typed import typed
from vrcanvas.show import cue, look, screen
from vrcanvas.show.cue import Cue, Deed
from vrcanvas.show.screen import Screen

TABLES = ("cues", "screens")


def split(table: str, value: Any) -> tuple[Any, dict[str, Array]]:
    if table == "screens":
        return value._asdict() | {"shot": value.shot._asdict()}, {}
    deeds = [{"kind": type(own).__name__.lower(), **own._asdict()} for own in value.deeds]
    return value._asdict() | {"deeds": deeds}, {}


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
    own = typed(Cue if table == "cues" else Screen, fields)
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
