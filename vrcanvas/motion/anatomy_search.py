"""Find a body's legs, arms, trunk and head, and what follows them, in a skeleton at rest."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from vrcanvas.motion import helper_bones, limb_joints, limb_search, quaternions, trunk_search
from vrcanvas.motion.anatomy import Anatomy, Limb
from vrcanvas.motion.joint_tree import Chain, JointTree
from vrcanvas.motion.limb_joints import LimbJoints, Pair
from vrcanvas.motion.trunk_search import Torso

Limbs = tuple[Limb, Limb]


def _limbs(tree: JointTree, pair: Pair) -> Limbs | None:
    fork, limbs = tree.fork(pair[0].upper, pair[1].upper), []
    for joints in pair:
        upper, middle, end = joints
        if end is None or not limb_search.has_own_end(tree, joints):
            if not tree.children[middle]:
                return None
            end = tree.tip_of(middle) or tree.longest_from(middle)[1]
        limbs.append(Limb(upper, middle, end, tree.path(fork, end)[1:-1] + tree.longest_from(end)))
    return limbs[0], limbs[1]


def _span(tree: JointTree, limb: Limb) -> float:
    return tree.distance(limb.upper, limb.middle) + tree.distance(limb.middle, limb.end)


def _long_bones(torso: Torso, limb: Limb, kind: str) -> Chain:
    """Of an animal, whose riggers call any of a hind leg's three the upper leg."""
    tree, whole = torso.tree, limb_joints.whole_bones(torso.tree, limb.chain)
    chain = [point for point in limb.chain if point in whole or point in limb[:3]]
    points, upper = tree.points[chain], chain.index(limb.upper)
    lengths = np.linalg.norm(np.diff(points, axis=0), axis=1)
    first = min(int(np.argmax(lengths > 0.18 * lengths.sum())), upper)
    if tree.samples:  # then it is standing
        back = quaternions.unit(-torso.upward * (1, 1, 0))
        first = limb_joints.first_long_bone(points, back, kind, range(first, upper + 1))
    return tuple(chain[first : first + len(limb_joints.SLANTS[kind]) + 1])


def _is_on_all_fours(torso: Torso, legs: Limbs, arms: Limbs, has_a_tail: bool) -> bool:
    tree, away = torso.tree, []
    if tree.samples and abs(torso.upward[2]) < 0.6:  # a model's rest pose says which way is down
        floor = tree.samples.points[tree.samples.owners > 0, 2].min()
        tops = tree.points[[limb.chain[0] for limb in legs + arms], 2] - floor
        ends = [tree.points[list(limb.extremity), 2].min() - floor for limb in legs + arms]
        if (ends < 0.35 * tops).all():
            return True
    # Each pair of limbs reaches well away from the spine, and on the same side of it.
    for pair in (legs, arms):
        reach = np.mean(
            [tree.points[limb.end] - tree.points[limb.chain[0]] for limb in pair], axis=0
        )
        away.append(
            (reach - torso.upward * (reach @ torso.upward)) / max(_span(tree, pair[0]), 1e-9)
        )
    return has_a_tail and bool(away[0] @ away[1] > 0.3)


def _tail(torso: Torso, tree: JointTree, trunk: Chain, others: set[int]) -> Chain:
    """The branch of the trunk that has most bones and leads to none of the `others`."""
    leading = {joint for other in others for joint in tree.ancestry(other)} | {*trunk}
    chains = [
        tree.longest_from(child)
        for fork in trunk
        for child in tree.children[fork]
        if child not in leading
    ]
    chains = [chain for chain in chains if len(chain) > 3]
    if tree.samples:  # then controls, capes and what is carried on the back can be told from it
        chains = [
            chain
            for chain in chains
            if tree.borne[chain[0]]
            and not tree.parsed[chain[1]].side
            and torso.height(tree.points[chain[1]]) < 0.5
        ]
    return max(chains, key=len, default=())


def _neck(tree: JointTree, trunk: Chain, head: int | None) -> Chain:
    if head is None:
        return ()
    way = tuple(joint for joint in tree.path(trunk[-1], head) if joint not in trunk)
    return way[:-1] + tree.longest_from(head) if way[-1:] == (head,) else ()


def find(tree: JointTree, given: Mapping[str, int]) -> Anatomy | None:
    """None unless it is a whole body. `given` are the roles that its file or its user has named."""
    if (pairs := limb_search.find_limbs(tree, given)) is None:
        return None
    every = pairs[0] + pairs[1]
    tree = tree.rehung(limb_search.inner_links(tree, every))
    if limb_search.inner_links(tree, every) or not limb_search.are_apart(tree, every):
        return None
    torso = Torso(tree, *pairs)
    joined = tree.rehung(torso.links()) if tree.samples else tree
    if not limb_search.are_apart(joined, every):
        return None
    legs, arms = (_limbs(joined, pair) for pair in pairs)
    if legs is None or arms is None:
        return None
    leg_length = (_span(tree, legs[0]) + _span(tree, legs[1])) / 2
    if not 0.15 * leg_length < torso.length < (8 if tree.samples else 4) * leg_length:
        return None
    leg_fork, arm_fork = (joined.parents[pair[0].chain[0]] for pair in (legs, arms))
    trunk, pelvis = joined.path(leg_fork, arm_fork), joined.fork(leg_fork, arm_fork)

    named_head = limb_search.named_roles(tree).get("head")
    head = given.get("head")
    if head is None:
        head = torso.head(joined, trunk, named_head, _is_on_all_fours(torso, legs, arms, True))
    if head is not None and any(tree.hangs_from(head, limb.upper) for limb in every):
        head = None
    joined = joined if head is None else joined.rehung(trunk_search.neck_links(joined, trunk, head))
    neck = _neck(joined, trunk, head)
    tail = _tail(torso, joined, trunk, {*neck[:1], *(limb.upper for limb in every)})
    on_all_fours = _is_on_all_fours(torso, legs, arms, bool(tail))

    limbs: dict[LimbJoints, Limb] = dict(zip(every, legs + arms, strict=True))
    followers = {}
    for joints, loose in limb_search.loose_ends(tree, every).items():
        loose = [
            joint for joint in loose if joint not in (*joined.ancestry(arm_fork), *trunk, *neck)
        ]
        if limbs[joints].end >= tree.count:
            joined = joined.rehung(dict.fromkeys(loose, joints.middle))
            if linked := tuple(
                joint for joint in loose if joined.links.get(joint) == joints.middle
            ):
                followers[limbs[joints]] = linked
    anatomy = Anatomy(
        legs,
        arms,
        trunk,
        neck,
        tail,
        on_all_fours,
        leg_length,
        # Ankle to shoulder is 78% of a person's height; many rigs stop short of the sole and crown.
        (leg_length + torso.length) / 0.78,
        pelvis,
        head if neck else None,
        followers,
        {
            limb: _long_bones(torso, limb, "leg" if limb in legs else "arm")
            if on_all_fours
            else limb[:3]
            for limb in legs + arms
        },
    )
    helpers = helper_bones.links_of(joined, anatomy)
    twists = helper_bones.twists_of(joined.rehung(helpers), anatomy)
    return replace(anatomy, links=joined.links, helpers=helpers, twists=twists)
