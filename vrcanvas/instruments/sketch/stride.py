"""A walk as one cycle on the spot, so that it can be matched to a distance."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.errors import UserError
from vrcanvas.motion import floors, matching, splice, travel
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.stance import Stance

SLOWEST = 0.08  # heights a second
ASKEW = math.radians(30)  # a walk that goes farther from the way it faces is not a forward one


class WalkCycle(NamedTuple):
    """One walk cycle on the spot, and the distance that it would cover."""

    clip: Clip  # it faces −Y, and ends in the pose that it begins in
    metres: float
    way: float  # that it would go, in radians to the left: about π for a walk backwards


def _way(clip: Clip) -> complex:
    """From where its hips begin to where they end, over the floor."""
    pelvis = clip.skeleton.anatomy.pelvis if clip.skeleton.anatomy else 0
    first, last = clip[np.array([0, -1])].world_positions()[:, pelvis, :2]
    return complex((last - first) @ (1, 1j))


def stride_of(walk: Clip, like: Clip) -> WalkCycle:
    stride = replace(travel.as_stride(walk, walk.fps), floor=walk.floor)
    clip = floors.conformed(stride, replace(like, fps=walk.fps))
    if clip.frames < 4 or abs(_way(clip)) < SLOWEST * like.skeleton.size * clip.duration:
        raise UserError(
            f"{walk.name} does not travel, so it cannot walk a path; choose a walk or a run"
        )
    if not matching.continues(clip, clip):
        clip = splice.cycle([clip], [splice.Blend()]).clip
    gone, anatomy = _way(clip), clip.skeleton.anatomy
    steady = np.outer(np.linspace(0, 1, clip.frames), (gone.real, gone.imag, 0))
    cycle = clip.with_frames(clip.root - steady, clip.rotations, clip.offsets)
    facing = way = float(np.angle(gone * 1j))
    if anatomy:
        hips = float(np.angle(np.exp(1j * anatomy.heading(cycle.points())).sum()))
        facing = hips if abs(math.remainder(hips - way, math.tau)) > ASKEW else way
    cycle, pelvis = cycle.carried(Stance(heading=-facing)), anatomy.pelvis if anatomy else 0
    x, y, _ = like.world_positions()[0, pelvis] - cycle.world_positions()[:, pelvis].mean(axis=0)
    return WalkCycle(cycle.carried(Stance(x, y)), abs(gone), math.remainder(way - facing, math.tau))
