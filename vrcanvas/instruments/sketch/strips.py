"""Strips that refer to a performer's sketch."""

from typing import NamedTuple

from vrcanvas.engine.act import Act
from vrcanvas.engine.choice import SourceChoice
from vrcanvas.engine.motion_order import MotionOrder
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.scenery import Ground
from vrcanvas.engine.shots.lanes import Strip
from vrcanvas.engine.shots.strip_maker import StripEdit, StripMaker
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.workspace import Workspace
from vrcanvas.errors import UserError
from vrcanvas.instruments.sketch import jobs
from vrcanvas.instruments.sketch import marks as timing
from vrcanvas.instruments.sketch.marks import Mark, TimeSpan
from vrcanvas.instruments.sketch.parameters import SKETCHING
from vrcanvas.instruments.sketch.records import MARKS, SLOTS
from vrcanvas.instruments.sketch.score import Score, Tempo
from vrcanvas.instruments.sketch.scores import Scores
from vrcanvas.instruments.sketch.stride import stride_of
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import obstacle
from vrcanvas.motion.stance import Stance

SKETCH = "sketch"


class _Sketched(NamedTuple):
    """All that a sketch's motion is made from."""

    body: Act
    marks: tuple[tuple[Mark, TimeSpan | None], ...]
    tempo: Tempo
    walk: Clip | None


def _made(sketched: _Sketched) -> tuple[Act, None]:
    still, walk = jobs.still(sketched.body), sketched.walk
    fits = walk is not None and not obstacle(still.act.clip, walk)
    stride = stride_of(walk, still.act.clip) if walk and fits else None
    score = Score(still.bones, list(sketched.marks), sketched.tempo, stride)
    seconds = score.end or score.lap or 2 * sketched.tempo.period
    return jobs.kept(score, seconds, score.end is None, None, Ground(), Stance()), None


class SketchStrips(StripMaker):
    """A strip's key is the performer on whom the arrows are drawn."""

    label, icon, tab = "Sketch", "paintbrush", SKETCH

    def __init__(self, workspace: Workspace, scores: Scores) -> None:
        self._workspace, self._scores = workspace, scores

    def edition(self) -> object:
        workspace = self._workspace
        edits = [workspace.project.revisions[table.name] for table in (MARKS, SLOTS, CLIPS)]
        return edits, tuple(map(workspace.value, SKETCHING))

    def lacks(self, strip: Strip) -> str:
        return "" if self._scores.marks(strip.key) else "its arrows"

    def order(self, strip: Strip, rig: Rig, is_open: bool) -> MotionOrder | None:
        document, names = self._workspace.document, rig.act.clip.skeleton.names
        every = self._scores.marks(strip.key).items()
        marks = {key: mark for key, mark in every if not mark.joint or mark.joint in names}
        if self.lacks(strip):
            return None
        slot, *tempo = map(self._workspace.value, SKETCHING)
        numbers = timing.numbers(marks)
        spans = timing.spans(numbers.values(), document[SLOTS], slot)
        timed = tuple((mark, spans.get(numbers.get(key, 0))) for key, mark in marks.items())
        walks = (document[CLIPS][m.walk].clip for m in marks.values() if m.walk in document[CLIPS])
        sketched = _Sketched(rig.act, timed, Tempo(*tempo), next(walks, None))
        return MotionOrder(_made, sketched, rig.act)

    def of_performer(self, performer: int, choice: SourceChoice) -> StripEdit:
        if not self._scores.marks(performer):
            raise UserError("Nothing is sketched on this performer yet; draw an arrow first")
        return StripEdit(Strip(0, SKETCH, 0.0, 0.0, performer))

    def opened(self, strip: Strip, choice: SourceChoice) -> tuple[StripEdit, SourceChoice]:
        return StripEdit(strip), SourceChoice(SKETCH, choice.clip, takes=True)
