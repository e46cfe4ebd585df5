"""Where a seat looks at the room from."""

from typing import NamedTuple

from vrcanvas.controls.space import Placement
from vrcanvas.engine.panels import Rect

HalfView = tuple[float, float]  # half the width and height that are seen one metre away


class Viewpoint(NamedTuple):
    """What a seat's window shows of the room. A headset's eyes have views of their own."""

    head: Placement
    half_view: HalfView  # the least; a view of another shape shows more
    in_vr: bool = False
    # Among docked panels: the whole window and the room's part of it, in the panels' units.
    window: Rect | None = None
    part: Rect | None = None


def widened(half_view: HalfView, aspect: float) -> HalfView:
    """A view that is made wider or taller, to fill a window of this shape."""
    across, up = half_view
    return max(across, up * aspect), max(up, across / aspect)
