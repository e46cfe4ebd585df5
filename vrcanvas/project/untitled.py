"""Work that has not been given a name lives in the user's data folder."""

import contextlib
import datetime
import uuid
from pathlib import Path
from typing import NamedTuple

from vrcanvas import files
from vrcanvas.errors import UserError
from vrcanvas.files import PROJECT
from vrcanvas.project import database
from vrcanvas.project.store import Store, claim


class Leftover(NamedTuple):
    path: str
    summary: str


def folder() -> Path:
    return files.data_folder() / "untitled"


def is_untitled(path: Path) -> bool:
    return path.resolve().parent == folder().resolve()


def start() -> Store:
    path = folder() / f"{datetime.date.today()}-{uuid.uuid4().hex[:6]}{PROJECT}"
    lock = claim(path)
    with contextlib.suppress(OSError):  # `create` says what is wrong
        folder().mkdir(exist_ok=True)
    database.create(path, [])
    return Store(path, lock, untitled=True)


def leftovers() -> list[Leftover]:
    """Untitled projects that no studio has open, newest first. Untouched ones are cleared away."""
    found = []
    for path in folder().glob(f"*{PROJECT}"):
        with contextlib.suppress(UserError, OSError), contextlib.ExitStack() as stack:
            stack.callback(claim(path).release)
            counts = database.count_records(path)
            if "edited" not in counts:
                path.unlink()
                continue
            changed = datetime.datetime.fromtimestamp(path.stat().st_mtime)
            held = [(counts.get(f"{kind}s", 0), kind) for kind in ("curve", "clip")]
            summary = ", ".join(f"{count} {kind}{'s' * (count != 1)}" for count, kind in held)
            found.append((changed, Leftover(str(path), f"{changed:%d %b %Y, %H:%M} · {summary}")))
    return [leftover for _, leftover in sorted(found, reverse=True)]


def discard(path: Path) -> None:
    with contextlib.ExitStack() as stack:
        stack.callback(claim(path).release)
        path.unlink(missing_ok=True)
