"""The one clock: whether it runs, where it is, its In and Out marks, and its beats."""

import math
from collections.abc import Callable

from vrcanvas.controls.parameters import METRONOME, TEMPO
from vrcanvas.engine.workspace import Workspace

SHORTEST_SPAN = 0.2  # seconds
BEATS_IN_A_BAR = 4
_SLACK = 1e-6  # beats; a time that is on a beat may fall just short of it


class Transport:
    """The time that takes, clips and sound all keep."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.playing = True
        self.time = 0.0  # seconds; below zero during a count-in
        self.rate = 0.0  # its seconds for each real one
        self.played = 0.0  # seconds in all, through every loop and jump
        self.wrapped = False  # it has just gone back to its start
        self.clicks = 0  # of the metronome, so far
        self.accent = False  # whether the last of them began a bar
        self.on_seek: Callable[[float, float], None] = lambda time, longest: None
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
            if span[1] - span[0] < SHORTEST_SPAN and which == 0:
                span[1] = max(end, span[0] + BEATS_IN_A_BAR * self.beat)
            elif span[1] - span[0] < SHORTEST_SPAN:
                span[0] = 0.0
        empty = which is None or span[1] < SHORTEST_SPAN
        self._workspace.project.set_state("span", None if empty else span)

    def seek(self, time: float, longest: float = math.inf) -> None:
        """Jump, with every motion that lasts `longest` seconds at most. A beat there sounds."""
        self.time, self._beat = time, math.ceil(time / self.beat - _SLACK) - 1
        self.on_seek(time, longest)

    def run(self, seconds: float, clicks_until: float) -> None:
        """By real seconds. The metronome sounds on the beats before a time."""
        self.time += seconds * self.rate
        beat, was = math.floor(self.time / self.beat + _SLACK), self._beat
        self._beat = beat
        if was is not None and beat > was and (beat + _SLACK) * self.beat < clicks_until:
            self.click(accent=beat % BEATS_IN_A_BAR == 0)

    def click(self, accent: bool) -> None:
        """Sound the metronome once."""
        self.clicks, self.accent = self.clicks + 1, accent
