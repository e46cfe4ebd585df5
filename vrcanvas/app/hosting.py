"""The link, as a session has it: closed, being opened, or serving players and screens."""

import ipaddress
import socket
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

from vrcanvas import __version__
from vrcanvas.app.studio import Studio
from vrcanvas.bridges.link import codes
from vrcanvas.bridges.network import Address, Network
from vrcanvas.editor.messages import Event, LinkState
from vrcanvas.engine.notices import Notice
from vrcanvas.errors import UserError

if TYPE_CHECKING:
    from vrcanvas.bridges.link.host import LinkHost

REPORTS = 0.25  # seconds between looks at the peers


def _opened(place: Address, network: Network) -> "LinkHost":
    from vrcanvas.bridges.link.host import LinkHost  # only now: it loads Zenoh and the ciphers

    return LinkHost(
        place, network.code or codes.from_environment() or codes.new(), network, __version__
    )


def address_of(place: Address) -> str:
    """As another machine would name it."""
    host, port = place
    if ipaddress.ip_address(host).is_unspecified:
        host = socket.gethostname().partition(".")[0] + ".local"
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


class Hosting:
    """Opens the link when a flag or a button asks, and passes events and frames through it."""

    def __init__(self, network: Network) -> None:
        """Raises UserError if a flag has asked for a port that is busy."""
        self._network, self._pool = network, ThreadPoolExecutor(1, "hosting")
        self.link = _opened(network.host, network) if network.host else None
        self._opening: Future[LinkHost] | None = None
        self.holds_frames = False  # while a restarted engine loads, screens keep their picture
        self._news: list[Event] = []
        self._state, self._due = LinkState(), 0.0

    @property
    def opening_lines(self) -> list[str]:
        if not self.link:
            return []
        code = f"that {codes.VARIABLE} has" if codes.from_environment() else self.link.code
        return [f"Players join {address_of(self.link.place)} with the code {code}"]

    def move_to(self, place: Address | None) -> None:
        """Neither closing nor opening holds up a frame."""
        if self.link:
            self._news += self.link.farewells()
            self._pool.submit(self.link.close)
        self.link, self._due = None, 0.0
        if place and not self._opening:
            self._opening = self._pool.submit(_opened, place, self._network)

    def poll(self, studio: Studio, now: float) -> list[Event]:
        events, self._news = self._news, []
        if (opening := self._opening) and opening.done():
            self._opening, self._due = None, 0.0
            try:
                self.link = opening.result()
            except UserError as error:
                events.append(Notice(str(error), True))
        if now >= self._due:
            self._due, self._state = now + REPORTS, LinkState(is_opening=bool(self._opening))
            if link := self.link:
                self._state = LinkState(address_of(link.place), link.code, link.reports())
        studio.company.link = self._state
        return [*events, *self.link.poll(now)] if self.link else events

    def offer(self, studio: Studio) -> None:
        if self.link and not self.holds_frames:
            cards = studio.company.cards()
            self.link.offer(studio.frame, studio.wardrobe, studio.show.screens, cards)

    def close(self) -> None:
        self._pool.shutdown()
        if self._opening and not self._opening.exception():
            self.link = self._opening.result()
        if self.link:
            self.link.close()
        self.link = self._opening = None
