"""Counting who sends what, and what is dropped, in bounded memory."""

from collections import Counter
from dataclasses import dataclass, field

from vrcanvas.editor.messages import LOST, Traffic
from vrcanvas.engine.notices import Notice

MOST_SOURCES = 24
EVERY = 0.5  # seconds between reports
QUIET = 30.0  # seconds between notices of losses
FORGOTTEN = 10.0  # seconds


@dataclass
class _Origin:
    packets: int = 0
    heard: float = 0.0
    dialects: set[str] = field(default_factory=set)


class Meter:
    """Counts the packets from each sender, and those that were rejected or lost."""

    def __init__(self) -> None:
        self.rejected: Counter[str] = Counter()
        self._latest = ""
        self._sources: dict[tuple[str, int], _Origin] = {}
        self._noticed = -QUIET
        self._since, self._said = 0.0, Traffic([], {}, "")

    def packet(self, sender: tuple[str, int], time: float) -> set[str]:
        """Returns the dialects heard from it, to add to."""
        if (source := self._sources.get(sender)) is None:
            if len(self._sources) == MOST_SOURCES:
                del self._sources[min(self._sources, key=lambda key: self._sources[key].heard)]
            source = self._sources[sender] = _Origin()
        source.packets, source.heard = source.packets + 1, time
        return source.dialects

    def reject(
        self, fault: str, sender: tuple[str, int], address: str = "", count: int = 1
    ) -> None:
        self.rejected[fault] += count
        self._latest = f"{fault}, from {sender[0]} {address[:80]}".strip()

    def lose(self, count: int) -> None:
        """Count packets that the system dropped before we could read them."""
        if count:
            self.rejected[LOST] += count
            self._latest = f"{LOST}, as packets came faster than frames could read them"

    def report(self, time: float) -> list[Traffic | Notice]:
        """Now and then, if anything has changed."""
        if (seconds := time - self._since) < EVERY:
            return []
        self._sources = {
            k: source for k, source in self._sources.items() if time - source.heard < FORGOTTEN
        }
        rows = []
        for (host, port), source in self._sources.items():
            rows.append(
                (
                    f"{host}:{port}",
                    ", ".join(sorted(source.dialects)),
                    round(source.packets / seconds),
                )
            )
            source.packets = 0
        before, self._since = self._said, time
        self._said = Traffic(rows, dict(self.rejected), self._latest)
        if self._said.lost > before.lost and time - self._noticed >= QUIET:
            self._noticed = time
            problem = "OSC came faster than it could be read, and packets were lost"
            return [self._said, Notice(f"{problem}. Send less, or free the processor.", True)]
        return [] if self._said == before else [self._said]
