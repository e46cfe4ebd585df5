"""Look for a VR runtime that has gone, off the frame's thread: one that is starting is slow."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

from vrcanvas.devices.quiet import quietly

Device = TypeVar("Device")
EVERY = 1.0  # seconds between tries


class Reconnection(Generic[Device]):
    """Tries again and again to reach a device, for as long as it is asked for the result."""

    def __init__(self, connect: Callable[[], Device]) -> None:
        self._connect, self._pool = connect, ThreadPoolExecutor(1, "reconnection")
        self._attempt: Future[Device] | None = None
        self._due = 0.0

    def _try(self) -> Device:
        with quietly():  # a runtime's library prints a page each time that it finds no service
            return self._connect()

    def result(self) -> Device | None:
        """Call in each frame while the device is missing."""
        if (attempt := self._attempt) is None:
            if time.monotonic() >= self._due:
                self._attempt = self._pool.submit(self._try)
        elif attempt.done():
            self._attempt, self._due = None, time.monotonic() + EVERY
            return None if attempt.exception() else attempt.result()
        return None
