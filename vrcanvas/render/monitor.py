"""The audience's view of the stage, on the board."""

from typing import Any

from vrcanvas.app.studio import Studio
from vrcanvas.engine.filming import HALF_HEIGHT
from vrcanvas.render.audience import Audience
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.inset import Inset, Pane

SIZE, SHOW_SIZE = (640, 384), (640, 360)  # pixels


class Monitor:
    """Shows the audience's view of the stage in a small picture on the board."""

    def __init__(self, graphics: Graphics, room: Any, panel: Any, order: int) -> None:
        self._screen = Inset(graphics, SIZE, room, panel, order)
        self._given = (graphics, panel, order)
        self._show: tuple[Audience, Pane] | None = None  # made when it is first looked at

    def update(self, studio: Studio) -> None:
        rect, of_show = studio.panel.monitor, studio.tab == studio.booth.name
        self._screen.switch(rect is not None and not of_show)
        if rect and not of_show:
            self._screen.place(*rect)
            eye = studio.floor.carrying(studio.tracks.audience)
            self._screen.camera.look_from(eye, HALF_HEIGHT * rect.width / rect.height, HALF_HEIGHT)
        elif rect and self._show is None:
            graphics, panel, order = self._given
            audience = Audience(graphics, SHOW_SIZE, 1024)
            buffer, texture = graphics.flat_buffer("monitor", SHOW_SIZE)
            audience.project_onto(buffer)
            self._show = (audience, Pane(buffer, texture, panel, order))
        if self._show:
            audience, pane = self._show
            pane.switch(bool(rect and of_show))
            if rect and of_show:
                pane.place(*rect)
                audience.update(studio)
            elif studio.booth.projecting:  # so that it freezes at the same moment as the screens
                audience.update(studio, draw=False)
            else:
                audience.forget()
