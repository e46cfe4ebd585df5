"""Find a body's legs, arms, trunk and head from its joints' names or else from its shape.

By shape, names only tell left from right and settle close calls, so any language will do.
"""

import itertools
import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import naming
from vrcanvas.motion.quaternions import unit

# Shares of a limb's whole length: before the upper bone, the upper, the lower, and beyond it.
LEG_SHARES = (0.11, 0.38, 0.37, 0.14)
ARM_SHARES = (0.25, 0.33, 0.28, 0.14)
UPPER = re.compile(r"(?i)up(per)?_?(arm|leg)|humerus|femur|thigh")
END = re.compile(r"(?i)wrist|hand|ankle|foot")
LEFT = re.compile(r"(?i:left)|(^|[^A-Za-z])(L($|[^a-z])|l($|[^a-z]))")
RIGHT = re.compile(r"(?i:right)|(^|[^A-Za-z])(R($|[^a-z])|r($|[^a-z]))")


class Limb(NamedTuple):
    """Indices of points: hip, knee and ankle, or shoulder, elbow and wrist."""

    upper: int
    middle: int
    end: int
    chain: tuple[int, ...]  # from where it leaves the trunk to its farthest tip

    @property
    def extremity(self) -> tuple[int, ...]:
        """The foot or hand: the end joint and the points beyond it."""
        return self.chain[self.chain.index(self.end) :]

    @property
    def ball(self) -> int:
        """Of a foot."""
        return self.extremity[:2][-1]


@dataclass(frozen=True)
class Anatomy:
    """Which of a skeleton's joints are its legs, arms, trunk, neck and tail."""

    legs: tuple[Limb, Limb]  # left, right
    arms: tuple[Limb, Limb]
    trunk: tuple[int, ...]  # from where the legs fork to where the arms do
    neck: tuple[int, ...]  # from there to the top of the head; empty if there is none
    tail: tuple[int, ...]
    on_all_fours: bool
    leg_length: float  # hip to knee to ankle
    stature: float
    pelvis: int  # the joint of the trunk from which the rest of it hangs
    head: int | None
    followers: dict[Limb, tuple[int, ...]]  # feet that are not their legs' children, as in IK rigs
    long_bones: dict[Limb, tuple[int, ...]]  # the points between which they run

    @property
    def spine(self) -> tuple[int, ...]:
        return self.trunk[self.trunk.index(self.pelvis) + 1 :]

    @property
    def feet(self) -> tuple[Limb, ...]:
        """The limbs that it stands on."""
        return self.legs + self.arms if self.on_all_fours else self.legs

    def roles(self) -> dict[str, int]:
        joints = [joint for limb in self.arms + self.legs for joint in limb[:3]]
        found = dict(zip(naming.LIMB_ROLES, joints, strict=True))
        return found if self.head is None else found | {"head": self.head}

    def heading(self, points: Array) -> Array:
        """Which way the hips face in poses (…, points, 3): radians about Z, zero towards −Y."""
        left, right = (self.long_bones[leg][0] for leg in self.legs)
        across = points[..., left, :] - points[..., right, :]
        return np.arctan2(across[..., 1], across[..., 0])

    def middle(self, points: Array, limbs: tuple[Limb, Limb], joint: str) -> Array:
        """Half-way between the same joint of two limbs."""
        return points[..., [getattr(limb, joint) for limb in limbs], :].mean(axis=-2)


class _Tree:
    def __init__(self, names: list[str], parents: Array, points: Array) -> None:
        self.names = names + [""] * (len(parents) - len(names))
        self.parents: list[int] = parents.tolist()
        self.lengths = np.linalg.norm(points - points[np.maximum(parents, 0)], axis=1)
        self.children: list[list[int]] = [[] for _ in parents]
        self.reach = self.lengths.copy()  # from a point's parent to the farthest tip beyond it
        for point in range(len(parents) - 1, 0, -1):
            parent = self.parents[point]
            self.children[parent].append(point)
            self.reach[parent] = max(self.reach[parent], self.lengths[parent] + self.reach[point])

    def longest_from(self, point: int) -> tuple[int, ...]:
        chain = [point]
        while self.children[chain[-1]]:
            chain.append(max(self.children[chain[-1]], key=lambda child: self.reach[child]))
        return tuple(chain)

    def ancestry(self, point: int) -> list[int]:
        """The point, its parent, and so on to the root."""
        line = [point]
        while self.parents[line[-1]] >= 0:
            line.append(self.parents[line[-1]])
        return line

    def path(self, start: int, end: int) -> tuple[int, ...]:
        up, down = self.ancestry(start), self.ancestry(end)
        meeting = next(point for point in up if point in down)
        return (*up[: up.index(meeting) + 1], *reversed(down[: down.index(meeting)]))

    def twins(self) -> list[tuple[tuple[int, ...], tuple[int, ...]]]:
        """Pairs of sibling chains that match bone for bone, longest first."""
        pairs = []
        for children in self.children:
            longest = sorted(children, key=lambda child: -self.reach[child])[:8]
            for a, b in itertools.combinations(map(self.longest_from, longest), 2):
                count = min(len(a), len(b), 5)
                left, right = self.lengths[list(a[:count])], self.lengths[list(b[:count])]
                reaches = self.reach[[a[0], b[0]]]
                alike = np.abs(left - right).sum() < 0.2 * left.sum()
                if count >= 3 and alike and reaches.min() > 0.8 * reaches.max():
                    pairs.append((a, b))
        return sorted(pairs, key=lambda pair: -self.reach[pair[0][0]])

    def long_bones(self, limb: Limb, count: int) -> tuple[int, ...]:
        """Of an animal, whose riggers call any of a hind leg's three the upper leg."""
        lengths = self.lengths[list(limb.chain[1:])]
        first = min(int(np.argmax(lengths > 0.18 * lengths.sum())), limb.chain.index(limb.upper))
        return limb.chain[first : first + count + 1]

    def limb(self, chain: tuple[int, ...], shares: tuple[float, ...]) -> Limb:
        """Place the three main joints where they divide the chain most like `shares`."""
        lengths = self.lengths[list(chain)]
        along = np.cumsum(lengths) / lengths.sum()
        # Of joints at one spot the last carries the bone; the cap bounds the search.
        spots = [i for i in range(len(chain)) if i + 1 == len(chain) or lengths[i + 1] > 0][:16]
        named = [
            next((i for i in spots if pattern.search(self.names[chain[i]])), None)
            for pattern in (UPPER, END)
        ]

        def misfit(picks: tuple[int, ...]) -> float:
            a, b, c = along[list(picks)]
            errors = np.array([a, b - a, c - b, 1 - c]) - shares
            extra_bones = spots.index(picks[2]) - spots.index(picks[0]) - 2
            agreed = [picks[0] == named[0], picks[2] == named[1]].count(True)
            return float(errors**2 @ (0.3, 1, 1, 0.3) + 0.004 * extra_bones - 0.03 * agreed)

        upper, middle, end = min(itertools.combinations(spots, 3), key=misfit, default=(0, 1, 2))
        return Limb(chain[upper], chain[middle], chain[end], chain)


Pair = tuple[Limb, Limb]


def _by_shape(tree: _Tree) -> tuple[Pair, Pair] | None:
    """Legs and arms, each pair in no order."""
    pairs = tree.twins()
    if not pairs:
        return None
    first = pairs[0]
    taken = {first[0][0], first[1][0]}
    others = (
        pair
        for pair in pairs[1:]
        if tree.reach[pair[0][0]] > 0.35 * tree.reach[first[0][0]]
        and not any(taken.intersection(tree.ancestry(chain[0])) for chain in pair)
    )
    second = next(others, None)
    if second is None:
        return None

    # Wings and short legs on one body bone, as a bird has, are not arms, legs and a trunk.
    share_a_fork = tree.parents[first[0][0]] == tree.parents[second[0][0]]
    if share_a_fork and tree.reach[first[0][0]] > 1.5 * tree.reach[second[0][0]]:
        return None

    # Rigs are rooted at or below the hips, so the legs are the pair that forks nearer the root.
    lower, upper = sorted((first, second), key=lambda pair: len(tree.ancestry(pair[0][0])))
    legs = (tree.limb(lower[0], LEG_SHARES), tree.limb(lower[1], LEG_SHARES))
    arms = (tree.limb(upper[0], ARM_SHARES), tree.limb(upper[1], ARM_SHARES))
    return legs, arms


def _by_roles(tree: _Tree, roles: dict[str, int], kind: str) -> Pair | None:
    """The left and the right arm or leg, if both are there and each hangs in order."""
    joints = [[roles.get(f"{side} {part}") for part in naming.LIMBS[kind]] for side in naming.SIDES]
    (left, *_), (right, *_) = joints
    if (
        left is None
        or right is None
        or left in tree.ancestry(right)
        or right in tree.ancestry(left)
    ):
        return None
    fork, limbs = min(tree.path(left, right)), []
    for upper, middle, end in joints:
        if upper is None or middle is None or not tree.children[middle]:
            return None
        end = tree.longest_from(middle)[1] if end is None else end
        if upper not in tree.ancestry(middle)[1:] or middle not in tree.ancestry(end)[1:]:
            return None
        limbs.append(Limb(upper, middle, end, tree.path(fork, end)[1:-1] + tree.longest_from(end)))
    return limbs[0], limbs[1]


def missing_limbs(names: list[str], parents: Array, given: dict[str, int]) -> list[str]:
    """Of a skeleton in which no anatomy was found."""
    roles = naming.roles(names, parents.tolist()) | given
    limbs = [(side, kind, naming.LIMBS[kind][1]) for kind in naming.LIMBS for side in naming.SIDES]
    return [f"{side} {kind}" for side, kind, middle in limbs if f"{side} {middle}" not in roles]


def _followers(
    tree: _Tree, joints: int, points: Array, limbs: tuple[Limb, ...], pelvis: int, reach: float
) -> dict[Limb, tuple[int, ...]]:
    """Joints outside the body that lie at the end of a limb which has no foot of its own."""
    found: dict[Limb, tuple[int, ...]] = {}
    footless = [limb for limb in limbs if limb.end >= joints]
    for joint in range(1, joints) if footless and pelvis else ():
        limb = min(
            footless,
            key=lambda candidate: float(np.linalg.norm(points[candidate.end] - points[joint])),
        )
        taken = {pelvis, *found.get(limb, ())}.intersection(tree.ancestry(joint))
        near = np.linalg.norm(points[limb.end] - points[joint]) < reach
        if near and not taken and joint not in tree.ancestry(pelvis):
            found[limb] = (*found.get(limb, ()), joint)
    return found


def find(
    names: list[str], parents: Array, points: Array, given: dict[str, int] | None = None
) -> Anatomy | None:
    """The anatomy of a skeleton posed as `points` (points, 3), whichever way is up."""
    tree = _Tree(names, parents, points)
    roles = naming.roles(names, tree.parents) | (given or {})
    legs, arms = _by_roles(tree, roles, "leg"), _by_roles(tree, roles, "arm")
    named = legs is not None and arms is not None
    if legs is None or arms is None:
        if (shaped := _by_shape(tree)) is None:
            return None
        legs, arms = shaped
    trunk = tree.path(tree.parents[legs[0].chain[0]], tree.parents[arms[0].chain[0]])
    used = {*trunk, *(limb.chain[0] for limb in legs + arms)}

    def branches(forks: tuple[int, ...]) -> list[tuple[int, ...]]:
        starts = [child for fork in forks for child in tree.children[fork] if child not in used]
        return [tree.longest_from(start) for start in starts]

    hips = points[[leg.upper for leg in legs]].mean(axis=0)
    shoulders = points[[arm.upper for arm in arms]].mean(axis=0)
    upward = unit(shoulders - hips)
    necks = branches(trunk[-1:]) or branches(trunk[-2:])
    neck = max(necks, key=lambda chain: float(points[chain[-1]] @ upward), default=())
    head = roles.get("head", neck[-2] if len(neck) > 1 else None)
    if head is not None and head not in neck:
        way = tuple(joint for joint in tree.path(trunk[-1], head) if joint not in trunk)
        neck, head = (
            (way[:-1] + tree.longest_from(head), head) if way[-1:] == (head,) else (neck, None)
        )

    def span(limb: Limb) -> float:
        return float(np.linalg.norm(np.diff(points[list(limb[:3])], axis=0), axis=1).sum())

    leg_length = (span(legs[0]) + span(legs[1])) / 2
    torso = float(np.linalg.norm(shoulders - hips))
    if not 0.15 * leg_length < torso < 4 * leg_length:
        return None
    tails = [chain for chain in branches(trunk) if len(chain) > 3 and chain[:1] != neck[:1]]
    tail = max(tails, key=len, default=())
    if not named and _second_is_left(names, legs, points, upward):
        legs = (legs[1], legs[0])
    across = points[legs[0].upper] - points[legs[1].upper]
    if not named and (points[arms[0].upper] - points[arms[1].upper]) @ across < 0:
        arms = (arms[1], arms[0])
    # Ankle to shoulder is 78% of a person's height; many rigs stop short of the sole and crown.
    stature = (leg_length + torso) / 0.78
    # On all fours, each pair of limbs reaches well away from the spine, and on the same side of it.
    away = []
    for pair in (legs, arms):
        reach = np.mean([points[limb.end] - points[limb.chain[0]] for limb in pair], axis=0)
        away.append((reach - upward * (reach @ upward)) / max(span(pair[0]), 1e-9))
    on_all_fours = bool(tail) and bool(away[0] @ away[1] > 0.3)
    pelvis, feet = min(trunk), legs + arms if on_all_fours else legs
    followers = _followers(tree, len(names), points, feet, pelvis, 0.3 * leg_length)
    long_bones = {
        limb: tree.long_bones(limb, 3 if limb in legs else 2) if on_all_fours else limb[:3]
        for limb in legs + arms
    }
    return Anatomy(
        legs,
        arms,
        trunk,
        neck,
        tail,
        on_all_fours,
        leg_length,
        stature,
        pelvis,
        head,
        followers,
        long_bones,
    )


def _leftness(name: str) -> int:
    """1 if a name says left, −1 if it says right, and 0 if it says both or neither."""
    if LEFT.search(name):
        return 0 if RIGHT.search(name) else 1
    return -1 if RIGHT.search(name) else 0


def _second_is_left(names: list[str], legs: tuple[Limb, Limb], points: Array, up: Array) -> bool:
    votes = [_leftness(names[leg.middle]) for leg in legs]
    if votes[0] != votes[1]:
        return votes[1] > votes[0]
    forward = sum(points[leg.chain[-1]] - points[leg.end] for leg in legs)
    return bool(np.cross(up, forward) @ (points[legs[1].upper] - points[legs[0].upper]) > 0)
