"""The projects that a person has had open lately, which recent.json keeps."""

import queue
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from vrcanvas import files
from vrcanvas.editor.messages import Event, Recent
from vrcanvas.engine.notices import Notice
from vrcanvas.errors import UserError, reason

FORMAT, VERSION = "vrcanvas-recent", 1
MOST = 6


def user_file() -> Path:
    return files.config_folder() / "recent.json"


def _check(table: Any) -> None:
    projects = table["projects"]
    if not isinstance(projects, list) or not all(isinstance(path, str) for path in projects):
        raise ValueError("'projects' is not a list of paths")


def read() -> list[str]:
    """The latest first."""
    if not user_file().exists():
        return []
    table = files.read_table(user_file(), FORMAT, VERSION, "a list of projects", _check)
    return table["projects"][:MOST]


def write(projects: list[str]) -> None:
    user_file().parent.mkdir(parents=True, exist_ok=True)
    files.write_table({"format": FORMAT, "version": VERSION, "projects": projects}, user_file())


class RecentProjects:
    """Keeps the list up to date for a live studio, on a thread of its own."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "recent projects")
        self._news: queue.SimpleQueue[Event] = queue.SimpleQueue()

    def note(self, project: Path | None) -> None:
        """This is the one that is open now. None is untitled work, which is never listed."""
        self._thread.submit(self._note, project and project.absolute())

    def _note(self, project: Path | None) -> None:
        try:
            known = read()  # afresh, since another studio may have added to it
            others = [path for path in known if path != str(project)]
            self._news.put(Recent(others))
            # JSON has no way to hold a name that the system could not decode.
            is_listed = project and files.printable(str(project)) == str(project)
            if is_listed and known[:1] != [str(project)]:
                write([str(project), *others][:MOST])
        except (UserError, OSError) as error:
            self._news.put(Notice(f"Recent projects are not being kept: {reason(error)}"))

    def news(self) -> list[Event]:
        return [self._news.get() for _ in range(self._news.qsize())]

    def close(self) -> None:
        self._thread.shutdown()
