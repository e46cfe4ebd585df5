"""A lane of keys, which changes a performer's pose from what lies beneath.

Turns are rotation vectors about the axes of the character standing at ease: X to their left, Y to
their back and Z up. So they mean the same on any rig. Moves are along the axes of their mark. Feet
are keyed by where they are, so that they stay put between keys while the hips move.
"""

import functools
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.engine.shots import limbs
from vrcanvas.engine.shots.curves import Curves, Trait
from vrcanvas.engine.shots.lanes import ShotLane
from vrcanvas.engine.shots.limbs import HIPS
from vrcanvas.engine.tracks import mix
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import followers, slots
from vrcanvas.motion.turns import multiply, rotate, row_of

BODY, FACE = "body", "face"  # parts that are no joint: all of them at once, and their morphs
TURN, MOVE = "turn", "move"
AXES = "xyz"


def traits(part: str, what: str) -> list[Trait]:
    """The three of a TURN or a MOVE."""
    return [Trait(part, f"{what} {axis}") for axis in AXES]


@kernel
def _turn_joints(joints: Array, columns: Array, axes: Array, values: Array, pose: Array) -> None:
    """`columns` (joints, 3) are of `values`. `axes` turn those into each joint's own frame."""
    for row, joint in enumerate(joints):
        x, y, z = values[columns[row, 0]], values[columns[row, 1]], values[columns[row, 2]]
        x, y, z = rotate(row_of(axes, row), x, y, z)
        angle = np.sqrt(x * x + y * y + z * z)
        scale = np.sin(angle / 2) / angle if angle > 1e-9 else 0.5
        turn = multiply(row_of(pose, joint), (x * scale, y * scale, z * scale, np.cos(angle / 2)))
        pose[joint, 0], pose[joint, 1], pose[joint, 2], pose[joint, 3] = turn


class _Turning(NamedTuple):
    """The arguments of `_turn_joints` that do not change with time."""

    joints: Array
    columns: Array
    axes: Array


@functools.lru_cache(maxsize=64)
def leg_joints(rig: Rig) -> frozenset[int]:
    """Those that are turned after the feet have been put in place."""
    skeleton = rig.act.clip.skeleton
    tops = [limb.upper for limb in skeleton.anatomy.feet] if skeleton.anatomy else []
    return frozenset(np.flatnonzero(skeleton.moved_by(tops)).tolist())


class PoseChange:
    """Knows which of some values does what to a rig. Those for joints that it lacks do nothing."""

    def __init__(self, rig: Rig, named: Iterable[Trait], replaces: bool) -> None:
        """If it `replaces`, the joints that it turns start from standing at ease."""
        self._rig, self._replaces = rig, replaces
        self._columns = {trait: column for column, trait in enumerate(named)}
        skeleton, joints = rig.act.clip.skeleton, limbs.joints_by_name(rig)
        parts = dict.fromkeys(part for part, name in self._columns if name.startswith(TURN))
        turned = {joints[part]: part for part in parts if part in joints}
        legs = leg_joints(rig)
        self._turned = list(turned)
        upper = {joint: part for joint, part in turned.items() if joint not in legs}
        self._upper = self._in_turn(upper)
        self._legs = self._in_turn({joint: turned[joint] for joint in turned.keys() - upper})
        feet = skeleton.anatomy.feet if skeleton.anatomy else ()
        self._feet = {name: limb for name, limb in limbs.by_name(rig).items() if limb in feet}
        moved = {part for part, name in self._columns if name.startswith(MOVE)}
        carried = skeleton.moved_by(list(upper))
        is_disturbed = any(carried[limb.upper] for limb in feet)
        self._places_feet = bool(feet) and (is_disturbed or bool(moved & {HIPS, *self._feet}))
        self._moves_body = any(part == BODY for part, _ in self._columns)
        # Meshes may share a shape's name, as a head and its teeth do. An expression has its own.
        expressions = {morph.name for morph in skeleton.morphs if morph.kind == "expression"}
        self._morphs = [
            (index, self._columns[Trait(FACE, morph.name)])
            for index, morph in enumerate(skeleton.morphs)
            if Trait(FACE, morph.name) in self._columns
            and (morph.kind == "expression" or morph.name not in expressions)
        ]

    def _in_turn(self, parts: Mapping[int, str]) -> list[_Turning]:
        """A joint that does not hang from its limb is turned after it has been brought along."""
        skeleton = self._rig.act.clip.skeleton
        links = skeleton.anatomy.links if skeleton.anatomy else {}
        loose = [joint for joint in skeleton.body_order if joint in links and joint in parts]
        groups = [[joint for joint in parts if joint not in links], *([joint] for joint in loose)]
        return [
            self._turning({joint: parts[joint] for joint in group}) for group in groups if group
        ]

    def _turn(self, groups: list[_Turning], values: Array, pose: Array, before: Array) -> None:
        for group in groups:
            _turn_joints(*group, values, pose)
            followers.bring_along(self._rig.act.clip.skeleton, pose, before)
            before = pose.copy()

    def _turning(self, parts: Mapping[int, str]) -> _Turning:
        """A value that is not there is read from the last column, which is zero."""
        columns = [
            [self._columns.get(each, -1) for each in traits(p, TURN)] for p in parts.values()
        ]
        axes = [space.inverse(self._rig.doll.world[joint].rotation) for joint in parts]
        return _Turning(
            np.array(list(parts), np.int64),
            np.array(columns, np.int64).reshape(-1, 3),
            np.array(axes, float).reshape(-1, 4),
        )

    def _vector(self, values: Array, part: str, what: str) -> Vector:
        x, y, z = (float(values[self._columns.get(trait, -1)]) for trait in traits(part, what))
        return x, y, z

    def apply(self, values: Array, weight: float, pose: Array, morphs: Array) -> None:
        """To a pose as slots, in place."""
        rig, values = self._rig, np.append(values * weight, 0.0)
        before = pose.copy()
        if self._replaces:
            at_ease = pose.copy()
            at_ease[self._turned, slots.TURN] = rig.doll.pose[self._turned, slots.TURN]
            if 0 in self._turned:  # it faces and stands as it did
                at_ease[0, slots.TURN] = pose[0, slots.TURN]
            mix.blend(before, at_ease, weight, pose)
        ends = limbs.ends(rig, pose, list(self._feet.values())) if self._places_feet else []
        pose[0, slots.PLACE] += self._vector(values, HIPS, MOVE)
        self._turn(self._upper, values, pose, before)
        if ends:
            goals = [
                (
                    limb,
                    end._replace(
                        position=space.add(end.position, self._vector(values, name, MOVE))
                    ),
                )
                for (name, limb), end in zip(self._feet.items(), ends, strict=True)
            ]
            limbs.put_ends(rig, pose, goals)
        self._turn(self._legs, values, pose, pose.copy())
        if self._moves_body:
            move, turn = (self._vector(values, BODY, what) for what in (MOVE, TURN))
            carry(pose, body_move(rig, pose, move, turn))
        for morph, column in self._morphs:
            morphs[morph] += values[column] - (weight * morphs[morph] if self._replaces else 0.0)


def hips_in(rig: Rig, pose: Array) -> Vector:
    anatomy = rig.act.clip.skeleton.anatomy
    return limbs.point_in(rig, limbs.world_of(rig, pose), anatomy.pelvis if anatomy else 0).position


def body_move(rig: Rig, pose: Array, move: Vector, turn: Vector) -> Placement:
    """What moves a whole pose, and turns it about its hips."""
    hips, rotation = hips_in(rig, pose), space.from_vector(turn)
    return Placement(space.subtract(space.add(hips, move), space.rotate(rotation, hips)), rotation)


def carry(pose: Array, by: Placement) -> None:
    root = by.carrying(space.of_slot(pose[0].tolist()))
    pose[0] = (*root.rotation, *root.position)


class KeyLane:
    """Lays a lane's keys on a pose, at any moment."""

    def __init__(self, rig: Rig, lane: ShotLane, curves: Curves) -> None:
        self.rig, self.lane, self.curves = rig, lane, curves
        inside = rig.parts_of(lane.part)
        joints = limbs.joints_by_name(rig)
        # A trait that is not in the lane's part of the body is given a name that means nothing.
        named = [
            trait
            if inside[joints.get(trait.part, 0)] or trait.part == FACE
            else Trait("", str(trait))
            for trait in curves.columns
        ]
        self._change = PoseChange(rig, named, not lane.additive)
        self.end = max(curves.times, default=0.0)

    def lay(self, time: float, pose: Array, morphs: Array) -> None:
        if self.curves.columns and (weight := self.curves.weight(time, self.lane.weight)):
            self._change.apply(self.curves.at(time), weight, pose, morphs)
