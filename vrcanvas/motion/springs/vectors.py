"""What the springs' kernels need of single vectors and turns, beyond `motion.turns`.

A *transform* is a row of seven numbers: a turn, and then a place.
"""

import math

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.turns import Quaternion, Vector, dot, inverse, multiply, plus, rotate

NO_TURN = (0.0, 0.0, 0.0, 1.0)
TINY = 1e-18  # a squared length that counts as none

# These are kernels, and not inline: they are used so often that inlining triples the compile time.


@kernel
def vector(numbers: Array) -> Vector:
    return numbers[0], numbers[1], numbers[2]


@kernel
def quaternion(numbers: Array) -> Quaternion:
    return numbers[0], numbers[1], numbers[2], numbers[3]


@kernel
def turn_at(table: Array, row: int) -> Quaternion:
    """In double precision, whatever the table's."""
    one = 1.0
    return one * table[row, 0], one * table[row, 1], one * table[row, 2], one * table[row, 3]


@kernel
def vector_at(table: Array, row: int, column: int) -> Vector:
    return 1.0 * table[row, column], 1.0 * table[row, column + 1], 1.0 * table[row, column + 2]


@kernel
def put_turn(table: Array, row: int, turn: Quaternion) -> None:
    table[row, 0], table[row, 1], table[row, 2], table[row, 3] = turn


@kernel
def put_vector(table: Array, row: int, column: int, value: Vector) -> None:
    table[row, column], table[row, column + 1], table[row, column + 2] = value


@kernel
def times(first: Quaternion, second: Quaternion) -> Quaternion:
    return multiply(first, second)


@kernel
def undone(turn: Quaternion) -> Quaternion:
    return inverse(turn)


@kernel
def added(a: Vector, b: Vector, times: float) -> Vector:
    return plus(a, b, times)


@kernel
def inner(a: Vector, b: Vector) -> float:
    return dot(a, b)


@kernel
def turned(turn: Quaternion, value: Vector) -> Vector:
    return rotate(turn, value[0], value[1], value[2])


@kernel
def placed(transforms: Array, joint: int, point: Vector) -> Vector:
    """A point of a joint's frame, in the world."""
    return plus(vector_at(transforms, joint, 4), turned(turn_at(transforms, joint), point), 1.0)


@kernel
def unit_turn(x: float, y: float, z: float, w: float) -> Quaternion:
    scale = 1 / math.sqrt(max(x * x + y * y + z * z + w * w, TINY))
    return x * scale, y * scale, z * scale, w * scale


@kernel
def mixed(a: Quaternion, b: Quaternion, share: float) -> Quaternion:
    """Between two turns that are close, by the chord."""
    keep = 1 - share
    take = share if a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] >= 0 else -share
    return unit_turn(
        keep * a[0] + take * b[0],
        keep * a[1] + take * b[1],
        keep * a[2] + take * b[2],
        keep * a[3] + take * b[3],
    )


@kernel
def from_to(a: Vector, b: Vector) -> Quaternion:
    """The shortest turn between two directions, with no trigonometry."""
    lengths = math.sqrt(dot(a, a) * dot(b, b))
    if lengths < TINY:
        return NO_TURN
    cos = dot(a, b) / lengths
    if cos < 1e-12 - 1:  # they are opposed, so any axis across them will do
        if abs(a[0]) > abs(a[2]):
            return unit_turn(-a[1] / lengths, a[0] / lengths, 0.0, 0.0)
        return unit_turn(0.0, -a[2] / lengths, a[1] / lengths, 0.0)
    x, y, z = a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]
    return unit_turn(x / lengths, y / lengths, z / lengths, 1 + cos)
