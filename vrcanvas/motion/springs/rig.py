"""A character's springs, colliders and constraints, and the tables that kernels read them from."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.turns import Vector

RATE = 60.0  # steps in a second. VRM's numbers are for one step, and makers tune them at this rate.
WORLD = -1  # stands for a joint, where something is fixed to none
ZERO = (0.0, 0.0, 0.0)

CARRIED, VRM, FOLLOWING = range(3)  # how a joint moves: with its parent, or by one of two models
OUTSIDE, INSIDE, PLANE = range(3)  # which side of what shape a collider keeps tails on
ROTATION, ROLL, AIM = range(3)


class Collider(NamedTuple):
    """A capsule's axis, which for a sphere has no length; or a plane's point and normal."""

    joint: int  # in whose frame it is
    shape: int
    start: Vector
    end: Vector


class Spring(NamedTuple):
    """A joint that turns to point at a swinging particle, its tail. Forces are for one step."""

    joint: int
    model: int
    tail: Vector = ZERO  # in the joint's frame
    stiffness: float = 0.0  # VRM: metres. FOLLOWING: a share of the way to its animated place
    drag: float = 0.0  # a share of its speed. VRM: through the world. FOLLOWING: past that place
    gravity: Vector = ZERO  # metres
    air: float = 0.0  # FOLLOWING: a share of its speed through the world
    sharpest: float = np.pi  # radians that it can bend by, unless it is pushed
    centre: int = WORLD  # the joint whose own motion it does not feel
    floor: float = -np.inf  # metres that it keeps above the floor
    reaches: Sequence[tuple[int, float]] = ()  # colliders, and the metres that it keeps from each


class Constraint(NamedTuple):
    """A joint that is turned by another, as VRMC_node_constraint has it."""

    joint: int
    kind: int
    source: int
    weight: float
    axis: Vector = ZERO  # that it rolls about or aims with, in its own frame
    target: Vector = ZERO  # that it aims at, in the source's frame


_INDEX, _NUMBER, _VECTOR, _TURN = "i4", "f8", ("f8", 3), ("f8", 4)


def _table(**fields: object) -> np.dtype:
    return np.dtype(list(fields.items()), align=True)


SPRINGS = _table(
    joint=_INDEX,
    model=_INDEX,
    tail=_VECTOR,
    stiffness=_NUMBER,
    drag=_NUMBER,
    gravity=_VECTOR,
    air=_NUMBER,
    sharpest=_NUMBER,
    centre=_INDEX,
    floor=_NUMBER,
    first_reach=_INDEX,
    last_reach=_INDEX,
    is_top="?",  # nothing above it swings
    is_reset="?",  # it swings about its rest rotation, whatever the pose has
    rest=_TURN,
)
COLLIDERS = _table(joint=_INDEX, shape=_INDEX, start=_VECTOR, end=_VECTOR, swings="?")
REACHES = _table(collider=_INDEX, metres=_NUMBER)
CONSTRAINTS = _table(
    joint=_INDEX,
    kind=_INDEX,
    source=_INDEX,
    weight=_NUMBER,
    axis=_VECTOR,
    target=_VECTOR,
    rest=_TURN,
    source_rest=_TURN,
)


@dataclass(frozen=True, eq=False)
class SpringRig:
    """All of one skeleton's secondary motion. A *bend* is the turn that a spring adds to a pose."""

    names: Sequence[str]  # of each spring's joint
    parents: Array  # (joints,) int32
    size: float  # metres; the skeleton's
    springs: Array  # parents first
    colliders: Array
    reaches: Array
    constraints: Array  # each after those that it depends on
    hanging: Array  # (springs, 4): their bends once they have settled in the rest pose

    @cached_property
    def tables(self) -> tuple[Array, ...]:
        """As kernels take them."""
        return self.parents, self.springs, self.colliders, self.reaches, self.constraints

    @cached_property
    def swinging(self) -> tuple[str, ...]:
        """The names of the joints that its springs turn."""
        models = zip(self.names, self.springs["model"], strict=True)
        return tuple(name for name, model in models if model != CARRIED)

    def leaving(self, joints: Collection[str]) -> "SpringRig":
        """With these joints played as the pose has them."""
        springs, hanging, named = self.springs.copy(), self.hanging.copy(), self._among(joints)
        springs["model"][named], hanging[named] = CARRIED, (0, 0, 0, 1)
        return replace(self, springs=springs, hanging=hanging)

    def resetting(self, joints: Collection[str]) -> "SpringRig":
        """With these joints swinging about their rest rotations, whatever the pose has."""
        springs = self.springs.copy()
        springs["is_reset"] = self._among(joints) & (springs["model"] != CARRIED)
        return replace(self, springs=springs)

    def _among(self, joints: Collection[str]) -> Array:
        wanted = set(joints)
        return np.array([name in wanted for name in self.names], bool)


def _with_carried(
    parents: list[int], springs: Sequence[Spring], colliders: Sequence[Collider]
) -> dict[int, Spring]:
    """By joint, and with the joints by which a spring carries another, or a collider."""
    found = {spring.joint: spring for spring in springs}
    swings = [False] * len(parents)
    for joint, parent in enumerate(parents):
        swings[joint] = joint in found or (parent >= 0 and swings[parent])
    needed = {*found, *(collider.joint for collider in colliders)}
    for joint in reversed(range(len(parents))):
        if joint in needed and swings[joint]:
            found.setdefault(joint, Spring(joint, CARRIED))
            needed.add(parents[joint])
    return dict(sorted(found.items()))


def assembled(
    skeleton: Skeleton,
    springs: Sequence[Spring],
    colliders: Sequence[Collider],
    constraints: Sequence[Constraint],
) -> SpringRig:
    """Of two springs on a joint the later holds, and a spring overrules a constraint."""
    parents, rest = skeleton.parents.tolist(), skeleton.rest.rotations
    by_joint, rows = _with_carried(parents, springs, colliders), []
    reaches: list[tuple[int, float]] = []
    for joint, spring in by_joint.items():
        span = (len(reaches), len(reaches) + len(spring.reaches))
        reaches += spring.reaches
        rows.append((*spring[:-1], *span, parents[joint] not in by_joint, False, rest[joint]))
    sprung = {spring.joint for spring in springs}
    ruled = [
        (*each, rest[each.joint], rest[each.source])
        for each in constraints
        if each.joint not in sprung
    ]
    return SpringRig(
        [skeleton.names[joint] for joint in by_joint],
        skeleton.parents,
        skeleton.size,
        np.array(rows, SPRINGS),
        np.array([(*each, each.joint in by_joint) for each in colliders], COLLIDERS),
        np.array(reaches, REACHES),
        np.array(ruled, CONSTRAINTS),
        np.tile(np.array([0, 0, 0, 1], np.float32), (len(rows), 1)),
    )
