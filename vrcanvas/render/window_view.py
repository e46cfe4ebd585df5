"""The viewing windows on the sheet. Each is a small theatre of its own, drawn into a texture."""

from typing import Any

from vrcanvas.app.studio import Studio
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine.cast import Cast, Showing
from vrcanvas.instruments.canvas.elements import Window
from vrcanvas.instruments.canvas.records import WINDOWS
from vrcanvas.instruments.canvas.tools import windows
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.inset import Inset
from vrcanvas.render.theatre import Theatre

SIZE, SHADOW_SIZE = 640, 1024  # pixels
HALF_VIEW = 0.3  # of the shorter side, one metre away


class _Pane:
    def __init__(self, graphics: Graphics, parent: Any, order: int) -> None:
        self._theatre, self._cast = Theatre(graphics, SHADOW_SIZE), Cast()
        self._screen = Inset(graphics, (SIZE, SIZE), self._theatre.root, parent, order)

    def switch(self, on: bool) -> None:
        if self._screen.switch(on):
            self._theatre.shadows.active = on

    def update(self, window: Window, showing: Showing) -> None:
        x, y, width, height = window[:4]
        y, height = y + windows.BAR, height - windows.BAR
        self._screen.place(x, y, width, height)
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
        self._screen.camera.look_from(Placement(eye, turn), width * scale, height * scale)


class WindowView:
    """Draws the small viewing windows on the sheet, each of which previews a motion."""

    def __init__(self, graphics: Graphics, parent: Any, orders: range) -> None:
        """All are made now, as one takes longer than a frame. Unused, they are not drawn."""
        self._panes = [_Pane(graphics, parent, order) for order in orders]

    def update(self, studio: Studio) -> None:
        shown = sorted(studio.workspace.document[WINDOWS].items()) if studio.panel.sheet else []
        for index, pane in enumerate(self._panes):
            showing = windows.showing(studio.easel, shown[index][1]) if index < len(shown) else None
            pane.switch(showing is not None)
            if showing:
                pane.update(shown[index][1], showing)
