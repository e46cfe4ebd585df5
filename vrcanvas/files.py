"""Where vrcanvas finds its own files and the user's, and how it writes safely."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import platformdirs

from vrcanvas.errors import MALFORMED, UserError, reason
from vrcanvas.writing import PROJECT as PROJECT
from vrcanvas.writing import RECORDING as RECORDING
from vrcanvas.writing import replacing as replacing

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


def to_utf8(data: bytes) -> bytes:
    """Text as editors save it (UTF-8, -16 or -32, with or without a mark) as unmarked bytes."""
    marks = {
        b"\xff\xfe\0\0": "utf-32",
        b"\0\0\xfe\xff": "utf-32",
        b"\xff\xfe": "utf-16",
        b"\xfe\xff": "utf-16",
    }
    encoding = next((name for mark, name in marks.items() if data.startswith(mark)), None)
    even, odd = data[0:16:2], data[1:16:2]
    if encoding is None and odd and (all(even), all(odd)) in ((True, False), (False, True)):
        encoding = "utf-16-le" if not any(odd) else "utf-16-be" if not any(even) else None
    if encoding:
        data = data.decode(encoding, errors="replace").encode()
    return data.removeprefix(b"\xef\xbb\xbf")


def decode(data: bytes) -> str:
    """UTF-8, or failing that the code page of older Windows programs."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def read_text(path: Path) -> str:
    """However an editor saved it, with plain line endings."""
    return decode(to_utf8(path.read_bytes())).replace("\r\n", "\n").replace("\r", "\n")


def printable(text: str) -> str:
    """A file name as storable text: bytes that were not UTF-8 are read as Windows wrote them."""
    try:
        return decode(text.encode(errors="surrogateescape"))
    except UnicodeEncodeError:
        return text.encode(errors="replace").decode()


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
        if path.stat().st_size > LARGEST_TABLE:
            raise ValueError("it is too large")
        table = json.loads(read_text(path))
        if not isinstance(table, dict) or table.get("format") != kind:
            raise ValueError("it is something else")
        if table["version"] > version:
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
        raise UserError(f"{path}: cannot read it ({reason(error)}); check the name") from error
    except MALFORMED as error:
        why = f"{error} is missing" if isinstance(error, KeyError) else reason(error)
        raise UserError(
            f"{path}: cannot read it as {what} ({why}); mend it, or use another"
        ) from error
    return table


def write_table(table: object, path: Path) -> None:
    """With each innermost list on one line."""
    text = json.dumps(table, indent=1, ensure_ascii=False)
    text = re.sub(r"\[\n[-+\de.,\s]+\]", lambda found: json.dumps(json.loads(found[0])), text)
    with replacing(path) as scratch:
        scratch.write_text(text + "\n", "utf-8")
