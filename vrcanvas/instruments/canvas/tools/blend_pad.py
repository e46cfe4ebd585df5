"""The pad on which a join's blend curve is sketched."""

import numpy as np

from vrcanvas.controls.space import clamp
from vrcanvas.editor.widgets import Ui
from vrcanvas.engine.panels import PLOT_MARGIN, Rect, Widget
from vrcanvas.motion import contacts

STEPS = np.linspace(0, 1, 33)
COSINE = tuple(((1 - np.cos(np.pi * STEPS)) / 2).tolist())


def _shape(stroke: list[tuple[float, float]]) -> tuple[float, ...]:
    """It always runs from all of one clip to all of the other, whatever was drawn."""
    inside = sorted({x: y for x, y in stroke if 0.02 < x < 0.98}.items())
    across, up = np.array([(0, 0), *inside, (1, 1)]).T
    shares = contacts.smooth(np.interp(STEPS, across, up), 1.0)
    shares[[0, -1]] = 0, 1
    return tuple(np.clip(shares, 0, 1).round(4).tolist())


class BlendPad:
    """Lets the user sketch how one motion fades into the next."""

    def __init__(self) -> None:
        self._stroke: list[tuple[float, float]] = []

    def draw(self, ui: Ui, rect: Rect, shape: tuple[float, ...]) -> tuple[float, ...] | None:
        """Returns a new shape when the hand has finished one."""
        drawn = _shape(self._stroke) if len(self._stroke) > 1 else None
        hint = "Sketch the blend from left to right: the bottom is the old motion, the top the new."
        ui.control(Widget("plot", rect, name="blend-pad", values=drawn or shape or COSINE), hint)
        if ui.held != "blend-pad":
            across = [x for x, _ in self._stroke]
            self._stroke = []
            return drawn if across and max(across) - min(across) > 0.2 else None
        if spot := ui.pointer.spot:
            x = (spot[0] - rect.x - PLOT_MARGIN) / (rect.width - 2 * PLOT_MARGIN)
            y = (spot[1] - rect.y - PLOT_MARGIN) / (rect.height - 2 * PLOT_MARGIN)
            self._stroke = [*self._stroke[-500:], (round(x, 2), clamp(1 - y, 0, 1))]
        return None
