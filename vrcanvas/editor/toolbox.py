"""One seat's tools, and which of them have the board and the hands."""

from collections.abc import Mapping
from typing import TypeVar

from vrcanvas.editor.desk import Desk
from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.tools import Tab, Tools
from vrcanvas.engine.faults import Faults
from vrcanvas.engine.workspace import Workspace

SHOW_TAB, TRACKS_TAB = "show", "tracks"
SomeTools = TypeVar("SomeTools", bound=Tools)


class Toolbox:
    """Holds a seat's tools, turns between their tabs, and shows pages over the board."""

    def __init__(self, seat: Seat, workspace: Workspace, own_desk: Desk, faults: Faults) -> None:
        self._seat, self._workspace, self._desk, self._faults = seat, workspace, own_desk, faults
        self.all: dict[str, Tools] = {}  # by their instruments' names
        self.tabs: list[Tab] = []
        self.page: Dialog | None = None  # that covers the board
        self._owners: dict[str, str] = {}  # each instrument's name, by its tabs'
        self._working: dict[str, dict[str, Tools]] = {}  # by tab

    def add(self, name: str, tools: Tools) -> None:
        """They replace any of the same name."""
        self.all[name], self._working = tools, {}
        self._owners |= {tab.name: name for tab in tools.tabs}
        every = (tab for each in self.all.values() for tab in each.tabs)
        self.tabs = sorted(every, key=lambda tab: (not tab.key, tab.key))

    def of(self, kind: type[SomeTools]) -> SomeTools:
        return next(tools for tools in self.all.values() if isinstance(tools, kind))

    @property
    def current_name(self) -> str:
        return self._owners[self._seat.tab]

    @property
    def current(self) -> Tools:
        """Those whose tab is showing."""
        return self.all[self._owners[self._seat.tab]]

    @property
    def working(self) -> Mapping[str, Tools]:
        """Those that are given the hands, in turn."""
        if (tab := self._seat.tab) not in self._working:
            self._working[tab] = {
                name: tools
                for name, tools in self.all.items()
                if tools.works_on_every_tab or tools is self.current
            }
        return self._working[tab]

    @property
    def busy(self) -> bool:
        return any(tools.busy for tools in self.working.values())

    @property
    def has_pointer(self) -> bool:
        return any(tools.has_pointer for tools in self.working.values())

    @property
    def has_hands(self) -> bool:
        return any(tools.has_hands for tools in self.working.values())

    def cancel(self) -> None:
        """Drop every gesture."""
        for tools in self.all.values():
            tools.cancel()

    def reset(self) -> None:
        """Let go of whatever the hands were doing, and close any page."""
        self.cancel()
        self.page = None

    def choose_tab(self, name: str) -> None:
        self.cancel()
        project = self._workspace.project
        self._seat.tab = name = SHOW_TAB if project.locked else name
        self._faults.stopped.discard(self.current_name)
        if self._seat.is_host:
            project.set_state("tracks", name == TRACKS_TAB or None)
        if self.current.stage_aside and self._desk.view == "canvas":
            self._desk.view = "room"
        for tools in self.all.values():
            tools.tab_chosen(name)

    def show(self, page: Dialog) -> None:
        self.cancel()
        self.page = page
        self._workspace.notices = [entry for entry in self._workspace.notices if entry[0].is_error]
        if self._desk.view == "stage":
            self._desk.view = "room"
