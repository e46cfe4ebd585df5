"""Carry a stride along a course, at whatever pace that has, with its planted feet still.

No contacts are looked for. The distance gone in the stride always grows, even in a stand, so each
distance belongs to one moment. A foot is put where the course is at the moment when the body
passes over it. So one that is still in the stride is still in the world, and steps shrink to
nothing as the course comes to rest. Places on the floor are complex numbers.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import blending, contacts, ik, kinematics, plants, quaternions
from vrcanvas.motion.anatomy import Anatomy
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.followers import brought_along
from vrcanvas.motion.routes import eased
from vrcanvas.motion.stance import Stance

# The cadence at some speeds, both as shares of the stride's own. Its length makes up the rest.
SPEEDS, CADENCES = (0.0, 0.4, 1.0, 2.0, 20.0), (0.8, 0.75, 1.0, 1.6, 15.5)
TURN_IN_A_STRIDE, BRISKEST_TURN = 1.8, 2.4  # radians; and the most cadence that a turn asks for
WIDEST = 0.35  # of its size: how far a foot goes to the side in a stride
SIDESTEP = 1.6  # a step to the side counts as one ahead that is this many times as long
STEADYING = 0.12  # seconds over which the pace is averaged
SETTLING = 0.3  # seconds in which it leaves its standing pose, or reaches it, at a course's end
FULL_LIFT = 0.7  # the share of a stride's length from which feet are lifted as high as in that
LEAN, MOST_LEAN = 0.06, 0.2  # radians: for each m/s² towards the middle of a bend, and at most
MOST_BEND, NECK = 0.7, 0.6  # radians of an animal's spine, and the share that its neck adds


class _Cycle(NamedTuple):
    """A stride on the spot, which would go towards −Y."""

    clip: Clip
    metres: float
    balls: Array  # (frames - 1, feet): where they are over the floor


class _Pacing(NamedTuple):
    """How a course is walked. Each array has a value for every frame."""

    laps: Array  # of the stride, gone so far
    swing: Array  # how much of the stride's pose there is, against the standing one
    lift: Array  # and how much of its feet's
    at_rest: tuple[float, float]  # 1 for each end of the course at which it stands


class _Posed(NamedTuple):
    """What a foot's goal is found from."""

    ankles: Array  # (feet, frames, 3)
    balls: Array  # the same
    turns: Array  # (frames, joints, 4), in the world


class _Track(NamedTuple):
    """What a foot is carried by, in each frame."""

    spots: Array
    headings: Array


def _spots(points: Array) -> Array:
    return points[..., 0] + 1j * points[..., 1]


def _yaw(angles: Array) -> Array:
    return quaternions.about(quaternions.Z, angles)


def _on_the_spot(stride: Clip, standing: Clip) -> tuple[_Cycle, Clip]:
    """With its hips over those of `standing`, which is turned too if the stride is not forwards."""
    gone = complex(_spots(stride.root[-1] - stride.root[0]))
    steady = np.outer(np.linspace(0, 1, stride.frames), (gone.real, gone.imag, 0))
    turn = Stance(heading=-float(np.angle(1j * gone)))
    clip = replace(stride, root=stride.root - steady).carried(turn)
    anatomy, points = clip.skeleton.anatomy, clip.points()[:-1]
    if anatomy:
        facing = float(np.angle(np.exp(1j * anatomy.heading(points)).sum()))
        standing = standing.carried(Stance(heading=facing if abs(facing) > math.pi / 6 else 0.0))
    hips = [leg.upper for leg in anatomy.legs] if anatomy else [0]
    shift = _spots(standing.points()[0, hips]).mean() - _spots(points[:, hips]).mean()
    balls = _spots(plants.balls_of(clip)[:, :-1] if anatomy else np.zeros((0, 1, 3))).T + shift
    return _Cycle(clip.carried(Stance(shift.real, shift.imag)), abs(gone), balls), standing


def _passing(cycle: _Cycle) -> float:
    """The share of the stride at which its feet are most nearly under it."""
    ahead = cycle.balls.imag - cycle.balls.imag.mean(axis=0)
    return float((ahead**2).sum(axis=1).argmin() / len(ahead))


def _rest_at_start(speeds: Array, fps: float) -> float:
    """From 1 if these shares of the stride's speed begin with a stand, to 0 if on the move."""
    slow = max(0.04, 0.25 * speeds[: math.ceil(SETTLING * fps) + 1].max())
    return float(1 - eased(speeds[0] / slow - 1))


def _pacing(cycle: _Cycle, course: Array, fps: float) -> _Pacing:
    period, rates = cycle.clip.duration, np.gradient(course, axis=0) * fps
    own_speed, turning = max(cycle.metres / period, 1e-6), np.abs(rates[:, 2])
    speeds = np.hypot(rates[:, 0], rates[:, 1]) / own_speed
    # How fast feet have to go, which in a turn on the spot is not at all the body's speed.
    size = max(cycle.clip.skeleton.size, 1e-6)
    radius = np.abs(cycle.balls.mean(axis=0)).max(initial=0) + 0.08 * size
    footwork = np.hypot(speeds, SIDESTEP * turning * radius / own_speed)
    sharpest = min(TURN_IN_A_STRIDE, WIDEST * size / max(radius, 1e-6))
    turn_cadences = np.minimum(turning * period / sharpest, BRISKEST_TURN)
    cadences = np.maximum(np.interp(footwork, SPEEDS, CADENCES), turn_cadences)
    cadences = contacts.smooth(cadences, STEADYING * fps)
    laps = np.concatenate([[0], (cadences[1:] + cadences[:-1]).cumsum()]) / (2 * fps * period)

    first, last = _rest_at_start(footwork, fps), _rest_at_start(footwork[::-1], fps)
    times = np.arange(len(course)) / fps
    awake = 1 - first * (1 - eased(times / SETTLING))
    awake *= 1 - last * (1 - eased((times[-1] - times) / SETTLING))
    start = _passing(cycle) - 0.1 * first  # so that the first step has time to lift
    if last > 0.5 and laps[-1] > 1:  # and the last has time to land
        laps *= 1 + math.remainder(_passing(cycle) + 0.15 - start - laps[-1], 0.5) / laps[-1]

    lengths = contacts.smooth(speeds, STEADYING * fps) / cadences
    swing = np.interp(lengths, (0, 0.5, 1), (0, 0.65, 1))
    steps = contacts.smooth(footwork / cadences, 0.2 * period * fps)
    lift = np.sqrt(np.minimum(steps / FULL_LIFT, 1)) * eased(steps / 0.04)
    swing, lift = (contacts.smooth(share, 0.05 * fps) * awake for share in (swing, lift))
    return _Pacing(start + laps, swing, lift, (first, last))


def _mixed(still: Clip, moving: Clip, shares: Array) -> Clip:
    rotations = np.empty_like(moving.rotations)
    blending.blend_rotations(still.rotations, moving.rotations, shares, rotations)
    offsets = moving.offsets
    if not np.array_equal(still.offsets, offsets):
        offsets = still.offsets + shares[:, None, None].astype("f") * (offsets - still.offsets)
    root = still.root + shares[:, None] * (moving.root - still.root)
    morphs = still.morphs + shares[:, None] * (moving.morphs - still.morphs)
    return moving.with_frames(root, rotations, offsets, morphs)


def _world(clip: Clip) -> tuple[Array, Array]:
    """Its points, and its joints' turns."""
    skeleton = clip.skeleton
    places, turns = kinematics.world_transforms(
        skeleton.parents, clip.offsets, clip.root, clip.rotations
    )
    return kinematics.with_tips(places, turns, skeleton.tip_parents, skeleton.tip_offsets), turns


def _carried(clip: Clip, track: _Track, leans: Array | float = 0.0) -> Clip:
    """Poses at the origin, leant to their left by some radians and put on a track."""
    turns = quaternions.multiply(_yaw(track.headings), quaternions.about(quaternions.Y, leans))
    rotations = clip.rotations.copy()
    rotations[:, 0] = quaternions.multiply(turns, rotations[:, 0])
    root = quaternions.rotate(turns, clip.root)
    root[:, 0] += track.spots.real
    root[:, 1] += track.spots.imag
    return replace(clip, root=root, rotations=rotations)


def _bent(body: Clip, anatomy: Anatomy, track: _Track, swing: Array) -> tuple[Clip, _Track]:
    """An animal at the origin with its back curved as the track is, and its forefeet's track."""
    points, turns = _world(body)
    hips, chest = (
        _spots(anatomy.middle(points, pair, "upper")) for pair in (anatomy.legs, anatomy.arms)
    )
    back = float(np.abs(chest - hips).mean())
    # It bends by as much as the track turns in its own length, or in half a second if it is slow.
    rates = np.gradient(track.headings) * body.fps
    speeds = np.maximum(np.abs(np.gradient(track.spots)) * body.fps, 2 * back)
    bends = contacts.smooth(rates * back / speeds, 2 * STEADYING * body.fps)
    bends = MOST_BEND * np.tanh(bends / MOST_BEND) * swing
    rotations, count = body.rotations.copy(), len(body.skeleton.names)
    spine = [joint for joint in anatomy.spine if joint < count]
    neck = [joint for joint in anatomy.neck if joint < count and joint not in anatomy.trunk]
    for joints, share in ((spine, 1.0), (neck, NECK)):
        for joint in joints:
            up = quaternions.rotate(quaternions.inverse(turns[:, joint]), quaternions.Z)
            turn = quaternions.about(up, share * bends / len(joints))
            rotations[:, joint] = quaternions.multiply(rotations[:, joint], turn)
    bent = brought_along(replace(body, rotations=rotations), body)
    bends = bends if spine else 0 * bends
    moved = _spots(anatomy.middle(bent.points(), anatomy.arms, "upper")) - chest * np.exp(
        1j * bends
    )
    return bent, _Track(track.spots + moved * np.exp(1j * track.headings), track.headings + bends)


def _moments(passed: Array, pacing: _Pacing) -> Array:
    """The frame at which the body has gone these many laps. It may lie beyond the course's ends."""
    laps, (first, last) = pacing.laps, pacing.at_rest
    # To begin or end in a stand, a foot's first or last print is drawn in under the body. The
    # change depends on nothing but where the foot is in the stride, so a still foot stays still.
    span = min(max(passed[-1] - passed[0], 1e-6), 1.0)
    early, late = max(passed[0] - laps[0], 0), max(laps[-1] - passed[-1], 0)
    passed = (
        passed
        - first * early * (1 - eased((passed - passed[0]) / span))
        + last * late * (1 - eased((passed[-1] - passed) / span))
    )
    before = np.minimum(passed - laps[0], 0) / (laps[1] - laps[0]) * (1 - first)
    after = np.maximum(passed - laps[-1], 0) / (laps[-1] - laps[-2]) * (1 - last)
    return np.interp(passed, laps, np.arange(len(laps))) + before + after


def _at(track: _Track, frames: Array) -> _Track:
    """Beyond its ends it goes straight on."""
    every, spots = np.arange(len(track.spots)), track.spots
    before = np.minimum(frames, 0) * (spots[1] - spots[0])
    after = np.maximum(frames - every[-1], 0) * (spots[-1] - spots[-2])
    headings = np.interp(frames, every, track.headings)
    return _Track(np.interp(frames, every, spots) + before + after, headings)


def _posed(clip: Clip, anatomy: Anatomy) -> _Posed:
    points, turns = _world(clip)
    ankles = points[:, [foot.end for foot in anatomy.feet]].swapaxes(0, 1)
    return _Posed(ankles, plants.balls_of(clip), turns)


def _goal(
    foot: int, cycle: _Cycle, pacing: _Pacing, track: _Track, poses: list[_Posed]
) -> tuple[ik.Goal, Array]:
    """A foot's goal, and how firmly it is down. `poses` are standing, striding and as carried."""
    assert cycle.clip.skeleton.anatomy
    (stood, strode, carried), limb = poses, cycle.clip.skeleton.anatomy.feet[foot]
    home, rest, ball = cycle.balls[:, foot].mean(), stood.balls[foot, 0], strode.balls[foot]
    passed = pacing.laps + (home.imag - ball[:, 1]) / max(cycle.metres, 1e-6)
    moments = _moments(passed, pacing)
    under = _at(track, moments)
    swing = np.interp(moments, np.arange(len(moments)), pacing.swing)
    aside = _spots(rest) + swing * (ball[:, 0] + 1j * home.imag - _spots(rest))
    spots = under.spots + aside * np.exp(1j * under.headings)
    heights = rest[2] + pacing.lift * (ball[:, 2] - rest[2])
    targets, turns = np.column_stack([spots.real, spots.imag, heights]), None
    to_ankle = carried.ankles[foot] - carried.balls[foot]
    if limb.end < carried.turns.shape[1]:
        level = np.repeat(stood.turns[:, [limb.end]], len(ball), axis=0)
        rolling = np.ascontiguousarray(strode.turns[:, [limb.end]])
        blending.blend_rotations(level, rolling, pacing.lift, level)
        unturn = quaternions.inverse(carried.turns[:, limb.end])
        turns = quaternions.multiply(_yaw(under.headings), level[:, 0], unturn)
        to_ankle = quaternions.rotate(turns, to_ankle)
    firmness = 1 - eased(np.abs(np.gradient(passed) / np.gradient(pacing.laps)))
    return ik.Goal(limb, targets + to_ankle, turns, hinged=True), firmness


def _ending_at_rest(clip: Clip, still: Clip, track: _Track, pacing: _Pacing) -> Clip:
    """Smoothing leaves a trace of the nearest step at an end, where it should only stand."""
    (first, last), times = pacing.at_rest, np.arange(clip.frames) / clip.fps
    if max(first, last) < 1:
        return clip
    shares = np.ones(clip.frames)
    for rest, seconds in ((first, times), (last, times[::-1])):
        if rest == 1:
            shares *= eased(2 * seconds / SETTLING)
    return _mixed(_carried(still, track), clip, shares)


def walked(stride: Clip, standing: Clip, course: Array, fps: float) -> Clip:
    """A lap from `laps.stride_of`, with a frame for each row of a course (see `routes`).

    Where the course is at rest it has the pose `standing`, one frame at the origin that faces −Y.
    A stride that goes backwards or sideways does so along the course.
    """
    if len(course) == 1:
        return walked(stride, standing, np.repeat(course, 2, axis=0), fps)[:1]
    cycle, standing = _on_the_spot(stride, standing)
    pacing, track = _pacing(cycle, course, fps), _Track(_spots(course), course[:, 2])
    striding = replace(cycle.clip.sampled(pacing.laps % 1 * (stride.frames - 1)), fps=fps)
    still = standing[np.zeros(len(course), int)]
    body, anatomy = _mixed(still, striding, pacing.swing), stride.skeleton.anatomy
    if anatomy is None:
        return _carried(body, track)
    toes = [joint for foot in anatomy.feet for joint in foot.extremity[1:]]
    toes = [joint for joint in toes if joint < len(stride.skeleton.names)]
    rotations = body.rotations.copy()  # toes bend by as much as their feet roll
    rotations[:, toes] = _mixed(still, striding, pacing.lift).rotations[:, toes]
    body = replace(body, rotations=rotations)
    if anatomy.on_all_fours:
        body, fore = _bent(body, anatomy, track, pacing.swing)
        body, tracks = _carried(body, track), [track, track, fore, fore]
    else:
        inwards = np.abs(np.gradient(track.spots)) * np.gradient(track.headings) * fps**2
        leans = np.tanh(LEAN * contacts.smooth(inwards, 2 * STEADYING * fps) / MOST_LEAN)
        body, tracks = _carried(body, track, MOST_LEAN * leans * pacing.swing), [track, track]
    poses = [_posed(clip, anatomy) for clip in (standing, striding, body)]
    feet = [_goal(foot, cycle, pacing, carrier, poses) for foot, carrier in enumerate(tracks)]
    body = plants.with_feet_at(body, [goal for goal, _ in feet], [firm for _, firm in feet])
    return _ending_at_rest(body, still, track, pacing)
