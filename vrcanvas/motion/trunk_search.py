"""Find the back and the head of a body whose limbs are known, and join the parts up.

In rigs that were exported with their controls, or without them, the limbs often do not hang from
the joints that carry the back's skin. Each gets a *link*: the joint that it ought to hang from.
"""

from itertools import pairwise

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import naming
from vrcanvas.motion.joint_tree import Chain, JointTree, against_bones
from vrcanvas.motion.limb_joints import Pair
from vrcanvas.motion.limb_shapes import SLIGHT


class Torso:
    """Places measured against the line from the hips to the shoulders."""

    def __init__(self, tree: JointTree, legs: Pair, arms: Pair) -> None:
        self.tree, self.legs, self.arms = tree, legs, arms
        tops = tree.points[[limb.upper for limb in legs + arms]]
        self.hips, self.shoulders = tops[:2].mean(axis=0), tops[2:].mean(axis=0)
        self.length = max(float(np.linalg.norm(self.shoulders - self.hips)), 1e-9)
        self.upward = (self.shoulders - self.hips) / self.length
        self._across = tops[2] - tops[3]
        self._in_limbs = {joint for limb in legs + arms for joint in tree.below(limb.upper)}

    def height(self, place: Array) -> float:
        """0 at the hips and 1 at the shoulders."""
        return float((place - self.hips) @ self.upward) / self.length

    def aside(self, place: Array) -> float:
        """0 in the middle, 1 at the left shoulder and −1 at the right."""
        width = max(float(self._across @ self._across), 1e-18)
        return 2 * float((place - self.shoulders) @ self._across) / width

    def is_central(self, joint: int) -> bool:
        """Whether it could be a part of the back, the neck or the head."""
        tree, name = self.tree, self.tree.parsed[joint]
        if joint in self._in_limbs or name.side or naming.is_trimming(name.part):
            return False
        return (
            max(abs(self.aside(at)) for at in (tree.points[joint], tree.skin_centre(joint))) < 0.6
        )

    def _back(self) -> list[int]:
        """The joints that carry the skin between the hips and the shoulders, from the hips up."""
        tree, found = self.tree, []
        for joint in np.flatnonzero(tree.shares > SLIGHT).tolist():
            centre = tree.skin_centre(joint)
            height = self.height(centre)
            off = np.linalg.norm(centre - self.hips - height * self.length * self.upward)
            is_below_the_neck = height < 1.1 and self.height(tree.points[joint]) < 0.97
            is_below_the_neck &= not naming.is_head(tree.parsed[joint])
            if height > -0.35 and is_below_the_neck and off < 0.45 * self.length:
                found += [joint] if self.is_central(joint) else []
        heavy = [joint for joint in found if tree.shares[joint] > 0.15 * tree.shares[found].max()]
        return sorted(heavy, key=lambda joint: self.height(tree.skin_centre(joint)))

    def links(self) -> dict[int, int]:
        """For the tops of limbs that do not hang from the back, and for its own loose pieces."""
        tree = self.tree
        leg_fork, arm_fork = (tree.fork(a.upper, b.upper) for a, b in (self.legs, self.arms))
        back = self._back()
        if not back or arm_fork in back or (arm_fork and tree.shares[arm_fork] > SLIGHT):
            return {}
        if any(tree.hangs_from(arm_fork, joint) for joint in back[len(back) // 2 :]):
            return {}
        links, chest = {}, back[-1]
        if any(tree.hangs_from(chest, tree.path(arm_fork, arm.upper)[1]) for arm in self.arms):
            return {}
        if len({tree.parents[joint] for joint in back}) == 1:  # all lie side by side
            links = dict(zip(back[1:], back, strict=False))
        links |= {tree.path(arm_fork, arm.upper)[1]: chest for arm in self.arms}
        line = tree.rehung(links).ancestry(chest)
        is_at_the_hips = np.linalg.norm(tree.points[leg_fork] - self.hips) < 0.5 * self.length
        if tree.shares[leg_fork] <= SLIGHT and not (leg_fork in line and is_at_the_hips):
            pelvis = next(joint for joint in back if joint in line)
            links |= {tree.path(leg_fork, leg.upper)[1]: pelvis for leg in self.legs}
        return links

    def _head_by_skin(self, trunk: Chain, on_all_fours: bool) -> int | None:
        tree = self.tree
        beyond = [
            joint
            for joint in np.flatnonzero(tree.shares > SLIGHT).tolist()
            if self.height(tree.skin_centre(joint)) > 1
            and not tree.hangs_from(trunk[-1], joint)
            and self.is_central(joint)
        ]

        if not beyond:
            return None
        bulks = dict.fromkeys(beyond, 0.0)
        for joint in beyond:  # a head rises from its joint; what hangs down is a part of another
            rises = (tree.skin_centre(joint) - tree.points[joint]) @ self.upward > 0
            is_a_part = not rises and tree.parents[joint] in bulks
            share = tree.shares[joint] * (1 if rises or is_a_part else 0.25)
            bulks[tree.parents[joint] if is_a_part else joint] += share
        largest = [joint for joint in beyond if bulks[joint] >= 0.75 * max(bulks.values())]
        head = max(largest, key=lambda joint: self.height(tree.skin_centre(joint)))
        # Eyes, ears, hair and a hat fork from a head, and may outweigh it.
        forks = [
            joint for joint in beyond if np.count_nonzero(tree.borne[tree.children[joint]]) > 1
        ]
        if on_all_fours and forks:
            return max(forks, key=lambda joint: np.count_nonzero(tree.borne[tree.children[joint]]))
        if (parent := tree.parents[head]) in forks and bulks[parent] > 0.35 * bulks[head]:
            return parent
        # An animal's neck outweighs its head, which is at the end.
        while on_all_fours:
            onward = [child for child in tree.children[head] if tree.borne[child] > 0]
            if len(onward) != 1 or onward[0] not in beyond:
                break
            if tree.borne[onward[0]] < 0.4 * tree.shares[head]:
                break
            head = onward[0]
        return head

    def _head_by_bones(self, tree: JointTree, trunk: Chain) -> int | None:
        for forks in (trunk[-1:], trunk[-2:]):
            necks = [
                tree.longest_from(child)
                for fork in forks
                for child in tree.children[fork]
                if child not in trunk
                and child < tree.count
                and self.is_central(child)
                and self._in_limbs.isdisjoint(tree.below(child))
            ]
            if necks:
                break
        else:
            return None
        neck = max(necks, key=lambda chain: max(self.height(tree.points[point]) for point in chain))
        for joint, onward in pairwise(neck):
            is_a_fork = len(tree.children[joint]) > 1 and joint != neck[0]
            rise = self.height(tree.points[onward]) - self.height(tree.points[joint])
            turns_back = rise < -0.5 * tree.lengths[onward] / self.length
            if is_a_fork or turns_back or onward >= tree.count or not self.is_central(onward):
                return joint
        return None

    def head(
        self, tree: JointTree, trunk: Chain, named: int | None, on_all_fours: bool
    ) -> int | None:
        """`tree` has the limbs linked to the `trunk`. `named` is a joint that is called a head."""
        if named is not None and (not tree.samples or tree.borne[named]):
            return named
        if tree.samples and (head := self._head_by_skin(trunk, on_all_fours)) is not None:
            return head
        return named if named is not None or tree.samples else self._head_by_bones(tree, trunk)


def neck_links(tree: JointTree, trunk: Chain, head: int) -> dict[int, int]:
    """For the loose joints of a neck that does not hang from the trunk."""
    fork = tree.fork(trunk[-1], head)
    if fork == head or (fork in trunk and (fork or fork == trunk[-1] or not tree.samples)):
        return {}
    top = head
    while tree.shares[tree.parents[top]] > 0 and tree.parents[top] != fork:
        top = tree.parents[top]
    # In a flat rig, the neck's own joints lie beside the head's.
    beside = [j for j in tree.children[tree.parents[top]] if tree.shares[j] and j not in trunk]
    along, gaps = against_bones(tree.points[beside], tree.points[[trunk[-1]]], tree.points[[top]])
    is_between = (along > 0.3) & (along < 0.98) & (gaps < 0.1 * tree.distance(trunk[-1], top))
    neck = [beside[index] for index in np.argsort(along[:, 0]) if is_between[index, 0]]
    neck = [joint for joint in neck if not tree.parsed[joint].side]
    return {joint: above for above, joint in pairwise([trunk[-1], *neck, top])}
