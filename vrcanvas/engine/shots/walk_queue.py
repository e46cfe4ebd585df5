"""Which walks are to be made again, and in what order."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

from vrcanvas.engine.shots.lanes import Strip


class WalkQueue:
    """A walk begins where the one before it has ended, so on each lane they are made in turn."""

    def __init__(self, strips: Mapping[int, Strip], is_pending: Callable[[int], bool]) -> None:
        self._strips, self._is_pending = strips, is_pending
        self.every: set[int] = set()  # strips that have a route, or corrected feet
        self.beside: set[int] = set()  # those of them that keep beside another performer
        self._lanes: dict[int, int] = {}
        self._on_lane: defaultdict[int, set[int]] = defaultdict(set)
        self._due: defaultdict[int, set[int]] = defaultdict(set)  # by lane

    def add(self, key: int, strip: Strip) -> None:
        self.every.add(key)
        self._lanes[key] = strip.lane
        self._on_lane[strip.lane].add(key)
        self._due[strip.lane].add(key)
        if strip.leader:
            self.beside.add(key)

    def discard(self, key: int) -> None:
        if (lane := self._lanes.pop(key, None)) is not None:
            for keys in (self.every, self.beside, self._on_lane[lane], self._due[lane]):
                keys.discard(key)

    def _in_order(self, lane: int) -> list[int]:
        return sorted(self._on_lane[lane], key=lambda key: (self._strips[key].start, key))

    def disturb(
        self, lanes: Iterable[int], first: float, last: float, made: Collection[int]
    ) -> None:
        """Strips that begin between two times have changed. The next walk that is `made` stays
        where it is until it has been made again, so none after that is disturbed yet.
        """
        for lane in lanes:
            for key in self._in_order(lane):
                strip = self._strips[key]
                if strip.end >= first:
                    self._due[lane].add(key)
                if strip.start > last and strip.route and key in made and not strip.mute:
                    break

    def disturb_one(self, key: int) -> None:
        self._due[self._lanes[key]].add(key)

    def work(self, make: Callable[[int], None]) -> None:
        """Call `make` for each that is due, unless it follows a walk whose job is running."""
        for lane in [lane for lane, due in self._due.items() if due]:
            for key in self._in_order(lane):
                if key in self._due[lane]:
                    self._due[lane].remove(key)
                    make(key)
                if self._is_pending(key):
                    break
