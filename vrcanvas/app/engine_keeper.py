"""Keeps a show's engine running."""

import time
from collections.abc import Callable
from typing import Any

from vrcanvas.app.children import ChildProcess
from vrcanvas.app.process_messages import (
    Duty,
    EngineLoaded,
    EngineRunning,
    PleaseEnd,
    ProcessReport,
    ShowOrder,
    ShowPlace,
)
from vrcanvas.console import say
from vrcanvas.errors import UserError

MODULE = "vrcanvas.app.engine_process"
STEADY = 10.0  # seconds that a loaded engine must last for its end not to be part of a crash loop
MOST_CRASHES = 5  # in a row


class EngineKeeper:
    """Starts a show's engine, and after each crash another, from where the last had got to."""

    def __init__(self, order: ShowOrder, hear: Callable[[Any], object]) -> None:
        """`hear` is given the messages that are for other processes, on the pipe's thread."""
        self._order, self._pass_on = order, hear
        self.opening_lines: list[str] | None = None  # once the latest engine is running
        self.ready_lines: list[str] | None = None  # and once it is loaded
        self.restarts = self._crashes = 0
        self._has_run = False
        self._loaded_at: float | None = None
        self._start()

    def _start(self) -> None:
        self.opening_lines = self.ready_lines = self._loaded_at = None
        self.child = ChildProcess([MODULE])
        order = self._order._replace(is_restart=self._has_run)
        self.child.assign(Duty(MODULE, "run_engine", (order,)), self._hear)

    def _hear(self, message: Any) -> None:
        match message:
            case ShowPlace():
                self._order = self._order._replace(place=message)
            case EngineRunning(lines):
                self.opening_lines, self._has_run = lines, True
            case EngineLoaded(lines):
                self.ready_lines, self._loaded_at = lines, time.monotonic()
            case _:
                self._pass_on(message)

    def tell(self, message: object) -> None:
        """While it is away this is dropped, so that a GO pressed meanwhile never fires."""
        child = self.child
        if self.opening_lines is not None:
            child.pipe.tell(message)

    def report(self) -> ProcessReport:
        child = self.child
        return ProcessReport("Engine", child.vitals.problem, child.pid, self.restarts, child.vitals)

    def tend(self) -> None:
        """Raises UserError if the show cannot be opened, or keeps crashing."""
        if not self.child.is_gone() or self.child.closed_by_user:
            return
        refusal = self.child.refusal
        if refusal and not self._has_run:
            raise UserError(refusal)
        was_steady = self._loaded_at is not None and time.monotonic() - self._loaded_at > STEADY
        self._crashes = 1 if was_steady else self._crashes + 1
        if self._crashes >= MOST_CRASHES:
            cause = f" ({refusal})" if refusal else ""
            raise UserError(
                f"{self._order.place.project}: the engine stopped {MOST_CRASHES} times in a row"
                f"{cause}, so the show has ended; look for the fault with --check, and carry on "
                "with --resume"
            )
        say(f"{refusal or 'the engine has stopped'}. Screens hold their picture while it restarts.")
        self.restarts += 1
        self._start()

    def close(self) -> None:
        """One that is running saves its work first, however long that takes."""
        try:
            self.child.pipe.tell(PleaseEnd())
            while self.opening_lines is not None and not self.child.is_gone():
                time.sleep(0.01)
        finally:
            self.child.close()
