"""Make one pose follow a plan from `treads`: the body rises and pitches, and the legs reach."""

import math
from typing import NamedTuple

import numpy as np

from vrcanvas.engine.treads import BEARING, FORE, RISE_X, RISE_Y, X, Y, Z
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.kinematics import chain
from vrcanvas.motion.steps import HEEL, TOE
from vrcanvas.motion.turns import (
    Quaternion,
    Vector,
    between,
    dot,
    inverse,
    multiply,
    plus,
    point_of,
    rotate,
    row_of,
)

UPPER, MIDDLE, END, FOOT = range(4)  # a leg's points; FOOT is the joint that turns its foot, or −1
STRAIGHTEST = 0.97  # of its length, beyond which a leg is stretched only if its motion had it so
CRAMPED = 0.38  # and within which its foot is brought under its hip only by degrees
WIDEST = 0.7  # of its length: how far out from its hip a planted foot is, unless it was farther
DEEPEST = 0.3  # of a leg's length, by which the body sinks so that a foot can reach
STEEPEST = 0.75  # the sine of the most that a quadruped pitches
UP = (0.0, 0.0, 1.0)

State = tuple[Array, Array, Array, Array, Array]  # the arguments of `chain`


class Legs(NamedTuple):
    """What it takes to bend a body's legs."""

    parents: Array
    points: Array  # (feet, 4)
    ends: Array  # (feet,): the joint that carries each leg's END
    tips: Array  # (feet, 3): and where it is in that joint's frame
    knees: Array  # (feet, 3): the way that each bends from straight, in its upper joint's frame
    sole_joints: Array  # as in `Feet`
    sole_places: Array
    length: float


@kernel
def _at(places: Array, turns: Array, joint: int, local: Array) -> Vector:
    way = rotate(row_of(turns, joint), local[0], local[1], local[2])
    return plus(point_of(places, joint), way, 1.0)


@kernel
def _length(way: Vector) -> float:
    return math.sqrt(dot(way, way))


@kernel
def _face(state: State, joint: int, turn: Quaternion) -> None:
    """Give a joint a turn in the world, and bring the state up to date."""
    parents, offsets, rotations, places, turns = state
    x, y, z, w = turn
    if parents[joint] >= 0:
        x, y, z, w = multiply(inverse(row_of(turns, parents[joint])), turn)
    size = math.sqrt(x * x + y * y + z * z + w * w)
    rotations[joint, 0], rotations[joint, 1] = x / size, y / size
    rotations[joint, 2], rotations[joint, 3] = z / size, w / size
    chain(parents, offsets, rotations, places, turns)


@kernel
def _slide(state: State, joint: int, move: Vector) -> None:
    """Move a joint through the world, and bring the state up to date."""
    parents, offsets, rotations, places, turns = state
    step = rotate(inverse(row_of(turns, parents[joint])), move[0], move[1], move[2])
    for axis in range(3):
        offsets[joint, axis] += step[axis]
    chain(parents, offsets, rotations, places, turns)


@kernel
def _reach(legs: Legs, state: State, leg: int, goal: Vector, longest: float) -> None:
    """Bring a leg's end to a goal. The knee stays in the plane that it bends in."""
    places, turns = state[3], state[4]
    upper, middle = legs.points[leg, UPPER], legs.points[leg, MIDDLE]
    hip, knee = point_of(places, upper), point_of(places, middle)
    end = _at(places, turns, legs.ends[leg], legs.tips[leg])
    thigh, shin = plus(knee, hip, -1.0), plus(end, knee, -1.0)
    a, b, way = _length(thigh), _length(shin), plus(goal, hip, -1.0)
    if min(a, b) < 1e-3 * legs.length:  # a leg of one bone cannot fold, so it is drawn up whole
        _slide(state, upper, plus(goal, end, -1.0))
        return
    line = plus(end, hip, -1.0)
    line = plus((0.0, 0.0, 0.0), line, 1 / max(_length(line), 1e-9))
    out = plus(thigh, line, -dot(thigh, line))
    span = min(max(_length(way), abs(a - b) + 0.1 * min(a, b)), longest)
    along = (span * span + a * a - b * b) / (2 * span)
    aside = math.sqrt(max(a * a - along * along, 0.0))
    # A leg that is all but straight does not show which way it bends, so it is told.
    forward = rotate(
        row_of(turns, upper), legs.knees[leg, 0], legs.knees[leg, 1], legs.knees[leg, 2]
    )
    doubt = max(min(0.15 * (a + b), aside) - _length(out), 0.0)
    out = plus(out, plus(forward, line, -dot(forward, line)), 3 * doubt)
    bent = plus(plus((0.0, 0.0, 0.0), line, along), out, aside / max(_length(out), 1e-9))
    swing, lower_turn = between(line, way, 1.0), row_of(turns, middle)
    _face(state, upper, multiply(multiply(swing, between(thigh, bent, 1.0)), row_of(turns, upper)))
    onward = plus(plus((0.0, 0.0, 0.0), line, span), bent, -1.0)
    _face(state, middle, multiply(multiply(swing, between(shin, onward, 1.0)), lower_turn))


@kernel
def _carriage(tops: Array, body: Array, sinks: Array) -> tuple[Quaternion, Vector]:
    """The turn, and then the move, that lift each end of a body whose legs hang from `tops`."""
    if len(tops) < 4:
        return (0.0, 0.0, 0.0, 1.0), (body[X], body[Y], body[Z] - sinks[0])
    hind, fore = body[Z] - sinks[0], body[FORE] - sinks[1]
    hips = plus(point_of(tops, 0), plus(point_of(tops, 1), point_of(tops, 0), -1.0), 0.5)
    shoulders = plus(point_of(tops, 2), plus(point_of(tops, 3), point_of(tops, 2), -1.0), 0.5)
    trunk = plus(shoulders, hips, -1.0)
    length, flat = max(_length(trunk), 1e-9), max(math.hypot(trunk[0], trunk[1]), 1e-9)
    most = max(STEEPEST * length, abs(trunk[2]))
    height = min(max(trunk[2] + fore - hind, -most), most)
    shortened = math.sqrt(max(length**2 - height**2, 0.0)) / flat
    turn = between(trunk, (trunk[0] * shortened, trunk[1] * shortened, height), 1.0)
    middle = plus(hips, trunk, 0.5)
    goal = plus(middle, (body[X], body[Y], (hind + fore) / 2), 1.0)
    return turn, plus(goal, rotate(turn, middle[0], middle[1], middle[2]), -1.0)


@kernel
def _held_back(tops: Array, goals: Array, spans: Array, plan: Array) -> Array:
    """The plan, with the body kept near enough to each foot that bears it.

    A trunk that pitches covers less ground, and would drag its outermost feet after it.
    """
    turn, move = _carriage(tops, plan[-1], np.zeros(2))
    held = plan.copy()
    for leg in range(len(tops)):
        top = plus(rotate(turn, tops[leg, 0], tops[leg, 1], tops[leg, 2]), move, 1.0)
        x, y, _ = plus(point_of(goals, leg), top, -1.0)
        share = plan[leg, BEARING] * max(1 - spans[leg, 2] / max(math.hypot(x, y), 1e-9), 0.0)
        held[-1, X] += share * x
        held[-1, Y] += share * y
    return held


@kernel
def _sinks(legs: Legs, tops: Array, goals: Array, spans: Array, plan: Array) -> Array:
    """How much lower each end of the body must go, for the feet that bear it to reach.

    First it rises, to make room for a leg that would be folded too far. See `fit` for `spans`.
    """
    sinks = np.zeros(2)
    for attempt in range(3):  # as one end of a quadruped moves, the other shifts a little
        turn, move = _carriage(tops, plan[-1], sinks)
        more = np.zeros(2)
        for leg in range(len(tops)):
            top = plus(rotate(turn, tops[leg, 0], tops[leg, 1], tops[leg, 2]), move, 1.0)
            x, y, z = plus(top, point_of(goals, leg), -1.0)
            if attempt == 0:
                cramped = max(spans[leg, 0] - z, 0.0)
                more[leg // 2] -= cramped**2 / (cramped + 0.1 * legs.length)
            else:
                longest = spans[leg, 1]
                upright = math.sqrt(max(longest**2 - x * x - y * y, min(z, 0.6 * longest) ** 2))
                more[leg // 2] = max(more[leg // 2], (z - upright) * plan[leg, BEARING])
        for half in range(2):
            sinks[half] = min(sinks[half] + more[half], DEEPEST * legs.length)
    return sinks


@kernel
def _uncramped(drop: float, comfortable: float) -> float:
    """How far under its hip a foot goes. If it came up to the hip, the knee would spin round."""
    if drop >= comfortable or comfortable <= 0:
        return drop
    give = 0.5 * comfortable
    return comfortable - give * math.tanh((comfortable - drop) / give)


@kernel
def _depth(legs: Legs, state: State, leg: int, end: Vector, rise: tuple[float, float]) -> float:
    """How far a sole reaches below a slope that passes through the leg's `end`."""
    depth = -math.inf
    for which in (HEEL, TOE):
        point = _at(state[3], state[4], legs.sole_joints[leg, which], legs.sole_places[leg, which])
        x, y, z = plus(point, end, -1.0)
        depth = max(depth, rise[0] * x + rise[1] * y - z)
    return depth


@kernel
def fit(legs: Legs, plan: Array, root: Array, rotations: Array, offsets: Array) -> None:
    """Change a pose that stands on the stage over a flat floor.

    Joints that do not hang from their legs are only turned, and have still to be brought along.
    """
    count, feet = len(legs.parents), len(legs.points)
    places, turns = np.empty((count, 3), np.float32), np.empty((count, 4), np.float32)
    state = (legs.parents, offsets, rotations, places, turns)
    chain(*state)
    flat_turns = turns.copy()
    # All of these are measured from where the root was.
    tops, goals = np.empty((feet, 3)), np.empty((feet, 3))
    tilts, depths = np.empty((feet, 4)), np.empty(feet)
    spans = np.empty((feet, 3))  # each leg's least comfortable height, greatest length and spread
    for leg in range(feet):
        top, knee = (
            point_of(places, legs.points[leg, UPPER]),
            point_of(places, legs.points[leg, MIDDLE]),
        )
        end = _at(places, turns, legs.ends[leg], legs.tips[leg])
        heel = _at(places, turns, legs.sole_joints[leg, HEEL], legs.sole_places[leg, HEEL])
        toe = _at(places, turns, legs.sole_joints[leg, TOE], legs.sole_places[leg, TOE])
        pivot = ((heel[0] + toe[0]) / 2, (heel[1] + toe[1]) / 2, -root[2])
        tilt = between(UP, (-plan[leg, RISE_X], -plan[leg, RISE_Y], 1.0), 1.0)
        x, y, z = plus(end, pivot, -1.0)
        goal = plus(plus(pivot, rotate(tilt, x, y, z), 1.0), point_of(plan, leg), 1.0)
        for axis in range(3):
            tops[leg, axis], goals[leg, axis] = top[axis], goal[axis]
        tilts[leg, 0], tilts[leg, 1], tilts[leg, 2], tilts[leg, 3] = tilt
        full = _length(plus(knee, top, -1.0)) + _length(plus(end, knee, -1.0))
        depths[leg] = _depth(legs, state, leg, end, (0.0, 0.0))
        spans[leg, 0] = min(top[2] - end[2], CRAMPED * full)
        spans[leg, 1] = max(_length(plus(end, top, -1.0)), STRAIGHTEST * full)
        spans[leg, 2] = max(math.hypot(end[0] - top[0], end[1] - top[1]), WIDEST * full)
    if feet == 4:
        plan = _held_back(tops, goals, spans, plan)
    turn, move = _carriage(tops, plan[-1], _sinks(legs, tops, goals, spans, plan))
    _face(state, 0, multiply(turn, row_of(turns, 0)))
    for axis in range(3):
        root[axis] += move[axis]
    for leg in range(feet):
        x, y, z = plus(point_of(goals, leg), move, -1.0)
        hip = float(places[legs.points[leg, UPPER], 2])
        comfortable = spans[leg, 0] * (1 - 0.35 * plan[leg, BEARING])  # a planted foot must stay
        z, foot = hip - _uncramped(hip - z, comfortable), legs.points[leg, FOOT]
        _reach(legs, state, leg, (x, y, z), spans[leg, 1])
        if foot >= 0:
            _face(state, foot, multiply(row_of(tilts, leg), row_of(flat_turns, foot)))
            continue
        # A foot that has no joint turns with its shin, and so is lifted off whichever end digs in.
        end = _at(places, turns, legs.ends[leg], legs.tips[leg])
        dug = depths[leg] - _depth(legs, state, leg, end, (plan[leg, RISE_X], plan[leg, RISE_Y]))
        _reach(legs, state, leg, (x, y, z - dug), spans[leg, 1])
