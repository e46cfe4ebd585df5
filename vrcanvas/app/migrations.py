"""Bring an older project's records to the present format.

A migration changes stored records in place: `records[kind, key]` has a `value`, which is JSON, and
`arrays`. It may add, move and delete records. It names no table or class of the present release,
so that it goes on working when those change, and it leaves alone what it does not know.

To add one, raise `rows.VERSION`, list it below, and run `python -m tools.make_project_fixture`.
"""

import contextlib
import math
from functools import partial
from typing import Any

from vrcanvas.document.stored import Migration, StoredRecord, StoredRecords, update_each
from vrcanvas.errors import MALFORMED


def _name_the_numbers_of_marks(_: int, cue: Any) -> None:
    for action in cue["deeds"]:
        if action["kind"] in ("cast", "scenery"):
            action["marks"] = [
                [key, dict(zip(("x", "y", "heading"), mark, strict=True))]
                for key, mark in action["marks"]
            ]


def _give_setups_their_own_tables(records: StoredRecords, key: int, track: Any) -> None:
    """A mapping was stored as its TOML file is."""
    wiring, strings = track.pop("wiring", None), track.pop("strings", [])
    if wiring:
        wiring.pop("version", None)
        wiring["links"] = wiring.pop("link", [])
        records["wirings", key] = StoredRecord(wiring)
    if track["source"] == "marionette":
        records["stringings", key] = StoredRecord(strings)


def _choose_a_source(records: StoredRecords, performer: int, part: list[Any]) -> None:
    """A part was a clip, spans of curves, and perhaps whether they roam and an instrument.

    Whoever has tracks plays those that are heard, whatever their part was.
    """
    clip, spans = part[:2]
    roams = part[2] if len(part) > 2 else False
    instrument = part[3] if len(part) > 3 else ""
    if instrument == "sketch" and ("overlays", performer) in records:
        instrument = ""  # their sketch lies on top of their clip
    source = "roam" if roams else instrument or ("selection" if spans else "clip")
    tracks = (record.value for (kind, _), record in records.items() if kind == "tracks")
    has_tracks = any(isinstance(t, dict) and t.get("performer") == performer for t in tracks)
    named = [dict(zip(("curve", "first", "last"), span, strict=True)) for span in spans]
    choice = {"source": source, "clip": clip, "spans": named, "takes": has_tracks}
    records["choices", performer] = StoredRecord(choice)


def _add_a_missing_standby(name: str, view: Any) -> None:
    """The earliest shows stored no cue as standing by."""
    if name == "cue" and len(view) == 3:
        view.append("")


def _from_2_to_3(records: StoredRecords) -> None:
    update_each(records, "state", _add_a_missing_standby)
    update_each(records, "cues", _name_the_numbers_of_marks)
    update_each(records, "tracks", partial(_give_setups_their_own_tables, records))
    parts = records.pop(("state", "parts"), None)
    if parts and isinstance(parts.value, dict):
        for performer, part in parts.value.items():
            with contextlib.suppress(*MALFORMED):  # it was only a view
                _choose_a_source(records, int(performer), part)


def _span_of(take: StoredRecord | None) -> tuple[float, float]:
    """A row begins with whole seconds and their fraction. A damaged take is reported later."""
    with contextlib.suppress(*MALFORMED):
        if take:
            first, last = take.arrays["rows"][[0, -1], :2].astype(float).sum(axis=1).tolist()
            if 0 <= last - first < math.inf:
                return first, last
    return 0.0, 0.0


def _make_a_lane(records: StoredRecords, key: int, track: Any) -> None:
    """Its take becomes a strip of the same key, which holds its first and its last pose."""
    track["owner"] = track.pop("performer")
    take, offset = track.pop("take", None), track.pop("offset", 0.0)
    if take is not None:
        first, last = _span_of(records.get(("reels", take)))
        timing = {"start": offset + first, "seconds": last - first, "slip": first, "to_end": True}
        strip = {"lane": key, "kind": "take", "key": take, "holds": True, "carries_on": False}
        records["strips", key] = StoredRecord(strip | timing)


def _from_3_to_4(records: StoredRecords) -> None:
    """Tracks and the sound become the first shot, which keeps the rate that they were played at."""
    update_each(records, "tracks", partial(_make_a_lane, records))
    tracks = [key for kind, key in records if kind == "tracks"]
    for key in tracks:
        records["lanes", key] = records.pop(("tracks", key))
    sound = next((key for kind, key in records if kind == "sounds"), None)
    if tracks or sound is not None:
        records["shots", 0] = StoredRecord({"name": "Shot 1", "fps": None, "sound": sound})


# By the version that each starts from. Version 2 changed the file's tables, but no record.
MIGRATIONS: dict[int, Migration] = {2: _from_2_to_3, 3: _from_3_to_4}
