"""One end of a private pipe between two of our processes. Using it never waits for the other."""

import contextlib
import threading
from collections import deque
from collections.abc import Callable, Mapping
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from vrcanvas.app import parcels
from vrcanvas.app.packing import PackedValue, Pieces
from vrcanvas.bridges.courier import Courier


class FrameBundle(NamedTuple):
    """What other processes draw of one frame. Times are `perf_counter`'s, which all share."""

    made: float
    hands_read: float  # when the hands that it shows were
    views: Mapping[str, PackedValue]  # by whom each is for

    def only(self, view: str) -> "FrameBundle":
        return self._replace(views={view: self.views[view]})


class _Shipment(NamedTuple):
    """A bundle, without the parts that the one before it had."""

    times: tuple[float, float]
    views: Mapping[str, tuple[int, list[int]]]  # each one's root and parts
    new_parts: Mapping[int, Pieces]


class PipeEnd:
    """Sends every message in order, and of the frames only the newest."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe, self._sending = pipe, threading.Lock()
        self._messages: deque[object] = deque()
        self._frames: list[Callable[[], FrameBundle]] = []
        self._sent: Mapping[int, Pieces] = {}
        self._received: Mapping[int, Pieces] = {}
        self._courier = Courier[None](lambda _: self.flush(), lambda: None)

    @property
    def problem(self) -> str:
        """While a frame cannot be packed."""
        return self._courier.problem

    def tell(self, message: object) -> None:
        self._messages.append(message)
        self._courier.offer(None)

    def offer(self, make: Callable[[], FrameBundle]) -> None:
        """`make` is called by the sending thread, unless a newer frame is offered first."""
        self._frames[:] = [make]
        self._courier.offer(None)

    def flush(self) -> None:
        """Send what is waiting from this thread, as a process must before it ends."""
        with self._sending, contextlib.suppress(OSError):  # `listen` learns that the other has gone
            while self._messages:
                parcels.send(self._pipe, parcels.pack(self._messages.popleft()))
            if self._frames:
                parcels.send(self._pipe, parcels.pack(self._shipment(self._frames.pop()())))

    def _shipment(self, bundle: FrameBundle) -> _Shipment:
        parts: dict[int, Pieces] = {}
        for view in bundle.views.values():
            parts.update(view.parts)
        new_parts = {number: parts[number] for number in parts.keys() - self._sent.keys()}
        self._sent = parts
        views = {name: (view.root, list(view.parts)) for name, view in bundle.views.items()}
        return _Shipment((bundle.made, bundle.hands_read), views, new_parts)

    def _bundle(self, shipment: _Shipment) -> FrameBundle:
        parts = {**self._received, **shipment.new_parts}
        views = {
            name: PackedValue(root, {number: parts[number] for number in numbers})
            for name, (root, numbers) in shipment.views.items()
        }
        self._received = {number: parts[number] for view in views.values() for number in view.parts}
        return FrameBundle(*shipment.times, views)

    def listen(self, hear: Callable[[Any], object], ended: Callable[[], object]) -> None:
        """Both are called by a thread of its own; `ended` when the other process has gone."""
        threading.Thread(target=self._listen, args=(hear, ended), daemon=True).start()

    def _listen(self, hear: Callable[[Any], object], ended: Callable[[], object]) -> None:
        while True:
            try:
                message = parcels.receive(self._pipe)
            except (EOFError, OSError):
                break
            hear(self._bundle(message) if isinstance(message, _Shipment) else message)
        ended()
        self._courier.close()
        with self._sending:
            self._pipe.close()
