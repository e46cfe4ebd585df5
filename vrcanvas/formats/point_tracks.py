"""Named points tracked in a video, from a table as a spreadsheet or DeepLabCut saves it."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vrcanvas.errors import UserError
from vrcanvas.formats import tables
from vrcanvas.kernels import Array

LIKELY = 0.5  # a point that its tracker is less sure of is missing
_COLUMN = re.compile(r"(?i)(.+?)[ _.:-]*\(?(x|y|likelihood)\)?(?: ?[(\[].*[)\]])?")
_HEADINGS = ("scorer", "individuals", "bodyparts", "coords")


class PointTracks(NamedTuple):
    points: dict[str, Array]  # (frames, 2), with NaN where one is missing
    lines: list[int]  # of each frame
    fps: float | None  # if it has a column of times


def _headings(rows: list[tables.Row], path: Path) -> tuple[list[str], list[tables.Row]]:
    named = {
        row.cells[0].lower(): row.cells for row in rows[:4] if row.cells[0].lower() in _HEADINGS
    }
    if not {"bodyparts", "coords"} <= named.keys():
        return (rows[0].cells, rows[1:]) if rows else ([], [])
    if len({*named.get("individuals", ())[1:]} - {"", "single"}) > 1:
        raise UserError(f"{path}: it tracks several animals; export one of them")
    pairs = zip(named["bodyparts"], named["coords"], strict=False)
    return [f"{part} {coordinate}" for part, coordinate in pairs], rows[len(named) :]


def read(path: Path) -> PointTracks:
    headings, rows = _headings(tables.read(path), path)

    def column(index: int) -> Array:
        cells = [row.cells[index] if index < len(row.cells) else "" for row in rows]
        values = list(map(tables.number, cells))
        for row, cell, value in zip(rows, cells, values, strict=True):
            if value is None and cell.lower() not in ("", "nan", "na", "n/a", "#n/a", "-"):
                raise UserError(
                    f"{path}: line {row.line}: '{cell[:40]}' is not a number; mend that cell"
                )
        return np.array(values, float)

    found: dict[str, dict[str, int]] = {}
    for index, heading in enumerate(headings):
        if match := _COLUMN.fullmatch(heading):
            found.setdefault(match[1], {})[match[2].lower()] = index
    points = {}
    for name, own in found.items():
        if {"x", "y"} <= own.keys():
            points[name] = np.column_stack([column(own["x"]), column(own["y"])])
            points[name][np.isnan(points[name]).any(axis=1)] = np.nan
            if "likelihood" in own:
                points[name][column(own["likelihood"]) < LIKELY] = np.nan
    if not points or len(rows) < 2:
        raise UserError(f"{path}: it has no tracks; head its columns as in hip_x, hip_y")
    timed = [
        index for index, own in enumerate(headings) if re.match(r"(?i)(time|seconds|t)\b", own)
    ]
    times = column(timed[0]) if timed else np.zeros(1)
    step = (times[-1] - times[0]) / (len(rows) - 1)
    # No film of a gait has a frame a second, so such steps are frame numbers or milliseconds.
    in_ms = bool(timed) and ("ms" in headings[timed[0]] or step > 1.001)
    fps = 1000 / step if in_ms and step > 0 else 1 / step if 0 < step < 0.999 else None
    return PointTracks(points, [row.line for row in rows], fps)
