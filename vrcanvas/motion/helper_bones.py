"""Find the bones that belong to a part of the body although they do not hang from it.

They are IK targets and poles, a rig's controls, twist bones, and skin that controls used to move.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vrcanvas.motion import naming
from vrcanvas.motion.anatomy import Anatomy, Limb, Twist
from vrcanvas.motion.joint_tree import JointTree, against_bones

# Shares of the body's stature.
ON_A_BONE = 0.025  # a joint this near a bone is a part of it
BESIDE = 0.12  # a control this near a hand or a foot is for that
CARRIED = 0.25  # skin that hangs from the root goes with a bone this near
POLE = 0.8  # and a pole with a knee or an elbow


class BodyBone(NamedTuple):
    """A bone of the body, from its joint to a point."""

    joint: int
    end: int
    limb: Limb | None


def body_bones(anatomy: Anatomy, count: int) -> list[BodyBone]:
    """Of a skeleton with `count` joints. Those of hands, feet and the head come first."""
    bones = []
    limbs = anatomy.legs + anatomy.arms
    for limb in limbs:
        for joint in anatomy.followers.get(limb, (limb.end,))[:1]:
            bones += [BodyBone(joint, limb.ball, limb)] if joint < count else []
    for limb in limbs:
        run = anatomy.long_bones[limb]
        main = sorted({*run, *limb[:3]}, key=limb.chain.index)
        bones += [BodyBone(a, b, limb) for a, b in pairwise(main)][::-1]
    neck = anatomy.neck
    neck = neck[: neck.index(anatomy.head) + 2] if anatomy.head in neck else ()
    line = (anatomy.pelvis, *anatomy.spine, *neck)
    ends = (*line[1:], line[-1])
    return (
        bones + [BodyBone(a, b, None) for a, b in zip(line, ends, strict=True) if a < count][::-1]
    )


class _Search:
    def __init__(self, tree: JointTree, anatomy: Anatomy) -> None:
        self._tree, self._anatomy = tree, anatomy
        self._bones = body_bones(anatomy, tree.count)
        self._starts = tree.points[[bone.joint for bone in self._bones]]
        self._ends = tree.points[[bone.end for bone in self._bones]]
        self._is_in_a_limb = np.array([bone.limb is not None for bone in self._bones])
        left, right = tree.points[[leg.upper for leg in anatomy.legs]]
        self._middle = (left + right) / 2
        self._across = (left - right) / max(float(np.linalg.norm(left - right)), 1e-12)
        self._sides = ((self._starts + self._ends) / 2 - self._middle) @ self._across
        self.links: dict[int, int] = {}

    def _bone_at(self, joint: int, carrier: int | None, is_on_the_body: bool) -> BodyBone | None:
        """`carrier` is the joint of the body that moves it so far, if any does."""
        tree, size, part = self._tree, self._anatomy.stature, self._tree.parsed[joint].part
        has_skin = len(tree.skin_on(joint)) > 0
        places = np.array([tree.points[joint], tree.skin_centre(joint)])
        along, gaps = against_bones(places, self._starts, self._ends)
        side = (places[1] - self._middle) @ self._across
        allowed = ~self._is_in_a_limb | (side * self._sides > 0.3 * self._sides**2)
        if carrier is None and tree.samples and tree.samples.shares[joint] > 0:
            gap = np.where(allowed, gaps[1], np.inf)
            is_above = self._is_in_a_limb & (along[1] < -0.3)  # as a haunch or a shoulder is
            nearest = int((gap * np.where(is_above, 2, 1)).argmin())
            return self._bones[nearest] if gap.min() < CARRIED * size else None

        on = allowed & (gaps[0] < ON_A_BONE * size) & (self._is_in_a_limb | (not is_on_the_body))
        if tree.borne[joint] and is_on_the_body and not naming.is_twist(part):
            lengths = np.linalg.norm(self._ends - self._starts, axis=1)
            on &= has_skin & (along[1] > 0.15) & (along[1] < 1) & (gaps[1] < 0.2 * lengths)
        if on.any():  # at a joint of the body, the bone that starts there
            misfit = gaps[0] + gaps[1] + ON_A_BONE * size * (along[1] > 0.9)
            return self._bones[int(np.where(on, misfit, np.inf).round(5).argmin())]
        if carrier is not None or tree.borne[joint]:
            return None
        gap = np.where(allowed & self._is_in_a_limb, gaps[0], np.inf)
        if gap.min() < BESIDE * size:
            return self._bones[int(gap.argmin())]
        # A pole is nearer its knee or elbow than any foot or hand.
        poles = [
            (tree.distance(joint, point), bone)
            for bone, is_allowed in zip(self._bones, allowed, strict=True)
            if is_allowed and bone.limb
            for point, leader in ((bone.limb.middle, bone.limb.upper), (bone.limb.end,) * 2)
            if leader == bone.joint
        ]
        return min(poles)[1] if poles and min(poles)[0] < POLE * size else None

    def run(self) -> None:
        tree, anatomy = self._tree, self._anatomy
        limbs = anatomy.legs + anatomy.arms
        body = {*anatomy.trunk, *anatomy.neck, *anatomy.tail}
        body |= {
            joint for limb in limbs for joint in (*limb.chain, *anatomy.followers.get(limb, ()))
        }
        carriers: dict[int, int | None] = dict.fromkeys(tree.ancestry(anatomy.pelvis)[1:])
        # A root on the floor may be the only pelvis, and what hangs from it is still loose.
        is_a_root = tree.samples is not None and not tree.shares[anatomy.pelvis]
        is_a_root &= tree.distance(anatomy.pelvis, anatomy.legs[0].upper) > anatomy.leg_length / 2
        in_extremities = {joint for limb in limbs for joint in tree.below(limb.end)}
        in_extremities |= set(tree.below(anatomy.head)) if anatomy.head is not None else set()
        led: set[int] = set()  # helpers, and what hangs from them
        for joint in tree.below(0):
            parent = tree.parents[joint]
            if joint in carriers or joint >= tree.count:
                continue
            if joint in body or joint in in_extremities:
                carriers[joint] = None if joint == anatomy.pelvis and is_a_root else joint
                continue
            carrier = carriers[joint] = carriers[parent]
            led |= {joint} if parent in led else set()
            if carrier is not None and naming.is_trimming(tree.parsed[joint].part):
                in_extremities.update(tree.below(joint))
                continue
            bone = self._bone_at(joint, carrier, carrier is not None and joint not in led)
            if bone is None or bone.joint == carrier or tree.needs(bone.joint, joint, self.links):
                continue
            chain = bone.limb.chain if bone.limb else ()
            is_further_on = carrier in chain and bone.joint in chain[: chain.index(carrier)]
            if not is_further_on or joint in led:
                self.links[joint] = carriers[joint] = bone.joint
                led.add(joint)


def links_of(tree: JointTree, anatomy: Anatomy) -> dict[int, int]:
    """The joint of the body that each helper goes with. In `tree` the body is joined up."""
    search = _Search(tree, anatomy)
    search.run()
    return search.links


def twists_of(tree: JointTree, anatomy: Anatomy) -> tuple[Twist, ...]:
    """The bones that share a hand's roll out along its forearm. In `tree` helpers are linked."""
    found = []
    for arm in () if anatomy.on_all_fours else anatomy.arms:
        hand = anatomy.followers.get(arm, (arm.end,))[0]
        if arm.is_one_bone or hand >= tree.count:
            continue
        start, end = tree.points[[arm.middle]], tree.points[[arm.end]]
        beyond = {*tree.below(arm.end), *tree.below(hand)}
        for joint in tree.below(arm.middle)[1:]:
            if joint in beyond or joint >= tree.count:
                continue
            is_in_line = joint in arm.chain and tree.shares[joint] > 0
            places = np.array([tree.points[joint], tree.skin_centre(joint)])
            along, gaps = against_bones(places, start, end)
            is_on_the_bone = gaps[0, 0] < ON_A_BONE * anatomy.stature and along[0, 0] < 0.97
            if is_on_the_bone and (is_in_line or naming.is_twist(tree.parsed[joint].part)):
                found.append(Twist(joint, arm.middle, hand, float(along[:, 0].max().clip(0, 1))))
    return tuple(found)
