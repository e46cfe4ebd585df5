"""A player's or a screen's end of the link. It connects, and connects again, by itself."""

import asyncio
import contextlib
import threading
import time
from typing import NamedTuple

from vrcanvas.bridges.link import datagrams, figures, frames, letters, pulses, seals
from vrcanvas.bridges.link.datagrams import Datagrams
from vrcanvas.bridges.link.figures import ParcelCache
from vrcanvas.bridges.link.letters import (
    FigureLabel,
    Figures,
    Knock,
    ParcelLabel,
    ParcelPiece,
    Post,
    ScreenSettings,
    TurnedAway,
    Wanted,
    Welcome,
)
from vrcanvas.bridges.link.pulses import Bulletin, LossMeter, PlayedMoments, Pulse
from vrcanvas.bridges.link.seals import Handshake, Seals
from vrcanvas.bridges.network import Address
from vrcanvas.engine.body import Body
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.player_card import PlayerCard
from vrcanvas.engine.screen import Screen
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.errors import MALFORMED, reason
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.show.records import checked_screen

PATIENCE = 15.0  # seconds for a handshake, which waits its turn after a wrong code
RETRY, RETRY_REFUSED = 0.25, 2.0  # seconds
QUIET, GONE = 1.0, 4.0  # seconds with no bulletin: its datagrams are opened again; everything is
KEPT = 8  # bulletins between two frames
TRIES_FOR_A_NAME = 3  # in case it is one's own, from before a crash


class Refused(Exception):
    """The host will not have this peer, and says why."""


class _Channel(NamedTuple):
    """The datagrams of one connection."""

    datagrams: Datagrams
    seals: Seals
    key: str


class LinkGuest:
    """Its thread does all that is slow. Each frame calls `send` and `receive`."""

    def __init__(self, place: Address, code: str, knock: Knock) -> None:
        self._place, self._code, self._knock = place, code, knock
        self.refusal = ""  # why it was never let in. It then tries no more.
        self.trouble = "connecting"  # in words, or nothing while all is well
        self.progress: float | None = None  # of the models that are arriving
        self.has_joined = False
        self.screen: Screen | None = None
        self.card = PlayerCard()
        self.shown: tuple[Frame, Wardrobe] | None = None  # the last frame that had all its bodies
        self._wardrobe, self._made = Wardrobe(), dict[FigureLabel, tuple[Body, Skeleton]]()
        self._line: _Channel | None = None
        self._cache, self._loss = ParcelCache(), LossMeter()
        self.stamp = 0.0  # of the last bulletin, by the host's clock
        self._heard = self._looked = time.perf_counter()  # when one came, and was last looked for
        self._loop, self._closing = asyncio.new_event_loop(), asyncio.Event()
        self._thread = threading.Thread(target=self._run, name="link", daemon=True)
        self._thread.start()

    # In each frame

    @property
    def is_live(self) -> bool:
        return self._line is not None and bool(self.stamp) and self._silence < QUIET

    @property
    def condition(self) -> str:
        """In words, or nothing while all is well."""
        if self.trouble:
            return self.trouble
        if self.progress is not None:
            return f"fetching the models, {self.progress:.0%}"
        if not self.is_live:
            return "the host is silent" if self.shown else "connecting"
        if self._knock.kind == letters.SCREEN and self.shown and not self.screen:
            return "the venue has no screen of that name yet"
        return "" if self.shown else "connecting"

    @property
    def _silence(self) -> float:
        """A long frame of our own, as when models go to the GPU, is not the host's silence."""
        return self._looked - self._heard

    def send(self, playing: PlayedMoments | None = None, trouble: str = "") -> None:
        """`trouble` is for the operator."""
        if line := self._line:
            if self.progress is not None:
                trouble = f"it has {self.progress:.0%} of the models"
            held = time.perf_counter() - self._heard
            pulse = Pulse(self.stamp, held, self._loss.share, trouble[:200], playing)
            sealed = line.seals.datagrams_out.sealed(frames.ENCODER.encode(pulse))
            line.datagrams.send(line.key, sealed)

    def receive(self) -> bool:
        """Take the newest bulletin, and return whether there was one."""
        line, newest = self._line, None
        for _, sealed in line.datagrams.received() if line else ():
            with contextlib.suppress(ValueError):
                assert line
                newest = line.seals.datagrams_in.opened(sealed)
                self._loss.note(line.seals.datagrams_in.count)
        if newest is None:
            self._looked = time.perf_counter()
            return False
        try:
            bulletin: Bulletin = pulses.BULLETINS.decode(newest)
            frame, wardrobe = frames.unpacked(bulletin.frame), self._wardrobe
        except MALFORMED:
            return False
        self.stamp, self._heard = bulletin.time, time.perf_counter()
        self._looked = self._heard
        self.card = bulletin.card or self.card
        if frames.can_be_drawn(frame, wardrobe):
            self.shown = (frame, wardrobe)
        return True

    # On its own thread

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._until_closed())

    async def _until_closed(self) -> None:
        staying = asyncio.create_task(self._stay_connected())
        await self._closing.wait()
        staying.cancel()

    async def _stay_connected(self) -> None:
        refusals = 0
        while True:
            try:
                await self._visit()
            except Refused as refused:
                self.trouble, refusals = str(refused), refusals + 1
                may_pass = self.trouble == letters.TAKEN and refusals < TRIES_FOR_A_NAME
                if not (self.has_joined or may_pass):
                    self.refusal = self.trouble
                    return
                await asyncio.sleep(QUIET if may_pass else RETRY_REFUSED)
            except (OSError, EOFError, *MALFORMED) as error:
                lost = "the host has gone" if self.has_joined else "the host does not answer"
                self.trouble = f"{lost} ({reason(error)})" if isinstance(error, OSError) else lost
                await asyncio.sleep(RETRY)

    async def _visit(self) -> None:
        reader, writer = await asyncio.wait_for(asyncio.open_connection(*self._place), GONE)
        tasks: list[asyncio.Task[None]] = []
        try:
            post, agreed, welcome = await asyncio.wait_for(self._enter(reader, writer), PATIENCE)
            self.has_joined, self.trouble, self._loss = True, "", LossMeter()
            inbox = _Inbox()
            works = (
                self._read(post, inbox),
                self._dress(post, inbox),
                self._watch(agreed, welcome),
            )
            tasks = [asyncio.create_task(work) for work in works]
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            writer.transport.abort()
            self._hang_up()

    async def _enter(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> tuple[Post, Seals, Welcome]:
        handshake = Handshake(self._code, is_host=False)
        writer.write(seals.GREETING + handshake.opening)
        try:
            agreed = handshake.finish(await reader.readexactly(seals.OPENING))
        except (EOFError, ConnectionError, ValueError):
            if self.has_joined:
                raise
            raise Refused("it is no stage, or its --allow leaves this machine out") from None
        post = Post((reader, writer), agreed, "peer")
        await post.send(self._knock)
        try:
            answer = await post.receive()
        except (EOFError, ConnectionError, ValueError):
            raise Refused("the code is wrong; ask the host for it") from None
        if not isinstance(answer, Welcome):
            raise Refused(answer.why if isinstance(answer, TurnedAway) else "it makes no sense")
        return post, agreed, answer

    def _hang_up(self) -> None:
        line, self._line = self._line, None
        if line:
            line.datagrams.close()

    async def _watch(self, agreed: Seals, welcome: Welcome) -> None:
        """One lost packet can spoil a session's opening unnoticed, so a silent one is replaced."""
        self._heard, self.stamp, opened = time.perf_counter(), 0.0, -QUIET
        while self._silence < GONE:
            if not self.is_live and self._looked - opened > QUIET / 2:
                self._hang_up()
                with contextlib.suppress(OSError):
                    given = (self._place, welcome.number, welcome.password, KEPT)
                    line = await asyncio.to_thread(datagrams.connected, *given)
                    self._line, opened = (
                        _Channel(line, agreed, f"up/{welcome.number}"),
                        time.perf_counter(),
                    )
            await asyncio.sleep(0.05)
        cause = "it may be loading" if self.shown else "a firewall may be stopping UDP"
        raise OSError(f"no frames come; {cause}")

    async def _read(self, post: Post, inbox: "_Inbox") -> None:
        while True:
            match await post.receive():
                case ScreenSettings(screen):
                    self.screen = screen and checked_screen(screen)
                case Figures(labels):
                    inbox.labels = labels
                    inbox.has_changed.set()
                case ParcelPiece() as piece:
                    await inbox.pieces.put(piece)

    async def _dress(self, post: Post, inbox: "_Inbox") -> None:
        """Have every body that the host names, and forget the rest."""
        while await inbox.has_changed.wait():
            inbox.has_changed.clear()
            labels = inbox.labels
            new = [label for label in labels if label not in self._made]
            parcels = await self._parcels(post, inbox, new)
            for label in new:
                if all(each is None or each in parcels for each in (label.skeleton, label.model)):
                    made = await asyncio.to_thread(figures.body_of, label, parcels.__getitem__)
                    self._made[label] = made
            self._made = {label: self._made[label] for label in labels if label in self._made}
            bodies = {label.key: body for label, (body, _) in self._made.items()}
            skeletons = {label.key: skeleton for label, (_, skeleton) in self._made.items()}
            self._wardrobe, self.progress = Wardrobe(bodies, skeletons, [*bodies.values()]), None

    async def _parcels(
        self, post: Post, inbox: "_Inbox", labels: list[FigureLabel]
    ) -> dict[ParcelLabel, bytes]:
        """From the cache, or else the host. One that the host no longer has is left out."""
        wanted = {each for label in labels for each in (label.skeleton, label.model) if each}
        found = {}
        for label in wanted:
            if (data := await asyncio.to_thread(self._cache.read, label)) is not None:
                found[label] = data
        lacking, done = wanted - found.keys(), 0
        for label in lacking:
            await post.send(Wanted(label.checksum))
            arrived = bytearray()
            while len(arrived) < label.size and (piece := (await inbox.pieces.get()).data):
                arrived += piece
                self.progress = (done + len(arrived)) / sum(each.size for each in lacking)
            done += label.size
            if figures.is_whole(label, arrived):
                found[label] = bytes(arrived)
                await asyncio.to_thread(self._cache.keep, label, found[label])
        return found

    def close(self) -> None:
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join(2.0)


class _Inbox:
    """What one connection's letters have brought, until it is dealt with."""

    def __init__(self) -> None:
        self.labels: tuple[FigureLabel, ...] = ()
        self.has_changed = asyncio.Event()
        self.pieces: asyncio.Queue[ParcelPiece] = asyncio.Queue(16)
