"""A pose to rest in, and motions that leave it and come back to it."""

import numpy as np

from vrcanvas.motion import blending, contacts, ik, soles
from vrcanvas.motion.clip import Clip, concatenate
from vrcanvas.motion.splice import cross_fade
from vrcanvas.motion.stance import Stance

EASE = 0.4  # seconds


def at_ease(like: Clip) -> Clip:
    """The skeleton's rest pose at the origin, with a person's arms let down."""
    skeleton = like.skeleton
    pose = like.with_frames(*(part[None] for part in skeleton.rest)).standing_at(Stance())
    if skeleton.anatomy is None:
        return pose
    floor = soles.heights(pose).min() if skeleton.model else contacts.floor_level(pose)
    pose = pose.carried(Stance(), -float(floor))
    for arm, side in zip(skeleton.anatomy.arms, (1, -1), strict=True):
        if not skeleton.anatomy.on_all_fours:
            for joint, end, ahead in ((arm.upper, arm.middle, -0.05), (arm.middle, arm.end, 0.3)):
                hanging = pose.points()[:, joint] + (0.15 * side, -ahead, -1)
                pose = ik.bend(pose, (joint,), end, hanging)
    return pose


def from_rest(clip: Clip, rest: Clip) -> Clip:
    """The clip between two frames of `rest`, a pose on the same skeleton."""
    length = max(round(EASE * clip.fps), 1)
    clip = clip[np.minimum(np.arange(max(clip.frames, 3 * length)), clip.frames - 1)]
    held, shares = rest[np.zeros(length + 1, int)], blending.cosine_shares(length)
    first = held.standing_at(clip.stance(0))
    clip = concatenate([first[:1], cross_fade(first[1:], clip, shares)])
    last = cross_fade(clip[-length:], held.standing_at(clip.stance(-1)), shares)
    return concatenate([clip[:-length], last])
