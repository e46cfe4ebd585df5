"""What each hand points at, and what its buttons and stick do. They mean the same everywhere."""

from vrcanvas.controls import space
from vrcanvas.controls.parameters import BINDINGS, LEFT_HANDED
from vrcanvas.controls.state import Controls
from vrcanvas.editor.arrangement import MONITOR
from vrcanvas.editor.pointer import Pointer
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tracks.kinds import track_tools
from vrcanvas.editor.ui.theme import FLOATING
from vrcanvas.engine.overlay import Caption
from vrcanvas.engine.panels import Panel

PAN_SPEED, PAN_SLACK = 600.0, 0.2  # millimetres a second at full stick; of its travel
# The actions of the lower and the upper button, by whether it is the main hand.
BUTTONS = {True: ("play", "undo"), False: ("record", "redo")}
_LABELS = {"primary": "Lower button", "secondary": "Upper button"}
LOOKED_AT, NEAR = 0.955, 0.5  # a cosine; metres from the eyes
LINE = 0.036  # radians between a controller's labels


def _title_of(panel: Panel) -> Panel:
    return panel._replace(rect=panel.rect._replace(height=FLOATING.margin + FLOATING.row))


class HandButtons:
    """Updates each of a seat's pointers, and acts on its buttons and its stick."""

    def __init__(self, context: ToolContext) -> None:
        self._seat, self._around, self._gear = context.seat, context.surroundings, context.gear
        self._toolbox = context.toolbox
        self._actions = context.actions
        self._placing = context.placing
        self._seat_tracks, self._workspace = context.seat_tracks, context.engine.workspace
        self._main: str | None = None

    @property
    def is_performing(self) -> bool:
        """Whether hands in the air are playing something, and so want the panels out of the way."""
        seat, has_a_track = self._seat, bool(self._seat_tracks.in_hand)
        if not seat.in_air or not (has_a_track or self._toolbox.has_hands):
            return False
        is_gripping = any(pointer.gripping for pointer in seat.pointers.values())
        is_held = is_gripping or any(tools.is_held for tools in track_tools(self._toolbox))
        return is_held or (has_a_track and self._seat_tracks.tracks.recording)

    @property
    def _allows_touch(self) -> bool:
        """A performer's hands go everywhere, and must press nothing by brushing a panel."""
        if self._workspace.project.locked or any(t.is_latched for t in track_tools(self._toolbox)):
            return False
        return self._toolbox.page is not None or not self.is_performing

    def _point(self, controls: Controls) -> None:
        seat, in_vr, working = self._seat, controls.in_vr, self._toolbox.working.values()
        main = "left" if in_vr and self._workspace.value(LEFT_HANDED) else "right"
        panels = [panel for panel in self._around.panels if panel.takes_presses]
        # The monitor stands upstage, and must not take a ray that is meant for a string before it.
        if self.is_performing:
            panels = [panel for panel in panels if panel.name != MONITOR]
        elif seat.in_air and self._seat_tracks.in_hand:
            panels = [_title_of(panel) if panel.name == MONITOR else panel for panel in panels]
        allows_touch = self._allows_touch
        for side, pointer in seat.pointers.items():
            hand = controls.hand(side)
            in_air = in_vr or hand.in_air
            is_elsewhere = in_air and any(tools.holds(hand) for tools in working)
            pointer.presses_by_touch = allows_touch
            pointer.update(hand, panels, controls.time, in_air, is_elsewhere)
        if not (seat.pointer.down or self._toolbox.has_pointer or self._placing.busy):
            if main != self._main:
                seat.pointer, self._main = seat.pointers[main], main
            for pointer in seat.pointers.values():
                only_one = pointer.hand.tracked and not seat.pointer.hand.tracked
                if pointer.pressed or (only_one and (pointer.side == main or pointer.hand.in_air)):
                    seat.pointer = pointer
        seat.in_air = in_vr or seat.pointer.hand.in_air

    def update(self, controls: Controls, seconds: float) -> float:
        """Returns the notches that the stick has scrolled."""
        self._point(controls)
        seat, in_vr, tracks = self._seat, controls.in_vr, self._seat_tracks.tracks
        pointers, perform = list(seat.pointers.values()), self._actions.perform
        if in_vr and self._around.room.summon(seat):
            return 0.0
        if any(pointer.pressed for pointer in pointers):
            tracks.stand_down(seat.number)
        elif any(pointer.gripped and (in_vr or pointer.hand.in_air) for pointer in pointers):
            tracks.rearm(seat.number)
        has_a_track = bool(self._seat_tracks.in_hand) or self._seat_tracks.is_standing_by
        is_playing, notches = has_a_track or self._toolbox.has_hands, 0.0
        for button, action in (("gamepad/a", "record"), ("gamepad/b", "play")):
            if self._gear.pressed(button):
                perform(action)
        for pointer in pointers:
            lower, upper = BUTTONS[pointer.side == self._main]
            if pointer.primary and self._is_free(pointer, "primary"):
                perform(lower)
            if pointer.secondary and self._is_free(pointer, "secondary") and not self._toolbox.page:
                perform(upper)
            if not (is_playing or self._around.room.held):
                notches += self._use_stick(pointer, seconds)
        if in_vr:
            self._around.room.carry(seat, [] if is_playing else pointers, seconds)
        return notches

    def _is_free(self, pointer: Pointer, button: str) -> bool:
        return f"{pointer.side}/{button}" not in self._gear.taken

    def _use_stick(self, pointer: Pointer, seconds: float) -> float:
        x, y = pointer.hand.stick
        if pointer is self._seat.pointer:
            if pointer.flick[0]:
                self._actions.perform("step-on" if pointer.flick[0] > 0 else "step-back")
            return pointer.flick[1]
        if x * x + y * y > PAN_SLACK**2 and not self._toolbox.page:
            for tools in self._toolbox.working.values():
                tools.pan(-x * PAN_SPEED * seconds, y * PAN_SPEED * seconds)
        return 0.0

    def bindings(self, pointer: Pointer) -> dict[str, str]:
        """What each of a controller's inputs would do now. Those that do nothing are left out."""
        main, pointing = pointer.side == self._main, pointer is self._seat.pointer
        found = {"Trigger": "press", "Grip": "carry a panel or the stage"}
        found["Stick"] = "scroll, and step frames" if pointing else "pan the sheet"
        if self._seat_tracks.is_standing_by:
            found |= {"Grip": "hold the puppet", "Stick": "steer"}
        for (control, button), name in zip(_LABELS.items(), BUTTONS[main], strict=True):
            if not self._is_free(pointer, control):
                found[button] = "a reaction"
            elif self._actions.is_enabled(name):
                found[button] = self._actions.label(name).split()[0].lower()
        # Whichever has the grips has the last word.
        for tools in sorted(self._toolbox.working.values(), key=lambda tools: tools.has_hands):
            if not tools.offer:
                found |= tools.bindings(main)
        return found

    def captions(self) -> list[Caption]:
        """Beside a controller that is raised and looked at."""
        head, found = self._seat.head, []
        if not (self._seat.in_vr and self._workspace.value(BINDINGS)):
            return []
        for pointer in self._seat.pointers.values():
            place = pointer.hand.grip.position
            way = space.subtract(place, head.position)
            far = space.dot(way, head.forward)
            idle = pointer.hand.tracked and not (pointer.down or pointer.gripping or pointer.near)
            if idle and far < NEAR and space.dot(space.unit(way), head.forward) > LOOKED_AT:
                up, lines = space.rotate(head.rotation, space.UP), self.bindings(pointer).items()
                found += [
                    Caption(f"{name}: {does}", space.add(place, up, far * LINE * (7.5 - line)))
                    for line, (name, does) in enumerate(lines)
                ]
        return found
