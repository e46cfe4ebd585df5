"""The page's commands on their way to a frame. Each happens at once and once, or never.

The page gives each an id, and the time of the press by this machine's clock. It repeats the
command until it hears the outcome, which is safe because a known id only fetches that outcome.
"""

import itertools
import json
import secrets
import threading
import time
from dataclasses import dataclass
from typing import Any

from vrcanvas.editor.messages import NO_TICKET, Command
from vrcanvas.editor.page_commands import Outcome
from vrcanvas.errors import MALFORMED, UserError

LIFETIME = 2.0  # seconds from the press, after which a command is dropped
CLOCK_SLACK = 0.25  # seconds by which a press may seem to lie in the future
MOST_WAITING, MOST_REMEMBERED = 64, 4096
LONGEST_NAME = 256  # characters of an id or an address
LARGEST_NUMBER = 1e12

WAITING = Outcome("waiting")
LATE = Outcome("late", "It reached the studio too late.")
TOO_MANY = Outcome("refused", "Too many commands came at once.")
RESTARTED = Outcome("unknown", "The studio has restarted.")
FORGOTTEN = Outcome("unknown", "It was too long ago.")
FAULT = Outcome("unknown", "The studio met a fault in that frame.")


def clock() -> float:
    """Wall time in seconds, since the monotonic clock stands still while a machine sleeps."""
    return time.time()


@dataclass
class _SentCommand:
    command: Command
    pressed: float  # by `clock`
    outcome: Outcome = WAITING


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) < LARGEST_NUMBER


def _parse(body: bytes) -> dict[str, Any]:
    try:
        fields = {"value": None, **json.loads(body)}
        names = (fields["id"], fields["run"], fields["address"])
        if (
            all(isinstance(name, str) and len(name) <= LONGEST_NAME for name in names)
            and _is_number(fields["pressed"])
            and (_is_number(fields["value"]) or isinstance(fields["value"], str | None))
        ):
            return fields
    except MALFORMED:
        pass
    raise UserError("That is not a command of this version of the page; reload it.")


class Commands:
    """The server's thread calls `submit`; the frame's calls `take` and then `settle`."""

    def __init__(self) -> None:
        self.run = secrets.token_hex(8)  # tells this process from the one that it resumes
        self._lock = threading.Lock()
        self._entries: dict[str, _SentCommand] = {}  # by id, oldest first
        self._waiting: list[_SentCommand] = []
        self._taken: list[_SentCommand] = []
        self._tickets = itertools.count(NO_TICKET - 1, -1)
        self._forgotten = 0.0  # the latest press that is no longer remembered

    def submit(self, body: bytes) -> Outcome:
        fields = _parse(body)
        if fields["run"] != self.run:
            return RESTARTED
        with self._lock:
            if fields["id"] not in self._entries:
                if fields["pressed"] <= self._forgotten:
                    return FORGOTTEN
                self._add(fields)
            self._drop_late()  # here too, so that the page hears of it while frames are stalled
            return self._entries[fields["id"]].outcome

    def _add(self, fields: dict[str, Any]) -> None:
        command = Command(fields["address"], fields["value"], next(self._tickets))
        self._entries[fields["id"]] = entry = _SentCommand(command, fields["pressed"])
        if len(self._waiting) < MOST_WAITING:
            self._waiting.append(entry)
        else:
            entry.outcome = TOO_MANY
        if len(self._entries) > MOST_REMEMBERED:
            oldest = self._entries.pop(next(iter(self._entries)))
            self._forgotten = max(self._forgotten, min(oldest.pressed, clock()))

    def _drop_late(self) -> None:
        now = clock()
        for entry in self._waiting:
            if not -CLOCK_SLACK <= now - entry.pressed <= LIFETIME:
                entry.outcome = LATE
        self._waiting = [entry for entry in self._waiting if entry.outcome is WAITING]

    def take(self) -> list[Command]:
        """Those for the step that is about to run."""
        with self._lock:
            self._drop_late()
            taken, self._waiting = self._waiting, []
        self._taken += taken
        return [entry.command for entry in taken]

    @property
    def unsettled(self) -> bool:
        return bool(self._taken)

    def settle(self, outcomes: dict[int, Outcome]) -> None:
        """`outcomes` are by ticket, and are used up."""
        for entry in self._taken:
            entry.outcome = outcomes.pop(entry.command.ticket, FAULT)
        self._taken = []
