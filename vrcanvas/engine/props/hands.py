"""Hands that take props, and who last had one."""

import enum
import math
from collections import deque
from typing import NamedTuple

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine import sockets
from vrcanvas.engine.props.physics import Velocity
from vrcanvas.motion.skeleton import Skeleton

REACH = 0.22  # metres from a prop within which a hand takes it
SETTLING = 0.2  # seconds in which a prop that is taken comes into the fist
TRAVEL = 0.35  # seconds in which a prop comes to where a take has it, from anywhere else
SWING = 0.05  # seconds over which a throw's speed is measured, so that a tremor throws nothing
GENTLE, THROWN = 0.65, 1.0  # metres a second: under one it is put down, and over the other thrown
CUT = 15.0  # metres a second; what goes faster has been cut to another place
FASTEST_SPIN = 20.0  # radians a second


class GraspKind(enum.Enum):
    """What a hand does."""

    CLOSE = enum.auto()
    OPEN = enum.auto()
    TOGGLE = enum.auto()  # open if it holds something, and otherwise close


class Grasp(NamedTuple):
    """A hand, or a mouth, that closes or opens in this frame."""

    joint: int
    kind: GraspKind
    reach: float = REACH


class Touch(NamedTuple):
    """Who last had a prop, and where it is now."""

    place: Placement  # in the frame of the joint that holds it, or else on the stage
    performer: int
    joint: int  # or NOBODY
    since: float  # seconds of the shot
    track: int


class Settling(NamedTuple):
    """A prop on its way into a fist. Both places are in the frame of the joint that holds it."""

    taken: Placement
    gripped: Placement
    seconds: float = 0.0  # so far

    @property
    def place(self) -> Placement:
        share = space.eased(self.seconds / SETTLING)
        return space.towards(self.taken, self.gripped, share, share)


class Swing:
    """The last few places of a held prop's middle, from which it is thrown."""

    def __init__(self) -> None:
        self._path: deque[tuple[float, Placement]] = deque()
        self._clock = 0.0

    def note(self, place: Placement, seconds: float) -> None:
        if seconds > 0:
            self._clock += seconds
            self._path.append((self._clock, place))
            while len(self._path) > 2 and self._path[1][0] <= self._clock - SWING:
                self._path.popleft()

    @property
    def velocity(self) -> Velocity:
        if len(self._path) < 2:
            return Velocity()
        (began, first), (ended, last) = self._path[0], self._path[-1]
        linear = space.scaled(space.subtract(last.position, first.position), 1 / (ended - began))
        if math.hypot(*linear) > CUT:
            return Velocity()
        x, y, z, w = space.multiply(last.rotation, space.inverse(first.rotation))
        turn = space.to_vector((x, y, z, w) if w >= 0 else (-x, -y, -z, -w))
        rate = min(math.hypot(*turn) / (ended - began), FASTEST_SPIN)
        return Velocity(linear, space.scaled(space.unit(turn), rate))

    @property
    def throw(self) -> Velocity:
        linear, angular = self.velocity
        share = space.eased((math.hypot(*linear) - GENTLE) / (THROWN - GENTLE))
        return Velocity(space.scaled(linear, share), space.scaled(angular, share))


def in_other_body(touch: Touch, old: Skeleton, new: Skeleton) -> Touch | None:
    """In the same hand of a performer who has changed bodies; None if they no longer have it."""
    name = old.names[touch.joint]
    joint = sockets.joints_of_parts(new).get(sockets.part_of(old, touch.joint))
    if joint is None and name not in new.names:
        return None
    joint = new.names.index(name) if joint is None else joint
    was, now = (
        Placement(rotation=space.normalised(*skeleton.rest_turns[index].tolist()))
        for skeleton, index in ((old, touch.joint), (new, joint))
    )
    return touch._replace(place=now.relative(was.carrying(touch.place)), joint=joint)
