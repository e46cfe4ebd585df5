"""Strips that refer to a guided sequence."""

from collections.abc import Sequence
from typing import NamedTuple

from vrcanvas.document.tables import Change
from vrcanvas.engine.act import Act
from vrcanvas.engine.choice import SourceChoice
from vrcanvas.engine.motion_order import MotionOrder
from vrcanvas.engine.shots.lanes import Strip
from vrcanvas.engine.shots.strip_maker import StripEdit, StripMaker
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.workspace import Workspace
from vrcanvas.errors import UserError
from vrcanvas.instruments.guide import jobs, sequence
from vrcanvas.instruments.guide.graphs import Graphs
from vrcanvas.instruments.guide.parameters import AUTHORING
from vrcanvas.instruments.guide.recipe import BODY, KeptSequence, Rule, Step
from vrcanvas.instruments.guide.records import RULES, SEQUENCES, STEPS
from vrcanvas.motion.graph.graph import Graph

GUIDE = "guide"


class _Authored(NamedTuple):
    """All that a sequence's motion is made from."""

    graphs: tuple[tuple[int, Graph], ...]
    rules: tuple[Rule, ...]
    steps: tuple[Step, ...]


def _made(authored: _Authored) -> tuple[Act, None]:
    like = dict(authored.graphs)[BODY].clip
    fitted = {key: jobs.fitted(graph, like) for key, graph in authored.graphs}
    graphs = {key: each.repertoire.graph for key, each in fitted.items()}
    return jobs.sequence(graphs, authored.rules, authored.steps, fitted[BODY].act.centre[2]), None


class GuidedStrips(StripMaker):
    """Each keeps its steps, which the guide goes on authoring while it is open."""

    label, icon, tab = "Guided sequence", "hand-point-up", GUIDE

    def __init__(self, workspace: Workspace, graphs: Graphs) -> None:
        self._workspace, self._graphs = workspace, graphs

    def _built(self) -> tuple[tuple[int, Graph], ...]:
        graphs = self._graphs
        return tuple((key, graph) for key in graphs.recipes if (graph := graphs.graph(key)))

    def _steps(self) -> tuple[Step, ...]:
        return tuple(step for _, step in sorted(self._workspace.document[STEPS].items()))

    def edition(self) -> object:
        self._graphs.sync()
        revisions = self._workspace.project.revisions
        return [revisions[table.name] for table in (RULES, STEPS, SEQUENCES)], self._built()

    def lacks(self, strip: Strip) -> str:
        return "" if strip.key in self._workspace.document[SEQUENCES] else "its steps"

    def order(self, strip: Strip, rig: Rig, is_open: bool) -> MotionOrder | None:
        document, graphs = self._workspace.document, self._built()
        if self.lacks(strip) or BODY not in dict(graphs):
            return None
        steps = (is_open and self._steps()) or document[SEQUENCES][strip.key].steps
        return MotionOrder(
            _made, _Authored(graphs, tuple(document[RULES].values()), steps), rig.act
        )

    def name(self, strip: Strip) -> str:
        kept = self._workspace.document[SEQUENCES].get(strip.key)
        return sequence.summary_of(kept.steps) if kept else self.label

    def of_performer(self, performer: int, choice: SourceChoice) -> StripEdit:
        if not (steps := self._steps()):
            raise UserError(
                "There is no sequence yet; switch Author on in the Guide, and guide them"
            )
        key = self._workspace.project.new_id()
        return StripEdit(
            Strip(0, GUIDE, 0.0, 0.0, key), (SEQUENCES.change(key, KeptSequence(steps)),)
        )

    def _authoring(self, steps: Sequence[Step]) -> list[Change]:
        project = self._workspace.project
        cleared = [STEPS.change(key, None) for key in project.document[STEPS]]
        return cleared + [STEPS.change(project.new_id(), step) for step in steps]

    def opened(self, strip: Strip, choice: SourceChoice) -> tuple[StripEdit, SourceChoice]:
        """The performer leaves the shot meanwhile, since it is their own limbs that are pulled."""
        kept = self._workspace.document[SEQUENCES][strip.key]
        shelved = kept._replace(shelved=() if self._steps() == kept.steps else self._steps())
        self._workspace.set_value(AUTHORING, True)
        changes = (SEQUENCES.change(strip.key, shelved), *self._authoring(kept.steps))
        return StripEdit(strip, changes), SourceChoice(GUIDE, choice.clip)

    def closed(self, strip: Strip, choice: SourceChoice) -> StripEdit:
        if (kept := self._workspace.document[SEQUENCES].get(strip.key)) is None:
            return StripEdit(strip)
        changes = [SEQUENCES.change(strip.key, KeptSequence(self._steps() or kept.steps))]
        return StripEdit(
            strip, (*changes, *(self._authoring(kept.shelved) if kept.shelved else ()))
        )
