"""Send Python values between our own processes without holding up the frames.

Pickling a value whole, or copying it, keeps the GIL for as long as that takes: a tenth of a second
for a long take. So arrays are not copied, and everything goes down the pipe in small pieces.
"""

import contextlib
import io
import pickle
from collections.abc import Mapping
from multiprocessing.connection import Connection
from typing import Any

PIECE = 2**18  # bytes
TRIES = 20


class _Parts(list[memoryview]):
    """A file for pickle to write to, which only refers to what it is given."""

    def write(self, data: Any) -> None:
        self.append(pickle.PickleBuffer(data).raw())


def pack(value: object, reducers: Mapping[type, Any] | None = None) -> list[memoryview]:
    """Frames go on filling a value's cached properties, and pickle refuses an object that grows
    under it. Each property is filled once, so the retries end. `reducers` are a dispatch table.
    """

    def attempt() -> list[memoryview]:
        pickler = pickle.Pickler(parts := _Parts(), protocol=5)
        if reducers:
            pickler.dispatch_table = reducers
        pickler.dump(value)
        return parts

    for _ in range(TRIES - 1):
        with contextlib.suppress(RuntimeError):
            return attempt()
    return attempt()


def send(pipe: Connection, parts: list[memoryview]) -> None:
    for part in parts:
        for start in range(0, len(part), PIECE):
            pipe.send_bytes(part[start : start + PIECE])
    pipe.send_bytes(b"")


class _Arriving(io.RawIOBase):
    """One parcel, as a file for pickle to read."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe, self._piece, self._ended = pipe, memoryview(b""), False

    def readable(self) -> bool:
        return True

    def readinto(self, room: Any) -> int:
        if not (self._piece or self._ended):
            self._piece = memoryview(self._pipe.recv_bytes())
            self._ended = not self._piece
        count = min(len(room), len(self._piece))
        room[:count], self._piece = self._piece[:count], self._piece[count:]
        return count


def receive(pipe: Connection) -> Any:
    """Raises EOFError or OSError if the other process has gone."""
    arriving = io.BufferedReader(_Arriving(pipe), PIECE)
    try:
        return pickle.load(arriving)
    finally:
        while arriving.read(PIECE):  # to its end, so that the next parcel begins at its start
            pass
