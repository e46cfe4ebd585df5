"""Hold planted feet still, by IK."""

import math

import numpy as np

from vrcanvas.kernels import Array, inline, kernel
from vrcanvas.motion import contacts, ik, travel
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.turns import Vector, point_of

# Lengths are shares of the character's height, and times are seconds.
DOWN, UP = 0.012, 0.022  # above the lowest that a foot gets, between which it is leaving the floor
STILL, SWINGING = 0.45, 0.8  # its speed a second, likewise
FARTHEST = 0.036  # that a foot is moved
EASE = 0.02  # the shortest time over which a correction changes
RETURN = 0.12  # and the time in which it fades, once the foot is free
KNEE_EASE = 0.03
STRAIGHTEST = 0.15  # radians that a knee is left bent by, if it was


def _lengths(vectors: Array) -> Array:
    return np.sqrt(np.einsum("fa,fa->f", vectors, vectors))  # five times `norm`'s speed


def planted(track: Array, fps: float, size: float) -> Array:
    """How firmly a point (frames, 3) is on the floor, from 0 to 1."""
    lowest = np.percentile(track[:, 2], 2)
    height = (track[:, 2] - lowest) / size
    velocity = contacts.smooth(np.gradient(track[:, :2], axis=0), 0.015 * fps)
    speed = _lengths(velocity) * fps / size
    firm = np.interp(height, (DOWN, UP), (1, 0)) * np.interp(speed, (STILL, SWINGING), (1, 0))
    return firm if lowest < 0.1 * size else 0 * firm


def stilling(
    steps: Array, firm: Array, fps: float, farthest: float, free: Array | None = None
) -> Array:
    """The smoothest small shift (frames, 2) that stills a point where it is firm.

    `steps` (frames - 1, 2) are its moves. Only the frames that are `free` are shifted.
    """
    from scipy.linalg import solveh_banded  # on demand: it takes a fifth of a second

    free = np.ones(len(firm), bool) if free is None else free
    # Least squares of the point's speed where it is held, and of the shift's own size, speed and
    # acceleration. `bands` are the diagonals of the normal equations, from the main one down.
    held = 12 * np.minimum(firm[1:], firm[:-1]) * fps**2
    links, bends = held + 0.05 * fps**2, np.full(len(firm) - 2, EASE**2 * fps**4)
    bands = np.zeros((3, len(firm)))
    bands[0] = np.convolve(links, (1, 1)) + np.convolve(bends, (1, 4, 1))
    bands[0] += np.where(free, 0.05 / RETURN**2, 1e9)
    bands[1, :-1], bands[2, :-2] = -links - np.convolve(bends, (2, 2)), bends
    pull = np.diff(held[:, None] * steps, axis=0, prepend=0, append=0)
    shift = solveh_banded(bands, pull, lower=True, check_finite=False)
    far = np.maximum(_lengths(shift)[:, None] / farthest, 1e-9)
    return shift * free[:, None] / np.sqrt(np.sqrt(1 + (far * far) ** 2))


@inline
def _squared(leg: Array, joint: int, frame: int, place: Vector) -> float:
    """The square of the distance from a joint to a place."""
    x, y, z = leg[joint, frame, 0], leg[joint, frame, 1], leg[joint, frame, 2]
    return (place[0] - x) ** 2 + (place[1] - y) ** 2 + (place[2] - z) ** 2


@kernel
def _bends(leg: Array, targets: Array, bends: Array) -> None:
    """Fill the knee's angle from straight, and how much its target adds to that."""
    knees, ankles = leg[1], leg[2]
    for frame in range(len(targets)):
        ankle = point_of(ankles, frame)
        a, b = _squared(leg, 0, frame, point_of(knees, frame)), _squared(leg, 1, frame, ankle)
        both = max(2 * math.sqrt(a * b), 1e-12)
        cos_before = (_squared(leg, 0, frame, ankle) - a - b) / both
        cos_after = (_squared(leg, 0, frame, point_of(targets, frame)) - a - b) / both
        before = math.acos(min(max(cos_before, -1.0), 1.0))
        after = max(math.acos(min(max(cos_after, -1.0), 1.0)), min(before, STRAIGHTEST))
        bends[0, frame], bends[1, frame] = before, after - before


@kernel
def _rebend(leg: Array, bends: Array, targets: Array) -> None:
    """Move each target along its line from the hip, to where the knee has these angles."""
    knees, ankles = leg[1], leg[2]
    for frame in range(len(targets)):
        a = _squared(leg, 0, frame, point_of(knees, frame))
        b = _squared(leg, 1, frame, point_of(ankles, frame))
        span = a + b + 2 * math.sqrt(a * b) * math.cos(bends[frame])
        scale = math.sqrt(
            max(span, 0.0) / max(_squared(leg, 0, frame, point_of(targets, frame)), 1e-24)
        )
        for axis in range(3):
            hip = leg[0, frame, axis]
            targets[frame, axis] = hip + (targets[frame, axis] - hip) * scale


def without_pops(leg: Array, targets: Array, fps: float, free: Array | float = 1.0) -> Array:
    """Near full stretch a millimetre is degrees of knee, so it is the angle that is smoothed."""
    bends, eased = np.empty((2, len(targets))), np.array(targets, float, order="C")
    leg = np.ascontiguousarray(leg)
    _bends(leg, eased, bends)
    _rebend(leg, bends[0] + contacts.smooth(bends[1], KNEE_EASE * fps) * free, eased)
    return eased


def _eased(free: Array, fps: float) -> Array:
    """From 0 in the frames that are not free, smoothly up to 1 away from them."""
    frames = np.arange(len(free))
    before = np.maximum.accumulate(np.where(free, -np.inf, frames))
    after = np.minimum.accumulate(np.where(free, np.inf, frames)[::-1])[::-1]
    share = np.minimum(np.minimum(frames - before, after - frames) / (RETURN * fps), 1)
    return share**2 * (3 - 2 * share)


def locked(clip: Clip, free: Array | None = None, like: Clip | None = None) -> Clip:
    """Only the frames that are `free` (frames,) may change: by default, all.

    Given the clip that it was made from, feet are left as much slide as they had in that.
    """
    anatomy, size = clip.skeleton.anatomy, clip.skeleton.size
    free = np.ones(clip.frames, bool) if free is None else free
    if anatomy is None or clip.frames < 4 or not free.any():
        return clip
    inside, belt = _eased(free, clip.fps), travel.course(like or clip)
    for limb in anatomy.feet:
        leg, track = ik.joints_of(clip, limb), clip.points_on_line((limb.ball,))[0]
        slid = track - like.points_on_line((limb.ball,))[0] if like else track + belt
        steps = np.diff(slid[:, :2], axis=0)
        firm = planted(track + belt, clip.fps, size)
        shift = stilling(steps, firm, clip.fps, FARTHEST * size, free)
        targets = leg[2] + np.pad(shift, ((0, 0), (0, 1)))
        targets = without_pops(leg, targets, clip.fps, inside)
        clip = ik.reach(clip, limb, targets)
    return clip


def cleared(clip: Clip) -> Clip:
    """A toe that scrapes the floor as it swings is lifted clear. It must have an anatomy."""
    anatomy, size = clip.skeleton.anatomy, clip.skeleton.size
    assert anatomy
    for limb in anatomy.feet if clip.frames > 1 else ():
        ankle, toe = (clip.points_on_line((point,))[0] for point in (limb.end, limb.ball))
        speed = _lengths(np.gradient(toe[:, :2], axis=0)) * clip.fps / size
        wanted = np.percentile(toe[:, 2], 2) + UP * size * np.interp(
            speed, (STILL, SWINGING), (0, 1)
        )
        lift = contacts.smooth(np.maximum(wanted - toe[:, 2], 0) * (speed > STILL), EASE * clip.fps)
        clip = ik.reach(clip, limb, ankle + np.outer(lift, (0, 0, 1)))
    return clip


def slide(clip: Clip) -> float:
    """The mean speed of toes that are on the floor, in metres a second. It must have an anatomy."""
    toes, near = soles(clip)[:, :, 1], DOWN * clip.skeleton.size
    # In less than a stride one of a pair may never land, so its own lowest is not the floor.
    lowest = np.percentile(toes[..., 2], 2, axis=0).reshape(-1, 2)
    down = toes[..., 2] < np.minimum(lowest, lowest[:, ::-1] + near).ravel() + near
    speeds = np.linalg.norm(np.diff(toes[..., :2], axis=0), axis=2)[down[1:] & down[:-1]] * clip.fps
    return float(speeds.mean()) if len(speeds) else 0.0


def soles(clip: Clip) -> Array:
    """The ankle and the ball of each foot, (frames, feet, 2, 3). It must have an anatomy."""
    assert clip.skeleton.anatomy
    return clip.points()[:, [(limb.end, limb.ball) for limb in clip.skeleton.anatomy.feet]]
