"""Playing reactions from one seat's keys, buttons and pedals."""

from collections.abc import Callable

from vrcanvas.controls import parameters
from vrcanvas.controls.parameters import REACTION, Parameter
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.seat import Seat
from vrcanvas.engine.life.records import REACTIONS, Reaction, reactions_of
from vrcanvas.engine.records import PERFORMERS
from vrcanvas.engine.tracks.tracks import Tracks
from vrcanvas.engine.workspace import Workspace

DOWN, UP = 0.6, 0.4  # of a control's travel; the gap keeps a worn pedal from chattering


def switch_of(reaction: Reaction) -> Parameter:
    return parameters.of_a_performer(reaction.performer, REACTION, reaction.name)


def _are_rivals(one: Reaction, other: Reaction) -> bool:
    """Two expressions, or two poses of one part."""
    return bool(one.face and other.face) or bool(
        one.motion and other.motion and one.part == other.part
    )


class ReactionButtons:
    """Turns reactions on and off, through the same switches that OSC and cues work."""

    def __init__(self, workspace: Workspace, seat: Seat, gear: Gear, tracks: Tracks) -> None:
        self._workspace, self._seat, self._gear, self._tracks = workspace, seat, gear, tracks
        self._held: dict[str, list[Reaction]] = {}  # by the key or the control that is down
        self._was_recording = False

    def is_on(self, reaction: Reaction) -> bool:
        return bool(self._workspace.value(switch_of(reaction)))

    def turn(self, reaction: Reaction, on: bool) -> None:
        """One that latches takes the place of any rival that is latched."""
        workspace = self._workspace
        theirs = reactions_of(workspace.document, reaction.performer).values()
        for other in theirs if on and reaction.latches else ():
            if other.latches and _are_rivals(reaction, other):
                workspace.override(switch_of(other), None)
        workspace.override(switch_of(reaction), on or None)

    def _on(self, has_it: Callable[[Reaction], bool]) -> list[Reaction]:
        """If several performers have a button, it is the chosen one's."""
        document = self._workspace.document
        every, cast = document[REACTIONS].values(), document[PERFORMERS]
        found = [each for each in every if has_it(each) and each.performer in cast]
        return [each for each in found if each.performer == self._seat.performer] or found

    def _press(self, name: str, reactions: list[Reaction]) -> None:
        if name not in self._held:
            self._held[name] = reactions
            for reaction in reactions:
                self.turn(reaction, not (reaction.latches and self.is_on(reaction)))

    def release(self, name: str) -> None:
        """A key or a control."""
        for reaction in self._held.pop(name, ()):
            if not reaction.latches:
                self.turn(reaction, False)

    def press_key(self, key: str) -> bool:
        """Returns whether a reaction has it."""
        if reactions := self._on(lambda reaction: reaction.key == key):
            self._press(key, reactions)
        return bool(reactions)

    def step(self) -> None:
        """Once a frame, before the hands' buttons do what they usually do."""
        workspace, gear = self._workspace, self._gear
        every = workspace.document[REACTIONS].values()
        if self._was_recording and not self._tracks.recording:
            for reaction in every:  # or it would hide the take that now plays back
                if reaction.latches and not self._tracks.recorder.overdubbing:
                    self.turn(reaction, False)
        self._was_recording = self._tracks.recording
        was, gear.taken = gear.taken, {each.control for each in every if each.control}
        for control in was - gear.taken:
            self.release(control)
        for control in sorted(gear.taken):
            self._follow(control)

    def _follow(self, control: str) -> None:
        """A tap within one frame counts. A hand that is lost keeps what it held."""
        if (value := self._gear.read(control)) is None:
            return
        if max(value, self._gear.peaks.get(control, value)) > DOWN:
            self._press(control, self._on(lambda reaction: reaction.control == control))
        elif value < UP:
            self.release(control)
