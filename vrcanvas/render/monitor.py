"""The audience's view of the stage, on the board."""

from typing import Any

from vrcanvas.engine.frame import Frame
from vrcanvas.engine.freeze import Freeze
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.screen import Screen
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.render.audience import Audience
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.inset import Pane

SIZE, SHADOW_SIZE = (640, 360), 1024  # pixels


class Monitor:
    """Shows the audience's view of the stage in a small picture on the board."""

    def __init__(self, graphics: Graphics, panel: Any, order: int) -> None:
        self._audience, self._freeze = Audience(graphics, SIZE, SHADOW_SIZE), Freeze()
        buffer, texture = graphics.flat_buffer("monitor", SIZE)
        self._audience.project_onto(buffer)
        self._pane = Pane(buffer, texture, panel, order)

    def update(self, frame: Frame, wardrobe: Wardrobe, screen: Screen, rect: Rect | None) -> None:
        shown = self._freeze.shown(frame, wardrobe)
        self._pane.switch(rect is not None)
        if rect is None:
            self._audience.rest()
        else:
            self._pane.place(*rect)
            self._audience.update(*shown, screen, rect.width / rect.height)
