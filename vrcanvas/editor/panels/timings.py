"""The Frame times panel."""

from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.engine import Engine

EVERY = 1.0  # seconds


class TimingsPanel:
    """Shows how long each part of a frame takes."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._due = engine, 0.0
        self._rows: list[tuple[str, str, str]] = []

    def draw(self, ui: Ui) -> None:
        stopwatch, now = self._engine.stopwatch, self._engine.workspace.time
        if now >= self._due:
            times = stopwatch.table().items()
            self._rows = [(name, f"{median:.2f}", f"{high:.2f}") for name, (median, high) in times]
            self._rows.append(("draw calls", "", str(stopwatch.draw_calls)))
            self._due = now + EVERY
        painter, font = Painter(), ui.metrics.font
        for index, (name, median, high) in enumerate([("Work, ms", "median", "99%"), *self._rows]):
            rect, colour = ui.reserve(height=font), theme.TEXT if index else theme.QUIET
            ui.list_item("timing", name, detail=f"{median} {high}")
            painter.text(rect, name, colour)
            painter.text(rect._replace(width=rect.width - 4 * font), median, colour, 1.0)
            painter.text(rect, high, colour, 1.0)
