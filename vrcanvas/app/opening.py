"""The session's own job, which reads a project or one of its earlier versions."""

import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

from vrcanvas import writing
from vrcanvas.document import database, versions
from vrcanvas.document.database import Loaded
from vrcanvas.document.project_file import ProjectFile
from vrcanvas.document.schema import Schema
from vrcanvas.document.tables import Change
from vrcanvas.document.untitled import EDITED
from vrcanvas.errors import UserError

READING = 0  # the job's id; the studio's start at 1


class ProjectRead(NamedTuple):
    """What the session is to do with the job's result."""

    file: ProjectFile | None  # claimed already; None for a version of the open project
    copy: Path | None  # where a recording keeps it
    is_cancelled: bool = False

    def abandon(self) -> None:
        if self.file:
            self.file.release()
        if self.copy:
            self.copy.unlink(missing_ok=True)


def read_project(path: Path, schema: Schema, copy: Path | None) -> Loaded:
    loaded = database.load(path, schema, on_demand=True)
    if copy:
        with writing.replacing(copy, like=path) as scratch:
            shutil.copyfile(path, scratch)
    return loaded


def read_version(
    project: Path, number: int, schema: Schema, copy: Path | None
) -> tuple[versions.Version, Loaded]:
    version = next((kept for kept in versions.of_project(project) if kept.number == number), None)
    if version is None:
        raise UserError(f"Version {number} is no longer kept; choose another.")
    with tempfile.TemporaryDirectory(prefix="vrcanvas-") as folder:
        path = Path(folder, f"version {number}{writing.PROJECT}")
        versions.restore(version, path, project)
        loaded = read_project(path, schema, copy)
    loaded.document.apply(Change(*EDITED, True))  # or else untitled work is cleared away at the end
    return version, loaded
