"""Performers who walk the graph by themselves, choosing at forks by seeded chance."""

import random
from dataclasses import dataclass, replace

from vrcanvas.controls.parameters import SEED
from vrcanvas.engine.act import Act
from vrcanvas.engine.choice import SourceChoice, Span
from vrcanvas.engine.derived import Memo
from vrcanvas.engine.playhead import Playhead
from vrcanvas.engine.playhead_sources import PlayheadSource
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.source import TimeStep
from vrcanvas.instruments.canvas import jobs
from vrcanvas.instruments.canvas.graph import Spot
from vrcanvas.instruments.canvas.motions import Motions
from vrcanvas.instruments.canvas.records import CURVES
from vrcanvas.jobs import Lane
from vrcanvas.motion import travel


@dataclass
class _Walk:
    performer: Playhead
    seed: float
    dice: random.Random
    like: Act  # whose body the performer keeps
    curve: int
    source: Act  # that curve's motion, which the performer's act joins `offset` seconds in
    roll: float
    offset: float = 0.0
    goal: int | None = None  # a curve that a hand has asked for
    plan: tuple[int, Act, jobs.Crossing] | None = None


class Roaming(PlayheadSource):
    """Steers performers who walk the graph of curves by themselves."""

    name = "roam"
    label = "roaming the canvas"
    take_name = "roam"
    tables = (CURVES,)
    is_catching = True

    def __init__(self, scene: Scene, motions: Motions) -> None:
        super().__init__(scene)
        self._motions = motions
        self._bridges = Memo(scene.workspace, jobs.bridge, 500, lane=Lane.QUICK)
        self._walks: dict[int, _Walk] = {}
        self._began: dict[int, object] = {}  # what each performer's walk began from

    def can_play(self, choice: SourceChoice) -> bool:
        """It begins from the first span's curve."""
        return self._motions.are_joined(choice.spans)

    def cued_choice(self, clip: int, key: int) -> SourceChoice:
        return SourceChoice(self.name, clip, (Span(key, 0.0, 1.0),))

    def cue_key(self, choice: SourceChoice) -> int | None:
        return choice.spans[0].curve if choice.spans else None

    def lacks(self, performer: int, key: int) -> str:
        return "" if key in self._workspace.document[CURVES] else "a curve"

    def restart(self, performer: int, time: float = 0.0) -> None:
        self._began.pop(performer, None)

    def sync(self) -> None:
        before, self._began = self._began, {}
        for key in self.performers:
            home = self._casting.choices[key].spans[0].curve
            self._began[key] = (home, self._casting.costume(key))
            if self._began[key] != before.get(key):
                self._stage.performers[key] = Playhead(self._motions.played(home), waits=True)
        self._walks = {key: walk for key, walk in self._walks.items() if key in self._began}

    def is_walking(self, performer: int | None) -> bool:
        return performer in self._walks

    def upcoming(self, performer: int | None) -> int | None:
        """The curve that they will take next."""
        walk = self._walks.get(performer or 0)
        return walk.plan[0] if walk and walk.plan else None

    def steer(self, performer: int, curve: int) -> None:
        """Send a performer to a curve by the shortest way."""
        walk = self._walks[performer]
        if walk.curve in self._motions.graph.curves:
            if self._motions.graph.first_step(walk.curve, curve) is None:
                self._workspace.tell("No path leads there from where the performer is.")
            else:
                walk.goal = curve

    def spots(self) -> dict[int, Spot]:
        """Where each roaming performer is on the canvas."""
        curves = self._workspace.document[CURVES]
        return {
            key: Spot(walk.curve, min(time / (walk.source.clip.duration or 1.0), 1.0))
            for key, walk in self._walks.items()
            if walk.curve in curves
            for time in [walk.offset + walk.performer.time]
        }

    def advance(self, step: TimeStep) -> None:
        if not self.performers:
            return
        super().advance(step)
        seed = self._workspace.value(SEED)
        for order, key in enumerate(self.performers):
            performer, walk = self._stage.performers[key], self._walks.get(key)
            home = self._casting.choices[key].spans[0].curve
            if walk is None or walk.performer is not performer or walk.seed != seed:
                source, dice = self._motions.played(home), random.Random(f"{float(seed)} {order}")
                if (act := self._casting.dressed(source, key)) is None:
                    continue
                act = replace(act, clip=travel.with_travel(act.clip))
                head_start = dice.random() * 0.4 * act.clip.duration
                start = head_start if order > 0 else 0.0  # the others are out of step
                self._stage.performers[key] = performer = Playhead(act, start, waits=True)
                walk = self._walks[key] = _Walk(
                    performer, seed, dice, act, home, source, dice.random()
                )
            self._plan(walk, home)
        self._bridges.work()

    def _plan(self, walk: _Walk, home: int) -> None:
        performer, motions = walk.performer, self._motions
        if walk.plan and not performer.queue:  # the stage has gone on to it
            walk.curve, walk.source, taken = walk.plan
            walk.offset, walk.plan, walk.roll = taken.enter, None, walk.dice.random()
            walk.goal = None if walk.goal == walk.curve else walk.goal
        following = self._next(walk, home)
        if walk.plan and walk.plan[0] == following:
            return
        incoming = motions.played(following)
        blend = motions.blend(walk.curve, following)
        if bridge := self._bridges.get(walk.like, walk.source, incoming, blend):
            leave = bridge.leave - walk.offset
            # A change of mind comes too late once its blend should have begun.
            if leave >= performer.time or walk.plan is None:
                walk.plan = (following, incoming, bridge)
                performer.queue, performer.leave = [bridge.onward], leave

    def _next(self, walk: _Walk, home: int) -> int:
        """From a dead end, the way leads back to where the walk began."""
        graph = self._motions.graph
        if walk.curve not in graph.curves:
            return home
        if walk.goal is not None and (step := graph.first_step(walk.curve, walk.goal)):
            return step
        left, chosen = walk.roll, home
        for key, chance in graph.chances(graph.curves[walk.curve].end).items():
            if chance > 0 and left >= 0:
                left, chosen = left - chance, key
        return chosen
