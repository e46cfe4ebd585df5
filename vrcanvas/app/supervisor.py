"""The top process of a show. It passes frames and input between the others, and restarts them.

It has no project, no window and no port, so that there is little in it to fail.
"""

import contextlib
import time
from typing import Any

from vrcanvas.app import processes, screens
from vrcanvas.app.children import LAST_WORDS, ChildProcess, ProcessStarter, RestartedProcess
from vrcanvas.app.engine_keeper import EngineKeeper
from vrcanvas.app.pipe_end import FrameBundle
from vrcanvas.app.process_messages import (
    AUDIENCE,
    SEAT,
    Duty,
    ProcessReports,
    Relayed,
    SeatOrder,
    ShowOrder,
    WantedScreens,
)
from vrcanvas.app.screens import Screens
from vrcanvas.errors import UserError

SEAT_MODULE = "vrcanvas.app.seat_process"
GLANCE = 0.05  # seconds between looks at the processes


class Supervisor:
    """Runs a show as an engine, a seat and screens, until it is signalled or the user closes it."""

    def __init__(self, order: ShowOrder) -> None:
        self._order, self._is_ending = order, False
        self._wanted = WantedScreens()
        self._seat_order = SeatOrder(order.chosen, order.vr, order.windowed)  # for the next seat
        self._seat: RestartedProcess | None = None
        self._seats_frame: FrameBundle | None = None  # the latest
        self._is_open = self._was_ready = False
        self._announced = -1  # the engine whose readiness was printed last, by its restarts
        with contextlib.ExitStack() as stack:
            self._starter = ProcessStarter([screens.MODULE, SEAT_MODULE] if order.has_seat else [])
            stack.callback(self._starter.close)
            self._screens = Screens(order.chosen, order.windowed, self._starter, self._tell_engine)
            stack.callback(self._screens.close)
            stack.callback(self._close_seat)
            self._engine = EngineKeeper(order, self._hear_engine)
            stack.callback(self._engine.close)
            self._starter.keep_a_spare()  # it loads beside the engine, and becomes the seat
            self._cleanup = stack.pop_all()

    def _tell_engine(self, message: object) -> None:
        self._engine.tell(message)

    def _hear_engine(self, message: Any) -> None:
        seat = self._seat.child if self._seat else None
        match message:
            case FrameBundle(views=views):
                if SEAT in views:
                    self._seats_frame = message.only(SEAT)
                    self._feed_seat(seat)
                if AUDIENCE in views:
                    self._screens.offer(message)
            case WantedScreens():
                self._wanted = message
            case Relayed() if seat:
                seat.pipe.tell(message)

    def _feed_seat(self, seat: ChildProcess | None) -> None:
        if seat and (bundle := self._seats_frame):
            seat.pipe.offer(lambda: bundle)

    def _hear_seat(self, message: Any) -> None:
        if isinstance(message, SeatOrder):
            self._seat_order = message
        else:
            self._engine.tell(message)

    def _tend_seat(self) -> None:
        """It opens once the engine is running, so that a show that is refused shows no window."""
        if self._seat is None:
            duty = Duty(SEAT_MODULE, "run_seat", (self._seat_order,))
            self._seat = RestartedProcess(self._starter, duty, self._hear_seat)
        seat = self._seat
        seat.duty = seat.duty._replace(arguments=(self._seat_order,))
        self._feed_seat(seat.tend())  # a new one has a picture even while the engine is away
        if seat.refusal and not self._seat_order.is_restart:
            raise UserError(seat.refusal)
        if seat.closed_by_user or (seat.child and seat.child.closed_by_user):
            self._is_ending = True

    def _announce(self) -> None:
        engine, seat = self._engine, self._seat
        if not self._is_open:
            has_seat = not self._order.has_seat or (seat and not seat.is_starting)
            if (lines := engine.opening_lines) is None or not has_seat:
                return
            self._is_open = True
            processes.on_endings(self._end)
            for line in lines:
                print(line, flush=True)
        lines = engine.ready_lines
        if lines and self._announced != engine.restarts and not self._screens.is_starting:
            self._announced = engine.restarts
            try:
                print("\n".join(lines), flush=True)
            except OSError:  # a terminal that has gone is no reason to end a show that is running
                if not self._was_ready:
                    raise
            self._was_ready = True

    def _end(self) -> None:
        self._is_ending = True

    def run(self) -> None:
        engine = self._engine
        while not (self._is_ending or engine.child.closed_by_user):
            engine.tend()
            is_loaded = engine.ready_lines is not None  # by then it has said which screens it wants
            if self._order.has_seat and (self._seat or engine.opening_lines is not None):
                self._tend_seat()
            self._screens.tend(self._wanted, time.monotonic())
            if is_loaded or not self._is_open:
                self._announce()
            if self._was_ready:
                self._starter.keep_a_spare()
            seats = [self._seat.report("Seat")] if self._seat else []
            engine.tell(ProcessReports([engine.report(), *seats, *self._screens.reports()]))
            time.sleep(GLANCE)

    def _close_seat(self) -> None:
        if self._seat:
            self._seat.close(LAST_WORDS)

    def close(self) -> None:
        self._cleanup.close()
