"""The puppet in the studio: a seat's hands play its armed puppet tracks."""

from collections.abc import Callable
from functools import partial
from typing import Any

from vrcanvas.controls.space import Placement
from vrcanvas.editor.actions import Action, switch
from vrcanvas.editor.drills.drill import Teacher
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tools import ToolInput
from vrcanvas.editor.tracks.track_tools import NewTrack, TrackKind, TrackTools
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.instruments.puppet import library, links
from vrcanvas.instruments.puppet.links import Wiring
from vrcanvas.instruments.puppet.live import LivePuppet
from vrcanvas.instruments.puppet.operations import add_puppet
from vrcanvas.instruments.puppet.parameters import (
    BALANCE,
    GAIN,
    LATCH,
    LEAPS,
    MOUSE_PLAYS,
    SPRINGS,
    SURE_FEET,
    VISCOSITY,
)
from vrcanvas.instruments.puppet.source import Puppets
from vrcanvas.instruments.puppet.tools import drills, tubes
from vrcanvas.instruments.puppet.tools.hands import PuppetHands
from vrcanvas.instruments.puppet.tools.link_names import given_way
from vrcanvas.instruments.puppet.tools.links_page import LinksPage
from vrcanvas.jobs import Lane

_LATCH_HINT = "Hold the puppet without gripping"
_MOUSE_HINT = "Whether the mouse plays both hands, and how, or one"


class PuppetTools(TrackTools, Teacher):
    """Passes a seat's hands to the puppets that it has armed, and offers their mappings."""

    source_name = Puppets.name
    kind = TrackKind("Puppet", "hands")
    course = drills.COURSE

    def __init__(self, context: ToolContext) -> None:
        super().__init__(context)
        self._desk = context.surroundings.desk
        self.hands = PuppetHands(self.workspace, self.seat, self.gear)

    @property
    def puppets(self) -> dict[int, LivePuppet]:
        """Those that have the hands now, by track."""
        in_hand = self.seat_tracks.in_hand.items()
        return {key: live for key, live in in_hand if isinstance(live, LivePuppet)}

    @property
    def has_hands(self) -> bool:
        return bool(self.puppets)

    @property
    def is_latched(self) -> bool:
        return self.workspace.value(LATCH) and self.has_hands

    def handle_input(self, given: ToolInput) -> bool:
        puppets = list(self.puppets.values())
        self.hands.play(puppets, given.pointers, self._desk, given.notches, given.seconds)
        return bool(puppets)

    def posed(self, floor: Placement) -> None:
        if self.hands.played:
            self.wires += tubes.wires(self.workspace, self.scene.stage, self.puppets, floor)

    def cancel(self) -> None:
        for live in self.hands.played:  # a drill may be about to take the hands
            live.playing = live.playing._replace(steer=0.0)

    def rest(self) -> None:
        self.hands.rest()

    def steer(self, way: float) -> None:
        self.hands.nudge(way)

    def trigger(self, side: str) -> None:
        self.hands.flip_trigger(side)

    def bindings(self, main: bool) -> dict[str, str]:
        return {"Grip": "hold the puppet", "Stick": "steer"} if self.has_hands else {}

    def hint(self) -> str:
        moved = (live for live in self.puppets.values() if live.playing.moved)
        about = next(map(given_way, moved), "")
        about = about or next(iter(self.puppets.values())).puppeteer.wiring.about
        if self.seat.in_air and self.is_latched:
            return f"{about}. Latch is on, so a touch presses nothing: point, and pull the trigger."
        if self.seat.in_air:
            return (
                f"{about}. Grip to hold. The stick steers; your other hand's lower button records."
            )
        return f"{about}. Drag the stage to tilt and raise, right-drag to twist, scroll to push."

    def track_actions(self) -> dict[str, Action]:
        workspace, choices = self.workspace, MOUSE_PLAYS.choices

        def next_mouse() -> None:
            following = choices.index(workspace.value(MOUSE_PLAYS)) + 1
            workspace.set_value(MOUSE_PLAYS, choices[following % len(choices)])

        return {
            "mapping": Action(
                "Mapping…",
                "Change what each hand plays on the chosen puppet track, and how",
                self._show_links,
                enabled=lambda: self.chosen_track,
                icon="link",
            ),
            "latch": switch(workspace, LATCH, "Latch", _LATCH_HINT, "g", icon="lock"),
            "mouse": Action(
                lambda: f"Mouse: {workspace.value(MOUSE_PLAYS)}",
                _MOUSE_HINT,
                next_mouse,
                ("m",),
                icon="computer-mouse",
            ),
        }

    def _show_links(self) -> None:
        if track := self.chosen_track:
            self.show(LinksPage(self.workspace, self.gear, track))

    def draw_setup(self, ui: Ui) -> None:
        ui.buttons(*self.offered.buttons("mapping", "rest"))
        ui.buttons(*self.offered.buttons("drills"))
        if not self.seat.in_air:
            ui.parameter(MOUSE_PLAYS, _MOUSE_HINT)
        elif ui.switch("latch", "Latch", self.workspace.value(LATCH), _LATCH_HINT):
            self.workspace.toggle(LATCH)

    def draw_options(self, ui: Ui) -> None:
        if ui.section("puppets", "Every puppet", icon="sliders"):
            ui.parameter(GAIN, "Multiplies the gain of each link")
            ui.parameter(VISCOSITY, "Is added to the viscosity of each link")
            ui.parameter(SPRINGS, "Add follow-through at the joints")
            ui.parameter(LEAPS, "Let a push-off leave the ground")
            ui.parameter(SURE_FEET, "Keep a walk's feet from scuffing, and fit them to steps")
            ui.parameter(BALANCE, "How far the hips move to keep the weight over the feet")

    def list_tracks(self, then: Callable[[list[NewTrack]], None]) -> None:
        def listed(found: dict[str, list[Any]]) -> None:
            wirings = map(links.from_table, found["mappings"])
            then(
                [
                    NewTrack(
                        f"puppet:{wiring.name}",
                        wiring.name,
                        wiring.about,
                        partial(self._add, wiring),
                    )
                    for wiring in wirings
                ]
            )
            for problem in found["problems"]:
                self.workspace.tell(problem, True)

        self.workspace.start(library.read, then=listed, observes=True, lane=Lane.QUICK)

    def _add(self, wiring: Wiring) -> None:
        if (performer := self.seat.performer) is not None:
            add_puppet(self.mixer, performer, wiring, self.seat_tracks.arm)
