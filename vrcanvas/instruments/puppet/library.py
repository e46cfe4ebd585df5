"""The mappings that ship, and the user's own."""

import contextlib
from pathlib import Path
from typing import Any

from vrcanvas import files, writing
from vrcanvas.errors import UserError, reason
from vrcanvas.instruments.puppet import links

FIRST = ("legs", "spine", "arms")  # the paper's three, in the order to record them


def user_folder() -> Path:
    return files.config_folder() / "puppet"


def _users() -> list[Path]:
    return sorted(user_folder().glob("[!.]*.[tT][oO][mM][lL]"))


def read() -> dict[str, list[Any]]:
    """Each mapping as a table, and each file's problem. One of the user's replaces its namesake."""
    shipped = sorted((files.DATA / "input" / "puppet").glob("*.toml"))
    shipped.sort(key=lambda path: (*FIRST, path.stem).index(path.stem))
    found, problems = {}, []
    for path in shipped + _users():
        shown = files.printable(str(path))
        try:
            wiring = links.parse(files.read_text(path), shown, files.printable(path.stem))
            found[wiring.name] = links.to_table(wiring)
        except OSError as error:
            problems.append(f"{shown}: cannot read it ({reason(error)}); mend or remove it")
        except UserError as error:
            problems.append(str(error))
    return {"mappings": list(found.values()), "problems": problems}


def write(wiring: links.Wiring, path: Path) -> Path:
    """Over the user's file of the same mapping, if there is one. Returns where it went."""
    for existing in _users():
        with contextlib.suppress(OSError, UserError):
            if (
                links.parse(files.read_text(existing), "", files.printable(existing.stem)).name
                == wiring.name
            ):
                path = existing
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"{path}: cannot write it ({reason(error)}); check its access") from None
    with writing.replacing(path) as scratch:
        scratch.write_text(links.to_text(wiring), encoding="utf-8")
    return path
