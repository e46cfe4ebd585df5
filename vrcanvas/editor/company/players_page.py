"""The page on which the stage is opened to others, and roles are given out."""

from functools import partial

from vrcanvas.editor.company.company import Company
from vrcanvas.editor.company.player_picker import PlayerPicker
from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.messages import OpenLink
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine import labels
from vrcanvas.engine.engine import Engine
from vrcanvas.engine.shots.lanes import ShotLane
from vrcanvas.engine.tracks import roles
from vrcanvas.engine.tracks.roles import HOSTS_NAME, WHOLE_TRACK

USUAL_PORT = 7780
LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"


def playable_tracks(engine: Engine) -> dict[int, ShotLane]:
    """Those of this shot that an instrument plays."""
    mixer = engine.tracks.mixer
    every = (item for performer in engine.stage.performers for item in mixer.of(performer).items())
    return {key: lane for key, lane in every if lane.source in mixer.sources}


class PlayersPage(Dialog):
    """Shows the code, who has joined, and who plays each track."""

    title, icon, size = "Players", "user-group", (38, 13)

    def __init__(self, engine: Engine, company: Company) -> None:
        self._engine, self._workspace, self._company = engine, engine.workspace, company
        self._port = USUAL_PORT

    def draw(self, ui: Ui) -> None:
        self._draw_link(ui)
        ui.heading("Roles")
        if not (tracks := playable_tracks(self._engine)):
            ui.note("A role is a puppet's or a marionette's track. Add some on the Shot tab.")
        for key, lane in tracks.items():
            self._draw_track(ui, key, lane)
        for problem in self._company.problems():
            ui.warning(f"{problem[0].upper()}{problem[1:]}.")

    def _open_at(self, address: str | None) -> None:
        self._workspace.effects.append(OpenLink((address, self._port) if address else None))

    def _draw_link(self, ui: Ui) -> None:
        link = self._company.link
        if not link.address:
            ui.note("The stage is closed. Open it, and others can join with its code.")
            port = ui.entry("host-port", str(self._port), label="Port")
            if port is not None and port.strip().isdecimal() and 0 < int(port[:9]) < 65536:
                self._port = int(port)
            elif port is not None:
                self._workspace.tell("A port is a number from 1 to 65535.", True)
            network, here = (partial(self._open_at, address) for address in (EVERYWHERE, LOOPBACK))
            is_free = not link.is_opening
            ui.buttons(
                Button("host", "Open to the network", "On every address", network, enabled=is_free),
                Button("host-here", "To this machine only", "On loopback", here, enabled=is_free),
            )
            return
        ui.title(link.code, "key", "The code")
        ui.text(f"vrcanvas join {link.address} --name NAME")
        for peer in link.peers:
            line = f"{peer.name} ({peer.kind}): {peer.figures}"
            if peer.trouble:
                ui.warning(f"{line}; {peer.trouble}")
            else:
                ui.text(line)
        if not link.peers:
            ui.note("Nobody has joined yet.")
        close, is_free = partial(self._open_at, None), not self._workspace.project.locked
        ui.buttons(
            Button("unhost", "Close the stage", "Send everyone away", close, enabled=is_free)
        )

    def _draw_track(self, ui: Ui, key: int, lane: ShotLane) -> None:
        whose = labels.performer_name(self._engine.scene, lane.owner)
        self._draw_role(ui, key, WHOLE_TRACK, f"{whose}: {lane.name}")
        parts = self._engine.tracks.mixer.sources[lane.source].parts_of(key)
        if parts and ui.section(f"parts:{key}", "Its leg bar and strings"):
            for part, label in parts.items():
                self._draw_role(ui, key, part, label)

    def _draw_role(self, ui: Ui, track: int, part: str, label: str) -> None:
        names = roles.players_of(self._workspace.document, track)
        usual = names.get(WHOLE_TRACK, HOSTS_NAME)

        def give(name: str) -> None:
            is_usual = part != WHOLE_TRACK and name in (usual, HOSTS_NAME)
            roles.give_role(self._workspace.project, track, part, "" if is_usual else name)

        name = f"role:{track}:{part}".rstrip(":")
        if ui.row(name, label, "Choose who plays it", detail=names.get(part, usual)):
            self.inner = PlayerPicker(self._engine.tracks, give)
