"""The desktop's monitors, from left to right."""

from concurrent.futures import ThreadPoolExecutor

import screeninfo

from vrcanvas.engine.screen import Screen

Area = tuple[int, int, int, int]  # left, top, width and height, in pixels
EVERY = 2.0  # seconds between looks


def find() -> list[Area]:
    try:
        return sorted({(m.x, m.y, m.width, m.height) for m in screeninfo.get_monitors()})
    except screeninfo.ScreenInfoError:
        return []


def area_of(screen: Screen, monitors: list[Area]) -> Area | None:
    """None if its monitor is not there."""
    if not 0 < screen.monitor <= len(monitors):
        return None
    x, y, width, height = monitors[screen.monitor - 1]
    left, top, right, bottom = (
        round(share * size) for share, size in zip(screen.area, (width, height) * 2, strict=True)
    )
    return x + left, y + top, max(right - left, 16), max(bottom - top, 16)


def missing(screen: Screen, monitors: list[Area]) -> str:
    count = "none was" if not monitors else f"only {len(monitors)} can be"
    return f"monitor {screen.monitor} is missing ({count} found); connect it, or choose another"


class Monitors:
    """Looks again now and then, off the frame's thread, as projectors come and go."""

    def __init__(self) -> None:
        self._pool, self._areas, self._due = ThreadPoolExecutor(1, "monitors"), find(), 0.0
        self._looking = self._pool.submit(find)

    def at(self, time: float) -> list[Area]:
        if time >= self._due and self._looking.done():
            self._areas, self._due = self._looking.result(), time + EVERY
            self._looking = self._pool.submit(find)
        return self._areas

    def close(self) -> None:
        self._pool.shutdown()
