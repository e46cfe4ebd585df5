"""Asks to whom a role is to be given."""

from collections.abc import Callable

from vrcanvas.editor.picker import Picker
from vrcanvas.editor.show.question import Question
from vrcanvas.engine.tracks.roles import GAMEPAD, GEAR, HOSTS_NAME, name_problem
from vrcanvas.engine.tracks.tracks import Tracks
from vrcanvas.errors import UserError

_ANOTHER = ""
_HINTS = {
    HOSTS_NAME: "The hands of whoever started the studio",
    GAMEPAD: "A gamepad on this machine, by itself",
    GEAR: "The gloves or trackers that the Gear page makes into hands",
}


class PlayerPicker(Picker):
    """Lists everyone who is known, and takes the name of someone who has yet to join."""

    def __init__(self, tracks: Tracks, then: Callable[[str], object]) -> None:
        seats, self._give = tracks.seats, then
        labels = {name: name for name in seats.names} | {_ANOTHER: "Someone else…"}
        here = {name.casefold() for name in seats.connected}
        hints = {name: "Has joined" if name.casefold() in here else "Not here" for name in labels}
        hints |= _HINTS | {_ANOTHER: "By the name that they will join with"}
        super().__init__("Who plays it?", labels, HOSTS_NAME, self._chosen_player, hints)

    def _chosen_player(self, name: str) -> None:
        if name == _ANOTHER:
            about = "They give it to vrcanvas join, as --name."
            self.closed, self.inner = False, Question("Their name", about, "", self._named)
        else:
            self._give(name)

    def _named(self, name: str) -> None:
        if problem := name_problem(name):
            raise UserError(problem)
        self.close()
        self._give(name)
