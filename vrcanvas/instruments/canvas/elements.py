"""What lies on the canvas besides curves and poses."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from vrcanvas.instruments.canvas.curve import Point, box_of
from vrcanvas.kernels import Array, kernel

METHODS = ("inverse distance", "radial basis")


class Thing(NamedTuple):
    """Names an item on the canvas by its table in the document and its key there."""

    table: str
    key: Any


class Join(NamedTuple):
    """How one curve blends into the next, where that is not as the project's setting has it."""

    seconds: float | None = None
    shape: tuple[float, ...] = ()


def join_key(outgoing: int, incoming: int) -> str:
    return f"{outgoing}>{incoming}"


def join_curves(key: str) -> tuple[int, int]:
    outgoing, incoming = key.split(">")
    return int(outgoing), int(incoming)


@dataclass(frozen=True, eq=False)
class Ink:
    """A freehand stroke drawn on the canvas."""

    points: Array  # (n, 2)

    @cached_property
    def box(self) -> tuple[float, ...]:
        return box_of(self.points)


@kernel
def _encloses(outline: Array, points: Array) -> Array:
    """By the winding number, so that every lobe and overlap of a tangled outline is inside."""
    winding = np.zeros(len(points), np.int64)
    for i in range(len(outline)):
        ax, ay, bx, by = outline[i - 1, 0], outline[i - 1, 1], outline[i, 0], outline[i, 1]
        for p in range(len(points)):
            x, y = points[p, 0], points[p, 1]
            if (ay <= y) != (by <= y) and x < ax + (y - ay) / (by - ay) * (bx - ax):
                winding[p] += 1 if by > ay else -1
    return winding != 0


@dataclass(frozen=True, eq=False)
class Region(Ink):
    """A closed outline, in which every point is a blend of the poses that it holds."""

    method: str = METHODS[0]
    power: float = 2.0
    walks: bool = False  # planted feet carry the character along

    def holds(self, points: Array | list[Point]) -> Array:
        return _encloses(self.points, np.array(points, float).reshape(-1, 2))

    def lattice(self, across: int) -> Array:
        """The points inside it of a staggered grid, about `across` to its longer side."""
        left, top, right, bottom = self.box
        step = max(right - left, bottom - top, 1e-6) / across
        x, y = np.meshgrid(np.arange(left, right, step), np.arange(top + step / 2, bottom, step))
        x[::2] += step / 2
        points = np.column_stack([x.ravel(), y.ravel()])
        return points[self.holds(points)]


class Note(NamedTuple):
    """A piece of text placed on the canvas."""

    x: float  # of its top left corner
    y: float
    text: str


class Window(NamedTuple):
    """A view of the performer or of one curve. It is on the panel: the canvas pans under it."""

    x: float
    y: float
    width: float = 230.0
    height: float = 250.0
    yaw: float = 0.0
    pitch: float = -0.15
    distance: float = 2.2  # in heights of the character
    curve: int | None = None
