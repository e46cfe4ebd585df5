"""The page of a marionette's strings and feel. The stage goes on being played beside it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from vrcanvas.editor.chooser import FORBIDDEN, FileChooser, SaveChooser
from vrcanvas.editor.filing import Filing
from vrcanvas.editor.tracks.setup_page import SetupPage
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.shots.records import LANES
from vrcanvas.engine.workspace import Workspace
from vrcanvas.formats import stringings
from vrcanvas.instruments.marionette import stringing
from vrcanvas.instruments.marionette.operations import Restringing
from vrcanvas.instruments.marionette.source import Marionettes
from vrcanvas.instruments.marionette.tools import forms
from vrcanvas.instruments.marionette.tools.handling import Handling
from vrcanvas.jobs import Lane


class StringsPage(SetupPage):
    """A page for editing a marionette's strings and how it moves."""

    icon = "grip-lines-vertical"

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
        super().__init__(workspace, track)
        self.title = f"Strings of {workspace.document[LANES][track].name}"
        self._source, self._filing, self._handling, self._rest = source, filing, handling, rest
        self._edits = Restringing(workspace, track)
        self._revealed: str | None = None  # the string that was last scrolled to

    def draw_list(self, ui: Ui) -> None:
        handling, strings, reveal = self._handling, self._edits.strings, None
        is_armed = self._track in self._source.armed
        ui.say(handling.advice if is_armed else "Arm the track to see the marionette.")
        forms.draw_tools(ui, handling)
        if handling.chosen != self._revealed and (chosen := self._edits.named(handling.chosen)):
            self._revealed, reveal = chosen.name, strings.index(chosen)
        with ui.scrolling("strings"):
            for string in ui.lines(strings, lambda each: f"string:{each.name}", reveal=reveal):
                name, detail = string.name, f"{string.length:.2f} m"
                detail = f"pinned · {detail}" if string.pin else detail
                if ui.row(f"string:{name}", name, detail=detail, on=name == handling.chosen):
                    handling.chosen = self._revealed = name

    def draw_details(self, ui: Ui) -> None:
        if string := self._edits.named(self._handling.chosen):
            forms.draw_string(ui, self._edits, string)
        else:
            ui.heading("No string is chosen")
            ui.note("Choose one in the list, or on the stage.")
        ui.heading("The whole marionette")
        rest = Button("rest", "Rest", "Ease it back to hanging", self._rest, icon="person")
        restring = Button("restring", "Usual strings", "String it afresh", self._edits.restore)
        ui.buttons(
            rest._replace(enabled=self._track in self._source.armed),
            restring._replace(icon="rotate-left", kind="danger"),
        )
        forms.draw_feel(ui, self._workspace)

    def buttons(self) -> Sequence[Button]:
        return [
            Button("load-strings", "Load…", "Use a stringing that was saved", self._load),
            Button("save-strings", "Save…", "Keep this stringing as a file", self._save),
            Button("done", "Done", "Back to the tracks", self.close, kind="primary"),
        ]

    def _save(self) -> None:
        workspace = self._workspace

        def write(path: Path) -> None:
            strings = stringing.to_list(self._edits.strings)
            told = partial(workspace.tell, f"Saved the stringing as {path}")
            workspace.start(
                stringings.write, strings, path, then=lambda _: told(), writes=True, lane=Lane.QUICK
            )

        name = (
            FORBIDDEN.sub("_", workspace.document[LANES][self._track].name) + stringings.EXTENSION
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
