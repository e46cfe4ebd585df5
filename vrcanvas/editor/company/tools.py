"""The company as an editor's seat has it: its page, its addresses, and the others in the room."""

from collections.abc import Iterator
from functools import partial

from vrcanvas.editor.actions import Action
from vrcanvas.editor.company import colleagues
from vrcanvas.editor.company.company import Company
from vrcanvas.editor.company.players_page import PlayersPage, playable_tracks
from vrcanvas.editor.endpoint import Endpoint
from vrcanvas.editor.remote import address_part
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tools import Tools
from vrcanvas.engine.tracks import roles
from vrcanvas.engine.tracks.roles import HOSTS_NAME, WHOLE_TRACK

PLAYERS = "players"


class CompanyTools(Tools):
    """Opens the Players page, and shows where the others stand. It never has the hands."""

    def __init__(self, context: ToolContext, company: Company) -> None:
        super().__init__()
        self._engine, self._toolbox, self._company = context.engine, context.toolbox, company
        self._surroundings, self._seat = context.surroundings, context.seat

    def opener(self) -> Action:
        return Action(
            "Players…",
            "Open the stage to other puppeteers, and give out roles",
            lambda: self._toolbox.show(PlayersPage(self._engine, self._company)),
            icon=PlayersPage.icon,
        )

    def begin_frame(self) -> None:
        """At a desk they would stand between the camera and the stage."""
        super().begin_frame()
        if self._seat.in_vr:
            others = [each for each in self._company.colleagues if each.name != HOSTS_NAME]
            self.wires = colleagues.wires(others, self._surroundings.floor)
            self.captions = colleagues.captions(others, self._surroundings.floor)

    def _player_of(self, track: int) -> str:
        return roles.players_of(self._engine.workspace.document, track).get(WHOLE_TRACK, HOSTS_NAME)

    def _give(self, track: int, name: str | None) -> None:
        workspace = self._engine.workspace
        if name and (problem := roles.name_problem(name, is_a_players=False)):
            workspace.tell(f"The role was not given, as {problem}.", True)
        elif name is not None:
            roles.give_role(workspace.project, track, WHOLE_TRACK, name)

    def endpoints(self) -> Iterator[Endpoint]:
        seats = self._engine.tracks.seats
        yield Endpoint("/players", "Who has joined", "text", lambda: ", ".join(seats.connected))
        for key, lane in playable_tracks(self._engine).items():
            number = self._engine.stage.number(lane.owner)
            yield Endpoint(
                f"/role/{number}/{address_part(lane.name)}",
                f"Who plays {lane.name} of performer {number}",
                "text",
                partial(self._player_of, key),
                partial(self._give, key),
            )
