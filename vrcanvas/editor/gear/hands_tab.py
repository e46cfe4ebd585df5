"""The Gear page's tab on which a tracker and a glove are chosen for each hand."""

from collections.abc import Callable, Iterable
from functools import partial

from vrcanvas.controls import fingers
from vrcanvas.controls.filters import STRENGTHS
from vrcanvas.controls.parameters import BODIES, STEADY
from vrcanvas.controls.signals import dialect_of
from vrcanvas.controls.state import SIDES
from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.gear.hands import HEADSET
from vrcanvas.editor.gear.lines import chosen_from_a_list, lead
from vrcanvas.editor.gear.routine_page import RoutineStarter
from vrcanvas.editor.gear.routines import Routines
from vrcanvas.editor.picker import Picker
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui

_DOING = {
    "trigger": "pinch",
    "squeeze": "fist",
    "primary": "ring pinch",
    "secondary": "little pinch",
}
_UNALIGNED = {"turn": (0.0, 0.0, 0.0, 1.0), "shift": (0.0, 0.0, 0.0)}
_SMOOTHINGS = {strength: strength.capitalize() for strength in STRENGTHS}
LABEL_WIDTH = 5.0  # lines' heights


class HandsTab:
    """Shows the two hands side by side, each with its gear and its fingers."""

    def __init__(
        self, gear: Gear, routines: Routines, show: Callable[[Dialog], None], begin: RoutineStarter
    ) -> None:
        self._gear, self._routines, self._show, self._begin = gear, routines, show, begin

    def draw(self, ui: Ui) -> None:
        with ui.table("hands", (1, ui.metrics.font / 2, 1)):
            for side in SIDES:
                ui.cell()
                self._draw_hand(ui, side)
                if side == SIDES[0]:
                    ui.cell()
        ui.heading("Bodies and controllers")
        ui.parameter(BODIES, "The first body drives the first performer, and so on")
        ui.parameter(STEADY, "Filter the aim of a headset's controllers")

    def _state_of(self, side: str) -> str:
        tracker, hand = self._gear.setup.hands[side].tracker, self._gear.hands[side]
        if tracker and not self._gear.trackers.is_live(tracker):
            return "not heard"
        button = hand.gestures.button if hand.points is not None else None
        return _DOING[button] if button else ""

    def _draw_hand(self, ui: Ui, side: str) -> None:
        gear, hand_setup, hand = self._gear, self._gear.setup.hands[side], self._gear.hands[side]
        tracker, labels = hand.tracker(hand_setup), LABEL_WIDTH * ui.metrics.font
        ui.title(f"{side.title()} hand", "hand", self._state_of(side))
        lead(ui, "Tracker", labels)
        hint = "What says where the hand is"
        if chosen_from_a_list(ui, f"tracker:{side}", hand_setup.tracker or "None", hint):
            self._pick(side, "tracker", gear.trackers.heard)
        lead(ui, "Glove", labels)
        worn = hand_setup.glove or (tracker if hand.points is not None else "None")
        if chosen_from_a_list(ui, f"glove:{side}", worn, "What says how its fingers are"):
            gloves = (name for name, glove in gear.gloves.items() if glove.side == side)
            self._pick(side, "glove", gloves)
        with ui.disabled(tracker not in gear.trackers.heard):
            lead(ui, "Smoothing", labels)
            smoothing, hint = gear.setup.smoothing, "Stronger is steadier, and lags more"
            strength = smoothing.get(tracker, "usual")
            if picked := ui.choice(f"smoothing:{side}", "", _SMOOTHINGS, strength, hint):
                gear.change(gear.setup._replace(smoothing={**smoothing, tracker: picked}))
        ui.buttons(*self._fittings(side))
        if hand.points is not None:
            self._draw_curls(ui, hand.gestures.curls)

    def _fittings(self, side: str) -> list[Button]:
        gear, routines = self._gear, self._routines
        return [
            Button(
                f"align:{side}",
                "Align…",
                "Make it point as your hand does, in front of the panels",
                partial(self._begin, f"Align the {side} hand", routines.align(side)),
                enabled=bool(gear.setup.hands[side].tracker),
                icon="crosshairs",
            ),
            Button(
                f"pinch:{side}",
                "Fit pinch…",
                "Measure how far your hand opens and closes",
                partial(self._begin, f"Fit the {side} hand's pinch", routines.pinch(side)),
                enabled=gear.hands[side].points is not None,
                icon="hand-lizard",
            ),
        ]

    def _draw_curls(self, ui: Ui, curls: Iterable[float]) -> None:
        """In two rows, as five names do not fit in one."""
        width = (ui.width - 2 * ui.metrics.gap) / 3
        for index, (name, curl) in enumerate(zip(fingers.NAMES, curls, strict=True)):
            if index % 3:
                ui.beside()
            ui.meter(name.capitalize(), curl, width)

    def _pick(self, side: str, field: str, names: Iterable[str]) -> None:
        gear = self._gear

        def chosen(name: str) -> None:
            others = _UNALIGNED if field == "tracker" else {}
            gear.change(gear.setup.with_hand(side, **{field: name}, **others))

        offered = {name: name for name in sorted(names) if dialect_of(name) != HEADSET}
        title, now = f"Which {field} is the {side} hand?", getattr(gear.setup.hands[side], field)
        self._show(Picker(title, {"": "None"} | offered, now, chosen))
