"""A thread that is handed frames, and sends only the newest. Handing one over never waits."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from vrcanvas.errors import reason

Parcel = TypeVar("Parcel")
RETRY = 1.0  # seconds after a failure


class Courier(Generic[Parcel]):
    """Sends the newest frame from a thread of its own, so that the caller never waits."""

    def __init__(self, send: Callable[[Parcel], object], close: Callable[[], object]) -> None:
        self.problem = ""  # while sending fails
        self._send, self._close = send, close
        self._frames: list[Parcel] = []
        self._ready, self._closing = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def offer(self, frame: Parcel) -> None:
        self._frames[:] = [frame]
        self._ready.set()

    def _run(self) -> None:
        sent = 0
        while self._ready.wait() and not self._closing.is_set():
            self._ready.clear()
            try:
                if self._frames:
                    self._send(self._frames.pop())
                sent += 1
                # A port that refuses a datagram says so only at the next.
                self.problem = self.problem if sent < 3 else ""
            except Exception as error:  # whatever it is, the operator is told and the show goes on
                self.problem, sent = reason(error) or type(error).__name__, 0
                self._closing.wait(RETRY)
        self._close()

    def close(self) -> None:
        self._closing.set()
        self._ready.set()
        self._thread.join(0.5)
