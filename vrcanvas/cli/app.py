"""The frame loop."""

import contextlib
import time
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path

from vrcanvas.bridges.network import Network
from vrcanvas.cli import pacing
from vrcanvas.cli.main import say
from vrcanvas.cli.outputs import Outputs
from vrcanvas.cli.rig import Rig
from vrcanvas.cli.session import Session
from vrcanvas.errors import reason
from vrcanvas.studio.messages import Notice, Open, Perform

SHORTEST_FRAME = 1 / 144  # seconds, where neither a headset nor a monitor sets the pace


class App:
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
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        self.faults: list[str] = []
        with contextlib.ExitStack() as stack:
            self.session = Session(chosen, project, record, network)
            stack.callback(self.session.close)
            pacing.compile_kernels()
            self.rig = Rig(chosen, vr, windowed)
            stack.callback(self.rig.close)
            self.outputs = Outputs(chosen, network or Network(), self.rig, windowed)
            stack.callback(self.outputs.close)
            self._collector = pacing.Collector()
            stack.callback(self._collector.close)
            self._cleanup = stack.pop_all()
        self.studio = self.session.studio
        self.session.events.append(opening)
        if self.rig.why_no_vr:
            say(f"working at the desk. {self.rig.why_no_vr}. (--vr off skips this search.)")
            self.session.events.append(Notice(f"Working at the desk. {self.rig.why_no_vr}."))
        self._clock, self._began = clock, clock()

    def frame(self) -> None:
        self.rig.wait()
        now = self._clock() - self._began
        began = time.thread_time()
        self.session.events += self.outputs.events()
        try:
            for controls, events in self.rig.poll(self.studio, now):
                self.rig.buzz(self.session.step(controls, events))
            self.rig.update(self.studio)
        except Exception as error:  # a fault of ours must not cost the user their session
            self._survive(error)
        try:
            self.outputs.update(self.studio)
        except Exception as error:
            self._survive(error)
        self.outputs.frames.append((now, time.thread_time() - began))
        self.rig.draw() if self.rig.draws else self.outputs.draw()
        self._collector.tidy(now, self.studio.quiet)

    def _survive(self, error: Exception) -> None:
        where = traceback.extract_tb(error.__traceback__)[-1]
        fault = f"{type(error).__name__} in {Path(where.filename).name}, line {where.lineno}"
        self.studio.reset()
        if fault not in self.faults:
            self.faults.append(fault)
            self.session.events.append(
                Notice(f"Internal fault: {fault} ({reason(error)}). Your work is saved.", True)
            )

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
