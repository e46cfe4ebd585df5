"""Keeps a process for each of the venue's screens whose monitor is there, and for the preview."""

import time
from collections.abc import Callable, Mapping

from vrcanvas.app.children import ProcessStarter, RestartedProcess
from vrcanvas.app.pipe_end import FrameBundle
from vrcanvas.app.process_messages import (
    AUDIENCE,
    Duty,
    PreviewPicture,
    ProcessReport,
    ScreenPlace,
    WantedScreens,
)
from vrcanvas.devices import monitors
from vrcanvas.devices.monitors import Monitors

MODULE = "vrcanvas.app.screen_process"
HEADLESS = "it is not opened, because of --headless"
WINDOW_CLOSED = "its window was closed; turn Open screens off and on"
PREVIEW = "Preview"
PREVIEWS = 8  # a second


class Screens:
    """Starts, feeds, restarts and ends the screens' processes, in a studio and in a show."""

    def __init__(
        self,
        chosen: Mapping[str, str],
        windowed: bool,
        starter: ProcessStarter,
        on_preview: Callable[[PreviewPicture], object],
    ) -> None:
        """`on_preview` is called by another thread."""
        self._chosen, self._windowed = chosen, windowed
        self._starter, self._on_preview = starter, on_preview
        self._monitors: Monitors | None = None
        self._wanted, self._seen = WantedScreens(), object()
        self._processes: dict[int, RestartedProcess] = {}  # replaced, as `offer` may be reading it
        self._places: dict[int, ScreenPlace] = {}
        self._unopened: dict[int, str] = {}  # and why
        self._preview: RestartedProcess | None = None
        self._preview_due = 0.0
        self._latest = FrameBundle(0.0, 0.0, {})

    @property
    def is_starting(self) -> bool:
        return any(process.is_starting for process in self._processes.values())

    def reports(self) -> list[ProcessReport]:
        reports = []
        for key, screen in self._wanted.screens.items():
            if key in self._unopened:
                reports.append(ProcessReport(screen.name, self._unopened[key]))
            elif (process := self._processes[key]).closed_by_user:
                reports.append(ProcessReport(screen.name, WINDOW_CLOSED))
            else:
                reports.append(process.report(screen.name))
        if self._preview and (report := self._preview.report(PREVIEW)).problem:
            reports.append(report)
        return reports

    def tend(self, wanted: WantedScreens, now: float) -> None:
        """Call often, on the main thread."""
        self._wanted = wanted
        if self._monitors is None and self._windowed and wanted.screens:
            self._monitors = Monitors()
        found = self._monitors.at(now) if self._monitors and wanted.screens else []
        if (wanted.screens, found) != self._seen:
            self._seen = (wanted.screens, found)
            self._match(found)
        for key, process in self._processes.items():
            if child := process.tend():
                child.pipe.tell(self._places[key])
                if self._latest.views:  # the engine may be away
                    child.pipe.offer(self._newest)
        if wanted.preview and self._preview is None:
            duty = Duty(MODULE, "run_preview", (self._chosen,))
            self._preview = RestartedProcess(self._starter, duty, self._on_preview)
        if self._preview:
            self._preview.tend()

    def _match(self, found: list[monitors.Area]) -> None:
        """One whose monitor goes is closed, or the desktop would move it onto the operator's."""
        places, self._unopened = {}, {}
        for key, screen in self._wanted.screens.items():
            area = monitors.area_of(screen, found)
            if not self._windowed:
                self._unopened[key] = HEADLESS
            elif screen.monitor and area is None:
                self._unopened[key] = monitors.missing(screen, found)
            else:
                places[key] = ScreenPlace(screen, area)
        for key, process in self._processes.items():
            if process.child and key not in places:
                process.child.kill()
            elif process.child and places[key] != self._places[key]:
                process.child.pipe.tell(places[key])
        duty = Duty(MODULE, "run_screen", (self._chosen,))
        self._places = places
        self._processes = {
            key: self._processes.get(key) or RestartedProcess(self._starter, duty, lambda _: None)
            for key in places
        }

    def _newest(self) -> FrameBundle:
        return self._latest

    def offer(self, bundle: FrameBundle) -> None:
        """From any one thread."""
        self._latest = bundle.only(AUDIENCE)
        processes = list(self._processes.values())
        if self._preview and self._wanted.preview and time.monotonic() >= self._preview_due:
            self._preview_due = time.monotonic() + 1 / PREVIEWS
            processes.append(self._preview)
        for process in processes:
            if child := process.child:
                child.pipe.offer(self._newest)

    def close(self) -> None:
        for process in filter(None, (*self._processes.values(), self._preview)):
            process.close()
        if self._monitors:
            self._monitors.close()
