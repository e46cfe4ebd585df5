"""Jobs that turn curves, with their keys and layers, into what a performer plays."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from vrcanvas.engine.act import Act, prepare
from vrcanvas.engine.choice import Span
from vrcanvas.instruments.canvas.selection import frame_at
from vrcanvas.motion import layering, matching, splice, travel, warp
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.splice import Blend, Entry
from vrcanvas.motion.stance import Stance


class Keyed(NamedTuple):
    """A motion and the key poses that are to be applied to it."""

    act: Act
    keys: tuple[tuple[float, Clip, float], ...] = ()  # share, pose and falloff


class Dressed(NamedTuple):
    """A curve's motion with its keys applied, both without and with its layers."""

    keyed: Act
    played: Act  # with layers too


class Arrangement(NamedTuple):
    """All that one curve plays: its motion, its keys and the layers over it."""

    base: Keyed
    layers: tuple[
        tuple[Keyed, float, str], ...
    ] = ()  # each with its share and its part of the body


def _is_loop(clip: Clip) -> bool:
    return clip.loops and clip.frames > 1 and matching.continues(clip, clip)


def _edited(
    clip: Clip, floor: float, scores: Sequence[tuple[Arrangement, Callable[[float], int]]]
) -> Clip:
    """With keys and layers, each score's placed by a function from its shares to frames.

    In a loop they reach round the seam, so it is edited as the middle one of three laps.
    """
    keys, layers, lap = [], [], clip.frames - 1
    laps = (0, lap, 2 * lap) if _is_loop(clip) else (0,)
    for (base, tops), frame_of in scores:
        for before in laps:
            keys += [
                warp.Keyframe(before + frame_of(share), pose.carried(Stance(), floor), falloff)
                for share, pose, falloff in base.keys
            ]
            layers += [(before + frame_of(share), top, part) for top, share, part in tops]
    if not (keys or layers):
        return clip
    result = splice.repeated(clip, len(laps)) if len(laps) > 1 else clip
    if result.frames != laps[-1] + clip.frames:  # its seam is too rough to be taken as it is
        return _edited(replace(clip, loops=False), floor, scores)
    result = warp.warped(result, keys) if keys else result
    for start, top, part in sorted(layers, key=lambda layer: layer[0]):
        result = layering.layered(result, _played(Arrangement(top)).clip, part, start)
    result = result[lap : 2 * lap + 1].standing_at(clip.stance(0)) if len(laps) > 1 else result
    return replace(result, name=clip.name, loops=clip.loops, floor=floor)


def _played(score: Arrangement) -> Act:
    act = score.base.act
    clip = _edited(act.clip, act.centre[2], [(score, partial(frame_at, act.clip))])
    return act if clip is act.clip else replace(act, clip=clip)


def with_layers(score: Arrangement, alone: bool) -> Dressed:
    """If `alone`, the result is the one layer's: just the stretch of the base that it covers."""
    played = _played(score)
    if not alone:
        return Dressed(_played(Arrangement(score.base)) if score.layers else played, played)
    ((top, share, _),), clip = score.layers, played.clip
    covered = frame_at(clip, share) + np.arange(round(top.act.clip.duration * clip.fps) + 1)
    clip = replace(clip[np.minimum(covered, clip.frames - 1)], name=top.act.clip.name)
    return Dressed(_played(Arrangement(top)), replace(played, clip=clip))


class Cut(NamedTuple):
    """What a selection is made from."""

    scores: tuple[Arrangement, ...]
    ends: tuple[float, float]  # the shares of the first and of the last at which it is cut
    blends: tuple[Blend, ...]  # as many as the scores for a cycle, and otherwise one fewer
    name: str
    spans: tuple[Span, ...] = ()  # of the curves that it was selected on

    @property
    def floor(self) -> float:
        return self.scores[0].base.act.centre[2]


def _on_floors(parts: list[Clip], cut: Cut) -> list[Clip]:
    """Each with the floor that its curve is shown on."""
    floors = (score.base.act.centre[2] for score in cut.scores)
    return [replace(part, floor=floor) for part, floor in zip(parts, floors, strict=True)]


def _spliced(cut: Cut) -> splice.Splice:
    """Keys and layers go on after splicing, so that no blend hides them and no cut ends them."""
    parts, blends = [score.base.act.clip for score in cut.scores], list(cut.blends)
    if blends:  # before any is cut, since part of a step does not show how it travels
        parts = [travel.with_travel(part) for part in parts]
    if len(blends) == len(parts):
        joined = splice.cycle(_on_floors(parts, cut), blends)
    elif not any(score.base.keys or score.layers for score in cut.scores):
        parts[-1] = parts[-1][: frame_at(parts[-1], cut.ends[1]) + 1]
        parts[0] = parts[0][frame_at(cut.scores[0].base.act.clip, cut.ends[0]) :]
        joined = splice.splice(_on_floors(parts, cut), blends)
        return replace(joined, clip=replace(joined.clip, loops=_were_looped(cut)))
    else:  # spliced whole, as a key outside the selection may reach into it
        if blends:
            kept = (1 - cut.ends[0]) * parts[0].duration, cut.ends[1] * parts[-1].duration
            blends[0] = blends[0]._replace(
                spare=(min(blends[0].spare[0], kept[0] / 3), blends[0].spare[1])
            )
            blends[-1] = blends[-1]._replace(
                spare=(blends[-1].spare[0], min(blends[-1].spare[1], kept[1] / 3))
            )
        joined = splice.splice(_on_floors(parts, cut), blends)
        joined = replace(joined, clip=replace(joined.clip, loops=_were_looped(cut)))
    clip, entries = joined.clip, joined.entries

    def frame_of(index: int, share: float) -> int:
        part_time = share * parts[index].duration
        entry = (
            entries[-1]
            if index == 0 and len(entries) > len(parts) and part_time < entries[0].in_part
            else entries[index]
        )
        return min(
            max(round((entry.at + part_time - entry.in_part) * clip.fps), 0), clip.frames - 1
        )

    placed = [(score, partial(frame_of, index)) for index, score in enumerate(cut.scores)]
    edited = _edited(clip, cut.floor, placed)
    if cut.ends == (0, 1):
        return splice.Splice(edited, entries)
    first, last = frame_of(0, cut.ends[0]), frame_of(len(parts) - 1, cut.ends[1])
    later = (Entry(at - first / clip.fps, part_time) for at, part_time in entries[1:])
    return splice.Splice(edited[first : max(first, last) + 1], (Entry(0.0, 0.0), *later))


def _were_looped(cut: Cut) -> bool:
    return cut.ends == (0, 1) and all(score.base.act.clip.loops for score in cut.scores)


class SpliceNotes(NamedTuple):
    """Where on the canvas each part of a spliced selection came from."""

    spans: tuple[Span, ...]
    durations: tuple[float, ...]  # of the whole of each one's clip
    entries: tuple[Entry, ...]


def join(cut: Cut) -> tuple[Act, SpliceNotes]:
    joined = _spliced(cut)
    act = prepare(replace(joined.clip, name=cut.name, loops=_is_loop(joined.clip)), cut.floor)
    durations = tuple(score.base.act.clip.duration for score in cut.scores)
    notes = SpliceNotes(cut.spans, durations, joined.entries)
    return act, notes
