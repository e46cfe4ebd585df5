"""A Looking Glass's grid of views."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Eye


class Quilt(NamedTuple):
    """The layout of the grid of views that a Looking Glass display shows as one 3D picture."""

    size: tuple[int, int]  # pixels
    columns: int
    rows: int
    aspect: float  # of the display, which a tile's pixels need not have
    cone: float  # degrees

    @property
    def suffix(self) -> str:
        """By which the maker's programs know a file's layout."""
        return f"_qs{self.columns}x{self.rows}a{self.aspect:g}"

    def boxes(self) -> Iterator[tuple[int, int, int, int]]:
        """Each view's left, top, right and bottom. The leftmost is at the bottom left."""
        width, height = self.size
        for row in reversed(range(self.rows)):
            top, bottom = (round(edge * height / self.rows) for edge in (row, row + 1))
            for column in range(self.columns):
                left, right = (round(edge * width / self.columns) for edge in (column, column + 1))
                yield left, top, right, bottom

    def eyes(self, camera: Placement, half_height: float, distance: float) -> Iterator[Eye]:
        """It slides without turning, so that what is `distance` away stays where it is."""
        count, half = self.columns * self.rows, half_height * self.aspect
        for view in range(count):
            lean = math.tan(math.radians(self.cone) * ((view + 0.5) / count - 0.5))
            place = camera.carrying(Placement((distance * lean, 0.0, 0.0)))
            yield Eye(place, (-half - lean, half - lean, -half_height, half_height))


QUILTS = {
    "portrait": Quilt((3360, 3360), 8, 6, 0.75, 40),
    "go": Quilt((4092, 4092), 11, 6, 0.5625, 54),
    "16-gen2": Quilt((4096, 4096), 5, 9, 1.778, 40),
    "32-gen2": Quilt((8192, 8192), 5, 9, 1.778, 40),
    "65": Quilt((8192, 8192), 8, 9, 1.778, 40),
    "16-landscape": Quilt((5999, 5999), 7, 7, 1.778, 50),
    "32-landscape": Quilt((8190, 8190), 7, 7, 1.778, 50),
    "16-portrait": Quilt((5995, 6000), 11, 6, 0.5625, 50),
    "32-portrait": Quilt((8184, 8184), 11, 6, 0.5625, 54),
}
