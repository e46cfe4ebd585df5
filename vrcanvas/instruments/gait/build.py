"""Any four-legged skeleton as the gait's solver sees it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vrcanvas.errors import UserError
from vrcanvas.kernels import Array
from vrcanvas.motion import quaternions
from vrcanvas.motion.anatomy import Limb
from vrcanvas.motion.counterparts import Rest
from vrcanvas.motion.skeleton import Skeleton

RIGID, TRUNK, NECK, HEAD, TAIL = range(5)  # what turns a joint, other than a leg's
BLADE, UPPER, MIDDLE, CANNON, PASTERN, TOE, FOLLOWER = range(7)  # a leg's joints
BENT = 0.02  # of a leg's length: a knee this far out of line shows which way it folds


class Tables(NamedTuple):
    """In the rest pose, turned to face −Y and standing on the floor."""

    parents: Array
    places: Array  # (joints, 3), from the pelvis on the ground
    turns: Array  # (joints, 4)
    kinds: Array
    shares: Array  # of the way along its trunk, neck or tail
    legs: Array  # (4, 7) joints, or −1
    lines: Array  # (4, 5, 3): top, knee, hock or wrist, fetlock and toe. Some may coincide
    folds: Array  # (4,): 1 if its knee points forward, or else −1
    pelvis: int
    height: float  # of the hips, or less if its forelegs are short
    length: float  # from the hips to the shoulders
    supple: float  # 1 for a dog or a cat. Hoofed animals, whose cannons are long, are stiffer


@dataclass(frozen=True, eq=False)
class Build:
    """A four-legged skeleton with the measurements that the gait solver needs."""

    skeleton: Skeleton
    tables: Tables
    points: Array  # (4, 5): those of `tables.lines`


def _leg(rest: Rest, limb: Limb) -> tuple[list[int], list[int]]:
    """Its joints, and the points between which they run."""
    count, chain = len(rest.turns), list(limb.chain)
    top = chain.index(rest.anatomy.long_bones[limb][0])
    tiny = 0.02 * rest.anatomy.leg_length
    if top == 0 and len(chain) > 5 and rest.bone(chain[4], chain[5])[2] < -2 * tiny:
        top = 1  # a shoulder blade as long as the bones below it
    line = [chain[top]]
    for point in chain[top + 1 :]:
        if np.linalg.norm(rest.bone(line[-1], point)) > tiny and len(line) < 5:
            line.append(point)
    if len(line) < 3:
        raise UserError("a leg has fewer than two bones; give it a knee")
    joints = [*line[:-1], -1, -1][:4]
    blade = chain[top - 1] if top and rest.bone(chain[top - 1], chain[top])[2] < -5 * tiny else -1
    toe = line[-1] if line[-1] < count else -1
    follower = rest.anatomy.followers.get(limb, (-1,))[0]
    return [blade, *joints, toe, follower], [*line, line[-1], line[-1]][:5]


def build_of(skeleton: Skeleton, floor: float = 0.0) -> Build:
    """`floor` is the height of its soles in the rest pose."""
    anatomy = skeleton.anatomy
    if anatomy is None or not anatomy.on_all_fours:
        raise UserError("this is not a four-legged body with a tail; name its limbs with Limbs")
    rest, count = Rest.of(skeleton), len(skeleton.names)
    places = rest.points - (*rest.points[anatomy.pelvis, :2], floor)
    kinds, shares = np.zeros(count, np.int64), np.zeros(count)
    head = anatomy.neck.index(anatomy.head) if anatomy.head in anatomy.neck else len(anatomy.neck)
    back = (anatomy.pelvis, *anatomy.spine)
    for kind, line in ((TRUNK, back), (NECK, anatomy.neck[:head]), (TAIL, anatomy.tail)):
        joints = rest.joints(line)
        kinds[joints], shares[joints] = kind, np.linspace(0, 1, len(joints))
    kinds[0] = TRUNK
    kinds[rest.joints(anatomy.neck[head : head + 1])] = HEAD
    legs, points = (
        np.array(column)
        for column in zip(*(_leg(rest, limb) for limb in anatomy.feet), strict=True)
    )
    lines = places[points]
    thigh, whole = (
        (lines[:, 1] - lines[:, 0]) @ (0, 1, 1j),
        (lines[:, 2] - lines[:, 0]) @ (0, 1, 1j),
    )
    ahead = -(thigh / whole).imag
    folds = np.where(np.abs(ahead) > BENT, np.sign(ahead), (1, 1, -1, -1))
    height, length = (
        float(lines[:2, 0, 2].mean()),
        float((lines[:2, 0, 1] - lines[2:, 0, 1]).mean()),
    )
    if min(height, length) < 0.1 * anatomy.leg_length:
        raise UserError("its rest pose does not stand on four legs; export it standing")
    # Forelegs that are short, or have no blade to swing, set how far it can step.
    fore = np.linalg.norm(np.diff(lines[2], axis=0), axis=1).sum()
    height = min(height, float(fore) * (1.4 if legs[2, BLADE] >= 0 else 1.0))
    cannon = np.linalg.norm(lines[2, 3] - lines[2, 2]) / height
    supple = 0.55 if folds[2] > 0 else float(np.interp(cannon, (0.16, 0.24), (1, 0.55)))
    tables = Tables(
        skeleton.parents.astype(np.int64),
        np.ascontiguousarray(places[:count]),
        quaternions.unit(rest.turns),
        *(kinds, shares, legs.astype(np.int64), lines, folds.astype(float)),
        *(int(anatomy.pelvis), height, length, supple),
    )
    return Build(skeleton, tables, points)
