"""The travel of a cycle that runs on the spot, as most game clips do, found from its feet.

Such a cycle is a walk on a treadmill: a foot that is down goes backwards at the belt's speed.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import contacts
from vrcanvas.motion.clip import Clip, concatenate

# Lengths are shares of a leg's length, and speeds are those a second.
ROAMING = 2.0  # hips that range farther over the floor already travel
DOWN, UP = 0.02, 0.06  # above the lowest that a foot gets, between which it is leaving the floor
FLOOR = (-0.4, 0.45)  # the heights between which that lowest must be, or it swims or flies
AFLOAT = 0.08  # off a model's own floor, at which only a long stride is taken for one
CROUCHING = 0.25  # the least height of the hips over the feet
SLOWEST, SHORTEST_STEP, LONG_STEP = 0.15, 0.15, 1.0
# The share of the time that feet are down in which they must go the belt's way: for any gait, and
# for one in which they also take turns.
AGREEING, MOSTLY_AGREEING = 0.75, 0.55
# How far each foot must go in all, both back and forward, as a share of its sweep: in one cycle,
# and in any other clip, where one step is as likely to be a lunge; one more if it starts or stops.
RETURNING, REPEATING = 0.6, 1.1
SUDDEN = 4.5  # times their usual speed, at which feet are thrown in a blow and not in a gait
WHOLE = 1.6  # frames' worth of motion from a clip's end to its start, up to which it loops
SQUARE = math.radians(4)  # a direction this near to an axis or a diagonal was meant to be on it
RATE = 60.0  # samples a second, at most
STEADY, SETTLING = 8.0, 1.5  # seconds: a longer clip may change speed, and over how long


class _Belt(NamedTuple):
    way: Array  # (2,): that the feet push the body
    speeds: Array  # (samples - 1, feet): at which each pushes it
    down: Array  # (samples - 1, feet): how firmly each does so, from 0 to 1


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


def _in_step(balls: Array) -> float:
    """From −1 if the first two feet take turns to lead, to 1 if they move together."""
    left, right = (balls[:, foot, :2] - balls[:, foot, :2].mean(axis=0) for foot in range(2))
    return float((left * right).sum() / (np.linalg.norm(left) * np.linalg.norm(right) + 1e-9))


def _swing_stiffly(balls: Array) -> bool:
    """As two pendulums, which rise at both ends and are as low going one way as the other."""
    out = np.linalg.norm(balls[..., :2] - balls[..., :2].mean(axis=0), axis=2) ** 2
    out, up = (values - values.mean(axis=0) for values in (out, balls[..., 2]))
    alike = (out * up).sum(axis=0) / (
        np.linalg.norm(out, axis=0) * np.linalg.norm(up, axis=0) + 1e-9
    )
    return _in_step(balls) < -0.85 and bool((alike > 0.85).all())


def _keep_stepping(along: Array, paces: Array, shortest: float) -> bool:
    """Whether feet go back and forth along a line (samples, feet), in a cycle or several times."""
    sweep, moves, fastest = np.ptp(along, axis=0), np.diff(along, axis=0), paces.max(axis=1)
    if np.percentile(fastest, 95) > SUDDEN * np.median(fastest):
        return False
    gap = (np.abs(along[-1] - along[0]) / (sweep + 1e-9)).max()
    is_cut_short = min(fastest[0], fastest[-1]) > 0.3 * np.median(fastest)
    enough = RETURNING if gap < (0.5 if is_cut_short else 0.1) else REPEATING + (not is_cut_short)
    each_way = np.minimum(np.maximum(moves, 0).sum(axis=0), np.maximum(-moves, 0).sum(axis=0))
    return bool(((sweep > shortest) & (each_way > enough * sweep)).all())


def _belt(balls: Array, fps: float, ahead: Array, shortest: float) -> _Belt | None:
    """None unless these feet (samples, feet, 3), measured in legs, walk or run on the spot."""
    heights = (balls[1:, :, 2] + balls[:-1, :, 2]) / 2
    down = np.interp(heights - np.percentile(heights, 2, axis=0), (DOWN, UP), (1, 0))
    pushes = -np.diff(balls[..., :2], axis=0) * fps
    paces, push = np.linalg.norm(pushes, axis=2), np.einsum("tf,tfa->a", down, pushes)
    is_stiff = np.linalg.norm(push) < 0.3 * (down * paces).sum() and _swing_stiffly(balls)
    way = _squared(ahead if is_stiff else push)  # stiff legs do not show which way they go
    speeds = pushes @ way
    pushing = down * (speeds > 0)
    if not pushing.any() or (speed := _median(speeds, pushing)) < SLOWEST:
        return None
    if not _keep_stepping(balls[..., :2] @ way, paces, shortest):
        return None
    agreeing = down * (
        (abs(speeds) if is_stiff else speeds) > np.maximum(0.25 * speed, 0.7 * paces)
    )
    enough = MOSTLY_AGREEING if _in_step(balls) < -0.5 else AGREEING
    # In a turn on the spot, one foot or another goes a way of its own.
    all_push = (agreeing.sum(axis=0) > 0.4 * down.sum(axis=0)).all()
    return (
        _Belt(way, speeds, pushing) if all_push and agreeing.sum() > enough * down.sum() else None
    )


def _stirring(balls: Array) -> slice:
    """The samples between any in which the feet are held, before a cycle or after it."""
    moves = np.abs(np.diff(balls, axis=0)).max(axis=(1, 2))
    moving = np.flatnonzero(moves > 0.02 * moves.max())
    return slice(moving[0], moving[-1] + 2) if len(moving) else slice(0)


def _shortest_step(clip: Clip, balls: Array) -> float:
    """Legs also go round as they tread water or fall, but weakly, and not on the floor."""
    skeleton, lowest = clip.skeleton, balls[..., 2].min(axis=0)
    assert skeleton.anatomy
    if not FLOOR[0] < lowest.min() < FLOOR[1]:
        return math.inf
    rest = skeleton.rest_points[[foot.ball for foot in skeleton.anatomy.feet], 2]
    off = min(
        np.abs(lowest - rest / skeleton.anatomy.leg_length).min(), np.abs(lowest - DOWN).min()
    )
    return LONG_STEP if skeleton.model and off > AFLOAT else SHORTEST_STEP


def pace(clip: Clip) -> Array | None:
    """The velocity (frames, 2) that keeps the planted feet of a cycle on the spot still.

    None for a motion that already travels, and for one that is meant to stay where it is.
    """
    anatomy = clip.skeleton.anatomy
    if anatomy is None or clip.frames < 5:
        return None
    leg, points = anatomy.leg_length, clip.spread(24).points()
    hips = anatomy.middle(points, anatomy.legs, "upper") / leg
    over_feet = hips[:, 2] - points[:, [foot.ball for foot in anatomy.feet], 2].min(axis=1) / leg
    is_upright = np.median(over_feet) > CROUCHING and over_feet.min() > -CROUCHING
    if np.ptp(hips[:, :2], axis=0).max() > ROAMING or not is_upright:
        return None
    every = max(int(clip.fps / RATE), 1)
    balls, fps = _balls(clip[::every]) / leg, clip.fps / every
    stirring = _stirring(balls)
    if len(balls := balls[stirring]) < 5:
        return None
    facing = np.exp(1j * anatomy.heading(points)).sum()
    belt = _belt(balls, fps, np.array([facing.imag, -facing.real]), _shortest_step(clip, balls))
    if belt is None:
        return None
    speeds = np.full(len(balls) - 1, _median(belt.speeds, belt.down))
    if (hips[-1, :2] - hips[0, :2]) @ belt.way > max(0.3 * speeds.sum() / fps, 0.1):
        return None  # it travels, though its feet slip
    if len(balls) > STEADY * fps:
        sums = np.stack([belt.speeds * belt.down, belt.down], axis=2).sum(axis=1)
        pushed, weights = contacts.smooth(sums, SETTLING * fps).T
        speeds = pushed / (weights + 1e-9)
    samples = np.minimum(np.arange(clip.frames), clip.frames - 1 - every) // every - stirring.start
    is_held = (samples < 0) | (samples >= len(speeds))
    return np.outer(np.where(is_held, 0, speeds[samples.clip(0, len(speeds) - 1)]) * leg, belt.way)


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
    moving = np.flatnonzero(velocity.any(axis=1))
    if len(moving) < clip.frames:  # some files hold the first or the last pose for a while
        clip = clip[moving[0] : moving[-1] + 2]
        velocity = velocity[np.minimum(np.arange(clip.frames) + moving[0], moving[-1])]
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
    if clip.duration <= STEADY and velocity.any(axis=1).all() and (seam := _seam(clip)) < WHOLE:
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
