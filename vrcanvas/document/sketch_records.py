"""A sketch's records as JSON and arrays. Decoding raises ValueError for a damaged one."""

from typing import Any

import numpy as np

from vrcanvas.instruments.sketch.marks import KINDS, MOST_NUMBERS, Mark, Slot
from vrcanvas.kernels import Array

TABLES = ("marks", "slots", "overlays")
_ARRAYS = ("points", "normal")


def split(table: str, value: Any) -> tuple[Any, dict[str, Array]]:
    if table == "marks":
        fields = vars(value).copy()
        arrays = {name: fields.pop(name) for name in _ARRAYS}
        return fields, arrays
    return value._asdict() if table == "slots" else value, {}


def join(table: str, fields: Any, arrays: dict[str, Array]) -> Any:
    if table == "overlays":
        return bool(fields)
    if table == "slots":
        start, seconds = (None if fields[n] is None else float(fields[n]) for n in Slot._fields[:2])
        if not (0 <= (start or 0) < 1e6 and 0 <= (seconds or 0) < 1e6):
            raise ValueError("its time is out of range")
        return Slot(start, seconds, bool(fields["muted"]))
    points, normal = (arrays[name].astype(float) for name in _ARRAYS)
    shaped = points.shape[1:] == normal.shape == (3,) and np.ptp(points, axis=0).any()
    if not (shaped and fields["kind"] in KINDS and 0 <= fields["number"] <= MOST_NUMBERS):
        raise ValueError("it is no known mark")
    return Mark(
        int(fields["performer"]),
        fields["kind"],
        points,
        normal,
        str(fields["joint"]),
        bool(fields["repeats"]),
        bool(fields["flipped"]),
        tuple(map(int, fields["members"])),
        int(fields["number"]),
        None if fields["walk"] is None else int(fields["walk"]),
    )
