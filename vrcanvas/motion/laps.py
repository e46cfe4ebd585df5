"""Motions made fit to repeat.

A *lap* ends in the pose that it begins in, and is repeated by putting its first stance on its last.
Inside this module, places on the floor are complex numbers.
"""

import math
from dataclasses import replace

import numpy as np

from vrcanvas.errors import UserError
from vrcanvas.kernels import Array
from vrcanvas.motion import (
    blending,
    contacts,
    footlock,
    matching,
    plants,
    quaternions,
    splice,
    travel,
)
from vrcanvas.motion.clip import Clip, concatenate
from vrcanvas.motion.stance import Stance

# Lengths are shares of the character's height, speeds are those a second, and times are seconds.
STAYING = 0.25  # a lap that gets no farther is meant to stay where it is
SLOWEST = 0.08  # of a motion that travels
STRAIGHT = math.radians(15)  # a lap that turns less is meant not to
GLANCE = math.radians(70)  # likewise, for one that stays where it is
DRIFTING, VEERING = 0.02, math.radians(8)  # a long lap may add up to more, at these rates
RETURN = 0.3  # in which a motion goes from its last pose back to its first
ASKEW = math.radians(30)  # a walk that goes farther from the way it faces is not a forward one
CLOSE = 0.004  # between a first pose and a last, which an animator meant to be the same
DRAGGING = 0.05  # more slide than this is too much to add to a motion's own
KEPT = 0.85  # the share of a gesture that its lap must keep
POP = 1.3  # times a motion's own largest acceleration
SEAM = 0.02  # over which the two ends of a lap are smoothed into each other
SHORTEST_STRIDE, LONGEST_STRIDE = 0.25, 2.6
SHORTEST_WAY = 0.15  # that a stride goes
UNLIKE = (
    0.6  # the most that a stride's end differs from its start, as a share of what it does between
)
SEARCH_RATE, MOST_SEARCHED = 60.0, 1800  # samples a second, and in all
LOOK_AHEAD = 0.08  # poses are compared by where they are, and how far they go in this time


def _spots(points: Array) -> Array:
    return points[..., 0] + 1j * points[..., 1]


def _hips(clip: Clip) -> tuple[Array, Array]:
    """Where they are over the floor in each frame, and their heading, which never wraps."""
    if (anatomy := clip.skeleton.anatomy) is None:
        headings = [clip.skeleton.heading(rotations) for rotations in clip.rotations]
        return _spots(clip.root), np.unwrap(headings)
    left, right = (
        _spots(clip.points_on_line((anatomy.long_bones[leg][0],))[0]) for leg in anatomy.legs
    )
    return (left + right) / 2, np.unwrap(np.angle(left - right))


def _with_root(clip: Clip, spots: Array, turns: Array) -> Clip:
    """With its root at other places over the floor, and turned by some radians in each frame."""
    rotations = clip.rotations.copy()
    rotations[:, 0] = quaternions.multiply(quaternions.about(quaternions.Z, turns), rotations[:, 0])
    root = np.column_stack([spots.real, spots.imag, clip.root[:, 2]])
    return replace(clip, root=root, rotations=rotations)


def _rooted(clip: Clip) -> Clip:
    """The same motion, with a root that goes with the hips if it had been left behind."""
    if clip.skeleton.anatomy is None or clip.skeleton.anatomy.pelvis == 0:
        return clip
    spots, headings = _hips(clip)
    facings = np.unwrap([clip.skeleton.heading(rotations) for rotations in clip.rotations])
    away, askew = spots - _spots(clip.root), headings - facings
    strays = np.abs(away - away[0]).max() > STAYING * clip.skeleton.size
    if not strays and abs(askew[-1] - askew[0]) < GLANCE:
        return clip
    moved = _with_root(clip, spots, askew)
    children, unturn = clip.skeleton.parents == 0, quaternions.inverse(moved.rotations[:, :1])
    offsets = np.broadcast_to(clip.offsets, (*clip.rotations.shape[:2], 3)).copy()
    places = quaternions.rotate(clip.rotations[:, :1], offsets[:, children])
    offsets[:, children] = quaternions.rotate(unturn, places + (clip.root - moved.root)[:, None])
    rotations = moved.rotations.copy()
    rotations[:, children] = quaternions.multiply(
        unturn, clip.rotations[:, :1], clip.rotations[:, children]
    )
    return replace(moved, rotations=rotations, offsets=offsets)


def _turn(clip: Clip) -> float:
    return math.remainder(clip.stance(-1).heading - clip.stance(0).heading, math.tau)


def _steered(clip: Clip, turn: float) -> Clip:
    """Its way over the floor is bent evenly, so that it ends turned by this much more."""
    turns, spots = np.linspace(0, turn, clip.frames), _spots(clip.root)
    steps = np.diff(spots) * np.exp(0.5j * (turns[1:] + turns[:-1]))
    return _with_root(clip, spots[0] + np.concatenate([[0], steps.cumsum()]), turns)


def _periodic(values: Array, seam: float) -> Array:
    """The gap between first and last is shared among all, and the kink there is smoothed away."""
    if len(values) == 1 or not values.size:
        return values
    count, upright = len(values) - 1, (-1,) + (1,) * (values.ndim - 1)
    values = values - np.linspace(0, 1, count + 1).reshape(upright) * (values[-1] - values[0])
    if reach := min(math.ceil(3 * seam), (count - 1) // 2):
        around = np.arange(-2 * reach, 2 * reach + 1)
        smoothed = contacts.smooth(values[around % count], seam)[reach:-reach]
        near = around[reach:-reach]
        shares = np.cos(np.pi / 2 * near / (reach + 1)).reshape(upright) ** 2
        values[near % count] += shares * (smoothed - values[near % count])
    values[-1] = values[0]
    return values


def _closed(clip: Clip, seam: float = 0.0) -> Clip:
    """One whose ends are much alike, made to end just as it begins, and as far round as it did."""
    turn, seam = _turn(clip), max(seam * clip.fps, 0.8) if seam else 0.0
    clip = _steered(clip, -turn)
    rotations = clip.rotations.copy()
    flips = np.where((rotations[1:] * rotations[:-1]).sum(axis=2, keepdims=True) < 0, -1, 1)
    rotations[1:] *= flips.cumprod(axis=0)
    # A joint that spins right round ends with the other sign, and is left as it is.
    returns = (rotations[0] * rotations[-1]).sum(axis=1) > 0
    rotations[:, returns] = quaternions.unit(_periodic(rotations[:, returns], seam))
    rotations[-1] = rotations[0]
    gone = np.outer(np.linspace(0, 1, clip.frames), (clip.root[-1] - clip.root[0]) * (1, 1, 0))
    root, offsets = _periodic(clip.root - gone, seam) + gone, _periodic(clip.offsets, seam)
    closed = clip.with_frames(root, rotations, offsets, _periodic(clip.morphs, seam))
    return replace(_steered(closed, turn), loops=True)


def _gap(clip: Clip) -> float:
    """The farthest that any point of its last pose is from its first, as a share of its height."""
    first, last = clip[:1], clip[-1:].standing_at(clip.stance(0))
    return float(np.abs(last.points() - first.points()).max() / max(clip.skeleton.size, 1e-6))


def _pops(lap: Clip, onward: Stance) -> bool:
    """Whether its first frames, put at a stance after its last, jolt more than it does itself."""
    margin = 2 * max(round(lap.fps / 30), 1) + 1
    seam = concatenate([lap[-margin - 1 : -1], lap[:margin].standing_at(onward)])
    return splice.jolt(seam) > POP * splice.jolt(lap) + 1 and lap.frames > 2 * margin


def _whole(clip: Clip) -> Clip | None:
    """As a lap with its own timing and start, if it is a whole cycle already."""
    gap, step = _gap(clip), (_gap(clip[:2]) + _gap(clip[-2:])) / 2
    if gap < max(CLOSE, 0.5 * step):
        lap = clip if gap < 1e-5 else _closed(clip)
        return _closed(lap, SEAM) if _pops(lap, lap.stance(-1)) else lap
    if gap < travel.WHOLE * step:  # many files leave the last frame out
        onward = clip.stance(-1).then(clip.stance(-2).inverse().then(clip.stance(-1)))
        lap = concatenate([clip, clip[:1].standing_at(onward)])
        if not _pops(lap, onward):
            return lap
    return _closed(clip, SEAM) if clip.loops and gap < 10 * CLOSE else None


def _turn_made(clip: Clip) -> float:
    """From the way that its hips face about its start to the way about its end."""
    headings, count = _hips(clip)[1], max(min(round(0.3 * clip.fps), clip.frames // 8), 1)
    return math.remainder(headings[-count:].mean() - headings[:count].mean(), math.tau)


def _stays(clip: Clip) -> bool:
    """Whether it ends so near to where it began that it is not meant to travel."""
    spots, seconds = _hips(clip[np.array([0, -1])])[0], clip.duration
    near = max(min(STAYING, SLOWEST * seconds), DRIFTING * seconds)
    return bool(abs(spots[1] - spots[0]) < near * clip.skeleton.size)


def _settled(lap: Clip, meant: float, stays: bool = False) -> Clip:
    """Without the drift or the turn that would add up, lap after lap, where none was `meant`.

    If it is not known that it `stays` where it is, that is judged by how far it gets.
    """
    turn, size = _turn(lap), lap.skeleton.size
    stays = stays or _stays(lap)
    if min(abs(turn), abs(meant)) > (max(GLANCE, VEERING * lap.duration) if stays else STRAIGHT):
        return lap
    settled = _steered(lap, -turn)
    gone = (settled.root[-1] - settled.root[0]) * (1, 1, 0)
    if stays:
        drift = np.outer(np.linspace(0, 1, lap.frames), gone)
        settled = replace(settled, root=settled.root - drift)
    if np.abs(settled.root - lap.root).max() + abs(turn) * size < CLOSE * size:
        return settled
    return plants.edited_as_lap(settled, footlock.locked)


def _travelling(clip: Clip) -> Clip:
    """Without a capture's false start, and with its travel in its root."""
    if not clip.loops and (skipped := splice.false_start(clip)):
        clip = clip[skipped:]
    return _rooted(travel.as_stride(clip, clip.fps))


def _returning(clip: Clip, to: Stance) -> Clip:
    """All of it, with its end slowed to a stop while its start, put at `to`, sets off from one."""
    count = min(max(round(RETURN * clip.fps / 2), 1), (clip.frames - 1) // 2)
    shares = np.arange(1, 2 * count) / (2 * count)
    leaving = clip.sampled(clip.frames - 1 - count * (1 - shares) ** 2)
    opening = clip.standing_at(to)
    arriving = opening.sampled(np.append(count * shares**2, count))
    joined = splice.cross_fade(leaving, arriving, blending.cosine_shares(len(shares)))
    return concatenate([clip[count : clip.frames - count], joined])


def _blended(clip: Clip) -> Clip:
    """Its end is blended into its start, where they match best unless that loses most of it.

    A blend from a stand into a walk drags the feet, so such a clip gives its best stride.
    """
    lap, meant = splice.cycle([clip], [splice.Blend()]).clip, _turn_made(clip)
    is_stride = not _stays(clip) and _steadiest(clip) is not None
    if lap.frames < 3 or (lap.duration < KEPT * clip.duration and not is_stride):
        way = math.dist(clip.stance(0)[:2], clip.stance(-1)[:2])
        stays = way < STAYING * clip.skeleton.size and abs(meant) < GLANCE
        lap = _returning(clip, clip.stance(0 if stays else -1))
        return _settled(_closed(lap), meant, stays)
    lap = _settled(_closed(lap), meant)
    if clip.skeleton.anatomy is None or abs(meant) > STRAIGHT or lap.duration > LONGEST_STRIDE:
        return lap
    slide = footlock.slide(lap)
    if slide > footlock.slide(clip) + DRAGGING * clip.skeleton.size and (
        frames := _steadiest(clip)
    ):
        stride = _settled(_closed(clip[frames], SEAM), meant)
        return stride if footlock.slide(stride) < slide else lap
    return lap


def lap_of(clip: Clip) -> Clip:
    """The clip made fit to repeat. A whole cycle keeps its timing; one on the spot travels."""
    if clip.frames < 3:
        return clip
    moving = _travelling(clip)
    whole = _whole(moving)
    lap = _blended(moving) if whole is None else _settled(whole, _turn(whole))
    return replace(lap, name=clip.name, floor=clip.floor, loops=True)


def _steadiest(clip: Clip) -> slice | None:
    """The frames of the stride that is most like itself at both ends, straight and at full pace."""
    every = max(round(clip.fps / SEARCH_RATE), 1)
    sample, rate, size = clip[::every][:MOST_SEARCHED], clip.fps / every, clip.skeleton.size
    (spots, headings), points = _hips(sample), sample.points()
    flat = (_spots(points) - spots[:, None]) * np.exp(-1j * headings)[:, None]
    poses = np.hstack([flat.real, flat.imag, points[..., 2]])
    poses *= np.tile(np.sqrt(matching.point_weights(clip)), 3)
    moves = contacts.smooth(np.gradient(poses, axis=0), SEAM * rate) * LOOK_AHEAD * rate
    poses = np.hstack([poses, moves]) / size
    squares = (poses**2).sum(axis=1)
    unlike = np.sqrt(np.maximum(squares[:, None] + squares - 2 * poses @ poses.T, 0))

    # From here on, a row is a stride's first sample and a column its length.
    lengths = np.arange(1, min(round(LONGEST_STRIDE * rate), len(poses) - 1) + 1)
    firsts = np.arange(len(poses))[:, None]
    lasts = np.minimum(firsts + lengths, len(poses) - 1)
    gaps, ways = unlike[firsts, lasts], spots[lasts] - spots[firsts]
    speeds = np.abs(ways) * rate / lengths / size
    is_fit = (firsts + lengths == lasts) & (lengths >= SHORTEST_STRIDE * rate) & (speeds > SLOWEST)
    # A stride goes far from its first pose before it comes back, which a short piece does not.
    costs = gaps / (np.maximum.accumulate(gaps, axis=1) + 1e-9)
    is_fit &= (costs < UNLIKE) & (np.abs(ways) > SHORTEST_WAY * size)
    if not is_fit.any():
        return None
    costs += 0.6 * np.abs(headings[lasts] - headings[firsts]) + 0.05 * lengths / rate
    costs += 0.5 * np.maximum(1 - speeds / np.percentile(speeds[is_fit], 60), 0)
    costs += 0.2 * np.abs(np.angle(1j * ways * np.exp(-1j * headings[firsts])))
    first, column = np.unravel_index(np.where(is_fit, costs, np.inf).argmin(), costs.shape)
    return slice(first * every, lasts[first, column] * every + 1)


def _one_stride(clip: Clip) -> Clip | None:
    """A short whole cycle is kept, unless it is only the same stride several times."""
    whole, frames = _whole(clip), _steadiest(clip)
    if whole is None or whole.duration > LONGEST_STRIDE or abs(_turn(whole)) > ASKEW:
        return _closed(clip[frames], SEAM) if frames else None
    if frames and (part := clip[frames]).duration < 0.75 * whole.duration and _gap(part) < CLOSE:
        return _closed(part)
    return whole


def stride_of(clip: Clip) -> Clip:
    """A lap of steady whole strides that goes straight, facing −Y from the origin."""
    stride = _one_stride(_travelling(clip)) if clip.frames > 3 else None
    if stride is not None:
        stride = _steered(stride, -_turn(stride))
        spots, headings = _hips(stride)
        gone = spots[-1] - spots[0]
    if stride is None or abs(gone) <= SLOWEST * clip.skeleton.size * stride.duration:
        raise UserError(
            f"{clip.name} does not travel in strides, so it cannot walk a path; "
            "choose a walk or a run"
        )
    way, facing = float(np.angle(1j * gone)), float(headings.mean())
    if clip.skeleton.anatomy is None or abs(math.remainder(facing - way, math.tau)) < ASKEW:
        facing = way
    x, y, _ = stride.stance(0)
    stride = stride.carried(Stance(x, y, facing).inverse())
    stride = plants.planted(stride, plants.bars_of(stride), loops=True)
    return replace(stride, name=clip.name, floor=clip.floor, loops=True)
