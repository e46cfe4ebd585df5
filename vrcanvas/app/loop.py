"""The frame loop."""

import contextlib
import signal
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from vrcanvas.app import pacing
from vrcanvas.app.head_start import HeadStart
from vrcanvas.app.outputs import Outputs
from vrcanvas.app.processes import ENDINGS
from vrcanvas.app.session import Session
from vrcanvas.app.workstation import Workstation
from vrcanvas.bridges.network import Network
from vrcanvas.console import say
from vrcanvas.editor.messages import Open, Perform
from vrcanvas.engine.notices import Notice
from vrcanvas.engine.stopwatch import Stopwatch

SHORTEST_FRAME = 1 / 144  # seconds, where neither a headset nor a monitor sets the pace
# Windows counts a thread's time only in steps of 15.6 ms.
WORK_CLOCK = time.perf_counter if sys.platform == "win32" else time.thread_time


class App:
    """The running program, which reads the devices, steps the studio and draws each frame."""

    def __init__(
        self,
        chosen: Mapping[str, str],
        opening: Open | Perform,
        *,
        project: Path | None = None,
        record: Path | None = None,
        network: Network | None = None,
        vr: str = "off",
        windowed: bool = True,
        head_start: HeadStart | None = None,
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        with contextlib.ExitStack() as stack:
            self.session = Session(
                chosen, project, record, network, head_start.pool if head_start else None
            )
            stack.callback(self.session.close)
            self._warm_up = pacing.WarmUp()
            self.rig = Workstation(
                chosen, vr, windowed, head_start.graphics if head_start else None
            )
            stack.callback(self.rig.close)
            resumed = isinstance(opening, Perform) and opening.resume
            self.outputs = Outputs(chosen, network or Network(), self.rig, windowed, resumed)
            stack.callback(self.outputs.close)
            self._collector = pacing.Collector()
            stack.callback(self._collector.close)
            self._cleanup = stack.pop_all()
        self.studio = self.session.studio
        self.studio.faults.contained, self.faults = True, self.studio.faults.seen
        self.studio.engine.stopwatch = Stopwatch(WORK_CLOCK)
        self.session.events.append(opening)
        if self.rig.why_no_vr:
            say(f"working at the desk. {self.rig.why_no_vr}. (--vr off skips this search.)")
            self.session.events.append(Notice(f"Working at the desk. {self.rig.why_no_vr}."))
        self._clock, self._began = clock, clock()

    def frame(self) -> None:
        self.rig.wait()
        now, studio, stopwatch = self._clock() - self._began, self.studio, self.studio.stopwatch
        stopwatch.start()
        self.session.events += self.outputs.events()
        studio.host.interface.surface.is_seen = self.rig.draws
        with self._surviving():
            for controls, events in self.rig.poll(studio.host.surroundings.desk, now):
                self.rig.buzz(self.session.step(controls, events))
        with self._surviving():
            self.rig.update(studio)
        stopwatch.lap("scene")
        with self._surviving():
            self.outputs.update(studio)
        stopwatch.lap("outputs")
        stopwatch.stop()
        if self.rig.draws:
            self.rig.draw()
        else:
            self.outputs.draw()
        self._warm_up.see(studio)
        self._collector.tidy(now, studio.quiet)

    @contextlib.contextmanager
    def _surviving(self) -> Iterator[None]:
        """A fault of ours must not cost the user their session."""
        try:
            yield
        except Exception as error:
            self.studio.reset()
            self.studio.faults.report(error, "")

    @property
    def loading(self) -> bool:
        return self.studio.workspace.busy or self.rig.speaker.loading or self._warm_up.busy

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        """As the program: it ends cleanly on a signal, and is closed afterwards."""

        def stop(*_: object) -> None:
            self.session.quitting = True

        with contextlib.closing(self):
            for number in ENDINGS:
                if number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                    signal.signal(number, stop)
            if self.outputs.page:
                print(f"The operator's page is at {self.outputs.address}", flush=True)
            yield

    def tidy(self) -> None:
        """Once a show is loaded, so that no collection of it falls in a cue."""
        self._collector.freeze()

    def run(self, until: Callable[[], object] = lambda: False) -> None:
        while not (self.session.quitting or self.rig.closed or until()):
            began = time.perf_counter()
            self.frame()
            if self.rig.headset is None:
                time.sleep(max(SHORTEST_FRAME - (time.perf_counter() - began), 0))

    def close(self) -> None:
        self._cleanup.close()
