"""A panel as it is to be drawn. Its coordinates are millimetres from its top left corner."""

from dataclasses import dataclass, field
from typing import NamedTuple

from vrcanvas.controls.space import Placement, Vector
from vrcanvas.engine.act import Act
from vrcanvas.engine.panels import Rect as Rect

# Seen from within 0.93 m, these meet the 20 mm of text and 64 mm of target per metre that VR needs.
TEXT = 19.0
BUTTON = 60.0
GAP = 6.0
PITCH = BUTTON + GAP  # of rows
MARGIN = 12.0
PLOT_MARGIN = 14.0
WAVE_BARS = 234  # across a sound's waveform
MOST_WINDOWS, WINDOW_BAR = 4, 44.0  # viewing windows on the sheet, and the height of their titles


class Widget(NamedTuple):
    """Describes one thing to draw on a panel, such as a button or a label."""

    kind: str  # the view draws each kind in its own way
    rect: Rect
    text: str = ""
    name: str = ""  # set on whatever can be pressed
    state: str = ""  # "hover", "pressed" or "disabled"
    on: bool = False
    detail: str = ""
    value: float = 0.0
    act: Act | None = None
    values: tuple[float, ...] = ()  # of a plot


@dataclass
class Panel:
    """A plane in the room. Its placement is that of its centre, with Z towards the user."""

    placement: Placement
    width: float
    height: float
    widgets: list[Widget] = field(default_factory=list)
    overlay: list[Widget] = field(default_factory=list)  # drawn over the canvas
    frames: list[Widget] = field(default_factory=list)  # of the viewing windows, lowest first
    sheet: Rect | None = None  # where the canvas shows
    monitor: Rect | None = None  # where the audience's view shows

    def to_room(self, x: float, y: float, above: float = 0.0) -> Vector:
        local = (x - self.width / 2, self.height / 2 - y, above)
        return self.placement.outward((local[0] / 1000, local[1] / 1000, local[2] / 1000))

    def from_room(self, point: Vector) -> Vector:
        x, y, z = self.placement.inward(point)
        return x * 1000 + self.width / 2, self.height / 2 - y * 1000, z * 1000

    def holds(self, point: tuple[float, float] | None) -> bool:
        return Rect(0, 0, self.width, self.height).holds(point)
