"""Values that follow from the document but are too slow for a frame, kept up to date by jobs."""

import weakref
from collections.abc import Callable, Container, Hashable
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, TypeVar

from vrcanvas.engine.act import Act
from vrcanvas.engine.workspace import Workspace
from vrcanvas.errors import UserError
from vrcanvas.jobs import Lane
from vrcanvas.motion.clip import Clip

Result = TypeVar("Result")
Arguments = tuple[Any, ...]


@dataclass
class _Entry(Generic[Result]):
    wanted: Arguments
    made_from: Arguments | None = None
    result: Result | None = None
    job: int | None = None


class Derived(Generic[Result]):
    """One result for each key. Each has one job at most, so a drag cannot pile them up."""

    def __init__(
        self,
        workspace: Workspace,
        function: Callable[..., Result],
        lane: Lane = Lane.LONG,
        label: str = "",
    ) -> None:
        """With a `label`, its jobs are shown. One that is cancelled leaves no result."""
        self._workspace, self._function, self._lane = workspace, function, lane
        self._label = label
        self._entries: dict[Hashable, _Entry[Result]] = {}
        self.revision = 0
        self.on_result: Callable[[Any], object] = lambda _: None  # given the key

    def want(self, key: Hashable, *arguments: Any) -> None:
        entry = self._entries.setdefault(key, _Entry(arguments))
        entry.wanted = arguments
        self._start(key, entry)

    def adopt(self, key: Hashable, other: "Derived[Result]", *arguments: Any) -> None:
        """As `want`, but with no job if the other has made this already."""
        for entry in other._entries.values():
            if entry.made_from == arguments and entry.result is not None:
                self.keep(self._entries.keys() - {key})
                self._entries[key] = _Entry(arguments, arguments, entry.result)
                self.revision += 1
                return
        self.want(key, *arguments)

    def _start(self, key: Hashable, entry: _Entry[Result]) -> None:
        arguments = entry.wanted

        def done(result: Result | None = None) -> None:
            entry.made_from, entry.result, entry.job = arguments, result, None
            self.revision += 1
            self.on_result(key)
            self._start(key, entry)

        if entry.job is None and entry.made_from != arguments:
            entry.job = self._workspace.start(
                self._function,
                *arguments,
                then=done,
                otherwise=done,
                label=self._label,
                lane=self._lane,
            )

    def keep(self, keys: Container[Hashable]) -> None:
        for key in [key for key in self._entries if key not in keys]:
            self._workspace.forget(self._entries.pop(key).job)
            self.revision += 1

    def latest(self, key: Hashable) -> Result | None:
        """It may be of earlier arguments, while its job runs."""
        entry = self._entries.get(key)
        return entry.result if entry else None

    def made_from(self, key: Hashable) -> Arguments:
        """Of `latest`. A result is a copy, so only these can be compared by identity."""
        return self._entries[key].made_from or ()

    def current(self, key: Hashable) -> Result | None:
        """None until it has been made from the arguments that were last wanted."""
        return None if self.pending(key) else self.latest(key)

    def pending(self, key: Hashable) -> bool:
        return key in self._entries and self._entries[key].job is not None


def _each(function: Callable[..., Result], batch: list[Arguments]) -> list[Result | None]:
    results: list[Result | None] = []
    for arguments in batch:
        try:
            results.append(function(*arguments))
        except UserError:  # as between clips that cannot be joined, which is no news
            results.append(None)
    return results


def _weakly(arguments: Arguments) -> Arguments:
    """As a key that does not keep a deleted clip in memory."""
    return tuple(
        weakref.ref(argument) if isinstance(argument, Clip | Act) else argument
        for argument in arguments
    )


class Memo(Generic[Result]):
    """Results by their arguments, worked out a few at a time as they are asked for."""

    def __init__(
        self,
        workspace: Workspace,
        function: Callable[..., Result],
        most: int,
        lane: Lane = Lane.LONG,
    ) -> None:
        self._workspace, self._function, self._most, self._lane = workspace, function, most, lane
        self._known: dict[Arguments, Result | None] = {}
        self._asked: dict[Arguments, None] = {}
        self._running = False
        self.revision = 0

    def get(self, *arguments: Hashable) -> Result | None:
        if (key := _weakly(arguments)) not in self._known:
            self._asked[arguments] = None
        return self._known.get(key)

    def work(self) -> None:
        """Call once a frame. What is not asked for again after a result arrives is dropped."""
        if not self._asked:
            return
        unknown = (asked for asked in self._asked if _weakly(asked) not in self._known)
        batch, self._asked = list(islice(unknown, 6)), {}

        def done(results: list[Result | None] | None = None) -> None:
            found = results or [None] * len(batch)
            self._known.update(zip(map(_weakly, batch), found, strict=True))
            while len(self._known) > self._most:
                del self._known[next(iter(self._known))]
            self._running, self.revision = False, self.revision + 1

        if batch and not self._running:
            self._running = True
            self._workspace.start(
                _each, self._function, batch, then=done, otherwise=done, lane=self._lane
            )
