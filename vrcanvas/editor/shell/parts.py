"""What both shells are made of."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from vrcanvas.controls.parameters import TIMINGS
from vrcanvas.editor import arrangement
from vrcanvas.editor.actions import Actions
from vrcanvas.editor.panels.transport import TransportBar
from vrcanvas.editor.shell.menus import Menus
from vrcanvas.editor.shell.panel_kind import PanelKind
from vrcanvas.editor.shell.status import Status
from vrcanvas.editor.shell.turns import Turns
from vrcanvas.editor.surroundings import Surroundings
from vrcanvas.editor.toolbox import SHOW_TAB, Toolbox
from vrcanvas.editor.tour import Tour
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.keyboard import Keyboard
from vrcanvas.engine.workspace import Workspace


class ShellParts(NamedTuple):
    """The panels, the bars and the rest, which a shell only has to find room for."""

    workspace: Workspace
    surroundings: Surroundings
    toolbox: Toolbox
    actions: Actions
    kinds: Mapping[str, PanelKind]
    menus: Menus
    status: Status
    transport: TransportBar
    keyboard: Keyboard
    turns: Turns
    tour: Callable[[], Tour | None]  # while one is under way

    @property
    def open_panels(self) -> list[str]:
        layouts = self.surroundings.arrangement
        names = layouts.open_panels
        if self.workspace.project.locked and layouts.is_floating:  # they hold GO and Panic
            names = list(dict.fromkeys((*names, arrangement.CONTROLS)))
        timed = [arrangement.TIMINGS] if self.workspace.value(TIMINGS) else []
        return [name for name in (*names, *timed) if name in self.kinds]

    def close(self, name: str) -> None:
        if name == arrangement.TIMINGS:
            self.workspace.set_value(TIMINGS, False)
        else:
            self.surroundings.arrangement.close(name)

    def is_inert(self, name: str) -> bool:
        """Whether a panel takes no presses just now."""
        is_locked = self.workspace.project.locked and not self.kinds[name].works_in_a_show
        return is_locked or self.toolbox.page is not None

    def tabs(self) -> list[Button]:
        """Under a show's lock, what must never be out of reach takes the other tabs' place."""
        if not self.workspace.project.locked:
            return self.actions.buttons(*(f"tab:{tab.name}" for tab in self.toolbox.tabs))
        tab, *running = self.actions.buttons(f"tab:{SHOW_TAB}", "go", "stop", "panic")
        return [tab, *(button._replace(name=f"bar:{button.name}") for button in running)]
