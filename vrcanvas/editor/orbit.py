"""A desk's camera on the stage: orbiting, panning, zooming and framing."""

import itertools
import math
from typing import Protocol

from vrcanvas.controls import space
from vrcanvas.controls.space import RIGHT, UP, Placement, Turn, Vector
from vrcanvas.engine.viewpoint import HalfView

PITCHES = (-math.pi / 2 + 1e-3, 0.15)  # radians
DISTANCES = (0.08, 80.0)  # metres
NOTCH = 0.88  # of the distance, for each one of the wheel
TURN, TILT, DOLLY = 6.0, 3.0, 4.0  # for a drag of one metre, one metre from the camera
USUAL_HALF_HEIGHT = 0.28  # of the view, one metre away, for which those suit
MARGIN = 1.12  # round what is framed
GLIDE = 0.06  # seconds in which half of a move to a new framing is made
SIDES = {"front": (0.0, 0.0), "side": (-math.pi / 2, 0.0), "top": (0.0, PITCHES[0])}  # yaw, pitch


class Through(Protocol):
    """Another camera that a desk is looking through, and that its drags then move."""

    placement: Placement  # in the room
    half_view: HalfView

    def turn(self, across: float, up: float) -> None: ...
    def pan(self, across: float, up: float) -> None: ...
    def zoom(self, notches: float) -> None: ...
    def dolly(self, up: float) -> None: ...


class Orbit:
    """Where the camera is, about the point of the stage that it looks at."""

    def __init__(self) -> None:
        self.yaw, self.pitch = 0.0, math.radians(-11)  # the stage turns, and the camera tilts
        self.target: Vector = (0.0, 0.0, 0.9)  # from the stage's centre, in its directions
        self.distance = 5.0
        self.is_automatic = True  # it frames everyone, until the user frames something else
        self.largest = (0.5, 1.8)  # the radius and the height of the largest performer
        self._goal: tuple[Vector, float] | None = None

    @property
    def _turn(self) -> Turn:
        """From the camera's directions to the stage's."""
        return space.multiply(space.about(UP, -self.yaw), space.about(RIGHT, self.pitch))

    def turn(self, across: float, up: float) -> None:
        self.yaw += TURN * across
        self.pitch = space.clamp(self.pitch + TILT * up, *PITCHES)

    def pan(self, across: float, up: float) -> None:
        """What is as far away as the target stays under the pointer."""
        moved = space.rotate(self._turn, (across, 0.0, up))
        self.target = space.add(self.target, moved, -self.distance)
        self.is_automatic, self._goal = False, None

    def zoom(self, notches: float) -> None:
        self.distance = space.clamp(self.distance * NOTCH**notches, *DISTANCES)
        self.is_automatic, self._goal = False, None

    def dolly(self, up: float) -> None:
        self.zoom(-DOLLY * up / math.log(NOTCH))

    def look_from(self, side: str) -> None:
        self.yaw, self.pitch = SIDES[side]

    def frame(
        self, low: Vector, high: Vector, half_view: HalfView, farthest: float = math.inf
    ) -> None:
        """Glide to where the whole of a box on the stage is just in view."""
        centre, inward = space.add(low, space.subtract(high, low), 0.5), space.inverse(self._turn)
        distance = DISTANCES[0]
        for x, y, z in itertools.product(*zip(low, high, strict=True)):
            across, ahead, up = space.rotate(inward, space.subtract((x, y, z), centre))
            needed = MARGIN * max(abs(across) / half_view[0], abs(up) / half_view[1])
            distance = max(distance, needed - ahead)
        self._goal = (centre, min(distance, farthest, DISTANCES[1]))

    def glide(self, seconds: float) -> None:
        if self._goal is None:
            return
        (target, distance), share = self._goal, 1 - 0.5 ** (seconds / GLIDE)
        self.target = space.add(self.target, space.subtract(target, self.target), share)
        self.distance += share * (distance - self.distance)
        if math.dist(self.target, target) + abs(distance - self.distance) < 0.002 * distance:
            self.target, self.distance, self._goal = target, distance, None
