"""What can be done to the chosen sketch, and the tempo of them all."""

from collections.abc import Callable
from functools import partial

from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.old_form import Button, Form
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.seat import Seat
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.sketch import operations
from vrcanvas.instruments.sketch.marks import ARROWS
from vrcanvas.instruments.sketch.meaning import Sight
from vrcanvas.instruments.sketch.parameters import SKETCHING
from vrcanvas.instruments.sketch.records import MARKS
from vrcanvas.instruments.sketch.scores import Scores
from vrcanvas.instruments.sketch.tools.drafting import Drafting
from vrcanvas.motion.conform import obstacle


class SketchSidebar:
    """Draws the buttons that work on the chosen mark, and the sliders of the tempo."""

    def __init__(
        self,
        workspace: Workspace,
        seat: Seat,
        scores: Scores,
        drafting: Drafting,
        show: Callable[[Dialog], None],
    ) -> None:
        self._workspace, self._project, self._seat = workspace, workspace.project, seat
        self._scores, self._drafting, self._show = scores, drafting, show

    def _choose_bone(self, arrow: int, sight: Sight | None) -> None:
        if sight is None or (still := self._scores.stills.get(self._seat.performer or 0)) is None:
            return
        bones, mark = still.bones, self._workspace.document[MARKS][arrow]
        nearest = sight._replace(flat=False).gaps(bones, mark.points).argsort().tolist()
        labels = {name: bones.label(name) for name in map(bones.name, nearest)}

        def choose(joint: str) -> None:
            if arrow in self._workspace.document[MARKS]:  # another seat may have deleted it
                operations.give_to_bone(self._project, arrow, joint)

        self._show(Picker("Which bone? The nearest are first", labels, mark.joint, choose))

    def _choose_walk(self, path: int) -> None:
        if (still := self._scores.stills.get(self._seat.performer or 0)) is None:
            return
        document = self._workspace.document
        walks = {
            act.name: key
            for key, act in sorted(document[CLIPS].items())
            if not obstacle(still.act.clip, act.clip)
        }
        labels = {"": "None: only the arrows"} | {name: name for name in walks}

        def choose(name: str) -> None:
            if path in document[MARKS]:
                operations.choose_walk(self._project, path, walks.get(name))

        chosen = next((name for name in walks if walks[name] == document[MARKS][path].walk), "")
        self._show(Picker("Which walk?", labels, chosen, choose))

    def draw(self, form: Form, sight: Sight | None) -> str:
        """Five rows. Returns their title."""
        key, performer = self._drafting.chosen or 0, self._seat.performer
        marks, glyphs = self._scores.marks(performer), self._scores.glyphs(performer)
        mark = marks.get(key) if key in glyphs else None
        path = next((other for other in marks if marks[other].kind == "path"), 0)
        form.buttons(
            Button(
                "reading",
                "Reading",
                "Read it another way, as a tap on it does",
                partial(self._drafting.reread, key),
                enabled=bool(mark),
            ),
            Button(
                "flip",
                "Flip",
                "Start the other way. The green head is the one that it goes to first",
                partial(operations.flip_mark, self._project, key),
                enabled=bool(mark and (mark.repeats or mark.kind == "path")),
            ),
            Button(
                "delete-mark",
                "Delete",
                "Delete the chosen sketch",
                partial(operations.delete_marks, self._project, [key]),
                enabled=bool(mark),
            ),
        )
        form.buttons(
            Button(
                "bone",
                "Bone…",
                "Give this arrow to another bone",
                partial(self._choose_bone, key, sight),
                enabled=bool(mark and mark.kind in ARROWS),
            ),
            Button(
                "walk",
                "Walk…",
                "Match a palette walk to the path",
                partial(self._choose_walk, path),
                on=bool(path and marks[path].walk),
                enabled=bool(path),
            ),
        )
        for parameter in SKETCHING:
            form.number(parameter)
        return glyphs[key].meaning if mark else "Sketch on the still copy"
