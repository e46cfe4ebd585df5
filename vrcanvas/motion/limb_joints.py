"""Which joints of a chain are a limb's hip, knee and ankle, or shoulder, elbow and wrist."""

import itertools
import re
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import quaternions
from vrcanvas.motion.joint_tree import Chain, JointTree

# Shares of a limb's whole length: before the upper bone, the upper, the lower, and beyond it.
SHARES = {"leg": (0.11, 0.38, 0.37, 0.14), "arm": (0.25, 0.33, 0.28, 0.14)}
# Degrees by which the long bones of a standing animal slant back from straight down.
SLANTS = {"leg": (-12, 35, -10), "arm": (25, -3)}
UPPER = re.compile(r"(?i)up(per)?_?(arm|leg)|humerus|femur|thigh")
END = re.compile(r"(?i)wrist|hand|palm|fist|ankle|foot")
STEEP = 0.75  # the share of a leg bone's length by which it drops, at least


class LimbJoints(NamedTuple):
    """The joints of a limb. If it has one bone, that is both its upper and its middle."""

    upper: int
    middle: int
    end: int | None  # a hand or a foot, which need not hang from the rest


Pair = tuple[LimbJoints, LimbJoints]  # left and right


def divided(tree: JointTree, chain: Chain, lengths: Array, kind: str) -> tuple[int, ...]:
    """The three places in a chain that divide it most like a limb. `lengths` lead up to each."""
    along = np.cumsum(lengths) / max(lengths.sum(), 1e-12)
    # Of joints at one spot the last carries the bone; the cap bounds the search.
    spots = [i for i in range(len(lengths)) if i + 1 == len(lengths) or lengths[i + 1] > 0][:16]
    named = [
        next((i for i in spots if i < len(chain) and pattern.search(tree.names[chain[i]])), None)
        for pattern in (UPPER, END)
    ]

    def misfit(picks: tuple[int, ...]) -> float:
        a, b, c = along[list(picks)]
        errors = np.array([a, b - a, c - b, 1 - c]) - SHARES[kind]
        extra_bones = spots.index(picks[2]) - spots.index(picks[0]) - 2
        agreed = [picks[0] == named[0], picks[2] == named[1]].count(True)
        return float(errors**2 @ (0.3, 1, 1, 0.3) + 0.004 * extra_bones - 0.03 * agreed)

    return min(itertools.combinations(spots, 3), key=misfit, default=(0, 1, 2))


def far_end(skin: Array, joint: Array) -> Array:
    """Where the bone ends that starts at `joint` and carries the points `skin` (n, 3)."""
    axis = (skin.min(axis=0) + skin.max(axis=0)) / 2 - joint
    along = (skin - joint) @ axis
    last = skin[along >= np.percentile(along, 70)]
    axis = quaternions.unit((last.min(axis=0) + last.max(axis=0)) / 2 - joint)
    return joint + axis * np.percentile((skin - joint) @ axis, 99)


def whole_bones(tree: JointTree, chain: Chain) -> Chain:
    """Without the joints that only cut a bone into halves, to twist or to bend it."""
    kept = list(chain[:1])
    for before, joint, after in zip(chain, chain[1:], chain[2:], strict=False):
        first, second = tree.distance(before, joint), tree.distance(joint, after)
        is_straight = tree.distance(before, after) > 0.99999 * (first + second)
        is_a_cut = is_straight and abs(first - second) < 0.001 * first and after < tree.count
        if not (
            is_a_cut and tree.parsed[before].part == tree.parsed[joint].part and before in kept
        ):
            kept.append(joint)
    return (*kept, *chain[1:][-1:])


def first_long_bone(points: Array, back: Array, kind: str, starts: range) -> int:
    """Of a standing animal's leg through `points`. A hip bone or a blade shows by its slant."""
    bones, angles = np.diff(points, axis=0), np.radians(SLANTS[kind])
    lengths = np.linalg.norm(bones, axis=1)
    usual = np.outer(np.sin(angles), back) - np.outer(np.cos(angles), quaternions.Z)

    def misfit(start: int) -> float:
        run = slice(start, start + len(angles))
        cosines = (quaternions.unit(bones[run]) * usual[: len(bones[run])]).sum(axis=1)
        missing = len(angles) - (lengths[run] > 0.08 * lengths.sum()).sum()
        return float(np.arccos(cosines.clip(-1, 1)).sum() + 0.7 * missing + 0.1 * start)

    return min(starts, key=misfit)


def _outline(tree: JointTree, chain: Chain) -> tuple[Chain, Array]:
    """A chain's joints that have bones, and their places followed by the end of its skin."""
    chain = whole_bones(tree, chain)
    skin, last = tree.skin_on(chain[-1]), tree.points[chain[-1]]
    points = np.array([*tree.points[list(chain)], far_end(skin, last) if len(skin) else last])
    lengths = np.linalg.norm(np.diff(points, axis=0), axis=1)
    kept = [index for index in range(len(chain) - 1) if lengths[index] > 0.01 * lengths.sum()]
    kept.append(len(chain) - 1)
    return tuple(chain[index] for index in kept), points[[*kept, -1]]


def _limb(chain: Chain, upper: int, middle: int, end: int) -> LimbJoints:
    return LimbJoints(chain[upper], chain[middle], chain[end] if end < len(chain) else None)


def of_an_animal(tree: JointTree, chain: Chain, kind: str, back: Array) -> LimbJoints:
    """For a chain of joints that carry skin. `back` is the way towards its tail."""
    chain, points = _outline(tree, chain)
    if len(chain) == 1:
        return _limb(chain, 0, 0, 1)
    first = first_long_bone(points, back, kind, range(min(len(chain) - 1, 3)))
    is_pawless = -quaternions.unit(points[-1] - points[-2])[2] > STEEP
    if len(chain) - first == 3 and kind == "leg" and is_pawless:  # then it ends at its tip
        first += 1
    return _limb(chain, first, first + 1, first + 2)


def of_a_leg(tree: JointTree, chain: Chain, floor: float) -> LimbJoints:
    """For a standing person's chain of joints that carry skin."""
    chain, points = _outline(tree, chain)
    heights, count = points[:, 2] - floor, len(chain)
    drops, bones = -np.diff(heights), quaternions.unit(np.diff(points, axis=0))
    is_steep = -bones[:, 2] > STEEP
    is_steep[1:] &= (bones[1:] * bones[:-1]).sum(axis=1) > 0.9  # a high heel still turns forward
    is_long = drops > 0.15 * heights.max()
    upper = next((index for index in range(count) if is_long[index]), count - 1)
    low = [index for index in range(upper + 1, count) if heights[index] < 0.36 * heights[upper]]
    ankles = [index for index in low if not is_steep[index] or END.search(tree.names[chain[index]])]
    # A last joint that is low down is an ankle, even if its boot hangs straight from it.
    end = next(iter(ankles or [i for i in low if heights[i] < 0.28 * heights[upper]]), count)
    halfway = (heights[upper] + heights[end]) / 2
    knees = range(upper + 1, end)
    middle = min(knees, key=lambda index: abs(heights[index] - halfway), default=upper)
    return _limb(chain, upper, middle, end)


def _wrist(tree: JointTree, chain: Chain) -> int | None:
    """The place in a chain of the joint that is called a hand, or from which fingers fork."""
    named = (index for index in range(1, len(chain)) if END.search(tree.names[chain[index]]))
    if (index := next(named, None)) is not None:
        return index

    def fingers(index: int) -> list[int]:
        """Twist bones and pads fork off too, but are one joint each."""
        bearing = [child for child in tree.children[chain[index]] if tree.borne[child] > 0]
        jointed = [child for child in bearing if tree.borne[child] > tree.shares[child]]
        return jointed if len(jointed) > 1 else bearing if len(bearing) > 2 and index > 1 else []

    index = max(range(len(chain) - 1, 0, -1), key=lambda index: len(fingers(index)), default=0)
    if not (index and len(lengths := tree.lengths[fingers(index)])):
        return None
    # The fingers may fork from the forearm, with no hand between.
    is_forearm = lengths.min() > 0.6 * tree.distance(chain[index - 1], chain[index])
    is_forearm &= np.ptp(lengths) < 0.25 * lengths.max()
    return min(index + int(is_forearm), len(chain) - 1)


def of_an_arm(tree: JointTree, chain: Chain, backbone: Array) -> LimbJoints:
    """For a person's chain of joints that carry skin. `backbone` is between the two such chains."""
    chain, points = _outline(tree, chain)
    lengths = np.linalg.norm(np.diff(points, axis=0, prepend=backbone[None]), axis=1)
    wrist = _wrist(tree, chain)
    if wrist == 1 or len(chain) == 1:
        return _limb(chain, 0, 0, 1)
    if wrist is not None:

        def misfit(picks: tuple[int, ...]) -> float:
            a, b, c = np.cumsum(lengths)[[*picks, wrist]] / lengths[: wrist + 1].sum()
            return float(0.5 * (a - 0.28) ** 2 + (b - a - 1.1 * (c - b)) ** 2)

        upper, middle = min(itertools.combinations(range(wrist), 2), key=misfit)
        return _limb(chain, upper, middle, wrist)
    if len(chain) > 2:
        # It may hold a weapon. In a chain of three, the last may still be a forearm.
        lengths[-1] = min(lengths[-1], (1.5 if len(chain) == 3 else 0.6) * lengths[1:-1].max())
        return _limb(chain, *divided(tree, chain, lengths, "arm"))
    share = lengths[1] / lengths[1:].sum()
    if share < 0.25 or not tree.shares[chain[0]]:  # the first is a collar bone
        return _limb(chain, 1, 1, 2)
    return _limb(chain, 0, 0, 1) if share > 0.72 else _limb(chain, 0, 1, 2)
