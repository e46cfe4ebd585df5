"""Props that nobody holds, as they fly, are knocked, and come to rest."""

import math
from collections.abc import Callable, Collection, Mapping

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine.props import physics
from vrcanvas.engine.props.physics import PropPhysics, Velocity
from vrcanvas.engine.props.touching import ABSENT, ASLEEP, AWAKE, FIXED, MOVED
from vrcanvas.engine.scenery import Ground, Prop

STIRRED = 0.003  # metres by which one that is woken must move, before it has left its place
LEANING = math.radians(35)  # one that is put down within this of upright is stood up
RIGHTING = 0.12  # seconds in which that is done


def apart(first: Placement, second: Placement) -> float:
    """Metres, of their bases or of points a little above those."""
    above = (place.outward((0.0, 0.05, 0.2)) for place in (first, second))
    return max(math.dist(first.position, second.position), math.dist(*above))


class LooseProps:
    """Keeps the physics up with the stage, and says which track set each prop moving."""

    def __init__(self, props: Mapping[int, Prop], small: Collection[int]) -> None:
        self.acts = {key: prop.act for key, prop in props.items() if prop.act.terrain}
        self._small, self._physics = small, PropPhysics(self.acts, small)
        self._placed: dict[int, tuple[Placement, int]] = {}  # and the mode that each was given
        self._launched: dict[int, tuple[Placement, Velocity]] = {}
        self._tracks: dict[int, int] = {}  # of those that are awake, or pushing
        self._righting: dict[int, float] = {}  # the seconds that each has left
        self._unstirred: dict[int, Placement] = {}  # awake, but still where they were

    @property
    def is_moving(self) -> bool:
        return bool(self._tracks)

    def launch(self, key: int, place: Placement, velocity: Velocity, track: int) -> None:
        self._launched[key], self._tracks[key] = (place, velocity), track

    def drop(self, key: int, place: Placement, velocity: Velocity, track: int) -> None:
        """A puppet's wrist is never quite level, so what it puts down is helped to stand."""
        self.launch(key, place, velocity, track)
        is_upright = space.rotate(place.rotation, space.UP)[2] > math.cos(LEANING)
        if is_upright and not any(velocity.linear):
            self._righting[key] = RIGHTING

    def _right(self, key: int, seconds: float) -> None:
        left = self._righting.pop(key)
        if left > seconds:
            self._righting[key] = left - seconds
        place, middle = self._physics.place(key), physics.middle_of(self.acts[key])
        upright = Placement(rotation=space.normalised(0.0, 0.0, *place.rotation[2:]))
        turn = space.towards(place, upright, 0.0, min(seconds / left, 1.0)).rotation
        base = space.subtract(place.outward(middle.position), space.rotate(turn, middle.position))
        falling = Velocity((0.0, 0.0, self._physics.velocity(key).linear[2]))
        self._physics.put(key, Placement(base, turn), AWAKE, falling)

    def stop(self, key: int) -> None:
        for known in (self._launched, self._tracks, self._unstirred, self._placed, self._righting):
            known.pop(key, None)

    def velocity(self, key: int) -> Velocity:
        if key in self._launched:
            return self._launched[key][1]
        return self._physics.velocity(key) if key in self._tracks else Velocity()

    def out_of_scenery(self, key: int, place: Placement, props: Mapping[int, Prop]) -> Placement:
        """No hand feels a table, so what is let go half-way through one is put on top of it."""
        act = self.acts[key]
        x, y, middle = place.carrying(physics.middle_of(act)).position
        low, high = physics.heights_of(act, place)
        ground = Ground(prop for other, prop in props.items() if other not in self._small)
        top = ground.height(x, y, high + (high - low) / 2)
        rise = top - low if top > middle else 0.0
        return place._replace(position=space.add(place.position, space.UP, rise))

    def step(
        self,
        seconds: float,
        place_of: Callable[[int], Placement],
        pushing: Mapping[int, tuple[Velocity, int]],
        absent: Collection[int],
    ) -> dict[int, tuple[Placement, int]]:
        """Those that are `pushing` move by themselves. Returns what has moved, and by which track.

        Nothing touches those that are `absent`.
        """
        world, tracks, were_pushing = self._physics, self._tracks, self._placed.copy()
        for key in self.acts:
            if key in pushing:
                self._placed[key] = (place_of(key), MOVED)
                world.put(key, place_of(key), MOVED, pushing[key][0])
            elif key in self._launched:
                place, velocity = self._launched.pop(key)
                world.put(key, place, AWAKE, velocity)
                self._placed.pop(key, None)
            elif key not in tracks:
                mode = ABSENT if key in absent else ASLEEP if key in self._small else FIXED
                if self._placed.get(key) != (now := (place_of(key), mode)):
                    self._placed[key] = now
                    world.put(key, *now)
        for key in pushing:
            if key not in were_pushing or were_pushing[key][1] != MOVED:
                world.wake_around(key)
        for key in self._righting.keys() - pushing.keys():
            self._right(key, seconds)
        world.step(seconds)
        return self._moved(pushing)

    def _moved(
        self, pushing: Mapping[int, tuple[Velocity, int]]
    ) -> dict[int, tuple[Placement, int]]:
        world, tracks, moved = self._physics, self._tracks, {}
        awake, causes = world.awake, tracks | {key: track for key, (_, track) in pushing.items()}
        for key in awake:
            if key not in tracks:  # a whole row may wake at once, and then any mover will do
                tracks[key] = causes.get(world.woken_by(key) or 0, max(causes.values(), default=0))
                self._unstirred[key] = self._placed.pop(key)[0]
        for key in tracks.keys() - pushing.keys():
            place = world.place(key)
            if key not in self._unstirred or apart(place, self._unstirred[key]) > STIRRED:
                self._unstirred.pop(key, None)
                moved[key] = (place, tracks[key])
            if key not in awake:
                self.stop(key)
        return moved
