"""Put soles on the floor when the source's are, and keep them from going under it."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import footlock, ik, soles
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.fitting import footing, levelling, loose
from vrcanvas.motion.fitting.easing import blurred, envelope, lengths, ramp, widened
from vrcanvas.motion.fitting.footing import SourceFoot
from vrcanvas.motion.fitting.hulls import length
from vrcanvas.motion.followers import brought_along
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.soles import FootTrace
from vrcanvas.motion.turns import plus, point_of

# Lengths are shares of the body's height, and times are seconds.
LOW, HIGH = 0.08, 0.25  # a foot that rises from one to the other is no longer the floor's concern
SKIMMING = 0.016  # a swinging foot clears the floor by this much, however short its leg
FARTHEST = 0.1  # of its size: how far a foot is moved to hold it; a tall boot swings as it rolls
GRIP = 3  # how much more firmly than a capture's own feet these are held
FOOT_EASE, HIPS_EASE, DIP_EASE, LANDING = 0.02, 0.2, 0.045, 0.05
STRAIGHTEST = 0.985  # of a leg's length, unless the source's is straighter
MOST_TUCK = 0.4  # of a leg that has one bone
CLOSE = 0.002  # a sole this near to where it should be is left there


def _wanted_heights(steps: Sequence[SourceFoot], ratio: float, size: float) -> Array:
    """Of each sole, (feet, frames)."""
    return np.array(
        [np.hypot(ratio * step.clearance, SKIMMING * size * step.swinging) for step in steps]
    )


def _height(skeleton: Skeleton) -> float:
    """An animal's size is its length, which is about twice its height."""
    return (
        skeleton.size / 2 if skeleton.anatomy and skeleton.anatomy.on_all_fours else skeleton.size
    )


@kernel
def _headroom(leg: Array, ankles: Array) -> Array:
    """How far a hip can rise (frames,) before its leg no longer reaches `ankles`."""
    hips, knees, ends, rooms = leg[0], leg[1], leg[2], np.empty(len(ankles))
    for frame in range(len(ankles)):
        hip, knee, end = point_of(hips, frame), point_of(knees, frame), point_of(ends, frame)
        whole = length(plus(knee, hip, -1.0)) + length(plus(end, knee, -1.0))
        longest = max(STRAIGHTEST * whole, length(plus(end, hip, -1.0)), 1e-9)
        x, y, z = plus(hip, point_of(ankles, frame), -1.0)
        room = math.sqrt(max(longest * longest - x * x - y * y, 0.0)) - z
        # A leg that lies along the floor would need a long drop for the least stretch.
        upright = min(max((z / longest - 0.2) / 0.3, 0.0), 1.0)
        rooms[frame] = upright * room + (1 - upright) * longest
    return rooms


def _usual_rise(rises: Array, bearing: Array, weights: Array, fps: float) -> Array:
    """Of the hips: as steady as it can be, so that they keep the source's own bounce.

    It is that of the foot which needs least, of those that are `bearing` (feet, frames) the body.
    Where `weights` (frames,) are zero for long, as in a handstand, it is zero too.
    """
    least = np.where(bearing >= bearing.max(axis=0) - 0.2, rises, np.inf).min(axis=0)
    usual, total = blurred(np.column_stack([least * weights, weights]), HIPS_EASE * fps).T
    return usual / (total + 1e-4)


def raised(clip: Clip, rise: Array | float) -> Clip:
    root = clip.root.copy()
    root[:, 2] += rise
    return replace(clip, root=root)


def reached(clip: Clip, goals: Sequence[ik.Goal]) -> Clip:
    """A leg that has no knee to bend is drawn up into the body instead."""
    bring = loose.are_measured(clip.skeleton)
    clip = aimed = ik.reach_all(clip, goals, bring)
    for limb, targets, *_ in goals:
        if limb.is_one_bone:
            top, _, end = ik.joints_of(clip, limb)
            rest = clip.skeleton.rest.offsets[limb.upper]
            drawn = lengths(clip.offsets[:, limb.upper] - rest)  # already
            whole = np.maximum(lengths(end - top), 1e-9)
            tuck = np.clip(whole - lengths(targets - top), -drawn, MOST_TUCK * whole - drawn)
            clip = ik.shifted(clip, limb.upper, (top - end) * (tuck / whole)[:, None])
    return brought_along(clip, aimed) if bring and clip is not aimed else clip


def _eased_to(
    clip: Clip, legs: Sequence[Array], ankles: Sequence[Array], lowest: Sequence[Array | float]
) -> Clip:
    """Knees are eased, but not so that an ankle goes below its `lowest`."""
    assert clip.skeleton.anatomy
    goals = []
    for limb, leg, ankle, low in zip(clip.skeleton.anatomy.feet, legs, ankles, lowest, strict=True):
        if limb.is_one_bone:  # a goal that came near the hip would spin the leg round
            far = lengths(ankle - leg[2]) / (MOST_TUCK * lengths(leg[2] - leg[0]) + 1e-9)
            eased = leg[2] + (ankle - leg[2]) / ((1 + far**4) ** 0.25)[:, None]
        else:
            eased = footlock.without_pops(leg, ankle, clip.fps)
            eased[:, 2] = np.maximum(eased[:, 2], low)
        goals.append(ik.Goal(limb, eased, hinged=True))
    return reached(clip, goals)


def _traces(clip: Clip) -> list[FootTrace]:
    return [sole.trace(clip) for sole in soles.of(clip.skeleton)]


def _slips(trace: FootTrace, size: float) -> Array:
    """The moves (frames - 1, 2) to undo: mostly the ball's, until the foot rolls off that."""
    above_sole = (trace.ball[1:, 2] - trace.heights[1:]) / size
    on_ball = (
        0.7
        * ramp(
            above_sole - np.percentile(above_sole[:: len(above_sole) // 500 + 1], 5), 0.025, 0.012
        )[:, None]
    )
    return (1 - on_ball) * trace.slips[1:, :2] + on_ball * np.diff(trace.ball[:, :2], axis=0)


def _placed(clip: Clip, steps: Sequence[SourceFoot], ratio: float, near: Array) -> Clip:
    """Move each ankle as far as its sole is out, and the hips as far as the legs need."""
    anatomy = clip.skeleton.anatomy
    assert anatomy
    fps, size, traces = clip.fps, _height(clip.skeleton), _traces(clip)
    rises = _wanted_heights(steps, ratio, size) - [trace.heights for trace in traces]
    rises = blurred(rises.T, FOOT_EASE * fps).T
    planted = np.array([step.planted for step in steps])
    # Around the time that it is planted a foot is brought down, but otherwise only ever up:
    # a source whose own boots scrape the floor must not have a longer leg reach down for it.
    landed = envelope(planted.T, LANDING * fps).T if not anatomy.on_all_fours else near
    hips = _usual_rise(rises, landed + near, (planted + 0.02 * near).max(axis=0), fps)
    # A body that lies or sits is on the floor already, wherever its feet are.
    drops = np.max([trace.leg[0, :, 2] - trace.leg[2, :, 2] for trace in traces], axis=0)
    upright = blurred(ramp(drops / anatomy.leg_length, 0.15, 0.5), DIP_EASE * fps)
    hips = np.maximum(hips, hips * upright)
    shares = near * np.where(rises > hips, 1, landed)
    ankles, dips = [trace.leg[2].copy() for trace in traces], np.zeros(clip.frames)
    for ankle, trace, step, rise, share in zip(ankles, traces, steps, rises, shares, strict=True):
        ankle[:, 2] += hips + share * (rise - hips)
        if clip.frames >= 4 and step.planted.any():
            slips, farthest = _slips(trace, size) - ratio * step.belt, FARTHEST * clip.skeleton.size
            ankle[:, :2] += footlock.stilling(slips, GRIP * step.planted, fps, farthest)
        dips = np.maximum(dips, share * (hips - _headroom(trace.leg, ankle)))
    dips = envelope(dips, DIP_EASE * fps)
    for ankle, share in zip(ankles, near, strict=True):
        ankle[:, 2] -= (1 - share) * dips
    hips -= dips
    for trace in traces:
        trace.leg[..., 2] += hips
    return _eased_to(
        raised(clip, hips),
        [trace.leg for trace in traces],
        ankles,
        [-np.inf] * len(traces),
    )


def _settled(clip: Clip, planted: Array, heights: Array) -> Clip:
    """Mend what is left: bending a leg tilts a hoof, and smoothing rounds off a heel strike.

    `heights` (frames, feet) are the soles', and are kept up to date.
    """
    fps, close = clip.fps, CLOSE * _height(clip.skeleton)
    misses = -heights * np.where(heights < 0, 1, planted.T)
    misses *= ramp(np.maximum(misses, -misses / 2), close, 2 * close)  # too high matters less
    # Few frames need it. Each run of them is taken with enough on either side to ease over.
    frames = np.flatnonzero(widened(np.abs(misses).max(axis=1), 5 * FOOT_EASE * fps))
    if len(frames):
        part, rises = clip[frames], blurred(misses[frames], FOOT_EASE * fps / 2).T
        traces = _traces(part)
        ankles = [t.leg[2] + np.outer(r, (0, 0, 1)) for t, r in zip(traces, rises, strict=True)]
        floors = [trace.leg[2, :, 2] - trace.heights - close for trace in traces]
        part = _eased_to(part, [trace.leg for trace in traces], ankles, floors)
        clip, heights[frames] = _with_part(clip, frames, part), soles.heights(part)
    return clip


def _with_part(clip: Clip, frames: Array, part: Clip) -> Clip:
    rotations, offsets = clip.rotations.copy(), clip.offsets
    rotations[frames] = part.rotations
    if len(offsets) > 1 or not np.array_equal(offsets, part.offsets):
        offsets = np.broadcast_to(offsets, (*rotations.shape[:2], 3)).copy()
        offsets[frames] = part.offsets
    return clip.with_frames(clip.root, rotations, offsets)


def _unsunk(clip: Clip, lowest: Array) -> Clip:
    """Where the legs can do no more, the body goes up. It does not hop over a capture's spike."""
    sunk = np.maximum(-lowest, 0)
    eased = envelope(np.minimum(sunk, CLOSE * _height(clip.skeleton)), FOOT_EASE * clip.fps)
    return raised(clip, np.maximum(eased, sunk))


def on_the_floor(clip: Clip, source: Clip, ratio: float) -> Clip:
    """`clip` is `source` on another body, whose strides are `ratio` times as long."""
    anatomy, steps = clip.skeleton.anatomy, footing.of(source)
    assert anatomy
    # Animals' legs differ too much for directions alone to say where a paw is, at any height.
    near = np.ones((len(steps), clip.frames))
    if not anatomy.on_all_fours:
        clearances = np.array([step.over_footing for step in steps])
        near, down = ramp(clearances, HIGH, LOW), ramp(clearances, LOW, 0)
        clip = levelling.levelled(clip, blurred(down.T, 0.03 * clip.fps).T)
    # A foot with no ankle tilts as its leg is aimed, so it is measured and placed again.
    for _ in range(2 if any(limb.is_one_bone for limb in anatomy.feet) else 1):
        clip = _placed(clip, steps, ratio, near)
    heights, planted = soles.heights(clip), np.array([step.planted for step in steps])
    for _ in range(2 if anatomy.on_all_fours else 1):  # paws flick faster than feet
        clip = _settled(clip, planted, heights)
    return _unsunk(clip, heights.min(axis=1))
