"""Where a marionette's bars hang, and how it is strung at first."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vrcanvas import files
from vrcanvas.controls import space
from vrcanvas.controls.space import Vector
from vrcanvas.instruments.marionette.armature import Armature, Piece
from vrcanvas.instruments.marionette.stringing import LONGEST, SHORTEST, String, Stringing
from vrcanvas.kernels import Array
from vrcanvas.motion import naming
from vrcanvas.motion.anatomy import Anatomy

SIDES = (("left", 1), ("right", -1))  # and the sign of X there
HEADROOM = 0.5  # from the top of a puppet to its bar, as a share of its size


def bar_home(armature: Armature) -> Vector:
    """Where the bar hangs, from the mark. Stored strings are measured from there."""
    return space.add(armature.crown, space.UP, HEADROOM * armature.size)


def leg_bar_home(armature: Armature) -> Vector:
    """From the bar. A leg that it lifts also comes forward."""
    anatomy = armature.clip.skeleton.anatomy
    return 0.0, -armature.size * (0.04 if anatomy and anatomy.on_all_fours else 0.24), 0.0


class _StringPlan(NamedTuple):
    name: str
    point: int  # of the skeleton, whose piece it is tied to
    end: Array  # at ease
    top: str = "bar"
    place: Vector | None = None  # on that, in the puppet's sizes; None for straight overhead
    # On the main bar, its Y is from straight overhead.
    share: float = 1.0  # of the length that would just reach


def _nape(piece: Piece) -> Array:
    """Within a piece, and above its centre of mass."""
    return np.mean(piece.ends, axis=0) + np.multiply(space.UP, 0.5 * piece.radius)


def _for_any(armature: Armature, points: Array) -> Iterator[_StringPlan]:
    pieces, names = armature.pieces, armature.clip.skeleton.names
    leaves = [
        piece for i, piece in enumerate(pieces) if i and all(other.parent != i for other in pieces)
    ]
    feet = [leaf for leaf in leaves if leaf.hinge.pitch]
    others = [leaf for leaf in leaves if not leaf.hinge.pitch]
    yield _StringPlan("body", 0, _nape(pieces[0]))
    for foot in feet[:4]:
        knee = (pieces[foot.parent] if foot.hinge.is_foot else foot).joint
        place = (math.copysign(0.2, points[knee, 0]), 0.0, 0.0)
        yield _StringPlan(naming.spoken(names[knee]), knee, points[knee], "legs", place, 1.003)
    for extremity in sorted(others, key=lambda piece: -piece.origin[2])[: 1 if feet else 4]:
        yield _StringPlan(naming.spoken(names[extremity.joint]), extremity.joint, _nape(extremity))


def _for_four_legs(armature: Armature, anatomy: Anatomy, points: Array) -> Iterator[_StringPlan]:
    head = anatomy.trunk[-1] if anatomy.head is None else anatomy.head
    yield _StringPlan("head", head, _nape(armature.pieces[armature.piece_of(head)]))
    quarters = (
        ("withers", "fore", anatomy.trunk[-1], anatomy.arms, 1),
        ("rump", "hind", anatomy.pelvis, anatomy.legs, -1),
    )
    for back, end, trunk, limbs, crossed in quarters:
        for (side, sign), limb in zip(SIDES, limbs, strict=True):
            top, knee = anatomy.long_bones[limb][:2]
            over = (
                sign * 0.04 * armature.size,
                points[top, 1],
                points[trunk, 2] + 0.05 * armature.size,
            )
            yield _StringPlan(f"{side} {back}", trunk, np.array(over))
            # Diagonal legs share an end of the leg bar, so that rocking it trots.
            place = (sign * crossed * 0.13, 0.05 if end == "hind" else -0.35, 0.0)
            yield _StringPlan(f"{side} {end}leg", knee, points[knee], "legs", place, 1.003)


def _for_two_legs(armature: Armature, anatomy: Anatomy, points: Array) -> Iterator[_StringPlan]:
    size, chest = armature.size, anatomy.trunk[-1]
    head = chest if anatomy.head is None else anatomy.head
    skull = armature.pieces[armature.piece_of(head)]
    for (side, sign), arm, leg in zip(SIDES, anatomy.arms, anatomy.legs, strict=True):
        ear = _nape(skull) + np.multiply(space.RIGHT, sign * 0.8 * skull.radius)
        yield _StringPlan(f"{side} ear", head, ear, place=(sign * 0.07, 0, 0))
        shoulder = points[arm.upper] + np.multiply((-sign * 0.02, 0, 0.02), size)
        yield _StringPlan(f"{side} shoulder", chest, shoulder, place=(sign * 0.1, 0, 0))
        yield _StringPlan(
            f"{side} hand", arm.end, points[arm.end], place=(sign * 0.14, -0.17, 0), share=0.96
        )
        knee = points[leg.middle] + np.multiply((0, -0.025, 0.02), size)
        yield _StringPlan(f"{side} knee", leg.upper, knee, "legs", (sign * 0.17, 0, 0), 1.003)
    back = points[anatomy.pelvis] + np.multiply((0, 0.05, 0.03), size)
    yield _StringPlan("back", anatomy.pelvis, back, place=(0, 0.15, 0), share=1.003)


def strings_of(armature: Armature) -> Stringing:
    """It stands with its feet just on the floor."""
    skeleton, points = armature.clip.skeleton, armature.clip.points()[0]
    strings: dict[str, String] = {}
    plans = _for_any(armature, points)
    if anatomy := skeleton.anatomy:
        plans = (_for_four_legs if anatomy.on_all_fours else _for_two_legs)(
            armature, anatomy, points
        )
    for name, point, end, top, place, share in plans:
        joint = point if point < len(skeleton.names) else int(skeleton.point_parents[point])
        frame = np.add(bar_home(armature), leg_bar_home(armature) if top == "legs" else 0)
        x, y, _ = (end - frame).tolist() if place is None else space.scaled(place, armature.size)
        y += float(end[1] - frame[1]) if place and top == "bar" else 0.0
        if place and anatomy:  # the bar is off to one side of someone who holds a shield
            x += float(points[anatomy.pelvis, 0] - frame[0])
        length = space.clamp(share * math.dist(end, np.add(frame, (x, y, 0))), SHORTEST, LONGEST)
        at = tuple((end - points[joint]).tolist())
        name = files.unused(name, set(strings))
        strings[name] = String(name, skeleton.names[joint], at, top, (x, y, 0.0), length)
    return tuple(strings.values())
