"""Play one motion on part of a body while another plays the rest."""

import numpy as np

from vrcanvas.errors import UserError
from vrcanvas.kernels import Array
from vrcanvas.motion import blending
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import conform
from vrcanvas.motion.followers import brought_along
from vrcanvas.motion.skeleton import Skeleton

PARTS = ("upper body", "arms", "left arm", "right arm", "head", "legs")
FADE = 0.3  # seconds


def joints_of(part: str, clip: Clip) -> Array:
    """Which joints (joints,) are in one of the PARTS."""
    skeleton: Skeleton = clip.skeleton
    if (anatomy := skeleton.anatomy) is None:
        raise UserError(f"no arms and legs were found in {clip.name}; layer over a whole body")
    left, right = (arm.chain[0] for arm in anatomy.arms)
    tops = {
        "upper body": (*anatomy.trunk[1:], *anatomy.neck[:1], left, right),
        "arms": (left, right),
        "left arm": (left,),
        "right arm": (right,),
        "head": anatomy.neck[:1],
        "legs": tuple(leg.chain[0] for leg in anatomy.legs),
    }[part]
    hips = {0, anatomy.trunk[0]}
    inside = np.zeros(len(skeleton.names), bool)
    for joint in skeleton.body_order:
        parent = skeleton.body_parents[joint]
        other_leg = part != "legs" and any(joint == leg.chain[0] for leg in anatomy.legs)
        inside[joint] = joint not in hips and not other_leg and (joint in tops or inside[parent])
    return inside


def layered(base: Clip, top: Clip, part: str, start: int) -> Clip:
    """`top` plays from frame `start` at its own pace, and fades in and out within the base."""
    joints, top = joints_of(part, base), conform(top, base)
    if top.frames == 1:  # a pose is held to the end
        top = top[np.zeros(base.frames, int)]
    count = min(top.frames, base.frames - start)
    edge = np.minimum(np.arange(count), np.arange(count)[::-1])
    ramp = np.minimum(edge / max(min(FADE * base.fps, (count - 1) / 2), 1e-9), 1)
    under = base.rotations[start : start + count]
    mixed, rotations = np.empty_like(under), base.rotations.copy()
    blending.blend_rotations(under, top.rotations[:count], (1 - np.cos(np.pi * ramp)) / 2, mixed)
    rotations[start : start + count, joints] = mixed[:, joints]
    return brought_along(base.with_frames(base.root, rotations, base.offsets), base)
