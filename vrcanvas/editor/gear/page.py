"""The Gear page: the monitor, which gear is which hand, calibration, and mappings."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from vrcanvas.controls import fingers, space
from vrcanvas.controls.filters import STRENGTHS
from vrcanvas.controls.parameters import BODIES, STEADY
from vrcanvas.controls.signals import dialect_of
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import SIDES
from vrcanvas.editor import old_dialog as dialog
from vrcanvas.editor.gear import monitor_tab
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.gear.hands import HEADSET
from vrcanvas.editor.gear.mappings_tab import MappingsTab
from vrcanvas.editor.gear.routines import Prompt, Routine, Routines
from vrcanvas.editor.old_dialog import LAST_ROW, RIGHT_EDGE, Layered
from vrcanvas.editor.old_form import Button, Form
from vrcanvas.editor.old_panels import BUTTON, GAP, MARGIN
from vrcanvas.editor.old_widgets import Row, Ui
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.remote import Remote
from vrcanvas.editor.seat import Seat
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.wires import Wire
from vrcanvas.engine.workspace import Workspace

TABS = {
    "monitor": "Who is sending what",
    "hands": "Make a tracker or a glove a hand",
    "calibrate": "Fit your trackers' space to the stage",
    "mappings": "Tie any control to any parameter",
}
WIDE = RIGHT_EDGE - MARGIN
HALF = (WIDE - 3 * GAP) / 2
_DOING = {
    "trigger": "pinch",
    "squeeze": "fist",
    "primary": "ring pinch",
    "secondary": "little pinch",
}


class GearPage(Layered):
    """The page for watching, assigning, calibrating and mapping the user's gear."""

    def __init__(self, workspace: Workspace, seat: Seat, gear: Gear, remote: Remote) -> None:
        self._workspace = workspace
        self._gear = gear
        self._routines = Routines(workspace, seat, gear)
        self._seat = seat
        self._mappings = MappingsTab(workspace, gear, remote, partial(setattr, self, "inner"))
        self._tab, self._probe, self._apart, self._result = "monitor", "", 1.0, ""
        self._routine: Routine | None = None
        self._prompt, self._page = Prompt(""), 0

    def key(self, name: str) -> None:
        if self._routine and name == "escape":
            self._routine, self._result = None, self._prompt.result
        else:
            super().key(name)

    @property
    def plays_on(self) -> bool:
        return False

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
        if self._routine and self._prompt.mark:
            wires.append(Wire(floor, np.array([self._prompt.mark], float), 0.06, "chosen"))
        return wires

    def _form(self, ui: Ui, lines: Iterable[int], x: float = MARGIN, width: float = WIDE) -> Form:
        return Form(
            self._workspace, ui, (Rect(x, dialog.row(line).y, width, BUTTON) for line in lines)
        )

    def draw(self, ui: Ui, scroll: float) -> None:
        self._gear.calibrating = self._routine is not None
        if self.draw_inner(ui, scroll):
            return
        if self._routine:
            self._draw_routine(ui, self._routine)
        else:
            ui.seat.hint = f"{TABS[self._tab]}."
            tabs = {
                "hands": self._draw_hands,
                "calibrate": self._draw_calibration,
                "mappings": self._mappings.draw,
            }
            tabs.get(self._tab, self._draw_monitor)(ui)
            self._form(ui, [0]).options("gear", TABS, self._tab, self._turn_to, len(TABS))
            if self._result:
                ui.show("warning", dialog.row(8).until(RIGHT_EDGE), self._result)
            if ui.button(
                "done", Rect(RIGHT_EDGE - 220, LAST_ROW, 220, BUTTON), "Done", kind="action"
            ):
                self.closed = True

    def _draw_monitor(self, ui: Ui) -> None:
        self._page = monitor_tab.draw(ui, self._gear, self._page)

    def _turn_to(self, tab: str) -> None:
        self._tab, self._result = tab, ""

    def _draw_routine(self, ui: Ui, routine: Routine) -> None:
        try:
            self._prompt = prompt = next(routine)
        except StopIteration as end:
            self._routine, self._result = None, end.value
            return
        ui.seat.hint = "There is nothing to press: the bar fills by itself."
        ui.show("ask", dialog.row(2).until(RIGHT_EDGE)._replace(height=2 * BUTTON), prompt.text)
        ui.meter(dialog.row(4).until(RIGHT_EDGE), "", prompt.progress)
        ui.show("caption", dialog.row(6).until(RIGHT_EDGE), prompt.result)
        if ui.button(
            "stop", Row(MARGIN, LAST_ROW).take(180), "That will do" if prompt.result else "Cancel"
        ):
            self.key("escape")

    def _begin(self, name: str, label: str, hint: str, routine: Routine, enabled: object) -> Button:
        return Button(
            name, label, hint, partial(setattr, self, "_routine", routine), enabled=bool(enabled)
        )

    def _pick(self, side: str, field: str, names: Iterable[str]) -> None:
        gear = self._gear

        def chosen(name: str) -> None:
            unaligned = (
                {"turn": (0.0, 0.0, 0.0, 1.0), "shift": (0.0, 0.0, 0.0)}
                if field == "tracker"
                else {}
            )
            gear.change(gear.setup.with_hand(side, **{field: name}, **unaligned))

        labels = {"": "None"} | {
            name: name for name in sorted(names) if dialect_of(name) != HEADSET
        }
        self.inner = Picker(
            f"Which {field} is the {side} hand?",
            labels,
            getattr(gear.setup.hands[side], field),
            chosen,
        )

    def _next_smoothing(self, tracker: str) -> None:
        setup, strengths = self._gear.setup, list(STRENGTHS)
        following = strengths[
            (strengths.index(setup.smoothing.get(tracker, "usual")) + 1) % len(strengths)
        ]
        self._gear.change(setup._replace(smoothing={**setup.smoothing, tracker: following}))

    def _draw_hands(self, ui: Ui) -> None:
        gear, routines = self._gear, self._routines
        for index, side in enumerate(SIDES):
            hand_setup, hand = gear.setup.hands[side], gear.hands[side]
            form = self._form(ui, range(1, 7), MARGIN + index * (HALF + 3 * GAP), HALF)
            tracker = hand.tracker(hand_setup)
            state = (
                "" if not hand_setup.tracker or gear.trackers.is_live(tracker) else ": not heard"
            )
            doing = (
                f": {_DOING[hand.gestures.button]}"
                if hand.points is not None and hand.gestures.button
                else ""
            )
            ui.show("title", form.slot(), f"{side.title()} hand{state or doing}")
            gloves = [name for name, glove in gear.gloves.items() if glove.side == side]
            worn = hand_setup.glove or (tracker if hand.points is not None else "none")
            form.buttons(
                Button(
                    f"tracker:{side}",
                    f"Tracker: {hand_setup.tracker or 'none'}",
                    "What says where the hand is",
                    partial(self._pick, side, "tracker", gear.trackers.heard),
                )
            )
            form.buttons(
                Button(
                    f"glove:{side}",
                    f"Glove: {worn}",
                    "What says how its fingers are",
                    partial(self._pick, side, "glove", gloves),
                )
            )
            strength = gear.setup.smoothing.get(tracker, "usual")
            form.buttons(
                Button(
                    f"smoothing:{side}",
                    f"Smoothing: {strength}",
                    "Stronger is steadier, and lags more",
                    partial(self._next_smoothing, tracker),
                    enabled=tracker in gear.trackers.heard,
                )
            )
            form.buttons(
                self._begin(
                    f"align:{side}",
                    "Align…",
                    "Make it point as your hand does, in front of the board",
                    routines.align(side),
                    hand_setup.tracker,
                ),
                self._begin(
                    f"pinch:{side}",
                    "Fit pinch…",
                    "Measure how far your hand opens and closes",
                    routines.pinch(side),
                    hand.points is not None,
                ),
            )
            x, y, width, _ = form.slot()
            for finger, name in enumerate(fingers.NAMES if hand.points is not None else ()):
                ui.meter(
                    Rect(x + finger * (width + GAP) / 5, y, (width + GAP) / 5 - GAP, BUTTON),
                    name,
                    hand.gestures.curls[finger],
                )
        form = self._form(ui, [7])
        form.buttons(
            form.switch(BODIES, "The first body drives the first performer, and so on"),
            form.switch(STEADY, "Filter the aim of a headset's controllers"),
        )

    def _forget(self, **changes: object) -> None:
        self._gear.change(self._gear.setup._replace(**changes))  # type: ignore[arg-type]
        self._result = "It is forgotten."

    def _draw_calibration(self, ui: Ui) -> None:
        gear, routines, form = self._gear, self._routines, self._form(ui, range(1, 8))
        usable = sorted(
            name
            for name, heard in gear.trackers.heard.items()
            if heard.has_position and dialect_of(name) != HEADSET
        )
        hands = [
            hand_setup.tracker
            for hand_setup in gear.setup.hands.values()
            if hand_setup.tracker in usable
        ]
        probe = self._probe if self._probe in usable else next(iter(hands[::-1] + usable), "")
        picker = Picker(
            "Touch with which tracker?",
            {name: name for name in usable},
            probe,
            partial(setattr, self, "_probe"),
        )
        form.buttons(
            Button(
                "probe",
                f"Touch with: {probe or 'no tracker has been heard'}",
                "All of its dialect are calibrated with it",
                partial(setattr, self, "inner", picker),
                enabled=bool(probe),
            )
        )
        fit, spaces = gear.setup.spaces.get(dialect_of(probe)), gear.setup.spaces
        if fit:
            place = ", ".join(f"{value:.2f}" for value in fit.position)
            turn = np.degrees(space.yaw_of(fit.forward))
            ui.show(
                "caption",
                form.slot(),
                f"It is scaled {fit.scale:.3g}, turned {turn:.0f}°, moved {place} m",
            )
        else:
            ui.show(
                "caption",
                form.slot(),
                "Not calibrated: its origin is the stage's centre." if probe else "",
            )
        apart = form.slider(
            "apart",
            f"Marks are {self._apart:g} m from the stage's centre",
            self._apart,
            (0.1, 4, 0.1),
        )
        self._apart = apart or self._apart
        others = {
            name: placement for name, placement in spaces.items() if name != dialect_of(probe)
        }
        form.buttons(
            self._begin(
                "marks",
                "Touch marks…",
                "Three to five marks on a floor or a table: centre, right, ahead, left, behind",
                routines.marks(probe, self._apart),
                probe,
            ),
            self._begin(
                "meetings",
                "Touch a controller…",
                "In a headset: touch a controller's nib in three places or more",
                routines.meetings(probe),
                probe and self._seat.in_vr,
            ),
            self._begin(
                "floor", "Set the floor…", "Lay the tracker on it", routines.floor(probe), probe
            ),
            Button(
                "forget",
                "Forget",
                "Take this calibration away",
                partial(self._forget, spaces=others),
                enabled=bool(fit),
            ),
        )
        form.slot()
        side = next((side for side in SIDES[::-1] if gear.hands[side].tip), "")
        ui.show(
            "caption", form.slot(), "A real surface, such as a desk top, can stand for the board."
        )
        form.buttons(
            self._begin(
                "surface",
                "Touch its corners…",
                "It needs a tracked hand",
                routines.surface(side),
                side,
            ),
            Button(
                "forget-surface",
                "Forget the surface",
                "",
                partial(self._forget, surface=()),
                enabled=bool(gear.setup.surface),
            ),
            self._begin(
                "dome", "Touch a dome…", "Of a volumetric display", routines.dome(side), side
            ),
            Button(
                "forget-dome",
                "Forget the dome",
                "",
                partial(self._forget, dome=()),
                enabled=bool(gear.setup.dome),
            ),
        )
