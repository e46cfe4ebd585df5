"""Put springs' bends and constraints into a pose. Neither has any state."""

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.springs.rig import AIM, CARRIED, ROLL
from vrcanvas.motion.springs.vectors import (
    NO_TURN,
    added,
    from_to,
    mixed,
    put_turn,
    quaternion,
    times,
    turn_at,
    turned,
    undone,
    vector,
    vector_at,
)
from vrcanvas.motion.turns import Quaternion, Vector, slerp


@kernel
def _from_root(
    parents: Array, rotations: Array, offsets: Array, joint: int, point: Vector
) -> tuple[Quaternion, Vector]:
    """A joint's turn in the world, and the way from the root to a point of its frame."""
    turn = NO_TURN
    while joint >= 0:
        own = turn_at(rotations, joint)
        turn, point = times(own, turn), turned(own, point)
        if joint:
            point = added(point, vector_at(offsets, joint, 0), 1.0)
        joint = parents[joint]
    return turn, point


@kernel
def constrain(parents: Array, constraints: Array, rotations: Array, offsets: Array) -> None:
    """Turn each constrained joint of one pose, by the formulas of VRMC_node_constraint."""
    for each in constraints:
        rest, axis = quaternion(each.rest), vector(each.axis)
        source, undo = turn_at(rotations, each.source), undone(quaternion(each.source_rest))
        if each.kind == AIM:
            offset = vector_at(offsets, each.joint, 0)
            above, start = _from_root(parents, rotations, offsets, parents[each.joint], offset)
            _, end = _from_root(parents, rotations, offsets, each.source, vector(each.target))
            wanted = turned(undone(above), added(end, start, -1.0))
            full = times(from_to(turned(rest, axis), wanted), rest)
        elif each.kind == ROLL:
            change = times(undone(rest), times(times(source, undo), rest))
            full = times(rest, times(from_to(turned(change, axis), axis), change))
        else:
            full = times(rest, times(undo, source))
        put_turn(rotations, each.joint, slerp(rest, full, each.weight))


@kernel
def bends_at(bends: Array, step: float, out: Array) -> None:
    """Of a table (steps, springs, 4), at a fractional step. It holds at its ends."""
    step = min(max(step, 0.0), len(bends) - 1.0)
    before, after = bends[int(step)], bends[min(int(step) + 1, len(bends) - 1)]
    for row in range(len(out)):
        put_turn(out, row, mixed(turn_at(before, row), turn_at(after, row), step - int(step)))


@kernel
def bend(
    parents: Array,
    springs: Array,
    constraints: Array,
    bends: Array,
    rotations: Array,
    offsets: Array,
) -> None:
    """Add bends (springs, 4) to one pose, and then turn its constrained joints."""
    for row in range(len(springs)):
        spring = springs[row]
        if spring.model != CARRIED:
            own = quaternion(spring.rest) if spring.is_reset else turn_at(rotations, spring.joint)
            put_turn(rotations, spring.joint, times(own, turn_at(bends, row)))
    constrain(parents, constraints, rotations, offsets)


@kernel
def copy_rows(table: Array, out: Array) -> None:
    """As `out[:] = table`, which numba takes seconds to compile."""
    for row in range(len(table)):
        for column in range(table.shape[1]):
            out[row, column] = table[row, column]
