"""The forces that draw a marionette's pieces after a clip."""

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.turns import inverse, multiply, rotate, row_of

FOLLOWING = 16.0  # radians a second: how tightly pieces keep to a clip


@kernel
def push(
    state: tuple[Array, Array, Array],
    bodies: tuple[Array, Array, Array],
    goals: Array,
    earlier: Array,
    closeness: float,
    gravity: float,
    seconds: float,
    pushes: Array,
) -> None:
    """`state` is centres, turns (wxyz) and velocities; `bodies` masses, inertias and centres.

    `goals` and `earlier` are a turn and a place for each piece. The pull is tempered by the
    frame's length, since it is held for all of that.
    """
    rate = min(FOLLOWING * closeness, 0.7 / seconds)
    for i in range(len(goals)):
        turn, was, (w, x, y, z) = row_of(goals, i), row_of(earlier, i), state[1][i]
        centre = rotate(turn, bodies[2][i, 0], bodies[2][i, 1], bodies[2][i, 2])
        before = rotate(was, bodies[2][i, 0], bodies[2][i, 1], bodies[2][i, 2])
        off, spun = multiply(turn, inverse((x, y, z, w))), multiply(turn, inverse(was))
        for axis in range(3):
            goal = goals[i, 4 + axis] + centre[axis]
            speed = min(max((goal - earlier[i, 4 + axis] - before[axis]) / seconds, -8.0), 8.0)
            gap = min(max(goal - state[0][i, axis], -0.4), 0.4)
            pull = rate * (rate * gap + 1.4 * (speed - state[2][i, 3 + axis]))
            pushes[i, axis] = bodies[0][i] * (pull + (gravity * closeness if axis == 2 else 0.0))
            spin = min(max(2 * spun[axis] * np.sign(spun[3]) / seconds, -15.0), 15.0)
            twist = rate * (
                2 * rate * off[axis] * np.sign(off[3]) + 0.7 * (spin - state[2][i, axis])
            )
            pushes[i, 3 + axis] = bodies[1][i] * twist
