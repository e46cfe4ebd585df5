"""What can be done to a sketch, from its panels, its context menu, the Tools menu or the search."""

from collections.abc import Callable

from vrcanvas.editor.actions import Action
from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.sketch import operations
from vrcanvas.instruments.sketch.marks import ARROWS, Mark
from vrcanvas.instruments.sketch.meaning import Sight
from vrcanvas.instruments.sketch.records import MARKS
from vrcanvas.instruments.sketch.scores import Scores
from vrcanvas.instruments.sketch.tools.drafting import Drafting
from vrcanvas.motion.conform import obstacle


class SketchCommands:
    """Makes the commands that work on one seat's marks."""

    def __init__(
        self,
        workspace: Workspace,
        seat: Seat,
        scores: Scores,
        drafting: Drafting,
        show: Callable[[Dialog], None],
        sight: Callable[[], Sight | None],
    ) -> None:
        self._workspace, self._project, self._seat = workspace, workspace.project, seat
        self._scores, self._drafting, self._show, self._sight = scores, drafting, show, sight

    def all(self) -> dict[str, Action]:
        """Those for one mark work on the chosen one."""
        return self._for_one(lambda: self._drafting.chosen or 0) | {
            "walk": Action(
                "Walk…",
                "Match a walk from the library to the path",
                lambda: self._choose_walk(self._path),
                enabled=lambda: self._path,
                on=lambda: (path := self._mark(self._path)) and path.walk,
                icon="person-walking",
            ),
            "clear-sketch": Action(
                "Clear all",
                "Delete all of this performer's sketches",
                self._clear,
                enabled=lambda: self._scores.glyphs(self._seat.performer),
                icon="broom",
                kind="danger",
            ),
        }

    def menu_of(self, key: int) -> list[Button | None]:
        return [each.as_button(name, each.do) for name, each in self._for_one(lambda: key).items()]

    def _mark(self, key: int) -> Mark | None:
        is_shown = key in self._scores.glyphs(self._seat.performer)
        return self._workspace.document[MARKS].get(key) if is_shown else None

    @property
    def _path(self) -> int:
        keys = self._scores.glyphs(self._seat.performer)
        return next((key for key in keys if (mark := self._mark(key)) and mark.kind == "path"), 0)

    def _for_one(self, key: Callable[[], int]) -> dict[str, Action]:
        def mark() -> Mark | None:
            return self._mark(key())

        return {
            "reading": Action(
                "Next reading",
                "Read it another way, as a tap on it does",
                lambda: self._drafting.reread(key()),
                enabled=mark,
                icon="arrows-rotate",
            ),
            "flip": Action(
                "Flip",
                "Start the other way. The green head is the one that it goes to first",
                lambda: operations.flip_mark(self._project, key()),
                enabled=lambda: (one := mark()) and (one.repeats or one.kind == "path"),
                icon="right-left",
            ),
            "bone": Action(
                "Bone…",
                "Give this arrow to another bone",
                lambda: self._choose_bone(key()),
                enabled=lambda: (one := mark()) and one.kind in ARROWS,
                icon="bone",
            ),
            "delete-mark": Action(
                "Delete sketch",
                "Delete this sketch",
                lambda: self._drafting.delete([key()]),
                enabled=mark,
                icon="trash",
                kind="danger",
            ),
        }

    def _clear(self) -> None:
        self._drafting.delete(list(self._scores.marks(self._seat.performer)), "clear a sketch")

    def _choose_bone(self, arrow: int) -> None:
        sight = self._sight()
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
