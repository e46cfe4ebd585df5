"""The hands on the chosen performer's marionette, and the marks that show what they are at."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from vrcanvas import files
from vrcanvas.controls import space
from vrcanvas.controls.parameters import LEFT_HANDED, STRINGS
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import SIDES
from vrcanvas.editor.actions import Action
from vrcanvas.editor.drills.drill import Teacher
from vrcanvas.editor.endpoint import Endpoint
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tools import ToolFraming, ToolInput
from vrcanvas.editor.tracks.track_tools import NewTrack, TrackKind, TrackTools
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine import labels
from vrcanvas.engine.act import Act
from vrcanvas.engine.operations import set_name
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.tracks import roles
from vrcanvas.engine.wires import Wire
from vrcanvas.instruments.marionette.live import LiveMarionette
from vrcanvas.instruments.marionette.operations import Restringing, add_marionette
from vrcanvas.instruments.marionette.records import LEG_BAR_PART
from vrcanvas.instruments.marionette.rigging import CORD
from vrcanvas.instruments.marionette.source import Marionettes
from vrcanvas.instruments.marionette.tools import drills, forms
from vrcanvas.instruments.marionette.tools.bars import Bars
from vrcanvas.instruments.marionette.tools.framing import framing_of
from vrcanvas.instruments.marionette.tools.handling import TOOLS, Handling
from vrcanvas.instruments.marionette.tools.page import StringsPage
from vrcanvas.instruments.marionette.toys import TOYS
from vrcanvas.jobs import Lane

CURL = 0.3  # of a puppet's size: what a whole curl of a finger draws its string in by
STICK_REEL = 12.0  # notches a second
STICK_SLACK = 0.3  # of its travel, within which a stick reels nothing


_BARS_BY_HAND = "Grip to take the bar; the other hand rocks the leg bar. Or point at a string."
_BARS_AT_A_DESK = (
    "Drag to move the bar, scroll to raise it, right-drag to tilt it. Q and E lift the knees; "
    "comma and full stop turn it. Shift+Q and Shift+E take props."
)


class MarionetteTools(TrackTools, Teacher):
    """Passes a seat's hands to one of the marionettes that it has armed."""

    source_name = Marionettes.name
    kind = TrackKind("Marionette", "person-falling")
    course = drills.COURSE

    def __init__(self, context: ToolContext) -> None:
        super().__init__(context)
        self.source, self._desk = context.engine.source(Marionettes), context.surroundings.desk
        self._palette, self._placing, self._filing = (
            context.palette,
            context.placing,
            context.filing,
        )
        self.bars = Bars(self.workspace, self.seat, self._desk)
        self.handling = Handling(self.workspace, self.seat, self.source)
        self._last: LiveMarionette | None = None

    @property
    def live(self) -> LiveMarionette | None:
        """The one in hand: the chosen performer's, or else the first that was armed."""
        if not self.source.armed:
            return None
        in_hand, shown = self.seat_tracks.in_hand.items(), self.seat_tracks.shown
        lives = {key: live for key, live in in_hand if isinstance(live, LiveMarionette)}
        return next((lives[key] for key in lives if key in shown), next(iter(lives.values()), None))

    @property
    def has_hands(self) -> bool:
        return self.live is not None

    @property
    def framing(self) -> ToolFraming | None:
        return framing_of(self.scene)

    @property
    def draws_back(self) -> bool:
        """In the view of the room, where the monitor would hide the bar."""
        return bool(self.source.armed) and not self._desk.is_docked

    @property
    def busy(self) -> bool:
        return self.handling.gesture is not None

    @property
    def is_held(self) -> bool:
        return self.busy or any(map(self.bars.holds, SIDES))

    def cancel(self) -> None:
        self.handling.cancel()

    def rest(self) -> None:
        self.handling.cancel()
        if self.live:
            self.live.reset(self.scene.stage.ground)

    def steer(self, way: float) -> None:
        if self.live:
            self.bars.turn(self.live.marionette, way)

    def trigger(self, side: str) -> None:
        self.bars.kick(side)

    def bindings(self, main: bool) -> dict[str, str]:
        grip = "hold the bar" if main else "hold the leg bar"
        trigger = "take a string; with the grip, a prop"
        return {"Trigger": trigger, "Stick": "reel a string", "Grip": grip} if self.live else {}

    def hint(self) -> str:
        if (tool := self.handling.tool) != "play":
            return f"{tool.title()} is on: {TOOLS[tool].lower()}. Choose Play to end it."
        return _BARS_BY_HAND if self.seat.in_air else _BARS_AT_A_DESK

    def endpoints(self) -> Iterator[Endpoint]:
        yield Endpoint.action("/marionette/reset", "Ease the marionette back to hanging", self.rest)

    def track_actions(self) -> dict[str, Action]:
        return {
            "strings": Action(
                "Strings…",
                "Change the chosen marionette's strings, and how it moves",
                self._show_strings,
                enabled=lambda: self.chosen_track,
                icon="grip-lines-vertical",
            ),
            "left-hand": Action("", "", partial(self._use_hand, "left"), ("shift+q",)),
            "right-hand": Action("", "", partial(self._use_hand, "right"), ("shift+e",)),
            "jerk": Action("", "", partial(self._jerk, -1), ("[",)),
            "drop": Action("", "", partial(self._jerk, 1), ("]",)),
        }

    def _use_hand(self, side: str) -> None:
        if self.live:
            self.live.marionette.hands_used.append(side)

    def _jerk(self, way: float) -> None:
        pointed = next((target.string for target in self.handling.hovers.values()), None)
        if (live := self.live) and (name := pointed or self.handling.chosen):
            Restringing(self.workspace, live.marionette.key).jerk(name, way)

    def draw_setup(self, ui: Ui) -> None:
        ui.buttons(*self.offered.buttons("strings", "rest"))
        forms.draw_tools(ui, self.handling)
        ui.parameter(STRINGS, "To the audience and in videos. You always see those that you play")
        ui.buttons(*self.offered.buttons("drills"))

    def draw_options(self, ui: Ui) -> None:
        forms.draw_feel(ui, self.workspace)

    def _show_strings(self) -> None:
        if track := self.chosen_track:
            page = StringsPage(
                self.workspace, self.source, self._filing, self.handling, self.rest, track
            )
            self.show(page)

    def list_tracks(self, then: Callable[[list[NewTrack]], None]) -> None:
        hint = "Hang this performer on strings, as a physical puppet"
        found = [NewTrack("marionette", "Marionette", hint, partial(self._hang, "Marionette"))]
        for name, make in TOYS.items():
            add = partial(self.workspace.start, make, then=self._add_toy, lane=Lane.QUICK)
            hint = "Another performer, ready strung"
            found.append(NewTrack(f"toy:{name}", f"New {name} marionette", hint, add))
        then(found)

    def _hang(self, name: str) -> None:
        if (performer := self.seat.performer) is not None:
            add_marionette(self.mixer, performer, name, self.seat_tracks.arm)

    def _add_toy(self, act: Act) -> None:
        """As a new performer."""
        clips = self.workspace.document[CLIPS]
        # Names cost nothing, but asking a stored clip for its body loads it.
        namesakes = (key for key, other in clips.items() if other.name.startswith(act.name))
        known = next((key for key in namesakes if clips[key].body is act.body), None)
        self._placing.add(known or self._palette.add(act, "add a marionette"), roaming=False)
        if (playhead := self.seat.playhead) and playhead.act.body is act.body:
            self.workspace.retract(act.clip.name)
            name, taken = act.clip.name.title(), labels.performer_names(self.scene).values()
            set_name(self.scene, self.seat.performer or 0, files.unused(name, set(taken)))
            self._hang(name)

    def posed(self, floor: Placement) -> None:
        handling = self.handling
        if self._last and (handling.hovers or handling.gesture or handling.knot):
            self.wires += self._marks(floor)
        if self.source.strings and not self.workspace.value(STRINGS):
            hidden = (wire for wires in self.source.strings.values() for wire in wires)
            self.wires += [wire._replace(frame=floor.carrying(wire.frame)) for wire in hidden]

    def handle_input(self, given: ToolInput) -> bool:
        workspace, live = self.workspace, self.live
        if live is not self._last:
            self._last = live
            self.bars.let_go()
        self.handling.begin_frame(live.marionette if live else None)
        if live is None:
            return False
        marionette, live.lost = live.marionette, False
        edits = Restringing(workspace, marionette.key)
        floor, notches, seconds = given.floor, given.notches, given.seconds
        main = "left" if workspace.value(LEFT_HANDED) else "right"
        for string in marionette.strings:
            curl = self.gear.read(string.finger) if string.finger else None
            marionette.shortened[string.name] = (
                space.clamp(curl or 0.0, 0, 1) * CURL * marionette.armature.size
            )
        has_legs = LEG_BAR_PART not in roles.players_of(workspace.document, marionette.key)
        for side, pointer in given.pointers.items():
            in_air = self.seat.in_vr or pointer.hand.in_air
            scrolled = pointer.hand.stick[1] * STICK_REEL * seconds if in_air else notches
            if in_air and abs(pointer.hand.stick[1]) <= STICK_SLACK:
                scrolled = 0.0
            busy = not self.bars.holds(side) and self.handling.update(
                edits, pointer, floor, scrolled, in_air
            )
            if in_air and (has_legs or side == main):
                lost = self.bars.by_hand(
                    marionette, pointer, side == main, not busy, floor, seconds
                )
                live.lost = live.lost or lost
            elif side == "right" and not in_air:
                self.bars.by_mouse(marionette, pointer, not busy, notches, floor, seconds)
        if has_legs:
            self.bars.by_keys(marionette, seconds)
        return True

    def _marks(self, floor: Placement) -> Iterator[Wire]:
        """What the hands are at."""
        live, world, handling = self.live, self.source.world, self.handling
        if live is None or world is None or (marionette := live.marionette).key not in world.strung:
            return
        targets, size = list(handling.hovers.values()), marionette.armature.size
        if handling.gesture:
            targets.append(handling.gesture.target)
        names = [tie.name for tie in world.ties[marionette.key]]
        for _, name, index in targets:
            if index is not None:
                piece = marionette.armature.pieces[index]
                frame = floor.carrying(world.piece(marionette.key, index))
                radius = 1.25 * max(piece.radius, 0.03 * size)
                yield Wire(frame, np.subtract(piece.ends, piece.origin), radius, "lit", True)
            elif name in names:
                rope = world.ropes[world.strung[marionette.key].strings][names.index(name)]
                yield Wire(floor, rope.copy(), 2.5 * CORD * size, "chosen", True)
        if handling.knot:
            yield Wire(floor, np.array([handling.knot[2]]), 0.05, "chosen")
