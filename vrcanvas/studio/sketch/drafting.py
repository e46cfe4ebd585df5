"""Gathers strokes into drawings, and makes each drawing its edit as soon as it is understood."""

from dataclasses import replace

import numpy as np

from vrcanvas.instruments.sketch import meaning, planes, turning
from vrcanvas.instruments.sketch.bones import Bones
from vrcanvas.instruments.sketch.marks import Mark
from vrcanvas.instruments.sketch.meaning import Seen, Sight
from vrcanvas.kernels import Array
from vrcanvas.project.document import Change
from vrcanvas.studio.sketch.scores import Scores
from vrcanvas.studio.workspace import Workspace

PAUSE = {False: 1.6, True: 2.2}  # seconds in which another stroke may join a drawing; by VR
MOST_STROKES = 6
SHORTEST_PATH = 0.2  # metres
_LOST = "That was not understood. Draw an arrow, a ring or a scribble."


class Drafting:
    def __init__(self, workspace: Workspace, scores: Scores) -> None:
        self._workspace, self._scores = workspace, scores
        self.strokes: list[Array] = []  # of the drawing that may still be added to
        self.understood = False
        self.ringed: Mark | None = None  # the ring round the character, while a path is awaited
        self.chosen: int | None = None  # the mark that was last made or touched
        self._problem, self._until, self._group = "", 0.0, object()
        self._edits = 0  # of the marks, as this drawing left them

    def finish(self, quietly: bool = False) -> None:
        if self.strokes and not self.understood and not quietly:
            self._workspace.tell(self._problem)
        if self.strokes and self.understood:
            self.ringed = None
        self.strokes, self.understood, self._group = [], False, object()

    def wait(self, drawing: bool) -> None:
        """Call once a frame. An undo, or any other edit, ends the drawing."""
        workspace = self._workspace
        if self.strokes and workspace.project.revisions["marks"] != self._edits:
            self.finish(quietly=True)
        elif self.strokes and not drawing and workspace.time > self._until:
            self.finish()

    def edit(self, label: str, marks: dict[int, Mark | None], group: object = None) -> None:
        changes = [Change("marks", key, mark) for key, mark in marks.items()]
        self._workspace.project.command(label, changes, group)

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
        groups = {} if self.ringed else {k: own for k, own in marks.items() if own.kind == "group"}
        on_a_bone = (
            sight.gaps(bones, stroke[:1]).min(initial=np.inf)
            < meaning.TIE * bones.pose.skeleton.size
        )
        is_head = self.strokes and not self.understood
        key = None if is_head else meaning.ticked(stroke, sight, groups)
        if key is not None and (key == self.chosen or not (on_a_bone or self.strokes)):
            self.finish()
            self.reread(key)
            return
        drawn = self._joined(alone, sight)
        if drawn is alone:
            self.finish()
        elif self.understood:
            workspace.project.abandon(self._group)
            marks = self._scores.marks(performer)
        was_ringed = self.ringed
        self.strokes, self._until = drawn.strokes, workspace.time + PAUSE[workspace.in_vr]
        lines = {key: line for key, line in lines.items() if key in marks}
        self._problem = self._apply(drawn, performer, bones, sight, lines)
        self.understood, self._edits = not self._problem, workspace.project.revisions["marks"]
        if self.understood:
            workspace.retract(_LOST)
        if self.ringed is not was_ringed:  # the next stroke is on the map
            self.strokes, self.understood = [], False

    def _joined(self, alone: Seen, sight: Sight) -> Seen:
        """The drawing so far with a new stroke, unless that begins another."""
        if not self.strokes or len(self.strokes) >= MOST_STROKES:
            return alone
        whole, kind = meaning.seen([*self.strokes, *alone.strokes], sight), alone.drawing.kind
        smaller = planes.extent(alone.strokes[0]) < 0.6 * planes.extent(
            np.concatenate(self.strokes)
        )
        if self.understood:  # only a head, or part of one, can be added
            return (
                whole
                if smaller and kind != "arrow" and whole.drawing.kind.endswith("arrow")
                else alone
            )
        complete = kind.endswith("arrow") or (kind == "enclosure" and not smaller)
        return alone if complete and not whole.drawing.kind.endswith("arrow") else whole

    def _erase(self, keys: list[int]) -> None:
        if keys:
            self.edit("scribble out", dict.fromkeys(keys))
        elif not self.ringed:
            self._workspace.tell("That scribble covers no sketch.")
        self.ringed = None

    def _apply(
        self, drawn: Seen, performer: int, bones: Bones, sight: Sight, lines: dict[int, Array]
    ) -> str:
        """Returns why it means nothing, if it does not."""
        kind, marks = drawn.drawing.kind, self._scores.marks(performer)
        old: dict[int, Mark | None] = {}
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
            for key, own in marks.items():
                if own.kind == "path":
                    old[key], mark = None, replace(mark, walk=own.walk)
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
                return f"That arrow runs along {arrow.joint}, so it turns nothing. Draw it across."
        self.chosen = self._workspace.project.new_id()
        self.edit(
            f"sketch a {'path' if self.ringed else 'motion'}",
            {**old, self.chosen: mark},
            self._group,
        )
        return ""

    def group(self, group: Mark, step: object = None) -> None:
        """Its arrows leave any group that they were in."""
        changes: dict[int, Mark | None] = {}
        for key, own in self._workspace.document.marks.items():
            if (left := tuple(k for k in own.members if k not in group.members)) != own.members:
                changes[key] = replace(own, members=left) if left else None
        self.chosen = self._workspace.project.new_id()
        self.edit("group arrows", {**changes, self.chosen: group}, step)

    def reread(self, key: int) -> None:
        mark, self.chosen = self._workspace.document.marks[key], key
        self.edit("read a sketch another way", {key: meaning.next_reading(mark)})
