"""Where frames' own work goes, stage by stage."""

from collections import deque
from collections.abc import Callable

import numpy as np

STAGES = (
    "input",
    "gear",
    "panels",
    "tools",
    "bodies",
    "instruments",
    "tracks",
    "posing",
    "saving",
    "scene",
    "outputs",
)
WHOLE = "whole frame"
KEPT = 360  # frames


class Stopwatch:
    """Without a clock it does nothing, so that a studio's step stays pure."""

    def __init__(self, clock: Callable[[], float] | None = None, kept: int | None = KEPT) -> None:
        self._clock, self._last = clock, 0.0
        self._laps = dict.fromkeys(STAGES, 0.0)
        self.frames: deque[tuple[float, ...]] = deque(maxlen=kept)  # seconds in each stage
        self.draw_calls = 0

    def start(self) -> None:
        self._laps, self._last = dict.fromkeys(STAGES, 0.0), self._clock() if self._clock else 0.0

    def lap(self, stage: str) -> None:
        """All since the last lap was this stage's."""
        if self._clock:
            was, self._last = self._last, self._clock()
            self._laps[stage] += self._last - was

    def stop(self) -> None:
        self.frames.append(tuple(self._laps.values()))

    def table(self) -> dict[str, tuple[float, float]]:
        """The median and the 99th percentile, in milliseconds."""
        laps = np.array(self.frames or [[0.0] * len(STAGES)]).T * 1e3
        ordered = np.sort(np.vstack([laps, laps.sum(axis=0)]))
        middles, highs = ordered[:, [len(laps.T) // 2, int(0.99 * len(laps.T))]].T.tolist()
        return dict(zip((*STAGES, WHOLE), zip(middles, highs, strict=True), strict=True))
