"""One step of a character's springs.

A simulation's state is three arrays, which `start` makes:

- `world` (3, joints, 7) has each joint's transform as POSED, as it was posed a step BEFORE, and as
  SWUNG by the springs.
- `tails` (springs, 9) has each tail's PLACE and SPEED, and the last MOVE of each topmost joint.
  Speeds are metres in a step.
- `shapes` (colliders, 7) has each collider's start, its axis or normal, and its squared length.

After a jump in the motion, springs are *carried*: they keep their bends, and feel nothing. `wait`
counts the steps for which that goes on. At FRESH they take up the body's speed, and swing again.
"""

import math

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.springs.posing import constrain
from vrcanvas.motion.springs.rig import CARRIED, INSIDE, PLANE, VRM, WORLD
from vrcanvas.motion.springs.vectors import (
    TINY,
    added,
    from_to,
    inner,
    placed,
    put_turn,
    put_vector,
    quaternion,
    times,
    turn_at,
    turned,
    undone,
    vector,
    vector_at,
)
from vrcanvas.motion.turns import Vector

POSED, BEFORE, SWUNG = range(3)
PLACE, SPEED, MOVE = 0, 3, 6
SWINGING, FRESH, HELD = range(3)  # values of `wait`; from HELD upwards, springs are carried
AFTER_A_JUMP = HELD + 2  # between the keys of a slow clip, one jump spans several steps
JUMP = 0.06  # of a skeleton's size: a change of move, from one step to the next, that no body makes
SPIN = math.cos(math.radians(50) / 2)  # likewise, for a turn in one step


@kernel
def start(joints: int, springs: int, colliders: int) -> tuple[Array, Array, Array]:
    """A state, whose first pose must be cut to."""
    world = np.zeros((3, joints, 7))
    world[:, :, 3] = 1.0
    return world, np.zeros((springs, 9)), np.zeros((colliders, 7))


@kernel
def _pose(parents: Array, root: Vector, rotations: Array, offsets: Array, world: Array) -> None:
    posed = world[POSED]
    for joint, parent in enumerate(parents):
        for column in range(7):
            world[BEFORE, joint, column] = posed[joint, column]
        turn, place = turn_at(rotations, joint), root
        if parent >= 0:
            turn = times(turn_at(posed, parent), turn)
            place = placed(posed, parent, vector_at(offsets, joint, 0))
        put_turn(posed, joint, turn)
        put_vector(posed, joint, 4, place)


@kernel
def _has_jumped(parents: Array, springs: Array, size: float, world: Array, tails: Array) -> bool:
    """Judged by what the chains hang from. It notes their moves, for the next step."""
    posed, before, has_jumped = world[POSED], world[BEFORE], False
    for row in range(len(springs)):
        if springs[row].is_top:
            joint = springs[row].joint
            move = added(vector_at(posed, joint, 4), vector_at(before, joint, 4), -1.0)
            change = added(move, vector_at(tails, row, MOVE), -1.0)
            spin = times(turn_at(posed, parents[joint]), undone(turn_at(before, parents[joint])))
            has_jumped |= inner(change, change) > (JUMP * size) ** 2 or abs(spin[3]) < SPIN
            put_vector(tails, row, MOVE, move)
    return has_jumped


@kernel
def _place_colliders(colliders: Array, world: Array, shapes: Array) -> None:
    """One that a spring carries is where the last step left it."""
    for row in range(len(colliders)):
        collider = colliders[row]
        origin, axis = vector(collider.start), vector(collider.end)
        if collider.shape != PLANE:
            axis = added(axis, origin, -1.0)
        if collider.joint != WORLD:
            transforms = world[SWUNG if collider.swings else POSED]
            origin = placed(transforms, collider.joint, origin)
            axis = turned(turn_at(transforms, collider.joint), axis)
        put_vector(shapes, row, 0, origin)
        put_vector(shapes, row, 3, axis)
        shapes[row, 6] = inner(axis, axis)


@kernel
def _at_length(head: Vector, tail: Vector, length: float) -> Vector:
    bone = added(tail, head, -1.0)
    return added(head, bone, length / math.sqrt(max(inner(bone, bone), TINY)))


@kernel
def _within(head: Vector, tail: Vector, axis: Vector, angle: float) -> Vector:
    """Swung back until it is no more than an angle from an axis."""
    bone, squared = added(tail, head, -1.0), inner(axis, axis)
    along, cos = inner(bone, axis), math.cos(angle)
    if along >= cos * math.sqrt(inner(bone, bone) * squared):
        return tail
    across = added(bone, axis, -along / squared)
    spread = math.sin(angle) * math.sqrt(squared / max(inner(across, across), TINY))
    return added(added(head, axis, cos), across, spread)


@kernel
def _above(head: Vector, tail: Vector, length: float, lowest: float) -> Vector:
    """Swung up until it is no lower than a height, or until it is level."""
    drop = max(head[2] - lowest, 0.0)
    if tail[2] >= head[2] - drop:
        return tail
    x, y = tail[0] - head[0], tail[1] - head[1]
    if x * x + y * y < TINY:
        y = 1.0
    spread = math.sqrt(max(length * length - drop * drop, 0.0) / (x * x + y * y))
    return head[0] + spread * x, head[1] + spread * y, head[2] - drop


@kernel
def _carry(
    springs: Array,
    rotations: Array,
    offsets: Array,
    parents: Array,
    world: Array,
    tails: Array,
    bends: Array,
) -> None:
    """Move the tails with the body, from the last pose to this one."""
    posed, before, swung = world[POSED], world[BEFORE], world[SWUNG]
    for row in range(len(springs)):
        spring = springs[row]
        joint, above = spring.joint, posed if spring.is_top else swung
        rested = times(turn_at(above, parents[joint]), turn_at(rotations, joint))
        put_vector(swung, joint, 4, placed(above, parents[joint], vector_at(offsets, joint, 0)))
        put_turn(swung, joint, times(rested, turn_at(bends, row)))
        spin = times(turn_at(posed, joint), undone(turn_at(before, joint)))
        put_vector(tails, row, PLACE, placed(swung, joint, vector(spring.tail)))
        put_vector(tails, row, SPEED, turned(spin, vector_at(tails, row, SPEED)))


@kernel
def _with_centre(posed: Array, before: Array, centre: int, point: Vector) -> Vector:
    """Where a point that is fixed to a joint has gone in this step."""
    local = turned(
        undone(turn_at(before, centre)), added(point, vector_at(before, centre, 4), -1.0)
    )
    return placed(posed, centre, local)


@kernel
def _swing(
    parents: Array,
    springs: Array,
    colliders: Array,
    reaches: Array,
    rotations: Array,
    offsets: Array,
    floor: float,
    is_fresh: bool,
    world: Array,
    tails: Array,
    shapes: Array,
    bends: Array,
) -> None:
    posed, before, swung = world[POSED], world[BEFORE], world[SWUNG]
    for row in range(len(springs)):
        spring = springs[row]
        joint, parent = spring.joint, parents[spring.joint]
        if spring.is_top:
            put_turn(swung, parent, turn_at(posed, parent))
            put_vector(swung, parent, 4, vector_at(posed, parent, 4))
        head = placed(swung, parent, vector_at(offsets, joint, 0))
        turn = times(turn_at(swung, parent), turn_at(rotations, joint))
        put_vector(swung, joint, 4, head)
        if spring.model == CARRIED:
            put_turn(swung, joint, turn)
            continue

        bone, gravity = vector(spring.tail), vector(spring.gravity)
        length = math.sqrt(inner(bone, bone))
        was, speed = vector_at(tails, row, PLACE), vector_at(tails, row, SPEED)
        if is_fresh:
            speed = added(_with_centre(posed, before, parent, was), was, -1.0)
        if spring.centre != WORLD:
            ahead = _with_centre(posed, before, spring.centre, added(was, speed, 1.0))
            if is_fresh:
                ahead = added(was, speed, 1.0)
            was = _with_centre(posed, before, spring.centre, was)
            speed = added(ahead, was, -1.0)
        if spring.model == VRM:
            tail = added(added(was, speed, 1 - spring.drag), gravity, 1.0)
            tail = added(tail, turned(turn, bone), spring.stiffness / length)
        else:  # a damped spring to its animated place, by an implicit step, which is always stable
            goal = placed(posed, joint, bone)
            move = added(goal, placed(before, joint, bone), -1.0)
            pull = added(added(speed, gravity, 1.0), added(goal, was, -1.0), spring.stiffness)
            resistance = 1 + spring.stiffness + spring.drag + spring.air
            tail = added(was, added(pull, move, spring.drag), 1 / resistance)
            tail = _within(head, tail, turned(turn, bone), spring.sharpest)
        tail = _at_length(head, tail, length)

        for index in range(spring.first_reach, spring.last_reach):
            collider, reach = reaches[index].collider, reaches[index].metres
            away = added(tail, vector_at(shapes, collider, 0), -1.0)
            axis, shape = vector_at(shapes, collider, 3), colliders[collider].shape
            if shape == PLANE:
                depth = reach - inner(away, axis)
                if depth > 0:
                    tail = _at_length(head, added(tail, axis, depth), length)
                continue
            if shapes[collider, 6] > 0:
                away = added(
                    away, axis, -min(max(inner(away, axis) / shapes[collider, 6], 0.0), 1.0)
                )
            squared = inner(away, away)
            if (squared > reach * abs(reach)) == (shape == INSIDE) and squared > TINY:
                tail = _at_length(head, added(tail, away, reach / math.sqrt(squared) - 1), length)
        if tail[2] < floor + spring.floor:
            tail = _above(head, tail, length, floor + spring.floor)

        put_vector(tails, row, PLACE, tail)
        put_vector(tails, row, SPEED, added(tail, was, -1.0))
        bend = from_to(bone, turned(undone(turn), added(tail, head, -1.0)))
        put_turn(bends, row, bend)
        put_turn(swung, joint, times(turn, bend))


@kernel
def step(
    tables: tuple[Array, ...],
    size: float,
    floor: float,
    root: Vector,
    rotations: Array,
    offsets: Array,
    state: tuple[Array, ...],
    bends: Array,
    wait: int,
    is_cut: bool,
) -> int:
    """Move on to a pose, and update `bends` (springs, 4). It uses `rotations` up.

    If the pose `is_cut` to, no time passes, and the springs go there with the speed that they have.
    Returns the `wait` of the next step.
    """
    parents, springs, colliders, reaches, constraints = tables
    world, tails, shapes = state
    for spring in springs:
        if spring.is_reset:
            put_turn(rotations, spring.joint, quaternion(spring.rest))
    constrain(parents, constraints, rotations, offsets)
    _pose(parents, root, rotations, offsets, world)
    if not is_cut and _has_jumped(parents, springs, size, world, tails):
        wait = AFTER_A_JUMP
    if is_cut or wait >= HELD:
        _carry(springs, rotations, offsets, parents, world, tails, bends)
    else:
        _place_colliders(colliders, world, shapes)
        pose = (rotations, offsets, floor, wait == FRESH)
        _swing(parents, springs, colliders, reaches, *pose, world, tails, shapes, bends)
    return wait if is_cut else max(wait - 1, SWINGING)
