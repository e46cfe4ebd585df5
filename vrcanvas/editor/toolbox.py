"""One seat's tools, and which of them have the board and the hands."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import TypeVar

from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.surroundings import Surroundings
from vrcanvas.editor.tools import Tab, ToolFraming, Tools
from vrcanvas.engine.faults import Faults
from vrcanvas.engine.workspace import Workspace

SHOW_TAB, SHOT_TAB = "show", "shot"
SomeTools = TypeVar("SomeTools", bound=Tools)


class Toolbox:
    """Holds a seat's tools, turns between their tabs, and shows pages over the panels."""

    def __init__(
        self, seat: Seat, workspace: Workspace, around: Surroundings, faults: Faults
    ) -> None:
        self._seat, self._workspace, self._faults = seat, workspace, faults
        self.arrangement = around.arrangement
        self.all: dict[str, Tools] = {}  # by their instruments' names
        self.tabs: list[Tab] = []
        self._asked_for: list[str] | None = None  # tabs, while the panels are laid out
        self.page: Dialog | None = None  # that lies over the panels
        self._owners: dict[str, str] = {}  # each instrument's name, by its tabs'
        self._working: dict[str, dict[str, Tools]] = {}  # by tab
        self._handed_over: tuple[Dialog, dict[str, Tools]] | None = None

    def add(self, name: str, tools: Tools) -> None:
        """They replace any of the same name."""
        self.all[name], self._working = tools, {}
        self._owners |= {tab.name: name for tab in tools.tabs}
        every = (tab for each in self.all.values() for tab in each.tabs)
        self.tabs = sorted(every, key=lambda tab: (not tab.key, tab.key))

    def of(self, kind: type[SomeTools]) -> SomeTools:
        return next(tools for tools in self.all.values() if isinstance(tools, kind))

    def owner_of(self, tab: str) -> Tools:
        return self.all[self._owners[tab]]

    @property
    def tab(self) -> Tab:
        """The one that is open."""
        return next(tab for tab in self.tabs if tab.name == self._seat.tab)

    @property
    def board_tab(self) -> Tab:
        """The one that the board is named after: the open tab's instrument's first."""
        return self.current.tabs[0]

    @property
    def current_name(self) -> str:
        return self._owners[self._seat.tab]

    @property
    def current(self) -> Tools:
        """Those whose tab is showing."""
        return self.all[self._owners[self._seat.tab]]

    @property
    def sole(self) -> Tools | None:
        """Those that have the stage and the hands to themselves, if any: see `hand_over`."""
        handed = self._handed_over
        if handed is None or handed[0] is not self.page or handed[0].closed:
            return None
        return next(iter(handed[1].values()))

    @property
    def framing(self) -> ToolFraming | None:
        return (self.sole or self.current).framing

    @property
    def working(self) -> Mapping[str, Tools]:
        """Those that are given the hands, in turn."""
        return self._handed_over[1] if self._handed_over and self.sole else self.of_the_tab

    @property
    def of_the_tab(self) -> Mapping[str, Tools]:
        """Those that work while the open tab shows."""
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

    @contextlib.contextmanager
    def keeping_the_tab(self) -> Iterator[None]:
        """Panels are laid out for one tab throughout. One that they choose is opened afterwards."""
        self._asked_for = asked_for = list[str]()
        try:
            yield
        finally:
            self._asked_for = None
        for name in asked_for:
            self.choose_tab(name)

    def turn_to(self, name: str) -> None:
        """As `choose_tab`, from a button inside a panel."""
        (self.choose_tab if self._asked_for is None else self._asked_for.append)(name)

    def choose_tab(self, name: str) -> None:
        self.cancel()
        project = self._workspace.project
        self._seat.tab = name = SHOW_TAB if project.locked else name
        self._faults.stopped.discard(self.current_name)
        if self._seat.is_host:
            project.set_state("tracks", name == SHOT_TAB or None)
        self._seat.subject = None
        self.arrangement.choose(self.current.layout)
        for tools in self.all.values():
            tools.tab_chosen(name)

    def hand_over(self, name: str, page: Dialog) -> None:
        """While this page is open, the panels are put away, and only these tools work."""
        self.show(page)
        self._handed_over = (page, {name: self.all[name]})

    def show(self, page: Dialog) -> None:
        self.cancel()
        self.page = page
        self._workspace.notices = [entry for entry in self._workspace.notices if entry[0].is_error]
