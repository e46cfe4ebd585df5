"""Picking props up, handing them over and dropping them."""

from collections.abc import Mapping
from typing import NamedTuple

from vrcanvas.controls import space
from vrcanvas.controls.space import UP, Placement, Vector
from vrcanvas.engine.tracks.takes import NOBODY, Carried
from vrcanvas.instruments.puppet.walking import GRAVITY, Height

NEAR = 0.22  # metres from a prop within which a hand takes it
CLOSES, OPENS = 0.6, 0.35  # of a control's travel
RIGHTING = 0.06  # the half-life of a dropped prop's tilt, in seconds


class LooseProp(NamedTuple):
    """A prop that can be picked up, treated as an upright cylinder."""

    place: Placement  # of the middle of its base, on the stage
    height: float
    radius: float

    def distance(self, point: Vector) -> float:
        x, y, z = self.place.inward(point)
        beyond = z - space.clamp(z, 0.0, self.height)
        return (max((x * x + y * y) ** 0.5 - self.radius, 0.0) ** 2 + beyond**2) ** 0.5


class Holding:
    """Keeps track of which props are carried, as hands pick them up and drop them."""

    def __init__(self) -> None:
        self.carried: dict[int, Carried] = {}
        self._closed: set[int] = set()
        self._motions: dict[int, tuple[Vector, Vector]] = {}  # last place, and velocity

    def step(
        self,
        hands: Mapping[int, tuple[Placement, float]],
        things: Mapping[int, LooseProp],
        height: Height,
        time: float,
        seconds: float,
    ) -> None:
        """`hands` has each joint's place on the stage, and how far its control is closed."""
        before = self._closed
        self._closed = {
            joint
            for joint, (_, shut) in hands.items()
            if shut > (OPENS if joint in before else CLOSES)
        }
        for key, carried in list(self.carried.items()):
            if carried.holder in hands:
                place = hands[carried.holder][0].carrying(carried.place)
                last, velocity = self._motions.get(key, (place.position, (0.0, 0.0, 0.0)))
                if seconds > 0:
                    velocity = space.scaled(space.subtract(place.position, last), 1 / seconds)
                self._motions[key] = (place.position, velocity)
                if carried.holder not in self._closed:
                    self.carried[key] = Carried(place, NOBODY, carried.since)
            elif key in self._motions and carried.holder == NOBODY:
                self.carried[key] = carried._replace(
                    place=self._fall(key, carried.place, height, seconds)
                )
        for joint in sorted(self._closed - before):
            hand = hands[joint][0]
            gaps = [(thing.distance(hand.position), key) for key, thing in things.items()]
            if gaps and min(gaps)[0] < NEAR:
                key = min(gaps)[1]
                self.carried[key] = Carried(hand.relative(things[key].place), joint, time)
                self._motions.pop(key, None)

    def _fall(self, key: int, place: Placement, height: Height, seconds: float) -> Placement:
        """It rights itself, and stands where it lands."""
        velocity = self._motions[key][1]
        x, y, z = space.add(
            space.add(place.position, velocity, seconds), UP, -GRAVITY * seconds**2 / 2
        )
        ground = height(x, y, max(place.position[2], 0.0) + 0.2)
        landed = z <= ground
        velocity = (0.0, 0.0, 0.0) if landed else space.add(velocity, UP, -GRAVITY * seconds)
        self._motions[key] = ((x, y, z), velocity)
        upright = Placement(rotation=space.normalised(0.0, 0.0, *place.rotation[2:]))
        turn = space.towards(place, upright, 0.0, 1 - 0.5 ** (seconds / RIGHTING)).rotation
        return Placement((x, y, max(z, ground)), turn)
