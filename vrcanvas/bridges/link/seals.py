"""Encrypting and authenticating what one peer and the host send each other.

Both begin with the code, and SPAKE2 gives them a key from it. Whoever listens in, or poses as
either, learns nothing that would let them try codes by themselves.
"""

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from spake2 import SPAKE2_A, SPAKE2_B

from vrcanvas.bridges.link import codes

GREETING = b"vrcanvas link\n"  # with the opening that follows it, this is the same in every release
OPENING = 33  # bytes
COUNT, TAG = 8, 16  # bytes before and after what is sealed
OVERHEAD = COUNT + TAG


class Forged(ValueError):
    """A message was not sealed with this key, or has been seen before."""


class Seal:
    """One direction of one channel. It opens messages only in order, but some may be missing."""

    def __init__(self, key: bytes, channel: int) -> None:
        self._cipher, self._channel = ChaCha20Poly1305(key), channel.to_bytes(4)
        self.count = 0  # of the last that was sealed, or opened

    def sealed(self, message: bytes) -> bytes:
        self.count += 1
        count = self.count.to_bytes(COUNT)
        return count + self._cipher.encrypt(self._channel + count, message, None)

    def opened(self, sealed: bytes) -> bytes:
        count = sealed[:COUNT]
        if len(sealed) < OVERHEAD or int.from_bytes(count) <= self.count:
            raise Forged("it is late")
        try:
            message = self._cipher.decrypt(self._channel + count, sealed[COUNT:], None)
        except InvalidTag:
            raise Forged("its seal is wrong") from None
        self.count = int.from_bytes(count)
        return message


class Seals:
    """The four seals of a connection: each way, for its letters and for its datagrams."""

    def __init__(self, key: bytes, is_host: bool) -> None:
        own, other = (0, 1) if is_host else (1, 0)
        self.letters_out, self.letters_in = Seal(key, own), Seal(key, other)
        self.datagrams_out, self.datagrams_in = Seal(key, 2 + own), Seal(key, 2 + other)


class Handshake:
    """One side of agreeing on a key. With different codes the keys differ, and nothing opens."""

    def __init__(self, code: str, is_host: bool) -> None:
        side = SPAKE2_B if is_host else SPAKE2_A
        self._spake, self._is_host = side(codes.secret_of(code), GREETING, GREETING), is_host
        self.opening: bytes = self._spake.start()

    def finish(self, their_opening: bytes) -> Seals:
        try:
            return Seals(self._spake.finish(their_opening), self._is_host)
        except Exception:  # the library raises a bare Exception for a point that is off its curve
            raise Forged("its opening is wrong") from None
