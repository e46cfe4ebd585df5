"""Join clips end to end: match, align, blend.

The blend is that of Welsman-Dinelle's "The Animation Canvas" (3.3.1), on quaternions.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import blending, contacts, floors, footlock, matching, travel
from vrcanvas.motion.clip import Clip, concatenate
from vrcanvas.motion.stance import Stance

EXACT = 1e-3  # metres of mismatch under which a blend changes nothing
GENTLE = 50.0  # metres a second squared: the feet of an easy walk


class Blend(NamedTuple):
    """Settings for the cross-fade from one clip into the next."""

    seconds: float = 0.3
    shape: tuple[float, ...] = ()  # the incoming clip's share at even steps; empty for the cosine
    always: bool = False  # blend even where one clip carries straight on from the other
    spare: tuple[float, float] = (math.inf, math.inf)  # seconds that each clip can afford to lose

    def shares(self, count: int) -> Array:
        if not self.shape:
            return blending.cosine_shares(count)
        steps = np.linspace(0, 1, len(self.shape))
        return np.interp(np.arange(1, count + 1) / (count + 1), steps, self.shape)


class Entry(NamedTuple):
    """Where a part takes over, half-way through its blend, in seconds."""

    at: float  # in the result
    in_part: float


@dataclass(frozen=True)
class Splice:
    """A clip joined from several parts, and where each part takes over."""

    clip: Clip
    entries: tuple[Entry, ...]


class Transition(NamedTuple):
    """`onward` is the incoming clip from `enter`, and replaces the outgoing one from `leave`."""

    leave: int
    enter: int
    length: int  # of the blend, in frames
    onward: Clip


def splice(parts: list[Clip], blend: float | Sequence[Blend] = 0.3) -> Splice:
    """The parts as one clip, on the first's skeleton and at its rate.

    Cycles on the spot travel, once they are joined to anything.
    """
    parts = [travel.with_travel(part) for part in parts] if len(parts) > 1 else parts
    blends = blend if isinstance(blend, Sequence) else [Blend(blend)] * (len(parts) - 1)
    skipped = false_start(parts[0]) if len(parts) > 1 else 0
    opening = replace(parts[0][skipped:], floor=parts[0].floor) if skipped else parts[0]
    joined = _chain([opening, *parts[1:]], blends, closed=False)[0]
    return replace(joined, entries=(Entry(0.0, skipped / opening.fps), *joined.entries[1:]))


def repeated(clip: Clip, laps: int) -> Clip:
    """One after another. A cycle on the spot stays there."""
    return _chain([clip] * laps, [Blend()] * (laps - 1), closed=False)[0].clip


def looped(clip: Clip, blend: Blend) -> Splice:
    """As a `cycle` of one part, but a motion on the spot stays there."""
    joined = cycle([clip], [blend])
    if travel.pace(clip) is None:
        return joined
    root = joined.clip.root
    gone = np.outer(np.linspace(0, 1, len(root)), (root[-1] - root[0]) * (1, 1, 0))
    root = root - gone
    root[:, :2] += (clip.root.mean(axis=0) - root.mean(axis=0))[:2]
    return replace(joined, clip=replace(joined.clip, root=root))


def false_start(clip: Clip) -> int:
    """How many frames a capture has before it locks on: a few, and then a leap."""
    if clip.frames < 20 or clip.skeleton.anatomy is None:
        return 0
    steps = np.linalg.norm(np.diff(clip[:16].points(), axis=0), axis=2).max(axis=1)
    leaps = np.flatnonzero(steps[:5] > max(6 * np.median(steps), 0.1 * clip.skeleton.size))
    return int(leaps[-1]) + 1 if len(leaps) else 0


def cycle(parts: list[Clip], blends: Sequence[Blend]) -> Splice:
    """The parts and their way back to the first, as a clip that ends in the pose it begins in.

    It has an entry for the first part at each end.
    """
    if len(parts) == 1 and parts[0].frames < 4:
        return splice(parts)
    parts = [travel.with_travel(part) for part in parts]
    joined, last = _chain([*parts, parts[0]], blends, closed=True)
    start = min(last.enter + last.length, parts[0].frames - 1)
    stop = joined.clip.frames - parts[0].frames + start + 1
    cut = start / joined.clip.fps
    entries = [Entry(0.0, cut), *(Entry(at - cut, in_part) for at, in_part in joined.entries[1:])]
    name, clip = " + ".join(part.name for part in parts), joined.clip[start : max(stop, start + 1)]
    return Splice(replace(clip, name=name, loops=True), tuple(entries))


def _chain(parts: list[Clip], blends: Sequence[Blend], closed: bool) -> tuple[Splice, Transition]:
    result, floor = parts[0][:], floors.level(parts[0])
    is_captured = result.skeleton.model is None  # so its floor may drift
    entries, step = [Entry(0.0, 0.0)], Transition(0, 0, 0, result)
    free = halves(result)[1] if closed else result.frames  # frames that are in no other blend
    for number, (part, blend) in enumerate(zip(parts[1:], blends, strict=True), start=2):
        part = floors.conformed(part, parts[0]).carried(Stance(), floor)
        usable = part.frames if number == len(parts) and not closed else halves(part)[0]
        step = transition(result, part, blend, free, usable, level=is_captured and not closed)
        result = concatenate([result[: step.leave], step.onward])
        free, middle = max(step.onward.frames - step.length, 1), step.length / 2
        entries.append(
            Entry((step.leave + middle) / result.fps, (step.enter + middle) / result.fps)
        )
    named = replace(result, name=" + ".join(part.name for part in parts))
    return Splice(named, tuple(entries)), step


def halves(clip: Clip) -> tuple[int, int]:
    """How many frames the join before it may use, and how many the one after."""
    return clip.frames // 2, max((clip.frames - 1) // 2, 1)


def transition(
    outgoing: Clip, incoming: Clip, blend: Blend, free: int, usable: int, level: bool = False
) -> Transition:
    """Only the last `free` frames of one clip and the first `usable` of the other are touched.

    With `level`, the floors of what is kept of each are matched. Round a cycle that would climb.
    """
    length, kept = min(round(blend.seconds * outgoing.fps), free, usable), outgoing.frames - free
    around = round(2 * matching.SEARCH * outgoing.fps) + length
    bearable = 1.1 * max(jolt(outgoing[-around:]), jolt(incoming[:around]), GENTLE)
    margin, shares = max(round(0.1 * outgoing.fps), 2), blend.shares(length)

    if not blend.always and matching.continues(outgoing, incoming):
        rise = outgoing.root[-1, 2] - incoming.root[0, 2]
        onward = incoming.standing_at(outgoing.stance(-1), 0, rise)
        if jolt(concatenate([outgoing[-margin:-1], onward[:margin]])) <= bearable:
            return Transition(outgoing.frames - 1, 0, 0, onward)

    tried = []  # the best match is taken unless its blend jolts more than the clips themselves
    for match in matching.matches(outgoing[kept:], incoming, length, max(usable, 1), blend.spare):
        leave = kept + match.leave
        arriving = incoming[match.enter :][: length + margin].moved(match.heading, match.shift)
        joined = cross_fade(outgoing[leave : leave + length], arriving, shares)
        tried.append((jolt(concatenate([outgoing[max(leave - margin, 0) : leave], joined])), match))
        if tried[-1][0] <= bearable or length == 0:
            break
    match = min(tried, key=lambda entry: entry[0])[1]
    leave, arriving = kept + match.leave, incoming[match.enter :].moved(match.heading, match.shift)
    if level:
        rise = matching.floor(outgoing[: leave + max(length, 1)]) - matching.floor(arriving)
        arriving = arriving.carried(Stance(), rise)
    onward = cross_fade(outgoing[leave : leave + length], arriving, shares)
    if match.mismatch > EXACT:
        onward = _with_feet_locked(outgoing[:leave], onward, length)
    return Transition(leave, match.enter, length, onward)


def _with_feet_locked(before: Clip, onward: Clip, length: int) -> Clip:
    """Only the blend changes. A second of each side shows where the floor is."""
    lead, seen = before[-round(before.fps) - 1 :], length + round(onward.fps)
    around = concatenate([lead, onward[:seen]])
    frames = np.arange(around.frames) - lead.frames
    held = footlock.locked(around, (frames > 0) & (frames < length))
    return concatenate([held[lead.frames :], onward[seen:]])


def jolt(clip: Clip) -> float:
    """The largest acceleration of any joint, over steps of a thirtieth of a second."""
    step, joints = max(round(clip.fps / 30), 1), clip.world_positions()
    if clip.frames <= 2 * step:
        return 0.0
    change = joints[2 * step :] - 2 * joints[step:-step] + joints[: -2 * step]
    return float(np.linalg.norm(change, axis=2).max() * (clip.fps / step) ** 2)


def cross_fade(a: Clip, incoming: Clip, shares: Array) -> Clip:
    """`incoming`, which is already aligned, with its first frames blended from those of `a`."""
    length = len(shares)
    if length == 0:
        return incoming
    b = incoming[:length]
    rotations = np.empty_like(a.rotations)
    blending.blend_rotations(a.rotations, b.rotations, shares, rotations)
    offsets = a.offsets
    if not np.array_equal(a.offsets, b.offsets):
        offsets = a.offsets + shares[:, None, None] * (b.offsets - a.offsets)
    root, morphs = (
        x + shares[:, None] * (y - x) for x, y in ((a.root, b.root), (a.morphs, b.morphs))
    )
    mixed = a.with_frames(root, rotations, offsets, morphs)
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
    return concatenate([mixed, rest])
