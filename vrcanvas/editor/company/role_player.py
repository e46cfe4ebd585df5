"""How an instrument's tracks are played by someone who has hands, but no editor."""

from collections.abc import Sequence
from typing import NamedTuple

from vrcanvas.controls.space import Placement
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.seat import Seat
from vrcanvas.engine.player_card import MouseStyle
from vrcanvas.engine.tracks.live import LiveTrack
from vrcanvas.engine.workspace import Workspace


class HeldRole(NamedTuple):
    """An armed track, and the part of it that a player has."""

    live: LiveTrack
    part: str
    others: frozenset[str]  # the parts that other people have


class RolePlayer:
    """The base of what an instrument registers as its `player`. Each player has one of each.

    It moves the roles that it is handed, and is given nothing with which to edit the document.
    """

    def __init__(self, workspace: Workspace, seat: Seat, gear: Gear) -> None:
        self.value, self.seat = workspace.value, seat

    def play(self, roles: Sequence[HeldRole], floor: Placement, seconds: float) -> None:
        """The seat's pointers have their hands. `floor` is the stage's, in their room."""

    def mouse_style(self, roles: Sequence[HeldRole]) -> MouseStyle:
        return MouseStyle()
