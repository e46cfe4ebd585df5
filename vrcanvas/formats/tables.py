"""Tables of text as spreadsheets save them, in any locale and encoding."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from vrcanvas import files
from vrcanvas.errors import UserError, reason

MISSING = ("", "nan", "na", "n/a", "#n/a", "-", "null", "none")  # how a cell says that it is empty
MOST_LINES, MOST_COLUMNS = 1_000_000, 16_384  # about what a spreadsheet holds
MOST_ABOVE = 100  # rows of titles and headings
_OF_NUMBERS = re.compile(r"""[\s"',;|]*[-+−]?[.,]?[0-9]""")
# By decimal mark: a number that has it for certain, and one whose thousands are parted otherwise.
_DECIMAL = {
    mark: re.compile(
        rf"[-+−]?(0?[{mark}]\d+|\d+[{mark}](\d\d?|\d{{4,}})|[^{mark}]{{4,}}[{mark}]\d+)"
    )
    for mark in ".,"
}
_GROUPED = {
    mark: re.compile(rf"[-+−]?[1-9]\d{{0,2}}([{separators}]\d{{3}})+(\{mark}\d*)?")
    for mark, separators in ((".", ", '"), (",", ". '"))
}
_SUMMARY = re.compile(r"(?i)(grand )?(total|sum|mean|average)s?:?")
_BRACKETED = re.compile(r"[(\[] ?([^()\[\] ]{1,20}) ?[)\]]")


class TableRow(NamedTuple):
    """One that is not empty, and its line in the file."""

    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Spreadsheet(NamedTuple):
    """A file's rows, sorted into those that describe it and those of its values."""

    above: list[TableRow]  # titles, and headings that span several columns
    heading: TableRow | None  # the columns' names
    below: list[TableRow]  # units, and more headings
    rows: list[TableRow]

    def notes(self, column: int) -> list[str]:
        """Where a column's unit may be given: in brackets after its name, or under that."""
        cells = [row.cell(column).lower() for row in (self.heading, *self.below) if row]
        return [note for cell in cells for note in _BRACKETED.findall(cell) or [cell]]


def read(path: Path, is_heading: Callable[[TableRow], bool]) -> Spreadsheet:
    """`is_heading` knows the row of names that its caller wants. If none is, the last words are."""
    rows = _rows(path)
    while rows and _is_footer(rows[-1]):
        rows.pop()
    top = rows[:MOST_ABOVE]
    heading = next((index for index, row in enumerate(top) if is_heading(row)), None)
    if heading is None:
        first = next((index for index, row in enumerate(top) if _is_values(row)), len(top))
        heading = max((index for index in range(first) if _is_words(rows[index])), default=None)
        while heading and _is_words(rows[heading - 1]) and rows[heading - 1].cell(1):
            heading -= 1  # the last words may be units, under the names
    if heading is None:
        return Spreadsheet([], None, [], _ungrouped(rows, path))
    start = heading + 1
    while start < len(top) and (_is_words(rows[start]) or {*rows[start].cells} <= {"-", ""}):
        start += 1
    # Tables that were joined end to end repeat their headings.
    values = [row for row in rows[start:] if row.cells != rows[heading].cells]
    return Spreadsheet(
        rows[:heading], rows[heading], rows[heading + 1 : start], _ungrouped(values, path)
    )


def _ungrouped(rows: list[TableRow], path: Path) -> list[TableRow]:
    """Without separators of thousands. Whether 1,200 has one, the table's other numbers say."""
    cells = [cell for row in rows for cell in row.cells]
    if not re.search("[, ']", "".join(cells)):
        return rows
    marks = [mark for mark, pattern in _DECIMAL.items() if any(map(pattern.fullmatch, cells))]
    for row in () if marks else rows:
        for cell in row.cells:
            if re.fullmatch(r"[-+−]?[1-9]\d{0,2},\d{3}", cell):
                readings = f"{cell.replace(',', '')} or {cell.replace(',', '.')}"
                raise UserError(f"{path}: line {row.line}: {cell} could be {readings}; write one")
    if len(marks) != 1:
        return rows
    grouped, separators = _GROUPED[marks[0]], re.compile(rf"[^-+−\d{marks[0]}]")

    def plain(cell: str) -> str:
        return separators.sub("", cell) if grouped.fullmatch(cell) else cell

    return [TableRow(row.line, list(map(plain, row.cells))) for row in rows]


def require_no_more_cells(table: Spreadsheet, path: Path) -> None:
    """A number beyond the last heading means that a row's cells have shifted."""
    headings = [*table.above[-1:], table.heading, *table.below] if table.heading else []
    width = max((len(row.cells) for row in headings), default=0)
    for row in table.rows if width > 1 else ():
        if any(number(cell) is not None for cell in row.cells[width:]):
            problem = f"it has more cells than the {width} that have headings"
            raise UserError(f"{path}: line {row.line}: {problem}; look for a comma within a number")


def _is_word(cell: str) -> bool:
    """Neither a number, nor what a spreadsheet or a tracker writes in place of one."""
    is_error = cell.startswith("#") and cell.endswith(("!", "?", "##"))
    return cell.lower() not in MISSING and not is_error and not _OF_NUMBERS.match(cell)


def _is_words(row: TableRow) -> bool:
    return any(map(_is_word, row.cells)) and not any(map(_OF_NUMBERS.match, row.cells))


def _is_values(row: TableRow) -> bool:
    return sum(number(cell) is not None for cell in row.cells) > max(
        sum(map(_is_word, row.cells)), 1
    )


def _is_footer(row: TableRow) -> bool:
    first, *others = filter(None, row.cells)
    return bool(_SUMMARY.fullmatch(first)) or (not others and " " in first and _is_word(first))


def _rows(path: Path) -> list[TableRow]:
    if not path.is_file():
        raise UserError(f"{path}: no such file; choose a CSV file")
    try:
        if path.stat().st_size > files.LARGEST_TABLE:
            limit = f"{files.LARGEST_TABLE // 10**6} MB"
            raise UserError(f"{path}: it is over {limit}, the limit for a table; use a part of it")
        text = files.read_text(path).rstrip("\0\x1a")
    except OSError as error:
        raise UserError(f"{path}: cannot read it ({reason(error)}); check its access") from error
    if "\0" in text:
        raise UserError(f"{path}: this is not text; save it from the spreadsheet as CSV")
    if text.count("\n") > MOST_LINES:
        raise UserError(f"{path}: it has over {MOST_LINES:,} lines, the limit; use a part of it")
    lines = unicodedata.normalize("NFKC", text).split("\n")  # for full-width digits and hard spaces
    lines = ["" if line.lstrip().startswith(("# ", "sep=", "```")) else line for line in lines]
    reader = csv.reader(
        io.StringIO("\n".join(lines)), delimiter=_separator(lines), skipinitialspace=True
    )
    rows = []
    try:
        for cells in reader:
            if len(cells) > MOST_COLUMNS:
                raise csv.Error(f"it has over {MOST_COLUMNS:,} cells")
            if any(stripped := [cell.strip() for cell in cells]):
                rows.append(TableRow(reader.line_num, stripped))
    except csv.Error as error:
        raise UserError(f"{path}: line {reader.line_num}: {error}; save it again as CSV") from error
    return rows


def _separator(lines: list[str]) -> str:
    """It is judged by the rows of numbers, since a title may have any punctuation or none."""
    filled = [line.strip() for line in lines[: 2 * MOST_ABOVE] if line.strip(' \t,;"')]
    sample = [line for line in filled if _OF_NUMBERS.match(line)]
    sample = sample if len(sample) > 1 else filled
    # A comma may be a decimal one, so it separates only where nothing else does.
    for mark in ";\t|,":
        if sum(mark in line for line in sample) > len(sample) / 2:
            return mark
    return " "


def number(cell: str) -> float | None:
    """With a decimal point or comma. None unless it is a finite number."""
    try:
        value = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) and "_" not in cell else None
