"""Tracks, their takes and sounds as records. Decoding raises ValueError for a damaged one."""

from typing import Any

import numpy as np

from vrcanvas.engine.tracks import takes
from vrcanvas.engine.tracks.track import PARTS, Track
from vrcanvas.formats.sound import Sound
from vrcanvas.instruments.marionette import stringing
from vrcanvas.instruments.puppet import links
from vrcanvas.kernels import Array

TABLES = ("tracks", "reels", "drafts", "sounds", "audio")


def split(table: str, value: Any) -> tuple[Any, dict[str, Array]]:
    if table == "tracks":
        wiring, strings = (
            value.wiring and links.to_table(value.wiring),
            stringing.to_list(value.strings),
        )
        return value._asdict() | {"wiring": wiring, "strings": strings}, {}
    if table in ("sounds", "audio"):
        arrays = {"peaks": value.peaks, "file": np.frombuffer(value.data, np.uint8)}
        return {"name": value.name, "seconds": value.seconds}, arrays
    layout = dict(zip(("joints", "dials", "camera", "props"), value.layout, strict=True))
    return {"track": value.track, "over": value.over, **layout}, {"rows": value.rows}


def _key(value: Any) -> int | None:
    return None if value is None else int(value)


def _track(fields: Any) -> Track:
    track = Track(
        int(fields["performer"]),
        str(fields["name"]),
        fields["source"],
        float(fields["order"]),
        links.from_table(fields["wiring"]) if fields["source"] == "puppet" else None,
        _key(fields["take"]),
        bool(fields["mute"]),
        bool(fields["solo"]),
        float(fields["weight"]),
        float(fields["offset"]),
        bool(fields["additive"]),
        fields["part"],
        stringing.from_list(fields.get("strings", [])),
    )
    if track.source not in SOURCES or track.part not in PARTS:
        raise ValueError("its source or its part is unknown")
    if not (0 <= track.weight <= 1 and abs(track.offset) < 1e6):
        raise ValueError("its weight or its offset is out of range")
    return track


def join(table: str, fields: Any, arrays: dict[str, Array]) -> Any:
    if table == "tracks":
        return _track(fields)
    if table in ("sounds", "audio"):
        peaks, seconds = arrays["peaks"].astype(np.float32).ravel(), float(fields["seconds"])
        if not (len(peaks) and 0 < seconds < 1e6):
            raise ValueError("it has no length")
        return Sound(str(fields["name"]), arrays["file"].tobytes(), seconds, peaks)
    joints, morphs, props = (tuple(map(int, fields[name])) for name in ("joints", "dials", "props"))
    layout, rows = takes.Layout(joints, morphs, bool(fields["camera"]), props), arrays["rows"]
    if rows.shape[1:] != (layout.width,) or (table == "reels" and not len(rows)):
        raise ValueError("its rows have the wrong shape")
    take = takes.Take(
        int(fields["track"]), layout, rows.astype(np.float32, copy=False), _key(fields["over"])
    )
    if (np.diff(take.times) < 0).any():
        raise ValueError("its times are out of order")
    return takes.ready(take) if len(rows) else take
