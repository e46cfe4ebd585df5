"""The audience's view of the stage, for a panel."""

from panda3d import core as p3d

from vrcanvas.engine.frame import Frame
from vrcanvas.engine.freeze import Freeze
from vrcanvas.engine.screen import Screen
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.render.audience import Audience
from vrcanvas.render.graphics import Graphics

SIZE, SHADOW_SIZE = (960, 540), 1024  # pixels


class Monitor:
    """Draws the audience's view into a texture, but only while a panel shows it."""

    def __init__(self, graphics: Graphics) -> None:
        self._audience, self._freeze = Audience(graphics, SIZE, SHADOW_SIZE), Freeze()
        self._buffer, self.texture = graphics.flat_buffer("monitor", SIZE)
        self.texture.wrap_u = self.texture.wrap_v = p3d.SamplerState.WM_clamp
        self._audience.project_onto(self._buffer)
        self._is_on = True

    def update(self, frame: Frame, wardrobe: Wardrobe, screen: Screen, is_on: bool) -> None:
        shown = self._freeze.shown(frame, wardrobe)
        if is_on != self._is_on:
            self._is_on = self._buffer.active = is_on
        if is_on:
            self._audience.update(*shown, screen, SIZE[0] / SIZE[1])
        else:
            self._audience.rest()
