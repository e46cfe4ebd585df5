"""The pad on which a join's blend curve is sketched."""

import numpy as np

from vrcanvas.controls.space import clamp
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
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

    def draw(self, ui: Ui, shape: tuple[float, ...]) -> tuple[float, ...] | None:
        """Returns a new shape when the hand has finished one."""
        drawn, font = _shape(self._stroke) if len(self._stroke) > 1 else None, ui.metrics.font
        hint = "Sketch the blend from left to right: the bottom is the old motion, the top the new."
        area, painter = ui.area("blend-pad", height=8 * font, hint=hint), Painter()
        x, y, width, height = plot = area.rect.inset(0.7 * font, 0.7 * font)
        painter.box(area.rect, theme.PAPER, ui.metrics.rounding)
        painter.text(plot._replace(height=font), "new", theme.PENCIL)
        painter.text(plot._replace(y=plot.bottom - font, height=font), "old", theme.PENCIL, 1.0)
        shares = zip(STEPS.tolist(), drawn or shape or COSINE, strict=True)
        points = [(x + across * width, y + (1 - up) * height) for across, up in shares]
        painter.path(points, theme.CHOSEN, font / 5)
        if not area.is_held:
            across = [share for share, _ in self._stroke]
            self._stroke = []
            return drawn if across and max(across) - min(across) > 0.2 else None
        if spot := area.spot:
            latest = (round((spot[0] - x) / width, 2), clamp(1 - (spot[1] - y) / height, 0, 1))
            self._stroke = [*self._stroke[-500:], latest]
        return None
