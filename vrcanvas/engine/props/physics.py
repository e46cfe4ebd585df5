"""The stage's props as rigid bodies, spoken of by their keys and the places of their bases."""

import functools
import math
from collections.abc import Container, Mapping
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.engine.act import Act
from vrcanvas.engine.props import solids, touching, tumbling
from vrcanvas.engine.props.solids import Solid
from vrcanvas.engine.props.touching import ASLEEP, AWAKE, CALM, CAUSE, FIXED, MODE, VELOCITY, Shapes

DENSITY = 150.0  # kilograms a cubic metre, of a prop's box


class Velocity(NamedTuple):
    """How fast a prop's middle goes, and how fast it spins, along the stage's axes."""

    linear: Vector = (0.0, 0.0, 0.0)
    angular: Vector = (0.0, 0.0, 0.0)


def solid_of(act: Act) -> Solid:
    assert act.terrain
    return act.terrain.solid


@functools.lru_cache(maxsize=64)
def middle_of(act: Act) -> Placement:
    """Its solid's frame, from the middle of its base."""
    x, y, z = solid_of(act).middle.tolist()
    return space.standing(*act.origin).carrying(Placement((x, y, z - act.centre[2])))


def heights_of(act: Act, place: Placement) -> tuple[float, float]:
    """Of its lowest and its highest point."""
    (_, _, z), turn, _ = place.carrying(middle_of(act))
    heights = solid_of(act).corners @ space.rotate(space.inverse(turn), space.UP)
    return z + float(heights.min()), z + float(heights.max())


def distance(act: Act, place: Placement, point: Vector) -> float:
    """From its box."""
    corners, seen = solid_of(act).corners, place.carrying(middle_of(act)).inward(point)
    return math.dist(seen, np.clip(seen, corners.min(axis=0), corners.max(axis=0)))


def _joined(every: list[Solid]) -> Shapes:
    counts = [(0, 0, 0), *((len(one.points), len(one.planes), len(one.boxes)) for one in every)]
    parts = zip(*((one.points, one.planes, one.triangles, one.boxes) for one in every), strict=True)
    return Shapes(np.cumsum(counts, axis=0), *map(np.concatenate, parts))


class PropPhysics:
    """Simulates the small props that are awake, among the rest and the scenery."""

    def __init__(self, acts: Mapping[int, Act], small: Container[int]) -> None:
        self._acts, self._keys = acts, list(acts)
        self._rows = {key: row for row, key in enumerate(acts)}
        self._shapes = _joined([solid_of(act) for act in acts.values()])
        self._bases = {key: middle_of(act).relative(Placement()) for key, act in acts.items()}
        self._bodies = np.zeros((len(acts) + 1, touching.BODY))
        self._bodies[:, 3] = 1.0
        for (key, act), body in zip(acts.items(), self._bodies, strict=False):
            solid = solid_of(act)
            mass, squares = DENSITY * solid.size.prod(), solid.size**2
            body[touching.LIGHTNESS] = 1 / mass
            body[touching.EASE :][:3] = 12 / mass / (squares.sum() - squares)
            body[touching.RADIUS] = np.linalg.norm(solid.corners, axis=1).max() * 1.05
            body[touching.BREADTH] = np.sort(solid.size)[1]
            body[MODE] = ASLEEP if key in small else FIXED

    def put(self, key: int, place: Placement, mode: int, velocity: Velocity | None = None) -> None:
        position, rotation, _ = place.carrying(middle_of(self._acts[key]))
        linear, angular = velocity or Velocity()
        body = self._bodies[self._rows[key]]
        body[: VELOCITY + 6] = (*rotation, *position, *linear, *angular)
        body[CALM], body[MODE], body[CAUSE] = 0.0, mode, -1

    def wake_around(self, key: int) -> None:
        """Whatever may be resting on a prop."""
        bodies, row = self._bodies, self._rows[key]
        places, radii = bodies[:, touching.PLACE : VELOCITY], bodies[:, touching.RADIUS]
        is_near = np.linalg.norm(places - places[row], axis=1) < radii + radii[row]
        woken = is_near & (bodies[:, MODE] == ASLEEP) & (places[:, 2] > places[row, 2])
        bodies[woken, CALM], bodies[woken, MODE], bodies[woken, CAUSE] = 0.0, AWAKE, row

    def step(self, seconds: float) -> None:
        tumbling.simulate(self._bodies, self._shapes, seconds)

    @property
    def awake(self) -> list[int]:
        modes = self._bodies[:-1, MODE].tolist()
        return [key for key, mode in zip(self._keys, modes, strict=True) if mode == AWAKE]

    def place(self, key: int) -> Placement:
        return space.of_slot(self._bodies[self._rows[key]].tolist()).carrying(self._bases[key])

    def velocity(self, key: int) -> Velocity:
        x, y, z, i, j, k = self._bodies[self._rows[key], VELOCITY : VELOCITY + 6].tolist()
        return Velocity((x, y, z), (i, j, k))

    def woken_by(self, key: int) -> int | None:
        row = int(self._bodies[self._rows[key], CAUSE])
        return self._keys[row] if row >= 0 else None


def warm_up() -> None:
    points, triangles = np.zeros((0, 3)), np.zeros((0, solids.BATCH, 3, 3), np.float32)
    boxes = np.zeros((0, 2, 3), np.float32)
    nothing = Shapes(np.zeros((1, 3), np.int64), points, np.zeros((0, 4)), triangles, boxes)
    tumbling.simulate(np.zeros((1, touching.BODY)), nothing, tumbling.STEP)
