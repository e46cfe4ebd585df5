"""A page that asks for one line of text, until the answer can be used."""

from collections.abc import Callable

from vrcanvas.editor.text_page import TextPage
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.errors import UserError


def sentence(error: UserError) -> str:
    words = str(error).rstrip(".")
    return f"{words[:1].upper()}{words[1:]}."


class Question(TextPage):
    """What `then` refuses is explained, and stays there to be mended."""

    size = (32, 3)

    def __init__(self, title: str, about: str, text: str, then: Callable[[str], object]) -> None:
        super().__init__(title, text, self._answer)
        self._about, self._use, self._problem = about, then, ""

    def _answer(self, text: str) -> None:
        try:
            self._use(text)
        except UserError as error:
            self._problem, self.closed, self._is_new = sentence(error), False, True

    def draw(self, ui: Ui) -> None:
        super().draw(ui)
        if self._problem:
            ui.warning(self._problem)
        else:
            ui.note(self._about)
