"""Renaming a line of a list where it is."""

from collections.abc import Hashable

from imgui_bundle import imgui

from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.panels import Rect

FIELD = "new-name"


class Renaming:
    """Which line of a list has a text field in the place of its name."""

    def __init__(self) -> None:
        self.key: Hashable = None
        self._text, self._is_new = "", False

    def begin(self, key: Hashable, name: str) -> None:
        self.key, self._text, self._is_new = key, name, True

    def draw(self, ui: Ui, height: float, indent: float) -> str | None:
        """A line of this height, with the field in it. Returns the name once it is finished."""
        start = imgui.get_cursor_screen_pos()
        line = Rect(start.x, start.y, ui.width, height)
        imgui.set_cursor_screen_pos((line.x + indent, line.centre[1] - ui.metrics.row / 2))
        # The press that asked for it would take the keyboard away again.
        takes_keyboard = self._is_new and not ui.pointer.down
        typed = ui.field(FIELD, self._text, hint="Type its new name", focus=takes_keyboard)
        self._text, self._is_new = typed.text, self._is_new and not takes_keyboard
        imgui.set_cursor_screen_pos(start)
        imgui.dummy((line.width, height))
        if not typed.is_left:
            return None
        self.key = None
        return None if imgui.is_key_pressed(imgui.Key.escape) else typed.text.strip()
