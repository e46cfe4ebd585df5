"""A path on the ground as a table: two numbers a row, in metres."""

from pathlib import Path

import numpy as np

from vrcanvas.errors import UserError
from vrcanvas.formats import tables
from vrcanvas.formats.conventions import AXES
from vrcanvas.kernels import Array

FARTHEST = 1e6  # metres from the origin


def read(path: Path, up: str = "y") -> tuple[Array, list[int]]:
    """Its points (n, 2) on our ground, and their lines. The file leaves out the axis `up`."""
    rows, ground = tables.read(path), [axis for axis in "xyz" if axis != up[-1]]
    used = [i for i in range(max((len(r.cells) for r in rows), default=0)) if _filled(rows, i)]
    names = [_cell(rows[0], column) for column in used]
    if rows and all(tables.number(name) is None and name[:1] != "#" for name in names):
        named = {
            name.lower().split(" ")[0].split("(")[0]: i for name, i in zip(names, used, strict=True)
        }
        used = [named[axis] for axis in ground] if named.keys() >= {*ground} else used
        rows = rows[1:]
    remedy = f"give {','.join(ground)} in metres on each row"
    if len(rows) < 2:
        raise UserError(f"{path}: a path needs two points or more; {remedy}")
    if len(used) != 2:
        odd = next((row for row in rows if sum(map(bool, row.cells)) != 2), rows[0])
        count = sum(map(bool, odd.cells))
        raise UserError(f"{path}: line {odd.line} has {count} value{'s' * (count != 1)}; {remedy}")
    points = np.zeros((len(rows), 3))
    for index, row in enumerate(rows):
        for axis, column in zip(ground, used, strict=True):
            value = tables.number(cell := _cell(row, column))
            if value is None or abs(value) > FARTHEST:
                problem = f"'{cell[:40]}' is not a place" if cell else f"{axis} is missing"
                raise UserError(f"{path}: line {row.line}: {problem}; {remedy}")
            points[index, "xyz".index(axis)] = value
    return (points @ np.transpose(AXES[up]))[:, :2], [row.line for row in rows]


def _cell(row: tables.Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _filled(rows: list[tables.Row], column: int) -> bool:
    return any(_cell(row, column) for row in rows)
