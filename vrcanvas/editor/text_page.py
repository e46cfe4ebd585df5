"""A page that asks for one line of text."""

from collections.abc import Callable

from vrcanvas.editor import dialog, keyboard
from vrcanvas.editor.dialog import LAST_ROW, RIGHT_EDGE, Dialog
from vrcanvas.editor.widgets import Row, Ui
from vrcanvas.engine.panels import BUTTON, MARGIN, Rect
from vrcanvas.engine.workspace import Workspace


class TextPage(Dialog):
    """A page on which the user types one line of text."""

    def __init__(
        self, workspace: Workspace, title: str, text: str, then: Callable[[str], None]
    ) -> None:
        self._workspace, self._title, self._then = workspace, title, then
        self.field = keyboard.TextField(text)

    def _accept(self) -> None:
        self.closed = True
        self._then(self.field.text.strip())

    def key(self, name: str) -> None:
        super().key(name)
        self.field.key(name)
        if name == "enter":
            self._accept()

    def type(self, text: str) -> None:
        self.field.type(text)

    def draw(self, ui: Ui, scroll: float) -> None:
        ui.seat.hint = "Type on the keys here or on a real keyboard."
        ui.show("title", dialog.row(0).until(RIGHT_EDGE), self._title)
        self.field.draw(ui, dialog.row(2).until(RIGHT_EDGE), "Type here")
        self.field.draw_keys(ui, MARGIN, dialog.row(4).y, RIGHT_EDGE - MARGIN)
        if ui.button("cancel", Row(MARGIN, LAST_ROW).take(130), "Cancel"):
            self.closed = True
        if ui.button(
            "accept", Rect(RIGHT_EDGE - 220, LAST_ROW, 220, BUTTON), "Done", kind="action"
        ):
            self._accept()
