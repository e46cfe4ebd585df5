"""Find a body's legs, arms, trunk and head from the shape of its skeleton.

Names only tell left from right and settle close calls, so a rig in any language is understood.
"""

import itertools
import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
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


@dataclass(frozen=True)
class Anatomy:
    legs: tuple[Limb, Limb]  # left, right
    arms: tuple[Limb, Limb]
    trunk: tuple[int, ...]  # from where the legs fork to where the arms do
    neck: tuple[int, ...]  # from there to the top of the head; empty if there is none
    tail: tuple[int, ...]
    on_all_fours: bool
    leg_length: float  # hip to knee to ankle
    stature: float

    def heading(self, points: Array) -> Array:
        """Which way the hips face in poses (…, points, 3): radians about Z, zero towards −Y."""
        across = points[..., self.legs[0].upper, :] - points[..., self.legs[1].upper, :]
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
            agreed = (picks[0] == named[0]) + (picks[2] == named[1])
            return float(errors**2 @ (0.3, 1, 1, 0.3) + 0.004 * extra_bones - 0.03 * agreed)

        upper, middle, end = min(itertools.combinations(spots, 3), key=misfit, default=(0, 1, 2))
        return Limb(chain[upper], chain[middle], chain[end], chain)


def find(names: list[str], parents: Array, points: Array) -> Anatomy | None:
    """The anatomy of a skeleton posed as `points` (points, 3), whichever way is up."""
    tree = _Tree(names, parents, points)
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

    # Rigs are rooted at or below the hips, so the legs are the pair that forks nearer the root.
    lower, upper = sorted((first, second), key=lambda pair: len(tree.ancestry(pair[0][0])))
    legs = (tree.limb(lower[0], LEG_SHARES), tree.limb(lower[1], LEG_SHARES))
    arms = (tree.limb(upper[0], ARM_SHARES), tree.limb(upper[1], ARM_SHARES))
    trunk = tree.path(parents[lower[0][0]], parents[upper[0][0]])
    used = {*trunk, *(limb.chain[0] for limb in legs + arms)}

    def branches(forks: tuple[int, ...]) -> list[tuple[int, ...]]:
        starts = [child for fork in forks for child in tree.children[fork] if child not in used]
        return [tree.longest_from(start) for start in starts]

    hips = points[[leg.upper for leg in legs]].mean(axis=0)
    shoulders = points[[arm.upper for arm in arms]].mean(axis=0)
    upward = unit(shoulders - hips)
    necks = branches(trunk[-1:]) or branches(trunk[-2:])
    neck = max(necks, key=lambda chain: float(points[chain[-1]] @ upward), default=())

    def span(limb: Limb) -> float:
        return float(np.linalg.norm(np.diff(points[list(limb[:3])], axis=0), axis=1).sum())

    leg_length = (span(legs[0]) + span(legs[1])) / 2
    torso = float(np.linalg.norm(shoulders - hips))
    if not 0.15 * leg_length < torso < 4 * leg_length:
        return None
    standing = unit(hips - points[[leg.end for leg in legs]].mean(axis=0))
    tails = [chain for chain in branches(trunk) if len(chain) > 3 and chain != neck]
    tail = max(tails, key=len, default=())
    if _second_is_left(names, legs, points, upward):
        legs = (legs[1], legs[0])
    across = points[legs[0].upper] - points[legs[1].upper]
    if (points[arms[0].upper] - points[arms[1].upper]) @ across < 0:
        arms = (arms[1], arms[0])
    # Ankle to shoulder is 78% of a person's height; many rigs stop short of the sole and crown.
    stature = (leg_length + torso) / 0.78
    on_all_fours = bool(tail) and abs(float(standing @ upward)) < 0.6
    return Anatomy(legs, arms, trunk, neck, tail, on_all_fours, leg_length, stature)


def _second_is_left(names: list[str], legs: tuple[Limb, Limb], points: Array, up: Array) -> bool:
    votes = [
        bool(LEFT.search(names[leg.middle])) - bool(RIGHT.search(names[leg.middle])) for leg in legs
    ]
    if votes[0] != votes[1]:
        return votes[1] > votes[0]
    forward = sum(points[leg.chain[-1]] - points[leg.end] for leg in legs)
    return bool(np.cross(up, forward) @ (points[legs[1].upper] - points[legs[0].upper]) > 0)
