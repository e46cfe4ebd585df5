"""The tracks' clock, its In and Out marks, its beats, and how much of it is showing."""

import math

from vrcanvas.controls.parameters import METRONOME, TEMPO
from vrcanvas.controls.space import clamp
from vrcanvas.engine.workspace import Workspace

SHORTEST_SPAN, LEAST_SHOWN = 0.2, 8.0  # seconds
MOST_ZOOM = 256.0


class Timeline:
    """The tracks' clock, with its beats, its In and Out marks and its zoom."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.time = 0.0  # seconds; below zero during a count-in
        self.rate = 0.0  # its seconds for each real one
        self.clicks, self.accent = (
            0,
            False,
        )  # how many have sounded, and whether the last began a bar
        self.zoom = 1.0
        self._beat: int | None = None

    @property
    def beat(self) -> float:
        """In seconds."""
        return 60 / self._workspace.value(TEMPO)

    @property
    def span(self) -> tuple[float, float] | None:
        """In and Out."""
        saved = self._workspace.document.state.get("span")
        return (saved[0], saved[1]) if saved else None

    def mark(self, which: int | None, end: float) -> None:
        """Put In (0) or Out (1) at the playhead, on a beat with the metronome. None clears both."""
        span, time = list(self.span or (0.0, end)), max(self.time, 0.0)
        if which is not None:
            snaps = self._workspace.value(METRONOME)
            span[which] = round(time / self.beat) * self.beat if snaps else time
            if span[1] - span[0] < SHORTEST_SPAN:
                span = (
                    [span[0], max(end, span[0] + 4 * self.beat)] if which == 0 else [0.0, span[1]]
                )
        empty = which is None or span[1] < SHORTEST_SPAN
        self._workspace.project.set_state("span", None if empty else span)

    def jump(self, time: float) -> None:
        """A beat that falls there sounds."""
        self.time, self._beat = time, math.ceil(time / self.beat - 1e-6) - 1

    def run(self, seconds: float, counting_until: float) -> None:
        self.time += seconds * self.rate
        beat, was = math.floor(self.time / self.beat + 1e-6), self._beat
        self._beat = beat
        wanted = self._workspace.value(METRONOME) or (beat + 1e-6) * self.beat < counting_until
        if wanted and was is not None and beat > was and self.rate:
            self.clicks, self.accent = self.clicks + 1, beat % 4 == 0

    def magnify(self, factor: float) -> None:
        self.zoom = clamp(self.zoom * factor, 1.0, MOST_ZOOM)

    def window(self, end: float) -> tuple[float, float]:
        """The start and the length of what is showing. It turns like a page."""
        needed = max(end, self.span[1] if self.span else 0.0, self.time, LEAST_SHOWN)
        whole = LEAST_SHOWN * 1.5 ** math.ceil(math.log(needed / LEAST_SHOWN, 1.5))
        length = whole / self.zoom
        return max(math.ceil(self.time / length) - 1, 0) * length, length
