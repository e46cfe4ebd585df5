"""Find arms and legs by shape: that of the skin on them, or else that of the bones alone.

Names only tell left from right and settle close calls, so any language will do.
"""

import itertools
import re
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import limb_joints, naming
from vrcanvas.motion.joint_tree import Chain, JointTree
from vrcanvas.motion.limb_joints import LimbJoints, Pair

ARM = re.compile(r"arm(?!ature|ou?r)|shoulder|clavicle|hand|front|fore")
LEG = re.compile(r"leg|thigh|hip")
SLIGHT = 0.002  # of the skin: too little to be a limb


def _left_first(tree: JointTree, legs: Pair, arms: Pair, forward: Array) -> tuple[Pair, Pair]:
    """By the legs' names, or else by the way that the body faces."""
    tops = tree.points[[limb.upper for limb in legs + arms]]
    votes = [naming.leftness(tree.names[leg.middle]) for leg in legs]
    if votes[0] != votes[1]:
        is_swapped = votes[1] > votes[0]
    else:
        up = (0, 0, 1) if tree.samples and not forward[2] else tops[2:].sum(0) - tops[:2].sum(0)
        is_swapped = bool(np.cross(up, forward) @ (tops[1] - tops[0]) > 0)
    across = (tops[0] - tops[1]) * (-1 if is_swapped else 1)
    return (
        (legs[1], legs[0]) if is_swapped else legs,
        (arms[1], arms[0]) if (tops[2] - tops[3]) @ across < 0 else arms,
    )


def _twin_chains(tree: JointTree) -> list[tuple[Chain, Chain]]:
    """Pairs of sibling chains that match bone for bone, longest first."""
    pairs = []
    for children in tree.children:
        longest = sorted(children, key=lambda child: -tree.reach[child])[:8]
        for a, b in itertools.combinations(map(tree.longest_from, longest), 2):
            count = min(len(a), len(b), 5)
            left, right = tree.lengths[list(a[:count])], tree.lengths[list(b[:count])]
            reaches = tree.reach[[a[0], b[0]]]
            alike = np.abs(left - right).sum() < 0.2 * left.sum()
            alike &= not tree.samples or bool(tree.borne[a[0]])
            if count >= 3 and alike and reaches.min() > 0.8 * reaches.max():
                pairs.append((a, b))
    return sorted(pairs, key=lambda pair: -tree.reach[pair[0][0]])


def by_bones(tree: JointTree) -> tuple[Pair, Pair] | None:
    """The legs and the arms, whichever way is up."""
    pairs = _twin_chains(tree)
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

    def limb(chain: Chain, kind: str) -> LimbJoints:
        picks = limb_joints.divided(tree, chain, tree.lengths[list(chain)], kind)
        upper, middle, end = (chain[index] for index in picks)
        return LimbJoints(upper, middle, end if end < tree.count else None)

    # Rigs are rooted at or below the hips, so the legs are the pair that forks nearer the root.
    lower, upper = sorted((first, second), key=lambda pair: len(tree.ancestry(pair[0][0])))
    legs = (limb(lower[0], "leg"), limb(lower[1], "leg"))
    arms = (limb(upper[0], "arm"), limb(upper[1], "arm"))
    toes = [
        tree.points[chain[-1]] - tree.points[chain[-1] if leg.end is None else leg.end]
        for leg, chain in zip(legs, lower, strict=True)
    ]
    return _left_first(tree, legs, arms, toes[0] + toes[1])


class _Twins(NamedTuple):
    """Two branches that mirror each other. Heights are above the lowest skin."""

    chains: tuple[Chain, Chain]  # of joints that carry skin, or lead to some that do
    start: Array  # the middle of their first joints that have skin
    top: float
    bottom: float
    length: float
    words: str  # in their names

    @property
    def stands(self) -> bool:
        return self.bottom < 0.45 * self.top


class _Figure:
    """A skinned character that stands upright, as a model's rest pose nearly always does."""

    def __init__(self, tree: JointTree) -> None:
        assert tree.samples
        self.tree, skin = tree, tree.samples.points[tree.samples.owners > 0]
        self.floor, self.size = float(skin[:, 2].min()), float(np.ptp(skin, axis=0).max())
        self._centre = np.median(skin, axis=0)
        siblings = [
            (self._chain(a), self._chain(b))
            for children in tree.children
            for a, b in itertools.combinations(self._heaviest(children), 2)
        ]
        by_axis = [self._mirrored(siblings, axis) for axis in (0, 1)]
        along_x, along_y = (sum(tree.borne[a[0]] for a, _ in pairs) for pairs in by_axis)
        self.sideways = int(along_y > 2 * along_x)
        pairs = [
            pair for pair in siblings if pair in by_axis[self.sideways] or self._named_alike(*pair)
        ]
        tops = {chain[0] for pair in pairs for chain in pair}
        self.twins = [
            self.measured(pair) for pair in pairs if tops.isdisjoint(tree.ancestry(pair[0][0])[1:])
        ]

    def _heaviest(self, joints: list[int]) -> list[int]:
        bearing = [
            j for j in joints if self.tree.borne[j] > SLIGHT and len(self.tree.skin_below(j))
        ]
        return sorted(bearing, key=lambda joint: -self.tree.borne[joint])[:24]

    def _chain(self, top: int) -> Chain:
        return tuple(joint for joint in self.tree.longest_from(top) if self.tree.borne[joint] > 0)

    def _named_alike(self, first: Chain, second: Chain) -> bool:
        a, b = self.tree.parsed[first[0]], self.tree.parsed[second[0]]
        is_as_far = abs(self.tree.reach[first[0]] - self.tree.reach[second[0]]) < 0.1 * self.size
        return {a.side, b.side} == set(naming.SIDES) and a.part == b.part and is_as_far

    def _first_skin(self, chain: Chain) -> Array:
        """The middle of the skin on its first joints that have some, from the body's own middle."""
        skins = [skin for joint in chain if len(skin := self.tree.skin_on(joint)) > 3]
        middles = [skin.mean(axis=0) for skin in skins[:2] or [self.tree.skin_below(chain[0])]]
        return np.mean(middles, axis=0) - self._centre

    def _mirrored(self, pairs: list[tuple[Chain, Chain]], axis: int) -> list[tuple[Chain, Chain]]:
        """Those that mirror each other along an axis. A chain has only its best match."""
        found, taken = [], set[Chain]()
        for misfit, pair in sorted((self._misfit(*pair, axis), pair) for pair in pairs):
            if misfit < 0.1 * self.size and taken.isdisjoint(pair):
                found.append(pair)
                taken.update(pair)
        return found

    def _misfit(self, first: Chain, second: Chain, axis: int) -> float:
        """Only their tops are compared, as the rest may be posed, or hold something."""
        tree, count = self.tree, min(len(first), len(second), 2)
        a, b = (
            np.vstack([tree.points[list(chain[:count])] - self._centre, self._first_skin(chain)])
            for chain in (first, second)
        )
        apart = abs(a[-1, axis] - b[-1, axis])
        b[:, axis] *= -1
        gaps = np.abs(a - b)
        is_apart = apart > max(2 * gaps[-1, axis], 0.02 * self.size)
        return float(gaps.max()) if is_apart else np.inf

    def measured(self, chains: tuple[Chain, Chain]) -> _Twins:
        tree = self.tree
        starts = tree.points[[next((j for j in c if tree.shares[j]), c[0]) for c in chains]]
        skins = [tree.skin_below(chain[0]) for chain in chains]
        # The lesser of the two, as one hand may hold a sword.
        length = min(
            np.linalg.norm(s - at, axis=1).max() for s, at in zip(skins, starts, strict=True)
        )
        bottom = max(float(skin[:, 2].min()) for skin in skins) - self.floor
        words = " ".join(tree.parsed[joint].part for joint in chains[0][:3])
        start = starts.mean(axis=0)
        return _Twins(chains, start, float(start[2]) - self.floor, bottom, float(length), words)

    def _is_foot_of(self, foot: _Twins, leg: _Twins) -> bool:
        if foot.top > min(0.4 * leg.top, leg.bottom + 0.15 * leg.length) or LEG.match(foot.words):
            return False
        skin = np.concatenate([self.tree.skin_below(chain[0]) for chain in leg.chains])
        gaps = np.linalg.norm(skin - self.tree.points[foot.chains[0][0]], axis=1)
        return bool(gaps.min() < 0.25 * leg.length)

    def candidates(self) -> list[_Twins]:
        """The twins that could be limbs."""
        twins = [pair for pair in self.twins if not naming.is_trimming(pair.words.split(" ")[0])]
        standing = [pair for pair in twins if pair.stands]
        return [pair for pair in twins if not any(self._is_foot_of(pair, leg) for leg in standing)]

    def is_ahead_or_behind(self, pair: _Twins, other: _Twins) -> bool:
        """As an animal's forelegs are of its hind legs."""
        gap = abs(pair.start - other.start)
        is_apart = gap[1 - self.sideways] > max(0.4 * other.top, gap[2])
        return bool(pair.stands and other.stands and is_apart)

    def likeness_to_arms(self, pair: _Twins, legs: _Twins) -> float:
        tree, top = self.tree, pair.chains[0][0]
        if pair.top < legs.top + 0.1 * legs.length or pair.length < 0.07 * self.size:
            return 0.0
        # Ears and plaits hang from a head, which has nothing above it.
        crown = tree.skin_on(tree.parents[top])[:, 2].max(initial=-np.inf) - self.floor
        is_on_the_head = pair.top > 0.5 * self.size and crown > 0.9 * self.size
        hint = 4.0 if ARM.search(pair.words) else 0.2 if is_on_the_head else 1.0
        return float(hint * pair.length * tree.borne[top] ** 0.25)

    def hind_first(self, first: _Twins, second: _Twins) -> tuple[_Twins, _Twins]:
        tree = self.tree
        heads = [joint for joint, name in enumerate(tree.parsed) if naming.is_head(name)]

        def hindness(pair: _Twins) -> tuple[float, ...]:
            from_head = np.linalg.norm(tree.points[heads[0]] - pair.start) if heads else 0.0
            depth = int(np.count_nonzero(tree.shares[tree.ancestry(pair.chains[0][0])[1:]]))
            return float(from_head), not ARM.search(pair.words), -depth, pair.start[1]

        return (first, second) if hindness(first) >= hindness(second) else (second, first)

    def forward(self, legs: _Twins, arms: _Twins) -> Array:
        """Towards an animal's forelegs or a person's toes; failing that, glTF's own front."""
        lengthways = 1 - self.sideways
        ahead = (arms.start - legs.start)[lengthways]
        if not self.is_ahead_or_behind(arms, legs):
            tree, chain = self.tree, legs.chains[0]
            chain = tuple(joint for joint in chain if tree.borne[joint] > 0)
            ankle = limb_joints.of_a_leg(tree, chain, self.floor).end if chain else None
            if ankle is not None and len(foot := tree.skin_below(ankle)):
                ahead = (foot.mean(axis=0) - tree.points[ankle])[lengthways]
            else:
                ahead = _toes_ahead(tree, tree.points[legs.chains[0][0]])[lengthways]
        return np.eye(3)[lengthways] * (1 if ahead > 0.015 * self.size else -1)


def _toes_ahead(tree: JointTree, hip: Array) -> Array:
    """The way from a standing body's shins to the middle of its feet, over the floor."""
    assert tree.samples
    skin = tree.samples.points[tree.samples.owners > 0]
    heights = (skin[:, 2] - skin[:, 2].min()) / max(hip[2] - skin[:, 2].min(), 1e-9)
    feet, shins = skin[heights < 0.06], skin[(heights > 0.18) & (heights < 0.3)]
    if not (len(feet) and len(shins)):
        return np.zeros(3)
    foot, shin = (np.percentile(part, (2, 98), axis=0) for part in (feet, shins))
    is_longer = np.ptp(foot, axis=0) > 1.3 * np.ptp(shin, axis=0)
    return (foot - shin).mean(axis=0) * is_longer * (1, 1, 0)


def by_skin(tree: JointTree, legs: Pair | None, arms: Pair | None) -> tuple[Pair, Pair] | None:
    """The legs and the arms of a standing character, of which either may be known already."""
    figure, known = _Figure(tree), {}
    free = figure.candidates()
    for kind, pair in (("leg", legs), ("arm", arms)):
        if pair and all(len(tree.skin_below(limb.upper)) for limb in pair):
            left, right = (tree.longest_from(limb.upper) for limb in pair)
            known[kind] = figure.measured((left, right))
            line = {*tree.ancestry(left[0]), *tree.ancestry(right[0])}
            line |= {*tree.below(left[0]), *tree.below(right[0])}
            free = [twins for twins in free if twins.chains[0][0] not in line]
    standing = [twins for twins in free if twins.stands and twins.top > 0.06 * figure.size]
    standing.sort(
        key=lambda twins: twins.bottom - 0.1 * figure.size * bool(LEG.search(twins.words))
    )
    lower = known.get("leg") or next(iter(standing), None)
    if lower is None:
        return None
    others = [twins for twins in free if twins is not lower]
    more_legs = [twins for twins in others if figure.is_ahead_or_behind(twins, lower)]
    if len(more_legs) > 1 and not known:  # an insect
        return None
    upper = known.get("arm") or max(more_legs, key=lambda twins: twins.length, default=None)
    if upper and figure.is_ahead_or_behind(upper, lower):
        lower, upper = figure.hind_first(lower, upper)
    elif upper is None:
        upper = max(others, key=lambda twins: figure.likeness_to_arms(twins, lower), default=None)
        if upper is None or not figure.likeness_to_arms(upper, lower):
            return None
        share_a_fork = tree.parents[upper.chains[0][0]] == tree.parents[lower.chains[0][0]]
        if share_a_fork and upper.length > 1.5 * lower.length and not ARM.search(upper.words):
            return None  # a bird

    forward = figure.forward(lower, upper)

    def joints(twins: _Twins, kind: str) -> Pair:
        for name, pair in (("leg", legs), ("arm", arms)):
            if pair and twins is known.get(name):
                return pair
        if figure.is_ahead_or_behind(upper, lower):
            left, right = (limb_joints.of_an_animal(tree, c, kind, -forward) for c in twins.chains)
        elif kind == "leg":
            left, right = (limb_joints.of_a_leg(tree, c, figure.floor) for c in twins.chains)
        else:
            backbone = tree.points[[chain[0] for chain in twins.chains]].mean(axis=0)
            left, right = (limb_joints.of_an_arm(tree, c, backbone) for c in twins.chains)
        first, second = twins.chains
        if len(first) == len(second):  # then they are divided alike
            same = dict(zip(first, second, strict=True))
            right = LimbJoints(same[left.upper], same[left.middle], same.get(left.end or -1))
        return left, right

    chains = lower.chains + upper.chains
    is_named = LEG.search(lower.words) or ARM.search(upper.words)
    is_a_heap = len({tree.parents[chain[0]] for chain in chains}) == max(map(len, chains)) == 1
    if is_a_heap and not is_named:  # things that merely lie side by side
        return None
    return _left_first(tree, joints(lower, "leg"), joints(upper, "arm"), forward)
