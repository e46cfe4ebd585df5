"""Rigid bodies that fall, bounce, slide and go to sleep, by sequential impulses.

A contact acts before its gap has closed, so nothing fast goes through anything thin.
"""

import math

import numpy as np

from vrcanvas.engine.props import touching
from vrcanvas.engine.props.touching import (
    ABSENT,
    ASLEEP,
    AWAKE,
    CALM,
    CAUSE,
    CONTACT,
    DRIFT,
    EASE,
    FIRST,
    GAP,
    LIGHTNESS,
    MODE,
    MOVED,
    NORMAL,
    PLACE,
    POINT,
    PUSH,
    RADIUS,
    SECOND,
    SPIN,
    SWAY,
    TWIST,
    VELOCITY,
    Shapes,
    cross,
    put_vector,
    vector_at,
)
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.turns import Vector, dot, inverse, multiply, plus, rotate, row_of

STEP = 1 / 180  # seconds, at most
GRAVITY = 9.81
ROUNDS, MOST_CONTACTS = 12, 1024
FRICTION, BOUNCE = 0.5, 0.25
ROLLING = 2.5  # the share of its spin that a prop loses in a second, while it touches something
NEAR, SLOP = 0.002, 0.0003  # metres: a gap that counts as touching; an overlap that is left alone
# Metres a second: an impact that bounces; the most at which an overlap is undone; and what wakes.
HARD, EASING, WAKING = 1.0, 0.8, 0.08
STILL, DROWSY = 0.003, 0.25  # it sleeps once it has kept within these metres for these seconds
PRESSING = 0.7  # of straight down: a held prop that presses so steeply would crush, and passes


@kernel
def _fastest(bodies: Array, body: int) -> float:
    """The speed of any of its points, at most."""
    velocity, spin = vector_at(bodies, body, VELOCITY), vector_at(bodies, body, SPIN)
    return math.sqrt(dot(velocity, velocity)) + bodies[body, RADIUS] * math.sqrt(dot(spin, spin))


@kernel
def _find(bodies: Array, shapes: Shapes, seconds: float, contacts: Array) -> int:
    count = 0
    for body in range(len(bodies) - 1):
        mode, reach = bodies[body, MODE], _fastest(bodies, body) * seconds
        if mode == AWAKE:
            count = touching.with_floor(bodies, shapes, body, NEAR + reach, contacts, count)
        for other in range(len(bodies) - 1):
            theirs = bodies[other, MODE]
            falls = mode == AWAKE and theirs != ABSENT and (theirs != AWAKE or other > body)
            if falls or (mode == MOVED and theirs == ASLEEP):
                margin = NEAR + reach + _fastest(bodies, other) * seconds
                count = touching.between(bodies, shapes, (body, other), margin, contacts, count)
    return count


@kernel
def _closing(bodies: Array, contacts: Array, index: int, column: int) -> Vector:
    """The first body's velocity at a contact, less the second's; from VELOCITY or from PUSH."""
    total = (0.0, 0.0, 0.0)
    for side in range(2):
        body = int(contacts[index, FIRST + side])
        arm = plus(vector_at(contacts, index, POINT), vector_at(bodies, body, PLACE), -1.0)
        turning = cross(vector_at(bodies, body, column + 3), arm)
        total = plus(total, plus(vector_at(bodies, body, column), turning, 1.0), 1.0 - 2 * side)
    return total


@kernel
def _spun(bodies: Array, body: int, torque: Vector) -> Vector:
    x, y, z = rotate(inverse(row_of(bodies, body)), torque[0], torque[1], torque[2])
    ease = vector_at(bodies, body, EASE)
    return rotate(row_of(bodies, body), ease[0] * x, ease[1] * y, ease[2] * z)


@kernel
def _give(bodies: Array, contacts: Array, index: int, way: Vector) -> float:
    """How much a unit of impulse along a way changes a contact's speed along it."""
    total = 0.0
    for side in range(2):
        body = int(contacts[index, FIRST + side])
        if bodies[body, MODE] == AWAKE:
            arm = plus(vector_at(contacts, index, POINT), vector_at(bodies, body, PLACE), -1.0)
            torque = cross(arm, way)
            total += bodies[body, LIGHTNESS] + dot(torque, _spun(bodies, body, torque))
    return total


@kernel
def _strike(bodies: Array, contacts: Array, index: int, impulse: Vector, column: int) -> None:
    for side in range(2):
        body, sign = int(contacts[index, FIRST + side]), 1.0 - 2 * side
        if bodies[body, MODE] == AWAKE:
            arm = plus(vector_at(contacts, index, POINT), vector_at(bodies, body, PLACE), -1.0)
            spun = _spun(bodies, body, cross(arm, impulse))
            for axis in range(3):
                bodies[body, column + axis] += sign * bodies[body, LIGHTNESS] * impulse[axis]
                bodies[body, column + 3 + axis] += sign * spun[axis]


@kernel
def _wake(bodies: Array, contacts: Array, count: int, seconds: float) -> bool:
    """Those that are struck, and those whose support is leaving. Returns whether any was."""
    woke = False
    for index in range(count):
        normal = vector_at(contacts, index, NORMAL)
        velocity = _closing(bodies, contacts, index, VELOCITY)
        if contacts[index, GAP] + min(dot(velocity, normal), 0.0) * seconds > NEAR:
            continue
        for side in range(2):
            body, other = int(contacts[index, FIRST + side]), int(contacts[index, SECOND - side])
            is_crushing = bodies[other, MODE] == MOVED and (2 * side - 1) * normal[2] > PRESSING
            if is_crushing:
                contacts[index, GAP] = math.inf
            elif bodies[body, MODE] == ASLEEP and dot(velocity, velocity) > WAKING**2:
                bodies[body, MODE], bodies[body, CALM], bodies[body, CAUSE] = AWAKE, 0.0, other
                woke = True
    return woke


@kernel
def _rub(bodies: Array, contacts: Array, index: int, rubbed: Array, most: float) -> float:
    """Friction, whose impulses so far are in `rubbed`. Returns the speed that it took away."""
    normal = vector_at(contacts, index, NORMAL)
    velocity = _closing(bodies, contacts, index, VELOCITY)
    slip = plus(velocity, normal, -dot(velocity, normal))
    speed = math.sqrt(dot(slip, slip))
    if speed < 1e-9:
        return 0.0
    give = _give(bodies, contacts, index, plus((0.0, 0.0, 0.0), slip, 1 / speed))
    before = vector_at(rubbed, index, 0)
    total = plus(before, slip, -1 / give)
    total = plus((0.0, 0.0, 0.0), total, min(most / max(math.sqrt(dot(total, total)), 1e-15), 1.0))
    put_vector(rubbed, index, 0, total)
    change = plus(total, before, -1.0)
    _strike(bodies, contacts, index, change, VELOCITY)
    return give * math.sqrt(dot(change, change))


@kernel
def _solve(bodies: Array, contacts: Array, count: int, seconds: float, column: int) -> None:
    """For VELOCITY, so that no gap closes past nothing; or for PUSH, so that overlaps shrink."""
    gives, wanted, pressed = np.zeros(count), np.zeros(count), np.zeros(count)
    rubbed = np.zeros((count, 3))
    for index in range(count):
        normal, gap = vector_at(contacts, index, NORMAL), contacts[index, GAP]
        gives[index] = _give(bodies, contacts, index, normal) if gap < math.inf else 0.0
        speed = dot(_closing(bodies, contacts, index, column), normal)
        if column == PUSH:
            wanted[index] = min(-(gap + SLOP) / seconds / (2 if gap < 0 else 1), EASING)
        elif speed < -HARD and gap < NEAR:
            wanted[index] = -BOUNCE * speed
        else:
            wanted[index] = -max(gap, 0.0) / seconds
    for number in range(ROUNDS):
        largest = 0.0
        for each in range(count):
            index = count - 1 - each if number % 2 else each  # or it would creep one way
            if gives[index] == 0:
                continue
            normal = vector_at(contacts, index, NORMAL)
            short = wanted[index] - dot(_closing(bodies, contacts, index, column), normal)
            change = max(short / gives[index], -pressed[index])
            if change == 0 and pressed[index] == 0:
                continue
            pressed[index] += change
            _strike(bodies, contacts, index, plus((0.0, 0.0, 0.0), normal, change), column)
            largest = max(largest, abs(change) * gives[index])
            if column == VELOCITY:
                most = FRICTION * pressed[index]
                largest = max(largest, _rub(bodies, contacts, index, rubbed, most))
        if largest < 1e-4:
            break


@kernel
def _move(bodies: Array, body: int, seconds: float, is_touching: bool) -> None:
    velocity = plus(vector_at(bodies, body, VELOCITY), vector_at(bodies, body, PUSH), 1.0)
    x, y, z = plus(vector_at(bodies, body, SPIN), vector_at(bodies, body, TWIST), 1.0)
    put_vector(bodies, body, PLACE, plus(vector_at(bodies, body, PLACE), velocity, seconds))
    drift = plus(vector_at(bodies, body, DRIFT), velocity, seconds)
    sway = plus(vector_at(bodies, body, SWAY), (x, y, z), seconds * bodies[body, RADIUS])
    bodies[body, CALM] += seconds
    if not is_touching or dot(drift, drift) + dot(sway, sway) > STILL**2:
        bodies[body, CALM], drift, sway = 0.0, (0.0, 0.0, 0.0), (0.0, 0.0, 0.0)
    put_vector(bodies, body, DRIFT, drift)
    put_vector(bodies, body, SWAY, sway)
    half = seconds / 2
    x, y, z, w = multiply((x * half, y * half, z * half, 1.0), row_of(bodies, body))
    size = math.sqrt(x * x + y * y + z * z + w * w)
    put_vector(bodies, body, 0, (x / size, y / size, z / size))
    bodies[body, 3] = w / size
    for axis in range(3):
        bodies[body, PUSH + axis] = bodies[body, TWIST + axis] = 0.0
        if is_touching:
            bodies[body, SPIN + axis] *= 1 - ROLLING * seconds
        if bodies[body, CALM] > DROWSY:
            bodies[body, VELOCITY + axis] = bodies[body, SPIN + axis] = 0.0
            bodies[body, MODE] = ASLEEP


@kernel
def simulate(bodies: Array, shapes: Shapes, seconds: float) -> None:
    """`bodies` has a row for each shape, and then one for the floor."""
    steps = math.ceil(seconds / STEP - 0.05)
    contacts, step = np.empty((MOST_CONTACTS, CONTACT)), seconds / max(steps, 1)
    for _ in range(steps):
        count = 0
        for _ in range(len(bodies)):  # those who wake have contacts of their own
            count = _find(bodies, shapes, step, contacts)
            if not _wake(bodies, contacts, count, step):
                break
        for body in range(len(bodies)):
            if bodies[body, MODE] == AWAKE:
                bodies[body, VELOCITY + 2] -= GRAVITY * step
        is_touching = np.zeros(len(bodies), np.bool_)
        for index in range(count):
            if contacts[index, GAP] < NEAR:
                is_touching[int(contacts[index, FIRST])] = True
                is_touching[int(contacts[index, SECOND])] = True
        for column in (VELOCITY, PUSH):
            _solve(bodies, contacts, count, step, column)
        for body in range(len(bodies)):
            if bodies[body, MODE] == AWAKE:
                _move(bodies, body, step, is_touching[body])
