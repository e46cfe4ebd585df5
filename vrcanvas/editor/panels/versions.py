"""The Versions panel: the project as it was earlier, and the way back to that."""

from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from vrcanvas.document import versions
from vrcanvas.editor.messages import RestoreVersion
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.workspace import Workspace

NONE_YET = (
    "No earlier versions yet. One is kept before each deletion, and at each pause in editing."
)
UNREADABLE = "The earlier versions could not be read. The Activity panel says why."


class _Line(NamedTuple):
    number: int
    when: str
    holdings: str
    sequel: str  # what happened next, if that lost anything

    @property
    def name(self) -> str:
        return f"version:{self.number}"


def read_lines(project: Path | None = None) -> list[_Line]:
    """A job. Newest first; a studio that saves nothing has no project, and so no versions."""
    kept = versions.of_project(project) if project else []
    return [
        _Line(version.number, version.when, version.holdings or "Empty", version.sequel)
        for version in reversed(kept)
    ]


class VersionsPanel:
    """Lists the open project's earlier versions, and restores the one that is chosen."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lines: list[_Line] | None = None  # until they are first read
        self._chosen: _Line | None = None
        self._read_at: int | None = None  # the revision of the versions
        self._is_reading = self._has_failed = False

    def _read(self) -> None:
        def read(lines: list[list[Any]] | None = None) -> None:
            self._is_reading, self._has_failed = False, lines is None
            self._lines = [_Line(*line) for line in lines or ()]
            chosen = self._chosen and self._chosen.number
            self._chosen = next((line for line in self._lines if line.number == chosen), None)

        workspace = self._workspace
        self._is_reading, self._read_at = True, workspace.versions_revision
        workspace.start(read_lines, then=read, otherwise=read, observes=True, on_project=True)

    def _restoring(self, line: _Line | None) -> Button:
        def restore() -> None:
            assert line
            self._workspace.effects.append(RestoreVersion(line.number))

        hint = "Go back to this version. The project as it is now is kept as another"
        return Button(
            "restore",
            f"Restore version {line.number}" if line else "Restore",
            hint if line else "Choose a version first",
            restore,
            enabled=line is not None,
            icon="clock-rotate-left",
            kind="primary" if line else "button",
        )

    def _menu_of(self, line: _Line) -> list[Button]:
        return [self._restoring(line)]

    def draw(self, ui: Ui) -> None:
        if self._read_at != self._workspace.versions_revision and not self._is_reading:
            self._read()
        if self._lines is None:
            ui.empty("clock-rotate-left", "Reading the earlier versions…")
        elif self._has_failed:
            ui.empty("triangle-exclamation", UNREADABLE)
            ui.buttons(Button("reread", "Try again", "Read the versions again", self._read))
        elif not self._lines:
            ui.empty("clock-rotate-left", NONE_YET)
        else:
            self._draw_list(ui, self._lines)

    def _draw_list(self, ui: Ui, lines: list[_Line]) -> None:
        count = f"{len(lines)} version{'' if len(lines) == 1 else 's'}"
        ui.title(self._workspace.name or "Untitled", "clock-rotate-left", count)
        with ui.scrolling("versions", -ui.rows_height(1)):
            for line in ui.lines(lines, lambda line: line.name, ui.row_height(2)):
                self._draw_line(ui, line)
        ui.buttons(self._restoring(self._chosen))

    def _draw_line(self, ui: Ui, line: _Line) -> None:
        summary = "; ".join(filter(None, (line.holdings, line.sequel)))
        if ui.row(
            line.name,
            f"Version {line.number} · {line.when}",
            summary,
            icon="trash-can-arrow-up" if line.sequel else "clock",
            below=summary,
            on=line == self._chosen,
        ):
            self._chosen = line
        ui.context_menu(line.name, partial(self._menu_of, line))
