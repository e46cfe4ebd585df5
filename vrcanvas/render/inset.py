"""A picture on the sheet that a camera draws."""

from typing import Any

from panda3d import core as p3d

from vrcanvas.render import nodes
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.lens import Lens


class Inset:
    """A rectangle on the sheet that shows what a camera of its own sees of a stage."""

    def __init__(
        self, graphics: Graphics, size: tuple[int, int], scene: Any, sheet: Any, order: int
    ) -> None:
        self._buffer, texture = graphics.colour_buffer("screen", size, early=True)
        texture.wrap_u = texture.wrap_v = p3d.SamplerState.WM_clamp
        self._card = nodes.attach(sheet, "screen", nodes.square(1.0), order)
        self._card.set_shader(nodes.shader("pane", "mirror"))
        self._card.set_shader_input("eye", texture)
        self._place = nodes.uniform(self._card, "pane", p3d.PTA_LVecBase4f)[0]
        self._on = True
        self.camera = Lens(self._buffer, scene, nodes.STAGE_MASK)

    def switch(self, on: bool) -> bool:
        """Returns whether that changed it."""
        if changed := on != self._on:
            self._on = self._buffer.active = on
            (self._card.show if on else self._card.hide)()
        return changed

    def place(self, x: float, y: float, width: float, height: float) -> None:
        self._place[:] = (x + width / 2, y + height / 2, width / 2, height / 2)
