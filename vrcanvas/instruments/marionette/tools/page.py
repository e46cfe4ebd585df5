"""The page of a marionette's strings and feel. The stage goes on being played beside it."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

from vrcanvas.controls import fingers
from vrcanvas.controls.state import SIDES
from vrcanvas.editor import old_dialog as dialog
from vrcanvas.editor.chooser import FORBIDDEN, FileChooser, SaveChooser
from vrcanvas.editor.filing import Filing
from vrcanvas.editor.old_dialog import LAST_ROW, RIGHT_EDGE, Layered
from vrcanvas.editor.old_form import Button, Form
from vrcanvas.editor.old_panels import BUTTON, GAP, MARGIN
from vrcanvas.editor.old_widgets import Ui
from vrcanvas.editor.picker import Picker
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.records import TRACKS
from vrcanvas.engine.workspace import Workspace
from vrcanvas.formats import stringings
from vrcanvas.instruments.marionette import stringing
from vrcanvas.instruments.marionette.operations import Restringing
from vrcanvas.instruments.marionette.parameters import FEEL, LED
from vrcanvas.instruments.marionette.source import Marionettes
from vrcanvas.instruments.marionette.tools.handling import TOOLS, Handling
from vrcanvas.jobs import Lane

LINES, LIST = 5, 560.0
REEL = 0.01  # metres each time that a held button repeats
FINGERS = {"": "None"} | {
    f"{side}/{finger}": f"{side.title()} {finger}" for side in SIDES for finger in fingers.NAMES
}


class StringsPage(Layered):
    """A page for editing a marionette's strings and how it moves."""

    def __init__(
        self,
        workspace: Workspace,
        source: Marionettes,
        filing: Filing,
        handling: Handling,
        rest: Callable[[], None],
        track: int,
    ) -> None:
        """`rest` eases the marionette back to hanging."""
        self._workspace, self._source, self._filing = workspace, source, filing
        self._handling, self._rest, self._track = handling, rest, track
        self._edits, self._page = Restringing(workspace, track), 0

    def _form(self, ui: Ui, x: float, width: float, rows: range) -> Form:
        return Form(self._workspace, ui, (Rect(x, dialog.row(i).y, width, BUTTON) for i in rows))

    def draw(self, ui: Ui, scroll: float) -> None:
        if self._track not in self._workspace.document[TRACKS]:
            self.closed = True
            return
        if self.draw_inner(ui, scroll):
            return
        handling, strings = self._handling, self._edits.strings
        top, pages = dialog.row(0), max(math.ceil(len(strings) / (2 * LINES)), 1)
        ui.show("title", top.take(LIST - 280 - GAP), "Strings")
        self._page = ui.pager("strings", top, 280, min(self._page, pages - 1), pages)
        for index, string in enumerate(strings[self._page * 2 * LINES :][: 2 * LINES]):
            line, column = divmod(index, 2)
            rect = Rect(
                MARGIN + column * (LIST + GAP) / 2, dialog.row(1 + line).y, (LIST - GAP) / 2, BUTTON
            )
            if ui.button(
                f"string:{string.name}",
                rect,
                f"{string.name} · {string.length:.2f} m",
                on=string.name == handling.chosen,
            ):
                handling.chosen = string.name
        self._draw_chosen(ui)
        left = MARGIN + LIST + 4 * GAP
        ui.show("title", Rect(left, MARGIN, RIGHT_EDGE - left, BUTTON), "On the stage")
        form = self._form(ui, left, RIGHT_EDGE - left, range(1, 9))
        form.options(
            "strings", TOOLS, handling.tool, partial(setattr, handling, "tool"), len(TOOLS)
        )
        for parameter in (*FEEL, LED):
            form.number(parameter)
        live = self._source.armed.get(self._track)
        form.buttons(
            Button(
                "rest",
                "Rest",
                "Ease it back to hanging",
                self._rest,
                enabled=bool(live),
            ),
            Button("usual-feel", "Usual feel", "Put these sliders back", self._usual_feel),
        )
        Form(self._workspace, ui, [Rect(MARGIN, LAST_ROW, RIGHT_EDGE - MARGIN, BUTTON)]).buttons(
            Button("restring", "Usual strings", "String it afresh", self._edits.restore),
            Button("load-strings", "Load…", "Use a stringing that was saved", self._load),
            Button("save-strings", "Save…", "Keep this stringing as a file", self._save),
            Button(
                "done", "Done", "Back to the tracks", partial(setattr, self, "closed", True), True
            ),
        )
        ui.say(f"{TOOLS[handling.tool]}." if live else "Arm the track to see the marionette.")

    def _draw_chosen(self, ui: Ui) -> None:
        edits, string = self._edits, self._edits.named(self._handling.chosen)
        if string is None:
            ui.show("caption", dialog.row(7).take(LIST), "Choose a string, here or on the stage.")
            return
        row, width = dialog.row(7), (LIST + GAP) / 4 - GAP
        for name, label, way in (("reel-in", "Reel in", -1), ("pay-out", "Pay out", 1)):
            if ui.button(
                name, row.take(width), label, "Slowly, for as long as you hold it", repeats=True
            ):
                edits.lengthen(string.name, way * REEL, ui.press)
        for name, label, way in (("shorter", "Jerk up", -1), ("longer", "Drop", 1)):
            if ui.button(name, row.take(width), label, "Change its length at once"):
                edits.jerk(string.name, way)

        def pick() -> None:
            give = partial(edits.give_to_finger, string.name)
            self.inner = Picker("Which finger carries it?", FINGERS, string.finger, give)

        self._form(ui, MARGIN, LIST, range(8, 9)).buttons(
            Button(
                "finger",
                FINGERS.get(string.finger, string.finger) if string.finger else "Finger…",
                "Draw it in by curling a finger of a glove",
                pick,
            ),
            Button(
                "unpin",
                "Unpin",
                "Take its pin out",
                partial(edits.unpin, string.name),
                enabled=bool(string.pin),
            ),
            Button("cut", "Cut", "Take this string off", partial(edits.cut, string.name)),
        )

    def _usual_feel(self) -> None:
        for parameter in (*FEEL, LED):
            self._workspace.set_value(parameter, self._workspace.usual(parameter))

    def _save(self) -> None:
        workspace = self._workspace

        def write(path: Path) -> None:
            strings = stringing.to_list(self._edits.strings)
            told = partial(workspace.tell, f"Saved the stringing as {path}")
            workspace.start(
                stringings.write, strings, path, then=lambda _: told(), writes=True, lane=Lane.QUICK
            )

        name = (
            FORBIDDEN.sub("_", workspace.document[TRACKS][self._track].name) + stringings.EXTENSION
        )
        self.inner = SaveChooser(workspace, "Save", self._filing.write_to / name, write)

    def _load(self) -> None:
        def read(path: Path | None) -> None:
            if path:
                self._workspace.start(
                    stringings.read,
                    path,
                    then=partial(self._edits.adopt, str(path)),
                    observes=True,
                    lane=Lane.QUICK,
                )

        self.inner = FileChooser(
            self._workspace, str(self._filing.write_to), (stringings.EXTENSION,), read
        )
