"""The rows of numbers in a BVH file."""

import re

import numpy as np

from vrcanvas import files
from vrcanvas.formats.bvh.header import MAX_FRAMES, MAX_VALUE, BvhError, Header, shown
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.clip import MAX_JOINT_FRAMES

_TENS = 10.0 ** np.arange(301)
_TAB, _NEWLINE, _RETURN, _SPACE, _PLUS, _COMMA, _MINUS, _POINT, _ZERO, _NINE, _E = b"\t\n\r +,-.09e"


@kernel
def _scan(text: Array, tens: Array, values: Array, counts: Array, lines: Array) -> tuple[int, ...]:
    """Read numbers until the end, a bad word or a full `counts`. `text` ends with a newline.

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
                if rows == len(counts):
                    break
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
                    exponent -= in_fraction
                else:
                    exponent += not in_fraction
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


def parse(data: bytes, header: Header) -> tuple[Array, list[str]]:
    """The table (frames, channels), and warnings about what had to be put right."""
    width = sum(map(len, header.channels))
    if width == 0:
        raise BvhError(header.frames_line, "no joint has CHANNELS; export it with its animation")
    body = data[header.body_start :].rstrip(b"\0\x1a \t\r\n")
    if not body.isascii():
        body = files.decode(body).replace("\N{NO-BREAK SPACE}", " ").replace("−", "-").encode()
    body += b"\n"
    most = min(MAX_FRAMES, MAX_JOINT_FRAMES // len(header.names))
    values = np.empty(len(body) // 2 + 1)  # untouched pages cost nothing
    counts, lines = np.empty((2, min(most + 1, len(values))), np.int64)
    total, rows, line, bad = _scan(np.frombuffer(body, np.uint8), _TENS, values, counts, lines)
    counts, lines = counts[:rows], lines[:rows] + header.body_line
    if rows > most:
        problem = f"more than {most:,} frames, the limit for this skeleton; split the file"
        raise BvhError(lines[-1], problem)

    warnings: list[str] = []
    cut_line = None
    if bad >= 0:
        if not re.fullmatch(rb"[-+]?([.,]|[0-9.,]+[eE][-+]?)?\n", body[bad : bad + 64]):
            word = shown(files.decode(body[bad : bad + 64].split()[0]))
            problem = f"{word} is not a finite number under 1e12; mend it or export the file again"
            raise BvhError(header.body_line + line, problem)
        cut_line = header.body_line + line
    elif rows and not (counts == width).any() and total == header.frames * width:
        return values[:total].reshape(-1, width), warnings  # rows were wrapped or run together
    elif rows and counts[-1] < max(width, counts[0]):
        cut_line, total, counts = lines[-1], total - counts[-1], counts[:-1]
    if not len(counts):
        problem = f"no whole frame of {width} numbers; the file is cut short, so export it again"
        raise BvhError(cut_line or header.body_line - 1, problem)

    wrong = np.flatnonzero(counts != width)
    if len(wrong):
        problem = f"{counts[wrong[0]]} numbers, but the CHANNELS add up to {width}"
        raise BvhError(lines[wrong[0]], f"{problem}; mend the row or export the file again")
    if cut_line:
        warnings.append(f"line {cut_line}: the last row is cut off and was left out")
    if len(counts) != header.frames and len(counts) + bool(cut_line) != header.frames:
        said = f"line {header.frames_line}: the header says {header.frames} frames"
        warnings.append(f"{said}, but the file holds {len(counts)}; all of them were read")
    return values[:total].reshape(-1, width), warnings
