"""What buttons and keys do: each action's label, its keys, and when it is on or possible."""

import functools
from collections.abc import Callable, Mapping
from typing import NamedTuple

from vrcanvas.controls.parameters import Parameter
from vrcanvas.editor.widgets import Row, Ui
from vrcanvas.engine.casting import Casting
from vrcanvas.engine.panels import BUTTON, GAP, Rect, Widget
from vrcanvas.engine.workspace import Workspace

_KEY_NAMES = {"arrow_left": "←", "arrow_right": "→"}


class Action(NamedTuple):
    """Something that a button or a key does, with its label and when it is possible."""

    label: str | Callable[[], str]
    hint: str
    do: Callable[[], object]
    keys: tuple[str, ...] = ()
    enabled: Callable[[], object] = lambda: True
    on: Callable[[], object] = lambda: False
    repeats: bool = False

    def switched_off(self) -> "Action":
        return self._replace(keys=(), enabled=lambda: False)


def switch(workspace: Workspace, parameter: Parameter, label: str, hint: str, *keys: str) -> Action:
    """One that turns a parameter on and off."""
    toggle = functools.partial(workspace.toggle, parameter)
    return Action(label, hint, toggle, keys, on=functools.partial(workspace.value, parameter))


@functools.lru_cache(maxsize=1024)
def _button(name: str, label: str, rect: tuple[float, ...], on: bool, enabled: bool) -> Widget:
    kind = "tab" if name.startswith("tab:") else "button"
    if name in ("record", "go", "panic"):
        kind = name
    return Widget(kind, Rect(*rect), label, name, "" if enabled else "disabled", on)


class Actions:
    """Performs a seat's actions by name, and draws them as buttons."""

    def __init__(self, casting: Casting) -> None:
        self._casting = casting
        self.common: dict[str, Action] = {}  # on every tab, unless it has others in their place
        self.offered: Callable[[], Mapping[str, Action]] = lambda: self.common  # just now

    def label(self, name: str) -> str:
        label = self.offered()[name].label
        return label if isinstance(label, str) else label()

    def is_enabled(self, name: str) -> bool:
        return bool(self.offered()[name].enabled())

    def perform(self, name: str) -> None:
        if (action := self.offered()[name]).enabled():
            action.do()
            self._casting.sync()

    def press(self, key: str) -> None:
        if name := next((n for n, action in self.offered().items() if key in action.keys), None):
            self.perform(name)

    def buttons(self, ui: Ui, row: Row, widths: Mapping[str, float], space: float = 0) -> None:
        row.x, offered = row.x + space, self.offered()
        for name, width in widths.items():
            action, rect = offered[name], (row.x, row.y, width, BUTTON)
            row.x += width + GAP
            text = action.label if isinstance(action.label, str) else action.label()
            widget = _button(name, text, rect, bool(action.on()), bool(action.enabled()))
            if ui.control(widget, action.hint, action.repeats):
                action.do()
                self._casting.sync()  # the rest of the board is drawn from what it has done
            if ui.hovered == name and action.keys and not ui.seat.in_vr:
                ui.seat.hint += f" ({_KEY_NAMES.get(action.keys[0], action.keys[0].title())})"
