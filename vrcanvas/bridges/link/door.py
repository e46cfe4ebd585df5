"""The host's TCP port: it lets in whoever proves the code, and sends them their parcels."""

import asyncio
import contextlib
import ipaddress
import itertools
import queue
import socket
import threading
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct

from vrcanvas.bridges.link import letters, seals
from vrcanvas.bridges.link.figures import ParcelShelf
from vrcanvas.bridges.link.letters import Figures, Knock, ParcelPiece, Post, TurnedAway, Wanted
from vrcanvas.bridges.link.seals import Handshake, Seals
from vrcanvas.bridges.network import Address, family_of
from vrcanvas.engine.wardrobe import Wardrobe

PATIENCE = 5.0  # seconds for a peer to make each move of its handshake
MOST_WAITING, MOST_FROM_ONE = 64, 24  # who have yet to prove the code: in all, and at one address
FIRST_WAIT, LONGEST_WAIT = 0.5, 8.0  # seconds that an address waits after wrong codes, doubling
FORGIVEN = 600.0  # seconds with no wrong code, after which they are forgotten


@dataclass(eq=False)
class Peer:
    """Someone who has been let in."""

    number: int
    kind: str
    name: str
    seals: Seals
    post: Post
    heard: float = field(default_factory=time.monotonic)  # when their last datagram came
    is_gone: bool = False


@dataclass
class _Caller:
    """An address. Its handshakes take turns, so that it cannot try codes side by side."""

    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    waiting: int = 0
    wait: float = 0.0
    failed: float = 0.0


def _neighbourhood(host: str) -> str:
    """One IPv6 machine may have a whole subnet."""
    address = ipaddress.ip_address(host.partition("%")[0])
    address = getattr(address, "ipv4_mapped", None) or address
    return str(ipaddress.ip_network((address, 64), False) if address.version == 6 else address)


class Door:
    """Runs on a thread of its own. `refusal` says why someone who has the code is kept out."""

    def __init__(
        self,
        place: Address,
        secrets: tuple[str, str],
        allows: Callable[[str], bool],
        refusal: Callable[[Knock, list[Peer]], str],
    ) -> None:
        """`secrets` are the code, and the datagrams' password. Raises OSError for a busy port."""
        self._socket = socket.create_server(place, family=family_of(place[0]))
        (self._code, self._password), self._allows, self._refusal = secrets, allows, refusal
        self.news: queue.SimpleQueue[Peer] = queue.SimpleQueue()  # as each comes, and goes
        self.wrong_codes = 0
        self._peers: list[Peer] = []
        self._callers: dict[str, _Caller] = {}
        self._numbers, self._shelf, self._figures = itertools.count(1), ParcelShelf(), Figures(())
        self._loop, self._stocking = asyncio.new_event_loop(), asyncio.Lock()
        self._closing = asyncio.Event()
        self._thread = threading.Thread(target=self._run, name="door", daemon=True)
        self._thread.start()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        server = await asyncio.start_server(self._answer, sock=self._socket)
        await self._closing.wait()
        server.close()

    async def _answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.suppress(OSError, EOFError, ValueError, asyncio.CancelledError):
            host = (writer.get_extra_info("peername") or ("0.0.0.0",))[0]
            if self._allows(host) and (proven := await self._proof(host, reader, writer)):
                await self._admit(*proven)
        writer.close()

    async def _proof(
        self, host: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> tuple[Knock, Seals, Post] | None:
        now, callers = time.monotonic(), self._callers.items()
        self._callers = {k: c for k, c in callers if c.waiting or now - c.failed < FORGIVEN}
        caller = self._callers.setdefault(_neighbourhood(host), _Caller())
        waiting = sum(each.waiting for each in self._callers.values())
        if caller.waiting >= MOST_FROM_ONE or waiting >= MOST_WAITING:
            return None
        caller.waiting += 1
        try:
            size = len(seals.GREETING) + seals.OPENING
            greeting = await asyncio.wait_for(reader.readexactly(size), PATIENCE)
            if not greeting.startswith(seals.GREETING):
                return None
            async with caller.turn:
                await asyncio.sleep(caller.failed + caller.wait - time.monotonic())
                return await self._try_code(caller, greeting[len(seals.GREETING) :], reader, writer)
        finally:
            caller.waiting -= 1

    async def _try_code(
        self,
        caller: _Caller,
        opening: bytes,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
    ) -> tuple[Knock, Seals, Post] | None:
        try:
            handshake = Handshake(self._code, is_host=True)
            agreed = handshake.finish(opening)
            writer.write(handshake.opening)
            post = Post((reader, writer), agreed, "host")
            knock = await asyncio.wait_for(post.receive(), PATIENCE)
        except ValueError:
            caller.wait = min(max(2 * caller.wait, FIRST_WAIT), LONGEST_WAIT)
            caller.failed, self.wrong_codes = time.monotonic(), self.wrong_codes + 1
            return None
        return (knock, agreed, post) if isinstance(knock, Knock) else None

    async def _admit(self, knock: Knock, agreed: Seals, post: Post) -> None:
        if why := self._refusal(knock, self._peers):
            await post.send(TurnedAway(why))
            return
        peer = Peer(next(self._numbers), knock.kind, knock.name, agreed, post)
        for other in self._peers:  # they have come back before their old connection was missed
            if (other.kind, other.name.casefold()) == (peer.kind, peer.name.casefold()):
                other.post.close()
        self._peers.append(peer)
        try:
            await post.send(letters.Welcome(peer.number, self._password))
            self.news.put(peer)
            await post.send(self._figures)
            while isinstance(wanted := await post.receive(), Wanted):
                await self._send_parcel(post, wanted.checksum)
        finally:
            self._peers.remove(peer)
            peer.is_gone = True
            self.news.put(peer)
            post.close()

    async def _send_parcel(self, post: Post, checksum: str) -> None:
        data = self._shelf.parcels.get(checksum, b"")
        for start in range(0, max(len(data), 1), letters.PIECE):
            await post.send(ParcelPiece(checksum, data[start : start + letters.PIECE]))
            await asyncio.sleep(0)  # a quick network must not keep the others waiting

    async def _stock(self, wardrobe: Wardrobe) -> None:
        async with self._stocking:
            self._figures = await asyncio.to_thread(self._shelf.stock, wardrobe)
        for peer in self._peers:
            self.send(peer, self._figures)

    async def _post(self, peer: Peer, letter: Struct) -> None:
        with contextlib.suppress(OSError):
            await peer.post.send(letter)

    def _soon(self, work: Coroutine[Any, Any, None]) -> None:
        asyncio.run_coroutine_threadsafe(work, self._loop)

    # These may be called from any thread, and never wait.

    def stock(self, wardrobe: Wardrobe) -> None:
        self._soon(self._stock(wardrobe))

    def send(self, peer: Peer, letter: Struct) -> None:
        self._soon(self._post(peer, letter))

    def dismiss(self, peer: Peer) -> None:
        self._loop.call_soon_threadsafe(peer.post.close)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join(2.0)
