"""The rate of a table's rows, and the frames that it skips, from its column of times."""

import math
import re
from pathlib import Path

import numpy as np

from vrcanvas.errors import UserError
from vrcanvas.formats import tables
from vrcanvas.formats.tables import Spreadsheet
from vrcanvas.kernels import Array

LONGEST_SKIP = 100_000  # frames
_TIME = re.compile(r"(?i)(time(stamp)?|seconds|secs?|t)(?:[ _]?(s|sec|ms))?(?![a-z_])")
_FRAME = re.compile(r"(?i)frames?(?:[ _]?(#|no\.?|number|index|id))?")
_CLOCK = re.compile(r"(?:([0-9]{1,4}):)?([0-9]{1,4}):([0-9]{2}(?:[.,][0-9]+)?)")
_SECONDS = dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1.0)
_SECONDS |= dict.fromkeys(("ms", "msec", "millisecond", "milliseconds"), 1e-3)
_SECONDS |= dict.fromkeys(("us", "μs", "microseconds"), 1e-6) | {"min": 60.0}


def of_rows(table: Spreadsheet, path: Path) -> tuple[Array, float | None]:
    """Each row's frame, from 0, and the frames in a second if the table says."""
    headings = [*table.above[-1:], *([table.heading] if table.heading else []), *table.below]
    cells = [(column, cell) for row in headings for column, cell in enumerate(row.cells)]
    timed = [(column, found) for column, cell in cells if (found := _TIME.match(cell))]
    counted = [column for column, cell in cells if _FRAME.fullmatch(cell)]
    # A title may begin with one of those words too, over a column of something else.
    for column, name in reversed(timed):
        if not re.search(r"(?i)[xy]$", table.heading.cell(column) if table.heading else ""):
            frames, step = _frames(table, column, path)
            return frames, _rate(step, [*table.notes(column), (name[3] or "").lower()])
    if counted:
        return _frames(table, counted[-1], path)[0], None
    return np.arange(len(table.rows)), None


def _rate(step: float, notes: list[str]) -> float | None:
    """`step` is from one frame's time to the next, and `notes` may name its unit."""
    if not step > 0 or {"frame", "frames"} & {*notes}:
        return None
    if unit := next((_SECONDS[note] for note in notes if note in _SECONDS), None):
        # No film of a gait has a frame a second, so such steps are frame numbers.
        return None if unit == 1 and step > 0.999 else 1 / (step * unit)
    if step > 1.001:
        return 1000 / step  # milliseconds
    return 1 / step if step < 0.999 else None


def _time(cell: str) -> float | None:
    if clock := _CLOCK.fullmatch(cell):
        return 3600 * int(clock[1] or 0) + 60 * int(clock[2]) + float(clock[3].replace(",", "."))
    return math.nan if cell.lower() in tables.MISSING else tables.number(cell)


def _frames(table: Spreadsheet, column: int, path: Path) -> tuple[Array, float]:
    """Each row's frame, and the step from one frame to the next. Blank cells are passed over."""
    rows, times = table.rows, []
    for row in rows:
        if (time := _time(cell := row.cell(column))) is None or abs(time) > 1e18:
            raise UserError(f"{path}: line {row.line}: '{cell[:40]}' is not a time; mend that cell")
        times.append(time)
    known = np.flatnonzero(np.isfinite(times))
    steps, rows_apart = np.diff(np.array(times)[known]), np.diff(known)
    if not steps.any():
        return np.arange(len(rows)), 0.0
    if (steps < 0).any():
        line = rows[known[1:][steps < 0][0]].line
        raise UserError(
            f"{path}: line {line}: time runs backwards; mend that cell, or sort the rows"
        )

    # Times are rounded, so a step may be off by one in their last place with no frame skipped.
    places = max(len(re.split("[.,]", f"{rows[row].cell(column)}.")[1]) for row in known)
    rounding = 10.0**-places
    each = steps / rows_apart
    if np.median(each) == rounding == 1:  # frame numbers, which are exact
        rounding = 0
    skips = steps > (rows_apart + 0.5) * np.median(each) + rounding * 1.001
    usual = steps[~skips].sum() / rows_apart[~skips].sum()
    advances = np.ones(len(rows), np.int64)
    if usual > 0 and skips.any():
        skipped = np.maximum(np.round(steps[skips] / usual) - rows_apart[skips], 0)
        if skipped.sum() > LONGEST_SKIP:
            line = rows[known[1:][steps.argmax()]].line
            raise UserError(f"{path}: line {line}: time leaps ahead; mend that cell")
        advances[known[1:][skips]] += skipped.astype(np.int64)
    frames = np.cumsum(advances) - 1
    return frames, float(steps.sum() / (frames[known[-1]] - frames[known[0]]))
