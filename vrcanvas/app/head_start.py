"""What is begun before the bulk of the program loads: the worker, and a window with the room."""

import contextlib
import gc
from collections.abc import Mapping

from vrcanvas.app import processes
from vrcanvas.editor import desk
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.house import House
from vrcanvas.render.lens import Lens


def _show_the_room(graphics: Graphics) -> None:
    house, (width, height), view = House(graphics, 16), graphics.surface.get_size(), desk.Desk()
    view.resize(width, height)
    house.place(view.stage, (0.0, 0.0))
    camera = Lens(graphics.surface, house.root)
    camera.look_from(view.camera, *view.half_view)
    graphics.render()
    graphics.engine.flip_frame()
    camera.remove()
    graphics.remove(house.shadows)


class HeadStart:
    """Starts the worker and opens the window early, while the rest of the program loads."""

    def __init__(self, chosen: Mapping[str, str], windowed: bool, is_blank: bool) -> None:
        """A studio that `is_blank` has no files to open."""
        self._thresholds = gc.get_threshold()
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(gc.set_threshold, *self._thresholds)
            gc.set_threshold(processes.SELDOM)
            self.graphics = Graphics(chosen, windowed=True) if windowed else None
            if self.graphics:
                on_failure.callback(self.graphics.close)
                _show_the_room(self.graphics)
            self.pool = processes.started(is_blank)
            on_failure.pop_all()

    def close(self) -> None:
        """Whatever the studio has not closed already."""
        gc.set_threshold(*self._thresholds)
        if self.graphics:
            self.graphics.close()
        self.pool.shutdown(cancel_futures=True)
