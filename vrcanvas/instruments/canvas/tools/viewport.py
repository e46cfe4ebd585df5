"""Which part of the endless canvas shows on the sheet."""

from vrcanvas.controls.space import clamp
from vrcanvas.document.history import Project
from vrcanvas.engine.panels import SHEET
from vrcanvas.instruments.canvas.curve import Point
from vrcanvas.instruments.canvas.records import CURVES, FIGURES, INKS, NOTES, REGIONS

ZOOMS = (0.02, 8.0)


class Viewport:
    """A canvas point shows at `pan + zoom × point` on the sheet."""

    def __init__(self, project: Project) -> None:
        self._project, self.sheet = project, SHEET  # as much of it as last showed
        x, y, self.zoom = project.document.state.get("viewport", (SHEET.x, SHEET.y, 1.0))
        self.pan: Point = (x, y)

    @property
    def sign_scale(self) -> float:
        """Arrowheads, figures and text shrink less than the canvas does, and never grow."""
        return clamp(self.zoom**0.6, 0.4, 1.0)

    @property
    def sign_size(self) -> float:
        """How much canvas a millimetre of them covers."""
        return self.sign_scale / self.zoom

    @property
    def visible(self) -> tuple[float, ...]:
        x, y, width, height = self.sheet
        return *self.to_canvas((x, y)), *self.to_canvas((x + width, y + height))

    def to_canvas(self, spot: Point) -> Point:
        return (spot[0] - self.pan[0]) / self.zoom, (spot[1] - self.pan[1]) / self.zoom

    def to_sheet(self, point: Point) -> Point:
        return self.pan[0] + self.zoom * point[0], self.pan[1] + self.zoom * point[1]

    def pin(self, point: Point, spot: Point, zoom: float | None = None) -> None:
        """Show a point of the canvas at a spot on the sheet."""
        self.zoom = clamp(zoom or self.zoom, *ZOOMS)
        self.pan = (spot[0] - self.zoom * point[0], spot[1] - self.zoom * point[1])
        self._project.set_state("viewport", [*self.pan, self.zoom])

    def magnify(self, factor: float, spot: Point | None = None) -> None:
        spot = spot or self.sheet.centre
        self.pin(self.to_canvas(spot), spot, self.zoom * factor)

    def slide(self, dx: float, dy: float) -> None:
        self.pin((0.0, 0.0), (self.pan[0] + dx, self.pan[1] + dy))

    def fit(self) -> None:
        """Show everything."""
        document = self._project.document
        lines = (document[CURVES], document[INKS], document[REGIONS])
        boxes = [line.box for table in lines for line in table.values()]
        boxes += [figure.at * 2 for figure in document[FIGURES].values() if len(figure.at) == 2]
        boxes += [(x, y, x + 200, y + 24) for x, y, _ in document[NOTES].values()]
        loops = [curve.box for curve in document[CURVES].values() if curve.start == curve.end]
        # A cycle's name is written beside it.
        boxes += [(left - 110, top, right + 110, bottom) for left, top, right, bottom in loops]
        margin = 120 if boxes else 0
        edges = list(zip(*boxes or [(0, 0, self.sheet.width, self.sheet.height)], strict=True))
        left, top, right, bottom = *map(min, edges[:2]), *map(max, edges[2:])
        across = (self.sheet.width - margin) / max(right - left, 1e-6)
        down = (self.sheet.height - margin) / max(bottom - top, 1e-6)
        self.pin(
            ((left + right) / 2, (top + bottom) / 2), self.sheet.centre, min(across, down, 1.5)
        )
