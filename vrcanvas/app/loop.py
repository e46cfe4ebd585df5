"""The frame loop."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Generic, TypeVar

from vrcanvas.app import pacing, processes
from vrcanvas.app.head_start import HeadStart
from vrcanvas.app.host_devices import HostDevices
from vrcanvas.app.outputs import Outputs
from vrcanvas.app.screen_feed import ScreenFeed, StudioScreens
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


Devices = TypeVar("Devices", bound=HostDevices)


class FrameLoop(Generic[Devices]):
    """Reads the host's devices, steps the studio and feeds its outputs, frame after frame."""

    def __init__(
        self,
        chosen: Mapping[str, str],
        opening: Open | Perform,
        open_devices: Callable[[], Devices],
        screens: ScreenFeed,
        *,
        project: Path | None = None,
        record: Path | None = None,
        network: Network | None = None,
        keeps_token: bool = False,
        pool: processes.Pool | None = None,
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        """It closes the `screens`. With `keeps_token`, a page that is open goes on working."""
        with contextlib.ExitStack() as stack:
            stack.callback(screens.close)
            self.session = Session(chosen, project, record, network, pool)
            stack.callback(self.session.close)
            self._warm_up = pacing.WarmUp()
            self.rig = open_devices()
            stack.callback(self.rig.close)
            self.outputs = Outputs(network or Network(), self.rig, screens, keeps_token)
            stack.callback(self.outputs.close)
            self._collector = pacing.Collector()
            stack.callback(self._collector.close)
            self._cleanup = stack.pop_all()
        self.studio = self.session.studio
        self.studio.faults.contained, self.faults = True, self.studio.faults.seen
        self.studio.engine.stopwatch = Stopwatch(WORK_CLOCK)
        self.session.events.append(opening)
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
        self.rig.draw()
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

    @property
    def opening_lines(self) -> list[str]:
        """For the terminal."""
        page = [f"The operator's page is at {self.outputs.address}"] if self.outputs.page else []
        return page + self.session.hosting.opening_lines

    def tidy(self) -> None:
        """Once a show is loaded, so that no collection of it falls in a cue."""
        self._collector.freeze()

    def run(self, until: Callable[[], object] = lambda: False) -> None:
        while not (self.session.quitting or self.rig.closed or until()):
            began = time.perf_counter()
            self.frame()
            if not self.rig.headset:
                time.sleep(max(SHORTEST_FRAME - (time.perf_counter() - began), 0))

    def close(self) -> None:
        self._cleanup.close()


class App(FrameLoop[Workstation]):
    """The studio as one process, in which a hand shows in the frame that reads it."""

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
        super().__init__(
            chosen,
            opening,
            lambda: Workstation(chosen, vr, windowed, head_start.graphics if head_start else None),
            StudioScreens(chosen, windowed),
            project=project,
            record=record,
            network=network,
            keeps_token=isinstance(opening, Perform) and opening.resume,
            pool=head_start.pool if head_start else None,
            clock=clock,
        )
        if self.rig.why_no_vr:
            say(f"working at the desk. {self.rig.why_no_vr}. (--vr off skips this search.)")
            self.session.events.append(Notice(f"Working at the desk. {self.rig.why_no_vr}."))

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        """As the program: it ends cleanly on a signal, and is closed afterwards."""

        def stop() -> None:
            self.session.quitting = True

        with contextlib.closing(self):
            processes.on_endings(stop)
            for line in self.opening_lines:
                print(line, flush=True)
            yield
