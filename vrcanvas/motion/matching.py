"""Where two clips of one skeleton look alike.

The measure is the aligned point-cloud distance of Kovar, Gleicher and Pighin's "Motion Graphs".
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import contacts
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import conform

SEARCH = 0.7  # seconds that either side may lose; the two together span a walking stride
SEARCH_SHARE = 0.35  # and the most that is of a short clip
TRIM_COST = 0.01  # metres of mismatch that one second of lost motion is worth
CLASH_COST = 0.5  # and that a foot planted in only one of the clips is worth
SWINGING = 1.0  # metres a second
LONGEST_SEARCH = 240  # frames; bounds the work at very high frame rates
CANDIDATES = 24
GOOD, FAIR = 0.07, 0.18  # mismatches, as shares of the character's height
SURVEY_FPS, SURVEY_WINDOW, MOST_PLACES = 30.0, 9, 6

Places = list[tuple[float, str]]  # shares of a clip, each with its grade


class Match(NamedTuple):
    """Where to leave one clip and enter another, and how to line the two up."""

    leave: int  # the first blended frame of the outgoing clip
    enter: int  # and of the incoming one
    heading: float
    shift: Array  # (3,)
    mismatch: float  # metres


class _Comparison(NamedTuple):
    """For each pair of windows, one from each clip. Points on the ground are complex numbers."""

    distance: Array
    turn: Array
    centre_a: Array
    centre_b: Array


def floor(clip: Clip) -> float:
    """Captures put the floor a little high or low; a clip that is mostly in the air cannot tell."""
    level = contacts.floor_level(clip) if clip.skeleton.anatomy else 0.0
    return level if abs(level) < 0.04 * clip.skeleton.size else 0.0


def point_weights(clip: Clip) -> Array:
    """Long bones count for more than fingers, and the feet most: a wrong foot slides."""
    skeleton = clip.skeleton
    points = skeleton.rest_points
    weights = np.linalg.norm(points - points[np.maximum(skeleton.point_parents, 0)], axis=1)
    weights = weights + 0.01 * weights.mean() + 1e-9
    if skeleton.anatomy:
        feet = contacts.foot_points(skeleton.anatomy)
        weights[feet] += weights.sum() / len(feet)
    return weights / weights.sum()


def _compare(first: Clip, second: Clip, window: int, floors: tuple[float, float]) -> _Comparison:
    a, b, weights = first.points(), second.points(), point_weights(second)
    rows, columns = len(a) - window + 1, len(b) - window + 1
    flat_a, flat_b = a[..., 0] + 1j * a[..., 1], b[..., 0] + 1j * b[..., 1]
    high_a, high_b = a[..., 2] - floors[0], b[..., 2] - floors[1]

    def over_windows(values: Array) -> Array:
        return np.convolve(values, np.full(window, 1 / window), mode="valid")

    def over_window_pairs(values: Array) -> Array:
        total = values[:rows, :columns].copy()
        for step in range(1, window):
            total += values[step : step + rows, step : step + columns]
        return total / window

    centre_a, centre_b = over_windows(flat_a @ weights), over_windows(flat_b @ weights)
    spread_a = over_windows((abs(flat_a) ** 2 + high_a**2) @ weights) - abs(centre_a) ** 2
    spread_b = over_windows((abs(flat_b) ** 2 + high_b**2) @ weights) - abs(centre_b) ** 2
    turn = over_window_pairs((flat_a * weights) @ flat_b.conj().T)
    turn = turn - np.outer(centre_a, centre_b.conj())
    agreement = abs(turn) + over_window_pairs((high_a * weights) @ high_b.T)
    distance = np.sqrt(np.maximum(spread_a[:, None] + spread_b - 2 * agreement, 0))
    if second.skeleton.anatomy and min(len(a), len(b)) > 1:
        # A foot that is planted in one clip and swinging in the other would be dragged along.
        feet = contacts.foot_points(second.skeleton.anatomy)
        pace_a, pace_b = (
            np.tanh(abs(np.gradient(flat[:, feet], axis=0)) * first.fps / SWINGING)
            for flat in (flat_a, flat_b)
        )
        clash = ((pace_a[:, None] - pace_b) ** 2).mean(axis=2)
        distance += CLASH_COST * over_window_pairs(clash)
    return _Comparison(distance, turn, centre_a, centre_b)


def matches(
    outgoing: Clip,
    incoming: Clip,
    length: int,
    usable: int,
    spare: tuple[float, float] = (SEARCH, SEARCH),
) -> Iterator[Match]:
    """Windows of `length` frames near the join that look alike once aligned, the best first."""
    window = max(length, 1)

    def slack(clip: Clip, available: int, seconds: float) -> int:
        most = min(min(seconds, SEARCH) * clip.fps, SEARCH_SHARE * clip.frames, LONGEST_SEARCH)
        return max(0, min(int(most), available - window))

    early, late = slack(outgoing, outgoing.frames, spare[0]), slack(incoming, usable, spare[1])
    first = outgoing.frames - window - early
    floors = (floor(outgoing), floor(incoming))
    distance, turn, centre_a, centre_b = _compare(
        outgoing[first:], incoming[: late + window], window, floors
    )
    lost = np.arange(early, -1, -1)[:, None] + np.arange(late + 1)
    cost, apart = distance + TRIM_COST * lost / outgoing.fps, round(0.06 * outgoing.fps)
    for _ in range(CANDIDATES):
        i, j = map(int, np.unravel_index(np.argmin(cost), cost.shape))
        if cost[i, j] == np.inf:
            return
        heading = float(np.angle(turn[i, j]))
        shift = centre_a[i] - np.exp(1j * heading) * centre_b[j]
        yield Match(
            first + i, j, heading, np.array([shift.real, shift.imag, 0]), float(distance[i, j])
        )
        cost[max(i - apart, 0) : i + apart + 1, max(j - apart, 0) : j + apart + 1] = np.inf


def continues(outgoing: Clip, incoming: Clip) -> bool:
    """Whether one begins in the very pose that the other ends in, as the halves of a cut do."""
    last, rise = outgoing[-1:], outgoing.root[-1, 2] - incoming.root[0, 2]
    first = incoming[:1].standing_at(last.stance(0), 0, rise)
    alike = np.abs((first.rotations * last.rotations).sum(axis=2)).min() > 1 - 1e-5
    near = np.abs(first.points() - last.points()).max() < 1e-3
    return bool(alike and near and abs(rise) < 0.04 * outgoing.skeleton.size)


def mismatch(outgoing: Clip, incoming: Clip) -> float:
    """How unlike two clips are at their best join, as a share of the character's height."""
    incoming = conform(incoming, outgoing)
    if continues(outgoing, incoming):
        return 0.0
    length = min(round(0.3 * outgoing.fps), outgoing.frames, incoming.frames)
    best = next(matches(outgoing, incoming, length, incoming.frames))
    return best.mismatch / max(outgoing.skeleton.size, 1e-6)


def grade(mismatch: float) -> str:
    return "good" if mismatch < GOOD else "fair" if mismatch < FAIR else "poor"


def good_places(clip: Clip, other: Clip) -> tuple[Places, Places]:
    """Where on `clip` the other would carry on well, and where it would arrive well.

    If no place is good, the best of the fair ones are given.
    """
    clip = clip.at_rate(SURVEY_FPS)
    other = conform(other, clip)
    window, floors = min(SURVEY_WINDOW, clip.frames, other.frames), (floor(clip), floor(other))

    def places(piece: Clip, offset: int) -> Places:
        distance = _compare(clip, piece, window, floors).distance[:, 0]
        distance /= max(clip.skeleton.size, 1e-6)
        limit = max(GOOD, min(FAIR, 1.2 * distance.min()))
        apart = max(SURVEY_WINDOW, clip.frames // 12)
        found: Places = []
        while len(found) < MOST_PLACES and distance.min() < limit:
            best = int(distance.argmin())
            found.append(((best + offset) / max(clip.frames - 1, 1), grade(distance[best])))
            distance[max(best - apart, 0) : best + apart + 1] = np.inf
        return sorted(found)

    return places(other[:window], window - 1), places(other[-window:], 0)
