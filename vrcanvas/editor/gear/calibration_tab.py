"""The Gear page's tab for fitting trackers to the stage, and for measuring real surfaces."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from vrcanvas.controls import space
from vrcanvas.controls.signals import dialect_of
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import SIDES
from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.gear.hands import HEADSET
from vrcanvas.editor.gear.lines import chosen_from_a_list, lead
from vrcanvas.editor.gear.routine_page import RoutineStarter
from vrcanvas.editor.gear.routines import Routine, Routines
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.workspace import Workspace

APART = (0.1, 4, 0.1)  # metres from the stage's centre to a mark
LABEL_WIDTH = 5.5  # lines' heights
_MARKS_HINT = "Three to five marks on a floor or a table: centre, right, ahead, left, behind"
_MEETINGS_HINT = "In a headset: touch a controller's nib in three places or more"
_SURFACE_HINT = "A tap on it, such as on a desk top, is then a tap on the panels"
_NEEDS_A_HAND = "This needs a tracked hand: choose one on the Hands tab"


def _described(fit: Placement | None) -> str:
    if fit is None:
        return "Not calibrated: its origin is the stage's centre."
    place = ", ".join(f"{value:.2f}" for value in fit.position)
    turn = math.degrees(space.yaw_of(fit.forward))
    return f"Its origin is at {place} m, turned {turn:.0f}°, at a scale of {fit.scale:.3g}."


class CalibrationTab:
    """Starts the calibrations, and forgets them."""

    def __init__(
        self,
        workspace: Workspace,
        gear: Gear,
        routines: Routines,
        show: Callable[[Dialog], None],
        begin: RoutineStarter,
    ) -> None:
        self._workspace, self._gear, self._routines = workspace, gear, routines
        self._show, self._begin = show, begin
        self._probe, self._apart = "", 1.0

    def draw(self, ui: Ui) -> None:
        ui.heading("Trackers")
        self._draw_trackers(ui)
        ui.heading("Real surfaces")
        self._draw_surfaces(ui)

    def _starter(
        self, name: str, label: str, hint: str, icon: str, routine: Routine, enabled: object
    ) -> Button:
        begin = partial(self._begin, label, routine)
        return Button(name, f"{label}…", hint, begin, enabled=bool(enabled), icon=icon)

    def _forgetter(self, name: str, what: str, enabled: object, **changes: Any) -> Button:
        def forget() -> None:
            self._gear.change(self._gear.setup._replace(**changes))
            self._workspace.tell(f"Forgot {what}.")

        hint = f"Forget {what}"
        return Button(name, "Forget", hint, forget, False, bool(enabled), "trash", "danger")

    def _usable(self) -> list[str]:
        """The trackers that say where they are."""
        return sorted(
            name
            for name, heard in self._gear.trackers.heard.items()
            if heard.has_position and dialect_of(name) != HEADSET
        )

    def _probe_among(self, usable: list[str]) -> str:
        """The one that was chosen, or else a hand's, or else the first."""
        hands = (self._gear.setup.hands[side].tracker for side in SIDES[::-1])
        return next((name for name in (self._probe, *hands, *usable) if name in usable), "")

    def _draw_trackers(self, ui: Ui) -> None:
        usable, spaces, routines = self._usable(), self._gear.setup.spaces, self._routines
        probe = self._probe_among(usable)
        dialect = dialect_of(probe)
        lead(ui, "Touch with", LABEL_WIDTH * ui.metrics.font)
        with ui.disabled(not probe):
            hint = "All of its dialect are calibrated with it"
            if chosen_from_a_list(ui, "probe", probe or "No tracker has been heard", hint):
                labels, choose = {name: name for name in usable}, partial(setattr, self, "_probe")
                self._show(Picker("Touch with which tracker?", labels, probe, choose))
        if probe:
            ui.note(_described(spaces.get(dialect)))
        label = "From the stage's centre to each mark"
        self._apart = ui.slider("apart", label, self._apart, APART, "m") or self._apart
        marks, meetings = routines.marks(probe, self._apart), routines.meetings(probe)
        floor, can_meet = routines.floor(probe), probe and ui.seat.in_vr
        others = {name: fit for name, fit in spaces.items() if name != dialect}
        ui.buttons(
            self._starter("marks", "Touch marks", _MARKS_HINT, "location-dot", marks, probe),
            self._starter(
                "meetings", "Touch a controller", _MEETINGS_HINT, "gamepad", meetings, can_meet
            ),
            self._starter(
                "floor", "Set the floor", "Lay the tracker on it", "arrow-down", floor, probe
            ),
            self._forgetter(
                "forget", f"the calibration of {dialect}", dialect in spaces, spaces=others
            ),
        )

    def _draw_surfaces(self, ui: Ui) -> None:
        gear, routines = self._gear, self._routines
        side = next((side for side in SIDES[::-1] if gear.hands[side].tip), "")
        hint = _SURFACE_HINT if side else _NEEDS_A_HAND
        lead(ui, "A desk top", LABEL_WIDTH * ui.metrics.font)
        corners = routines.surface(side)
        self._draw_pair(
            ui,
            self._starter("surface", "Touch its corners", hint, "vector-square", corners, side),
            self._forgetter("forget-surface", "the surface", gear.setup.surface, surface=()),
        )
        hint = "Of a volumetric display" if side else _NEEDS_A_HAND
        lead(ui, "A display", LABEL_WIDTH * ui.metrics.font)
        self._draw_pair(
            ui,
            self._starter("dome", "Touch a dome", hint, "globe", routines.dome(side), side),
            self._forgetter("forget-dome", "the dome", gear.setup.dome, dome=()),
        )

    def _draw_pair(self, ui: Ui, start: Button, forget: Button) -> None:
        ui.show(start, ui.width - ui.toolbar_width([forget]) - ui.metrics.gap)
        ui.beside()
        ui.show(forget)
