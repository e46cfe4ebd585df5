"""The travel of a cycle that runs on the spot, as most game clips do, found from its feet.

Such a cycle is a walk on a treadmill: a foot that is down goes backwards at the belt's speed.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import contacts
from vrcanvas.motion.clip import Clip, concatenate

# Lengths are shares of a leg's length, and speeds are those a second.
ROAMING = 1.0  # hips that range farther over the floor already travel
DOWN, UP = 0.02, 0.06  # above the lowest that a foot gets, between which it is leaving the floor
FLOOR = (-0.3, 0.45)  # the heights between which that lowest must be, or it swims or flies
CROUCHING = 0.25  # the least height of the hips over the feet
SLOWEST, SHORTEST_STEP = 0.15, 0.15
AGREEING = 0.75  # of the time that feet are down, in which they must go the belt's way
RETURNING = 0.5  # of the way that a foot goes back, which it must also come forward
SQUARE = math.radians(4)  # a direction this near to an axis or a diagonal was meant to be on it
RATE = 60.0  # samples a second, at most
STEADY, SETTLING = 8.0, 1.5  # seconds: a longer clip may change speed, and over how long


def _balls(clip: Clip) -> Array:
    """The ball of each foot, (frames, feet, 3)."""
    assert clip.skeleton.anatomy
    return np.stack([clip.points_on_line((foot.ball,))[0] for foot in clip.skeleton.anatomy.feet], 1)


def _median(values: Array, weights: Array) -> float:
    order = np.argsort(values, axis=None)
    ranked = weights.ravel()[order]
    return float(np.interp(ranked.sum() / 2, ranked.cumsum() - ranked / 2, values.ravel()[order]))


def _squared(way: Array) -> Array:
    angle = math.atan2(way[1], way[0])
    if abs(off := math.remainder(angle, math.pi / 4)) < SQUARE:
        angle -= off
    return np.array([math.cos(angle), math.sin(angle)])


def _belt(balls: Array, fps: float) -> tuple[Array, Array, Array] | None:
    """None unless these feet (frames, feet, 3), measured in legs, walk or run on the spot.

    Gives the way that they push the body; and between frames (frames - 1, feet), the speed at
    which each pushes it, and how firmly each is down.
    """
    heights = (balls[1:, :, 2] + balls[:-1, :, 2]) / 2
    lowest = np.percentile(heights, 2, axis=0)
    if not FLOOR[0] < lowest.min() < FLOOR[1]:
        return None
    down = np.interp(heights - lowest, (DOWN, UP), (1, 0))
    pushes = -np.diff(balls[..., :2], axis=0) * fps
    way = _squared(np.einsum("tf,tfa->a", down, pushes))
    speeds = pushes @ way
    if (speed := _median(speeds, down)) < SLOWEST:
        return None
    agrees = (speeds > 0.25 * speed) & (speeds > 0.7 * np.linalg.norm(pushes, axis=2))
    back, forward = (np.maximum(sign * speeds, 0).sum(axis=0) / fps for sign in (1, -1))
    steps = np.minimum(back, forward) > np.maximum(RETURNING * np.maximum(back, forward), 0)
    steps &= np.ptp(balls[..., :2] @ way, axis=0) > SHORTEST_STEP
    is_steady = (down * agrees).sum() > AGREEING * down.sum()
    return (way, speeds, down) if is_steady and steps.all() else None


def pace(clip: Clip) -> Array | None:
    """The velocity (frames, 2) that keeps the planted feet of a cycle on the spot still.

    None for a motion that already travels, and for one that is meant to stay where it is.
    """
    anatomy = clip.skeleton.anatomy
    if anatomy is None or clip.frames < 5:
        return None
    leg = anatomy.leg_length
    hips = clip.spread(24).points_on_line((anatomy.legs[0].upper,))[0] / leg
    if np.ptp(hips[:, :2], axis=0).max() > ROAMING:
        return None
    every = max(int(clip.fps / RATE), 1)
    balls, fps = _balls(clip[::every]) / leg, clip.fps / every
    if len(balls) < 5 or np.median(hips[:, 2]) - np.median(balls[..., 2].min(axis=1)) < CROUCHING:
        return None
    if (belt := _belt(balls, fps)) is None:
        return None
    way, speeds, down = belt
    speed = np.full(clip.frames, _median(speeds, down))
    if (hips[-1, :2] - hips[0, :2]) @ way > max(0.3 * speed[0] * clip.duration, 0.1):
        return None  # it travels, though its feet slip
    if clip.duration > STEADY:
        sums = contacts.smooth(np.stack([speeds * down, down], 2).sum(axis=1), SETTLING * fps)
        speed = np.interp(
            np.arange(clip.frames) / every, np.arange(len(sums)), sums[:, 0] / (sums[:, 1] + 1e-9)
        )
    return np.outer(speed * leg, way)


def _carried(clip: Clip, velocity: Array) -> Clip:
    """At a velocity (frames, 2) over the floor, from where it begins."""
    travel = np.pad(np.cumsum(velocity[:-1], axis=0) / clip.fps, ((1, 0), (0, 1)))
    return replace(clip, root=clip.root + travel)


def with_travel(clip: Clip) -> Clip:
    """A cycle on the spot is given root motion. Any other clip is returned as it is."""
    velocity = pace(clip)
    return clip if velocity is None else _carried(clip, velocity)


def _seam(clip: Clip) -> float:
    """From its last pose to its first, as a share of what a frame moves at its ends."""
    first, second, last_but_one, last = clip[np.array([0, 1, -2, -1])].points()
    step = (np.linalg.norm(second - first) + np.linalg.norm(last - last_but_one)) / 2
    return float(np.linalg.norm(last - first) / max(step, 1e-9))


def as_stride(clip: Clip) -> Clip:
    """As `with_travel`, but a whole cycle also ends in the pose that it begins in, and `loops`.

    Many files leave that last frame out, and some rates fall short of it.
    """
    if (velocity := pace(clip)) is None:
        return clip
    if (seam := _seam(clip)) < 1.6:
        frames = np.append(np.arange(clip.frames - (seam < 0.5)), 0)
        whole = clip if seam < 1e-3 else clip[frames]
        clip, velocity = replace(whole, loops=True), velocity[frames]
    return _carried(clip, velocity)


def edited_on_the_move(clip: Clip, edit: Callable[[Clip], Clip]) -> Clip:
    """For an edit that holds planted feet still, and keeps the count of frames.

    A cycle on the spot travels while it is edited, and is then put back. A whole one is edited as
    the middle one of three, so that it still loops.
    """
    if (velocity := pace(clip)) is None:
        return edit(clip)
    laps, first = clip, 0
    if clip.duration <= STEADY and (seam := _seam(clip)) < 1.6:
        first = clip.frames - (seam < 0.5)
        laps = concatenate([clip[:first], clip, clip[clip.frames - first :]])
        velocity = velocity[np.zeros(laps.frames, int)]
    edited = _carried(edit(_carried(laps, velocity)), -velocity)[first : first + clip.frames]
    return replace(edited, authored=clip.authored, lost=clip.lost)
