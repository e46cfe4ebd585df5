"""Tables of text as spreadsheets save them, in any locale and encoding."""

import csv
import io
import math
from pathlib import Path
from typing import NamedTuple

from vrcanvas import files
from vrcanvas.errors import UserError, reason

LARGEST = 200_000_000  # bytes


class Row(NamedTuple):
    line: int
    cells: list[str]


def read(path: Path) -> list[Row]:
    """Its rows that are not empty."""
    try:
        if not path.is_file() or path.stat().st_size > LARGEST:
            problem = "too large for a table" if path.is_file() else "no such file"
            raise UserError(f"{path}: {problem}; choose a CSV file")
        text = files.read_text(path)
    except OSError as error:
        raise UserError(f"{path}: cannot read it ({reason(error)}); check its access") from error
    if "\0" in text:
        raise UserError(f"{path}: this is not text; save it from the spreadsheet as CSV")
    lines = ["" if line.lstrip().startswith(("# ", "sep=")) else line for line in text.split("\n")]
    sample = [line for line in lines if line.strip(' \t,;"')][:50]
    counts = {mark: sum(mark in line.strip() for line in sample) for mark in ";\t,"}
    # A comma may be a decimal one, so it separates only where nothing else does.
    mark = next((mark for mark, count in counts.items() if count > len(sample) / 2), " ")
    reader = csv.reader(io.StringIO("\n".join(lines)), delimiter=mark, skipinitialspace=True)
    try:
        rows = [Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise UserError(f"{path}: line {reader.line_num}: {error}; save it again as CSV") from error
    return [row for row in rows if any(row.cells)]


def number(cell: str) -> float | None:
    """With a decimal point or comma. None unless it is a finite number."""
    try:
        value = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) and "_" not in cell else None
