"""A marionette's feet on the floor: the bar's height when it stands, and when each foot lands."""

import math
import statistics
from typing import NamedTuple

from vrcanvas.controls import space
from vrcanvas.controls.space import Vector
from vrcanvas.instruments.marionette import usual
from vrcanvas.instruments.marionette.armature import Armature
from vrcanvas.instruments.marionette.stringing import Stringing
from vrcanvas.instruments.marionette.world import World

# Shares of a puppet's size:
SINK = 0.015  # that its strings give as it walks, since a slanting leg does not reach so low
NEAR = 0.03  # above or below standing, within which they give
STEPPED = 0.008  # that a foot must come down by, for a footfall
REACHING = 2.5  # times as much, while no foot is down
STROLL = 0.2  # metres a second, from which they give in full
EASE = 0.15  # seconds: the time constant of that, and of a change in the ground's height
IN_THE_AIR = 0.1  # seconds that a foot must have been off the ground, for a footfall
HARD = 1.5  # metres a second at which a foot lands with full force
SOFTEST = 0.3  # of that: the least that a hand would feel


class _Flight(NamedTuple):
    seconds: float
    top: float
    height: float
    falling: float  # metres a second, at the most


def feet_of(armature: Armature) -> list[int]:
    """The last piece of each leg that reaches the floor."""
    parents = {piece.parent for piece in armature.pieces}
    return [
        index
        for index, piece in enumerate(armature.pieces)
        if index not in parents
        and piece.hinge.pitch
        and min(end[2] for end in piece.ends) - piece.radius < 0.1 * armature.size
    ]


def standing_height(armature: Armature, strings: Stringing) -> float:
    """That of the bar over the ground, when most of its strings just hold the puppet at ease."""
    names, points = armature.clip.skeleton.names, armature.clip.points()[0]
    home, heights = usual.bar_home(armature), []
    for string in strings:
        if string.top == "bar" and not string.pin and string.joint in names:
            end = space.add(string.at, points[names.index(string.joint)].tolist())
            top = space.add(home, string.point)
            across = math.dist(end[:2], top[:2])
            drop = math.sqrt(max(string.length**2 - across**2, 0.0))
            heights.append(end[2] + drop - string.point[2])
    return statistics.median(heights) if heights else home[2]


class FloorContact:
    """Keeps a walking marionette's weight on the ground, and notices each footfall."""

    def __init__(self, armature: Armature) -> None:
        self._armature, self._feet = armature, feet_of(armature)
        self._strings: Stringing = ()
        self._over_ground = usual.bar_home(armature)[2]
        self._ground: float | None = None
        self._bar: Vector | None = None
        self._flights: dict[int, _Flight] = {}  # of the feet that are off the ground
        self.sink = 0.0  # metres that the strings on the bars are let out by
        self.footfall = 0.0  # how hard a foot landed in the last frame, up to 1; or 0

    @property
    def standing(self) -> float:
        """The height of the bar at which the puppet stands on the ground that is under it."""
        return self._over_ground + (self._ground or 0.0)

    def rise(self, bar: Vector) -> float:
        """How far over the stage's floor the feet would hang, from a bar that is there."""
        return bar[2] - self._over_ground

    def assist(
        self, strings: Stringing, bar: Vector, ground: float, assistance: float, seconds: float
    ) -> None:
        """`ground` is its height under the `bar`, and `assistance` is from 0 to 1."""
        if strings is not self._strings:
            self._strings, self._over_ground = strings, standing_height(self._armature, strings)
        if seconds <= 0:
            return
        share, size = 1 - math.exp(-seconds / EASE), self._armature.size
        before = ground if self._ground is None else self._ground
        self._ground = before + share * (ground - before)
        speed, self._bar = math.dist(bar[:2], (self._bar or bar)[:2]) / seconds, bar
        walks = self._feet and abs(bar[2] - self.standing) < NEAR * size
        wanted = assistance * SINK * size * min(speed / STROLL, 1.0) if walks else 0.0
        if len(self._flights) == len(self._feet):
            wanted *= REACHING
        self.sink += share * (wanted - self.sink)

    def feel(self, world: World, key: int, seconds: float) -> None:
        """After a step of the world."""
        self.footfall, supported = 0.0, world.supported(key)
        heights = world.centres(key)[:, 2].tolist()
        for foot in self._feet:
            height = heights[foot]
            flown, top, last, falling = self._flights.pop(foot, _Flight(0.0, height, height, 0.0))
            falling = max(falling, (last - height) / max(seconds, 1e-3))
            if foot not in supported:
                self._flights[foot] = _Flight(flown + seconds, max(top, height), height, falling)
            elif flown > IN_THE_AIR and top - height > STEPPED * self._armature.size:
                self.footfall = max(self.footfall, space.clamp(falling / HARD, SOFTEST, 1.0))
