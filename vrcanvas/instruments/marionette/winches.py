"""What stands between the hands and the solver: bounded speeds, and strings that pay out."""

import math

from vrcanvas.instruments.marionette.model import SPOOL
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.turns import Vector, dot, plus

FASTEST, HARDEST = 6.0, 45.0  # metres a second, and a second squared
BOWED = 1.2  # two strings drawn straighter against each other than this would shoot like a bow
WILDEST = 16.0  # radians, or metres, a second
LOWEST = 0.05  # metres above the floor that a string's top can go
GIVE = 0.012  # stretch at which a string pays out, rather than tear its puppet
REEL_IN = 0.8  # metres a second at which it is taken back
TAKING_UP = 0.2  # metres a second squared, by which a newly hung puppet's strings come to that


@kernel
def _bounded(vector: Vector, most: float) -> Vector:
    return plus(
        (0.0, 0.0, 0.0), vector, min(1.0, most / max(math.sqrt(dot(vector, vector)), 1e-12))
    )


@kernel
def _chased(place: Vector, speed: Vector, goal: Vector, earlier: Vector, seconds: float) -> Vector:
    """A velocity that keeps up with a goal, and closes on it as soon as the bounds allow."""
    drift, gap = plus(goal, earlier, -1.0), plus(earlier, place, -1.0)
    closing = math.sqrt(HARDEST * math.sqrt(dot(gap, gap)))
    way = plus(_bounded(drift, FASTEST * seconds), _bounded(gap, closing * seconds), 1.0)
    change = plus(speed, _bounded(way, FASTEST * seconds), -1 / seconds)
    return plus(speed, _bounded(change, HARDEST * seconds), -1.0)


@kernel
def chase(place: Array, speed: Array, goal: Vector, earlier: Array, seconds: float) -> None:
    """`earlier` is where the goal was these seconds ago, and is brought up to date."""
    was = (earlier[0], earlier[1], earlier[2])
    to = goal if dot(goal, goal) < 1e12 else was  # NaN
    now, moving = (place[0], place[1], place[2]), (speed[0], speed[1], speed[2])
    speed[0], speed[1], speed[2] = _chased(now, moving, to, was, seconds)
    earlier[0], earlier[1], earlier[2] = to


@kernel
def drive(
    tops: Array,
    speeds: Array,
    goals: Array,
    earlier: Array,
    lengths: Array,
    spans: Array,
    slips: Array,
    reeling: Array,
    seconds: float,
) -> None:
    """Rows of `tops`, `speeds` and `goals` are a place and then the winch; a goal's is a length.

    `lengths` are those of their tendons. Two strings' ends cannot get farther
    apart than `spans` (n, n), so those whose tops are pulled beyond that pay out beforehand.
    `reeling` is the speed at which each takes back what it has paid out.
    """
    for i in range(len(tops)):
        goal = (goals[i, 0], goals[i, 1], max(goals[i, 2], LOWEST))
        chase(tops[i], speeds[i], goal, earlier[i], seconds)
        stretched = lengths[i] - SPOOL - 1
        if stretched > GIVE * goals[i, 3]:
            slips[i] += stretched
        else:
            slips[i] = max(slips[i] - reeling[i] * seconds, 0.0)
        reeling[i] = min(reeling[i] + TAKING_UP * seconds, REEL_IN) if slips[i] else REEL_IN
    for i in range(len(tops)):
        for j in range(i):
            apart = 0.0
            for axis in range(3):
                ahead = (speeds[i, axis] - speeds[j, axis]) * 6 * seconds
                apart += (tops[i, axis] - tops[j, axis] + ahead) ** 2
            short = (
                BOWED * (math.sqrt(apart) - spans[i, j])
                - goals[i, 3]
                - goals[j, 3]
                - slips[i]
                - slips[j]
            )
            if short > 0:
                slips[i], slips[j] = slips[i] + short / 2, slips[j] + short / 2
    for i in range(len(tops)):
        wound = max(SPOOL - goals[i, 3] - slips[i], 0.0)
        now, moving, was = (
            (tops[i, 3], 0.0, 0.0),
            (speeds[i, 3], 0.0, 0.0),
            (earlier[i, 3], 0.0, 0.0),
        )
        speeds[i, 3], earlier[i, 3] = (
            _chased(now, moving, (wound, 0.0, 0.0), was, seconds)[0],
            wound,
        )


@kernel
def calm(speeds: Array) -> None:
    """No piece carries more speed than this into the next frame, however it was wrenched."""
    for i in range(len(speeds)):
        speeds[i] = min(max(speeds[i], -WILDEST), WILDEST)
