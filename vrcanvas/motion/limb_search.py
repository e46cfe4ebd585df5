"""Which joints are a skeleton's limbs: as its user says, by their names, or else by shape.

Where there is a skin, the joints that carry it are the ones that count.
"""

import itertools
from collections.abc import Mapping

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import limb_joints, limb_shapes, naming, quaternions
from vrcanvas.motion.joint_tree import JointTree, against_bones
from vrcanvas.motion.limb_joints import LimbJoints, Pair

AT_THE_END = 0.3  # of a limb's length: how near to its end a loose hand or foot must be


def named_roles(tree: JointTree) -> dict[str, int]:
    """The joint of each role that names make plain."""
    count = tree.count
    merits = ((tree.shares > 0).astype(int) + (tree.borne > 0))[:count].tolist()
    return naming.roles(tree.names[:count], tree.parents[:count], merits)


def _pair(
    tree: JointTree, named: Mapping[str, int], given: Mapping[str, int], kind: str
) -> Pair | None:
    """The left and the right arm or leg, if both are there and neither runs backwards."""
    limbs = []
    for side in naming.SIDES:
        roles = [f"{side} {part}" for part in naming.LIMBS[kind]]
        upper, middle, end = (given.get(role, named.get(role)) for role in roles)
        if upper is None:
            return None
        if middle is None or (
            roles[1] not in given
            and upper != named.get(roles[0], upper)
            and not tree.hangs_from(middle, upper)
        ):
            middle = upper
        if middle != upper and tree.hangs_from(upper, middle):
            return None
        if end not in (None, middle) and {end} & {*tree.ancestry(middle), *tree.ancestry(upper)}:
            return None
        if end is not None and roles[2] not in given and not tree.hangs_from(end, middle):
            end = None
        limbs.append(LimbJoints(upper, middle, end))
    left, right = limbs
    is_one_line = tree.fork(left.upper, right.upper) in (left.upper, right.upper)
    if tree.samples and not given and tree.distance(left.upper, right.upper) < 1e-4 * tree.reach[0]:
        return None  # they only hold the limbs on, from the middle of the body
    return None if is_one_line else (left, right)


def _faces_backwards(tree: JointTree, legs: Pair) -> bool:
    """Some makers name the sides as they see them. Both toes and glTF's front must say so."""
    left, right = tree.points[[leg.upper for leg in legs]]
    forward = quaternions.unit(np.cross(left - right, (0, 0, 1)))
    feet = [tree.longest_from(leg.end) for leg in legs if leg.end and tree.children[leg.end]]
    toes = [tree.points[foot[1]] - tree.points[foot[0]] for foot in feet if tree.shares[foot[1]]]
    is_behind = len(toes) == 2 and (quaternions.unit(np.array(toes)) @ forward < -0.5).all()
    return bool(forward[1] > 0.7 and is_behind)


def _with_own_end(tree: JointTree, limb: LimbJoints) -> LimbJoints:
    """A hand or a foot that has no telling name is the joint that carries on from the limb."""
    children = [child for child in tree.children[limb.middle] if child < tree.count]
    if limb.end == limb.middle:  # a map's way to say that there is none
        return limb._replace(end=None)
    if limb.end is not None or not children:
        return limb
    if len(skin := tree.skin_below(limb.middle)):
        # Twist bones and pads lie well short of the end of the skin.
        start = tree.points[limb.middle]
        length = float(np.linalg.norm(limb_joints.far_end(skin, start) - start))
        length = min(length, 2 * tree.distance(limb.upper, limb.middle) or length)
        children = [
            child
            for child in children
            if tree.lengths[child] > (0.35 if tree.borne[child] else 0.7) * length
            and not naming.is_twist(tree.parsed[child].part)
        ]
    if not children or (tree.samples and tree.tip_of(limb.middle) is not None):
        return limb
    return limb._replace(end=max(children, key=lambda child: tree.reach[child]))


def _with_true_knee(tree: JointTree, leg: LimbJoints) -> LimbJoints:
    """In a leg that zigzags, as a bird's does, what is called the shin may start at the hock."""
    between = list(tree.path(leg.upper, leg.middle)[1:-1])
    if not between or not tree.hangs_from(leg.middle, leg.upper):
        return leg
    ends = tree.points[[leg.upper]], tree.points[[leg.middle]]
    gaps = against_bones(tree.points[between], *ends)[1][:, 0]
    is_bent = gaps.max() > 0.25 * tree.distance(leg.upper, leg.middle)
    return leg._replace(middle=between[int(gaps.argmax())]) if is_bent else leg


def find_limbs(tree: JointTree, given: Mapping[str, int]) -> tuple[Pair, Pair] | None:
    """The legs and the arms. `given` are the roles that its file or its user has named."""
    named = named_roles(tree)
    legs, arms = (_pair(tree, named, given, kind) for kind in ("leg", "arm"))
    found = (legs, arms) if legs and arms else None
    if tree.samples:
        sure_legs, sure_arms = (
            pair
            if pair and (role in given or all(tree.borne[limb.middle] for limb in pair))
            else None
            for pair, role in ((legs, "left thigh"), (arms, "left upper arm"))
        )
        if not (sure_legs and sure_arms):
            shaped = limb_shapes.by_skin(tree, sure_legs, sure_arms)
            # Named bones with no skin can lead the skin's own, where those are not a chain.
            is_whole = shaped and all(limb.upper != limb.middle for limb in shaped[0] + shaped[1])
            found = shaped if is_whole or not found else found
    found = found or limb_shapes.by_bones(tree)
    if found is None or not are_apart(tree, found[0] + found[1]):
        return None
    legs, arms = ((_with_own_end(tree, left), _with_own_end(tree, right)) for left, right in found)
    if not tree.samples or given:
        return legs, arms
    if all(has_own_end(tree, leg) for leg in legs):
        legs = _with_true_knee(tree, legs[0]), _with_true_knee(tree, legs[1])
    if _faces_backwards(tree, legs):
        return (legs[1], legs[0]), (arms[1], arms[0])
    return legs, arms


def inner_links(tree: JointTree, limbs: tuple[LimbJoints, ...]) -> dict[int, int]:
    """For each shin or forearm that does not hang from its limb's upper bone."""
    return {
        limb.middle: limb.upper for limb in limbs if not tree.hangs_from(limb.middle, limb.upper)
    }


def are_apart(tree: JointTree, limbs: tuple[LimbJoints, ...]) -> bool:
    """Whether no limb has a joint that hangs from another limb."""
    return not any(
        tree.hangs_from(joint, top)
        for limb, other in itertools.permutations(limbs, 2)
        for joint in limb
        if joint is not None
        for top in other[:2]
    )


def has_own_end(tree: JointTree, limb: LimbJoints) -> bool:
    """Whether its hand or foot is a joint that hangs from it."""
    return limb.end is not None and tree.hangs_from(limb.end, limb.middle)


def _skin_end(tree: JointTree, limb: LimbJoints, is_leg: bool) -> Array | None:
    """Where the skin on a limb's last bone ends."""
    skin, start = tree.skin_on(limb.middle), tree.points[limb.middle]
    if len(skin) < 4:
        return None
    bone = limb_joints.far_end(skin, start) - start
    # A shoe must not tilt a leg, and a foot that is all the leg has no length of its own.
    steepness = -quaternions.unit(bone)[2]
    if is_leg and (steepness > 0.85 or (limb.upper == limb.middle and steepness < 0.5)):
        return np.array([*start[:2], skin[:, 2].min()])
    return start + bone


def loose_ends(tree: JointTree, limbs: tuple[LimbJoints, ...]) -> dict[LimbJoints, list[int]]:
    """Hands and feet that are not their limbs' children, as in IK rigs; the likeliest first.

    `limbs` are the legs and then the arms.
    """
    bare = [limb for limb in limbs if not has_own_end(tree, limb)]
    found = {limb: [] if limb.end is None else [limb.end] for limb in bare}
    if not bare:
        return found
    ends, reaches = [], []
    for limb in bare:
        end = _skin_end(tree, limb, limb in limbs[:2])
        ends.append(tree.points[tree.longest_from(limb.middle)[-1]] if end is None else end)
        lower = float(np.linalg.norm(ends[-1] - tree.points[limb.middle]))
        reaches.append(AT_THE_END * (tree.distance(limb.upper, limb.middle) + lower))
    tops = {joint for limb in limbs for joint in limb[:2]}
    body = {joint for top in tops for joint in tree.ancestry(top) + tree.below(top)}
    middle = tree.points[[limb.upper for limb in limbs[:2]]].mean(axis=0)
    across = tree.points[limbs[0].upper] - middle
    for joint in tree.below(0):
        if joint in body or joint >= tree.count:
            continue
        gaps = np.linalg.norm(np.array(ends) - tree.points[joint], axis=1)
        nearest = int(gaps.argmin())
        limb, part = bare[nearest], tree.parsed[joint].part
        side, end_side = (
            (at - middle) @ across for at in (tree.points[joint], tree.points[limb.middle])
        )
        is_named = naming.is_extremity(part)
        is_near = gaps[nearest] < reaches[nearest] * (3 if is_named else 1)
        is_taken = any(tree.fork(joint, other) in (joint, other) for other in found[limb])
        # What hangs from the trunk beside a hand is more likely a pocket or a skirt.
        is_free = is_named or not tree.shares[tree.parents[joint]] or tree.parents[joint] == 0
        is_its_side = side * end_side > 0.3 * end_side**2
        if is_near and is_free and is_its_side and not is_taken and not naming.is_trimming(part):
            found[limb].append(joint)

    def is_sure(joint: int) -> bool:
        return bool(tree.borne[joint]) and naming.is_extremity(tree.parsed[joint].part)

    for (limb, joints), reach in zip(found.items(), reaches, strict=True):
        joints.sort(key=lambda joint: (joint != limb.end, not is_sure(joint), -tree.borne[joint]))
        joints[1:] = [joint for joint in joints[1:] if tree.distance(joint, joints[0]) < reach / 4]
        if limb in limbs[2:] and limb.end is None and not tree.borne[joints].any():
            joints.clear()  # a hand's IK target is only a helper
    return found


def true_ends(tree: JointTree, limbs: tuple[LimbJoints, ...]) -> dict[int, Array]:
    """The last joint of each limb whose tip is missing or astray, and where its bone ends.

    A model's file does not say how long a last bone is, so its tip is at first only a guess.
    """
    found = {}
    for limb, loose in loose_ends(tree, limbs).items():
        end = tree.points[loose[0]] if loose else _skin_end(tree, limb, limb in limbs[:2])
        tip = tree.tip_of(limb.middle)
        if end is None or (tip is not None and not tree.samples):
            continue
        length = np.linalg.norm(end - tree.points[limb.middle])
        if tip is None or np.linalg.norm(tree.points[tip] - end) > 0.1 * length:
            found[limb.middle] = end
    return found
