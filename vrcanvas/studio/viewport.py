"""Which part of the endless canvas shows on the sheet."""

from vrcanvas.controls.space import clamp
from vrcanvas.instruments.canvas.curve import Point
from vrcanvas.project.history import Project
from vrcanvas.studio.widgets import Rect

ZOOMS = (0.02, 8.0)


class Viewport:
    """A canvas point shows at `pan + zoom × point` on the panel."""

    def __init__(self, project: Project, sheet: Rect) -> None:
        self._project, self.sheet = project, sheet
        x, y, self.zoom = project.document.state.get("viewport", (sheet.x, sheet.y, 1.0))
        self.pan: Point = (x, y)

    def to_canvas(self, spot: Point) -> Point:
        return (spot[0] - self.pan[0]) / self.zoom, (spot[1] - self.pan[1]) / self.zoom

    def to_panel(self, point: Point) -> Point:
        return self.pan[0] + self.zoom * point[0], self.pan[1] + self.zoom * point[1]

    def pin(self, point: Point, spot: Point, zoom: float | None = None) -> None:
        """Show a point of the canvas at a spot on the panel."""
        self.zoom = clamp(zoom or self.zoom, *ZOOMS)
        self.pan = (spot[0] - self.zoom * point[0], spot[1] - self.zoom * point[1])
        self._project.set_state("viewport", [*self.pan, self.zoom])

    def magnify(self, factor: float, spot: Point | None = None) -> None:
        spot = spot or self.sheet.centre
        self.pin(self.to_canvas(spot), spot, self.zoom * factor)

    def slide(self, dx: float, dy: float) -> None:
        self.pin((0.0, 0.0), (self.pan[0] + dx, self.pan[1] + dy))

    def fit(self, bounds: tuple[float, ...] | None) -> None:
        left, top, right, bottom = bounds or (0, 0, self.sheet.width, self.sheet.height)
        margin = 100 if bounds else 0
        across = (self.sheet.width - margin) / max(right - left, 1e-6)
        down = (self.sheet.height - margin) / max(bottom - top, 1e-6)
        self.pin(
            ((left + right) / 2, (top + bottom) / 2), self.sheet.centre, min(across, down, 1.5)
        )
