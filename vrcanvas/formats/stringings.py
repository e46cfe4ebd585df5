"""The file of a marionette's strings, as plain data."""

import json
from pathlib import Path
from typing import Any

from vrcanvas import fields, files, writing
from vrcanvas.errors import MALFORMED, UserError, flaw

EXTENSION, FORMAT, VERSION = ".strings", "vrcanvas-strings", 1


def read(path: Path) -> Any:
    try:
        table = json.loads(files.read_text(path))
    except (OSError, *MALFORMED) as error:
        raise UserError(f"{path}: cannot read it ({flaw(error)}); choose another") from None
    if not isinstance(table, dict) or table.get("format") != FORMAT:
        raise UserError(f"{path}: it is not a stringing; choose one that Save made")
    if str(table.get("version")) != str(VERSION):
        said = f"its version is {fields.shown(table.get('version'))}, and not {VERSION}"
        raise UserError(f"{path}: {said}; mend it, or update vrcanvas")
    return table.get("strings")


def write(strings: list[dict[str, Any]], path: Path) -> None:
    lines = ",\n".join(json.dumps(string, ensure_ascii=False) for string in strings)
    with writing.replacing(path) as scratch:
        head = f'"format": "{FORMAT}", "version": {VERSION}'
        scratch.write_text(f'{{{head}, "strings": [\n{lines}\n]}}\n', encoding="utf-8")
