"""The inside of an engine's, a screen's or a seat's process: its start, heartbeat and end."""

import ctypes
import gc
import importlib
import math
import os
import queue
import signal
import statistics
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Sequence
from multiprocessing.connection import Connection
from typing import Any, NoReturn

from vrcanvas.app import processes
from vrcanvas.app.pipe_end import FrameBundle, PipeEnd
from vrcanvas.app.process_messages import CannotOpen, Duty, Vitals
from vrcanvas.errors import UserError

BEAT = 0.1  # seconds between a process's signs of life
# A thread sends those for as long as the frame in hand is allowed, so a process that is suspended
# is killed after its patience, and one that has hung after its allowance and its patience.
PATIENCE, ALLOWANCE = 2.0, 1.0
STARTING_PATIENCE = 30.0  # a library that is loading from a slow disk keeps the GIL
STARTING_ALLOWANCE = 300.0  # the first start after installing compiles kernels
LOADING_ALLOWANCE = 30.0  # for a frame that opens a window or sends bodies to the GPU
TITLE_BAR_ALLOWANCE = 120.0
REFRESH = 1 / 60  # seconds, by which missed frames are counted
DELAYS_KEPT = 30
_SET_PARENT_DEATH_SIGNAL = 1  # for Linux's prctl


def frame_allowance(has_title_bar: bool, is_software: bool) -> float:
    """On Windows and macOS a frame stands still while its window's title bar or edge is held."""
    if has_title_bar and sys.platform != "linux":
        return TITLE_BAR_ALLOWANCE
    return LOADING_ALLOWANCE if is_software else ALLOWANCE


class Attachment:
    """A process's tie to the one that started it, without which it ends at once."""

    def __init__(self, pipe: Connection) -> None:
        self.pipe = PipeEnd(pipe)
        self.problem = ""  # for the operator
        self._messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._bundle: FrameBundle | None = None
        self._arrived = threading.Event()
        self._patience, self._allowed_until = STARTING_PATIENCE, math.inf
        self._frames = self._missed = 0
        self._latest_frame: float | None = None
        self._drawn = FrameBundle(0.0, 0.0, {})
        self._delays: deque[float] = deque(maxlen=DELAYS_KEPT)
        threading.Thread(target=self._beat, name="heartbeat", daemon=True).start()

    def _beat(self) -> None:
        while True:
            if time.perf_counter() < self._allowed_until:
                self._tell_vitals()
            time.sleep(BEAT)

    def _tell_vitals(self) -> None:
        delay = statistics.median(self._delays.copy() or [0.0])
        frames = (self._frames, self._missed, delay, self._drawn.made)
        self.pipe.tell(Vitals(self._patience, *frames, self.problem))

    def allow(self, seconds: float, patience: float = PATIENCE) -> None:
        """Call in each frame. If the next call is more than `seconds` away, it has hung."""
        self._allowed_until = time.perf_counter() + seconds
        if patience != self._patience:
            self._patience = patience
            self._tell_vitals()  # at once: what comes next may keep the GIL

    def count_frame(self) -> None:
        now = time.perf_counter()
        if self._latest_frame is not None:
            self._missed += max(round((now - self._latest_frame) / REFRESH) - 1, 0)
        self._frames, self._latest_frame = self._frames + 1, now

    def note_drawn(self, bundle: FrameBundle) -> None:
        """Drawing the same one again counts for nothing."""
        if bundle.made != self._drawn.made:
            if self._frames and bundle.hands_read != self._drawn.hands_read:
                self._delays.append(time.perf_counter() - bundle.hands_read)
            self._drawn = bundle._replace(views={})
            self.count_frame()

    def wait_for_duty(self) -> Duty:
        self.pipe.listen(self._hear, lambda: os._exit(1))
        while True:
            self.allow(math.inf)
            if isinstance(message := self._messages.get(), Duty):
                return message

    def _hear(self, message: Any) -> None:
        if isinstance(message, FrameBundle):
            self._bundle = message
        else:
            self._messages.put(message)
        self._arrived.set()

    def wait(self, seconds: float) -> None:
        """Until a frame or a message has come since the last wait, or for so long at most."""
        self._arrived.wait(seconds)
        self._arrived.clear()

    @property
    def bundle(self) -> FrameBundle | None:
        """The newest. Take it before `messages`, which then has all that was told before it."""
        return self._bundle

    def messages(self) -> list[Any]:
        return [self._messages.get() for _ in range(self._messages.qsize())]

    def end(self, status: int) -> NoReturn:
        """Without Python's own ending, which a dead graphics driver or a thread could hold up."""
        try:
            self.pipe.flush()
            sys.stdout.flush()
        finally:
            os._exit(status)


def _leave_endings_to_the_parent() -> None:
    """A terminal signals all of our processes. SIGTERM can be meant for just this one."""
    for number in processes.ENDINGS:
        signal.signal(number, signal.SIG_DFL if number == signal.SIGTERM else signal.SIG_IGN)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    if sys.platform == "linux":  # so that even a process that is suspended goes with its parent
        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, ctypes.c_ulong(signal.SIGKILL))


def _load(module: str) -> None:
    thresholds = gc.get_threshold()
    gc.set_threshold(processes.SELDOM)
    if warm_up := getattr(importlib.import_module(module), "warm_up", None):
        warm_up()
    gc.freeze()
    gc.set_threshold(*thresholds)


def serve(pipe: Connection, modules: Sequence[str]) -> None:
    """The whole life of a process. It loads `modules`, and is then given a duty from one."""
    _leave_endings_to_the_parent()
    sys.setswitchinterval(0.0005)  # the longest that a frame and the pipe's threads wait in turn
    attachment = Attachment(pipe)
    try:
        for module in modules:
            _load(module)
            if pipe.poll():  # it is needed already, so it loads no more than its duty asks
                break
        module, function, arguments = attachment.wait_for_duty()
        attachment.allow(STARTING_ALLOWANCE, STARTING_PATIENCE)
        _load(module)
        getattr(importlib.import_module(module), function)(attachment, *arguments)
    except UserError as error:
        attachment.pipe.tell(CannotOpen(str(error)))
        attachment.end(1)
    except Exception:
        traceback.print_exc()
        attachment.end(1)
    attachment.end(0)
