"""The Gear page: the monitor, which gear is which hand, calibration, and mappings."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from vrcanvas.controls.space import Placement
from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.gear import faces_tab, monitor_tab, voice_tab
from vrcanvas.editor.gear.calibration_tab import CalibrationTab
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.gear.hands_tab import HandsTab
from vrcanvas.editor.gear.mappings_tab import MappingsTab
from vrcanvas.editor.gear.routine_page import RoutinePage
from vrcanvas.editor.gear.routines import Routine, Routines
from vrcanvas.editor.remote import Remote
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.wires import Wire
from vrcanvas.engine.workspace import Workspace

TABS = {
    "monitor": ("Who is sending what", "tower-broadcast"),
    "hands": ("Make a tracker or a glove a hand", "hand"),
    "faces": ("Give a phone's face to a performer", "face-smile"),
    "voice": ("Choose a microphone, and whose mouth it moves", "microphone"),
    "calibrate": ("Fit your trackers' space to the stage", "crosshairs"),
    "mappings": ("Tie any control to any parameter", "sliders"),
}


class GearPage(Dialog):
    """The page for watching, assigning, calibrating and mapping the user's gear."""

    title, icon, size, plays_on = "Gear", "satellite-dish", (38, 11.5), True

    def __init__(self, workspace: Workspace, seat: Seat, gear: Gear, remote: Remote) -> None:
        self._gear, routines = gear, Routines(workspace, seat, gear)
        self._mappings = MappingsTab(workspace, gear, remote, self._show)
        self._tabs: dict[str, Callable[[Ui], None]] = {
            "monitor": partial(monitor_tab.draw, gear=gear),
            "hands": HandsTab(gear, routines, self._show, self._begin).draw,
            "faces": partial(faces_tab.draw, workspace=workspace, faces=gear.bodies.faces),
            "voice": partial(voice_tab.draw, workspace=workspace, gear=gear),
            "calibrate": CalibrationTab(workspace, gear, routines, self._show, self._begin).draw,
            "mappings": self._mappings.draw,
        }
        self._tab, self._result = "monitor", ""  # of the last calibration
        gear.watcher = self._watch

    def _show(self, page: Dialog) -> None:
        self.inner = page

    def _begin(self, title: str, routine: Routine) -> None:
        self.inner = RoutinePage(title, routine, partial(setattr, self, "_result"))

    def _watch(self) -> None:
        """In every frame, as a pedal may be down in only one."""
        self._mappings.learn()
        if isinstance(page := self.top, RoutinePage):
            page.step()
        self._gear.calibrating = isinstance(self.top, RoutinePage)

    def close(self) -> None:
        self._mappings.leave()
        super().close()

    def wires(self, stage: Stage, floor: Placement) -> list[Wire]:
        """Each tracker where it is on the stage, and the mark that is being asked for."""
        gear, wires = self._gear, []
        live = [
            name
            for name, heard in gear.trackers.heard.items()
            if heard.has_position and gear.trackers.is_live(name)
        ]
        if places := [gear.trackers.calibrated(name, gear.setup).position for name in live]:
            wires.append(Wire(floor, np.array(places), 0.03, "centre"))
        if isinstance(page := self.top, RoutinePage) and page.prompt.mark:
            wires.append(Wire(floor, np.array([page.prompt.mark], float), 0.06, "chosen"))
        return wires

    def _turn_to(self, tab: str) -> None:
        self._mappings.leave()
        self._tab, self._result = tab, ""

    def draw(self, ui: Ui) -> None:
        ui.say(f"{TABS[self._tab][0]}.")
        hints = {name: hint for name, (hint, _) in TABS.items()}
        icons = {name: icon for name, (_, icon) in TABS.items()}
        if tab := ui.options("gear", hints, self._tab, icons):
            self._turn_to(tab)
        if self._result:
            ui.warning(self._result)
        with ui.scrolling(self._tab):
            self._tabs[self._tab](ui)

    def buttons(self) -> Sequence[Button]:
        own = self._mappings.buttons() if self._tab == "mappings" else []
        return [*own, *super().buttons()]
