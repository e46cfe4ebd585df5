"""Cues and screens as JSON. Decoding raises ValueError for a damaged one."""

from typing import Any

from vrcanvas.controls import parameters
from vrcanvas.document.typed import tag_of, typed
from vrcanvas.engine import look, screen
from vrcanvas.engine.screen import Screen
from vrcanvas.kernels import Array
from vrcanvas.show import cue
from vrcanvas.show.cue import Cue, CueAction

TABLES = ("cues", "screens")


def split(table: str, value: Any) -> tuple[Any, dict[str, Array]]:
    if table == "screens":
        return value._asdict() | {"shot": value.shot._asdict()}, {}
    deeds = [{"kind": tag_of(type(deed)), **deed._asdict()} for deed in value.deeds]
    return value._asdict() | {"deeds": deeds}, {}


def _is_sound(deed: CueAction) -> bool:
    match deed:
        case cue.SetValues(values):
            return all(parameters.at(name).parse(str(value)) == value for name, value in values)
        case cue.HandOver(performers, to):
            return bool(performers)
        case cue.Overdub(_, _, seconds):
            return 0 < seconds <= cue.LONGEST
        case cue.PlaySound(_, how):
            return how in cue.SOUNDINGS
        case cue.Send(to, address):
            return cue.send_of(f"{to} {address}")[:2] == (to, address)
    return True


def join(table: str, fields: Any, _: dict[str, Array]) -> Any:
    record = typed(Cue if table == "cues" else Screen, fields)
    if table == "cues":
        checks = [
            record.number == cue.number_of(record.number) and record.follow in cue.FOLLOWS,
            all(0 <= time <= cue.LONGEST for time in (record.wait, record.fade, record.after)),
            all(map(_is_sound, record.deeds)),
        ]
    else:
        checks = [
            record.camera in screen.CAMERAS and record.backdrop in ("", *look.BACKDROPS),
            all(len(quad) == 4 for quad in (record.corners, *record.masks)),
            screen.is_convex(record.corners) and len(record.masks) <= screen.MOST_MASKS,
            all(0 <= a < c <= 1 and 0 <= b < d <= 1 for a, b, c, d in (record.area, record.part)),
            min(record.gamma, record.shot.distance, record.shot.view, *record.size[:2]) > 0,
            0 <= record.monitor <= screen.MOST_MONITORS,
        ]
    if not all(checks):
        raise ValueError("it has a value that cannot be used")
    return record
