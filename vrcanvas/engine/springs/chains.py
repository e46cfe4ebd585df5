"""Chains that the user makes springy: which are likely, their first settings, and their springs."""

import math
import re
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from vrcanvas.engine.springs.avatars import SHORTEST, as_vector
from vrcanvas.engine.springs.flesh import FleshCapsule, FleshSample, distances, joints_under
from vrcanvas.engine.springs.records import SpringChain
from vrcanvas.kernels import Array
from vrcanvas.motion import quaternions
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.springs.rig import FOLLOWING, OUTSIDE, RATE, Collider, Spring
from vrcanvas.motion.turns import Vector

GRAVITY = 9.81 / 1.7  # in sizes a second squared, so that a mouse's tail moves as a horse's does
SOFTEST, STIFFEST = 0.25, 64.0  # the pull on a chain's tip, as a multiple of a pendulum's
TAPER = 1.5  # the power by which a chain gives more towards its tip, as a rod does
AIR = 1.2  # the share of its speed through the air that a chain loses in a second
CURL = math.radians(180)  # that a chain's joints can bend by in all, so that it never kinks
SLIGHT_BEND = math.radians(15)  # that each of them can, however short its bone
HANGS = 0.75  # a chain that drops by this share of its length is cloth or hair, and is softer
DANGLING = re.compile(
    r"(?i:tail|hair|cape|cloak|skirt|coat|scarf|braid|ribbon|antenna|tentacle|mane|cloth|tassel)"
    r"|(?<![A-Za-z])ear|Ear|(?<![A-Z])EAR"
)
RIGID = re.compile(r"(?i)twist|roll|pole|target|eye|jaw|tongue|teeth|lip|brow|slot|(?<![a-z])ik")


def joint_named(skeleton: Skeleton, name: str) -> int | None:
    """The root cannot swing, as it hangs from nothing."""
    return skeleton.names.index(name, 1) if name in skeleton.names[1:] else None


def _bones(flesh: FleshSample, top: int) -> dict[int, tuple[Array, float]]:
    """For each joint of a chain that has a bone, where that ends, and how far along the chain."""
    skeleton, places = flesh.skeleton, flesh.places
    along, bones = {top: 0.0}, {}
    for joint in joints_under(skeleton, top):
        if joint != top:
            parent = int(skeleton.parents[joint])
            along[joint] = along[parent] + float(np.linalg.norm(places[joint] - places[parent]))
        if (end := flesh.end_of(joint)) is None:
            continue
        if (length := float(np.linalg.norm(end - places[joint]))) > SHORTEST * skeleton.size:
            bones[joint] = (end, along[joint] + length)
    return bones


def possible(flesh: FleshSample) -> list[int]:
    """The joints that a chain can begin at: all but the root, and ends that move nothing."""
    parents = {*flesh.skeleton.parents.tolist(), *flesh.owners.tolist()}
    return sorted(parents - {-1, 0})


def likely(flesh: FleshSample) -> list[int]:
    """The first joints of what carries flesh and is neither trunk nor limb, the likeliest first."""
    skeleton, anatomy = flesh.skeleton, flesh.skeleton.anatomy
    names, parents = skeleton.names, skeleton.parents.tolist()
    weights = np.bincount(flesh.owners, minlength=len(names))
    counts = np.ones(len(names), int)
    for joint in range(len(names) - 1, 0, -1):
        weights[parents[joint]] += weights[joint]
        counts[parents[joint]] += counts[joint]
    named = {joint for joint, name in enumerate(names) if DANGLING.search(name)}
    tops = {joint for joint in named if parents[joint] not in named}
    if anatomy:
        ends = [limb.end for limb in anatomy.legs + anatomy.arms]
        ends += [anatomy.head or anatomy.trunk[-1], *anatomy.links]
        body = {joint for end in ends for joint in skeleton.line_to(end)}
        holders = {*anatomy.trunk, *anatomy.neck}
        holders |= {helper for helper, leader in anatomy.helpers.items() if leader in holders}
        branches = {j for j, parent in enumerate(parents) if parent in holders and counts[j] > 1}
        branches -= {joint for helper in anatomy.helpers for joint in skeleton.line_to(helper)}
        tops = (tops | {j for j in branches if not RIGID.search(names[j])}) - body
    else:  # whatever leaves a fork
        forks = {joint for joint, children in enumerate(flesh.children) if len(children) > 1}
        tops |= {j for j, parent in enumerate(parents) if parent in forks and counts[j] > 1}
        tops = tops or {joint for joint, parent in enumerate(parents) if parent == 0}
    for joint in sorted(tops):  # a part of a chain is not offered again
        if (tops & named if joint in named else tops).intersection(skeleton.line_to(joint)[:-1]):
            tops.remove(joint)
    found = [
        joint for joint in tops.intersection(possible(flesh)) if weights[joint] or joint in named
    ]
    return sorted(
        found, key=lambda joint: (not weights[joint], joint not in named, -counts[joint], joint)
    )


def suggested(flesh: FleshSample, top: int) -> SpringChain:
    """Settings that suit it untouched."""
    bones, skeleton = _bones(flesh, top), flesh.skeleton
    thickness = min(max(flesh.thickness(bones) / skeleton.size, 0.005), 0.08)
    chain = SpringChain(skeleton.names[top], thickness=round(thickness, 4))
    tip, length = max(bones.values(), key=lambda bone: bone[1], default=(flesh.places[top], 0.0))
    if flesh.places[top, 2] - tip[2] > HANGS * length:
        return chain._replace(stiffness=0.3, gravity=1.0)
    return chain


def _in_frame(flesh: FleshSample, joint: int, point: Array) -> Vector:
    back = quaternions.inverse(flesh.skeleton.rest_turns[joint])
    return as_vector(quaternions.rotate(back, point - flesh.places[joint]))


def _springs(
    flesh: FleshSample, top: int, chain: SpringChain, capsules: dict[int, FleshCapsule]
) -> Iterator[Spring]:
    """A tail that is nearer to the body at rest than its thickness allows may stay that near."""
    bones, size = _bones(flesh, top), flesh.skeleton.size
    length = max((along for _, along in bones.values()), default=size)
    pull = SOFTEST * (STIFFEST / SOFTEST) ** chain.stiffness * GRAVITY * size / length
    radius = chain.thickness * size / 2
    for joint, (end, along) in bones.items():
        frequency = math.sqrt(pull * (length / along) ** TAPER) / RATE  # radians in a step
        bone = float(np.linalg.norm(end - flesh.places[joint]))
        reaches = [
            (number, min(each.radius + radius, float(distances(end, each.start, each.end))))
            for number, each in capsules.items()
        ]
        yield Spring(
            joint,
            FOLLOWING,
            _in_frame(flesh, joint, end),
            frequency**2,
            2 * chain.damping * frequency,
            (0.0, 0.0, -chain.gravity * GRAVITY * size / RATE**2),
            AIR / RATE,
            math.pi if joint == top else min(max(CURL * bone / length, SLIGHT_BEND), math.pi / 2),
            floor=min(radius, float(end[2]) - flesh.lowest),
            reaches=reaches,
        )


def rigged(
    flesh: FleshSample,
    chains: Sequence[SpringChain],
    swinging: Collection[int],
    first_collider: int,
) -> tuple[list[Spring], list[Collider]]:
    """Chains' springs, and colliders for the body. `swinging` joints have springs already.

    Where one chain hangs from another, the lower keeps its own settings.
    """
    skeleton = flesh.skeleton
    tops = {top: chain for chain in chains if (top := joint_named(skeleton, chain.joint))}
    moving = {*swinging, *(joint for top in tops for joint in joints_under(skeleton, top))}
    capsules = dict(enumerate(flesh.capsules(moving), start=first_collider))
    springs = [each for top in sorted(tops) for each in _springs(flesh, top, tops[top], capsules)]
    colliders = [
        Collider(joint, OUTSIDE, _in_frame(flesh, joint, start), _in_frame(flesh, joint, end))
        for joint, start, end, _ in capsules.values()
    ]
    return springs, colliders
