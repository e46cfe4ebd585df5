"""The guide as a source: performers who play motion graphs."""

import math
from collections.abc import Iterable

from vrcanvas.controls import space
from vrcanvas.controls.parameters import SEED, STAY
from vrcanvas.engine.act import Act
from vrcanvas.engine.catching_up import CatchingUp
from vrcanvas.engine.layers import ClipLayer, Layer
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.source import Beneath, Source, TimeStep
from vrcanvas.instruments.guide.graphs import Graphs
from vrcanvas.instruments.guide.guided import Guided
from vrcanvas.instruments.guide.parameters import AUTHORING
from vrcanvas.instruments.guide.recipe import BODY, Step
from vrcanvas.instruments.guide.records import RULES
from vrcanvas.instruments.guide.sequence import GuidedSequence
from vrcanvas.instruments.guide.strips import GUIDE, GuidedStrips


class GuidedPerformers(Source):
    """Has each of its performers go from action to action, by chance or as they are asked."""

    name = GUIDE
    label = "the guide"

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._workspace, self._stage, self._casting, self._transport = scene
        self.graphs = Graphs(scene.workspace, scene.casting)
        self.strips = GuidedStrips(scene.workspace, self.graphs)
        self.sequence = GuidedSequence(scene.workspace)  # the lead's
        self.everyone: dict[int, Guided] = {}  # whose graphs are ready
        # By seat: who stands still while that seat draws a path for them.
        self.awaiting_path: dict[int, int | None] = {}
        self._poses: dict[int, Act] = {}
        self._catching_up = CatchingUp()

    def seek(self, time: float, longest: float = math.inf) -> None:
        """A sequence that is being authored keeps its own place."""
        is_free = longest == math.inf and not self._workspace.value(AUTHORING)
        if is_free and self._catching_up.seek(time):
            self.everyone = {}
            if self.performers:
                self._gather_performers()

    def hand_over(self, performer: int) -> None:
        self._catching_up.disturb()
        self.everyone.pop(performer, None)

    def is_authored(self, performer: int | None) -> bool:
        """Whether what they are asked to do is added to the sequence."""
        return performer == self._stage.lead and bool(self._workspace.value(AUTHORING))

    def answer(self, performer: int, answers: dict[int, list[int]]) -> None:
        """Have a performer play these actions of each graph now."""
        self._catching_up.disturb()
        guided = self.everyone[performer]
        if self.is_authored(performer):
            self.sequence.append(Step(guided.named(answers)), guided.ensemble.body.ending)
        for graph, actions in answers.items():
            guided.ensemble.answer(graph, actions)
        self._transport.playing = True

    def _gather_performers(self) -> None:
        self.graphs.sync()
        before, self.everyone = self.everyone, {}
        ready = self.graphs.fitted(self.performers + self.expected)
        for order, key in enumerate(self.performers):
            if fitted := ready.get(key):
                old, seed = before.get(key), f"{float(self._workspace.value(SEED))} {order}"
                is_same = old and old.seed == seed and old.fitted == fitted
                self.everyone[key] = old if old and is_same else Guided(fitted, seed, old)

    def advance(self, step: TimeStep) -> None:
        self._catching_up.notice(self.performers)
        if not (self.performers or self._poses or self.expected):
            return
        self._gather_performers()
        if self.everyone:
            for seconds in self._catching_up.steps(step.played):
                self._poses = {
                    key: self._play(key, guided, step._replace(played=seconds))
                    for key, guided in self.everyone.items()
                }
        else:
            self._poses = {}
            self._catching_up.wait(step.played)
        on_canvas = self.everyone.values() if self.graphs.on_canvas else ()
        self._casting.drawn.visitors = [_place_on_canvas(guided) for guided in on_canvas]

    def _play(self, key: int, guided: Guided, step: TimeStep) -> Act:
        workspace, stage, ensemble = self._workspace, self._stage, guided.ensemble
        is_authored = self.is_authored(key)
        if is_authored:
            self.sequence.sync(guided)
        ensemble.waiting = workspace.value(AUTHORING) or key in self.awaiting_path.values()
        has_the_floor = stage.open_floor and len(stage.performers) == 1
        ensemble.homeward = workspace.value(STAY) and not has_the_floor
        ensemble.rules = list(workspace.document[RULES].values())
        guided.relax(step.live)
        body, repeats = ensemble.voices[BODY], ensemble.repeats
        pose = guided.play(step.played)
        if is_authored and ensemble.repeats != repeats:
            self.sequence.append(Step(guided.named({BODY: [body.action]})), body.player.stance)
        return pose

    def layers(self, beneath: Beneath) -> Iterable[tuple[int, Layer]]:
        return [(key, ClipLayer(pose)) for key, pose in self._poses.items()]


def _place_on_canvas(guided: Guided) -> tuple[int, float]:
    voice = guided.ensemble.voices[BODY]
    action = voice.graph.actions[voice.action]
    share = (voice.player.frame - action.first) / (action.last - action.first)
    return voice.graph.sources[action.source].key, space.clamp(share, 0.0, 1.0)


def sources(scene: Scene) -> list[Source]:
    return [GuidedPerformers(scene)]
