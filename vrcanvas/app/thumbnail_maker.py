"""Makes the pictures that the library is waiting for."""

import time
from collections import deque
from concurrent.futures import Future
from itertools import islice
from typing import NamedTuple

from vrcanvas.app import processes
from vrcanvas.editor.thumbnails import Thumbnails
from vrcanvas.engine import body as bodies
from vrcanvas.engine import portrait
from vrcanvas.engine.act import Act
from vrcanvas.engine.deferred_act import DeferredAct
from vrcanvas.engine.stored_clips import PackedClip
from vrcanvas.errors import MALFORMED
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip

BATCH = 8  # their model is sent once for them all
IDLE_SECONDS = 30.0  # after which the process ends, and gives its memory back
_latest_bodies: deque[bodies.Body] = deque(maxlen=BATCH)  # kept, since they are slow to make


def _sitter(act: Act) -> Clip | PackedClip:
    """As little as a picture needs. A stored clip stays as it is stored."""
    packed = act.packed if isinstance(act, DeferredAct) else None
    return packed or act.clip.spread(portrait.POSES)


def _picture(sitter: Clip | PackedClip) -> Array | None:
    try:
        clip = sitter.unpack() if isinstance(sitter, PackedClip) else sitter
        _latest_bodies.append(bodies.body_of(clip.skeleton))
        return portrait.portrait(clip)
    except MALFORMED:  # the studio names the damage when the clip is first used
        return None


def _pictures(sitters: list[Clip | PackedClip]) -> list[Array | None]:
    return [_picture(sitter) for sitter in sitters]


def make_now(thumbnails: Thumbnails) -> None:
    """All that are wanted, in this process, as a still picture needs."""
    acts = dict(thumbnails.wanted)
    thumbnails.keep(acts, _pictures([_sitter(act) for act in acts.values()]))
    _latest_bodies.clear()


class _Order(NamedTuple):
    thumbnails: Thumbnails
    acts: dict[int, Act]
    pictures: Future[list[Array | None]]


class ThumbnailMaker:
    """Has them made a few at a time in a process of its own, for which no job ever waits."""

    def __init__(self) -> None:
        self._pool = processes.Pool()
        self._order: _Order | None = None
        self._idle_since: float | None = None  # None while it has an order, or no process

    def update(self, thumbnails: Thumbnails) -> None:
        """Call in each frame that is drawn."""
        if order := self._order:
            if order.pictures.done():
                # If its process has died, these clips go without, and are not tried for ever.
                failed = order.pictures.exception() is not None
                missing: list[Array | None] = [None] * len(order.acts)
                order.thumbnails.keep(order.acts, missing if failed else order.pictures.result())
                self._order, self._idle_since = None, time.monotonic()
        elif thumbnails.wanted:
            acts = dict(islice(thumbnails.wanted.items(), BATCH))
            sitters = [_sitter(act) for act in acts.values()]
            self._order = _Order(thumbnails, acts, self._pool.submit(_pictures, sitters))
            self._idle_since = None
        elif self._idle_since is not None and time.monotonic() - self._idle_since > IDLE_SECONDS:
            self._idle_since = None
            self._pool.rest()

    def close(self) -> None:
        """It does not wait for pictures that nobody will see."""
        if (process := self._pool.process) and process.pid:  # it has none while it starts
            process.kill()
        self._pool.shutdown(cancel_futures=True)
