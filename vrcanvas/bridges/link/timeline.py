"""A player's hands as they were a steady moment ago, however unsteadily their packets come."""

import bisect
import itertools
import math
from collections import deque

from vrcanvas.controls import player_input
from vrcanvas.controls.space import clamp
from vrcanvas.kernels import Array

WINDOW = 180  # samples whose lateness is remembered: two seconds' worth
COVERED = 0.99  # the share of them that are to be there in time
LONGEST_MARGIN = 0.2  # seconds
SLOWING, HURRYING = 0.1, 0.02  # shares by which their time may run slow or fast, to change it
CARRYING_ON = 0.025  # seconds for which a motion is carried on beyond its last sample
SILENT = 0.15  # seconds beyond that sample, after which their hands are lost
SLOWEST_FRAME = 0.5  # seconds more, at most, for a player whose own frames take so long
_SURVEY = 15  # samples between looks at the lateness


class HandsTimeline:
    """The player's clock and the host's are unrelated, so only differences of lateness count."""

    def __init__(self) -> None:
        self._times: list[float] = []  # by the player's clock
        self._rows: list[Array] = []
        self._transits: deque[float] = deque(maxlen=WINDOW)  # the host's clock less theirs
        self._quickest = self._wanted = self._lag = math.nan  # likewise
        self._longest_frame = 0.0  # of theirs, lately: a slow machine is not a lost one
        self._count, self._played_at = 0, math.nan

    @property
    def margin(self) -> float:
        """Seconds by which it plays later than their quickest packets would allow."""
        return max(self._lag - self._quickest, 0.0) if self._times else 0.0

    def add(self, times: list[float], rows: Array, now: float) -> None:
        """From the earliest. Packets repeat their last few samples, in case one is lost."""
        for time, row in zip(times, rows, strict=True):
            if self._times and time <= self._times[-1]:
                continue
            if self._times:  # or the first packet's old samples would pass for late ones
                self._transits.append(now - time)
            self._times.append(time)
            self._rows.append(row)
            self._count += 1
        if math.isnan(self._lag):
            self._transits.clear()
            self._transits.append(now - times[-1])
        if self._count >= _SURVEY or math.isnan(self._lag):
            self._survey()
        gaps = (after - before for before, after in itertools.pairwise(times))
        self._longest_frame = min(max(gaps, default=0.0), SLOWEST_FRAME)
        del self._times[:-WINDOW], self._rows[:-WINDOW]

    def _survey(self) -> None:
        transits, self._count = sorted(self._transits), 0
        self._quickest = transits[0]
        self._wanted = min(
            transits[int(COVERED * (len(transits) - 1))], transits[0] + LONGEST_MARGIN
        )
        if not abs(self._lag - self._wanted) < LONGEST_MARGIN + SILENT:  # afresh, as after a stall
            self._lag = self._wanted

    def at(self, now: float) -> Array | None:
        """None if nothing has come for too long."""
        if not self._times:
            return None
        seconds = now - self._played_at if self._played_at < now else 0.0
        self._lag += clamp(self._wanted - self._lag, -HURRYING * seconds, SLOWING * seconds)
        self._played_at, time, times = now, now - self._lag, self._times
        if time > times[-1] + SILENT + self._longest_frame:
            return None
        after = min(bisect.bisect_right(times, time), len(times) - 1)
        if after == 0:
            return self._rows[0]
        time, gap = min(time, times[-1] + CARRYING_ON), times[after] - times[after - 1]
        share = min((time - times[after - 1]) / gap, 3.0)
        return player_input.between(self._rows[after - 1], self._rows[after], share)
