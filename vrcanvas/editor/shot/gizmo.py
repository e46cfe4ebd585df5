"""Arrows and rings in the room, which move and turn whatever they stand on."""

import math
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Turn, Vector
from vrcanvas.editor.reaching import Grip, Reach
from vrcanvas.editor.tools import ToolInput
from vrcanvas.engine.wires import Wire
from vrcanvas.kernels import Array

AXES = (space.RIGHT, space.FORWARD, space.UP)
TINTS = ("right", "centre", "left")  # red, green and blue, as X, Y and Z are everywhere
SIZE = {False: 0.045, True: 0.075}  # radians, as seen from the head; at a desk and in a headset
NEAREST = 0.1  # metres from the head, within which it shrinks no further
THICKNESS, ARROW = 0.03, (1.15, 1.75)  # of a ring's radius; and where an arrow begins and ends
EDGE_ON = 0.3  # the cosine under which a ring is turned by sliding along it
NO_TURN: Turn = (0.0, 0.0, 0.0, 1.0)
_ANGLES = np.linspace(0, math.tau, 49)
_RINGS = [
    np.roll([0 * _ANGLES, np.cos(_ANGLES), np.sin(_ANGLES)], axis, axis=0).T for axis in range(3)
]
_ARROWS = [np.outer(np.linspace(*ARROW, 7), axis) for axis in AXES]
_POINTS = np.vstack([*_RINGS, *_ARROWS])
_OWNERS = np.repeat(range(6), [*map(len, _RINGS), *map(len, _ARROWS)])


class Change3d(NamedTuple):
    """How far a drag has taken a thing, in the stage's coordinates."""

    move: Vector = (0.0, 0.0, 0.0)
    turn: Turn = NO_TURN


class RoomDrag:
    """The base of those drags."""

    has_moved = False

    def follow(self, given: ToolInput, is_in_air: bool) -> Change3d:
        raise NotImplementedError


class FreeDrag(RoomDrag):
    """A point that goes with the hand. If that is a controller, it may turn with it too."""

    def __init__(self, reach: Reach, point: Vector, turns: bool) -> None:
        self._grip, self._start, self._turns = Grip(reach, np.array(point)), point, turns
        self._facing, self._turn = reach.aim.rotation, NO_TURN

    def follow(self, given: ToolInput, is_in_air: bool) -> Change3d:
        reach = Reach(given.pointer, given.floor, is_in_air)
        x, y, z = self._grip.follow(given.pointer, reach, given.notches, is_in_air).tolist()
        if self._turns and given.pointer.hand.tracked and given.pointer.down:
            self._turn = space.multiply(reach.aim.rotation, space.inverse(self._facing))
        self.has_moved = self.has_moved or self._grip.moved or abs(self._turn[3]) < math.cos(0.03)
        return Change3d(space.subtract((x, y, z), self._start), self._turn)


def _along_line(aim: Placement, origin: Vector, way: Vector) -> float | None:
    """How far along a line its nearest point to a ray is. None if they are about parallel."""
    slant, apart = space.dot(aim.forward, way), space.subtract(aim.position, origin)
    if abs(slant) > 0.995:
        return None
    return (space.dot(apart, way) - slant * space.dot(apart, aim.forward)) / (1 - slant * slant)


class _AxisDrag(RoomDrag):
    """Along an arrow, or round a ring."""

    def __init__(
        self, reach: Reach, centre: Vector, axis: Vector, held: Vector, is_ring: bool
    ) -> None:
        self._centre, self._axis, self._held, self._is_ring = centre, axis, held, is_ring
        self._spoke = space.subtract(held, centre)
        self._slides = is_ring and abs(space.dot(reach.aim.forward, axis)) < EDGE_ON
        self._last, self._gone = self._reading(reach.aim) or 0.0, 0.0

    def _reading(self, aim: Placement) -> float | None:
        """Metres along the arrow, or radians round the ring."""
        if not self._is_ring:
            return _along_line(aim, self._centre, self._axis)
        tangent = space.unit(space.cross(self._axis, self._spoke))
        if self._slides:
            across = space.unit(space.cross(self._axis, aim.forward))
            sign = math.copysign(1.0, space.dot(across, tangent))
            gone = _along_line(aim, self._held, space.scaled(across, sign))
            return None if gone is None else gone / math.hypot(*self._spoke)
        if abs(slant := space.dot(aim.forward, self._axis)) < 1e-3:
            return None
        far = space.dot(space.subtract(self._centre, aim.position), self._axis) / slant
        spoke = space.subtract(space.add(aim.position, aim.forward, far), self._centre)
        return math.atan2(space.dot(spoke, tangent), space.dot(spoke, space.unit(self._spoke)))

    def follow(self, given: ToolInput, is_in_air: bool) -> Change3d:
        pointer = given.pointer
        now = self._reading(given.floor.relative(pointer.hand.aim)._replace(scale=1.0))
        if now is not None and pointer.hand.tracked and (pointer.down or not is_in_air):
            step, self._last = now - self._last, now
            self._gone += math.remainder(step, math.tau) if self._is_ring else step
        least = 0.02 if self._is_ring else 0.02 * math.hypot(*self._spoke)
        self.has_moved = self.has_moved or abs(self._gone) > least
        if self._is_ring:
            return Change3d(turn=space.about(self._axis, self._gone))
        return Change3d(space.scaled(self._axis, self._gone))


class Gizmo:
    """It is as large to the eye wherever it stands."""

    def __init__(self) -> None:
        self.lit: int | None = None  # 0 to 2 are its rings, and 3 to 5 its arrows

    def _placed(self, place: Placement, eye: Vector, is_in_air: bool) -> Placement:
        return place._replace(scale=SIZE[is_in_air] * max(math.dist(place.position, eye), NEAREST))

    def point_at(
        self, given: ToolInput, place: Placement, moves: bool, turns: bool, is_in_air: bool
    ) -> RoomDrag | None:
        """`place` is on the stage. Returns a drag, if a press has begun one."""
        place = self._placed(place, given.floor.inward(given.head.position), is_in_air)
        shown = np.flatnonzero(np.where(_OWNERS < 3, turns, moves))
        local = Reach(given.pointer, given.floor.carrying(place), is_in_air)
        # Finer than a ray's usual spread, or the rings would hide all that lies among them.
        along, off = local.misses(_POINTS[shown])
        errors = off + 0.02 * (along - along.min())
        best = int(errors.argmin())
        self.lit = int(_OWNERS[shown[best]]) if off[best] < (0.2 if is_in_air else 0.13) else None
        if self.lit is None:
            return None
        given.pointer.reach = float(along[best]) * local.frame.scale
        if not given.pointer.pressed:
            return None
        axis = space.rotate(place.rotation, AXES[self.lit % 3])
        held = place.outward(_POINTS[shown[best]].tolist())
        return _AxisDrag(
            Reach(given.pointer, given.floor, is_in_air), place.position, axis, held, self.lit < 3
        )

    def wires(
        self,
        floor: Placement,
        place: Placement,
        head: Placement,
        moves: bool,
        turns: bool,
        is_in_air: bool,
    ) -> list[Wire]:
        frame = floor.carrying(self._placed(place, floor.inward(head.position), is_in_air))
        wires = []
        for index in (*(range(3) if turns else ()), *(range(3, 6) if moves else ())):
            tint = "chosen" if index == self.lit else TINTS[index % 3]
            if index < 3:
                wires.append(Wire(frame, _RINGS[index], THICKNESS, tint, True))
            else:
                shaft: Array = _ARROWS[index - 3][[0, -1]]
                wires += [
                    Wire(frame, shaft, THICKNESS, tint, True),
                    Wire(frame, shaft[1:], 4 * THICKNESS, tint),
                ]
        return wires
