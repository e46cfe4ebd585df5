"""Slow work, which is done in another process, and its answer."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Job(NamedTuple):
    """Slow work, answered by `Finished`. It runs in another process, so it must pickle."""

    id: int
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    writes: bool = False  # it changes files, so a replay leaves it out
    observes: bool = False  # its result is JSON about this machine, so a recording keeps it


class Finished(NamedTuple):
    """A job has ended, with its result or its error."""

    job: int
    result: Any = None
    error: str | None = None
