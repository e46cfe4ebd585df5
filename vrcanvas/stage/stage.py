"""Performers and the transport that plays them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from vrcanvas.stage.act import Act
from vrcanvas.stage.cast import Cast, Mark, Showing

RADIUS = 8.0  # metres of floor
LEASH = 0.5  # how far a followed performer gets from their mark, in metres
CATCH_UP = 0.6  # half-life of the rest of that distance, in seconds


@dataclass
class Performer:
    act: Act
    time: float = 0.0

    @property
    def frame(self) -> int:
        return round(self.time * self.act.clip.fps)


class Stage:
    def __init__(self) -> None:
        self.performers: dict[int, Performer] = {}
        self.active: int | None = None  # the one whom the palette and the canvas speak to
        self.playing = True
        self.cast = Cast()
        self.shown: dict[int, Showing] = {}  # in the order of the cast
        self.scroll = (0.0, 0.0)  # the point of the floor that is at the stage's centre

    @property
    def lead(self) -> Performer | None:
        return None if self.active is None else self.performers.get(self.active)

    def toggle(self) -> None:
        self.playing = not self.playing
        if self.playing and self.lead and self.lead.time >= self.lead.act.clip.duration:
            for performer in self.performers.values():
                performer.time = 0.0

    def step_frames(self, count: int, loop: bool) -> None:
        """Pause, and move everyone by whole frames of the active performer's clip."""
        self.playing = False
        if lead := self.lead:
            clip, frame = lead.act.clip, lead.frame + count
            frame = frame % clip.frames if loop else min(max(frame, 0), clip.frames - 1)
            self._pass(count / clip.fps, loop)
            lead.time = frame / clip.fps

    def advance(self, seconds: float, loop: bool) -> None:
        if self.playing:
            self._pass(seconds, loop)
            everyone = self.performers.values()
            if not loop and everyone and all(p.time >= p.act.clip.duration for p in everyone):
                self.playing = False

    def _pass(self, seconds: float, loop: bool) -> None:
        for performer in self.performers.values():
            time, duration = performer.time + seconds, performer.act.clip.duration
            performer.time = time % duration if loop and duration else min(max(time, 0), duration)

    def show(self, marks: Mapping[int, Mark], preview: Performer | None) -> None:
        """Pose everyone. A preview stands in for the active performer."""
        self.shown = {}
        for key, performer in self.performers.items():
            playing = preview if preview and key == self.active else performer
            self.shown[key] = Showing(playing.act, playing.time, marks[key])
        self.cast.pose(list(self.shown.values()))

    def place_of(self, key: int) -> tuple[float, float, float]:
        """Where a performer's root is now."""
        x, y, z = self.cast.roots[list(self.shown).index(key)].tolist()
        return x, y, z

    def follow(self, seconds: float, enabled: bool) -> None:
        """Scroll the floor so that the active performer stays near their mark."""
        target = (0.0, 0.0)
        if enabled and self.active in self.shown:
            (x, y, _), mark = self.place_of(self.active), self.shown[self.active].mark
            target = (x - mark.x, y - mark.y)
        dx, dy = self.scroll[0] - target[0], self.scroll[1] - target[1]
        kept = min(0.5 ** (seconds / CATCH_UP), LEASH / max(math.hypot(dx, dy), 1e-9))
        self.scroll = (target[0] + kept * dx, target[1] + kept * dy)
