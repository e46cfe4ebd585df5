"""A line of text, typed on a real keyboard or on one drawn on the panel."""

from vrcanvas.editor.old_panels import BUTTON, GAP, Widget
from vrcanvas.editor.old_widgets import Row, Ui
from vrcanvas.engine.panels import Rect

LONGEST = 240
HEIGHT = 4 * (BUTTON + GAP)
_LAYERS = (
    ("1234567890-_", "qwertyuiop()", "asdfghjkl+./", "zxcvbnm"),
    ("1234567890-_", "QWERTYUIOP()", "ASDFGHJKL+./", "ZXCVBNM"),
    ("áàâäãåæçéèêë", "íìîïñóòôöõøß", "úùûü,&'#=~:\\", "!@[]%$;"),
)


class TextField:
    """While all of it is selected, as at first, typing replaces it."""

    def __init__(self, text: str = "") -> None:
        self.text, self.selected, self.caret = text, bool(text), len(text)
        self._layer = 0

    def type(self, text: str) -> None:
        if text := "".join(character for character in text if character.isprintable()):
            self._replace(self.caret, self.caret, text[: max(LONGEST - len(self.text), 0)])

    def _replace(self, start: int, end: int, text: str) -> None:
        if self.selected:
            start, end = 0, len(self.text)
        self.text = self.text[:start] + text + self.text[end:]
        self.selected, self.caret = False, start + len(text)

    def key(self, name: str) -> None:
        end = len(self.text)
        moves = {"arrow_left": self.caret - 1, "arrow_right": self.caret + 1, "home": 0, "end": end}
        if name == "backspace":
            self._replace(max(self.caret - 1, 0), self.caret, "")
        elif name == "delete":
            self._replace(self.caret, self.caret + 1, "")
        elif name == "ctrl+a":
            self.selected, self.caret = True, end
        elif name in moves:
            self.selected, self.caret = False, min(max(moves[name], 0), end)

    def draw(self, ui: Ui, rect: Rect, placeholder: str) -> bool:
        widget = Widget(
            "field", rect, self.text, "field", "", self.selected, placeholder, self.caret
        )
        if pressed := ui.control(widget):
            self.key("end")
        return pressed

    def draw_keys(self, ui: Ui, x: float, y: float, width: float) -> None:
        size = (width + GAP) / 12 - GAP
        rows = [Row(x, y + line * (BUTTON + GAP)) for line in range(4)]
        last = rows[-1]
        if ui.button("key:shift", last.take(size), "Shift", on=self._layer == 1):
            self._layer = 0 if self._layer == 1 else 1
        for row, characters in zip(rows, _LAYERS[self._layer], strict=True):
            for character in characters:
                if ui.button(f"key:{character}", row.take(size), character):
                    self.type(character)
        if ui.button("key:more", last.take(size), "é#", on=self._layer == 2):
            self._layer = 0 if self._layer == 2 else 2
        if ui.button("key: ", last.take(2 * size + GAP), "Space"):
            self.type(" ")
        if ui.button("key:backspace", last.take(size), "⌫", "Delete a letter", repeats=True):
            self.key("backspace")
