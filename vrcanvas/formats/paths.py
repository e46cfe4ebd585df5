"""A path on the ground as a table: two numbers a row, in metres unless its headings say not."""

import re
from pathlib import Path

import numpy as np

from vrcanvas.errors import UserError
from vrcanvas.formats import tables
from vrcanvas.formats.conventions import AXES, UNITS
from vrcanvas.formats.tables import Spreadsheet, TableRow
from vrcanvas.kernels import Array

FARTHEST = 1e6  # metres from the origin
_METRES = UNITS | {"km": 1000.0, "yd": 0.9144, "inch": UNITS["in"], "inches": UNITS["in"]}
_METRES |= {"foot": UNITS["ft"], "feet": UNITS["ft"], "yard": 0.9144, "yards": 0.9144}
_METRES |= {
    prefix + spelling: size
    for prefix, size in (("", 1.0), ("deci", 0.1), ("centi", 0.01), ("milli", 0.001), ("kilo", 1e3))
    for spelling in ("metre", "metres", "meter", "meters")
}
_NOT_LENGTHS = ("px", "pixel", "pixels", "deg", "degrees", "°", "%")


def read(path: Path, up: str = "y") -> tuple[Array, list[int]]:
    """Its points (n, 2) on our ground, and their lines. The file leaves out the axis `up`."""
    ground = [axis for axis in "xyz" if axis != up[-1]]
    table = tables.read(path, lambda row: _axes(row).keys() >= {*ground})
    rows, remedy = table.rows, f"give {','.join(ground)} in metres on each row"
    if len(rows) < 2:
        raise UserError(f"{path}: a path needs two points or more; {remedy}")
    named = _axes(table.heading) if table.heading else {}
    if named.keys() >= {*ground}:
        columns = [named[axis] for axis in ground]
    else:
        columns = sorted({column for row in rows for column, cell in enumerate(row.cells) if cell})
    if len(columns) != 2:
        odd = next((row for row in rows if sum(map(bool, row.cells)) != 2), rows[0])
        count = sum(map(bool, odd.cells))
        noun = "value" if count == 1 else "values"
        raise UserError(f"{path}: line {odd.line} has {count} {noun}; {remedy}")
    tables.require_no_more_cells(table, path)

    units = [_unit(table, column, path, remedy) for column in columns]
    points = np.zeros((len(rows), 3))
    for index, row in enumerate(rows):
        for axis, column, metres in zip(ground, columns, units, strict=True):
            value = tables.number(cell := row.cell(column))
            if value is None or abs(value * metres) > FARTHEST:
                problem = f"'{cell[:40]}' is not a place" if cell else f"{axis} is missing"
                raise UserError(f"{path}: line {row.line}: {problem}; {remedy}")
            points[index, "xyz".index(axis)] = value * metres
    return (points @ np.transpose(AXES[up]))[:, :2], [row.line for row in rows]


def _words(heading: str) -> list[str]:
    return re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[°%]", heading)


def _axes(row: TableRow) -> dict[str, int]:
    """The first column that is named for each axis, as in x, X (m), pos_x or posX."""
    found: dict[str, int] = {}
    for column, heading in enumerate(row.cells):
        words = [word.lower() for word in _words(heading)]
        axes = [word for word in words if word in ("x", "y", "z")]
        if len(axes) == 1 and len(words) <= 3:
            found.setdefault(axes[0], column)
    return found


def _unit(table: Spreadsheet, column: int, path: Path, remedy: str) -> float:
    """Metres in one. It may be in the column's name, as in x_cm, or in a row under that."""
    words = _words(table.heading.cell(column)) if table.heading else []
    for note in (*table.notes(column), *(word.lower() for word in reversed(words[1:]))):
        if note in _METRES:
            return _METRES[note]
        if note in _NOT_LENGTHS:
            raise UserError(f"{path}: column {column + 1} is in '{note}', not a length; {remedy}")
    return 1.0
