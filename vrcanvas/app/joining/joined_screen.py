"""The frames of a screen that has joined a show."""

import time
from collections.abc import Mapping

from vrcanvas.app.process_messages import ScreenPlace
from vrcanvas.app.screen_process import REDRAW, ScreenWindow
from vrcanvas.app.views import StageView
from vrcanvas.bridges.link.guest import LinkGuest
from vrcanvas.devices import monitors

LOOK, PULSE = 0.001, 0.05  # seconds between looks for a frame, and between signs of life


class JoinedScreen:
    """Draws each frame as it comes, and holds the last while none does."""

    def __init__(self, guest: LinkGuest, chosen: Mapping[str, str], windowed: bool) -> None:
        self._guest, self._chosen = guest, chosen
        self._monitors = monitors.Monitors() if windowed else None
        self.window: ScreenWindow | None = None
        self._problem = ""
        self._drawn = self._pulsed = 0.0

    @property
    def closed(self) -> bool:
        return self.window is not None and self.window.projector.closed

    def frame(self) -> None:
        guest, now = self._guest, time.perf_counter()
        is_new = guest.receive()
        if now > self._pulsed + PULSE:
            self._pulsed = now
            guest.send(trouble=self._problem)
        if (is_new or now > self._drawn + REDRAW) and self._monitors:
            self._drawn = now
            self._draw(self._monitors.at(now))
        else:
            time.sleep(LOOK)

    def _draw(self, found: list[monitors.Area]) -> None:
        screen, shown = self._guest.screen, self._guest.shown
        if screen is None or shown is None:
            return
        place = ScreenPlace(screen, monitors.area_of(screen, found))
        if screen.monitor and not place.area:  # a window elsewhere might cover the wrong picture
            self._problem = monitors.missing(screen, found)
            self._close_window()
            return
        if self.window is None or not self.window.suits(place):
            self._close_window()
            self.window = ScreenWindow(self._chosen, place)
        self.window.place = place
        self.window.draw(StageView(*shown))
        self._problem = self.window.problem

    def _close_window(self) -> None:
        if self.window:
            self.window.close()
        self.window = None

    def close(self) -> None:
        self._close_window()
        if self._monitors:
            self._monitors.close()
