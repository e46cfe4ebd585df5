"""Where a repeating strip should begin, for its feet to fall in with those of the one before."""

import numpy as np

from vrcanvas.engine.shots.motions import STILL, StripMotion
from vrcanvas.engine.shots.timed import TimedStrip
from vrcanvas.kernels import Array

FIRMNESS = 0.3  # legs' lengths between two feet that count as much as one being down and one up


def _gait(motion: StripMotion) -> Array:
    """(frames, feet, 2): how far ahead of the body each foot is, in legs' lengths, and how firm."""
    anatomy = motion.rig.act.clip.skeleton.anatomy
    assert anatomy and motion.feet is not None and motion.course is not None
    ahead = np.column_stack([np.sin(motion.course[:, 2]), -np.cos(motion.course[:, 2])])
    along = np.einsum("tfa,ta->tf", motion.feet[..., :2] - motion.course[:, None, :2], ahead)
    return np.stack([along / anatomy.leg_length, FIRMNESS * motion.feet[..., 2]], axis=2)


def slip_in_step(before: TimedStrip, after: TimedStrip) -> float:
    """The second strip's own slip, unless it is a cycle that travels and both have feet."""
    leaving, arriving, strip = before.motion, after.motion, after.strip
    if not (leaving.clip and arriving.clip and arriving.loops and arriving.pace > STILL):
        return strip.slip
    if leaving.feet is None or arriving.feet is None:
        return strip.slip
    middle = (after.start + min(max(before.end, after.start + after.fade_in), after.end)) / 2
    read_at = middle if before.end >= after.start else before.end
    frame = round(leaving.within(before.source_time(read_at))[0] * leaving.clip.fps)
    misses = ((_gait(arriving) - _gait(leaving)[frame]) ** 2).sum(axis=(1, 2))
    best = int(misses.argmin()) / arriving.clip.fps
    return (best - (middle - after.start) * strip.speed) % arriving.seconds
