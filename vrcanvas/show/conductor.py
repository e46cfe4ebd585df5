"""Which cue stands by, and when each that has been fired begins."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from vrcanvas.show.cue import Cue

BEFORE_ALL = Decimal(-1)


class Pending(NamedTuple):
    """A cue that will begin with no further command."""

    time: float  # when its present wait ends
    cue: Cue
    # "fired": an operator fired it, and it is in its own wait.
    # "follows": it has yet to follow on. "followed": it has, and is in its own wait.
    why: str


class Beginning(NamedTuple):
    """A cue whose time has come, and the others that bear on what it leaves on the stage."""

    cue: Cue
    skipped: list[Cue]  # earlier ones that never began, and that now never will
    later: list[Cue]  # those that began while it was waiting


class Position(NamedTuple):
    """Where a show is in its list, by cues' numbers."""

    current: str
    standby: str
    reached: str  # the furthest that has begun
    pending: list[tuple[str, float, str]]  # each one's number, the seconds left, and why


class Conductor:
    """Keeps a cue list's time. It knows nothing of what the cues do."""

    def __init__(self) -> None:
        self.cues: list[Cue] = []
        self._orders: list[Decimal] = []  # of those, so that a long list is searched quickly
        self._by_number: dict[str, Cue] = {}
        self.current = ""  # the number of the last that was fired
        self.pending: list[Pending] = []
        self._reached = BEFORE_ALL  # the furthest that has begun
        self._sequence_end = BEFORE_ALL  # the last of those that the latest GO was for
        self._pointer = (Decimal(0), False)  # a number, and whether that cue is passed
        self._last_go: float | None = None

    def load(self, cues: Iterable[Cue]) -> None:
        """A cue that is edited while it waits does what it says now. A deleted one does nothing."""
        self.cues = sorted(cues, key=lambda cue: cue.order)
        self._orders = [cue.order for cue in self.cues]
        self._by_number = {cue.number: cue for cue in reversed(self.cues)}
        self.pending = [
            waiting._replace(cue=cue)
            for waiting in self.pending
            if (cue := self.find(waiting.cue.number))
        ]

    def find(self, number: str) -> Cue | None:
        return self._by_number.get(number)

    def before(self, cue: Cue) -> list[Cue]:
        return self.cues[: bisect_left(self._orders, cue.order)]

    def following(self, cue: Cue) -> Cue | None:
        return self._at(bisect_right(self._orders, cue.order))

    def _at(self, index: int) -> Cue | None:
        return self.cues[index] if index < len(self.cues) else None

    @property
    def standby_index(self) -> int:
        """In `cues`. It is past their end if none stands by."""
        at, passed = self._pointer
        return (bisect_right if passed else bisect_left)(self._orders, at)

    @property
    def standby(self) -> Cue | None:
        return self._at(self.standby_index)

    def stand_by(self, cue: Cue) -> None:
        self._pointer = (cue.order, False)

    def too_soon(self, time: float, guard: float) -> bool:
        """Whether a GO now would be a double one. If not, it is counted."""
        if self._last_go is not None and time - self._last_go < guard:
            return True
        self._last_go = time
        return False

    @property
    def _fired(self) -> list[Pending]:
        return [waiting for waiting in self.pending if waiting.why == "fired"]

    def is_in_turn(self, cue: Cue) -> bool:
        """Whether it carries on from the stage as it is, or else jumps."""
        furthest = max([self._reached, *(waiting.cue.order for waiting in self._fired)])
        passed = max(furthest, self._sequence_end)
        jumps_over = any(passed < other.order < cue.order for other in self.cues)
        return passed > BEFORE_ALL and furthest < cue.order and not jumps_over

    def jump_past(self, cues: list[Cue]) -> None:
        """As if these, from the top of the list, had all run and were over."""
        self.pending, self.current = [], cues[-1].number if cues else ""
        self._reached = self._sequence_end = cues[-1].order if cues else BEFORE_ALL

    def fire(self, cue: Cue, time: float) -> None:
        """It calls off any follow-on of earlier cues. The standby goes past those of its own."""
        self.current, last = cue.number, self._end_of_sequence(cue)
        self._sequence_end, self._pointer = last.order, (last.order, True)
        self.pending = [*self._fired, Pending(time + cue.wait, cue, "fired")]

    def _end_of_sequence(self, cue: Cue) -> Cue:
        while cue.follow and (following := self.following(cue)):
            cue = following
        return cue

    def due(self, time: float, length: Callable[[Cue], float]) -> Iterator[Beginning]:
        """Follows keep to their own times, however late the frame."""
        while self.pending and (first := min(self.pending, key=lambda it: it.time)).time <= time:
            self.pending.remove(first)
            then, cue, why = first
            if why == "follows":
                self.current = cue.number
                self.pending.append(Pending(then + cue.wait, cue, "followed"))
                continue
            is_latest = cue.number == self.current
            if is_latest and cue.follow and (following := self.following(cue)):
                delay = cue.after + (length(cue) if cue.follow == "end" else 0.0)
                self.pending.append(Pending(then + delay, following, "follows"))
            yield self._begin(cue)

    def _not_waiting(self) -> list[Cue]:
        waiting = {waiting.cue.number for waiting in self.pending}
        return [cue for cue in self.cues if cue.number not in waiting]

    def _begin(self, cue: Cue) -> Beginning:
        reached, others = self._reached, self._not_waiting()
        self._reached = max(reached, cue.order)
        skipped = [other for other in others if reached < other.order < cue.order]
        later = [other for other in others if cue.order < other.order <= reached]
        return Beginning(cue, skipped, later)

    @property
    def on_stage(self) -> list[Cue]:
        """Those that the stage is the sum of."""
        return [cue for cue in self._not_waiting() if cue.order <= self._reached]

    def stop(self) -> list[Cue]:
        """Call off every wait and follow. The standby stays where it is.

        Returns the cues that were waiting behind a later one. They are now among `on_stage`.
        """
        overtaken = [waiting.cue for waiting in self.pending if waiting.cue.order < self._reached]
        self.pending = []
        return overtaken

    def delay(self, seconds: float) -> None:
        self.pending = [waiting._replace(time=waiting.time + seconds) for waiting in self.pending]

    def position(self, time: float) -> Position:
        """To the second, so that it seldom changes."""
        pending = [(cue.number, float(round(end - time)), why) for end, cue, why in self.pending]
        reached = "" if self._reached == BEFORE_ALL else f"{self._reached:f}"
        standby = self.standby
        return Position(self.current, standby.number if standby else "", reached, pending)

    def resume(self, position: Position, time: float) -> None:
        """The list may have been edited since, so any of its cues may be gone."""
        self.current = position.current
        self._reached = Decimal(position.reached) if position.reached else BEFORE_ALL
        self._sequence_end = self._reached
        if current := self.find(position.current):
            self._sequence_end = self._end_of_sequence(current).order
        if position.standby:
            self._pointer = (Decimal(position.standby), False)
        elif position.current:
            self._pointer = (max(self._sequence_end, Decimal(position.current)), True)
        self.pending = [
            Pending(time + max(seconds, 0.0), cue, why)
            for number, seconds, why in position.pending
            if (cue := self.find(number))
        ]
