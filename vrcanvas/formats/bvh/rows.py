"""The rows of numbers in a BVH file, read a block at a time so that its text is never all held."""

import re
from collections.abc import Iterator
from typing import TextIO

import numpy as np

from vrcanvas.formats.bvh.header import MAX_FRAMES, MAX_VALUE, BvhError, BvhHeader, shown
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.clip import MAX_JOINT_FRAMES

MOST_DAMAGED = 0.25  # the share of rows that may be bridged
FEW_DAMAGED = 2  # rows; so many may be bridged however short the file is
MOST_NAMED = 8  # lines in one warning
BLOCK = 2**20  # characters read at a time
LONGEST_LINE = 64 * 2**20
_PADDING = "\0\x1a \t\r\n"  # what may follow the last row
_CUT_NUMBER = re.compile(rb"[-+]?([.,]|[0-9.,]+[eE][-+]?)?\n")
_TENS = 10.0 ** np.arange(301)
_TAB, _NEWLINE, _RETURN, _SPACE, _PLUS, _COMMA, _MINUS, _POINT, _ZERO, _NINE, _E = b"\t\n\r +,-.09e"


@kernel
def _scan(text: Array, tens: Array, values: Array, counts: Array, lines: Array) -> tuple[int, ...]:
    """Read numbers until the end or a bad word. `text` ends with the end of a line.

    Each line with numbers gets its count and its line number (from 0). Returns the numbers
    read, the lines filled, the line reached, and the byte of the bad word or -1.
    """
    at = total = rows = line = in_row = 0
    while at < len(text):
        byte = text[at]
        if byte in (_NEWLINE, _RETURN):
            at += 1
            if byte == _RETURN:  # CR LF is one ending, and so is CR CR LF
                ahead = at + 1 if at < len(text) and text[at] == _RETURN else at
                if ahead < len(text) and text[ahead] == _NEWLINE:
                    at = ahead + 1
            if in_row:
                counts[rows], lines[rows], in_row = in_row, line, 0
                rows += 1
            line += 1
            continue
        if byte in (_SPACE, _TAB):
            at += 1
            continue

        start, negative = at, byte == _MINUS
        if negative or byte == _PLUS:
            at += 1
        mantissa = digits = exponent = 0
        in_fraction = False
        while True:
            byte = text[at]
            if _ZERO <= byte <= _NINE:
                digits += 1
                if mantissa < 10**17:
                    mantissa = mantissa * 10 + (byte - _ZERO)
                    if in_fraction:
                        exponent -= 1
                elif not in_fraction:
                    exponent += 1
            elif byte in (_POINT, _COMMA) and not in_fraction:
                in_fraction = True
            else:
                break
            at += 1
        if byte | 32 == _E and digits:
            at += 1
            sign = -1 if text[at] == _MINUS else 1
            if text[at] in (_MINUS, _PLUS):
                at += 1
            power = digits = 0
            while _ZERO <= text[at] <= _NINE:
                power, digits = min(power * 10 + (text[at] - _ZERO), 9999), digits + 1
                at += 1
            exponent += sign * power
        scale = tens[min(abs(exponent), 300)]
        value = mantissa / scale if exponent < 0 else mantissa * scale
        if not digits or text[at] not in (_SPACE, _TAB, _NEWLINE, _RETURN) or value > MAX_VALUE:
            return total - in_row, rows, line, start
        values[total] = -value if negative else value
        total, in_row = total + 1, in_row + 1
    return total, rows, line, -1


def _blocks(stream: TextIO) -> Iterator[tuple[str, bool]]:
    """Whole lines of text, and whether they are the file's last."""
    held = ""
    while block := stream.read(BLOCK) + stream.readline(LONGEST_LINE):
        if block.lstrip(_PADDING):
            if held:
                yield held, False
            held = block
    yield held.rstrip(_PADDING) + "\n", True


class Rows:
    """One reading of a file's motion, which notes the rows that are short, long or cut off."""

    def __init__(self, header: BvhHeader) -> None:
        self._header = header
        self._width = sum(map(len, header.channels))
        if self._width == 0:
            problem = "no joint has CHANNELS; export it with its animation"
            raise BvhError(header.frames_line, problem)
        self._most = min(MAX_FRAMES, MAX_JOINT_FRAMES // len(header.names))
        self._counts = np.zeros(0, np.int64)  # of the numbers on each line that has any
        self._lines = np.zeros(0, np.int64)  # and that line's number
        self._cut_line = 0  # the last line, if it ends within a number

    def expected(self, size: int) -> int:
        """The header's count of frames, if a file of so many bytes could hold them."""
        return max(min(self._header.frames, self._most, size // (2 * self._width)), 0)

    def _numbers(self, stream: TextIO) -> Iterator[tuple[Array, Array, Array]]:
        """Each block's numbers, how many each of its lines has, and those lines' numbers."""
        first_line = self._header.body_line
        for block, is_last in _blocks(stream):
            if len(block) >= LONGEST_LINE:
                problem = f"a line is over {LONGEST_LINE // 2**20} MB long"
                raise BvhError(first_line, f"{problem}; put each frame on a line of its own")
            if not block.isascii():
                block = block.replace("\N{NO-BREAK SPACE}", " ").replace("−", "-")
            text = block.encode() if block.endswith(("\n", "\r")) else f"{block}\n".encode()
            values = np.empty(len(text) // 2 + 1)  # untouched pages cost nothing
            counts, lines = np.empty((2, len(values)), np.int64)
            total, rows, line, bad = _scan(
                np.frombuffer(text, np.uint8), _TENS, values, counts, lines
            )
            if bad >= 0 and is_last and _CUT_NUMBER.fullmatch(text, bad):
                self._cut_line = first_line + line
            elif bad >= 0:
                word = re.split(rb"[ \t\r\n]", text[bad : bad + 64])[0].decode(errors="replace")
                problem = f"{shown(word)} is not a finite number under 1e12"
                raise BvhError(first_line + line, f"{problem}; mend it or export the file again")
            yield values[:total], counts[:rows].copy(), lines[:rows] + first_line
            first_line += line

    def by_line(self, stream: TextIO) -> Iterator[tuple[Array, Array]]:
        """Blocks of the lines that are whole rows: their frames, and a table (rows, channels)."""
        all_counts, all_lines, seen = [], [], 0
        for values, counts, lines in self._numbers(stream):
            if seen + len(counts) > self._most:
                problem = f"more than {self._most:,} frames, the limit for this skeleton"
                raise BvhError(lines[self._most - seen], f"{problem}; split the file")
            whole = counts == self._width
            if not whole.all():
                values = values[np.repeat(whole, counts)]
            if whole.any():
                yield seen + np.flatnonzero(whole), values.reshape(-1, self._width)
            all_counts.append(counts)
            all_lines.append(lines)
            seen += len(counts)
        self._counts, self._lines = np.concatenate(all_counts), np.concatenate(all_lines)

    def are_wrapped(self) -> bool:
        """After `by_line`: whether every number is there, but lines end elsewhere than rows do."""
        whole = self._counts == self._width
        if whole.all() or self._cut_line or self._header.frames > self._most:
            return False
        ends = np.cumsum(self._counts)
        in_step = not (ends[whole] % self._width).any()
        # A short row beside a long one adds up too. But that line neither lies within a row nor
        # holds whole ones, which happens only in a file that is wrapped throughout.
        straddles = (ends - 1) // self._width != (ends - self._counts) // self._width
        if (straddles & (self._counts % self._width != 0)).any() and whole.mean() > MOST_DAMAGED:
            return False
        return bool(in_step and self._counts.sum() == self._header.frames * self._width)

    def unwrapped(self, stream: TextIO) -> Iterator[tuple[Array, Array]]:
        """As `by_line`, but taking no notice of where lines end."""
        spare, seen = np.zeros(0), 0
        for values, _, _ in self._numbers(stream):
            values = np.concatenate([spare, values])
            rows = len(values) // self._width
            whole, spare = np.split(values, [rows * self._width])
            if rows:
                yield seen + np.arange(rows), whole.reshape(rows, self._width)
            seen += rows

    def checked(self) -> tuple[Array, list[str]]:
        """After `by_line`: whether each frame's row is whole, and warnings about the others."""
        header, counts, cut_line = self._header, self._counts, self._cut_line
        if not cut_line and len(counts):
            last, usual = counts[-1], np.median(counts)
            if last < max(self._width, usual):
                cut_line, counts = self._lines[-1], counts[:-1]
        if not len(counts):
            problem = f"no whole frame of {self._width} numbers; the file is cut short"
            raise BvhError(cut_line or header.body_line - 1, f"{problem}, so export it again")

        warnings = []
        damaged = np.flatnonzero(counts != self._width)
        too_many = len(damaged) > max(FEW_DAMAGED, MOST_DAMAGED * len(counts))
        if too_many or len(damaged) == len(counts):
            problem = f"{counts[damaged[0]]} numbers, but the CHANNELS add up to {self._width}"
            if len(damaged) > 1:
                problem += f", and {len(damaged):,} of the {len(counts):,} rows are as wrong"
            raise BvhError(self._lines[damaged[0]], f"{problem}; export the file again")
        if len(damaged):
            warnings.append(_bridged_rows(self._lines[damaged].tolist(), self._width))
        if cut_line:
            warnings.append(f"line {cut_line}: the last row is cut off and was left out")
        rows_begun = len(counts) + 1 if cut_line else len(counts)
        if header.frames not in (len(counts), rows_begun):
            said = f"line {header.frames_line}: the header says {header.frames} frames"
            warnings.append(f"{said}, but the file holds {len(counts)}; all of them were read")
        return counts == self._width, warnings


def _bridged_rows(lines: list[int], width: int) -> str:
    named = ", ".join(map(str, lines[:MOST_NAMED]))
    if len(lines) > MOST_NAMED:
        named += f" and {len(lines) - MOST_NAMED:,} more"
    if len(lines) == 1:
        return f"line {named}: the row does not have {width} numbers, so it was bridged"
    return f"lines {named}: the rows do not have {width} numbers, so they were bridged"
