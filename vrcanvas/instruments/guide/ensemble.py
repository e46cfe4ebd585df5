"""One character's graphs, played together under their rules."""

from __future__ import annotations

import math
import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from vrcanvas.instruments.guide.recipe import BODY, Rule, Step
from vrcanvas.motion import footlock
from vrcanvas.motion.clip import Clip, concatenate
from vrcanvas.motion.followers import brought_along
from vrcanvas.motion.graph.following import follow
from vrcanvas.motion.graph.graph import Graph
from vrcanvas.motion.graph.player import GraphPlayer, Move
from vrcanvas.motion.stance import Stance

SOON = 0.15  # seconds; an action that ends within this is not cut short
RANGE, TURNING_RADIUS = 1.2, 1.2  # metres from the mark at which chance leans homeward


@dataclass
class Voice:
    """One motion graph being played, with its current action and those queued next."""

    graph: Graph
    player: GraphPlayer
    action: int  # the one that it is in, or was last in
    queue: list[int | Clip] = field(default_factory=list)  # a clip is a walk along a path

    @property
    def live(self) -> bool:
        """Whether it is in the middle of that action."""
        action, move = self.graph.actions[self.action], self.player.move
        return move.clip is self.graph.clip and (move.first, move.last) == action[2:4]

    @property
    def next(self) -> list[int]:
        """What may follow. Where there is no choice, what may follow that as well."""
        found = list(after := self.graph.after(self.action))
        while len(after) == 1 and (after := self.graph.after(after[0]))[0] not in found:
            found += after
        return found


class Ensemble:
    """Plays a character's motion graphs together, keeping to the rules between them."""

    def __init__(
        self, graphs: Mapping[int, Graph], seed: str, before: Ensemble | None = None
    ) -> None:
        """It carries on from the pose and the place of the one `before` it."""
        self.rules: Sequence[Rule] = ()
        self.waiting = self.repeating = self.homeward = False
        self.repeats = 0  # of the body's actions, so far
        self._dice, self.voices = random.Random(seed), dict[int, Voice]()
        for key, graph in sorted(graphs.items()):
            # It begins where it has the most to choose from.
            first = max(range(len(graph.actions)), key=lambda index: len(graph.after(index)))
            old, end = before.voices.get(key) if before else None, graph.actions[first].last
            player = GraphPlayer(Move(graph.clip, end, end), old.player.stance if old else Stance())
            if old and old.graph.clip.skeleton.fingerprint == graph.clip.skeleton.fingerprint:
                old.player.go(player.move)
                player = old.player
            self.voices[key] = Voice(graph, player, first)

    @property
    def body(self) -> GraphPlayer:
        return self.voices[BODY].player

    def owner(self, joint: int) -> int:
        """The graph that moves a joint."""
        return max((k for k, v in self.voices.items() if joint in v.graph.joints), default=BODY)

    def answer(self, key: int, actions: Sequence[int]) -> None:
        voice = self.voices[key]
        voice.queue = list(actions)
        if voice.player.left > SOON or not voice.player.left:
            self._go_on(key, {key})

    def rest_after(self, key: int, action: int) -> None:
        voice = self.voices[key]
        end = voice.graph.actions[action].last
        voice.action, voice.queue = action, []
        voice.player.go(Move(voice.graph.clip, end, end))

    def advance(self, seconds: float) -> None:
        for key, voice in self.voices.items():
            left = seconds
            for _ in range(8):  # an action may be shorter than a frame
                if not voice.player.left:
                    self._go_on(key, {key})
                if not (left := voice.player.advance(left)):
                    break
        if self.homeward and self.voices[BODY].live and not self.waiting:
            self._turn_back(seconds)

    def _turn_back(self, seconds: float) -> None:
        if math.hypot(*(here := self.body.stance)[:2]) <= 1.5 * RANGE:
            return
        end = self.body.ending
        dx, dy = end.x - here.x, end.y - here.y
        speed = math.hypot(dx, dy) / max(self.body.left, 0.1)
        if speed > 0.6:
            off = math.remainder(math.atan2(-here.y, -here.x) - math.atan2(dy, dx), math.tau)
            most = seconds * speed / TURNING_RADIUS
            self.body.turn(min(max(off, -most), most))

    def _go_on(self, key: int, settled: set[int]) -> None:
        voice = self.voices[key]
        if voice.queue and isinstance(walk := voice.queue[0], Clip):
            del voice.queue[0]
            voice.player.go(Move(walk, 0, walk.frames - 1, anchored=True))
        elif voice.queue and isinstance(action := voice.queue.pop(0), int):
            self._start(key, action, settled)
        elif self.repeating:
            if key == BODY:
                self.repeats += 1
            self._start(key, voice.action, settled)
        elif self.waiting:
            voice.player.hold()
        else:
            self._start(key, self._by_chance(key), settled)

    def _start(self, key: int, action: int, settled: set[int]) -> None:
        """Other graphs give way, unless they are `settled`: those that led to this."""
        voice = self.voices[key]
        name, _, first, last, *_ = voice.graph.actions[action]
        voice.action = action
        voice.player.go(Move(voice.graph.clip, first, last))
        for rule in self.rules:
            other, wanted = rule.second
            theirs = self.voices[other].graph.by_name if other in self.voices else {}
            if rule[:2] == ("together", (key, name)) and wanted in theirs and other not in settled:
                settled.add(other)
                self._start(other, theirs[wanted], settled)
        for other, other_voice in self.voices.items():
            if (
                other not in settled
                and other_voice.live
                and not self._allowed(other, other_voice.action)
            ):
                settled.add(other)
                if self._allowed(other, instead := self._by_chance(other)) and not self.waiting:
                    self._start(other, instead, settled)
                else:
                    self.rest_after(other, other_voice.action)

    def _allowed(self, key: int, action: int) -> bool:
        if not self.rules:
            return True
        live = {(k, v.graph.actions[v.action].name) for k, v in self.voices.items() if v.live}
        mine = (key, self.voices[key].graph.actions[action].name)
        return not any(
            kind == "never" and ((a == mine and b in live) or (b == mine and a in live))
            for kind, a, b in self.rules
        )

    def _by_chance(self, key: int) -> int:
        voice = self.voices[key]
        options, here = voice.graph.after(voice.action), voice.player.stance
        options = self._dice.sample(options, min(len(options), 24))  # which bounds a frame's work
        weights = []
        for index in options:
            action, clip = voice.graph.actions[index], voice.graph.clip
            weight = (action.chance + 1e-9) * (1.0 if self._allowed(key, index) else 1e-15)
            if self.homeward and key == BODY and (away := math.hypot(here.x, here.y)) > RANGE:
                x, y, _ = here.then(clip.stance(action.first).inverse()).then(
                    clip.stance(action.last)
                )
                weight *= math.exp(min(max(4 * (away - math.hypot(x, y)), -8), 8))
            weights.append(weight * (0.2 if index == voice.action else 1))
        return self._dice.choices(options, weights)[0]

    def pose(self) -> Clip:
        pose = self.body.pose()
        before = pose.with_frames(pose.root, pose.rotations.copy(), pose.offsets)
        for voice in self.voices.values():
            if joints := list(voice.graph.joints):
                pose.rotations[:, joints] = voice.player.pose().rotations[:, joints]
        return brought_along(pose, before) if len(self.voices) > 1 else pose


def performed(
    graphs: Mapping[int, Graph], rules: Sequence[Rule], steps: Iterable[Step]
) -> Clip | None:
    """An authored sequence, with each action whole. Actions that no graph has are passed over."""
    ensemble, poses = Ensemble(graphs, ""), list[Clip]()
    ensemble.rules, ensemble.waiting, voices = rules, True, ensemble.voices
    tick = 1 / graphs[BODY].clip.fps
    for step in steps:
        for key, name in step.actions:
            if key in graphs and (action := graphs[key].by_name.get(name)) is not None:
                if not (poses or voices[key].queue):
                    first = graphs[key].actions[action].first
                    voices[key].player = GraphPlayer(Move(graphs[key].clip, first, first), Stance())
                voices[key].queue.append(action)
        if step.path:
            voices[BODY].queue.append(follow(graphs[BODY], np.array(step.path), Stance()))
        while any(voice.queue or voice.player.left > tick for voice in voices.values()):
            poses.append(ensemble.pose())
            ensemble.advance(tick)
    while poses and not all(v.player.settled and not v.player.left for v in voices.values()):
        poses.append(ensemble.pose())
        ensemble.advance(tick)
    return replace(footlock.locked(concatenate(poses)), name="guided") if poses else None
