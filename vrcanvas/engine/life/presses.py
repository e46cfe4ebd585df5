"""Reactions as they are played: easing in and out, and written into the shot during a take."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from vrcanvas.engine.life import operations
from vrcanvas.engine.life.manner import Reacting
from vrcanvas.engine.life.records import Reaction
from vrcanvas.engine.shots.motion_lane import fade
from vrcanvas.engine.tracks.tracks import Tracks


@dataclass
class Press:
    """One showing of a reaction. It is eased as its strip will be."""

    key: int
    reaction: Reaction
    age: float = 0.0  # seconds
    length: float = math.inf  # until it has eased out, once it is let go

    @property
    def reacting(self) -> Reacting:
        share = fade(self.age, self.reaction.ease_in)
        return Reacting(
            self.key, share * fade(self.length - self.age, self.reaction.ease_out), self.age
        )


class Presses:
    """Those that show now, from the earliest."""

    def __init__(self, tracks: Tracks) -> None:
        self._tracks = tracks
        self.all: list[Press] = []
        self._takes: frozenset[int] = frozenset()  # that are being recorded
        self._begin = self._now = 0.0  # of those, in the shot's seconds
        self._cleared: dict[int, float] = {}  # by performer: up to when older strips have gone
        self._group = object()

    def step(self, down: dict[int, Reaction], time: float, seconds: float) -> None:
        """`down` are the reactions that are on, by key. `time` is the transport's."""
        self._follow_recording(time)
        for press in self.all:
            if press.key not in down and press.length == math.inf:
                press.length = press.age + press.reaction.ease_out
            press.age += seconds
        held = {press.key for press in self.all if press.length == math.inf}
        # It shows in the frame of its press; and wholly in an export's first, which takes no time.
        new = ((key, each) for key, each in down.items() if key not in held)
        self.all += [Press(key, each, seconds or each.ease_in) for key, each in new]
        if self._takes:
            self._now = time
            self._clear({press.reaction.performer for press in self.all})
        if ended := [press for press in self.all if press.age >= press.length]:
            self.all = [press for press in self.all if press.age < press.length]
            self._write(ended)

    def _follow_recording(self, time: float) -> None:
        recorder = self._tracks.recorder
        is_on = not (recorder.counting or recorder.overdubbing)
        takes = frozenset(each.key for each in recorder.passes.values() if is_on)
        if takes.isdisjoint(self._takes) and (takes or self._takes):
            self._write(self.all)
            self._begin, self._now = recorder.begin, time
            self._cleared, self._group = {}, recorder.undo_group
        self._takes = takes

    def _clear(self, performers: Collection[int]) -> None:
        """A take in which they react replaces their earlier reactions; a punch does as it goes."""
        recorder = self._tracks.recorder
        until = min(self._now + 1.0, recorder.end) if recorder.punching else recorder.end
        for performer in filter(self._tracks.plays_takes, {*performers, *self._cleared}):
            if (since := self._cleared.get(performer, self._begin)) < until:
                operations.clear_strips(self._tracks.mixer, performer, since, until, self._group)
                self._cleared[performer] = until

    def _write(self, presses: list[Press]) -> None:
        for press in presses if self._takes else ():
            if press.reaction.performer in self._cleared:
                length = min(press.length, press.age + press.reaction.ease_out)
                start = self._now - press.age
                span = (max(start, self._begin), start + length)
                slip = span[0] - start
                operations.add_strip(self._tracks.mixer, press.key, span, slip, self._group)
