"""Bend a motion through key poses, after Witkin and Popović's "Motion Warping"."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import footlock, quaternions
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import conform

MOVED = 1e-3  # metres; feet are locked in the frames that a key changes by more


class Keyframe(NamedTuple):
    """A pose that a motion is bent to pass through at one frame."""

    frame: int
    pose: Clip  # one frame, placed relative to the motion's stance there
    falloff: float  # seconds on each side


def bump(offsets: Array, before: float, after: float) -> Array:
    """1 at no offset, easing to exactly 0 at `before` to the left and `after` to the right."""
    reach = np.where(offsets < 0, max(before, 1e-9), max(after, 1e-9))
    return np.where(np.abs(offsets) < reach, (1 + np.cos(np.pi * offsets / reach)) / 2, 0.0)


def warped(clip: Clip, keys: Sequence[Keyframe]) -> Clip:
    """Each key is met exactly, as none reaches past its neighbours. On one frame, the last wins."""
    from scipy.spatial.transform import Rotation  # on demand: it takes a third of a second

    ordered = sorted({key.frame: key for key in keys}.values(), key=lambda key: key.frame)
    frames = [-np.inf, *(key.frame for key in ordered), np.inf]
    root, offsets, turns = clip.root, clip.offsets, np.zeros((*clip.rotations.shape[:2], 3))
    morphs = clip.morphs
    for index, key in enumerate(ordered, start=1):
        reach, original = key.falloff * clip.fps, clip.pose(key.frame)
        sides = (
            min(reach, key.frame - frames[index - 1]),
            min(reach, frames[index + 1] - key.frame),
        )
        weights = bump(np.arange(clip.frames) - key.frame, *sides)[:, None]
        posed = conform(key.pose, clip).carried(clip.stance(key.frame))
        wanted = posed.pose(0)
        change = quaternions.multiply(wanted.rotations, quaternions.inverse(original.rotations))
        turns += weights[..., None] * Rotation.from_quat(change).as_rotvec()
        morphs = morphs + weights * (posed.morphs[0] - clip.morphs[key.frame])
        root = root + weights * (wanted.root - original.root)
        if np.abs(wanted.offsets - original.offsets)[1:].max(initial=0) > 1e-6:
            offsets = offsets + weights[..., None] * (wanted.offsets - original.offsets)
    changes = Rotation.from_rotvec(turns.reshape(-1, 3)).as_quat().reshape(clip.rotations.shape)
    result = clip.with_frames(root, quaternions.multiply(changes, clip.rotations), offsets, morphs)
    free = np.abs(result.points() - clip.points()).max(axis=(1, 2)) > MOVED
    free[[key.frame for key in ordered]] = False
    return footlock.locked(result, free)
