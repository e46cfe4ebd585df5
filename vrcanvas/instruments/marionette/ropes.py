"""Strings as they are seen: chains of particles, which have no effect on the puppet."""

import math

from vrcanvas.instruments.marionette.model import SPOOL
from vrcanvas.kernels import Array, kernel

PARTICLES = 25
ROUNDS = 4
TAUT = 0.004  # the share of slack below which a rope is drawn towards straight
KEPT = 0.02  # of a particle's speed, after a second in the air
ON_THE_FLOOR = 0.004  # metres


@kernel
def _hang(now: Array, was: Array, length: float, fall: float, kept: float) -> None:
    """Its two ends are already in place."""
    last = len(now) - 1
    span = math.sqrt(
        (now[0, 0] - now[last, 0]) ** 2
        + (now[0, 1] - now[last, 1]) ** 2
        + (now[0, 2] - now[last, 2]) ** 2
    )
    straight = min(max(1.5 - (length - span) / (TAUT * max(length, 1e-6)), 0.0), 1.0)
    for i in range(1, last):
        for axis in range(3):
            moved = (now[i, axis] - was[i, axis]) * kept - (fall if axis == 2 else 0.0)
            was[i, axis] = now[i, axis]
            now[i, axis] += moved
    link = length / last
    for _ in range(ROUNDS if straight < 1 else 0):
        for i in range(last):
            x, y, z = (
                now[i + 1, 0] - now[i, 0],
                now[i + 1, 1] - now[i, 1],
                now[i + 1, 2] - now[i, 2],
            )
            excess = 1 - link / max(math.sqrt(x * x + y * y + z * z), link)
            a = 0.0 if i == 0 else excess if i + 1 == last else excess / 2
            b = 0.0 if i + 1 == last else excess - a
            for row, share in ((i, a), (i + 1, -b)):
                now[row, 0] += share * x
                now[row, 1] += share * y
                now[row, 2] += share * z
    for i in range(1, last):
        for side in range(2 if straight < 1 else 0):  # so that it cannot stretch
            end, reach = side * last, abs(i - side * last) * link
            x, y, z = now[i, 0] - now[end, 0], now[i, 1] - now[end, 1], now[i, 2] - now[end, 2]
            excess = 1 - reach / max(math.sqrt(x * x + y * y + z * z), reach)
            now[i, 0] -= excess * x
            now[i, 1] -= excess * y
            now[i, 2] -= excess * z
        for axis in range(3):
            line = now[0, axis] + (now[last, axis] - now[0, axis]) * i / last
            now[i, axis] += straight * (line - now[i, axis])
        now[i, 2] = max(now[i, 2], ON_THE_FLOOR)


@kernel
def swing(
    now: Array,
    was: Array,
    sites: Array,
    tops: Array,
    ends: Array,
    winches: Array,
    gravity: float,
    seconds: float,
) -> None:
    """`now` and `was` are (ropes, PARTICLES, 3). `tops` and `ends` are among the `sites`."""
    for rope in range(len(now)):
        for axis in range(3):
            now[rope, 0, axis], now[rope, -1, axis] = (
                sites[tops[rope], axis],
                sites[ends[rope], axis],
            )
        length = max(SPOOL - winches[rope, 3], 1e-3)
        _hang(now[rope], was[rope], length, gravity * seconds**2, KEPT**seconds)
