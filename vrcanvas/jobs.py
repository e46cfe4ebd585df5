"""Slow work, which is done in another process, and its answer."""

from collections.abc import Callable, Collection, Iterator
from enum import Enum, auto
from typing import Any, NamedTuple, TypeVar

Item = TypeVar("Item")
CANCELLED = "cancelled"  # the error of a job that was stopped before it had finished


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
    on_project: bool = False  # a live studio adds its project's path to the arguments


class Finished(NamedTuple):
    """A job has ended, with its result or its error."""

    job: int
    result: Any = None
    error: str | None = None


class Began(NamedTuple):
    """Whatever runs the studio has started a job of its own, which the user is to see."""

    job: int
    label: str


class Progress(NamedTuple):
    """A job has done this share of its work; with None, it can no longer tell."""

    job: int
    share: float | None


class Cancel(NamedTuple):
    """Asks for a job to be stopped. `Finished` still answers it."""

    job: int


# A worker process adds one, which tells the studio. Anywhere else, nobody listens.
listeners: list[Callable[[float | None], None]] = []


def report(share: float | None) -> None:
    """From within a job: how much of it is done, from 0 to 1. It costs about a microsecond."""
    for listener in listeners:
        listener(share)


def counted(items: Collection[Item], start: float = 0.0, end: float = 1.0) -> Iterator[Item]:
    """Yield the items, and `report` the way through them as the shares from `start` to `end`."""
    for done, item in enumerate(items, start=1):
        yield item
        report(start + (end - start) * done / len(items))
