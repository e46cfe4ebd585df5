"""Named points tracked in a video, from a table as a spreadsheet or DeepLabCut saves it."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vrcanvas import files
from vrcanvas.errors import UserError
from vrcanvas.formats import frame_times, tables
from vrcanvas.formats.tables import Spreadsheet, TableRow
from vrcanvas.kernels import Array

LIKELY = 0.5  # a point that its tracker is less sure of is missing
LONGEST_NAME = 200  # characters of a heading
# A point's name, which coordinate it is, and perhaps a unit.
_COLUMN = re.compile(r"(?i)(.*?)\(?(x|y|likelihood)\)?(?: ?[(\[][^(\[]*[)\]]|[ _](?:px|[cm]?m))?")


class PointTracks(NamedTuple):
    """Where each point is in each frame. A frame that its table skips is there, and empty."""

    points: dict[str, Array]  # (frames, 2), with NaN where one is missing
    lines: list[int]  # of each frame
    fps: float | None  # if it has a column of times


def _coordinates(row: TableRow) -> dict[int, tuple[str, str]]:
    """By column, the point that it is named for, if any, and "x", "y" or "likelihood"."""
    matches = (_COLUMN.fullmatch(heading[:LONGEST_NAME]) for heading in row.cells)
    return {
        column: (found[1].rstrip(" _.:-"), found[2].lower())
        for column, found in enumerate(matches)
        if found
    }


def _is_heading(row: TableRow) -> bool:
    found = set(_coordinates(row).values())
    return any((point, "y") in found for point, coordinate in found if coordinate == "x")


def _columns(table: Spreadsheet, path: Path) -> dict[str, dict[str, int]]:
    """The column of each coordinate of each point."""
    for row in table.above:
        if row.cells[0].lower() == "individuals" and len({*row.cells[1:]} - {"", "single"}) > 1:
            raise UserError(f"{path}: it tracks several animals; export one of them")
    found: dict[str, dict[str, int]] = {}
    spanning = ""  # a name in the row above stands over its x and y, whether repeated or merged
    for column, (point, coordinate) in _coordinates(table.heading).items() if table.heading else ():
        if table.above:
            spanning = table.above[-1].cell(column) or spanning
        if name := point or spanning:
            found.setdefault(name, {}).setdefault(coordinate, column)
    return {name: columns for name, columns in found.items() if {"x", "y"} <= columns.keys()}


def _values(rows: list[TableRow], column: int, path: Path) -> Array:
    values = [tables.number(row.cell(column)) for row in rows]
    for row, value in zip(rows, values, strict=True):
        if value is None and (cell := row.cell(column)).lower() not in tables.MISSING:
            problem = f"'{cell[:40]}' is not a number"
            raise UserError(f"{path}: line {row.line}: {problem}; mend that cell")
    return np.array(values, float)


def read(path: Path) -> PointTracks:
    table = tables.read(path, _is_heading)
    found, rows = _columns(table, path), table.rows
    if not found or len(rows) < 2:
        raise UserError(f"{path}: it has no tracks; head its columns as in hip_x, hip_y")
    tables.require_no_more_cells(table, path)
    frames, fps = frame_times.of_rows(table, path)
    if (frames[-1] + 1) * len(found) > files.LARGEST_TABLE // 4:  # as many as a full table holds
        raise UserError(f"{path}: too many of its frames and points are missing; use a part of it")
    points = {}
    for name, columns in found.items():
        track = np.column_stack([_values(rows, columns[axis], path) for axis in "xy"])
        track[np.isnan(track).any(axis=1)] = np.nan
        if "likelihood" in columns:
            track[_values(rows, columns["likelihood"], path) < LIKELY] = np.nan
        points[name] = np.full((frames[-1] + 1, 2), np.nan)
        points[name][frames] = track
    following = np.searchsorted(frames, np.arange(frames[-1] + 1))
    return PointTracks(points, [rows[row].line for row in following], fps)
