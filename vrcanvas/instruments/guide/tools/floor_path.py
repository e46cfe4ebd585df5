"""A path that is drawn on the floor, and then walked."""

import numpy as np

from vrcanvas.controls.space import Placement
from vrcanvas.editor.floor_line import FloorLine
from vrcanvas.editor.surroundings import Surroundings
from vrcanvas.editor.tools import ToolInput
from vrcanvas.engine.wires import Wire
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.guide.guided import Guided
from vrcanvas.instruments.guide.recipe import BODY, Step
from vrcanvas.instruments.guide.sequence import GuidedSequence
from vrcanvas.jobs import Lane
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.graph.following import follow
from vrcanvas.motion.stance import Stance


class FloorPath:
    """The tool that has the character walk a path drawn on the floor."""

    def __init__(self, workspace: Workspace, surroundings: Surroundings) -> None:
        self.line, self._workspace = FloorLine(surroundings), workspace
        self._job: int | None = None
        self._walk: Clip | None = None

    @property
    def pending(self) -> bool:
        """The character waits, since the walk is planned from where they will stand."""
        return self.line.drawing or self._job is not None

    def handle_input(
        self,
        given: ToolInput,
        guided: Guided,
        mark: Stance,
        sequence: GuidedSequence | None,
        enlargement: Placement,
    ) -> None:
        was_drawing, body = self.line.drawing, guided.ensemble.voices[BODY]
        if self.line.handle_input(given):
            self._plan(guided, mark, sequence, enlargement)
        elif self.line.drawing and not was_drawing:
            self._workspace.forget(self._job)
            self._job, self._walk, body.queue = None, None, []
            if body.player.move.anchored:
                guided.ensemble.rest_after(BODY, body.action)

    def _plan(
        self, guided: Guided, mark: Stance, sequence: GuidedSequence | None, enlargement: Placement
    ) -> None:
        voice, back = guided.ensemble.voices[BODY], mark.then(guided.ensemble.body.ending).inverse()
        at_own_size = (enlargement.inward((x, y, 0.0)) for x, y in self.line.points)
        seen = tuple(back.then(Stance(x, y))[:2] for x, y, _ in at_own_size)

        def walk(clip: Clip | None = None) -> None:
            self._job, self._walk = None, clip
            if clip:
                voice.queue, guided.ensemble.repeating = [clip], False
            if clip and sequence:
                sequence.append(Step(path=seen), voice.player.ending)

        work = (voice.graph, np.array(seen), Stance())
        self._job = self._workspace.start(follow, *work, then=walk, otherwise=walk, lane=Lane.QUICK)

    def wires(self, given: ToolInput, guided: Guided) -> list[Wire]:
        voice = guided.ensemble.voices[BODY]
        if not (self.pending or self._walk in (*voice.queue, voice.player.move.clip)):
            self.line.points = []
        return self.line.wires(given)
