"""Slow work, which is done in another process, and its answer."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any, NamedTuple


class Lane(Enum):
    """A queue of jobs with a process of its own.

    Jobs in one lane finish in the order given, and never wait for those in another. So jobs whose
    order matters, such as two writes of one file, or a write and a read of it, share a lane.
    """

    QUICK = auto()  # the hands are waiting for it: a splice, a listing, a small file
    LONG = auto()  # imports, graphs, fitting, and any job that names no lane
    EXPORT = auto()  # it may wait minutes for Blender


class Job(NamedTuple):
    """Slow work, answered by `Finished`. It runs in another process, so it must pickle."""

    id: int
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    writes: bool = False  # it changes files, so a replay leaves it out
    observes: bool = False  # its result is JSON about this machine, so a recording keeps it
    lane: Lane = Lane.LONG


class Finished(NamedTuple):
    """A job has ended, with its result or its error."""

    job: int
    result: Any = None
    error: str | None = None
