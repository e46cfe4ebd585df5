"""The shape of a body that has no model: its mannequin's, closely enough to fit motions to."""

from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import quaternions
from vrcanvas.motion.anatomy import Anatomy, Limb
from vrcanvas.motion.mounts import joint_of
from vrcanvas.motion.quaternions import Z, unit
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.skin import Skin

# Sizes are metres on a figure of this height.
STATURE = 1.75
HEEL = -0.058  # ahead of the ankle
TRUNK = ((0.1, 0.16, 0.11), (0.45, 0.135, 0.1), (0.8, 0.165, 0.11))  # share up it, half sizes
HEAD = (0.079, 0.1, 0.118)
HAND = (0.043, 0.016, 0.085)
THIGH = 0.075
PAW = 0.044  # of an animal's leg's length


class Shoe(NamedTuple):
    """A mannequin's foot at rest. Its lengths are those of a figure of `STATURE`."""

    sole: Array  # the place under the ankle
    forward: Array
    drop: float  # from the ankle to there
    hinge: float  # from there to where the toes bend
    length: float  # and to their tip
    toes: int  # the point that turns them


def shoe_of(skeleton: Skeleton, leg: Limb, facing: Array) -> Shoe:
    scale, points = max(skeleton.size, 0.1) / STATURE, skeleton.rest_points
    ankle = points[leg.end]
    beyond = points[list(leg.extremity)] - ankle
    reach = beyond[-1] * (1, 1, 0)
    forward = unit(reach if np.linalg.norm(reach) > 0.06 * scale else facing)
    drop = float(np.clip(0.015 - beyond[:, 2].min() / scale, 0.06, 0.1))
    length = float(np.clip(np.linalg.norm(reach) / scale, 0.17, 0.21))
    ahead = {
        point: float((points[point] - ankle) @ forward / scale)
        for point in leg.extremity[1:]
        if point < len(skeleton.names)
    }
    toes = next((point for point in ahead if 0.08 < ahead[point] < length - 0.02), leg.end)
    hinge = ahead.get(toes, length - 0.06)
    return Shoe(ankle - Z * drop * scale, forward, drop, hinge, length, toes)


def spread_directions(count: int) -> Array:
    """Unit vectors (6 + count, 3): the axes both ways, and others spread evenly over a sphere."""
    heights = np.linspace(1, -1, 2 * count + 1)[1::2]
    angles, radii = np.arange(count) * np.pi * (3 - 5**0.5), np.sqrt(1 - heights**2)
    spiral = np.column_stack([radii * np.cos(angles), radii * np.sin(angles), heights])
    return np.concatenate([np.eye(3), -np.eye(3), spiral])


_BALL = spread_directions(60)
Lumps = list[tuple[int, Array]]  # a point, and the vertices at rest that move with it


def _lump(centre: Array, along: Array, across: Array, radii: Array) -> Array:
    """An ellipsoid, whose radii lie across it, through it and along it."""
    through = unit(np.cross(along, across))
    return centre + _BALL * radii @ np.stack([np.cross(through, along), through, along])


def _shoe(skeleton: Skeleton, leg: Limb, facing: Array) -> Lumps:
    shoe, scale = shoe_of(skeleton, leg, facing), skeleton.size / STATURE
    frame = np.stack([shoe.forward, np.cross(Z, shoe.forward), Z]) * scale

    def outline(*rows: tuple[float, float, float]) -> Array:
        """Each row is how far ahead, how far to either side and how high."""
        return shoe.sole + np.concatenate([rows, np.multiply(rows, (1, -1, 1))]) @ frame

    heel = [(HEEL + 0.004, 0.008, 0.003), (HEEL + 0.025, 0.018, 0), (HEEL + 0.025, 0.033, 0.012)]
    ball = [(shoe.hinge, 0.025, 0), (shoe.hinge, 0.042, 0.009)]
    tip = [(shoe.length - 0.015, 0.018, 0), (shoe.length + 0.004, 0.01, 0.004)]
    return [
        (leg.end, outline(*heel, *ball, (HEEL, 0.015, 0.04))),
        (shoe.toes, outline(*ball, *tip, (shoe.length, 0.015, 0.02))),
    ]


def _person(skeleton: Skeleton, anatomy: Anatomy) -> Lumps:
    points, scale = skeleton.rest_points, skeleton.size / STATURE
    hips = anatomy.middle(points, anatomy.legs, "upper")
    shoulders = anatomy.middle(points, anatomy.arms, "upper")
    torso, up = shoulders - hips, unit(shoulders - hips)
    left = unit(points[anatomy.legs[0].upper] - points[anatomy.legs[1].upper])
    forward, lumps = np.cross(left, up), []
    for share, wide, deep in TRUNK:
        centre = hips + share * torso
        below = [joint for joint in anatomy.trunk if (points[joint] - centre) @ up < 0]
        radii = np.array([wide * scale, deep * scale, 0.33 * np.linalg.norm(torso)])
        lumps.append(((below or [anatomy.pelvis])[-1], _lump(centre, up, left, radii)))
    if anatomy.head is not None:
        offset = points[anatomy.head] - shoulders
        centre = shoulders + 0.6 * (offset - up * (offset @ up)) + (0.1 + HEAD[2]) * scale * up
        lumps.append((anatomy.head, _lump(centre, up, left, np.multiply(HEAD, scale))))
    for leg, arm in zip(anatomy.legs, anatomy.arms, strict=True):
        thigh = points[leg.middle] - points[leg.upper]
        radii = np.array([THIGH * scale, THIGH * scale, 0.6 * np.linalg.norm(thigh)])
        lumps.append((leg.upper, _lump(points[leg.upper] + thigh / 2, unit(thigh), left, radii)))
        lumps += _shoe(skeleton, leg, np.cross(left, Z))
        wrist = points[arm.end]
        reach = points[arm.chain[-1]] - wrist
        along = unit(reach if np.linalg.norm(reach) > 0.05 * scale else wrist - points[arm.middle])
        # Some rigs turn the hand at a second joint just past the wrist.
        hand = max(p for p in arm.extremity if np.linalg.norm(points[p] - wrist) < 0.01 * scale)
        centre = wrist + 0.093 * scale * along
        lumps.append((hand, _lump(centre, along, forward, np.multiply(HAND, scale))))
    return lumps


def _paws(skeleton: Skeleton, anatomy: Anatomy) -> Lumps:
    ball = _BALL * PAW * anatomy.leg_length
    return [
        (point, skeleton.rest_points[point] + ball)
        for limb in anatomy.feet
        for point in limb.extremity[:2]
    ]


def skin_of(skeleton: Skeleton) -> Skin:
    """Feet, and a person's trunk, head, thighs and hands, as one surface with no triangles."""
    anatomy = skeleton.anatomy
    assert anatomy
    lumps = (_paws if anatomy.on_all_fours else _person)(skeleton, anatomy)
    joints = np.concatenate([[joint_of(skeleton, point)] * len(lump) for point, lump in lumps])
    from_joints = np.concatenate([lump for _, lump in lumps]) - skeleton.rest_points[joints]
    places = quaternions.rotate(quaternions.inverse(skeleton.rest_turns[joints]), from_joints)
    return Skin(
        joints[:, None].repeat(4, axis=1).astype(np.int32),
        np.tile(np.array([1, 0, 0, 0], np.float32), (len(joints), 1)),
        places[:, None].repeat(4, axis=1).astype(np.float32),
        np.zeros(len(joints), np.int32),
        np.zeros((0, 3), np.int32),
    )
