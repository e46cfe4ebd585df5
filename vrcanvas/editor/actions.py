"""What buttons, menus and keys do: each action's label, its keys, and when it is possible."""

import functools
from collections.abc import Callable, Mapping
from typing import NamedTuple

from vrcanvas.controls.parameters import Parameter
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.engine.casting import Casting
from vrcanvas.engine.workspace import Workspace

_KEY_NAMES = {
    "arrow_left": "←",
    "arrow_right": "→",
    "arrow_up": "↑",
    "arrow_down": "↓",
    "escape": "Esc",
}


class Action(NamedTuple):
    """Something that a button, a menu, the search or a key does, and when it is possible."""

    label: str | Callable[[], str]  # one with none is only a key
    hint: str
    do: Callable[[], object]
    keys: tuple[str, ...] = ()
    enabled: Callable[[], object] = lambda: True
    on: Callable[[], object] = lambda: False
    repeats: bool = False
    icon: str | Callable[[], str] = ""
    kind: str = "button"  # of its button

    def switched_off(self) -> "Action":
        return self._replace(keys=(), enabled=lambda: False)

    def as_button(self, name: str, do: Callable[[], object]) -> Button:
        label, hint, _, keys, enabled, on, repeats, icon, kind = self
        return Button(
            name,
            label if isinstance(label, str) else label(),
            hint,
            do,
            bool(on()),
            bool(enabled()),
            icon if isinstance(icon, str) else icon(),
            kind,
            shortcut(keys[0]) if keys else "",
            repeats,
        )


def switch(
    workspace: Workspace, parameter: Parameter, label: str, hint: str, *keys: str, icon: str = ""
) -> Action:
    """One that turns a parameter on and off."""
    toggle, is_on = (functools.partial(f, parameter) for f in (workspace.toggle, workspace.value))
    return Action(label, hint, toggle, keys, on=is_on, icon=icon)


@functools.cache
def shortcut(key: str) -> str:
    """As menus show it, such as Ctrl+Z."""
    parts = key.split("+") if key != "+" else [key]
    return "+".join(_KEY_NAMES.get(part, part.replace("_", " ").title()) for part in parts)


class Actions:
    """Performs a seat's actions by name, and makes buttons of them."""

    def __init__(self, casting: Casting) -> None:
        self._casting = casting
        self.common: dict[str, Action] = {}  # on every tab, unless it has others in their place
        self.offered: Callable[[], Mapping[str, Action]] = lambda: self.common  # just now
        self.diverted: Mapping[str, Callable[[], object]] = {}  # done instead, as during a drill

    def label(self, name: str) -> str:
        return self.button(name).label

    def is_enabled(self, name: str) -> bool:
        return bool(self.offered()[name].enabled())

    def perform(self, name: str) -> None:
        if name in self.diverted:
            self.diverted[name]()
        elif (action := self.offered().get(name)) and action.enabled():
            action.do()
            self._casting.sync()

    def press(self, key: str) -> None:
        if name := next((n for n, action in self.offered().items() if key in action.keys), None):
            self.perform(name)

    def button(self, name: str) -> Button:
        return self.offered()[name].as_button(name, lambda: self.perform(name))

    def buttons(self, *names: str) -> list[Button]:
        return [self.button(name) for name in names]
