"""The viewing windows on the sheet. Each is a small theatre of its own, drawn into a texture."""

from typing import Any

from panda3d import core as p3d

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.instruments.canvas.elements import Window
from vrcanvas.stage.cast import Cast, Showing
from vrcanvas.studio.canvas import windows
from vrcanvas.studio.studio import Studio
from vrcanvas.view import nodes
from vrcanvas.view.graphics import Graphics
from vrcanvas.view.lens import Camera
from vrcanvas.view.theatre import Theatre

SIZE, SHADOW_SIZE = 640, 1024  # pixels
HALF_VIEW = 0.3  # of the shorter side, one metre away


class _Pane:
    def __init__(self, graphics: Graphics, parent: Any, order: int) -> None:
        self._buffer, texture = graphics.colour_buffer("window", (SIZE, SIZE), early=True)
        texture.wrap_u = texture.wrap_v = p3d.SamplerState.WM_clamp
        self._theatre, self._cast = Theatre(graphics, SHADOW_SIZE), Cast()
        self._camera = Camera(self._buffer, self._theatre.root, nodes.STAGE_MASK)
        self._card = nodes.attach(parent, "window", nodes.square(1.0), order)
        self._card.set_shader(nodes.shader("pane", "mirror"))
        self._card.set_shader_input("eye", texture)
        self._place = nodes.uniform(self._card, "pane", p3d.PTA_LVecBase4f)[0]
        self._on = True

    def switch(self, on: bool) -> None:
        if on != self._on:
            self._on = self._buffer.active = self._theatre.shadows.active = on
            (self._card.show if on else self._card.hide)()

    def update(self, window: Window, showing: Showing) -> None:
        x, y, width, height = window[:4]
        y, height = y + windows.BAR, height - windows.BAR
        self._place[:] = (x + width / 2, y + height / 2, width / 2, height / 2)
        self._cast.pose([showing])
        size, (across, ahead, _) = (
            max(showing.act.clip.skeleton.size, 0.2),
            self._cast.roots[0].tolist(),
        )
        self._theatre.update(self._cast, Placement(), (across, ahead))
        turn = space.multiply(
            space.about(space.UP, window.yaw), space.about(space.RIGHT, window.pitch)
        )
        eye = space.add(
            (0.0, 0.0, 0.52 * size), space.rotate(turn, space.FORWARD), -window.distance * size
        )
        scale = HALF_VIEW / min(width, height)
        self._camera.look_from(Placement(eye, turn), width * scale, height * scale)


class WindowView:
    def __init__(self, graphics: Graphics, parent: Any, orders: range) -> None:
        """All are made now, as one takes longer than a frame. Unused, they are not drawn."""
        self._panes = [_Pane(graphics, parent, order) for order in orders]

    def update(self, studio: Studio) -> None:
        shown = sorted(studio.workspace.document.windows.items()) if studio.panel.sheet else []
        for index, pane in enumerate(self._panes):
            showing = windows.showing(studio.easel, shown[index][1]) if index < len(shown) else None
            pane.switch(showing is not None)
            if showing:
                pane.update(shown[index][1], showing)
