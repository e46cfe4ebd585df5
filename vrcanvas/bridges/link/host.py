"""The stage's end of the link."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import msgspec

from vrcanvas.bridges.courier import Courier
from vrcanvas.bridges.link import datagrams, frames, letters, pulses
from vrcanvas.bridges.link.door import Door, Peer
from vrcanvas.bridges.link.letters import PLAYER, SCREEN, Knock, ScreenSettings
from vrcanvas.bridges.link.pulses import Bulletin, LossMeter, Pulse
from vrcanvas.bridges.link.timeline import HandsTimeline
from vrcanvas.bridges.network import Address, Network
from vrcanvas.controls.player_input import PlayerInput, PlayerNews
from vrcanvas.editor.messages import PeerReport
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.freeze import Freeze
from vrcanvas.engine.player_card import PlayerCard
from vrcanvas.engine.screen import MOST_SCREENS, Screen
from vrcanvas.engine.tracks.roles import name_problem
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.errors import MALFORMED, UserError, reason
from vrcanvas.kernels import Array

MOST_PLAYERS = 16
MOST_PULSES = 4 * (MOST_PLAYERS + MOST_SCREENS)  # that are read in a frame; the newest are kept
QUIET, GONE = 1.0, 10.0  # seconds of silence: a peer is reported and may be replaced; is dropped
SHORTEST_FRAME = 1 / 125  # seconds between bulletins


@dataclass(eq=False)
class _Connection:
    peer: Peer
    hands: HandsTimeline = field(default_factory=HandsTimeline)
    loss: LossMeter = field(default_factory=LossMeter)
    last: Pulse | None = None
    talk: Array | None = None
    round_trip: float = 0.0  # seconds; it follows the quickest
    settings: ScreenSettings | None = None  # that a screen was last sent

    @property
    def delay(self) -> float:
        return self.round_trip / 2 + self.hands.margin


class _Dispatch(NamedTuple):
    made: float  # by `perf_counter`
    frame: Frame
    on_screens: Frame  # which a freeze holds
    cards: list[tuple[Peer, PlayerCard | None]]


def _refusal(release: str, knock: Knock, peers: list[Peer]) -> str:
    if knock.release != release:
        releases = f"the host has vrcanvas {release}, and this is {knock.release}"
        return f"{releases}; install the same release on both"
    most = {PLAYER: MOST_PLAYERS, SCREEN: MOST_SCREENS}.get(knock.kind, 0)
    alike = {peer.name.casefold(): peer for peer in peers if peer.kind == knock.kind}
    namesake = alike.pop(knock.name.casefold(), None)
    if problem := name_problem(knock.name, is_a_players=knock.kind == PLAYER):
        return problem
    if namesake and time.monotonic() - namesake.heard < QUIET:
        return letters.TAKEN
    return f"the stage has room for {most} {knock.kind}s, and no more" if len(alike) >= most else ""


class LinkHost:
    """Hears players before each step, and sends everyone the frame after it. It never waits."""

    def __init__(self, place: Address, code: str, network: Network, release: str) -> None:
        self.place, self.code = place, code
        try:
            self._datagrams, password = datagrams.listening(place, MOST_PULSES)
            try:
                self._door = Door(
                    place, (code, password), network.allows, partial(_refusal, release)
                )
            except OSError:
                self._datagrams.close()
                raise
        except OSError as error:
            problem = f"cannot host on {place[0]}, port {place[1]} ({reason(error)})"
            raise UserError(f"{problem}; choose another port or address") from None
        self._connections: dict[str, _Connection] = {}  # by the key of their pulses
        self._courier, self._freeze = Courier(self._send, lambda: None), Freeze()
        self._stocked: object = None
        self._due = 0.0
        self.rejected = 0  # datagrams that had their seal, but made no sense

    def _greet(self) -> list[PlayerNews]:
        before = self._players()
        while not self._door.news.empty():
            peer = self._door.news.get()
            if peer.is_gone:
                self._connections.pop(f"up/{peer.number}", None)
            else:
                self._connections[f"up/{peer.number}"] = _Connection(peer)
        now = self._players()
        return [PlayerNews(name, name in now) for name in sorted(before ^ now)]

    def _players(self) -> set[str]:
        return {each.peer.name for each in self._connections.values() if each.peer.kind == PLAYER}

    def _hear(self, connection: _Connection, sealed: bytes, now: float) -> None:
        peer = connection.peer
        try:
            data = peer.seals.datagrams_in.opened(sealed[: pulses.LARGEST_PULSE])
        except ValueError:
            return
        try:
            pulse = pulses.pulse_in(data)
        except MALFORMED:
            self.rejected += 1
            return
        peer.heard, connection.last = time.monotonic(), pulse
        connection.loss.note(peer.seals.datagrams_in.count)
        if 0 <= (round_trip := time.perf_counter() - pulse.echo - pulse.held) < GONE:
            was = connection.round_trip or round_trip
            connection.round_trip = was + (0.2 if round_trip < was else 0.005) * (round_trip - was)
        if pulse.playing and peer.kind == PLAYER:
            connection.hands.add(pulse.playing.times, pulse.playing.rows, now)
            connection.talk = pulse.playing.talk

    def poll(self, now: float) -> list[PlayerNews | PlayerInput]:
        """`now` is by the studio's clock."""
        events: list[PlayerNews | PlayerInput] = [] if self._door.news.empty() else [*self._greet()]
        for key, sealed in self._datagrams.received():
            if connection := self._connections.get(key):
                self._hear(connection, sealed, now)
        for connection in self._connections.values():
            if time.monotonic() - connection.peer.heard > GONE:
                connection.peer.heard = time.monotonic() - QUIET  # so that it is done only once
                self._door.dismiss(connection.peer)
            elif connection.talk is not None and (row := connection.hands.at(now)) is not None:
                name = connection.peer.name
                events.append(PlayerInput(name, connection.delay, row, connection.talk))
        return events

    def offer(
        self,
        frame: Frame,
        wardrobe: Wardrobe,
        screens: Mapping[int, Screen],
        cards: Mapping[str, PlayerCard],
    ) -> None:
        """`screens` are the venue's, and `cards` are by players' names."""
        on_screens, held = self._freeze.shown(frame, wardrobe)
        if not self._connections or (now := time.perf_counter()) < self._due:
            return
        self._due = max(self._due + SHORTEST_FRAME, now - SHORTEST_FRAME)
        if (wardrobe, held) != self._stocked:
            self._stocked = (wardrobe, held)
            bodies = {**held.bodies, **wardrobe.bodies}
            skeletons = {**held.skeletons, **wardrobe.skeletons}
            self._door.stock(Wardrobe(bodies, skeletons, wardrobe.expected))
        for connection in self._connections.values():
            if connection.peer.kind == SCREEN:
                self._set_up(connection, screens)
        peers = (connection.peer for connection in self._connections.values())
        addressed = [
            (peer, cards.get(peer.name) if peer.kind == PLAYER else None) for peer in peers
        ]
        self._courier.offer(_Dispatch(now, frame, on_screens, addressed))

    def _set_up(self, connection: _Connection, screens: Mapping[int, Screen]) -> None:
        name = connection.peer.name.casefold()
        screen = next((each for each in screens.values() if each.name.casefold() == name), None)
        if connection.settings is None or connection.settings.screen is not screen:
            connection.settings = ScreenSettings(screen)
            self._door.send(connection.peer, connection.settings)

    def _send(self, dispatch: _Dispatch) -> None:
        """On the courier's thread."""
        live = held = msgspec.Raw(frames.packed(dispatch.frame))
        if dispatch.on_screens is not dispatch.frame:
            held = msgspec.Raw(frames.packed(dispatch.on_screens))
        for peer, card in dispatch.cards:
            bulletin = Bulletin(dispatch.made, held if peer.kind == SCREEN else live, card)
            sealed = peer.seals.datagrams_out.sealed(frames.ENCODER.encode(bulletin))
            self._datagrams.send(f"down/{peer.number}", sealed)

    def farewells(self) -> list[PlayerNews]:
        """For when it is about to be closed."""
        return [PlayerNews(name, False) for name in sorted(self._players())]

    def reports(self) -> tuple[PeerReport, ...]:
        return tuple(map(self._report, self._connections.values()))

    def _report(self, connection: _Connection) -> PeerReport:
        peer, last = connection.peer, connection.last
        trouble = " ".join(last.trouble.split()) if last else "it is connecting"
        if time.monotonic() - peer.heard > QUIET:
            trouble = "it is silent" if last else "its datagrams do not arrive; let UDP through"
        elif connection.settings and connection.settings.screen is None:
            trouble = "this venue has no screen of that name"
        loss = max(connection.loss.share, last.loss if last else 0.0)
        return PeerReport(peer.kind, peer.name, connection.delay, loss, trouble)

    def close(self) -> None:
        self._courier.close()
        self._door.close()
        self._datagrams.close()
