"""How a herd keeps together: each animal holds the place about the leader that its mark gives."""

import cmath
import math

from vrcanvas.instruments.gait import stepping as st
from vrcanvas.instruments.gait.blend import STEER, Settings
from vrcanvas.kernels import Array, kernel

SPEED, WEIGHT = map(Settings._fields.index, ("speed", "weight"))


@kernel
def follow(
    wanted: Array, bodies: Array, marks: Array, natures: Array, own: int, lead: tuple[float, ...]
) -> None:
    """Change the `wanted` settings of all but animal `own`, which is −1 if the leader is not here.

    `lead` is the leader's x, y and heading on the floor, its mark's x and y, its heading from
    that mark, and its speed. `natures` (animals, 3) is added to weight, age and danger.
    """
    x, y, heading, mark_x, mark_y, turned, speed = lead
    for one in range(len(wanted)):
        if one == own:
            continue
        mark, body, want = complex(marks[one, 0], marks[one, 1]), bodies[one], wanted[one]
        goal = complex(x, y) + (mark - complex(mark_x, mark_y)) * cmath.exp(1j * turned)
        here = mark + complex(body[st.X], body[st.Y]) * cmath.exp(1j * marks[one, 2])
        off = (goal - here) * cmath.exp(-1j * heading) * 1j  # ahead, and to the left
        astray = heading + math.atan2(off.imag, 2 + speed) - marks[one, 2] - body[st.HEADING]
        steer = want[STEER] - 1.2 * ((astray + math.pi) % (2 * math.pi) - math.pi)
        want[STEER] = min(max(steer, -1.0), 1.0)
        want[SPEED] = min(max(want[SPEED] * (1 + math.tanh(0.4 * off.real)), 0.0), 2.0)
        for trait in range(3):
            want[WEIGHT + trait] = min(max(want[WEIGHT + trait] + natures[one, trait], -50.0), 50.0)
