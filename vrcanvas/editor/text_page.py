"""A page that asks for one line of text."""

from collections.abc import Callable, Sequence

from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui


class TextPage(Dialog):
    """A page on which the user types one line of text."""

    icon, size = "pen", (30, 1)

    def __init__(self, title: str, text: str, then: Callable[[str], object]) -> None:
        self.title, self._text, self._then = title, text, then
        self._is_new = True

    def _accept(self) -> None:
        self.close()
        self._then(self._text.strip())

    def key(self, name: str) -> None:
        super().key(name)
        if name == "enter":
            self._accept()

    def draw(self, ui: Ui) -> None:
        ui.say("Type on the keys here, or on a real keyboard." if ui.seat.in_air else "")
        self._text, is_entered, _ = ui.field("field", self._text, "Type here", focus=self._is_new)
        self._is_new = False
        if is_entered:
            self._accept()

    def buttons(self) -> Sequence[Button]:
        return [
            Button("cancel", "Cancel", "Leave it as it was", self.close),
            Button("accept", "Done", "Keep what you have typed", self._accept, kind="primary"),
        ]
