"""A walk as one cycle on the spot, so that it can be matched to a distance."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.errors import UserError
from vrcanvas.motion import footlock, matching, splice
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import conform
from vrcanvas.motion.stance import Stance

SLOWEST = 0.08  # heights a second


class WalkCycle(NamedTuple):
    """One walk cycle on the spot, and the distance that it would cover."""

    clip: Clip  # it faces −Y, and ends in the pose that it begins in
    metres: float


def stride_of(walk: Clip, like: Clip) -> WalkCycle:
    clip, size = conform(walk, replace(like, fps=walk.fps)), like.skeleton.size

    def travel(part: Clip) -> complex:
        return complex((part.root[-1, :2] - part.root[0, :2]) @ (1, 1j))

    if abs(travel(clip)) < SLOWEST * size * clip.duration:  # it was made on the spot
        clip = footlock.carried_by_feet(clip)
    if clip.frames < 4 or abs(travel(clip)) < SLOWEST * size * clip.duration:
        raise UserError(
            f"{walk.name} does not travel, so it cannot walk a path; choose a walk or a run"
        )
    clip = splice.cycle([clip], [splice.Blend()]).clip
    way = travel(clip)
    ahead = clip.carried(Stance(heading=-float(np.angle(way * 1j))), -matching.floor(clip))
    root = ahead.root - np.outer(np.linspace(0, 1, clip.frames), (0, -abs(way), 0))
    root[:, :2] -= root[:, :2].mean(axis=0)
    return WalkCycle(ahead.with_frames(root, ahead.rotations, ahead.offsets), abs(way))
