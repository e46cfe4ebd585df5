"""Work with no home of its own: untitled projects, and rescue files of what could not be saved."""

import contextlib
import datetime
import hashlib
import os
import tempfile
import uuid
from pathlib import Path
from typing import NamedTuple

from vrcanvas import files
from vrcanvas.document import database, versions
from vrcanvas.document.claim import Claim
from vrcanvas.document.codec import Codec, Records
from vrcanvas.document.project_file import ProjectFile, labelled
from vrcanvas.document.schema import Schema
from vrcanvas.errors import UserError
from vrcanvas.writing import PROJECT

EDITED = ("state", "edited")  # the record that says that the user did something


class Leftover(NamedTuple):
    """Work from an earlier run, to be offered."""

    path: str
    summary: str


def folder() -> Path:
    return files.data_folder() / "untitled"


def rescue_folder() -> Path:
    return files.data_folder() / "rescued"


def original_of(path: Path) -> Path:
    """Where it is kept in its older format. Beside it, the copy would be offered as more work."""
    return files.data_folder() / "originals" / path.name


def _spare_prefix() -> str:
    """Of this user's folders among the system's temporary ones."""
    return f"vrcanvas-rescued-{hashlib.sha256(os.fsencode(folder())).hexdigest()[:8]}-"


def _rescue_folders() -> list[Path]:
    spare = Path(tempfile.gettempdir()).glob(f"{_spare_prefix()}*")
    return [rescue_folder(), *spare]


def is_untitled(path: Path) -> bool:
    return path.resolve().parent in [home.resolve() for home in (folder(), *_rescue_folders())]


def start(codec: Codec) -> ProjectFile:
    with contextlib.suppress(OSError):  # `create` says what is wrong
        folder().mkdir(0o700, parents=True, exist_ok=True)
    name = f"{datetime.date.today()}-{uuid.uuid4().hex[:6]}{PROJECT}"
    return ProjectFile.create(folder() / name, {}, codec)


def rescue(project: ProjectFile, contents: Records, codec: Codec) -> ProjectFile:
    """In the data folder, or among temporary files if that fails too. Raises if both do."""

    def within(home: Path) -> ProjectFile:
        home.mkdir(0o700, parents=True, exist_ok=True)
        path = labelled(home / project.path.name, "rescued")
        return ProjectFile.create(path, {**contents, EDITED: True}, codec, project.identity)

    with contextlib.suppress(UserError, OSError):
        return within(rescue_folder())
    spare = Path(tempfile.mkdtemp(prefix=_spare_prefix()))
    try:
        return within(spare)
    except UserError:
        spare.rmdir()
        raise


def leftovers(schema: Schema, rescued_only: bool = False) -> list[Leftover]:
    """Those that no studio has open, newest first. Untouched ones are cleared away."""
    found = []
    for home in _rescue_folders() if rescued_only else [folder(), *_rescue_folders()]:
        for path in home.glob(f"*{PROJECT}"):
            with contextlib.suppress(UserError, OSError):
                Claim(path).release()
                counts = database.count_records(path)
                if "edited" not in counts:
                    path.unlink()
                    continue
                changed = datetime.datetime.fromtimestamp(path.stat().st_mtime)
                summary = f"{changed:%d %b %Y, %H:%M} · {schema.holdings(counts)}"
                if home != folder():
                    name = files.printable(path.stem.rpartition(" (rescued")[0])
                    summary = f"Rescued from {name} · {summary}"
                found.append((changed, Leftover(str(path), summary)))
    return [leftover for _, leftover in sorted(found, reverse=True)]


def discard(path: Path) -> None:
    Claim(path).release()
    path.unlink(missing_ok=True)
    original_of(path).unlink(missing_ok=True)
    versions.forget(path)
