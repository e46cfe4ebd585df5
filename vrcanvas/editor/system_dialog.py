"""What the studio shows while one of the system's file dialogs is open."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui

DialogKind = Literal["file", "files", "folder", "save"]


class FileRequest(NamedTuple):
    """What the system is to ask the user for."""

    kind: DialogKind
    title: str
    start: Path  # the folder to begin in; or for "save", the file to suggest
    suffixes: tuple[str, ...]


class SystemDialogPage(Dialog):
    """Stands for the system's dialog, which is open for just as long as this page shows.

    The studio opens nothing itself. A live one's `Desktop` sees the page, and answers it with a
    `FilesChosen` event, which is all that a replay needs.
    """

    icon, size = "window-restore", (34, 2)

    def __init__(
        self,
        request: FileRequest,
        then: Callable[[list[Path]], None],
        browse: Callable[[], None],
        others: Sequence[Button] = (),
    ) -> None:
        """`then` is given no paths if it is cancelled. `browse` turns to our own chooser."""
        self.request, self.title = request, request.title
        self._then, self._browse, self._others = then, browse, others

    def answer(self, paths: list[Path]) -> None:
        self.closed = True
        self._then(paths)

    def close(self) -> None:
        self.answer([])

    def _browse_here(self) -> None:
        self.closed = True
        self._browse()

    def draw(self, ui: Ui) -> None:
        ui.say("Choose in the system's window.")
        ui.note("Choose in the window that has opened. If you cannot see one, browse here.")

    def buttons(self) -> Sequence[Button]:
        hint = "Use the studio's own file browser this time"
        return [
            *self._others,
            Button("browse", "Browse here", hint, self._browse_here, icon="folder-open"),
            Button("cancel", "Cancel", "Close this page, and choose nothing", self.close),
        ]
