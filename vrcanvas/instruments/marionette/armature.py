"""A character as rigid pieces: which joints swing, how far, and each piece's shape and mass.

Everything is in the pose at ease, which faces −Y; so a piece's turn is how far it is from that.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vrcanvas.controls.space import Vector
from vrcanvas.kernels import Array
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import Skeleton

MOST_PIECES = 24
MASS = 20.0  # kilograms, of one that is 1.75 m
# Shares of a puppet's size, from the wrist: a hand that reaches past the first holds something,
# and is then taken to end at the second.
HOLDS, HAND = 0.2, 0.07
Range = tuple[float, float]  # degrees


class Hinge(NamedTuple):
    """With no pitch it is a ball, which turns up to `cone` degrees any way."""

    pitch: Range | None = None  # positive swings a hanging limb back
    roll: float = 0.0
    cone: float = 45.0
    firmness: float = 1.0  # how strongly it returns to straight
    is_foot: bool = False
    is_hand: bool = False


class Piece(NamedTuple):
    """One rigid part of a marionette, with its hinge, shape and mass."""

    joint: int
    parent: int  # a piece, or −1
    origin: Vector
    hinge: Hinge
    ends: tuple[Vector, Vector]  # of its capsule; of a foot, two corners of its box
    radius: float
    mass: float


class Armature(NamedTuple):
    """A character divided into rigid pieces for the physics."""

    clip: Clip  # at ease
    pieces: tuple[Piece, ...]
    owners: tuple[int, ...]  # for each joint, the piece that carries it
    size: float  # its height, or its length if that is more
    # Over the middle of all that is seen of it, held things too, and as high as the top of that.
    crown: Vector = (0.0, 0.0, 0.0)

    def piece_of(self, point: int) -> int:
        skeleton = self.clip.skeleton
        return self.owners[point if point < len(self.owners) else skeleton.point_parents[point]]


def _of_anatomy(skeleton: Skeleton) -> Iterator[tuple[int, Hinge]]:
    anatomy = skeleton.anatomy
    assert anatomy
    spine, neck = anatomy.spine, anatomy.neck
    if spine:
        yield spine[len(spine) // 3], Hinge(cone=35, firmness=4)
    if neck:
        yield neck[0], Hinge(cone=50, firmness=2)
    if anatomy.on_all_fours:
        yield from [(anatomy.head, Hinge(firmness=2))] if anatomy.head is not None else []
        for limb in anatomy.feet:
            top, *others, _ = anatomy.long_bones[limb]
            yield top, Hinge((-70, 55), 10)
            yield from ((joint, Hinge((-25, 95), firmness=0.3)) for joint in others)
    else:
        for leg, arm in zip(anatomy.legs, anatomy.arms, strict=True):
            # Upper bones come last, so that a limb of one bone swings as a whole.
            yield leg.middle, Hinge((0, 140), firmness=0.15)
            yield leg.upper, Hinge((-115, 35), 12)
            foot = anatomy.followers.get(leg, (leg.end,))[0]  # it may hang from the root
            yield foot, Hinge((-20, 25), firmness=12, is_foot=True)
            yield from ((arm.middle, Hinge((-140, 0))), (arm.upper, Hinge(cone=160, firmness=0.3)))
            yield arm.end, Hinge(cone=55, firmness=2, is_hand=True)
    yield from (
        (joint, Hinge(cone=60)) for joint in anatomy.tail[:-1][:: len(anatomy.tail) // 3 + 1]
    )


def _of_any(skeleton: Skeleton, points: Array) -> Iterator[tuple[int, Hinge]]:
    """Each joint that has a bone of some length. What stands on the floor swings like a leg."""
    parents = skeleton.point_parents
    lengths = np.zeros(len(points))
    np.maximum.at(lengths, parents[1:], np.linalg.norm(points[1:] - points[parents[1:]], axis=1))
    size, legs = float(np.ptp(points, axis=0).max()), set()
    lines = [
        skeleton.line_to(point) for point in range(len(points)) if points[point, 2] < 0.04 * size
    ]
    if lines and len(ends := {line[-1] for line in lines} - {*parents.tolist()}) > 1:
        limbs = [set(line) for line in lines if line[-1] in ends]
        legs = set.union(*limbs) - set.intersection(*limbs)
    for joint in np.argsort(-lengths[: len(skeleton.names)])[: MOST_PIECES - 1].tolist():
        if joint and lengths[joint] > 0.05 * size:
            leg = Hinge((0, 130), firmness=0.15) if parents[joint] in legs else Hinge((-110, 45), 8)
            if points[joint, 2] < 0.08 * size:
                leg = Hinge((-25, 25), firmness=12, is_foot=True)
            yield joint, leg if joint in legs else Hinge(cone=50, firmness=2)


def _shape(flesh: Array, hinge: Hinge, least: float) -> tuple[Array, float, float]:
    """Its ends, its radius and its volume."""
    if hinge.is_foot:
        low, high = flesh.min(axis=0), flesh.max(axis=0)
        high = np.maximum(high, low + 2 * least)
        return np.array([low, high]), 0.0, 0.6 * float(np.prod(high - low))
    middle = (flesh.min(axis=0) + flesh.max(axis=0)) / 2
    axis = np.linalg.svd(flesh - flesh.mean(axis=0), full_matrices=False)[2][0]
    along = (flesh - middle) @ axis
    off = np.linalg.norm(flesh - middle - np.outer(along, axis), axis=1)
    radius = max(float(np.percentile(off, 60)), least)
    centre, half = (along.max() + along.min()) / 2, max(np.ptp(along) / 2 - radius, 1e-3)
    ends = middle + np.outer((centre - half, centre + half), axis)
    return ends, radius, math.pi * radius**2 * (2 * half + 4 / 3 * radius)


def _bare(hand: Array, wrist: Array, size: float) -> Array:
    """A hand's skin without the sword or shield that it holds, which would drag the arm about."""
    away = np.linalg.norm(hand - wrist, axis=1)
    if away.max() < HOLDS * size:
        return hand
    near = hand[away < HAND * size]
    return near if len(near) > 3 else np.array([wrist, wrist])


def _over_the_floor(ends: Array, radius: float, volume: float) -> tuple[Array, float, float]:
    """A shape that began in the floor, as a long arm may, would throw the puppet into the air."""
    return np.maximum(ends, (-np.inf, -np.inf, radius)), radius, volume


def _shares(shapes: list[tuple[Array, float, float]]) -> Array:
    """Of the whole mass."""
    volumes = np.array([volume for _, _, volume in shapes])
    volumes = np.maximum(volumes, 0.015 * volumes.sum())  # a feather on a string would whip about
    return volumes / volumes.sum()


def armature_of(clip: Clip, flesh: Array, joints: Array) -> Armature:
    """`flesh` is points of its skin (n, 3), and `joints` the joint of each."""
    skeleton, points = clip.skeleton, clip.points()[0]
    anatomy, count = skeleton.anatomy, len(skeleton.names)
    found = _of_anatomy(skeleton) if anatomy else _of_any(skeleton, points)
    hinges = {0: Hinge()} | {joint: hinge for joint, hinge in found if 0 < joint < count}
    order, owners = [joint for joint in skeleton.body_order if joint in hinges], [0] * count
    for joint in skeleton.body_order:
        above = skeleton.body_parents[joint]
        owners[joint] = order.index(joint) if joint in hinges else owners[above]
    size, owned = float(np.ptp(flesh, axis=0).max()), np.array(owners)[joints.astype(int)]
    seen, shapes = [], []
    for index, joint in enumerate(order):
        piece_flesh = flesh[owned == index]
        if len(piece_flesh) <= 3:
            piece_flesh = points[[joint, joint, *np.flatnonzero(skeleton.point_parents == joint)]]
        seen.append(shape := _shape(piece_flesh, hinges[joint], 0.012 * size))
        if hinges[joint].is_hand:
            shape = _shape(_bare(piece_flesh, points[joint], size), hinges[joint], 0.012 * size)
        shapes.append(_over_the_floor(*shape))
    x, y, _ = np.average([ends.mean(axis=0) for ends, _, _ in seen], 0, _shares(seen)).tolist()
    top = max(float(ends[:, 2].max()) + radius for ends, radius, _ in seen)
    masses = _shares(shapes) * MASS * (size / 1.75) ** 3
    pieces = (
        Piece(
            joint,
            owners[skeleton.body_parents[joint]] if joint else -1,
            tuple(points[joint].tolist()),
            hinges[joint],
            (tuple(ends[0].tolist()), tuple(ends[1].tolist())),
            radius,
            float(mass),
        )
        for joint, (ends, radius, _), mass in zip(order, shapes, masses, strict=True)
    )
    return Armature(clip, tuple(pieces), tuple(owners), size, (x, y, top))
