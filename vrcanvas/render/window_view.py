"""The viewing windows on the sheet. Each is a small theatre of its own, drawn into a texture."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from vrcanvas.controls.space import Placement
from vrcanvas.engine.overlay import WindowPicture
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.inset import Inset
from vrcanvas.render.theatre import Theatre

SIZE, SHADOW_SIZE = 640, 1024  # pixels
HALF_VIEW = 0.3  # of the shorter side, one metre away


class _Window:
    def __init__(self, graphics: Graphics, parent: Any, order: int) -> None:
        self._theatre = Theatre(graphics, SHADOW_SIZE)
        self._screen = Inset(graphics, (SIZE, SIZE), self._theatre.root, parent, order)

    def show(self, picture: WindowPicture | None) -> None:
        if self._screen.switch(picture is not None):
            self._theatre.shadows.active = picture is not None
        if picture:
            rect, character = picture.rect, picture.character
            self._screen.place(*rect)
            self._theatre.performers.update(character.poses, character.bodies)
            self._theatre.place(Placement(), picture.spot)
            scale = HALF_VIEW / min(rect.width, rect.height)
            self._screen.camera.look_from(picture.camera, rect.width * scale, rect.height * scale)


class WindowView:
    """Draws the small viewing windows on the sheet, each of which previews a motion."""

    def __init__(self, graphics: Graphics, parent: Any, orders: range) -> None:
        """All are made now, as one takes longer than a frame. Unused, they are not drawn."""
        self._windows = [_Window(graphics, parent, order) for order in orders]
        self._any_open = True

    def update(self, pictures: Sequence[WindowPicture | None]) -> None:
        if pictures or self._any_open:
            self._any_open = bool(pictures)
            for window, picture in zip_longest(self._windows, pictures):
                window.show(picture)
