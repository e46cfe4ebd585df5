"""Worker processes. This loads little, so that one can start while the studio is still loading."""

import atexit
import contextlib
import ctypes
import gc
import importlib
import math
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from vrcanvas import jobs
from vrcanvas.app import parcels
from vrcanvas.errors import reason

# SIGBREAK is Ctrl+Break on Windows, and SIGHUP a terminal that closes elsewhere.
_NAMES = ("SIGINT", "SIGTERM", "SIGBREAK", "SIGHUP")
ENDINGS = [getattr(signal, name) for name in _NAMES if hasattr(signal, name)]
CONTEXT = multiprocessing.get_context("spawn")  # the studio has threads, so it must not fork
SELDOM = 1_000_000  # objects between collections while modules load, which leaves little garbage
GLANCE = 0.02  # seconds between looks at whether a call has been interrupted
GRACE = 1.0  # seconds that an interrupted process has to clear up, before it is killed


class Stopped(Exception):
    """The worker process died during a call. The next call starts another."""


class Interrupted(Exception):
    """The call was stopped, as was asked, and its process with it."""


def on_endings(stop: Callable[[], object]) -> None:
    """Have `stop` called on each signal that ends the program."""
    for number in ENDINGS:
        if number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, lambda *_: stop())


def _unwind(number: int, _frame: object) -> None:
    """End any Blender, and leave through the job's `with` blocks, which remove scratch files."""
    signal.signal(number, signal.SIG_IGN)
    os.killpg(os.getpid(), number)
    raise SystemExit


def _interrupt(process: BaseProcess) -> None:
    """It is never used again, since it may have been stopped half way through anything."""
    assert process.pid
    if sys.platform == "win32":
        subprocess.run(
            ["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False
        )
        return
    with contextlib.suppress(ProcessLookupError, PermissionError):  # it has gone already
        os.kill(process.pid, signal.SIGUSR1)
        wait([process.sentinel], GRACE)  # a kernel hears no signal until it returns
        os.killpg(process.pid, signal.SIGKILL)


def _begin(share: ctypes.c_double) -> None:
    def tell_the_studio(done: float | None) -> None:
        share.value = math.nan if done is None else done

    def die_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        if sys.platform != "win32":
            os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(1)

    if sys.platform != "win32":
        os.setpgid(0, 0)  # a group of its own, so that a Blender that it started dies with it
        signal.signal(signal.SIGUSR1, _unwind)
    jobs.listeners.append(tell_the_studio)
    threading.Thread(target=die_with_parent, daemon=True).start()
    for number in ENDINGS:  # the studio decides when, after any export
        signal.signal(number, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)
    thresholds = gc.get_threshold()
    gc.set_threshold(SELDOM)
    importlib.import_module("vrcanvas.editor.tasks")
    gc.freeze()
    gc.set_threshold(*thresholds)


def _answer(pipe: Connection) -> list[memoryview]:
    """The result of the next call, and what went wrong if it has none."""
    try:
        function, arguments = parcels.receive(pipe)
        return parcels.pack((function(*arguments), None))
    except Exception as error:
        return parcels.pack((None, reason(error)))


def _serve(pipe: Connection, share: ctypes.c_double) -> None:
    _begin(share)
    with contextlib.suppress(OSError):  # the studio has closed its end
        while True:
            parcels.send(pipe, _answer(pipe))


class Pool:
    """One process, which makes calls in turn. It starts at the first."""

    def __init__(self) -> None:
        self._courier = ThreadPoolExecutor(1, "jobs")
        self._pipe: Connection | None = None
        self.process: BaseProcess | None = None
        self._share = multiprocessing.RawValue(ctypes.c_double, math.nan)  # shared with it
        atexit.register(self._end_process)  # it ignores the signal that Python would end it with

    def submit(
        self, function: Callable[..., Any], *arguments: Any, stop: threading.Event | None = None
    ) -> Future[Any]:
        """Once `stop` is set, the call ends with `Interrupted`, and the later ones go on."""
        return self._courier.submit(self._call, function, arguments, stop or threading.Event())

    @property
    def share(self) -> float | None:
        """Of the call that is under way, if it has reported one."""
        share = self._share.value
        return None if math.isnan(share) else share

    def rest(self) -> None:
        """End the process after the calls given so far, without waiting. A call starts another."""
        self._courier.submit(self._end_process)

    def start(self) -> Connection:
        if not (self._pipe and self.process and self.process.is_alive()):
            self._end_process()
            self._pipe, far_end = CONTEXT.Pipe()
            self.process = CONTEXT.Process(target=_serve, args=(far_end, self._share))
            self.process.start()
            far_end.close()
        return self._pipe

    def _call(
        self, function: Callable[..., Any], arguments: tuple[Any, ...], stop: threading.Event
    ) -> Any:
        parts, pipe = parcels.pack((function, arguments)), self.start()
        try:
            parcels.send(pipe, parts)
            while not pipe.poll(GLANCE):
                if stop.is_set() and self.process:
                    _interrupt(self.process)
                    self._end_process()
                    raise Interrupted
            result, problem = parcels.receive(pipe)
        except (EOFError, OSError):
            self._end_process()
            raise Stopped from None
        finally:
            self._share.value = math.nan
        if problem is not None:
            raise RuntimeError(problem)
        return result

    def _end_process(self) -> None:
        if self._pipe and self.process:
            self._pipe.close()
            self.process.join()
        self._pipe = self.process = None

    def shutdown(self, cancel_futures: bool = False) -> None:
        self._courier.shutdown(cancel_futures=cancel_futures)
        self._end_process()
        atexit.unregister(self._end_process)


def _make_built_in_clips() -> None:
    importlib.import_module("vrcanvas.editor.tasks").load_builtin()


def started(with_built_in_clips: bool = False) -> Pool:
    """Its process starts now, rather than at the first real job."""
    pool = Pool()
    pool.start()
    if with_built_in_clips:
        pool.submit(_make_built_in_clips)
    return pool
