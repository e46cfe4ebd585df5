"""The arithmetic of a walker's legs: where they touch, level soles, and knees bent to order."""

import math

import numpy as np

from vrcanvas.controls import space
from vrcanvas.engine.tracks.doll import Doll, Foot
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import slots
from vrcanvas.motion.followers import bring_along
from vrcanvas.motion.ik import hinge_of, two_bones
from vrcanvas.motion.mounts import joint_of
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.turns import (
    Quaternion,
    Vector,
    inverse,
    multiply,
    plus,
    point_of,
    rotate,
    row_of,
)

MOST_ROLL, MOST_TOE = math.radians(40), math.radians(60)
# A leg's thigh, shin and foot, or −1 for one that it lacks; whether each is loose from the one
# before; its hip, knee and ankle, as `_points` takes them; and the way that its knee points.
LegRig = tuple[Array, Array, Array, Vector]


# These four are not inlined, which keeps the kernels below quick to compile.
@kernel
def _product(a: Quaternion, b: Quaternion) -> Quaternion:
    return multiply(a, b)


@kernel
def _turned(turn: Quaternion, vector: Vector) -> Vector:
    return rotate(turn, vector[0], vector[1], vector[2])


@kernel
def _slot(table: Array, joint: int) -> tuple[Quaternion, Vector]:
    """In double precision, so that the kernels are compiled for that alone."""
    x, y, z, w = row_of(table, joint)
    turn = (0.0 + x, 0.0 + y, 0.0 + z, 0.0 + w)
    return turn, (0.0 + table[joint, 4], 0.0 + table[joint, 5], 0.0 + table[joint, 6])


@kernel
def _put(table: Array, joint: int, turn: Quaternion, place: Vector) -> None:
    size = math.sqrt(turn[0] ** 2 + turn[1] ** 2 + turn[2] ** 2 + turn[3] ** 2)
    for part in range(4):
        table[joint, part] = turn[part] / size
    for axis in range(3):
        table[joint, 4 + axis] = place[axis]


@kernel
def _points(world: Array, marks: Array, heading: float) -> Array:
    """From the root. A row of `marks` is a place on a joint, a depth below that, and the joint."""
    points, sin, cos = np.empty((len(marks), 3)), math.sin(heading), math.cos(heading)
    for index in range(len(marks)):
        turn, place = _slot(world, int(marks[index, 4]))
        x, y, z = plus(place, _turned(turn, point_of(marks, index)), 1.0)
        x, y, z = x - world[0, 4], y - world[0, 5], z - world[0, 6] - marks[index, 3]
        points[index, 0], points[index, 1] = cos * x - sin * y, sin * x + cos * y
        points[index, 2] = z
    return points


@kernel
def _level_sole(
    pose: Array, world: Array, foot: int, toe: int, rests: Array, share: float
) -> float:
    """Take the roll out of a foot, and bend its toe by a `share` of how far its heel is raised.

    `rests` are the foot's and the toe's slots in the world at ease, and the toe's own.
    Returns how far the foot is turned to the left.
    """
    (turn, _), (own, offset) = _slot(world, foot), _slot(pose, foot)
    moved = _product(turn, inverse(_slot(rests, 0)[0]))
    x, y, z = _turned(moved, (1.0, 0.0, 0.0))
    roll = min(max(math.asin(min(max(z, -1.0), 1.0)), -MOST_ROLL), MOST_ROLL)
    sin = math.sin(roll / 2) / max(math.hypot(x, y), 1e-12)
    level = (-y * sin, x * sin, 0.0, math.cos(roll / 2))
    _put(pose, foot, _product(own, _product(inverse(turn), _product(level, turn))), offset)
    if toe >= 0:
        heel_up = _turned(_product(level, moved), (0.0, 1.0, 0.0))[2]
        half = -share * min(math.asin(min(max(heel_up, 0.0), 1.0)), MOST_TOE) / 2
        i, j, k = _turned(inverse(_slot(rests, 1)[0]), (math.sin(half), 0.0, 0.0))
        bent = _product(_slot(rests, 2)[0], (i, j, k, math.cos(half)))
        _put(pose, toe, bent, _slot(pose, toe)[1])
    return math.atan2(y, x)


@kernel
def _set_in_world(
    parents: Array, pose: Array, joint: int, turn: Quaternion, place: Vector, slides: bool
) -> None:
    """Give a joint a turn in the world, and a place too if it `slides`."""
    above, origin = _slot(slots.in_world(parents, pose), parents[joint])
    offset = _turned(inverse(above), plus(place, origin, -1.0))
    _put(pose, joint, _product(inverse(above), turn), offset if slides else _slot(pose, joint)[1])


@kernel
def _bend_leg(parents: Array, pose: Array, world: Array, leg: LegRig, move: Vector) -> None:
    """Move an ankle from where `world` has it. The foot stays as level as it was."""
    joints, loose, marks, hinge = leg
    points = _points(world, marks, 0.0)
    hip, knee, ankle = point_of(points, 0), point_of(points, 1), point_of(points, 2)
    thigh, shin = plus(knee, hip, -1.0), plus(ankle, knee, -1.0)
    pole = _turned(_slot(world, joints[0])[0], hinge)
    upper, lower = two_bones(thigh, shin, plus(plus(ankle, move, 1.0), hip, -1.0), pole)
    knee_move = plus(_turned(upper, thigh), thigh, -1.0)
    ankle_move = plus(knee_move, plus(_turned(lower, shin), shin, -1.0), 1.0)
    turns, moves = (upper, lower, (0.0, 0.0, 0.0, 1.0)), ((0.0, 0.0, 0.0), knee_move, ankle_move)
    for part in range(3):
        if joints[part] >= 0:
            turn, place = _slot(world, joints[part])
            turn, place = _product(turns[part], turn), plus(place, moves[part], 1.0)
            _set_in_world(parents, pose, joints[part], turn, place, loose[part])


def _mark(skeleton: Skeleton, point: int) -> tuple[float, ...]:
    """A joint or a tip, as a row for `_points`."""
    tip = point - len(skeleton.names)
    place = skeleton.tip_offsets[tip] if tip >= 0 else (0.0, 0.0, 0.0)
    return (*place, 0.0, joint_of(skeleton, point))


def _leg_rig(doll: Doll, foot: Foot) -> LegRig:
    skeleton, limb = doll.clip.skeleton, foot.limb
    shin = -1 if limb.is_one_bone else limb.middle
    ankle = -1 if foot.joint in limb[:2] else foot.joint
    loose = [
        limb.upper not in skeleton.line_to(limb.middle),
        limb.middle not in skeleton.line_to(foot.joint),
    ]
    x, y, z = hinge_of(skeleton, limb).tolist()
    return (
        np.array([limb.upper, shin, ankle], np.int64),
        np.array([False, *loose]),
        np.array([_mark(skeleton, point) for point in limb[:3]], float),
        (x, y, z),
    )


def _sole_rig(doll: Doll, foot: Foot) -> tuple[int, int, Array]:
    world = slots.in_world(doll.clip.skeleton.parents, doll.pose)
    toe = -1 if foot.toe is None else int(foot.toe)
    return int(foot.joint), toe, np.array([world[foot.joint], world[toe], doll.pose[toe]])


class DollLegs:
    """Measures and bends a doll's legs. A `pose` is changed in place; `world` is its joints'."""

    def __init__(self, doll: Doll) -> None:
        self._skeleton = skeleton = doll.clip.skeleton
        self._feet, self._parents = doll.feet, skeleton.parents
        self._legs = [_leg_rig(doll, foot) for foot in doll.feet]
        self._soles = [_sole_rig(doll, foot) for foot in doll.feet]
        marks = [(*contact.place, contact.radius, contact.joint) for contact in doll.contacts]
        self._contacts = np.array(marks, float)
        marks_of_legs = [marks for _, _, marks, _ in self._legs]
        self._joints = np.array(marks_of_legs, float).reshape(-1, 5)
        self._bent = np.zeros(len(skeleton.names), bool)
        for joints, *_ in self._legs:
            self._bent[joints[joints >= 0]] = True
        links = skeleton.anatomy.links if skeleton.anatomy else {}
        self._has_followers = not self._bent[list(links)].all()

    def contacts(self, world: Array, heading: float) -> list[Vector]:
        """The doll's, from its root, when it faces that way."""
        return _points(world, self._contacts, heading).tolist()

    def joints(self, world: Array, heading: float) -> list[list[Vector]]:
        """Each leg's hip, knee and ankle, likewise."""
        points: list[Vector] = _points(world, self._joints, heading).tolist()
        return [points[first : first + 3] for first in range(0, len(points), 3)]

    def level_soles(self, pose: Array, clearances: list[float]) -> list[float]:
        """Toes bend while their balls are low. Returns how far each foot is turned to the left."""
        world, twists = slots.in_world(self._parents, pose), []
        for foot, sole, clearance in zip(self._feet, self._soles, clearances, strict=True):
            share = 1 - space.eased(clearance / foot.toe_length - 0.5)
            twists.append(_level_sole(pose, world, *sole, share))
        return twists

    def move_ankles(self, pose: Array, world: Array, moves: list[Vector]) -> None:
        """As far as they reach."""
        before = pose.copy() if self._has_followers else pose
        for leg, move in zip(self._legs, moves, strict=True):
            _bend_leg(self._parents, pose, world, leg, move)
        if self._has_followers:
            bring_along(self._skeleton, pose, before, self._bent)
