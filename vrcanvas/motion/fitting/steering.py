"""Where wrists must go, a frame at a time, for hands to touch what they should and nothing else."""

import math

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.fitting import hulls
from vrcanvas.motion.fitting.hulls import (
    CHEST,
    ELBOWS,
    HANDS,
    HEAD,
    PARTS,
    SHOULDERS,
    WRISTS,
    length,
    scaled,
    turned,
)
from vrcanvas.motion.turns import (
    Quaternion,
    Vector,
    between,
    dot,
    inverse,
    multiply,
    plus,
    point_of,
    row_of,
)

ROUNDS, CLOSINGS = 10, 3
SETTLED = 3  # times the gap that is wanted: a smaller move is a hand's last
STRAIGHTEST = 0.98  # of an arm's length, unless the source's is straighter
LEANING = 1.5  # how much a hand that is deep in a part leaves it on its own side
PAST_THIGHS = 2.0  # and more, so that a striding thigh goes past a hand and does not kick it along

Pose = tuple[Array, Array]  # the places and the turns of a body's mounts
Shapes = tuple[Array, Array, Array, Array]  # hulls' faces and halves, hands' radii, and scratch


@kernel
def _swing(places: Array, hand: int, wrist: Vector, held: float) -> Quaternion:
    """A free hand turns as its arm swings, but one that is `held` keeps the source's attitude."""
    shoulder = point_of(places, SHOULDERS + hand)
    before = plus(point_of(places, WRISTS + hand), shoulder, -1.0)
    return between(before, plus(wrist, shoulder, -1.0), 1 - held)


@kernel
def _hand_at(pose: Pose, hand: int, wrist: Vector, held: float) -> tuple[Vector, Quaternion]:
    """Its middle and its turn, if its wrist is moved."""
    places, turns = pose
    swing = _swing(places, hand, wrist, held)
    palm = plus(point_of(places, HANDS + hand), point_of(places, WRISTS + hand), -1.0)
    return plus(wrist, turned(swing, palm), 1.0), multiply(swing, row_of(turns, HANDS + hand))


@kernel
def _within_reach(places: Array, hand: int, wrist: Vector) -> Vector:
    shoulder, elbow = point_of(places, SHOULDERS + hand), point_of(places, ELBOWS + hand)
    before, away = point_of(places, WRISTS + hand), plus(wrist, shoulder, -1.0)
    upper, lower = length(plus(elbow, shoulder, -1.0)), length(plus(before, elbow, -1.0))
    span = length(plus(before, shoulder, -1.0))
    shortest = min(span, abs(upper - lower) + 0.3 * min(upper, lower))
    wanted = min(max(length(away), shortest), max(STRAIGHTEST * (upper + lower), span))
    return plus(shoulder, away, wanted / max(length(away), 1e-9))


@kernel
def _on_the_part(
    pose: Pose, shapes: Shapes, hand: int, turn: Quaternion, part: int, way: Vector, gap: float
) -> Vector:
    """Where a hand's middle is `gap` from a part, along a way from its middle in its frame."""
    (places, turns), (faces, _, radii, depths) = pose, shapes
    facing = row_of(turns, part)
    hulls.depths_in(
        faces, part, hulls.seen_from(facing, turn), point_of(radii, hand), (0.0, 0.0, 0.0), depths
    )
    far = hulls.way_out(faces, part, depths, way, gap)
    return plus(point_of(places, part), turned(facing, way), far)


@kernel
def _to_touch(
    pose: Pose, shapes: Shapes, hand: int, wrist: Vector, held: float, touch: tuple[Array, ...]
) -> Vector:
    """The wrist's move that puts a hand where the source's is on the body, as far as it counts."""
    (weights, bearings, gaps), move = touch, (0.0, 0.0, 0.0)
    middle, turn = _hand_at(pose, hand, wrist, held)
    for part in range(PARTS):
        x, y, z = point_of(shapes[1], part)
        if weights[part] > 0 and x > 0:
            way = x * bearings[part, 0], y * bearings[part, 1], z * bearings[part, 2]
            goal = _on_the_part(pose, shapes, hand, turn, part, way, gaps[part])
            move = plus(move, plus(goal, middle, -1.0), weights[part])
    return move


@kernel
def _to_close_in(
    pose: Pose, shapes: Shapes, hand: int, wrist: Vector, held: float, touch: tuple[Array, ...]
) -> Vector:
    """The wrist's move onto the nearest of the body, for an arm too short to reach the place."""
    part = int(touch[0].argmax())
    if shapes[1][part, 0] == 0:
        return 0.0, 0.0, 0.0
    middle, turn = _hand_at(pose, hand, wrist, held)
    way = turned(inverse(row_of(pose[1], part)), plus(middle, point_of(pose[0], part), -1.0))
    goal = _on_the_part(pose, shapes, hand, turn, part, way, touch[2][part])
    return scaled(plus(goal, middle, -1.0), touch[0].sum() ** 8)


@kernel
def _lifted(places: Array, hand: int, middle: Vector, lift: float, side: Vector) -> Vector:
    """The move that raises a hand. An arm with no elbow must swing out to its `side` to do so."""
    shoulder = point_of(places, SHOULDERS + hand)
    if lift <= 0 or length(plus(point_of(places, ELBOWS + hand), shoulder, -1.0)) > 0:
        return 0.0, 0.0, max(lift, 0.0)
    x, y, z = plus(middle, shoulder, -1.0)
    out = x * side[0] + y * side[1]
    farther = math.sqrt(max(out * out + z * z - min(z + lift, 0.0) ** 2, 0.0)) - out
    return farther * side[0], farther * side[1], lift


@kernel
def _to_get_out(
    pose: Pose, shapes: Shapes, hand: int, wrist: Vector, held: float, clasp: float, gap: float
) -> Vector:
    """The wrist's move that takes a hand `gap` clear of the body and the floor."""
    (places, turns), (faces, halves, radii, depths) = pose, shapes
    (middle, turn), sizes = _hand_at(pose, hand, wrist, held), point_of(radii, hand)
    # Hands that hold each other leave by the front, together.
    own_side = turned(row_of(turns, CHEST), ((1 - 2 * hand) * (1 - clasp), -0.4 - 0.6 * clasp, 0.0))
    x, y, z = turned(inverse(turn), (0.0, 0.0, 1.0))
    lowest = middle[2] - length((x * sizes[0], y * sizes[1], z * sizes[2]))
    side = turned(row_of(turns, CHEST), (1.0 - 2 * hand, 0.0, 0.0))
    move = _lifted(places, hand, middle, gap - lowest, side)
    for part in range(PARTS):
        facing, (x, y, z) = row_of(turns, part), point_of(halves, part)
        away = plus(plus(middle, move, 1.0), point_of(places, part), -1.0)
        place = turned(inverse(facing), away)
        if not hulls.is_near((x, y, z), place, max(sizes) + gap):
            continue
        if hulls.depths_in(faces, part, hulls.seen_from(facing, turn), sizes, place, depths) >= gap:
            continue
        # The trunk and the thighs go on above and below, so the way out of them is sideways.
        way = place[0] / x, place[1] / y, place[2] / z if part == HEAD else 0.0
        way = plus(way, ((2 * hand - 1) * min(sizes) / x, 0.0, 0.0), clasp)
        leaning = LEANING * max(1 - length(way), 0.1)
        leaning += PAST_THIGHS * (1 - held) if part > HEAD else 0.0
        way = plus(way, turned(inverse(facing), own_side), leaning)
        far = hulls.way_out(faces, part, depths, way, gap)
        move = plus(move, turned(facing, way), far)
    # A hand that swings with its arm goes farther than its wrist.
    shoulder = point_of(places, SHOULDERS + hand)
    lever = length(plus(middle, shoulder, -1.0)) / max(length(plus(wrist, shoulder, -1.0)), 1e-9)
    return scaled(move, 0.9 / max(lever, 1.0))


@kernel
def _to_meet(
    pose: Pose, radii: Array, wrists: Array, held: Array, clasp: float, line: Vector
) -> Vector:
    """The right wrist's move, and the opposite of the left's, that keeps the hands as they were.

    `line` is the way from the source's left hand to its right, as long as one more than their gap.
    """
    left, left_turn = _hand_at(pose, 0, point_of(wrists, 0), held[0])
    right, right_turn = _hand_at(pose, 1, point_of(wrists, 1), held[1])
    now, way = plus(right, left, -1.0), scaled(line, 1 / max(length(line), 1e-9))
    span = length(line) - 1 + hulls.radius_towards(left_turn, point_of(radii, 0), way)
    span += hulls.radius_towards(right_turn, point_of(radii, 1), way)
    return scaled(plus(scaled(way, span), now, -1.0), clasp / 2)


@kernel
def _shift(places: Array, wrists: Array, hand: int, move: Vector) -> float:
    """Returns how far it went."""
    before = point_of(wrists, hand)
    after = _within_reach(places, hand, plus(before, move, 1.0))
    wrists[hand, 0], wrists[hand, 1], wrists[hand, 2] = after
    return length(plus(after, before, -1.0))


@kernel
def touch(
    paths: Pose,
    shapes: Shapes,
    touches: tuple[Array, ...],
    lines: Array,
    held: Array,
    wrists: Array,
) -> None:
    """Move `wrists` (frames, 2, 3) towards what they touch. See `Touches` and `_to_meet`."""
    weights, bearings, gaps, clasps = touches
    for frame in range(len(wrists)):
        pose, pair = (paths[0][frame], paths[1][frame]), wrists[frame]
        for hand in range(2):
            if held[frame, hand] > 0:
                wanted = weights[frame, hand], bearings[frame, hand], gaps[frame, hand]
                move = _to_touch(
                    pose, shapes, hand, point_of(pair, hand), held[frame, hand], wanted
                )
                is_short = _shift(pose[0], pair, hand, move) < 0.99 * length(move)
                for _ in range(CLOSINGS if is_short else 0):
                    wrist = point_of(pair, hand)
                    move = _to_close_in(pose, shapes, hand, wrist, held[frame, hand], wanted)
                    _shift(pose[0], pair, hand, move)
        if clasps[frame] > 0:
            line = point_of(lines, frame)
            move = _to_meet(pose, shapes[2], pair, held[frame], clasps[frame], line)
            _shift(pose[0], pair, 0, scaled(move, -1.0))
            _shift(pose[0], pair, 1, move)


@kernel
def keep_out(
    paths: Pose, shapes: Shapes, clasps: Array, lines: Array, held: Array, gap: float, wrists: Array
) -> None:
    """Move `wrists` until each hand is `gap` clear of the body, without parting clasped hands."""
    moved = np.empty(2)  # by each hand, in its last round
    for frame in range(len(wrists)):
        pose, pair, clasp = (paths[0][frame], paths[1][frame]), wrists[frame], clasps[frame]
        moved[:] = np.inf
        for attempt in range(ROUNDS):
            if clasp > 0 and attempt:
                move = _to_meet(
                    pose, shapes[2], pair, held[frame], clasp**8, point_of(lines, frame)
                )
                moved[0] += _shift(pose[0], pair, 0, scaled(move, -1.0))
                moved[1] += _shift(pose[0], pair, 1, move)
            for hand in range(2):
                if moved[hand] > SETTLED * gap:
                    wrist = point_of(pair, hand)
                    move = _to_get_out(pose, shapes, hand, wrist, held[frame, hand], clasp, gap)
                    moved[hand] = _shift(pose[0], pair, hand, move) if dot(move, move) else 0.0
            if max(moved[0], moved[1]) <= SETTLED * gap:
                break


@kernel
def swings(shoulders: Array, before: Array, after: Array, held: Array) -> Array:
    """As `_swing`, for one hand's wrist in every frame: (frames, 4)."""
    turns = np.empty((len(held), 4))
    for frame in range(len(held)):
        shoulder = point_of(shoulders, frame)
        was = plus(point_of(before, frame), shoulder, -1.0)
        move, turn = (
            plus(point_of(after, frame), point_of(before, frame), -1.0),
            (0.0, 0.0, 0.0, 1.0),
        )
        if dot(move, move) > 1e-12:
            turn = between(was, plus(was, move, 1.0), 1 - held[frame])
        turns[frame, 0], turns[frame, 1], turns[frame, 2], turns[frame, 3] = turn
    return turns
