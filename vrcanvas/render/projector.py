"""A screen's window."""

from collections.abc import Mapping

from panda3d import core as p3d

from vrcanvas.engine.frame import Frame
from vrcanvas.engine.screen import Screen
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.render.audience import Audience, Copy
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.vsync import Vsync

Area = tuple[int, int, int, int]  # left, top, width and height, in the desktop's pixels
WINDOW = (1280, 720)


class Projector:
    """The window that shows the audience's view for one of the venue's screens."""

    def __init__(self, options: Mapping[str, str], screen: Screen, area: Area | None) -> None:
        """With no `area`, it is an ordinary window. Raises UserError if it cannot be opened."""
        window = p3d.WindowProperties()
        window.title, window.size = f"vrcanvas: {screen.name}", area[2:] if area else WINDOW
        window.cursor_hidden = window.fixed_size = True
        window.foreground = False  # the operator keeps the keyboard
        if area:
            window.origin, window.undecorated = area[:2], True
        self._graphics = Graphics(options, windowed=True, window=window)
        self._audience = Audience(self._graphics, tuple(window.size))
        self._audience.project_onto(self._graphics.surface)
        self.is_software = self._graphics.is_software
        self._vsync = Vsync(self._graphics.surface)
        self.copy = Copy(self._graphics, self._audience) if screen.ndi else None

    @property
    def closed(self) -> bool:
        return self._graphics.surface.is_closed()

    def update(self, frame: Frame, wardrobe: Wardrobe, screen: Screen) -> None:
        self._audience.update(frame, wardrobe, screen)

    def draw(self) -> None:
        """And show it at once, or at the monitor's next refresh."""
        self._vsync.update(has_headset=False)
        self._graphics.render()
        self._graphics.engine.flip_frame()

    def close(self) -> None:
        self._graphics.close()
