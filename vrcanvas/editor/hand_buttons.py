"""What each hand points at, and what its buttons and stick do. They mean the same everywhere."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vrcanvas.controls import space
from vrcanvas.controls.parameters import BINDINGS, LEFT_HANDED
from vrcanvas.controls.state import Controls
from vrcanvas.editor import actions
from vrcanvas.editor.pointer import Pointer
from vrcanvas.engine.overlay import Caption

if TYPE_CHECKING:
    from vrcanvas.app.studio import Studio

PAN_SPEED = 600.0  # millimetres a second at full stick
# The actions of the lower and the upper button, by whether it is the main hand.
BUTTONS = {True: ("play", "undo"), False: ("record", "redo")}
LOOKED_AT, NEAR = 0.955, 0.5  # a cosine; metres from the eyes
LINE = 0.036  # radians between a controller's labels


class HandButtons:
    """Updates each hand's pointer, and acts on its buttons and its stick."""

    def __init__(self, studio: Studio) -> None:
        self._studio, self._workspace = studio, studio.workspace
        self._main: str | None = None

    @property
    def _playing(self) -> bool:
        """Whether an instrument has the grips and the sticks."""
        tracks, instrument = self._studio.tracks, self._studio.instrument
        return bool(tracks.has_hands or tracks.standing_by or (instrument and instrument.has_hands))

    def _point(self, controls: Controls) -> None:
        studio, in_vr = self._studio, controls.in_vr
        main = "left" if in_vr and self._workspace.value(LEFT_HANDED) else "right"
        for side, pointer in studio.pointers.items():
            hand, tools = controls.hand(side), studio.room_tools
            in_air = in_vr or hand.in_air
            among = in_air and tools.mode == "space" and tools.hanging.among(hand, studio.space)
            if studio.instrument and studio.instrument.holds(hand):
                among = True
            # A performer's hands go everywhere, and must not run the show by brushing the board.
            pointer.presses_by_touch = not studio.booth.locked
            pointer.update(hand, studio.panel, controls.time, in_air, among)
        if not (studio.pointer.down or studio.sheet.busy or studio.room_tools.busy):
            if main != self._main:
                studio.pointer, self._main = studio.pointers[main], main
            for pointer in studio.pointers.values():
                only_one = pointer.hand.tracked and not studio.pointer.hand.tracked
                if pointer.pressed or (only_one and (pointer.side == main or pointer.hand.in_air)):
                    studio.pointer = pointer
        self._workspace.in_air = in_vr or studio.pointer.hand.in_air

    def update(self, controls: Controls, seconds: float) -> float:
        """Returns the notches that the stick has scrolled."""
        self._point(controls)
        studio, in_vr, notches = self._studio, controls.in_vr, 0.0
        pointers = list(studio.pointers.values())
        if in_vr and studio.room.summon(pointers):
            return notches
        if any(pointer.pressed for pointer in pointers):
            studio.tracks.standing_by = []
        elif any(pointer.gripped and (in_vr or pointer.hand.in_air) for pointer in pointers):
            studio.tracks.rearm()
        playing = self._playing
        for button, action in (("gamepad/a", "record"), ("gamepad/b", "play")):
            if studio.gear.pressed(button):
                actions.perform(studio, action)
        for pointer in pointers:
            lower, upper = BUTTONS[pointer.side == self._main]
            if pointer.primary:
                actions.perform(studio, lower)
            if pointer.secondary and not studio.dialog:
                actions.perform(studio, upper)
            if playing:
                continue
            x, y = pointer.hand.stick
            if pointer is studio.pointer:
                notches += pointer.flick[1]
                if pointer.flick[0]:
                    actions.perform(studio, "step-on" if pointer.flick[0] > 0 else "step-back")
            elif x * x + y * y > 0.04 and not studio.dialog:
                studio.easel.viewport.slide(-x * PAN_SPEED * seconds, y * PAN_SPEED * seconds)
        if in_vr:
            studio.room.carry([] if playing else pointers)
        return notches

    def bindings(self, pointer: Pointer) -> dict[str, str]:
        """What each of a controller's inputs would do now. Those that do nothing are left out."""
        studio, main = self._studio, pointer.side == self._main
        instrument, tracks = studio.instrument, studio.tracks
        found = {"Trigger": "press", "Grip": "carry the board or the stage"}
        found["Stick"] = "scroll, and step frames" if pointer is studio.pointer else "pan the sheet"
        if tracks.marionettes.live:
            found |= {"Trigger": "take a string", "Stick": "reel a string"}
            found["Grip"] = "hold the bar" if main else "hold the leg bar"
        elif tracks.has_hands or tracks.standing_by:
            found |= {"Grip": "hold the puppet", "Stick": "steer"}
        elif instrument:
            found |= instrument.bindings(main)
        for button, name in zip(("Lower button", "Upper button"), BUTTONS[main], strict=True):
            if studio.actions[name].enabled(studio):
                found[button] = actions.label(studio, name).lower()
        if studio.sheet.tapping and main:
            found["Lower button"] = "tap the beat"
        return found

    def captions(self) -> list[Caption]:
        """Beside a controller that is raised and looked at."""
        head, found = self._studio.head, []
        if not (self._workspace.in_vr and self._workspace.value(BINDINGS)):
            return []
        for pointer in self._studio.pointers.values():
            way = space.subtract(pointer.hand.grip.position, head.position)
            far = space.dot(way, head.forward)
            idle = pointer.hand.tracked and not (pointer.down or pointer.gripping or pointer.near)
            if idle and far < NEAR and space.dot(space.unit(way), head.forward) > LOOKED_AT:
                up, lines = space.rotate(head.rotation, space.UP), self.bindings(pointer).items()
                found += [
                    Caption(
                        f"{name}: {does}",
                        space.add(pointer.hand.grip.position, up, far * LINE * (7.5 - i)),
                    )
                    for i, (name, does) in enumerate(lines)
                ]
        return found
