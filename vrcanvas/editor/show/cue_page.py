"""A page on which one cue is edited."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from imgui_bundle import imgui

from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.show.cue_editing import CueEditing
from vrcanvas.editor.show.cue_words import CueLine, CueWords
from vrcanvas.editor.show.new_actions import NewCueActions
from vrcanvas.editor.show.question import sentence
from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.engine import Engine
from vrcanvas.errors import UserError
from vrcanvas.formats.sound import Sound
from vrcanvas.show import operations
from vrcanvas.show.capture import StageCapture
from vrcanvas.show.cue import LONGEST, Cue, CueAction
from vrcanvas.show.records import CUES

_FOLLOWS = {"": "Waits for GO", "start": "Follows its start", "end": "Follows its end"}
_FOLLOW_HINT = "A cue ends with the longest of its fade, its overdub and whatever it plays once"
_ARMED_HINT = "If not, it keeps its times but does nothing"


def _caption(ui: Ui, text: str) -> None:
    """Over a field, in a table's next cell."""
    ui.cell()
    Painter().text(ui.reserve(height=ui.metrics.font), text, theme.QUIET)


class CuePage(Dialog):
    """A page for editing one cue's number, name, timing and what it does."""

    icon, size = "list-ol", (42, 14)

    def __init__(
        self,
        engine: Engine,
        words: CueWords,
        editing: CueEditing,
        capture: StageCapture,
        folder: Path,
        key: int,
    ) -> None:
        """A sound's file is looked for in `folder`."""
        self._workspace, self._project = engine.workspace, engine.workspace.project
        self._words, self._editing, self._key = words, editing, key
        self._new = NewCueActions(engine, capture, folder, self)
        self._has_new_line = False
        self.title = f"Cue {self._cue.title}"

    @property
    def _cue(self) -> Cue:
        return self._workspace.document[CUES][self._key]

    @property
    def _is_gone(self) -> bool:
        """A mapping may undo the cue while its page, or a question, is open."""
        return self._key not in self._workspace.document[CUES]

    def _edit(self, **fields: Any) -> None:
        operations.edit_cue(self._project, self._key, **fields)

    def add(self, action: CueAction) -> None:
        self._add_by(operations.add_action, action)

    def add_new_sound(self, audio: Sound, how: str) -> None:
        self._add_by(operations.add_new_sound, audio, how)

    def _add_by(self, operation: Callable[..., None], *arguments: object) -> None:
        if not self._is_gone:
            operation(self._project, self._key, *arguments)
            self._has_new_line = True

    def draw(self, ui: Ui) -> None:
        if self._is_gone:
            self.close()
            return
        ui.say("A cue does everything in its list at once. The buttons under Add put more in it.")
        self._draw_names(ui)
        self._draw_timing(ui)
        self.title = f"Cue {self._cue.title}"
        ui.heading("What it does, all at once")
        below = ui.rows_height(2) + 1.4 * ui.metrics.font + 2 * ui.metrics.gap
        with ui.scrolling("lines", max(ui.height - below, ui.metrics.row)):
            self._draw_lines(ui)
        ui.heading("Add")
        self._new.draw(ui)

    def _draw_names(self, ui: Ui) -> None:
        cue, font = self._cue, ui.metrics.font
        ui.label("Number", fonts.width_of("Number"), theme.QUIET)
        ui.beside()
        hint = "Its place in the list, such as 12 or 12.5"
        if (number := ui.entry("number", cue.number, hint=hint, width=4.5 * font)) is not None:
            try:
                operations.renumber_cue(self._project, self._key, number)
            except UserError as error:
                self._workspace.tell(sentence(error), True)
        ui.beside()
        width = max(ui.width - 6 * font, font)
        if (name := ui.entry("name", cue.name, "Name", width=width)) is not None:
            self._edit(name=name.strip())
        ui.beside(font / 2)
        if ui.switch("armed", "Armed", cue.armed, _ARMED_HINT):
            self._editing.toggle_armed(self._key)

    def _draw_timing(self, ui: Ui) -> None:
        with ui.table("timing", (0.6, 0.6, 1, 0.6)):
            self._draw_time(ui, "wait", "Wait after GO")
            self._draw_time(ui, "fade", "Fade")
            _caption(ui, "The next cue")
            follow = ui.choice("follow", "", _FOLLOWS, self._cue.follow, _FOLLOW_HINT)
            if follow not in (None, self._cue.follow):
                self._edit(follow=follow)
            with ui.disabled(not self._cue.follow):
                self._draw_time(ui, "after", "Later by")

    def _draw_time(self, ui: Ui, field: str, label: str) -> None:
        _caption(ui, label)
        seconds = getattr(self._cue, field)
        typed = ui.number(field, label, seconds, (0, LONGEST, 0.1), "s", text=f"{seconds:g} s")
        if typed not in (None, seconds):
            self._edit(**{field: typed})

    def _draw_lines(self, ui: Ui) -> None:
        self._words.refresh()
        font, row = ui.metrics[:2]
        if not (lines := self._words.of(self._cue).lines):
            ui.note("Nothing yet. Add to it below.")
            return
        with ui.table("lines", (2 * font, 1, row), striped=True):
            for index, line in enumerate(lines):
                line.draw(ui, (row - font) / 2)
                ui.cell()
                remove = partial(self._remove, index, line)
                hint = "Remove this line"
                ui.show(Button(f"remove:{index}", "", hint, remove, icon="trash", kind="danger"))
        if self._has_new_line:
            self._has_new_line = False
            imgui.set_scroll_here_y(1.0)

    def _remove(self, index: int, line: CueLine) -> None:
        operations.remove_action(self._project, self._key, index)
        number = self._cue.number
        self._workspace.tell(f"Removed “{line.text}” from cue {number}. Undo brings it back.")

    def _duplicate(self) -> None:
        self._key = self._editing.duplicate(self._key)

    def _delete(self) -> None:
        self._editing.delete(self._key)
        self.close()

    def buttons(self) -> Sequence[Button]:
        if self._is_gone:
            return super().buttons()
        recapture = partial(self._editing.recapture, self._key)
        return [
            Button(
                "delete-cue",
                "Delete cue",
                "Undo brings it back",
                self._delete,
                icon="trash",
                kind="danger",
            ),
            Button("duplicate", "Duplicate", "Put a copy after it", self._duplicate, icon="clone"),
            Button(
                "recapture",
                "Capture again",
                "From the stage as it stands",
                recapture,
                icon="camera",
            ),
            *super().buttons(),
        ]
