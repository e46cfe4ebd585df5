"""Start an engine's, a screen's or a seat's process, notice when it fails, and start another."""

import contextlib
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from multiprocessing import resource_tracker
from typing import Any

from vrcanvas.app import attachment, processes
from vrcanvas.app.pipe_end import PipeEnd
from vrcanvas.app.process_messages import (
    CannotOpen,
    ClosedByUser,
    Duty,
    PleaseEnd,
    ProcessReport,
    Vitals,
)

# Of the time between two looks at a child, no more counts as its silence. After Ctrl+Z, or a
# machine's sleep, it has been stopped just as long as we have.
LONGEST_GLANCE = 0.25
LAST_WORDS = 2.0  # seconds that a child has in which to end when it is asked
LONGEST_REST = 8.0  # seconds between starts of a process that fails before it draws
SPARE_AFTER = 0.5  # seconds, so that a new spare does not slow the one that was just taken
STOPPED = "it stopped, and is being restarted"


@contextlib.contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A child inherits this, or a Ctrl+C while it loads would print a traceback."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # starting it would undo the mask
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


class ChildProcess:
    """One process that runs `attachment.serve`. Make it on the main thread, which it dies with."""

    def __init__(self, modules: Sequence[str]) -> None:
        near_end, far_end = processes.CONTEXT.Pipe()
        self._process = processes.CONTEXT.Process(target=attachment.serve, args=(far_end, modules))
        with _ctrl_c_held_back():
            self._process.start()
        far_end.close()
        self.pid = self._process.pid
        self.vitals = Vitals(attachment.STARTING_PATIENCE)
        self.refusal, self.closed_by_user = "", False
        self._hear: Callable[[Any], object] = lambda _: None
        self._silence, self._looked = 0.0, time.monotonic()
        self._gone = threading.Event()
        self.pipe = PipeEnd(near_end)
        self.pipe.listen(self._on_message, self._on_end)

    def assign(self, duty: Duty, hear: Callable[[Any], object]) -> None:
        """`hear` is given its messages, on the pipe's thread."""
        self._hear = hear
        self.pipe.tell(duty)

    def _on_message(self, message: Any) -> None:
        match message:
            case Vitals():
                self.vitals, self._silence = message, 0.0
            case CannotOpen(reason):
                self.refusal = reason
            case ClosedByUser():
                self.closed_by_user = True
            case _:
                self._hear(message)

    def _on_end(self) -> None:
        self._process.join()  # only then are its ports and its claim on the project free
        self._gone.set()

    def is_gone(self) -> bool:
        """Ask often: this is also what kills one that has been silent for too long."""
        now = time.monotonic()
        self._silence += min(now - self._looked, LONGEST_GLANCE)
        self._looked = now
        if self._silence > self.vitals.patience:
            self.kill()
        return self._gone.is_set()

    def kill(self) -> None:
        if not self._gone.is_set():
            self._process.kill()

    def close(self, seconds: float = 0.0) -> None:
        """It has so long to end by itself."""
        self.pipe.tell(PleaseEnd())
        self._gone.wait(seconds)
        self.kill()
        self._gone.wait(LAST_WORDS)


class ProcessStarter:
    """Gives out processes, and can keep a spare that has loaded its modules already."""

    def __init__(self, spare_modules: Sequence[str] = ()) -> None:
        self._modules = spare_modules
        self._spare: ChildProcess | None = None
        self._spare_due = 0.0

    def keep_a_spare(self) -> None:
        """Call often, for as long as one is wanted."""
        if self._spare and self._spare.is_gone():
            self._spare, self._spare_due = None, time.monotonic() + LONGEST_REST
        if self._spare is None and self._modules and time.monotonic() >= self._spare_due:
            self._spare = ChildProcess(self._modules)

    def start(self, module: str) -> ChildProcess:
        if module not in self._modules or self._spare is None or self._spare.is_gone():
            return ChildProcess([module])
        child, self._spare, self._spare_due = self._spare, None, time.monotonic() + SPARE_AFTER
        return child

    def close(self) -> None:
        if self._spare:
            self._spare.close()


class RestartedProcess:
    """Keeps one duty done, by one process after another, until its user closes it."""

    def __init__(self, starter: ProcessStarter, duty: Duty, hear: Callable[[Any], object]) -> None:
        self.duty = duty  # of the next process
        self.child: ChildProcess | None = None
        self.refusal, self.closed_by_user = "", False
        self.deaths = 0
        self._starter, self._hear = starter, hear
        self._restarts, self._rest, self._start_due = -1, 0.0, 0.0

    def tend(self) -> ChildProcess | None:
        """Call often. Returns a process that it has just started."""
        if (child := self.child) and child.is_gone():
            self.child, self.deaths = None, self.deaths + 1
            self.refusal, self.closed_by_user = child.refusal, child.closed_by_user
            self._rest = 0.0 if child.vitals.frames else min(2 * self._rest + 0.25, LONGEST_REST)
            self._start_due = time.monotonic() + self._rest
        if self.child or self.closed_by_user or time.monotonic() < self._start_due:
            return None
        child = self._starter.start(self.duty.module)
        child.assign(self.duty, self._hear)
        self.child, self._restarts = child, self._restarts + 1
        return child

    @property
    def is_starting(self) -> bool:
        """For the first time."""
        return not (self.deaths or (self.child and self.child.vitals.frames))

    def report(self, name: str) -> ProcessReport:
        child, restarts = self.child, max(self._restarts, 0)
        if child and child.vitals.frames:
            return ProcessReport(name, child.vitals.problem, child.pid, restarts, child.vitals)
        problem = (self.refusal or STOPPED) if self.deaths else ""
        return ProcessReport(name, problem, child.pid if child else None, restarts)

    def close(self, seconds: float = 0.0) -> None:
        if self.child:
            self.child.close(seconds)
