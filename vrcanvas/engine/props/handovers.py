"""The moments in takes at which a prop is taken, let go or knocked."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from vrcanvas.engine.shots.timed import TimedStrip
from vrcanvas.engine.tracks.takes import NEVER, PROP, Carried, Take


class Handover(NamedTuple):
    """A prop's change of hands in a take."""

    before: float  # seconds of the shot, at the last row in which it was as it had been
    first: Carried  # as the next row has it


def _holders(take: Take, prop: int) -> slice:
    """The two columns that say who has a prop, and since when."""
    end = take.layout.after_rigging + PROP * (take.layout.props.index(prop) + 1)
    return slice(end - 2, end)


def latest(timed: TimedStrip, prop: int, time: float, within: float) -> Handover | None:
    """The last one up to a time of the take, if that is at most so many seconds of the shot ago."""
    take = timed.motion.take
    earliest = time - within * timed.strip.speed
    start, stop = take.times.searchsorted((earliest, time), "right").tolist()
    start = max(start - 1, 0)
    holders = take.rows[start:stop, _holders(take, prop)]
    changes = np.flatnonzero((holders[1:] != holders[:-1]).any(axis=1))
    if not len(changes):
        return None
    before, after = take.times[start + changes[-1] :][:2].tolist()
    return Handover(timed.shot_time(before), take.props(after)[prop])


def first_tracks(strips: Iterable[TimedStrip]) -> dict[int, int]:
    """By prop, the track whose take is the first to move it."""
    found: dict[int, tuple[float, int]] = {}
    for timed in strips:
        take = timed.motion.take
        for prop in take.layout.props:
            since = take.rows[:, _holders(take, prop)][:, 1]
            if len(touched := since[since > NEVER / 2]):
                first = (timed.shot_time(float(touched[0])), take.track)
                found[prop] = min(first, found.get(prop, (math.inf, 0)))
    return {prop: track for prop, (_, track) in found.items()}
