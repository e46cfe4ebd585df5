"""Which joint of one body follows which of another.

Each joint that has a counterpart turns in the world as that one does, once the two rest poses
have been brought into line. That is what makes T-poses, A-poses and bone rolls not matter.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import naming, quaternions, vrm_bones
from vrcanvas.motion.anatomy import Anatomy, Limb
from vrcanvas.motion.skeleton import Skeleton


class Rest(NamedTuple):
    """A skeleton's rest pose, turned to face −Y."""

    skeleton: Skeleton
    anatomy: Anatomy
    points: Array
    turns: Array
    names: Sequence[str]  # by which its fingers, eyes and jaw are known

    @staticmethod
    def of(skeleton: Skeleton, names: Sequence[str] = ()) -> "Rest":
        assert skeleton.anatomy
        unturn = quaternions.about(quaternions.Z, -skeleton.heading(skeleton.rest.rotations))
        points, turns = (
            quaternions.rotate(unturn, skeleton.rest_points),
            quaternions.multiply(unturn, skeleton.rest_turns),
        )
        declared = {joint: bone for bone, joint in vrm_bones.of(skeleton).items()}
        names = names or [declared.get(joint, name) for joint, name in enumerate(skeleton.names)]
        return Rest(skeleton, skeleton.anatomy, points, turns, names)

    def bone(self, start: int, end: int) -> Array:
        return self.points[end] - self.points[start]

    def joints(self, points: tuple[int, ...]) -> list[int]:
        return [point for point in points if point < len(self.turns)]

    def fingers(self, arm: Limb) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        beyond = {self.hand(arm)}
        for joint, parent in enumerate(self.skeleton.parents.tolist()):
            if parent in beyond:
                beyond.add(joint)
                if (number := naming.finger(self.names[joint])) is not None:
                    found.setdefault(number, []).append(joint)
        return found

    def face(self) -> dict[str, int]:
        """The eyes and the jaw that hang from the head. Of several alike, the topmost."""
        found: dict[str, int] = {}
        for joint, name in enumerate(self.names):
            part = naming.face_part(name)
            if part and self.anatomy.head in self.skeleton.line_to(joint)[:-1]:
                found.setdefault(part, joint)
        return found

    def hand(self, limb: Limb) -> int:
        """The point that turns a person's hand or foot."""
        return self.anatomy.followers.get(limb, (limb.end,))[0]

    def toes(self, leg: Limb) -> tuple[int, ...]:
        """The ball of a person's foot, if it has a point for one."""
        if leg not in self.anatomy.followers:
            return leg.extremity[1:2]
        children = np.flatnonzero(self.skeleton.parents == self.hand(leg)).tolist()
        ahead = [joint for joint in children if self.bone(self.hand(leg), joint)[1] < 0]
        return tuple(sorted(ahead, key=lambda joint: self.points[joint, 1])[:1])

    def paw(self, limb: Limb) -> int:
        """The joint that turns an animal's foot."""
        return self.anatomy.followers.get(limb, self.anatomy.long_bones[limb][-1:])[0]

    def ends(self, index: int) -> list[int]:
        """The first (0) or the last (−1) point of the long bones of each leg."""
        return [self.anatomy.long_bones[leg][index] for leg in self.anatomy.legs]

    @property
    def hip_height(self) -> float:
        """Above the ankles."""
        return float(self.points[self.ends(0), 2].mean() - self.points[self.ends(-1), 2].mean())

    @property
    def ankle_height(self) -> float:
        """Above the floor: a modelled character's own, or else where its toes are."""
        ankles = float(self.points[self.ends(-1), 2].mean())
        toes = min(self.points[leg.ball, 2] for leg in self.anatomy.legs)
        on_its_floor = self.skeleton.model and -0.03 < toes / self.skeleton.size < 0.1
        return ankles if on_its_floor else ankles - toes + 0.012 * self.skeleton.size


class Plan(NamedTuple):
    """For each joint of the target body, the source joint that it follows and how."""

    sources: Array  # (joints, 3): the source's joint, and two joints of the bone to follow; or −1
    corrections: Array  # (joints, 4): from the source joint's turn to this one's
    bones: Array  # (joints, 3): the direction to point along that bone, in the joint's frame


def _swing(turn: Array, ours: Array, theirs: Array) -> Array:
    """`turn`, and then the least more that brings our bone into line with theirs."""
    return quaternions.multiply(quaternions.between(quaternions.rotate(turn, ours), theirs), turn)


class _Planner:
    def __init__(self, source: Rest, target: Rest) -> None:
        self._source, self._target, count = source, target, len(target.turns)
        self.plan = Plan(np.full((count, 3), -1), np.zeros((count, 4)), np.zeros((count, 3)))
        ours, theirs = target.anatomy, source.anatomy
        for joint in set(ours.trunk) - set(ours.spine):
            self._pair(joint, theirs.trunk[0], quaternions.IDENTITY)
        hips, shoulders = (
            [
                rest.anatomy.middle(rest.points, getattr(rest.anatomy, limbs), "upper")
                for rest in (target, source)
            ]
            for limbs in ("legs", "arms")
        )
        upright = _swing(quaternions.IDENTITY, shoulders[0] - hips[0], shoulders[1] - hips[1])
        upright = (
            quaternions.IDENTITY if ours.on_all_fours else upright
        )  # each keeps the slope of its back
        self._spread(ours.spine, theirs.spine or theirs.trunk[-1:], upright)
        if len(ours.spine) < 2 and not ours.on_all_fours and len(theirs.spine) >= 2:
            self._stiff_back()
        self._neck()
        self._spread(ours.tail, theirs.tail, quaternions.IDENTITY)
        for our_limb, other in zip(ours.legs + ours.arms, theirs.legs + theirs.arms, strict=True):
            self._limb(our_limb, other, on_floor=our_limb in ours.feet)

    def _pair(self, joint: int, other: int, alignment: Array) -> None:
        source, target = self._source, self._target
        other = other if other < len(source.turns) else int(source.skeleton.point_parents[other])
        if joint < len(target.turns):
            self.plan.sources[joint, 0] = other
            correction = quaternions.multiply(
                quaternions.inverse(source.turns[other]), alignment, target.turns[joint]
            )
            self.plan.corrections[joint] = correction

    def _spread(self, ours: tuple[int, ...], theirs: tuple[int, ...], alignment: Array) -> None:
        """Chains of any lengths, end to end."""
        our_joints, other = self._target.joints(ours), self._source.joints(theirs)
        for index, joint in enumerate(our_joints if other else ()):
            self._pair(
                joint, other[math.ceil((index + 1) * len(other) / len(our_joints)) - 1], alignment
            )

    def _stiff_back(self) -> None:
        """A back of one bone leans as the whole of the other does, not as its hips or its chest."""
        source, joint = self._source, self._target.anatomy.trunk[-1]
        theirs = source.anatomy
        back = (theirs.pelvis, source.joints((theirs.trunk[-1], *theirs.neck[:1]))[-1])
        self._pair(joint, theirs.spine[len(theirs.spine) // 2], quaternions.IDENTITY)
        self._aim(joint, source.bone(*back), back)

    def _aim(self, joint: int, direction: Array, other: tuple[int, int]) -> None:
        """What has `direction` at rest is to point from one of the source's joints to another."""
        unturn = quaternions.inverse(self._target.turns[joint])
        self.plan.sources[joint, 1:] = other
        self.plan.bones[joint] = quaternions.rotate(unturn, direction)

    def _neck(self) -> None:
        ours, theirs = self._target.anatomy, self._source.anatomy
        if ours.head is not None and theirs.head is not None:
            our_neck, other = (
                ours.neck[: ours.neck.index(ours.head)],
                theirs.neck[: theirs.neck.index(theirs.head)],
            )
            self._spread(our_neck, other or theirs.trunk[-1:], quaternions.IDENTITY)
            self._pair(ours.head, theirs.head, quaternions.IDENTITY)
            source_face = self._source.face()
            for part, joint in self._target.face().items():
                if part in source_face:
                    self._pair(joint, source_face[part], quaternions.IDENTITY)

    def _limb(self, ours: Limb, theirs: Limb, on_floor: bool) -> None:
        source, target, turn = self._source, self._target, quaternions.IDENTITY
        long, their_long = target.anatomy.long_bones[ours], source.anatomy.long_bones[theirs]
        collars = ours.chain[: ours.chain.index(long[0])]
        self._spread(collars, theirs.chain[: theirs.chain.index(their_long[0])], turn)
        our_bones, their_bones = list(pairwise(long)), list(pairwise(their_long))
        if ours.is_one_bone:  # it points where the whole of the other limb does
            our_bones, their_bones = [(ours.upper, ours.end)], [(their_long[0], their_long[-1])]
        elif theirs.is_one_bone:
            their_bones = [(theirs.upper, theirs.end)] * len(our_bones)
        elif len(our_bones) == len(their_bones) - 1:  # a hind leg with a hock but no knee
            their_bones[:2] = [(their_long[0], their_long[2])]
        for our_bone, other in zip(our_bones, their_bones, strict=False):
            turn = _swing(turn, target.bone(*our_bone), source.bone(*other))
            self._pair(our_bone[0], other[0], turn)
            if other[1] < len(source.turns):  # exact, past any twist joints
                self._aim(our_bone[0], target.bone(*our_bone), other)
        if target.anatomy.on_all_fours:
            for paw in (long[-1], *target.anatomy.followers.get(ours, ())):
                self._pair(paw, source.paw(theirs), quaternions.IDENTITY)
            return
        if on_floor:  # both soles lie flat at rest, however steeply the bones in them slope
            flat = [
                rest.bone(rest.hand(limb), (*rest.toes(limb), rest.hand(limb))[0]) * (1, 1, 0)
                for rest, limb in ((target, ours), (source, theirs))
            ]
            long_enough = all(
                np.linalg.norm(bone) > 0.02 * r.skeleton.size
                for bone, r in zip(flat, (target, source), strict=True)
            )
            turn = _swing(quaternions.IDENTITY, *flat) if long_enough else quaternions.IDENTITY
        for joint in target.anatomy.followers.get(ours, (ours.end,)):
            self._pair(joint, source.hand(theirs), turn)
        if on_floor:
            self._spread(target.toes(ours), source.toes(theirs) or (source.hand(theirs),), turn)
            return
        fingers = source.fingers(theirs)
        for number, chain in target.fingers(ours).items():
            for own_joint, other_joint in zip(chain, fingers.get(number, ()), strict=False):
                self._pair(own_joint, other_joint, turn)


def plan(source: Rest, target: Rest) -> Plan:
    planned = _Planner(source, target).plan
    for joint, other in vrm_bones.pairs(source.skeleton, target.skeleton).items():
        planned.sources[joint] = (other, -1, -1)
        planned.corrections[joint] = quaternions.multiply(
            quaternions.inverse(source.turns[other]), target.turns[joint]
        )
    return planned
