"""A control bar."""

import math

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.instruments.marionette.winches import FASTEST

SPIN = 10.0  # radians a second that it can turn
JUMP = 14.0  # metres a second; a hand that is faster has jumped
CATCH_UP = 0.5  # seconds in which a jump is followed
FARTHEST = 30.0  # metres from its mark


class Bar:
    """It follows what is asked of it, but never by a jump, and never to nowhere."""

    def __init__(self, home: Placement) -> None:
        self.home = self.place = self.asked = home
        self._from, self._age, self._ease = home, CATCH_UP, CATCH_UP

    def ask(self, place: Placement, seconds: float) -> None:
        if not (math.hypot(*place.position) < FARTHEST and 0.5 < math.hypot(*place.rotation) < 2):
            return
        if math.dist(place.position, self.asked.position) > JUMP * max(seconds, 1 / 90):
            self._from, self._age, self._ease = self.place, 0.0, CATCH_UP
        self.asked = place

    def glide(self, place: Placement, seconds: float) -> None:
        self._from, self._age, self._ease, self.asked = self.place, 0.0, seconds, place

    def move(self, seconds: float) -> None:
        goal, self._age = self.asked, self._age + seconds
        if self._age < self._ease:
            goal = space.towards(self._from, goal, *[space.eased(self._age / self._ease)] * 2)
        (x, y, z, w), (i, j, k, r) = goal.rotation, self.place.rotation
        far = math.dist(goal.position, self.place.position)
        turn = 2 * math.acos(min(abs(x * i + y * j + z * k + w * r), 1.0))
        if far > FASTEST * seconds or turn > SPIN * seconds:
            moved, turned = FASTEST * seconds / (far or 1e-9), SPIN * seconds / (turn or 1e-9)
            goal = space.towards(self.place, goal, min(moved, 1.0), min(turned, 1.0))
        self.place = goal
