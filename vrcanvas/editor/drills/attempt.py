"""One drill on one body: watched, counted in, played and judged."""

import math
from enum import Enum, auto

import numpy as np

from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import SIDES
from vrcanvas.editor.drills import scoring
from vrcanvas.editor.drills.drill import Demonstration, Drill, DrillFrame
from vrcanvas.editor.drills.scoring import NearnessMeter, Verdict
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tools import ToolInput
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.jobs import Lane
from vrcanvas.kernels import Array

COUNT_IN = 4  # beats


class DrillPhase(Enum):
    """How far an attempt has got."""

    WATCHING = auto()  # the ghost goes round and round, and the user may join in
    COUNTING = auto()
    PLAYING = auto()
    JUDGING = auto()
    JUDGED = auto()


class Attempt:
    """Keeps a drill's time, and notes what the user does. It can be started any number of times."""

    def __init__(self, context: ToolContext, drill: Drill, rig: Rig, shown: Demonstration) -> None:
        self._context, self._workspace = context, context.engine.workspace
        self.drill, self.rig, self.shown = drill, rig, shown
        self.rubric, self.seconds = (
            drill.rubric(shown.device, shown.tempo),
            drill.seconds(shown.tempo),
        )
        self._job: int | None = None
        self.watch()

    def _begin(self, phase: DrillPhase, time: float) -> None:
        self._workspace.forget(self._job)
        self.phase, self.time, self._last_beat = phase, time, -math.inf
        self.practice = self.drill.practice(self._context, self.rig, self.shown)
        self.meter = NearnessMeter(self.rubric, self.shown.frames.values)
        self.own = self.shown.at(0.0)
        self.verdict: Verdict | None = None
        self._times: list[float] = []
        self._values: list[Array] = []

    def watch(self) -> None:
        self._begin(DrillPhase.WATCHING, 0.0)

    def start(self) -> None:
        self._begin(DrillPhase.COUNTING, -COUNT_IN * self.rubric.beat)

    @property
    def is_under_way(self) -> bool:
        return self.phase in (DrillPhase.COUNTING, DrillPhase.PLAYING)

    @property
    def beats(self) -> float:
        """Since it began; below 0 during the count."""
        return self.time / self.rubric.beat

    @property
    def count(self) -> int:
        """From 1, during the count."""
        return max(COUNT_IN + 1 + math.floor(self.beats), 1)

    @property
    def ghost(self) -> DrillFrame:
        return self.shown.at(self.time)

    def step(self, given: ToolInput, place: Placement) -> None:
        if self.is_under_way:
            self._keep_the_beat()
        self.time += given.seconds
        if not self.is_under_way:
            self.time %= self.seconds
        self.own = self.practice.play(given, place)
        self.meter.follow(self.time, self.own.values, given.seconds)
        if self.is_under_way and self.time >= 0:
            self.phase = DrillPhase.PLAYING
            self._times.append(self.time)
            self._values.append(self.own.values)
            if self.time >= self.seconds:
                self._judge()

    def _keep_the_beat(self) -> None:
        beat, seat = math.floor(self.beats + 1e-6), self._context.seat
        if beat > self._last_beat:
            if self._last_beat < -1 <= beat:
                self.practice.get_set()
            self._last_beat = beat
            if seat.is_host:  # whose controllers tap out the metronome already
                self._context.engine.transport.click(accent=beat % COUNT_IN == 0)
            else:
                for side in SIDES:
                    seat.buzz(side, 0.3)

    def _judge(self) -> None:
        def judged(verdict: Verdict) -> None:
            self.phase, self.verdict = DrillPhase.JUDGED, verdict

        self.phase = DrillPhase.JUDGING
        played = (self.shown.frames.values, np.array(self._times), np.array(self._values))
        self._job = self._workspace.start(
            scoring.judge, self.rubric, *played, then=judged, otherwise=self.watch, lane=Lane.QUICK
        )
