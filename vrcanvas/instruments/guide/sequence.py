"""The sequence that is authored step by step, kept in the project, and made into a clip."""

import itertools
from collections.abc import Callable, Sequence

from vrcanvas.engine.act import Act
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.guide import jobs, operations
from vrcanvas.instruments.guide.guided import Guided
from vrcanvas.instruments.guide.recipe import BODY, Step
from vrcanvas.instruments.guide.records import STEPS
from vrcanvas.jobs import Lane
from vrcanvas.motion import titles
from vrcanvas.motion.graph.player import GraphPlayer
from vrcanvas.motion.stance import Stance


def summary_of(steps: Sequence[Step]) -> str:
    """A few words to name them by."""
    actions = (name for step in steps for _, name in step.actions or ((BODY, "path"),))
    names = [name for name, _ in itertools.groupby(actions)]  # without repeats
    return titles.joined(names) if len(names) > 1 else f"guided {titles.short(names[0])}"


class GuidedSequence:
    """Keeps a performer at the end of the project's sequence, and turns that into a clip."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._length = -1
        self._stood: dict[int, Stance] = {}  # where the character was, by the steps that there were

    @property
    def steps(self) -> list[Step]:
        return [step for _, step in sorted(self._workspace.document[STEPS].items())]

    @property
    def names(self) -> list[str]:
        return [" + ".join(name for _, name in step.actions) or "path" for step in self.steps]

    @property
    def summary(self) -> str:
        return summary_of(self.steps)

    def append(self, step: Step, stance: Stance) -> None:
        self._stood[len(self._workspace.document[STEPS])] = stance
        operations.append_step(self._workspace.project, step)
        self._length += 1

    def sync(self, guided: Guided) -> None:
        """After an undo, or on opening, the character waits where the sequence ends."""
        if len(self._workspace.document[STEPS]) == self._length:
            return
        body, now = guided.ensemble.voices[BODY], len(self._workspace.document[STEPS])
        self._stood[self._length], self._length = body.player.ending, now
        guided.ensemble.rest_after(BODY, body.action)
        for key, name in dict(named for step in self.steps for named in step.actions).items():
            voice = guided.ensemble.voices.get(key)
            if voice and name in voice.graph.by_name:
                guided.ensemble.rest_after(key, voice.graph.by_name[name])
        if now in self._stood:
            body.player = GraphPlayer(body.player.move, self._stood[now])

    def make_clip(self, guided: Guided, then: Callable[[Act], object]) -> None:
        graphs = {key: voice.graph for key, voice in guided.ensemble.voices.items()}
        named = (named for step in self.steps for named in step.actions)
        lost = {name for key, name in named if key not in graphs or name not in graphs[key].by_name}
        if lost:
            self._workspace.tell(
                f"Left out, as no graph has them now: {', '.join(sorted(lost))}.", True
            )
        self._workspace.start(
            jobs.sequence,
            *(graphs, guided.ensemble.rules, self.steps, guided.fitted[BODY].act.centre[2]),
            then=then,
            label="Making the sequence a clip",
            lane=Lane.QUICK,
        )
