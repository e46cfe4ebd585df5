"""Join clips end to end: match, align, blend.

The blend is that of Welsman-Dinelle's "The Animation Canvas" (3.3.1), on quaternions. Frames are
matched by the aligned point-cloud distance that Kovar, Gleicher and Pighin use for motion graphs.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import blending, contacts
from vrcanvas.motion.clip import Clip, concatenate
from vrcanvas.motion.conform import conform

BLEND = 0.3  # seconds
SEARCH = 0.7  # seconds that either side may lose; the two together span a walking stride
SEARCH_SHARE = 0.35  # and the most that is of a short clip
TRIM_COST = 0.01  # metres of mismatch that one second of lost motion is worth
CLASH_COST = 0.5  # and that a foot planted in only one of the clips is worth
SWINGING = 1.0  # metres a second
GENTLE = 50.0  # metres a second squared: the feet of an easy walk
CANDIDATES = 24  # matches that are tried, if the best ones are rough when blended
LONGEST_SEARCH = 240  # frames; bounds the work at very high frame rates


class Entry(NamedTuple):
    """Where a part takes over, half-way through its blend, in seconds."""

    at: float  # in the result
    own: float  # in the part


@dataclass(frozen=True)
class Splice:
    clip: Clip
    entries: tuple[Entry, ...]


class _Match(NamedTuple):
    leave: int  # the first blended frame of the outgoing clip
    enter: int  # and of the incoming one
    heading: float
    shift: Array


def splice(parts: list[Clip], blend: float = BLEND) -> Splice:
    """The parts as one clip, on the first's skeleton and at its rate."""
    result = parts[0][:]
    entries, free = [Entry(0.0, 0.0)], result.frames  # `free` frames are in no earlier blend
    for number, part in enumerate(parts[1:], start=2):
        part = conform(part, parts[0])
        last = number == len(parts)
        usable = part.frames if last else max(part.frames // 2, 1)
        # A part in the middle keeps a frame for the next join to work on.
        length = min(round(blend * result.fps), free, usable if last else part.frames // 2)
        tail = result[result.frames - free :]
        match = _smoothest(tail, part, length, _matches(tail, part, length, usable))
        leave = result.frames - free + match.leave
        part = part[match.enter :]
        rise = _floor(result[: leave + max(length, 1)]) - _floor(part)
        part = part.moved(match.heading, np.append(match.shift, rise))
        result = _cross_fade(result, leave, part, length)
        free = part.frames - length
        middle = length / 2
        entries.append(Entry((leave + middle) / result.fps, (match.enter + middle) / result.fps))
    return Splice(replace(result, name=" + ".join(part.name for part in parts)), tuple(entries))


def _floor(clip: Clip) -> float:
    """Captures put the floor a little high or low; a clip that is mostly in the air cannot tell."""
    level = contacts.floor_level(clip) if clip.skeleton.anatomy else 0.0
    return level if abs(level) < 0.04 * clip.skeleton.size else 0.0


def _point_weights(clip: Clip) -> Array:
    """Long bones count for more than fingers, and the feet most: a wrong foot slides."""
    skeleton = clip.skeleton
    points = skeleton.rest_points
    weights = np.linalg.norm(points - points[np.maximum(skeleton.point_parents, 0)], axis=1)
    weights = weights + 0.01 * weights.mean() + 1e-9
    if skeleton.anatomy:
        feet = contacts.foot_points(skeleton.anatomy)
        weights[feet] += weights.sum() / len(feet)
    return weights / weights.sum()


def _matches(outgoing: Clip, incoming: Clip, length: int, usable: int) -> Iterator[_Match]:
    """Pairs of windows of `length` frames that look alike once aligned, the most alike first."""
    window = max(length, 1)

    def slack(clip: Clip, available: int) -> int:
        most = min(SEARCH * clip.fps, SEARCH_SHARE * clip.frames, LONGEST_SEARCH)
        return max(0, min(int(most), available - window))

    early, late = slack(outgoing, outgoing.frames), slack(incoming, usable)
    first = outgoing.frames - window - early
    a, b = outgoing[first:].points(), incoming[: late + window].points()
    weights = _point_weights(incoming)
    # Points on the ground are complex numbers, so that a turn about Z is a multiplication.
    flat_a, flat_b = a[..., 0] + 1j * a[..., 1], b[..., 0] + 1j * b[..., 1]
    high_a, high_b = a[..., 2] - _floor(outgoing), b[..., 2] - _floor(incoming)

    def over_windows(values: Array) -> Array:
        return np.convolve(values, np.full(window, 1 / window), mode="valid")

    def over_window_pairs(values: Array) -> Array:
        return np.mean([values[k : k + early + 1, k : k + late + 1] for k in range(window)], axis=0)

    centre_a, centre_b = over_windows(flat_a @ weights), over_windows(flat_b @ weights)
    spread_a = over_windows((abs(flat_a) ** 2 + high_a**2) @ weights) - abs(centre_a) ** 2
    spread_b = over_windows((abs(flat_b) ** 2 + high_b**2) @ weights) - abs(centre_b) ** 2
    turn = over_window_pairs((flat_a * weights) @ flat_b.conj().T)
    turn = turn - np.outer(centre_a, centre_b.conj())
    agreement = abs(turn) + over_window_pairs((high_a * weights) @ high_b.T)
    distance = np.sqrt(np.maximum(spread_a[:, None] + spread_b - 2 * agreement, 0))
    if incoming.skeleton.anatomy and min(len(a), len(b)) > 1:
        # A foot that is planted in one clip and swinging in the other would be dragged along.
        feet = contacts.foot_points(incoming.skeleton.anatomy)
        pace_a, pace_b = (
            np.tanh(abs(np.gradient(flat[:, feet], axis=0)) * outgoing.fps / SWINGING)
            for flat in (flat_a, flat_b)
        )
        clash = ((pace_a[:, None] - pace_b) ** 2).mean(axis=2)
        distance += CLASH_COST * over_window_pairs(clash)
    lost = np.arange(early, -1, -1)[:, None] + np.arange(late + 1)
    cost, apart = distance + TRIM_COST * lost / outgoing.fps, round(0.06 * outgoing.fps)
    for _ in range(CANDIDATES):
        i, j = map(int, np.unravel_index(np.argmin(cost), cost.shape))
        if cost[i, j] == np.inf:
            return
        heading = float(np.angle(turn[i, j]))
        shift = centre_a[i] - np.exp(1j * heading) * centre_b[j]
        yield _Match(first + i, j, heading, np.array([shift.real, shift.imag]))
        cost[max(i - apart, 0) : i + apart + 1, max(j - apart, 0) : j + apart + 1] = np.inf


def _jolt(clip: Clip) -> float:
    """The largest acceleration of any joint, over steps of a thirtieth of a second."""
    step, joints = max(round(clip.fps / 30), 1), clip.world_positions()
    if clip.frames <= 2 * step:
        return 0.0
    change = joints[2 * step :] - 2 * joints[step:-step] + joints[: -2 * step]
    return float(np.linalg.norm(change, axis=2).max() * (clip.fps / step) ** 2)


def _smoothest(outgoing: Clip, incoming: Clip, length: int, matches: Iterator[_Match]) -> _Match:
    """The first match whose blend jolts no more than the clips do, or else the least jolting."""
    around = round(2 * SEARCH * outgoing.fps) + length
    usual = max(_jolt(outgoing[-around:]), _jolt(incoming[:around]), GENTLE)
    margin, tried = max(round(0.1 * outgoing.fps), 2), []
    for match in matches:
        start = max(match.leave - margin, 0)
        arriving = incoming[match.enter : match.enter + length + margin]
        arriving = arriving.moved(match.heading, np.append(match.shift, 0.0))
        leaving = outgoing[start : match.leave + length]
        jolt = _jolt(_cross_fade(leaving, match.leave - start, arriving, length))
        if jolt <= 1.1 * usual or length == 0:
            return match
        tried.append((jolt, match))
    return min(tried, key=lambda entry: entry[0])[1]


def _cross_fade(outgoing: Clip, leave: int, incoming: Clip, length: int) -> Clip:
    """Blend from frame `leave` of one clip into the start of another, which is already aligned."""
    if length == 0:
        return concatenate([outgoing[:leave], incoming])
    a, b = outgoing[leave : leave + length], incoming[:length]
    shares = blending.cosine_shares(length)
    rotations = np.empty_like(a.rotations)
    blending.blend_rotations(a.rotations, b.rotations, shares, rotations)
    offsets = a.offsets
    if not np.array_equal(a.offsets, b.offsets):
        offsets = a.offsets + shares[:, None, None] * (b.offsets - a.offsets)
    mixed = a.with_frames(a.root + shares[:, None] * (b.root - a.root), rotations, offsets)
    rest = incoming[length:]

    anatomy = a.skeleton.anatomy
    if anatomy and length > 2:
        # Blending positions drags a planted foot across the gap between the two clips' footprints.
        # Carry the body instead, so that it moves only as much as it did in them.
        feet = contacts.foot_points(anatomy)
        from_a, from_b, actual = (clip.points()[:, feet] for clip in (a, b, mixed))
        size, between = a.skeleton.size, (shares[1:] + shares[:-1])[:, None, None] / 2
        wanted = (1 - between) * np.diff(from_a, axis=0) + between * np.diff(from_b, axis=0)
        weights = contacts.support(actual, a.fps, size)
        shift = contacts.drift(np.diff(actual, axis=0), wanted, weights, a.fps)
        mixed = replace(mixed, root=mixed.root + shift)
        rest = replace(rest, root=rest.root + shift[-1])
    return concatenate([outgoing[:leave], mixed, rest])
