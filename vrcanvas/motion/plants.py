"""When each foot is down, as bars that a user can correct, and the motion that keeps to them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import contacts, footfalls, footlock, ik, quaternions, soles, travel
from vrcanvas.motion.clip import Clip, concatenate
from vrcanvas.motion.stance import Stance

# Lengths are shares of a leg's length, speeds are those a second, and times are seconds.
DOWN = 0.05  # above the lowest that a foot gets
ALOFT = 0.45  # a foot that never comes lower than this is never down
# A ball's speed, and the share of the hips' that it may add: for a foot to be down at all, and at
# the two ends of its bar.
SLIPPING, STILL = (0.5, 0.5), (0.3, 0.2)
FLICKER, SHUFFLE = 0.15, 0.12  # a foot that is up for less long stayed down, if it moved less far
BRIEFEST, LEAST_CARRIED = 0.1, 0.15  # a bar lasts this long, or else the hips go this far in it
EASE, RETURN = 0.04, 0.1  # the shortest time in which a correction changes, and in which it fades
TOUCHING = 0.002  # a sole this near is on the floor: to move it would only bend a straight knee
LONGEST = 0.98  # that a leg is stretched to, unless it was longer already
BENT, STRAIGHT = 0.94, 0.995  # from a leg whose knee cannot pop, to one whose knee would
LED = 0.3  # radians of bend that show which way a knee goes
DEEPEST, SINKING = 0.2, 0.06  # the most that hips are lowered, and the time over which they are


class FootBar(NamedTuple):
    """A time for which one foot is on the floor."""

    foot: int  # among its anatomy's `feet`
    first: float  # seconds
    last: float


def _runs(is_on: Array) -> list[tuple[int, int]]:
    """The start and stop of each stretch of frames that is on."""
    edges = np.flatnonzero(np.diff(is_on, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _velocities(track: Array, fps: float, width: float) -> Array:
    """Over the floor, as complex numbers, averaged over `width` seconds."""
    return contacts.smooth(np.gradient(track[:, 0] + 1j * track[:, 1]), width * fps) * fps


def balls_of(clip: Clip) -> Array:
    """The point on which each foot rolls, (feet, frames, 3). It must have an anatomy.

    A paw, a hoof or a foot that hangs loose has no joint there, so the front of its sole is taken.
    """
    anatomy = clip.skeleton.anatomy
    assert anatomy
    if anatomy.on_all_fours or any(foot in anatomy.followers for foot in anatomy.feet):
        return footfalls.tracks_of(clip)[:, :-1, 1].swapaxes(0, 1)
    return np.array([clip.points_on_line((foot.ball,))[0] for foot in anatomy.feet])


def _steps(ball: Array, is_low: Array, hips: Array, fps: float) -> list[tuple[int, int]]:
    """The first and last frame of each time that a ball (frames, 3), measured in legs, is down.

    `hips` are the body's velocities.
    """
    velocities, pace = _velocities(ball, fps, 0.012), np.abs(hips)
    # A low foot that goes against the body's way is slipping, however fast: it is taking no step.
    is_slipping = (pace > STILL[0]) & (
        (velocities * hips.conj()).real < -0.7 * pace * abs(velocities)
    )
    speeds = np.where(is_slipping, 0, np.abs(velocities))
    is_down = is_low & (speeds < SLIPPING[0] + SLIPPING[1] * pace)
    for start, stop in _runs(~is_down):
        if start > 0 and stop < len(ball) and stop - start < FLICKER * fps:
            moved = np.ptp(ball[start - 1 : stop + 1], axis=0).max()
            is_down[start:stop] = moved < SHUFFLE or is_low[start:stop].all()
    is_still, steps = speeds < STILL[0] + STILL[1] * pace, []
    for start, stop in _runs(is_down):
        first, last = start, stop - 1
        still = (start + np.flatnonzero(is_still[start:stop])).tolist()
        is_cut_short = start == 0 or stop == len(ball)
        if still and (is_cut_short or still[-1] - still[0] >= (last - first) / 2):
            first, last = still[0], still[-1]
        seconds = (last - first) / fps
        if (
            seconds >= BRIEFEST
            or seconds * pace[first] >= LEAST_CARRIED
            or (still and is_cut_short)
        ):
            steps.append((first, last))
    return steps


def _with_neighbours(tracks: Array, move: Stance) -> Array:
    """Tracks (…, frames, 3), between the laps before and after if `move` takes first to last."""
    spots, shift, turn = (
        tracks[..., 0] + 1j * tracks[..., 1],
        complex(*move[:2]),
        np.exp(1j * move.heading),
    )
    after, heights = shift + turn * spots, tracks[..., 2]
    if (
        np.hypot(np.abs(after[..., 0] - spots[..., -1]), heights[..., 0] - heights[..., -1]).max()
        > 1e-3
    ):
        return tracks
    spots = np.concatenate([(spots[..., :-1] - shift) / turn, spots, after[..., 1:]], axis=-1)
    heights = np.concatenate([heights[..., :-1], heights, heights[..., 1:]], axis=-1)
    return np.stack([spots.real, spots.imag, heights], axis=-1)


def _move(lap: Clip) -> Stance:
    return lap.stance(-1).then(lap.stance(0).inverse())


def bars_of(clip: Clip) -> tuple[FootBar, ...]:
    """By foot, and then by time. A cycle on the spot is taken to be on a treadmill."""
    anatomy = clip.skeleton.anatomy
    if anatomy is None:
        return ()
    if clip.frames == 1:
        return tuple(bar._replace(last=0.0) for bar in bars_of(clip[np.zeros(2, int)]))
    clip = replace(clip, root=clip.root + travel.course(clip))
    joints = [anatomy.pelvis, *(foot.end for foot in anatomy.feet)]
    tracks = np.concatenate([*(clip.points_on_line((joint,)) for joint in joints), balls_of(clip)])
    tracks = _with_neighbours(tracks, _move(clip)) / anatomy.leg_length
    margin, hips = (tracks.shape[1] - clip.frames) // 2, _velocities(tracks[0], clip.fps, 0.05)
    ankles, balls = np.split(tracks[1:], 2)
    is_low = np.zeros(balls.shape[:2], bool)
    for heights in (ankles[..., 2], balls[..., 2]):
        # One of a pair may be held up throughout, and then its own lowest is not the floor.
        lowest = np.percentile(heights, 5, axis=1).reshape(-1, 2)
        lowest = np.minimum(lowest, lowest[:, ::-1] + DOWN).reshape(-1, 1)
        is_low |= (heights < lowest + DOWN) & (lowest < ALOFT)
    bars = []
    for foot, ball in enumerate(balls):
        for first, last in _steps(ball, is_low[foot], hips, clip.fps):
            first, last = max(first - margin, 0), min(last - margin, clip.frames - 1)
            if last > first:
                bars.append(FootBar(foot, first / clip.fps, last / clip.fps))
    return tuple(bars)


def edited_as_lap(lap: Clip, edit: Callable[[Clip], Clip]) -> Clip:
    """A lap is edited as the middle one of three, so that it still ends as it begins."""
    move, count = _move(lap), lap.frames - 1
    laps = concatenate([lap.carried(move.inverse())[:-1], lap[:-1], lap.carried(move)])
    middle = edit(laps)[count : 2 * count]
    closed = concatenate([middle, middle[:1].carried(move)])
    return replace(lap, root=closed.root, rotations=closed.rotations, offsets=closed.offsets)


def _spread(shifts: Array, is_held: Array, fps: float) -> Array:
    """Shifts (frames, 3) as they are where they are held, fading smoothly in between."""
    from scipy.linalg import solveh_banded  # on demand: it takes a fifth of a second

    # Least squares of the shift's size, speed and acceleration, as in `footlock.stilling`.
    links = np.full(len(shifts) - 1, (RETURN * fps) ** 2)
    bends = np.full(len(shifts) - 2, (RETURN * EASE * fps**2) ** 2)
    holds = is_held * 1e6 * (1 + bends[0])
    bands = np.zeros((3, len(shifts)))
    bands[0] = 1 + holds + np.convolve(links, (1, 1)) + np.convolve(bends, (1, 4, 1))
    bands[1, :-1], bands[2, :-2] = -links - np.convolve(bends, (2, 2)), bends
    return solveh_banded(bands, holds[:, None] * shifts, lower=True, check_finite=False)


def _envelope(values: Array, width: float) -> Array:
    """A smooth line that lies over nearly all of some values."""
    reach = math.ceil(2 * width)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(values, reach, "edge"), 2 * reach + 1)
    return contacts.smooth(windows.max(axis=1), width)


def _headroom(leg: Array, targets: Array) -> Array:
    """How far a hip may rise before its leg (3, frames, 3) is too short for these targets."""
    thigh, shin, span = (
        np.linalg.norm(leg[a] - leg[b], axis=1) for a, b in ((0, 1), (1, 2), (0, 2))
    )
    longest, way = np.maximum(span, LONGEST * (thigh + shin)), leg[0] - targets
    return np.sqrt(np.maximum(longest**2 - way[:, 0] ** 2 - way[:, 1] ** 2, 0)) - way[:, 2]


def _without_pops(leg: Array, targets: Array, fps: float) -> Array:
    """Smoothing a knee's angle takes its foot off the target, so a bent one is left alone."""
    length = np.linalg.norm(np.diff(leg, axis=0), axis=2).sum(axis=0)
    stretch = np.linalg.norm(targets - leg[0], axis=1) / length
    shares = contacts.smooth(np.interp(stretch, (BENT, STRAIGHT), (0, 1)), 0.02 * fps)
    return targets + shares[:, None] * (footlock.without_pops(leg, targets, fps) - targets)


def _with_knee_led(clip: Clip, goal: ik.Goal, leg: Array) -> tuple[Clip, ik.Goal]:
    """IK bends a straight foreleg as an elbow, so one that bends as a knee is given a start."""
    anatomy, limb = clip.skeleton.anatomy, goal.limb
    if anatomy is None or limb not in anatomy.arms or limb.is_one_bone:
        return clip, goal
    left, right = (clip.points_on_line((arm.upper,))[0] for arm in anatomy.arms)
    across, (upper, lower) = quaternions.unit(left - right), np.diff(leg, axis=0)
    bends = np.arctan2((np.cross(upper, lower) * across).sum(axis=1), (upper * lower).sum(axis=1))
    if bends.mean() <= 0:
        return clip, goal
    start = quaternions.about(across, np.maximum(LED - bends, 0))
    clip = ik.bend(clip, (limb.middle,), limb.end, leg[1] + quaternions.rotate(start, lower))
    if limb.end >= len(clip.skeleton.names):
        return clip, goal
    turns = quaternions.IDENTITY if goal.turns is None else goal.turns
    return clip, goal._replace(turns=quaternions.multiply(turns, quaternions.inverse(start)))


def with_feet_at(clip: Clip, goals: Sequence[ik.Goal], firmness: Sequence[Array]) -> Clip:
    """Ankles on their targets, with no pop of a knee. It must have an anatomy.

    The hips are lowered to let a foot reach, as far as its `firmness` (frames,) is 1.
    """
    assert clip.skeleton.anatomy
    legs = [ik.joints_of(clip, goal.limb) for goal in goals]
    rooms = np.array([_headroom(leg, goal.targets) for leg, goal in zip(legs, goals, strict=True)])
    deepest = DEEPEST * clip.skeleton.anatomy.leg_length
    drop = _envelope((np.clip(-rooms, 0, deepest) * firmness).max(axis=0), SINKING * clip.fps)
    if all(goal.limb.is_one_bone for goal in goals):
        # A leg with no knee cannot be shortened either, so the hips ride over the longest.
        drop = contacts.smooth(np.clip(-rooms.max(axis=0), -deepest, deepest), EASE * clip.fps)
    sunk, eased = np.outer(drop, (0, 0, 1)), []
    for leg, goal, room in zip(legs, goals, rooms, strict=True):
        if goal.limb.is_one_bone:  # it keeps its place over the floor, at whatever height
            targets = goal.targets - np.outer(room + drop, (0, 0, 1))
        else:
            targets = _without_pops(leg - sunk, goal.targets, clip.fps)
        clip, goal = _with_knee_led(clip, goal, leg)
        eased.append(goal._replace(targets=targets))
    return ik.reach_all(replace(clip, root=clip.root - sunk), eased)


def _held(clip: Clip, is_down: Array, may_stand: bool) -> Clip:
    """`is_down` is (feet, frames). Unless it `may_stand`, a foot that never lifts still goes."""
    anatomy = clip.skeleton.anatomy
    assert anatomy
    goals, firmness, touching = [], [], TOUCHING * anatomy.leg_length
    if (
        is_down.any()
    ):  # a body that hovers or sinks as a whole is moved as a whole, not by its knees
        most = DEEPEST * anatomy.leg_length
        hover = np.median(soles.heights(clip).min(axis=1)[is_down.any(axis=0)])
        clip = replace(clip, root=clip.root - (0, 0, np.clip(hover, -most, most)))
    feet = (anatomy.feet, soles.of(clip.skeleton), balls_of(clip), is_down)
    for limb, sole, track, is_held in zip(*feet, strict=True):
        trace, shifts = sole.trace(clip), np.zeros((clip.frames, 3))
        for start, stop in _runs(is_held):
            if may_stand or stop - start < clip.frames:
                ball = track[start:stop, :2]
                shifts[start:stop, :2] = np.median(ball, axis=0) - ball
        shifts[:, 2] = np.clip(trace.heights, -touching, touching) - trace.heights
        shifts = _spread(shifts, is_held, clip.fps)
        # A foot that was let down is not taken through the floor as it leaves.
        shifts[:, 2] = np.maximum(shifts[:, 2], -np.maximum(trace.heights, 0))
        goals.append(ik.Goal(limb, trace.leg[2] + shifts, hinged=True))
        firmness.append(np.minimum(2 * contacts.smooth(is_held * 1.0, EASE * clip.fps), 1))
    return with_feet_at(clip, goals, firmness)


def planted(clip: Clip, bars: Sequence[FootBar], loops: bool) -> Clip:
    """In each bar, that foot's sole is on the floor and its ball is still.

    If it `loops`, it must end in its first pose, and still does. A cycle on the spot stays there.
    """
    anatomy = clip.skeleton.anatomy
    if anatomy is None or clip.frames < 3 or not bars:
        return clip
    is_down = np.zeros((len(anatomy.feet), clip.frames), bool)
    for foot, first, last in bars:
        if 0 <= foot < len(is_down):  # bars may have been drawn for a body with more feet
            is_down[foot, max(round(first * clip.fps), 0) : max(round(last * clip.fps) + 1, 0)] = 1
    belt = travel.course(clip)
    moving = replace(clip, root=clip.root + belt)
    if loops:
        is_down[:, 0] |= is_down[:, -1]
        thrice = is_down[:, np.arange(3 * clip.frames - 2) % (clip.frames - 1)]
        ends = moving[np.array([0, -1])].points()
        stays = bool(np.abs(ends[1] - ends[0]).max() < 1e-3)
        held = edited_as_lap(moving, lambda laps: _held(laps, thrice, stays))
    else:
        held = _held(moving, is_down, True)
    return replace(clip, root=held.root - belt, rotations=held.rotations, offsets=held.offsets)
