"""What goes over a peer's TCP connection, and must arrive. Each is sealed, after its length."""

import asyncio
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from vrcanvas.bridges.link.seals import OVERHEAD, Seals
from vrcanvas.engine.screen import Screen
from vrcanvas.engine.tracks.roles import LONGEST_NAME

LENGTH = 4  # bytes
FROM_A_PEER, FROM_THE_HOST = 1024, 2**20  # bytes in a letter, at most
PIECE = 2**17  # bytes of a parcel in one letter
LARGEST_PARCEL = 2**30  # bytes
MOST_FIGURES = 1024
PLAYER, SCREEN = "player", "screen"
TAKEN = "someone else has that name; choose another"
Checksum = Annotated[str, Meta(pattern="^[0-9a-f]{64}$", max_length=64)]  # SHA-256
Words = Annotated[str, Meta(max_length=300)]


class Knock(Struct, tag=True):
    """A peer's first letter, which proves the code. Every release must be able to read it."""

    release: Annotated[str, Meta(max_length=64)]
    kind: Annotated[str, Meta(max_length=16)]
    name: Annotated[str, Meta(max_length=4 * LONGEST_NAME)]


class TurnedAway(Struct, tag=True):
    """Why a peer who has the code cannot come in. Every release must be able to read it."""

    why: Words


class Welcome(Struct, tag=True):
    """What a peer needs to open its datagrams."""

    number: Annotated[int, Meta(ge=1)]
    password: Annotated[str, Meta(pattern="^[0-9a-f]{32}$", max_length=32)]


class ParcelLabel(Struct, frozen=True):
    """Something large, which is sent only to a peer who lacks it."""

    checksum: Checksum
    size: Annotated[int, Meta(gt=0, le=LARGEST_PARCEL)]


class FigureLabel(Struct, frozen=True):
    """One of the bodies that frames name, and the parcels that it is made from."""

    key: Annotated[bytes, Meta(max_length=2**14)]
    skeleton: ParcelLabel
    model: ParcelLabel | None
    hidden: tuple[int, ...]  # of its model's nodes


class Figures(Struct, tag=True):
    """Every body that is on the stage, or that a cue may bring on."""

    all: Annotated[tuple[FigureLabel, ...], Meta(max_length=MOST_FIGURES)]


class Wanted(Struct, tag=True):
    """Asks for a parcel."""

    checksum: Checksum


class ParcelPiece(Struct, tag=True):
    """The next bytes of a parcel. With none, the host no longer has it."""

    checksum: Checksum
    data: bytes


class ScreenSettings(Struct, tag=True):
    """How a screen is to show frames; None while the venue has none of its name."""

    screen: Screen | None


PeersLetter = Knock | Wanted
HostsLetter = TurnedAway | Welcome | Figures | ParcelPiece | ScreenSettings


class Post:
    """One end of a connection, once its key has been agreed. It raises ValueError for nonsense."""

    def __init__(
        self,
        streams: tuple[asyncio.StreamReader, asyncio.StreamWriter],
        seals: Seals,
        role: Literal["host", "peer"],
    ) -> None:
        (self._reader, self._writer), self._seals = streams, seals
        kinds, self._largest = (
            (PeersLetter, FROM_A_PEER) if role == "host" else (HostsLetter, FROM_THE_HOST)
        )
        self._decoder = msgspec.msgpack.Decoder(kinds)

    async def send(self, letter: Struct) -> None:
        sealed = self._seals.letters_out.sealed(msgspec.msgpack.encode(letter, enc_hook=float))
        self._writer.write(len(sealed).to_bytes(LENGTH) + sealed)
        await self._writer.drain()

    async def receive(self) -> Any:
        size = int.from_bytes(await self._reader.readexactly(LENGTH))
        if size > self._largest + OVERHEAD:
            raise ValueError(f"a letter has more than {self._largest:,} bytes")
        sealed = await self._reader.readexactly(size)
        return self._decoder.decode(self._seals.letters_in.opened(sealed))

    def close(self) -> None:
        self._writer.transport.abort()
