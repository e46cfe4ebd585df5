"""The audience's view of the stage, on the board."""

from typing import Any

from vrcanvas.stage.filming import HALF_HEIGHT
from vrcanvas.studio.studio import Studio
from vrcanvas.view.graphics import Graphics
from vrcanvas.view.screen import Screen

SIZE = (640, 384)  # pixels


class Monitor:
    def __init__(self, graphics: Graphics, room: Any, panel: Any, order: int) -> None:
        self._screen = Screen(graphics, SIZE, room, panel, order)

    def update(self, studio: Studio) -> None:
        self._screen.switch(studio.panel.monitor is not None)
        if rect := studio.panel.monitor:
            self._screen.place(*rect)
            eye = studio.floor.carrying(studio.tracks.audience)
            self._screen.camera.look_from(eye, HALF_HEIGHT * rect.width / rect.height, HALF_HEIGHT)
