"""Keeps each sketched performer's still copy, score and glyphs up to date with the project."""

from vrcanvas.engine.act import Act
from vrcanvas.engine.derived import Derived
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.sketch import jobs
from vrcanvas.instruments.sketch import marks as timing
from vrcanvas.instruments.sketch.glyphs import Glyph, glyph
from vrcanvas.instruments.sketch.jobs import Still
from vrcanvas.instruments.sketch.marks import Mark, TimeSpan
from vrcanvas.instruments.sketch.parameters import SKETCHING
from vrcanvas.instruments.sketch.records import MARKS, SLOTS
from vrcanvas.instruments.sketch.score import Score, Tempo
from vrcanvas.instruments.sketch.stride import stride_of
from vrcanvas.jobs import Lane
from vrcanvas.motion.conform import obstacle

_NO_GLYPHS: dict[int, Glyph] = {}


class Scores:
    """Keeps each performer's still copy and sketched motion up to date with the project."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._stills, self._strides = (
            Derived(workspace, jobs.still, lane=Lane.QUICK),
            Derived(workspace, stride_of, lane=Lane.QUICK),
        )
        self._bodies: dict[object, Act] = {}
        self._seen: object = None
        self.stills: dict[int, Still] = {}  # these two are by performer
        self.all: dict[int, Score] = {}
        self._marks: dict[int, dict[int, Mark]] = {}
        self._glyphs: dict[int, dict[int, Glyph]] = {}
        self.numbers: dict[int, int] = {}
        self.spans: dict[int, TimeSpan] = {}

    def marks(self, performer: int | None) -> dict[int, Mark]:
        """Without groups whose arrows have all gone."""
        marks = self._workspace.document[MARKS]
        return {
            key: mark
            for key, mark in sorted(marks.items())
            if mark.performer == performer
            and (mark.kind != "group" or any(k in marks for k in mark.members))
        }

    def glyphs(self, performer: int | None) -> dict[int, Glyph]:
        """Of each of their marks. It is the same dictionary until any of them changes."""
        if performer is None or performer not in self._marks or performer not in self.stills:
            return _NO_GLYPHS
        if performer not in self._glyphs:
            bones, marks = self.stills[performer].bones, self._marks[performer].items()
            self._glyphs[performer] = {k: made for k, mark in marks if (made := glyph(mark, bones))}
        return self._glyphs[performer]

    def sync(self, acts: dict[int, Act]) -> None:
        """`acts` have each sketched performer's body."""
        workspace, revisions = self._workspace, self._workspace.project.revisions
        self._bodies = {act.body: self._bodies.get(act.body, act) for act in acts.values()}
        for body, act in self._bodies.items():
            self._stills.want(body, act)
        self._stills.keep(self._bodies)
        self.stills = {
            key: still for key, act in acts.items() if (still := self._stills.latest(act.body))
        }
        values = tuple(map(workspace.value, SKETCHING))
        edits = [revisions[table.name] for table in (MARKS, SLOTS, CLIPS)]
        stills = [(key, id(still)) for key, still in self.stills.items()]
        if (seen := (edits, self._strides.revision, values, stills)) != self._seen:
            self._seen = seen
            self._compile(values[0], Tempo(*values[1:]))

    def _compile(self, slot: float, tempo: Tempo) -> None:
        document, self.all, self._glyphs = self._workspace.document, {}, {}
        self._marks = marks = {  # those of another body wait for it to come back
            performer: {
                k: m
                for k, m in self.marks(performer).items()
                if not m.joint or m.joint in still.act.clip.skeleton.names
            }
            for performer, still in self.stills.items()
        }
        self.numbers = timing.numbers(
            {k: mark for by_key in marks.values() for k, mark in by_key.items()}
        )
        self.spans, walking = timing.spans(self.numbers.values(), document[SLOTS], slot), set()
        for performer, (act, bones, *_) in self.stills.items():
            by_key = marks[performer]
            for mark in by_key.values():
                if mark.walk in document[CLIPS] and not obstacle(
                    act.clip, document[CLIPS][mark.walk].clip
                ):
                    walking.add(performer)
                    self._strides.want(performer, document[CLIPS][mark.walk].clip, act.clip)
            timed = [
                (mark, self.spans.get(self.numbers.get(key, 0))) for key, mark in by_key.items()
            ]
            stride = self._strides.current(performer) if performer in walking else None
            self.all[performer] = Score(bones, timed, tempo, stride)
        self._strides.keep(walking)
