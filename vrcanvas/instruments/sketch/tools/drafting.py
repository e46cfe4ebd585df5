"""Gathers strokes into drawings, and makes each drawing its edit as soon as it is understood."""

from dataclasses import replace

import numpy as np

from vrcanvas.editor.seat import Seat
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.sketch import meaning, operations, planes, turning
from vrcanvas.instruments.sketch.bones import Bones
from vrcanvas.instruments.sketch.marks import Mark
from vrcanvas.instruments.sketch.meaning import Seen, Sight
from vrcanvas.instruments.sketch.scores import Scores
from vrcanvas.kernels import Array

PAUSE = {False: 1.6, True: 2.2}  # seconds in which another stroke may join a drawing; by VR
MOST_STROKES = 6
SHORTEST_PATH = 0.2  # metres
_LOST = "That was not understood. Draw an arrow, a ring or a scribble."


class Drafting:
    """Gathers pen strokes into drawings, and turns those it understands into edits."""

    def __init__(self, workspace: Workspace, seat: Seat, scores: Scores) -> None:
        self._workspace, self._seat, self._scores = workspace, seat, scores
        self.strokes: list[Array] = []  # of the drawing that may still be added to
        self._loose: list[Array] = []  # added since it was understood, and not yet a head
        self.understood = False
        self.ringed: Mark | None = None  # the ring round the character, while a path is awaited
        self.chosen: int | None = None  # the mark that was last made or touched
        self._problem, self._until, self._group = "", 0.0, object()
        self._marks: dict[int, Mark] = {}  # the performer's, as this drawing left them

    @property
    def unread(self) -> list[Array]:
        return self._loose if self.understood else self.strokes

    def finish(self, quietly: bool = False) -> None:
        if self.unread and not quietly:
            self._workspace.tell(self._problem or _LOST)
        self._loose = []
        if self.strokes and self.understood:
            self.ringed = None
        self.strokes, self.understood, self._group = [], False, object()

    def wait(self, drawing: bool) -> None:
        """Call once a frame. An undo, or any other edit of their marks, ends the drawing."""
        workspace = self._workspace
        if self.strokes and self._scores.marks(self._seat.performer) != self._marks:
            self.finish(quietly=True)
        elif self.strokes and not drawing and workspace.time > self._until:
            self.finish()

    def add(
        self, stroke: Array, performer: int, bones: Bones, sight: Sight, lines: dict[int, Array]
    ) -> None:
        """`lines` are the marks' glyphs, where they are seen."""
        workspace, marks = self._workspace, self._scores.marks(performer)
        alone = meaning.seen([stroke], sight)
        if alone.drawing.kind == "scribble":
            self.finish(quietly=True)
            self._erase(meaning.covered(alone, sight, marks, lines))
            return
        if (key := self._ticked(stroke, bones, sight, marks)) is not None:
            self.finish()
            self.reread(key)
            self._until = workspace.time + PAUSE[self._seat.in_vr]
            return
        if self.understood and (drawn := self._completed(alone, sight)):
            workspace.project.abandon(self._group)
            marks, self._loose = self._scores.marks(performer), []
        elif self.understood and self._may_be_a_barb(alone):
            self._loose, self._until = (
                [*self._loose, stroke],
                workspace.time + PAUSE[self._seat.in_vr],
            )
            return
        else:
            drawn = self._joined(self._loose if self.understood else self.strokes, alone, sight)
            self._loose = []
            self.finish(quietly=len(drawn.strokes) > 1)
        was_ringed = self.ringed
        self.strokes, self._until = drawn.strokes, workspace.time + PAUSE[self._seat.in_vr]
        lines = {key: line for key, line in lines.items() if key in marks}
        self._problem = self._apply(drawn, performer, bones, sight, lines)
        self.understood, self._marks = not self._problem, self._scores.marks(performer)
        if self.understood:
            workspace.retract(_LOST)
        if self.ringed is not was_ringed:  # the next stroke is on the map
            self.strokes, self.understood = [], False

    def _ticked(
        self, stroke: Array, bones: Bones, sight: Sight, marks: dict[int, Mark]
    ) -> int | None:
        """A stroke from a bone is an arrow's shaft, unless its group has only just been made."""
        if self.ringed or (self.strokes and not self.understood):
            return None
        key = meaning.ticked(
            stroke, sight, {k: mark for k, mark in marks.items() if mark.kind == "group"}
        )
        gap = sight.gaps(bones, stroke[:1]).min(initial=np.inf) / bones.pose.skeleton.size
        fresh = key == self.chosen and self._workspace.time < self._until
        return key if fresh or not (gap < meaning.TIE or self.strokes) else None

    def _may_be_a_barb(self, alone: Seen) -> bool:
        ink, stroke = np.concatenate(self.strokes), alone.strokes[0]
        small = planes.extent(stroke) < 0.6 * planes.extent(ink) and alone.drawing.kind != "arrow"
        near = np.linalg.norm(ink[::2, None] - stroke[::2], axis=2).min() < planes.extent(stroke)
        return bool(small and near and len(self._loose) < 2)

    def _completed(self, alone: Seen, sight: Sight) -> Seen | None:
        """The drawing that was understood, with a head or the rest of one."""
        ink = [*self.strokes, *self._loose, *alone.strokes]
        whole = meaning.seen(ink, sight) if self._may_be_a_barb(alone) else None
        return whole if whole and whole.drawing.kind.endswith("arrow") else None

    @staticmethod
    def _joined(before: list[Array], alone: Seen, sight: Sight) -> Seen:
        """A new stroke with as many of the last as make an arrow. Until some do, all are kept."""
        tried = []
        for first in range(max(len(before) - MOST_STROKES + 1, 0), len(before)):
            tried.append(meaning.seen([*before[first:], *alone.strokes], sight))
            if tried[-1].drawing.kind.endswith("arrow"):
                return tried[-1]
        large = tried and planes.extent(alone.strokes[0]) > 0.6 * planes.extent(
            np.concatenate(before)
        )
        complete = alone.drawing.kind.endswith("arrow") or (
            alone.drawing.kind == "enclosure" and large
        )
        return alone if complete or not tried else tried[0]

    def delete(self, keys: list[int], label: str = "delete a sketch") -> None:
        """And say what went."""
        glyphs = self._scores.glyphs(self._seat.performer)
        is_one = len(keys) == 1
        what = f"“{glyphs[keys[0]].meaning}”" if is_one and keys[0] in glyphs else "a sketch"
        operations.delete_marks(self._workspace.project, keys, label)
        self._workspace.tell(
            f"Deleted {what}. Undo brings it back."
            if is_one
            else f"Deleted {len(keys)} sketches. Undo brings them back."
        )

    def _erase(self, keys: list[int]) -> None:
        if keys:
            self.delete(keys, "scribble out")
        elif not self.ringed:
            self._workspace.tell("That scribble covers no sketch.")
        self.ringed = None

    def _apply(
        self, drawn: Seen, performer: int, bones: Bones, sight: Sight, lines: dict[int, Array]
    ) -> str:
        """Returns why it means nothing, if it does not."""
        kind, marks = drawn.drawing.kind, self._scores.marks(performer)
        replaced: list[int] = []
        if kind in ("line", "unknown", "scribble"):
            return (
                "That line needs an arrowhead. Add one straight after it."
                if kind == "line"
                else _LOST
            )
        if self.ringed:
            mark = meaning.path(performer, drawn)
            if planes.extent(mark.points) < SHORTEST_PATH:
                return "That path goes nowhere. Draw it across the map."
            for key, other in marks.items():
                if other.kind == "path":
                    replaced.append(key)
                    mark = replace(mark, walk=other.walk)
        elif kind == "enclosure":
            mark = Mark(performer, "group", meaning.oval(drawn), drawn.plane.normal)
            if meaning.encloses_character(drawn, bones):
                self.ringed = mark
                return ""
            if not (members := meaning.enclosed(drawn, sight, bones, marks, lines)):
                return "That ring holds no arrow. For a path, ring the whole character."
            self.group(replace(mark, members=members), self._group)
            return ""
        else:
            arrow = meaning.arrow(performer, drawn, bones, sight, list(marks.values()))
            if arrow is None or (bone := bones.named(arrow.joint)) is None:
                return "That arrow is on no bone. For a path, ring the character first."
            if turning.is_slight(mark := arrow, bones, bone):
                name = bones.label(arrow.joint)
                return f"{name}: that arrow runs along it, so it turns nothing. Draw it across."
            grouped = {key for other in marks.values() for key in other.members}
            replaced = [
                key
                for key, other in marks.items()
                if key not in grouped and meaning.redraws(mark, other)
            ]
        self.chosen = operations.add_mark(self._workspace.project, mark, replaced, self._group)
        return ""

    def group(self, ring: Mark, undo_group: object = None) -> None:
        self.chosen = operations.group_marks(self._workspace.project, ring, undo_group)

    def reread(self, key: int) -> None:
        self.chosen = key
        operations.reread_mark(self._workspace.project, key)
