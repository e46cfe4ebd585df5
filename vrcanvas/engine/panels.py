"""Panels as plain values: where each is, and the triangles that draw it.

All of a seat's panels lie on one flat surface, with X to the right and Y down. Its units are points
in a desk's window, and millimetres on panels that float in the room.
"""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from vrcanvas.controls.space import Placement, Vector
from vrcanvas.kernels import Array

SurfaceSpot = tuple[float, float]

# Each floating panel has a strip of the surface to itself, with room for its menus to hang over.
STRIP_WIDTH = 2400.0
WINDOW = "window"  # the name of the one panel that a desk's docked view is
# The rest are millimetres on the canvas's sheet.
SHEET_TEXT = 19.0
MOST_WINDOWS, WINDOW_BAR = 4, 44.0  # viewing windows, and the height of their titles
# Small pictures share one square texture, in rows of square slots. These are pixels.
THUMBNAIL_SIZE, THUMBNAIL_PITCH, THUMBNAILS_ACROSS, THUMBNAIL_SHEET = 96, 102, 10, 1024


class Rect(NamedTuple):
    """A rectangle, by its top left corner and its size."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> SurfaceSpot:
        return self.x + self.width / 2, self.y + self.height / 2

    def holds(self, point: SurfaceSpot | None) -> bool:
        if point is None:
            return False
        return 0 <= point[0] - self.x < self.width and 0 <= point[1] - self.y < self.height

    def inset(self, across: float, down: float) -> "Rect":
        """Smaller by so much on each side."""
        x, y, width, height = self
        return Rect(x + across, y + down, width - 2 * across, height - 2 * down)


# The part of the sheet that always shows, in millimetres. Projects keep their viewport and their
# viewing windows in these coordinates, so its corner must stay where it is.
SHEET = Rect(346.0, 148.0, 702.0, 482.0)


class Panel(NamedTuple):
    """A part of the surface, standing in the room with Z towards the user."""

    name: str
    placement: Placement  # of the pivot; at a scale of 1, a unit is a millimetre
    pivot: SurfaceSpot
    rect: Rect
    covers: Sequence[Rect] = ()  # menus and the like, which may hang over its edge or its hole
    hole: Rect | None = None  # through which the stage is seen
    opacity: float = 1.0
    takes_presses: bool = True

    def to_room(self, x: float, y: float, above: float = 0.0) -> Vector:
        across, up = x - self.pivot[0], self.pivot[1] - y
        return self.placement.outward((across / 1000, up / 1000, above / 1000))

    def from_room(self, point: Vector) -> Vector:
        x, y, z = self.placement.inward(point)
        return self.pivot[0] + x * 1000, self.pivot[1] - y * 1000, z * 1000

    def holds(self, point: SurfaceSpot | None) -> bool:
        if self.rect.holds(point) and not (self.hole and self.hole.holds(point)):
            return True
        return any(cover.holds(point) for cover in self.covers)


class SheetPlace(NamedTuple):
    """Where the canvas's sheet lies on the surface."""

    rect: Rect
    scale: float  # units of the surface in a millimetre of the sheet

    @property
    def visible(self) -> Rect:
        """In the sheet's own coordinates."""
        return Rect(SHEET.x, SHEET.y, self.rect.width / self.scale, self.rect.height / self.scale)

    def to_sheet(self, spot: SurfaceSpot) -> SurfaceSpot:
        (x, y, _, _), scale = self
        return SHEET.x + (spot[0] - x) / scale, SHEET.y + (spot[1] - y) / scale

    def to_surface(self, spot: SurfaceSpot) -> SurfaceSpot:
        (x, y, _, _), scale = self
        return x + (spot[0] - SHEET.x) * scale, y + (spot[1] - SHEET.y) * scale


class PanelTexture(IntEnum):
    """What a panel's triangle is painted with. panel.frag has the same numbers."""

    GLYPHS = 1
    THUMBNAILS = 2
    MONITOR = 3
    SHEET = 4  # it is not drawn, but marks when the sheet is


class PanelMesh(NamedTuple):
    """The triangles of all of a seat's panels."""

    vertices: Array  # (n, 20) bytes: x, y, u and v as float32, then red, green, blue and opacity
    clips: Array  # (n, 5): left, top, right and bottom, and the texture
    # Vertices' rows, three to a triangle; by strip, and by whether they lie over the sheet.
    triangles: Mapping[tuple[int, bool], Array]


class PanelsPicture(NamedTuple):
    """All that is needed to draw a seat's panels. A part that is unchanged is the same object."""

    panels: Sequence[Panel]
    mesh: PanelMesh
    glyphs: Array  # (height, width) of coverage
    thumbnails: Mapping[int, Array]  # RGBA, from the top, by slot
    sheet: SheetPlace | None = None
    monitor: Rect | None = None  # where the audience's view shows


def strip_of(x: float) -> int:
    """Which strip a floating panel's point lies in."""
    return int(x // STRIP_WIDTH)


def thumbnail_corner(slot: int) -> tuple[int, int]:
    """Its first column and row in the texture."""
    row, column = divmod(slot, THUMBNAILS_ACROSS)
    return column * THUMBNAIL_PITCH + 4, row * THUMBNAIL_PITCH + 4
