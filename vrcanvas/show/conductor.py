"""Which cue stands by, and when each that has been fired begins."""

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from vrcanvas.show.cue import Cue


class Pending(NamedTuple):
    time: float
    cue: Cue
    fired: bool  # it is in its own wait; otherwise it has yet to follow on


class Conductor:
    def __init__(self) -> None:
        self.cues: list[Cue] = []
        self.current = ""  # the number of the last that was fired
        self.pending: list[Pending] = []
        self._pointer = (Decimal(0), False)  # a number, and whether that cue is passed
        self._last_go: float | None = None

    def load(self, cues: Iterable[Cue]) -> None:
        self.cues = sorted(cues, key=lambda cue: cue.order)

    def find(self, number: str) -> Cue | None:
        return next((cue for cue in self.cues if cue.number == number), None)

    def before(self, cue: Cue) -> list[Cue]:
        return [own for own in self.cues if own.order < cue.order]

    def following(self, cue: Cue) -> Cue | None:
        return next((own for own in self.cues if own.order > cue.order), None)

    @property
    def standby(self) -> Cue | None:
        at, passed = self._pointer
        return next((cue for cue in self.cues if (cue.order, not passed) > (at, False)), None)

    def stand_by(self, cue: Cue) -> None:
        self._pointer = (cue.order, False)

    def too_soon(self, time: float, guard: float) -> bool:
        """Whether a GO now would be a double one. If not, it is counted."""
        if self._last_go is not None and time - self._last_go < guard:
            return True
        self._last_go = time
        return False

    def fire(self, cue: Cue, time: float) -> None:
        """The standby goes past any cues that will follow it by themselves."""
        self._reach(cue)
        self.pending.append(Pending(time + cue.wait, cue, True))

    def resume(self, cue: Cue, time: float, length: float | None) -> None:
        """As if it had just begun. With no `length`, nothing follows it without a GO."""
        self._reach(cue._replace(follow="") if length is None else cue)
        if length is not None:
            self._follow(cue, time, length)

    def _follow(self, cue: Cue, time: float, length: float) -> None:
        if cue.follow and (following := self.following(cue)):
            delay = cue.after + length * (cue.follow == "end")
            self.pending.append(Pending(time + delay, following, False))

    def _reach(self, cue: Cue) -> None:
        self.current, last = cue.number, cue
        while last.follow and (following := self.following(last)):
            last = following
        self._pointer = (last.order, True)

    def due(self, time: float, length: Callable[[Cue], float]) -> Iterator[Cue]:
        """Follows keep to their own times, however late the frame."""
        while self.pending and (first := min(self.pending, key=lambda own: own.time)).time <= time:
            self.pending.remove(first)
            then, cue, fired = first
            if not fired:
                self.current = cue.number
                self.pending.append(Pending(then + cue.wait, cue, True))
                continue
            self._follow(cue, then, length(cue))
            yield cue

    def stop(self) -> None:
        """The first cue that had not begun stands by again."""
        if self.pending:
            self.stand_by(min((own.cue for own in self.pending), key=lambda cue: cue.order))
        self.pending = []
