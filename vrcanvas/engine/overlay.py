"""What one seat sees over the frame: guides, handles and panels that no audience sees."""

from typing import NamedTuple

from vrcanvas.controls.space import Placement, Vector
from vrcanvas.engine.cast import Showing
from vrcanvas.kernels import Array


class Double(NamedTuple):
    """A character in the room that no audience sees: a model in wood, or a tinted ghost."""

    showing: Showing
    frame: Placement  # from its mark's floor to the room
    tint: str = ""


class Caption(NamedTuple):
    """A line of text that floats in the room."""

    text: str
    at: Vector  # in the room


class StandingPicture(NamedTuple):
    """A picture that stands in the room."""

    pixels: Array  # (height, width, 3), from the top
    frame: Placement  # of its middle, with Z out of it and a scale of half its height
    mirrored: bool
