"""The points of a body that can be pulled, and how the rest follows each."""

from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import ik
from vrcanvas.motion.anatomy import Limb
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import Skeleton

TRAILS = ("root", "head", "left hand", "right hand", "left foot", "right foot")
MOST = 48  # on a skeleton that is not a whole body


class Handle(NamedTuple):
    """A point of a body that can be dragged to pose it, and the joints that follow."""

    name: str
    point: int
    turning: tuple[int, ...] = ()  # the joints that bend towards it
    limb: Limb | None = None  # or the limb that reaches for it; with neither, it is the root


def handles(skeleton: Skeleton) -> list[Handle]:
    found, anatomy, joints = [Handle("root", 0)], skeleton.anatomy, len(skeleton.names)
    if anatomy is None:
        parents, rest = skeleton.point_parents.tolist(), skeleton.rest_points
        for point, parent in list(enumerate(parents))[1:]:
            name = skeleton.names[point] if point < joints else f"{skeleton.names[parent]} tip"
            above = (parents[parent],) if point not in parents and parent > 0 else ()
            if (rest[point] != rest[parent]).any():
                found.append(Handle(name, point, (*above, parent)))
        return found[:MOST]
    spine = anatomy.spine
    if anatomy.neck and (bending := (*spine, *anatomy.neck[:-1])):
        found.append(Handle("head", anatomy.neck[-1], bending))
    if len(anatomy.neck) > 1 and spine:
        found.append(Handle("neck", anatomy.neck[-2], spine))
    kinds = ((anatomy.arms, "elbow", "hand", "fingers"), (anatomy.legs, "knee", "foot", "toes"))
    for limbs, middle, end, tip in kinds:
        for side, limb in zip(("left", "right"), limbs, strict=True):
            if not limb.is_one_bone:
                found.append(Handle(f"{side} {middle}", limb.middle, (limb.upper,)))
            found.append(Handle(f"{side} {end}", limb.end, limb=limb))
            if limb.chain[-1] != limb.end:
                found.append(Handle(f"{side} {tip}", limb.chain[-1], (limb.end,)))
    return found


def pulled(clip: Clip, handle: Handle, targets: Array, travelling: bool = False) -> Clip:
    """The clip with a handle on `targets` (frames, 3), or as near as it gets.

    Under a moved root the feet stay planted, unless it is `travelling`: then they go along with
    it over the ground, and leave the floor as it rises.
    """
    if handle.limb:
        return ik.reach(clip, handle.limb, targets)
    if handle.name in ("head", "neck") and clip.skeleton.anatomy:
        # A spine leans but does not fold, so what is left of a pull towards the hips moves them.
        base, end = clip.points()[:, [handle.turning[0], handle.point]].swapaxes(0, 1)
        wanted, length = (np.linalg.norm(p - base, axis=1, keepdims=True) for p in (targets, end))
        short = np.maximum(length - wanted, 0) * (base - targets) / np.maximum(wanted, 1e-9)
        lowered = pulled(clip, Handle("root", 0), clip.root + short)
        return ik.bend(lowered, handle.turning, handle.point, targets)
    if handle.turning:
        return ik.bend(clip, handle.turning, handle.point, targets)
    anatomy, moved = clip.skeleton.anatomy, clip.with_frames(targets, clip.rotations, clip.offsets)
    if anatomy is None:
        return moved
    points = clip.points()
    along = np.maximum(targets - clip.root, (-np.inf, -np.inf, 0)) if travelling else 0.0
    for limb in anatomy.feet:
        moved = ik.reach(moved, limb, points[:, limb.end] + along)
    return moved
