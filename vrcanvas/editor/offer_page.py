"""The offer to carry on with untitled or rescued work."""

from collections.abc import Sequence
from pathlib import Path

from vrcanvas.document import untitled
from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.messages import OpenProject
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.workspace import Workspace
from vrcanvas.jobs import Lane

MOST_ROWS = 12
_SURE = "Discard for good?"


class OfferPage(Dialog):
    """The page that lists untitled or rescued work, to resume or to discard."""

    title, icon = "Carry on with earlier work?", "clock-rotate-left"

    def __init__(self, workspace: Workspace, leftovers: list[tuple[str, str]]) -> None:
        self._workspace, self._leftovers = workspace, list(leftovers)
        self._doomed: int | None = None  # the one whose Discard has been pressed once
        self.size = (46, min(1.2 * len(leftovers) + 1.2, MOST_ROWS))

    def key(self, name: str) -> None:
        super().key(name)
        if name == "enter":
            self._resume(0)

    def _resume(self, index: int) -> None:
        self._workspace.effects.append(OpenProject(Path(self._leftovers[index][0])))
        self.close()

    def _discard(self, index: int) -> None:
        if self._doomed != index:
            self._doomed = index
            return
        path, summary = self._leftovers.pop(index)
        self._doomed, self.closed = None, not self._leftovers
        self._workspace.start(
            untitled.discard,
            Path(path),
            then=lambda _: self._workspace.tell(f"Discarded: {summary}."),
            writes=True,
            lane=Lane.QUICK,
        )

    def draw(self, ui: Ui) -> None:
        ui.say("Resume one, or leave them for another time.")
        ui.note("Each is kept until you save it under a name or discard it.")
        widths = (1, ui.width_for(_SURE, "trash"), ui.width_for("Resume", "play"))
        with ui.table("leftovers", widths, striped=True):
            for index, (_, summary) in enumerate(list(self._leftovers)):
                self._draw_leftover(ui, index, summary)

    def _draw_leftover(self, ui: Ui, index: int, summary: str) -> None:
        is_doomed = self._doomed == index
        ui.cell()
        ui.label(summary, colour=theme.QUIET if is_doomed else theme.TEXT)
        ui.cell()
        label, hint = _SURE if is_doomed else "Discard", "Delete this work. It cannot be undone"
        name, width = f"discard:{index}", ui.width
        if ui.button(name, label, hint, icon="trash", on=is_doomed, kind="danger", width=width):
            self._discard(index)
        ui.cell()
        kind = "button" if index else "primary"
        if ui.button(f"resume:{index}", "Resume", f"Open {summary}", icon="play", kind=kind):
            self._resume(index)

    def buttons(self) -> Sequence[Button]:
        return [Button("not-now", "Not now", "It will be offered again next time", self.close)]
