"""Lines and beads, such as a marionette's strings or a tool's handles."""

from typing import NamedTuple

from vrcanvas.controls.space import Placement
from vrcanvas.kernels import Array


class Wire(NamedTuple):
    """A line through points, or a bead on each. Tints are named for what the thing is."""

    frame: Placement  # from its points to the room
    points: Array  # (n, 3)
    radius: float
    tint: str
    joined: bool = False
