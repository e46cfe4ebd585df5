"""Where vrcanvas finds its own files and the user's, and how it reads text and tables."""

import errno
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TextIO

import platformdirs

from vrcanvas import fields
from vrcanvas.errors import MALFORMED, UserError, flaw, reason
from vrcanvas.writing import PROJECT, note_input, replacing

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries assets/, input/ and settings.prc inside the package; a checkout, beside it.
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent
LARGEST_TABLE = 20_000_000  # bytes


def is_project(path: Path) -> bool:
    return path.suffix.lower() == PROJECT


def config_folder() -> Path:
    return platformdirs.user_config_path("vrcanvas", appauthor=False)


def data_folder() -> Path:
    return platformdirs.user_data_path("vrcanvas", appauthor=False)


# What text may be saved in. Offered every code page, the library garbles short names.
_NARROW_ENCODINGS = ("ascii", "utf_8", "cp1252", "cp932")
_ENCODINGS = (
    *_NARROW_ENCODINGS,
    *("utf_16", "utf_16_le", "utf_16_be"),
    *("utf_32", "utf_32_le", "utf_32_be"),
)
_SAMPLE_BYTES = 4 * 2**20  # of a file that is too large to hold, from which its encoding is found


def _encoding(data: bytes, allowed: tuple[str, ...] = _ENCODINGS) -> str:
    import charset_normalizer  # on demand, so that `--help` does not wait for it

    # Names and numbers are not prose, so they may look far messier than the library expects.
    matches = charset_normalizer.from_bytes(data, cp_isolation=list(allowed), threshold=1.0)
    ranked = [match.encoding for match in matches]
    # UTF-8 is what we write, so it is never passed over for a reading that looks more like prose.
    return "utf_8_sig" if not ranked or {"ascii", "utf_8"} & {*ranked} else ranked[0]


def decode(data: bytes) -> str:
    """Text however it was saved, without its byte order mark. What is not text becomes U+FFFD."""
    return data.decode(_encoding(data), errors="replace")


def open_text(path: Path) -> TextIO:
    """As `decode`, for a file that is read a part at a time. Line endings are left as they are."""
    with path.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES)
    end = len(sample)
    if end == _SAMPLE_BYTES:  # so as not to end within a character, of up to four bytes
        while not sample[end - 4 : end].isascii():
            end -= 4
    return path.open(encoding=_encoding(sample[:end]), errors="replace", newline="")


def read_text(path: Path) -> str:
    """A table or settings, with plain line endings. Raises OSError, also if it is too large."""
    note_input(path)
    with path.open("rb") as file:
        data = file.read(LARGEST_TABLE + 1)
    if len(data) > LARGEST_TABLE:
        raise OSError(errno.EFBIG, f"it is over {LARGEST_TABLE // 10**6} MB, the limit")
    return decode(data).replace("\r\n", "\n").replace("\r", "\n")


def printable(text: str) -> str:
    """A file name as storable text, although the system could not decode some of its bytes."""
    try:
        data = text.encode(errors="surrogateescape")
    except UnicodeEncodeError:  # half of a UTF-16 pair, which Windows allows in a name
        return text.encode(errors="replace").decode()
    if data.decode(errors="replace") == text:
        return text
    return data.decode(_encoding(data, _NARROW_ENCODINGS), errors="replace")


def unused(name: str, taken: set[str], suffix: str = "") -> str:
    """`name`, with a number after it if it is taken."""
    number, candidate = 1, name
    while candidate + suffix in taken:
        number += 1
        candidate = f"{name} {number}"
    return candidate


def read_table(
    path: Path, kind: str, version: int, what: str, check: Callable[[Any], object]
) -> Any:
    """A JSON file of one `format`. `check` raises the usual errors if its contents are wrong."""
    try:
        table = json.loads(read_text(path))
        if not isinstance(table, dict) or table.get("format") != kind:
            raise ValueError("it is something else")
        if fields.version(table) > version:
            raise UserError(
                f"{path}: version {table['version']} is newer than this vrcanvas; update it"
            )
        try:
            check(table)
        except UserError as error:
            raise ValueError(str(error)) from None
    except UserError:
        raise
    except OSError as error:
        raise UserError(f"{path}: cannot read it ({reason(error)}); choose another") from error
    except MALFORMED as error:
        raise UserError(
            f"{path}: cannot read it as {what} ({flaw(error)}); mend it, or use another"
        ) from error
    return table


def write_table(table: object, path: Path) -> None:
    """With each innermost list of numbers on one line."""
    text = json.dumps(table, indent=1, ensure_ascii=False)
    text = re.sub(r"\[\n[-+\de.,\s]+\]", lambda found: json.dumps(json.loads(found[0])), text)
    with replacing(path) as scratch:
        scratch.write_text(text + "\n", "utf-8")
