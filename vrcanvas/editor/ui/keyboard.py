"""The keys that a hand in the air types on.

Dear ImGui is not told of a press on them, as it would take the keyboard away from the field.
"""

from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.workspace import Workspace

ACROSS, DOWN = 12, 5  # keys
REPEAT_AFTER, REPEAT_EVERY = 0.45, 0.07  # seconds
_PLAIN, _SHIFTED, _MORE = range(3)
_LAYERS = (
    ("1234567890-_", "qwertyuiop()", "asdfghjkl+./", "zxcvbnm,:%°"),
    ("1234567890-_", "QWERTYUIOP()", "ASDFGHJKL+./", "ZXCVBNM,:%°"),
    ("áàâäãåæçéèêë", "íìîïñóòôöõøß", "úùûü\"&'#=~*\\", "!@[]?$;|<>^"),
)
# Each key's name, its icon or else its label, and how many keys wide it is.
_BACKSPACE = ("backspace", "delete-left", "", 1)
_LAST_ROW = (
    ("escape", "", "Cancel", 2),
    ("shift", "arrow-up", "", 1),
    ("more", "", "é#", 1),
    (" ", "", "Space", 4),
    ("arrow_left", "caret-left", "", 1),
    ("arrow_right", "caret-right", "", 1),
    ("enter", "", "Enter", 2),
)


class Keyboard:
    """Paints the keys, and types what is pressed into the field that is being edited."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._layer = workspace, _PLAIN
        self._held: str | None = None
        self._hovered: str | None = None
        self._repeat_at = 0.0

    def draw(self, ui: Ui) -> None:
        pitch, gap, was_hovered = (
            (ui.width + ui.metrics.gap) / ACROSS,
            ui.metrics.gap,
            self._hovered,
        )
        rows = [[(letter, "", letter, 1) for letter in row] for row in _LAYERS[self._layer]]
        rows[-1].append(_BACKSPACE)
        self._hovered = None
        for keys in (*rows, _LAST_ROW):
            x, y, _, height = ui.reserve()
            for name, icon, label, count in keys:
                self._key(ui, Rect(x, y, count * pitch - gap, height), name, icon, label)
                x += count * pitch
        if self._hovered not in (None, was_hovered):
            ui.seat.buzz(ui.pointer.side, 0.1)
        if not ui.pointer.down:
            self._held = None

    def _key(self, ui: Ui, rect: Rect, name: str, icon: str, label: str) -> None:
        pointer, painter, now, slack = (
            ui.pointer,
            Painter(),
            self._workspace.time,
            ui.metrics.gap / 2,
        )
        is_on = {"shift": _SHIFTED, "more": _MORE}.get(name) == self._layer
        is_hovered = self._held in (None, name) and rect.inset(-slack, -slack).holds(pointer.spot)
        face = theme.HOVER if is_hovered else theme.BUTTON if len(name) == 1 else theme.WELL
        is_lit = is_on or name in (self._held, "enter")
        painter.box(rect, theme.CHOSEN if is_lit else face, ui.metrics.rounding)
        painter.text(rect, fonts.with_icon(icon, label), theme.TEXT, 0.5)
        ui.list_item("key", label, f"key:{name}", is_on, rect=rect)
        if is_hovered:
            self._hovered = name
        if is_hovered and pointer.pressed:
            self._held, self._repeat_at = name, now + REPEAT_AFTER
            ui.seat.buzz(pointer.side, 0.5)
            self._press(ui, name)
        elif self._held == name == "backspace" and pointer.down and now >= self._repeat_at:
            self._repeat_at = now + REPEAT_EVERY
            self._press(ui, name)

    def _press(self, ui: Ui, name: str) -> None:
        if name in ("shift", "more"):
            layer = _SHIFTED if name == "shift" else _MORE
            self._layer = _PLAIN if self._layer == layer else layer
        elif len(name) == 1:
            ui.surface.type(name)
        else:
            ui.surface.press(name)
