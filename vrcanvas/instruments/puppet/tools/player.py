"""Puppet tracks in a player's hands."""

from collections.abc import Sequence

from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import SIDES
from vrcanvas.editor.company.role_player import HeldRole, RolePlayer
from vrcanvas.editor.desk import Desk
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.seat import Seat
from vrcanvas.engine.player_card import MouseStyle
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.puppet.live import LivePuppet
from vrcanvas.instruments.puppet.tools.hands import PuppetHands, carries_a_point


def _puppets(roles: Sequence[HeldRole]) -> list[LivePuppet]:
    return [role.live for role in roles if isinstance(role.live, LivePuppet) and not role.part]


class PuppetPlayer(RolePlayer):
    """Plays each of their puppet tracks, as the host's own hands would."""

    def __init__(self, workspace: Workspace, seat: Seat, gear: Gear) -> None:
        super().__init__(workspace, seat, gear)
        self._hands, self._window = PuppetHands(workspace, seat, gear), Desk()

    def play(self, roles: Sequence[HeldRole], floor: Placement, seconds: float) -> None:
        self._hands.play(_puppets(roles), self.seat.pointers, self._window, 0.0, seconds)

    def mouse_style(self, roles: Sequence[HeldRole]) -> MouseStyle:
        puppets = _puppets(roles)
        used = [side for side in SIDES if any(side in live.grips for live in puppets)]
        if len(used) == len(SIDES):
            return MouseStyle("opposite", carries_a_point(puppets))
        return MouseStyle("left" if used == ["left"] else "right", carries_a_point(puppets))
