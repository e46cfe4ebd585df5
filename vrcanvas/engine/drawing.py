"""Flat shapes on the sheet, and the draw lists that carry them to the renderer.

A shape's points are on the canvas, with Y down. Its sizes are millimetres at full zoom.
Tints are named for what the thing is; the renderer's theme has their colours.
"""

from collections.abc import Collection, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from vrcanvas.kernels import Array

Point = tuple[float, float]


class InkLayer(IntEnum):
    """What lies over what on the sheet, from the bottom."""

    PAPER = 0
    UNDERLAY = 1
    SCRIBBLES = 2
    LINES = 3
    SELECTION = 4
    LABELS = 5
    ENDS = 6
    POSES = 7
    PLACES = 8
    MARKS = 9


class InkLabel(NamedTuple):
    """Words beside a line. The renderer finds them a free place, or else leaves them out."""

    text: str
    tint: str
    share: float  # of the line, where they would best be
    is_above: bool = True  # and on which side; above an upright line is to its right
    stretch: tuple[float, float] = (0.0, 1.0)  # the shares that they must stay between


class InkLine(NamedTuple):
    """A smooth line through points."""

    points: Array  # (n, 2)
    half_width: float
    tint: str
    halo: float = 0.0  # of paper on each side, which parts it from the lines that it crosses
    labels: tuple[InkLabel, ...] = ()  # shown only in a draw list, of evenly spaced points


class InkDots(NamedTuple):
    """A dot on each of some points."""

    points: Array  # (n, 2)
    radius: float
    tint: str


class InkBox(NamedTuple):
    """A rounded rectangle. With its corners as round as can be, it is a bar or a disc."""

    at: Point  # its middle
    half: Point  # along its direction, and across it
    tint: str
    direction: Point = (1.0, 0.0)
    corner: float = float("inf")  # radius


class InkArrow(NamedTuple):
    """An arrowhead."""

    at: Point
    direction: Point
    size: float
    tint: str


class InkStrokes(NamedTuple):
    """Straight lines with round ends, drawn in turn."""

    rows: tuple[Sequence[float], ...]  # each a tuple: x and y of both ends, and a radius
    tints: tuple[str, ...]


class InkText(NamedTuple):
    """Wrapped text that hangs from the origin, for a sticker."""

    text: str
    width: float
    line_height: float
    lines: int
    tint: str


class Sticker(NamedTuple):
    """A little drawing about the origin that hangs on a point, and keeps its shape at any zoom."""

    at: Point
    shapes: tuple[InkBox | InkStrokes | InkText, ...]
    offset: Point = (0.0, 0.0)


InkShape = InkLine | InkDots | InkBox | InkArrow | InkStrokes | InkText | Sticker
Layered = tuple[Sequence[InkShape], ...]  # one thing's shapes, for each layer of its draw list


class DrawList(NamedTuple):
    """Drawings that last from frame to frame, so that only those that change are drawn again.

    A renderer that holds the revision `since` needs to look only at the keys in `changed`.
    """

    layers: tuple[InkLayer, ...]
    drawings: Mapping[int, Layered] = {}  # those with higher keys lie on top
    revision: int = 0  # no two lists that differ have the same one
    since: int = 0
    changed: Collection[int] = ()  # drawn anew, or gone

    def changed_from(self, old: "DrawList") -> Collection[int]:
        """The keys of the drawings that differ, whether or not any lists came between the two."""
        if old.revision == self.revision:
            return ()
        if old.revision == self.since:
            return self.changed
        keys = old.drawings.keys() | self.drawings.keys()
        return [key for key in keys if old.drawings.get(key) is not self.drawings.get(key)]
