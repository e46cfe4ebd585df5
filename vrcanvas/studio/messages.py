"""What passes between the studio and whatever runs it, apart from the controls."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from vrcanvas.controls.state import Buzz, Key, Scroll, Text
from vrcanvas.project.document import Document


class Open(NamedTuple):
    """The motion files and folders that the studio was started with."""

    paths: list[str]
    units: str | None = None
    up: str | None = None


class Opened(NamedTuple):
    """A project has been read, and is now the one being saved."""

    name: str | None  # None while it is untitled
    document: Document
    copy: str | None = None  # where a recording keeps it as it was at this moment


class Named(NamedTuple):
    name: str


class Offer(NamedTuple):
    """Untitled work from earlier: each one's path and a summary."""

    leftovers: list[tuple[str, str]]


class Notice(NamedTuple):
    text: str
    is_error: bool = False


class Finished(NamedTuple):
    job: int
    result: Any = None
    error: str | None = None


Event = Key | Text | Scroll | Open | Opened | Named | Offer | Notice | Finished


class Job(NamedTuple):
    """Slow work, answered by `Finished`. It runs in another process, so it must pickle."""

    id: int
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    writes: bool = False  # it changes files, so a replay leaves it out
    observes: bool = False  # its result is JSON about this machine, so a recording keeps it


class OpenProject(NamedTuple):
    path: Path


class SaveAs(NamedTuple):
    path: Path


class Quit(NamedTuple):
    pass


Effect = Job | OpenProject | SaveAs | Buzz | Notice | Quit
