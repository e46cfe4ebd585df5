"""One output of a venue: where it is, what it sees, and how its picture is fitted to the wall.

Points of a picture or of a projector's frame are shares, from its top left corner.
"""

import math
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.controls.state import Eye
from vrcanvas.kernels import Array

Quad = tuple[tuple[float, float], ...]  # clockwise from the top left
Box = tuple[float, float, float, float]  # left, top, right and bottom
WHOLE: Box = (0.0, 0.0, 1.0, 1.0)
SQUARE: Quad = ((0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0))
CAMERAS = ("cues", "fixed", "following", "hand", "measured")
PATTERNS = ("off", "grid", "white", "grey", "bars")
MOST_SCREENS, MOST_MASKS, MOST_MONITORS = 6, 4, 8
OVERLAP = 0.2  # of each projector's width, when a picture is shared out


class Framing(NamedTuple):
    """A camera, by the point that it looks at. Metres and degrees."""

    around: float = 0.0
    height: float = 1.5
    distance: float = 6.0
    across: float = 0.0
    upstage: float = 0.0
    aim: float = 1.0
    view: float = 32.0  # from the picture's bottom to its top

    @staticmethod
    def of(place: Placement, view: float) -> "Framing":
        """It aims at the point of its line of sight that is nearest centre stage. Roll is lost."""
        (x, y, z), (dx, dy, dz) = place.position, place.forward
        level = max(math.hypot(dx, dy), 1e-3)
        distance = max(-(x * dx + y * dy) / level, 1.0)
        aim = space.add(place.position, (dx, dy, dz), distance / level)
        return Framing(math.degrees(math.atan2(-dx, dy)), z, distance, *aim, view)

    def placement(self, spot: tuple[float, float] = (0.0, 0.0)) -> Placement:
        x, y, around = spot[0] + self.across, spot[1] + self.upstage, math.radians(self.around)
        back = (self.distance * math.sin(around), -self.distance * math.cos(around))
        ahead = (-back[0], -back[1], self.aim - self.height)
        return Placement((x + back[0], y + back[1], self.height), space.looking(ahead))


class Screen(NamedTuple):
    """The settings of one output in a venue: its monitor, its camera and its fit to the wall."""

    venue: str
    name: str
    monitor: int = 0  # from 1, left to right; 0 is an ordinary window
    area: Box = WHOLE  # of that monitor
    camera: str = "cues"
    shot: Framing = Framing()
    size: Vector = (4.0, 2.25, 0.0)  # if measured: its width and height, and its foot's height
    seat: float = 0.0  # metres to the right of its middle from which it is seen
    part: Box = WHOLE  # of the camera's picture
    corners: Quad = SQUARE
    masks: tuple[Quad, ...] = ()
    blend: Box = (0.0, 0.0, 0.0, 0.0)  # the width of each edge's ramp
    gamma: float = 2.2
    flip: bool = False
    backdrop: str = ""  # in place of the cues'
    ndi: bool = False

    def measured(self) -> Eye:
        """The screen stands on the stage at the shot's point, like a window onto it."""
        shot, (width, height, foot) = self.shot, self.size
        frame = space.standing(shot.across, shot.upstage, math.radians(shot.around))
        eye = frame.carrying(Placement((self.seat, -shot.distance, shot.height)))
        edges = (-width / 2 - self.seat, width / 2 - self.seat, foot - shot.height)
        left, right, down = (edge / shot.distance for edge in edges)
        return self.cropped(Eye(eye, (left, right, down, down + height / shot.distance)))

    def through(self, placement: Placement, view: float, aspect: float) -> Eye:
        """`aspect` is its own, however much of the picture it has."""
        left, top, right, bottom = self.part
        up = math.tan(math.radians(view) / 2)
        across = up * aspect * (bottom - top) / (right - left)
        return self.cropped(Eye(placement, (-across, across, -up, up)))

    def cropped(self, eye: Eye) -> Eye:
        (left, right, down, up), (a, b, c, d) = eye.tangents, self.part
        wide, high = right - left, up - down
        return Eye(eye.placement, (left + a * wide, left + c * wide, up - d * high, up - b * high))


def is_convex(quad: Quad) -> bool:
    """And clockwise. Only then is there a picture that fills it."""
    sides = [complex(*b) - complex(*a) for a, b in zip(quad, (*quad[1:], quad[0]), strict=True)]
    return all((sides[i - 1].conjugate() * sides[i]).imag > 1e-3 for i in range(4))


def unpinning(corners: Quad) -> Array:
    """The homography (3, 3) from a projector's frame to the picture that has these corners."""
    points = np.column_stack([corners, np.ones(4)]).T
    square = np.column_stack([SQUARE, np.ones(4)]).T
    theirs, ours = (
        quad[:, :3] * np.linalg.solve(quad[:, :3], quad[:, 3]) for quad in (points, square)
    )
    return ours @ np.linalg.inv(theirs)


def shared_out(screens: list[Screen]) -> list[Screen]:
    """Side by side on the first one's picture, with their overlaps blended."""
    count, first = len(screens), screens[0]
    width = 1 / (count - OVERLAP * (count - 1))
    return [
        screen._replace(
            **{name: getattr(first, name) for name in ("camera", "shot", "size", "seat")},
            part=(left := i * width * (1 - OVERLAP), 0.0, min(left + width, 1.0), 1.0),
            blend=(OVERLAP if i > 0 else 0.0, 0.0, OVERLAP if i < count - 1 else 0.0, 0.0),
        )
        for i, screen in enumerate(screens)
    ]
