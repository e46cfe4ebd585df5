"""How a herd keeps together: in the order of its marks, or in file round a ring."""

import cmath
import math
from typing import NamedTuple

from vrcanvas.instruments.gait import stepping
from vrcanvas.instruments.gait.blend import STEER, Settings
from vrcanvas.instruments.gait.sample import GRAVITY
from vrcanvas.kernels import Array, kernel

SPEED, WEIGHT = map(Settings._fields.index, ("speed", "weight"))
SLOW = 0.3  # metres a second
STEERING = 1.2  # for each radian that it should turn
FAR = 3.0  # metres from its place, beyond which an animal turns to make straight for it
MARGIN = 1.7  # metres inside a ring that an animal may stray
ROW, LANE = 2.3, 0.9  # hip heights between animals on a ring


class Ring(NamedTuple):
    """The circle that a herd goes round."""

    x: float = 0.0
    y: float = 0.0
    radius: float = 0.0  # 0 if there is none
    height: float = 0.0  # of the tallest animal's hips
    lanes: float = 1.0

    def speed(self, grip: float) -> float:
        """At which going round takes a share of an animal's grip."""
        return math.sqrt(grip * stepping.GRIP * GRAVITY * self.radius)


@kernel
def _on_marks(mark: complex, lead: tuple[float, ...]) -> tuple[complex, float, float]:
    """Its place, that place's heading, and its share of the leader's speed."""
    x, y, heading, mark_x, mark_y, turned, speed, turning = lead
    beside = (mark - complex(mark_x, mark_y)) * cmath.exp(1j * turned)
    way = cmath.rect(max(speed, SLOW), heading) - turning * beside
    return complex(x, y) + beside, cmath.phase(way), abs(way) / max(speed, SLOW)


@kernel
def _in_file(
    rank: int, lead: tuple[float, ...], ring: tuple[float, ...]
) -> tuple[complex, float, float]:
    """As `_on_marks`. The leader's rank is 0."""
    x, y, radius, height, lanes = ring
    bearing = math.atan2(lead[1] - y, lead[0] - x)
    leftwards = -math.cos(lead[2] - bearing) > 0
    angle = bearing - (rank // lanes) * ROW * height / radius * (1 if leftwards else -1)
    lane_radius = radius + rank % lanes * LANE * height
    heading = angle + math.pi if leftwards else angle
    return complex(x, y) + cmath.rect(lane_radius, angle), heading, lane_radius / radius


@kernel
def _clear_of(turn: float, centre: complex, radius: float, within: float) -> float:
    """The nearest turn that passes outside a circle, on the side that the animal is on.

    The `centre` is ahead and to the left of it, and matters only `within` so many metres.
    """
    if radius <= 0 or abs(centre) > radius + within:
        return turn
    bearing, ratio = cmath.phase(centre), radius / max(abs(centre), 1e-6)
    least = math.asin(ratio) if ratio < 1 else min(math.pi / 2 + ratio - 1, 2.5)
    return min(turn, bearing - least) if bearing > 0 else max(turn, bearing + least)


@kernel
def follow(
    wanted: Array,
    bodies: Array,
    marks: Array,
    natures: Array,
    ranks: Array,
    lead: tuple[float, ...],
    ring: tuple[float, ...],
) -> None:
    """Change the `wanted` settings of all but the leader, whose rank is 0.

    `lead` is the leader's x, y and heading on the floor, its mark's x and y, its heading from
    that mark, its speed and its turning. `ring` is a `Ring`.
    `natures` (animals, 3) is added to weight, age and danger.
    """
    ahead = 2 + lead[6]
    for member in range(len(wanted)):
        if ranks[member] == 0:
            continue
        mark, body, want = (
            complex(marks[member, 0], marks[member, 1]),
            bodies[member],
            wanted[member],
        )
        goal, course, share = (
            _in_file(ranks[member], lead, ring) if ring[2] else _on_marks(mark, lead)
        )
        here = mark + complex(body[stepping.X], body[stepping.Y]) * cmath.exp(1j * marks[member, 2])
        off = (goal - here) * cmath.exp(-1j * course) * 1j  # ahead, and to the left
        lost = min(max(abs(off) / FAR - 1, 0.0), 1.0)
        aim = course + math.atan2(off.imag, ahead + lost * (off.real - ahead))
        heading = marks[member, 2] + body[stepping.HEADING]
        turn = (aim - heading + math.pi) % math.tau - math.pi - want[STEER] / STEERING * (1 - lost)
        centre = (complex(ring[0], ring[1]) - here) * cmath.exp(-1j * heading) * 1j
        steer = -STEERING * _clear_of(turn, centre, ring[2] - MARGIN, ahead)
        want[STEER] = min(max(steer, -1.0), 1.0)
        share *= 1 + math.tanh(0.4 * (off.real + lost * (abs(off) - off.real)))
        share /= min(max(abs(steer), 1.0) ** 2, 3.0)  # or it would run wide
        want[SPEED] = min(max(want[SPEED] * share, 0.0), 2.0)
        for trait in range(3):
            want[WEIGHT + trait] = min(
                max(want[WEIGHT + trait] + natures[member, trait], -50.0), 50.0
            )
