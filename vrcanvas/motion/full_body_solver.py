"""The kernels of full-body inverse kinematics.

The trunk is solved first. It gives as little as it can, so that each held hand and foot is within
its limb's reach. The limbs are then solved exactly. A fixed number of rounds starts from the same
pose each time, so the result is a continuous function of the pull.

Places are in the pose's world, from its root, in units of half the body's size. A joint is turned
*by* a turn in that world, before whatever carries it is moved.
"""

import math
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.joint_limits import (
    CONE,
    Record,
    clamped,
    quaternion_of,
    swing_and_twist,
    turn_about,
    vector_of,
    within_cone,
)
from vrcanvas.motion.turns import (
    Quaternion,
    Vector,
    dot,
    inverse,
    multiply,
    plus,
    point_of,
    rotate,
    row_of,
)

# What it costs to bend a part by a radian, or to shift the hips by a unit, squared.
SPINE, NECK, COLLAR, PELVIS, SUPPLE, RIGID = 1.0, 1.0, 1.0, 2.0, 0.1, 40.0
HIPS = (20.0, 20.0, 7.0)  # a body crouches more readily than it leaves its balance
FORCE, DRAGGING_FORCE = 9.0, 1.5  # the most that a pull exerts: against pins, and with none
DAMPING, SHIFT_DAMPING = 1.0, 3.0  # added to those costs within a round, for each unit of force
LEVER = 0.7  # units: the longest for which that is enough
ROUNDS, PIN_ROUNDS, SWEEPS = 18, 8, 20
LONG_LIMB = 0.55  # units: one that pulls with full force
EASED = 0.12  # radians of bend that a limb keeps, as it would snap straight
CLEARLY_BENT = 0.35  # radians, beyond which a pose shows the plane that a limb bends in
FADE = 0.9  # radians; see `clamped`
BEHIND = 0.42  # one less the cosine of the angle from right behind a cone at which a pull fades
MARGIN = 0.07  # radians short of a limit at which the trunk starts to help a limb
SWIVEL_STEPS = 32
STILL, ZERO = (0.0, 0.0, 0.0, 1.0), (0.0, 0.0, 0.0)

# What a limb has to do.
REACH = 0  # bring its end to a goal
AIM = 1  # point its first bone at a goal, as if the rest were part of it
SWIVEL = 2  # turn about the line to its pinned end
FOLD = 3  # point its second bone at a goal, from its pinned middle

# A joint of the trunk takes a share of the three unknowns from `first` on. Node 0 only shifts.
NODE = np.dtype(
    [
        *((name, int) for name in ("joint", "parent", "first")),
        ("share", float),
        ("offset", float, 3),  # from its parent node
        ("cone", CONE),
        ("sines", float, 2),  # of half its swing and half its twist
    ]
)
# A point that a node carries, and that is pinned or pulled.
ANCHOR = np.dtype(
    [("node", int), ("is_pulled", int), ("holds_turn", int)]
    + [(name, float, 3) for name in ("offset", "place")]
)
LIMB = np.dtype(
    [
        *((name, int) for name in ("node", "task", "is_pulled", "holds_turn", "upper", "middle")),
        ("end", int),  # these three are joints, or −1
        ("is_frozen", int),  # its middle and its end are both pinned
        *((name, float, 3) for name in ("offset", "place")),  # of its top, and of its goal
        *((name, float, 3) for name in ("bone", "onward", "line")),  # directions; top to end last
        *(
            (name, float, 3) for name in ("way", "side", "out")
        ),  # it folds to, its hinge, its middle
        ("to_axis", float, 4),  # the turn from its line to its cone's axis
        *((name, float) for name in ("first", "second", "near", "far")),  # lengths
        *((name, float) for name in ("bend", "least_bend", "most_bend")),
        ("upper_cone", CONE),
        ("end_cone", CONE),
        ("cosines", float, 2),  # of the swings beyond which the trunk helps those two
    ]
)


class PullProblem(NamedTuple):
    """All that stays the same throughout a drag."""

    nodes: Array
    anchors: Array
    limbs: Array
    costs: Array  # (unknowns,): the shift first; infinite if the body is dragged instead
    dampings: Array  # (unknowns,)
    is_equality: Array  # (conditions,), in the order of `_measure`
    is_pulling: Array  # (conditions,)
    force: float


@kernel
def _turned(turn: Quaternion, vector: Vector) -> Vector:
    return rotate(turn, vector[0], vector[1], vector[2])


@kernel
def _length(vector: Vector) -> float:
    return math.sqrt(dot(vector, vector))


@kernel
def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def _normal(x: float, y: float, z: float, w: float) -> Quaternion:
    scale = 1 / math.sqrt(x * x + y * y + z * z + w * w + 1e-30)
    return x * scale, y * scale, z * scale, w * scale


@kernel
def _arc(a: Vector, b: Vector) -> Quaternion:
    """The shortest turn between directions that are not opposed."""
    x, y, z = _cross(a, b)
    return _normal(x, y, z, math.sqrt(dot(a, a) * dot(b, b)) + dot(a, b) + 1e-12)


@kernel
def _node_turn(node: Record, unknowns: Array) -> Quaternion:
    first, half = node["first"], node["share"] / 2
    return _normal(
        unknowns[first] * half, unknowns[first + 1] * half, unknowns[first + 2] * half, 1.0
    )


@kernel
def _carried(item: Record, node: int, world: Array) -> Vector:
    """`world` (nodes, 7) has each node's turn from how it was, and its place."""
    place = world[node, 4], world[node, 5], world[node, 6]
    return plus(place, _turned(row_of(world, node), vector_of(item["offset"])), 1.0)


@kernel
def _goal(limb: Record, world: Array, shift: Vector) -> Vector:
    """From the limb's top, as it would be if the trunk had not turned."""
    place = plus(vector_of(limb["place"]), shift, float(limb["is_pulled"]))
    way = plus(place, _carried(limb, limb["node"], world), -1.0)
    return _turned(inverse(row_of(world, limb["node"])), way)


@kernel
def _strains(limb: Record, goal: Vector, above: Quaternion) -> tuple[float, float, float, float]:
    """By how much a goal is too far, too near, and outside the cones of the top and the end."""
    first, second, span = limb["first"], limb["second"], max(_length(goal), 1e-6)
    axis, line, out = (
        vector_of(limb["upper_cone"]["axis"]),
        vector_of(limb["line"]),
        vector_of(limb["out"]),
    )
    along, aside, beyond = 1.0, 0.0, 1.0
    if limb["task"] != AIM:
        # The triangle of its bones is rounded off, or slopes would be infinite as it straightens.
        whole = first + second
        slack = whole - math.sqrt(math.sqrt(span**4 + limb["near"] ** 4 / 2))
        base = whole - (slack + math.sqrt(slack * slack + (0.01 * whole) ** 2)) / 2
        along = min(
            max((base * base + first * first - second * second) / (2 * base), -first), first
        )
        aside, beyond = math.sqrt(first * first - along * along), base - along
    size, to_axis = math.sqrt(along * along + aside * aside), quaternion_of(limb["to_axis"])
    nearness = (along * dot(goal, axis) - aside * dot(goal, _turned(to_axis, out))) / size
    top = span * limb["cosines"][0] - nearness
    end = -1.0
    if limb["holds_turn"] and not limb["is_pulled"]:
        lower = plus(plus(ZERO, line, beyond), out, -aside)
        lower = _turned(above, _turned(_arc(axis, goal), _turned(to_axis, lower)))
        cone = limb["end_cone"]
        held = _turned(quaternion_of(cone["deviation"]), vector_of(cone["axis"]))
        end = span * (limb["cosines"][1] - dot(lower, held) / _length(lower))
    return span - limb["far"], -1.0 if limb["is_pulled"] else limb["near"] - span, top, end


@kernel
def _measure(
    nodes: Array,
    anchors: Array,
    limbs: Array,
    unknowns: Array,
    pull: tuple[Vector, Quaternion],
    world: Array,
    values: Array,
) -> None:
    """Pose the trunk in `world`, and fill in `values`, which are to be zero, or at most zero."""
    world[0, 0], world[0, 1], world[0, 2], world[0, 3] = STILL
    world[0, 4], world[0, 5], world[0, 6] = unknowns[0], unknowns[1], unknowns[2]
    row = 0
    for index in range(1, len(nodes)):
        node = nodes[index]
        by, cone = _node_turn(node, unknowns), node["cone"]
        turn = multiply(row_of(world, node["parent"]), by)
        world[index, 0], world[index, 1], world[index, 2], world[index, 3] = turn
        world[index, 4], world[index, 5], world[index, 6] = _carried(node, node["parent"], world)
        x, y, z, w = multiply(by, quaternion_of(cone["deviation"]))
        along = dot((x, y, z), vector_of(cone["axis"])) ** 2
        swing, twist = node["sines"][0], node["sines"][1]
        values[row] = (1 - along - w * w - swing * swing) / swing
        values[row + 1] = (along - twist * twist * (along + w * w)) / twist
        row += 2
    for index in range(len(anchors)):
        anchor = anchors[index]
        goal = plus(vector_of(anchor["place"]), pull[0], float(anchor["is_pulled"]))
        miss = plus(_carried(anchor, anchor["node"], world), goal, -1.0)
        values[row], values[row + 1], values[row + 2] = miss
        row += 3
        if anchor["holds_turn"]:
            wanted = pull[1] if anchor["is_pulled"] else STILL
            x, y, z, w = multiply(row_of(world, anchor["node"]), inverse(wanted))
            values[row], values[row + 1], values[row + 2] = x, y, z
            row += 3
    for index in range(len(limbs)):
        limb = limbs[index]
        if limb["task"] <= AIM:
            strains = _strains(limb, _goal(limb, world, pull[0]), row_of(world, limb["node"]))
            values[row], values[row + 1], values[row + 2], values[row + 3] = strains
            row += 4


@kernel
def _forces(
    slopes: Array, give: Array, misses: Array, softness: Array, is_equality: Array, forces: Array
) -> None:
    """Projected Gauss-Seidel: improve the `forces` that meet linear conditions at least cost.

    `slopes` is (unknowns, conditions), `give` is how far a force moves each unknown, and `misses`
    are the conditions' values with no force.
    """
    count = len(misses)
    coupling, is_known = np.zeros((count, count)), np.zeros(count, np.bool_)
    applied = np.zeros(count)
    for sweep in range(SWEEPS + 1):
        for row in range(count):
            if forces[row] == 0 and (sweep == 0 or not (is_equality[row] or misses[row] > 0)):
                continue
            if not is_known[row]:  # most conditions are never active
                is_known[row] = True
                for unknown in range(len(give)):
                    moved = slopes[unknown, row] * give[unknown]
                    for other in range(count):
                        coupling[row, other] += moved * slopes[unknown, other]
            if sweep > 0:  # the first only applies the forces of the round before
                unmet = misses[row] - softness[row] * forces[row]
                forces[row] += unmet / (coupling[row, row] + softness[row])
                forces[row] = forces[row] if is_equality[row] else max(forces[row], 0.0)
            change, applied[row] = forces[row] - applied[row], forces[row]
            for other in range(count):
                misses[other] -= change * coupling[row, other]


@kernel
def _conviction(limb: Record, goal: Vector) -> float:
    """The share of its force with which a limb pulls on the trunk.

    Towards a goal right behind its cone, or at its top, a body could turn either way, and would
    flip from one to the other. So there it lets go.
    """
    span = max(_length(goal), 1e-6)
    of_line = dot(goal, vector_of(limb["upper_cone"]["axis"])) / span
    of_bone = limb["cosines"][0] - _strains(limb, goal, STILL)[2] / span
    facing = min(max(1 + min(of_line, of_bone), 0.0) / BEHIND, 1.0)
    return max(facing * facing * min(span / (0.6 * limb["far"]), 1.0), 1e-6)


@kernel
def _solve_trunk(problem: PullProblem, pull: tuple[Vector, Quaternion], world: Array) -> Array:
    """The unknowns, by sequential quadratic programming. It leaves `world` posed by them."""
    nodes, anchors, limbs, costs, dampings, is_equality, is_pulling, force = problem
    size, count, nudge = len(costs), len(is_equality), 1e-6
    unknowns, give, relaxing = np.zeros(size), np.zeros(size), np.zeros(size)
    values, nudged, misses = np.zeros(count), np.zeros(count), np.zeros(count)
    forces, softness, allowed = np.zeros(count), np.zeros(count), np.zeros(count)
    slopes, effort = np.zeros((size, count)), force
    _measure(nodes, anchors, limbs, unknowns, (ZERO, STILL), world, allowed)
    if len(limbs) and limbs[0]["is_pulled"] and limbs[0]["task"] <= AIM:
        force *= _conviction(limbs[0], _goal(limbs[0], world, pull[0]))
    for step in range(ROUNDS + PIN_ROUNDS):
        _measure(nodes, anchors, limbs, unknowns, pull, world, values)
        is_settling, miss, is_met = step >= ROUNDS, 0.0, True  # the last rounds only restore pins
        for row in range(count):
            misses[row] = values[row] - max(allowed[row], 0.0)
            unmet = abs(misses[row]) if is_equality[row] else max(misses[row], 0.0)
            miss += unmet * unmet if is_pulling[row] else 0.0
            is_met = is_met and (unmet < 1e-8 or (is_settling and is_pulling[row]))
        if is_met and (step == 0 or is_settling):
            break
        for row in range(count):
            # A pull is a spring that softens as it stretches, so that its force is bounded.
            softness[row] = 1e-5 + (math.sqrt(miss) / force if is_pulling[row] else 0.0)
            if is_settling and is_pulling[row]:
                softness[row] = 1e12
            if step == ROUNDS:
                forces[row] = 0.0
        # Rounds would overshoot where conditions curve, and the more so the harder they press.
        pressing = 0.0
        for row in range(count):
            pressing += 0.0 if is_pulling[row] else forces[row] ** 2
        effort = (effort + problem.force + math.sqrt(pressing)) / 2
        for unknown in range(size):
            if math.isinf(costs[unknown]):
                continue
            give[unknown] = 1 / (costs[unknown] + effort * dampings[unknown])
            unbending = -unknowns[unknown] * costs[unknown] * give[unknown]
            relaxing[unknown] = 0.0 if is_settling else unbending
            unknowns[unknown] += nudge
            _measure(nodes, anchors, limbs, unknowns, pull, world, nudged)
            unknowns[unknown] -= nudge
            for row in range(count):
                slopes[unknown, row] = (nudged[row] - values[row]) / nudge
                misses[row] += slopes[unknown, row] * relaxing[unknown]
        _forces(slopes, give, misses, softness, is_equality, forces)
        for unknown in range(size):
            unknowns[unknown] += relaxing[unknown]
            for row in range(count):
                unknowns[unknown] -= give[unknown] * slopes[unknown, row] * forces[row]
    _measure(nodes, anchors, limbs, unknowns, pull, world, values)
    return unknowns


@kernel
def _folded(limb: Record, bend: float) -> Quaternion:
    """The turn of a knee or elbow that leaves it bent by this much, on its hinge."""
    bone, onward = vector_of(limb["bone"]), vector_of(limb["onward"])
    way, side, was = vector_of(limb["way"]), vector_of(limb["side"]), limb["bend"]
    bend = min(max(bend, limb["least_bend"]), limb["most_bend"])
    angle = math.atan2(abs(dot(onward, side)), dot(onward, way))
    if angle > 1e-6 and bend > was:  # it was nearly straight, and a little off its hinge
        angle = math.acos(min((was * math.cos(angle) + 3 * (bend - was)) / bend, 1.0))
    angle = math.copysign(angle, dot(onward, side))
    way = plus(plus(ZERO, way, math.cos(angle)), side, math.sin(angle))
    return multiply(turn_about(_cross(bone, way), bend), _arc(onward, bone))


@kernel
def _aimed(limb: Record, goal: Vector) -> Quaternion:
    """The turn from a limb's line to a goal, by way of its cone's axis, so that it gains no twist.

    Some direction has to be ambiguous. This puts it where the limb cannot go, and fades out there.
    """
    axis, line = vector_of(limb["upper_cone"]["axis"]), vector_of(limb["line"])
    core = min(0.25 * (limb["first"] + limb["second"]), limb["far"]) if limb["is_pulled"] else 0.0
    core = min(core, limb["near"]) if limb["task"] == REACH else core
    pivot, was = _cross(axis, goal), math.acos(min(max(dot(axis, line), -1.0), 1.0))
    angle = math.atan2(_length(pivot), dot(axis, goal))
    if limb["is_pulled"]:
        angle = clamped(angle, max(was, math.pi - FADE), FADE)
        angle *= min(_length(goal) / max(core, 1e-9), 1.0)
    return multiply(turn_about(pivot, angle), quaternion_of(limb["to_axis"]))


@kernel
def _reached(limb: Record, goal: Vector) -> tuple[Quaternion, Quaternion]:
    """The turns of a limb's top and middle."""
    upper, lower = _aimed(limb, goal), STILL
    if limb["task"] == REACH:
        first, second = limb["first"], limb["second"]
        cosine = (dot(goal, goal) - first * first - second * second) / (2 * first * second)
        lower = _folded(limb, math.acos(min(max(cosine, -1.0), 1.0)))
        line = plus(ZERO, vector_of(limb["bone"]), first)
        line = plus(line, _turned(lower, vector_of(limb["onward"])), second)
        upper = multiply(upper, _arc(line, vector_of(limb["line"])))
    if limb["is_pulled"]:
        upper = within_cone(limb["upper_cone"], upper, FADE)
    return upper, lower


@kernel
def _room(cone: Record, by: Quaternion) -> float:
    """Radians to the nearest limit."""
    _, swing, twist = swing_and_twist(cone, by)
    return min(cone["swing"] - swing, cone["twist"] - abs(twist))


@kernel
def _swivelled(limb: Record, axis: Vector, arm: Vector, shift: Vector) -> Quaternion:
    """The turn of a limb about `axis` that follows the end of `arm` as it shifts, up to a limit."""
    wanted = plus(plus(arm, shift, 1.0), axis, -dot(shift, axis))
    angle = math.atan2(dot(_cross(arm, wanted), axis), dot(arm, wanted))
    angle = clamped(angle, math.pi - FADE, FADE) * min(2 * _length(wanted) / _length(arm), 1.0)
    if limb["upper_cone"]["twist"] >= math.pi:
        return turn_about(axis, angle)
    pace, reached = 1.0, 0.0
    for step in range(1, SWIVEL_STEPS + 1):
        tried = angle * step / SWIVEL_STEPS
        room = _room(limb["upper_cone"], turn_about(axis, tried))
        if limb["holds_turn"]:
            room = min(room, _room(limb["end_cone"], turn_about(axis, -tried)))
        pace = min(pace, max(room, 0.0) / (min(0.1, 0.2 * abs(tried)) + 1e-9))
        reached += pace * angle / SWIVEL_STEPS
    return turn_about(axis, reached)


@kernel
def _posed_limb(limb: Record, goal: Vector, shift: Vector) -> tuple[Quaternion, Quaternion]:
    first, second = limb["first"], limb["second"]
    bone, onward = vector_of(limb["bone"]), vector_of(limb["onward"])
    if limb["task"] == SWIVEL:  # a straight limb is taken to be a little bent, to give a grip
        radius = max(first * dot(bone, vector_of(limb["out"])), 0.15 * first)
        arm = plus(ZERO, vector_of(limb["out"]), radius)
        return _swivelled(limb, vector_of(limb["line"]), arm, shift), STILL
    if limb["task"] == FOLD:
        arm = plus(ZERO, vector_of(limb["way"]), second * max(math.sin(limb["bend"]), 0.15))
        wanted = plus(shift, onward, second)
        bend = math.atan2(_length(_cross(bone, wanted)), dot(bone, wanted))
        bend = limb["bend"] + (bend - limb["bend"]) * min(4 * _length(wanted) / second, 1.0)
        return _swivelled(limb, bone, arm, shift), _folded(limb, bend)
    return _reached(limb, goal)


@kernel
def _dragged(limb: Record, goal: Vector, upper: Quaternion, lower: Quaternion) -> Vector:
    """How far a limb that is stretched out drags a body with no pins."""
    span = _length(goal)
    if span <= limb["far"]:
        return ZERO
    end = plus(ZERO, vector_of(limb["line"]), limb["far"])
    if limb["task"] == REACH:
        end = plus(ZERO, vector_of(limb["bone"]), limb["first"])
        end = plus(end, _turned(lower, vector_of(limb["onward"])), limb["second"])
    # What a limit keeps it from is made up gradually.
    aside = plus(plus(ZERO, goal, limb["far"] / span), _turned(upper, end), -1.0)
    return plus(plus(ZERO, goal, 1 - limb["far"] / span), aside, min(span / limb["far"] - 1, 1.0))


@kernel
def _put(table: Array, row: int, turn: Quaternion) -> None:
    if row >= 0:
        table[row, 0], table[row, 1], table[row, 2], table[row, 3] = turn


@kernel
def solve(problem: PullProblem, shift: Vector, turn: Quaternion, by: Array) -> Vector:
    """Fill in what each joint is turned `by` (joints, 4), and return the root's shift."""
    nodes, anchors, limbs = problem.nodes, problem.anchors, problem.limbs
    world = np.empty((len(nodes), 7))
    unknowns = _solve_trunk(problem, (shift, turn), world)
    moved, is_dragged = point_of(unknowns.reshape(-1, 3), 0), math.isinf(problem.costs[0])
    for index in range(1, len(nodes)):
        _put(by, nodes[index]["joint"], _node_turn(nodes[index], unknowns))
    for anchor in anchors:
        if is_dragged:
            goal = plus(vector_of(anchor["place"]), shift, 1.0)
            moved = plus(goal, _carried(anchor, anchor["node"], world), -1.0)
    for limb in limbs:
        goal, above = _goal(limb, world, shift), row_of(world, limb["node"])
        upper, lower = _posed_limb(limb, goal, shift)
        if limb["is_frozen"]:
            upper, lower = inverse(above), STILL
        _put(by, limb["upper"], upper)
        _put(by, limb["middle"], lower)
        if limb["holds_turn"]:
            end = inverse(multiply(above, multiply(upper, lower)))
            if limb["is_pulled"] and limb["task"] != SWIVEL:
                end = within_cone(limb["end_cone"], multiply(end, turn), FADE)
            _put(by, limb["end"], end)
        if is_dragged:
            moved = _turned(above, _dragged(limb, goal, upper, lower))
    return moved


@kernel
def turn_rotations(
    parents: Array, carriers: Array, order: Array, turns: Array, by: Array, rotations: Array
) -> None:
    """Turn `rotations` (joints, 4), whose `turns` in the world are given, `by` those of `_solve`.

    A joint whose carrier is not its parent gets the turn in the world that it is to end up with.
    """
    moved, hung = np.empty_like(by), np.empty_like(by)
    for joint in order:
        above = STILL if joint == 0 else row_of(moved, carriers[joint])
        _put(moved, joint, multiply(above, row_of(by, joint)))
    for joint in range(len(parents)):
        parent, turn = parents[joint], row_of(turns, joint)
        was = STILL if parent < 0 else row_of(turns, parent)
        above = STILL if parent < 0 else row_of(hung, parent)
        local = multiply(inverse(was), multiply(row_of(by, joint), turn))
        if carriers[joint] != parent:
            local = multiply(inverse(above), multiply(row_of(moved, joint), turn))
        _put(hung, joint, multiply(above, local))
        if carriers[joint] != parent or row_of(by, joint) != STILL:
            _put(rotations, joint, local)


@kernel
def turn_from(wanted: Array, was: Array) -> Quaternion:
    x, y, z, w = multiply(quaternion_of(wanted), inverse(quaternion_of(was)))
    return _normal(x, y, z, w) if w >= 0 else _normal(-x, -y, -z, -w)
