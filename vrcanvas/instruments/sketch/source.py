"""Sketches as sources: in place of a performer's motion, or on top of it."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from vrcanvas.controls.parameters import LOOP
from vrcanvas.engine.act import Act
from vrcanvas.engine.layers import ClipLayer, Layer
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.source import Beneath, Level, Source, TimeStep
from vrcanvas.engine.springs.replay import Replay
from vrcanvas.instruments.sketch import whole
from vrcanvas.instruments.sketch.records import MARKS, OVERLAYS
from vrcanvas.instruments.sketch.score import length_of
from vrcanvas.instruments.sketch.scores import Scores
from vrcanvas.instruments.sketch.strips import SKETCH, SketchStrips

HOLD = 0.8  # seconds on the last pose, before it begins again


class Sketches(Source):
    """Plays the arrows that were drawn on each of its performers, over their still pose."""

    name = SKETCH
    label = "their sketch"
    tables = (MARKS,)

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._workspace, self._stage = scene.workspace, scene.stage
        self.scores = Scores(scene.workspace)
        self.strips = SketchStrips(scene.workspace, self.scores)
        self.time = 0.0  # seconds into the slots, which all sketches share
        self.overlaid: list[int] = []  # whose sketch lies on top of another source
        self._lying_on: dict[int, Act] = {}  # what each of those last lay on
        self._edits = scene.workspace.project.revisions[MARKS.name]

    def lacks(self, performer: int, key: int) -> str:
        marks = self._workspace.document[MARKS].values()
        return "" if any(mark.performer == performer for mark in marks) else "the sketch"

    def length(self, performer: int) -> float | None:
        return length_of(self.scores.all)

    def elapsed(self, performer: int) -> float | None:
        return self.time

    def replay(self, performer: int) -> Replay | None:
        scores, length = self.scores, self.length(performer)
        if length is None or self.time > length + HOLD:
            return None
        given = (scores.all[performer], scores.stills[performer].act, length + HOLD)
        return Replay(whole.alone, given, self.time)

    def restart(self, performer: int, time: float = 0.0) -> None:
        """One who joins others falls in with them."""
        if {*self.performers, *self.overlaid} <= {performer}:
            self.time = time

    def hand_over(self, performer: int) -> None:
        self.time = 0.0

    def seek(self, time: float, longest: float = math.inf) -> None:
        if (length_of(self.scores.all) or math.inf) <= longest:
            self.time = max(time, 0.0)

    def sync(self) -> None:
        overlays, everyone = self._workspace.document[OVERLAYS], self._stage.performers
        self.overlaid = [key for key in overlays if key in everyone and key not in self.performers]

    def advance(self, step: TimeStep) -> None:
        if not (self.performers or self.overlaid or self.expected or self.scores.stills):
            return
        self._update_scores()
        self._show_last_edit()
        self.time += step.played
        length = length_of(self.scores.all)
        if length is not None and self.time > length + HOLD and self._workspace.value(LOOP):
            self.time = 0.0

    def _update_scores(self) -> None:
        wanted = (*self.performers, *self.overlaid, *self.expected)
        self.scores.sync({key: self._body(key) for key in wanted if key in self._stage.performers})

    def _show_last_edit(self) -> None:
        """Play from the slot of the mark that has just changed, so that it shows at once."""
        project, scores = self._workspace.project, self.scores
        if (edits := project.revisions[MARKS.name]) == self._edits:
            return
        changed, self._edits = project.changed_since(MARKS.name, self._edits), edits
        span = scores.spans.get(scores.numbers.get(changed[-1], 0)) if changed else None
        self.time = span.start if span else 0.0

    def lie_on(self, performer: int, act: Act) -> None:
        """A sketch on top is for whatever body is beneath it."""
        before, self._lying_on[performer] = self._body(performer), act
        if act.body is not before.body:
            self._update_scores()

    def _body(self, key: int) -> Act:
        if key in self.overlaid and key in self._lying_on:
            return self._lying_on[key]
        return self._stage.performers[key].act

    def layers(self, beneath: Beneath) -> Iterable[tuple[int, Layer]]:
        for key in self.performers:
            if score := self.scores.all.get(key):
                still = self.scores.stills[key].act
                pose = score.over(still.clip, np.array([self.time]))
                walking = score.moment(self.time) if self._stage.props else None
                yield key, ClipLayer(replace(still, clip=pose, taken_from=walking))


class SketchesOnTop(Source):
    """Lays sketches over whatever else moves their performers."""

    name = "sketch on top"
    level = Level.ON_TOP

    def __init__(self, scene: Scene, sketches: Sketches) -> None:
        super().__init__()
        self._stage, self._sketches = scene.stage, sketches
        self._replays: dict[int, Replay] = {}

    def replay(self, performer: int) -> Replay | None:
        return self._replays.get(performer)

    def layers(self, beneath: Beneath) -> Iterable[tuple[int, Layer]]:
        sketches, self._replays = self._sketches, {}
        for key in sketches.overlaid:
            layer, playhead = beneath(key), self._stage.performers[key]
            sketches.lie_on(key, layer.act)
            score, still = sketches.scores.all.get(key), sketches.scores.stills.get(key)
            if not (score and still and still.act.body is layer.act.body):
                continue
            # Over an ordinary clip it keeps that clip's time, so that it is the same each loop.
            keeps_step = layer.act is playhead.act and not (playhead.waits or score.path)
            time = layer.time if keeps_step else sketches.time
            if keeps_step:
                self._replays[key] = Replay(whole.on_top, (score, layer.act), time)
            if key == self._stage.lead:
                sketches.time = time
            pose = score.over(layer.pose(), np.array([time]))
            walking = score.moment(time) if score.path and self._stage.props else None
            walking = walking if score.path else layer.act.moment(layer.time, layer.shift)
            act = replace(still.act, clip=pose, grounded=layer.act.grounded, taken_from=walking)
            yield key, ClipLayer(act)


def sources(scene: Scene) -> list[Source]:
    sketches = Sketches(scene)
    return [sketches, SketchesOnTop(scene, sketches)]
