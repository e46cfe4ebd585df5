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
TREADING = 0.1  # a model whose feet all go this far under its own floor is treading water
CROUCHING = 0.25  # the least height of the hips over the feet
SLOWEST, SHORTEST_STEP = 0.15, 0.15
AGREEING = 0.75  # of the time that feet are down, in which they must go the belt's way
# How far each foot must go in all, both back and forward, as a share of its sweep: in a whole
# cycle, and in any other clip, where one step is as likely to be a lunge.
RETURNING, REPEATING = 0.6, 1.4
WHOLE = 1.6  # frames' worth of motion from a clip's end to its start, up to which it is a cycle
SQUARE = math.radians(4)  # a direction this near to an axis or a diagonal was meant to be on it
RATE = 60.0  # samples a second, at most
STEADY, SETTLING = 8.0, 1.5  # seconds: a longer clip may change speed, and over how long


def _balls(clip: Clip) -> Array:
    """The ball of each foot, (frames, feet, 3)."""
    assert clip.skeleton.anatomy
    return np.stack(
        [clip.points_on_line((foot.ball,))[0] for foot in clip.skeleton.anatomy.feet], 1
    )


def _median(values: Array, weights: Array) -> float:
    order = np.argsort(values, axis=None)
    ranked = weights.ravel()[order]
    return float(np.interp(ranked.sum() / 2, ranked.cumsum() - ranked / 2, values.ravel()[order]))


def _squared(way: Array) -> Array:
    angle = math.atan2(way[1], way[0])
    if abs(off := math.remainder(angle, math.pi / 4)) < SQUARE:
        angle -= off
    return np.array([math.cos(angle), math.sin(angle)])


def _belt(balls: Array, fps: float, is_whole: bool) -> tuple[Array, Array, Array] | None:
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
    sweep = np.ptp(balls[..., :2] @ way, axis=0)
    steps = (sweep > SHORTEST_STEP) & (
        np.minimum(back, forward) > sweep * (RETURNING if is_whole else REPEATING)
    )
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
    rest = clip.skeleton.rest_points[[foot.ball for foot in anatomy.feet], 2] / leg
    if clip.skeleton.model and (balls[..., 2].min(axis=0) - rest).max() < -TREADING:
        return None
    if (belt := _belt(balls, fps, _seam(clip) < WHOLE)) is None:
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


def _gone(velocity: Array, fps: float) -> Array:
    return np.pad(np.cumsum(velocity[:-1], axis=0) / fps, ((1, 0), (0, 1)))


def _carried(clip: Clip, velocity: Array) -> Clip:
    """At a velocity (frames, 2) over the floor, from where it begins."""
    return replace(clip, root=clip.root + _gone(velocity, clip.fps))


def course(clip: Clip) -> Array:
    """How far a cycle on the spot would have gone by each frame, (frames, 3); else zeros."""
    velocity = pace(clip)
    return np.zeros((clip.frames, 3)) if velocity is None else _gone(velocity, clip.fps)


def with_travel(clip: Clip) -> Clip:
    """A cycle on the spot is given root motion. Any other clip is returned as it is."""
    velocity = pace(clip)
    return clip if velocity is None else _carried(clip, velocity)


def _seam(clip: Clip) -> float:
    """From its last pose to its first, as a share of what a frame moves at its ends."""
    first, second, last_but_one, last = clip[np.array([0, 1, -2, -1])].points()
    step = (np.linalg.norm(second - first) + np.linalg.norm(last - last_but_one)) / 2
    return float(np.linalg.norm(last - first) / max(step, 1e-9))


def as_stride(clip: Clip, fps: float) -> Clip:
    """As `with_travel`, but a whole cycle also ends in the pose that it begins in, and `loops`.

    Many files leave that last frame out. It is given a whole number of frames at `fps`.
    """
    if (velocity := pace(clip)) is None:
        return clip
    if (seam := _seam(clip)) < WHOLE:
        frames = np.append(np.arange(clip.frames - (seam < 0.5)), 0)
        whole = clip if seam < 1e-3 else clip[frames]
        at = np.linspace(0, whole.frames - 1, max(round(whole.duration * fps), 2) + 1)
        velocity = velocity[frames[at.astype(int)]] * whole.duration * fps / (len(at) - 1)
        clip = replace(whole.sampled(at), fps=fps, loops=True)
    return _carried(clip, velocity)


def edited_on_the_move(clip: Clip, edit: Callable[[Clip], Clip]) -> Clip:
    """For an edit that holds planted feet still, and keeps the count of frames.

    A cycle on the spot travels while it is edited, and is then put back. A whole one is edited as
    the middle one of three, so that it still loops.
    """
    if (velocity := pace(clip)) is None:
        return edit(clip)
    laps, first = clip, 0
    if clip.duration <= STEADY and (seam := _seam(clip)) < WHOLE:
        first = clip.frames - (seam < 0.5)
        laps = concatenate([clip[:first], clip, clip[clip.frames - first :]])
        velocity = velocity[np.zeros(laps.frames, int)]
    edited = _carried(edit(_carried(laps, velocity)), -velocity)[first : first + clip.frames]
    return replace(edited, authored=clip.authored, lost=clip.lost)


class Pacer:
    """Carries a body by its feet, one pose at a time, where there is no steady speed to find."""

    def __init__(self, first: Clip) -> None:
        """It must have an anatomy."""
        skeleton = first.skeleton
        assert skeleton.anatomy
        self._soles = [(foot.end, foot.ball) for foot in skeleton.anatomy.feet]
        self._size, self._feet = skeleton.size, first.points()[0, self._soles]
        self._floor = self._feet[..., 2].mean(axis=1).min()
        self._way, self.travel = np.zeros(2), np.zeros(2)

    def step(self, points: Array) -> Array:
        """How far it has gone in all (2,), with this pose (points, 3)."""
        before, self._feet = self._feet, points[self._soles]
        # By its toes alone a swinging foot is often the lower, above all in a blend of poses.
        heights = (before + self._feet)[..., 2].mean(axis=1) / 2
        self._floor = min(self._floor, heights.min())
        weights = np.exp((heights.min() - heights) / (0.004 * self._size))
        pushes = (before - self._feet)[:, 1, :2]
        borne = weights @ pushes / weights.sum()
        down = np.interp((heights.min() - self._floor) / self._size, (0.03, 0.05), (1, 0))
        if down == 1 and (far := np.linalg.norm(borne)) > 1e-9:
            self._way = borne / far
        # In the air it keeps its way, as fast as its feet move, and so stops when they do.
        flown = self._way * np.linalg.norm(pushes, axis=1).max()
        self.travel = self.travel + down * borne + (1 - down) * flown
        return self.travel


def carried_by_feet(clip: Clip) -> Clip:
    """Any poses on the spot travel, as a `Pacer` carries them."""
    if clip.skeleton.anatomy is None:
        return clip
    pacer = Pacer(clip[:1])
    travel = np.array([pacer.step(points) for points in clip.points()])
    return replace(clip, root=clip.root + np.pad(travel, ((0, 0), (0, 1))))
