"""A page on which one cue is edited."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from vrcanvas.controls.parameters import Parameter, Scope
from vrcanvas.editor import old_dialog as dialog
from vrcanvas.editor.old_dialog import LAST_ROW, RIGHT_EDGE, Layered
from vrcanvas.editor.old_form import Button, Form
from vrcanvas.editor.old_panels import GAP, MARGIN
from vrcanvas.editor.old_widgets import Row, Ui, shortened
from vrcanvas.editor.show.new_actions import NewCueActions
from vrcanvas.editor.text_page import TextPage
from vrcanvas.engine.engine import Engine
from vrcanvas.errors import UserError
from vrcanvas.formats.sound import Sound
from vrcanvas.show import operations
from vrcanvas.show.capture import StageCapture
from vrcanvas.show.cue import (
    FOLLOWS,
    LONGEST,
    Cue,
    CueAction,
)
from vrcanvas.show.records import CUES
from vrcanvas.show.wording import Wording

LINES = 6
_FOLLOWS = {
    "": ("Next: by GO", "The next cue waits for a GO"),
    "start": ("Next: at start", "The next cue follows as this one starts"),
    "end": ("Next: at end", "The next follows this one's fade, clips, sounds and overdub"),
}


class CuePage(Layered):
    """A page for editing one cue's number, name, timing and what it does."""

    def __init__(
        self, engine: Engine, wording: Wording, capture: StageCapture, folder: Path, key: int
    ) -> None:
        """A sound's file is looked for in `folder`."""
        self._workspace, self._project = engine.workspace, engine.workspace.project
        self._wording, self._capture = wording, capture
        self._key, self._page = key, 0
        self._new = NewCueActions(engine, capture, folder, self)

    @property
    def plays_on(self) -> bool:
        return False

    @property
    def _cue(self) -> Cue:
        return self._workspace.document[CUES][self._key]

    def _edit(self, **fields: Any) -> None:
        operations.edit_cue(self._project, self._key, **fields)

    def add(self, action: CueAction) -> None:
        self._add_by(operations.add_action, action)

    def add_new_sound(self, audio: Sound, how: str) -> None:
        self._add_by(operations.add_new_sound, audio, how)

    def _add_by(self, operation: Callable[..., None], *arguments: object) -> None:
        """And turn to the new action. The cue may have been undone while a question was open."""
        if self._key in self._workspace.document[CUES]:
            operation(self._project, self._key, *arguments)
            self._page = (len(self._cue.actions) - 1) // LINES

    def ask(self, title: str, text: str, then: Callable[[str], object]) -> None:
        """What cannot be used is explained, and stays there to be mended."""

        def typed(text: str) -> None:
            try:
                then(text)
            except UserError as error:
                self._workspace.tell(f"{str(error)[:1].upper()}{str(error)[1:]}.", True)
                self.ask(title, text, then)

        self.inner = TextPage(title, text, typed)

    def ask_seconds(self, name: str, seconds: float, then: Callable[[float], object]) -> None:
        span = Parameter(name, name, Scope.EDIT, (0, LONGEST, 0))

        def typed(text: str) -> None:
            then(float(span.parse(text.rstrip("sS ") or "0", name)))

        self.ask(f"{name}, in seconds", f"{seconds:g}" if seconds else "", typed)

    def _renumber(self, text: str) -> None:
        operations.renumber_cue(self._project, self._key, text)

    def _recapture(self) -> None:
        operations.recapture_cue(self._project, self._key, self._capture.everything())

    def _delete(self) -> None:
        operations.delete_cue(self._project, self._key)

    def _duplicate(self) -> None:
        try:
            self._key = operations.copy_cue(self._project, self._key)
        except UserError as error:
            self._workspace.tell(str(error), True)

    def _time(self, field: str, label: str, hint: str) -> Button:
        seconds = getattr(self._cue, field)
        ask = partial(self.ask_seconds, label, seconds, lambda new: self._edit(**{field: new}))
        enabled = field != "after" or bool(self._cue.follow)
        return Button(field, f"{label} {seconds:g} s", hint, ask, enabled=enabled)

    def draw(self, ui: Ui, scroll: float) -> None:
        if self._key not in self._workspace.document[CUES]:
            self.closed = True
        if self.closed or self.draw_inner(ui, scroll):
            return
        cue, top = self._cue, dialog.row(0)
        if ui.button("number", top.take(170), f"Cue {cue.number}", "Its place in the list"):
            self.ask("Its number, such as 12 or 12.5", cue.number, self._renumber)
        name = shortened(cue.name, 52) or "Name it…"
        if ui.button("name", top.until(RIGHT_EDGE - 280 - GAP), name):
            self.ask("Its name", cue.name, lambda text: self._edit(name=text))
        pages = max(math.ceil(len(cue.actions) / LINES), 1)
        self._page = ui.pager("actions", top, 280, min(self._page, pages - 1), pages)
        form = Form(self._workspace, ui, [dialog.row(i).until(RIGHT_EDGE) for i in (1, 8, 9)])
        following = FOLLOWS[(FOLLOWS.index(cue.follow) + 1) % len(FOLLOWS)]
        form.buttons(
            self._time("wait", "Wait", "From its GO until it starts"),
            self._time("fade", "Fade", "Of its numbers, its backdrop and its looping sounds"),
            Button("follow", *_FOLLOWS[cue.follow], partial(self._edit, follow=following)),
            self._time("after", "Then", "More time before the next follows"),
        )
        for line, action in enumerate(cue.actions[self._page * LINES :][:LINES]):
            row, index = dialog.row(2 + line), self._page * LINES + line
            text = shortened(self._wording.of_action(action), 90)
            ui.show("label", row.until(RIGHT_EDGE - 110 - GAP), text)
            if ui.button(f"remove:{index}", row.take(110), "Remove"):
                operations.remove_action(self._project, self._key, index)
        self._new.draw(form)
        Form(self._workspace, ui, [Row(MARGIN, LAST_ROW).until(RIGHT_EDGE)]).buttons(
            Button("delete-cue", "Delete cue", "Undo brings it back", self._delete),
            Button("duplicate", "Duplicate", "Put a copy after it", self._duplicate),
            Button(
                "armed",
                "Armed",
                "If not, it keeps its times but does nothing",
                partial(self._edit, armed=not cue.armed),
                cue.armed,
            ),
            Button("recapture", "Capture again", "From the stage as it stands", self._recapture),
            Button("done", "Done", "", partial(setattr, self, "closed", True), on=True),
        )
        ui.say("A cue does everything in its list at once. Add to it with the buttons below.")
