"""The audience's view of the stage, on the board."""

from typing import Any

from panda3d import core as p3d

from vrcanvas.stage.filming import HALF_HEIGHT
from vrcanvas.studio.studio import Studio
from vrcanvas.view import nodes
from vrcanvas.view.graphics import Graphics
from vrcanvas.view.lens import Camera

SIZE = (640, 384)  # pixels


class Monitor:
    def __init__(self, graphics: Graphics, room: Any, panel: Any, order: int) -> None:
        self._buffer, texture = graphics.colour_buffer("monitor", SIZE, early=True)
        texture.wrap_u = texture.wrap_v = p3d.SamplerState.WM_clamp
        self._camera = Camera(self._buffer, room, nodes.STAGE_MASK)
        self._card = nodes.attach(panel, "monitor", nodes.square(1.0), order)
        self._card.set_shader(nodes.shader("pane", "mirror"))
        self._card.set_shader_input("eye", texture)
        self._place = nodes.uniform(self._card, "pane", p3d.PTA_LVecBase4f)[0]
        self._on = True

    def update(self, studio: Studio) -> None:
        rect = studio.panel.monitor
        if self._on != (on := rect is not None):
            self._on = self._buffer.active = on
            (self._card.show if on else self._card.hide)()
        if rect:
            self._place[:] = (*rect.centre, rect.width / 2, rect.height / 2)
            eye = studio.floor.carrying(studio.tracks.audience)
            self._camera.look_from(eye, HALF_HEIGHT * rect.width / rect.height, HALF_HEIGHT)
