"""The offer to carry on with untitled or rescued work."""

from pathlib import Path

from vrcanvas.document import untitled
from vrcanvas.editor import old_dialog as dialog
from vrcanvas.editor.messages import OpenProject
from vrcanvas.editor.old_dialog import LAST_ROW, RIGHT_EDGE, Dialog
from vrcanvas.editor.old_panels import BUTTON, GAP
from vrcanvas.editor.old_widgets import Ui
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.workspace import Workspace
from vrcanvas.jobs import Lane

SHOWN = 7


class OfferPage(Dialog):
    """The page that lists untitled or rescued work, to resume or to discard."""

    def __init__(self, workspace: Workspace, leftovers: list[tuple[str, str]]) -> None:
        self._workspace, self._leftovers = workspace, list(leftovers)
        self._doomed: str | None = None

    def key(self, name: str) -> None:
        super().key(name)
        if name == "enter":
            self._resume(self._leftovers[0][0])

    def _resume(self, path: str) -> None:
        self._workspace.effects.append(OpenProject(Path(path)))
        self.closed = True

    def draw(self, ui: Ui, scroll: float) -> None:
        ui.seat.hint = "Each is kept until you save it under a name or discard it."
        ui.show("title", dialog.row(0).until(RIGHT_EDGE), "Carry on with earlier work?")
        for index, (path, summary) in enumerate(self._leftovers[:SHOWN]):
            row = dialog.row(index + 1)
            ui.show("label", row.until(RIGHT_EDGE - 440 - 2 * GAP), summary)
            label = "Discard for good?" if self._doomed == path else "Discard"
            if ui.button(f"discard:{index}", row.take(220), label):
                if self._doomed == path:
                    self._workspace.start(
                        untitled.discard, Path(path), writes=True, lane=Lane.QUICK
                    )
                    self._leftovers.pop(index)
                    self.closed = not self._leftovers
                self._doomed = path
            if ui.button(f"resume:{index}", row.take(220), "Resume", kind="action"):
                self._resume(path)
        rect = Rect(RIGHT_EDGE - 220, LAST_ROW, 220, BUTTON)
        if ui.button("not-now", rect, "Not now", "It will be offered again next time"):
            self.closed = True
