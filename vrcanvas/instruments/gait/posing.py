"""An animal's joints, given its gait and where its feet are.

Each joint is worked out as a turn in the world away from the rest pose, so any rig's axes will do.
In a leg's own plane, a place is a complex number: behind, and up.
"""

import cmath
import math

import numpy as np

from vrcanvas.instruments.gait import stepping
from vrcanvas.instruments.gait.blend import DUTY, SERIES, STRIDE
from vrcanvas.instruments.gait.build import (
    BLADE,
    FOLLOWER,
    HEAD,
    NECK,
    RIGID,
    TAIL,
    TRUNK,
    UPPER,
    Tables,
)
from vrcanvas.instruments.gait.sample import (
    BACK,
    CANNON,
    END,
    GRAVITY,
    HEIGHT,
    PASTERN,
    ROLL,
    SWAY,
    TERMS,
    WAG,
)
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.turns import Quaternion, inverse, multiply, plus, point_of, rotate, row_of

STRAIGHTEST = 0.985  # of a leg's full length
PEEL = 1.7  # of the angle by which a leg trails
BLADE_SWING = 0.8  # radians for each hip height that the toe is ahead or behind
LEAN = 0.55  # of the angle that would balance a turn
DEEPEST = 0.5  # of its height that a quarter may sink; no depth reaches a foot far to the side
RECOVERY = 0.12  # seconds in which a quarter that sank to keep its feet comes back up


@kernel
def _plane(yaw: float, roll: float) -> Quaternion:
    return multiply(
        (0.0, 0.0, math.sin(yaw / 2), math.cos(yaw / 2)),
        (0.0, math.sin(roll / 2), 0.0, math.cos(roll / 2)),
    )


@kernel
def _pitched(plane: Quaternion, pitch: float) -> Quaternion:
    return multiply(plane, (math.sin(pitch / 2), 0.0, 0.0, math.cos(pitch / 2)))


@kernel
def _attitude(yaw: float, pitch: float, roll: float) -> Quaternion:
    return _pitched(_plane(yaw, roll), pitch)


@kernel
def _put(turns: Array, joint: int, turn: Quaternion) -> None:
    turns[joint, 0], turns[joint, 1], turns[joint, 2], turns[joint, 3] = turn


@kernel
def _bone(rig: Tables, leg: int, index: int) -> complex:
    lines = rig.lines
    return complex(
        lines[leg, index + 1, 1] - lines[leg, index, 1],
        lines[leg, index + 1, 2] - lines[leg, index, 2],
    )


@kernel
def _length(way: complex) -> float:
    """As `abs`, without its slow guard against overflow."""
    return math.sqrt(way.real * way.real + way.imag * way.imag)


@kernel
def _reach(rig: Tables, leg: int) -> float:
    """From its top to its fetlock, at most."""
    return STRAIGHTEST * (_length(_bone(rig, leg, 0)) + _length(_bone(rig, leg, 1))) + _length(
        _bone(rig, leg, 2)
    )


@kernel
def _crouch(rig: Tables, row: Array, half: int) -> float:
    """How far a quarter must sink for its legs to span their stance."""
    leg, ahead = 2 * half, row[STRIDE] * row[DUTY + half] * rig.height / 2
    ahead *= 0.62 if rig.legs[leg, BLADE] >= 0 else 0.85
    drop = rig.lines[leg, 0, 2] - rig.lines[leg, 3, 2]
    short = drop - math.sqrt(max(_reach(rig, leg) ** 2 - ahead**2, 0.4 * drop**2))
    soft = 0.03 * ahead
    return 0.9 * (short + _length(complex(short, soft))) / 2


@kernel
def _trunk(
    rig: Tables, body: Array, feet: Array, moves: Array, places: Array, turns: Array
) -> None:
    """Every joint but the legs', which are left as they stand. `moves` is by half and joint."""
    hind = (
        moves[0, HEIGHT]
        - body[stepping.SAG]
        + (feet[0, stepping.BASE] + feet[1, stepping.BASE]) / 2
    )
    fore = (
        moves[1, HEIGHT]
        - body[stepping.SAG + 1]
        + (feet[2, stepping.BASE] + feet[3, stepping.BASE]) / 2
    )
    pitch, bend = math.atan2(hind - fore, rig.length), stepping.bend_of(body, rig.length)
    lean = LEAN * math.atan(body[stepping.SPEED] * body[stepping.TURNING] / GRAVITY)
    yaw = body[stepping.HEADING] + (moves[1, SWAY] - moves[0, SWAY]) / rig.length
    for joint in range(len(rig.parents)):
        kind, share, parent = rig.kinds[joint], rig.shares[joint], rig.parents[joint]
        if kind == TRUNK:
            roll = lean + moves[0, ROLL] + share * (moves[1, ROLL] - moves[0, ROLL])
            turn = _attitude(yaw + bend * share, pitch + moves[0, BACK] * (1.3 * share - 0.5), roll)
        elif kind == NECK:
            turning = bend * (1.3 + 0.5 * share) + moves[1, WAG]
            turn = _attitude(
                yaw + turning, 0.3 * pitch + moves[1, BACK] * (0.9 + 0.2 * share), lean / 2
            )
        elif kind == HEAD:
            turn = _attitude(yaw + 2 * bend + moves[1, WAG], moves[1, END], lean / 3)
        elif kind == TAIL:
            wag = moves[0, WAG] * (0.5 + share) + bend * share
            turn = _attitude(yaw - wag, moves[0, END] * (0.6 + 0.7 * share), moves[0, WAG] * -share)
        else:
            turn = row_of(turns, parent)
        _put(turns, joint, turn)
        above = row_of(turns, max(parent, 0))
        start = parent if joint else rig.pelvis
        x, y = (
            rig.places[joint, 0] - rig.places[start, 0],
            rig.places[joint, 1] - rig.places[start, 1],
        )
        step = rotate(above, x, y, rig.places[joint, 2] - rig.places[start, 2])
        if joint == 0:
            aside = moves[0, SWAY] + math.sin(lean) * rig.height * 0.5
            x = body[stepping.X] + aside * math.cos(body[stepping.HEADING])
            origin = (
                x,
                body[stepping.Y] + aside * math.sin(body[stepping.HEADING]),
                rig.places[start, 2] + hind,
            )
        else:
            origin = point_of(places, parent)
        for axis in range(3):
            places[joint, axis] = origin[axis] + step[axis]


@kernel
def _top(rig: Tables, leg: int, yaw: float, foot: Array, places: Array, turns: Array) -> None:
    """A shoulder blade swings with its leg, and carries the leg's top along."""
    blade, upper = rig.legs[leg, BLADE], rig.legs[leg, UPPER]
    if blade < 0:
        return
    x, y = foot[stepping.PLACE] - places[blade, 0], foot[stepping.PLACE + 1] - places[blade, 1]
    behind = y * math.cos(yaw) - x * math.sin(yaw) - rig.lines[leg, 4, 1] + rig.places[blade, 1]
    angle = BLADE_SWING * math.tanh(1.3 * behind / rig.height)
    turn = multiply(
        row_of(turns, rig.parents[blade]), (math.sin(angle / 2), 0.0, 0.0, math.cos(angle / 2))
    )
    _put(turns, blade, turn)
    x, y = rig.places[upper, 0] - rig.places[blade, 0], rig.places[upper, 1] - rig.places[blade, 1]
    step = rotate(turn, x, y, rig.places[upper, 2] - rig.places[blade, 2])
    for axis in range(3):
        places[upper, axis] = places[blade, axis] + step[axis]


@kernel
def _in_plane(
    rig: Tables, leg: int, yaw: float, x: float, y: float, z: float
) -> tuple[complex, float]:
    """The way from a leg's top to its toe in the leg's plane, and how far that plane is rolled."""
    left, behind = x * math.cos(yaw) + y * math.sin(yaw), y * math.cos(yaw) - x * math.sin(yaw)
    splay = rig.lines[leg, 4, 0] - rig.lines[leg, 0, 0]
    down = math.sqrt(max(left * left + z * z - splay * splay, 1e-6))
    return complex(behind, -down), math.atan2(splay, down) - math.atan2(left, -z)


@kernel
def _leg(
    rig: Tables, leg: int, toe: complex, cannon: float, pastern: float
) -> tuple[float, float, float]:
    """The pitch of its three long bones. The lowest folds as asked, if the rest can reach."""
    first, second, third = _bone(rig, leg, 0), _bone(rig, leg, 1), _bone(rig, leg, 2)
    end = toe - _bone(rig, leg, 3) * cmath.rect(1.0, pastern)
    a, c, d, far = _length(first), _length(second), _length(third), _length(end) + 1e-9
    longest = STRAIGHTEST * (a + c)
    lowest = cmath.phase(end / (first + second + third))
    if d > 1e-6:
        # It folds only as far as leaves the knee comfortably bent, and comes to that gradually.
        easy = min(1.02 * _length(first + second), 0.97 * longest)
        room = 1 - (far * far + d * d - easy**2) / (2 * far * d)
        most = math.acos(max(1 - (room + _length(complex(room, 0.04))) / 2, -1.0))
        fold = cmath.phase(third / (first + second + third)) + cannon
        fold *= most / (most**6 + fold**6 + 1e-18) ** (1 / 6)
        lowest = cmath.phase(end * cmath.rect(1.0, fold) / third)
    hock = end - third * cmath.rect(1.0, lowest)
    span = min(max(_length(hock), abs(a - c) + 0.15 * min(a, c)), 0.9999 * (a + c))
    spread = math.acos(min(max((a * a + span * span - c * c) / (2 * a * span), -1.0), 1.0))
    to_hock = cmath.phase(hock)
    knee = cmath.rect(a, to_hock - rig.folds[leg] * spread)
    shin = cmath.rect(span, to_hock) - knee
    return cmath.phase(knee / first), cmath.phase(shin / second), lowest


@kernel
def _pastern(row: Array, leg: int, foot: Array, effort: float, toe: complex) -> float:
    """It peels off the ground as the foot falls behind, but hardly rocks back into it."""
    behind = math.atan2(toe.real, -toe.imag)
    angle = 0.4 * effort * stepping.series(row, leg // 2, PASTERN, stepping.warped(foot))
    angle += PEEL * (behind + _length(complex(behind, 0.15)) - 0.15) / 2
    return (angle + _length(complex(angle, 0.2)) - 0.2) / 2 + foot[stepping.TILT]


@kernel
def _sink(
    rig: Tables, row: Array, body: Array, feet: Array, effort: float, places: Array, turns: Array
) -> bool:
    """Lower any quarter whose foot could not reach the ground. Says whether it has."""
    sank, bend = False, stepping.bend_of(body, rig.length)
    for half in range(2):
        most, yaw = 0.0, body[stepping.HEADING] + bend * half
        for leg in range(2 * half, 2 * half + 2):
            foot, upper = feet[leg], rig.legs[leg, UPPER]
            _top(rig, leg, yaw, foot, places, turns)
            swing = foot[stepping.SWING]
            if 0 < swing < 0.75:
                continue
            x, y, z = foot[stepping.PLACE], foot[stepping.PLACE + 1], foot[stepping.PLACE + 2]
            toe, _ = _in_plane(
                rig, leg, yaw, x - places[upper, 0], y - places[upper, 1], z - places[upper, 2]
            )
            end = toe - _bone(rig, leg, 3) * cmath.rect(1.0, _pastern(row, leg, foot, effort, toe))
            reach = 0.985 * _reach(rig, leg)
            short = -end.imag - math.sqrt(max(reach**2 - end.real**2, 0.1 * reach**2))
            most = max(most, short * (1.0 if swing == 0 else (4 * swing - 3) ** 3))
        most = min(1.1 * most, DEEPEST * rig.height - body[stepping.SAG + half])
        if most > 1e-5:
            body[stepping.SAG + half], sank = body[stepping.SAG + half] + most, True
    return sank


@kernel
def pose(
    rig: Tables,
    row: Array,
    body: Array,
    feet: Array,
    seconds: float,
    out: tuple[Array, Array, Array],
    work: tuple[Array, Array, Array],
) -> None:
    """Fill a root, rotations and offsets. `work` has room for places, turns and `moves`."""
    (root, rotations, offsets), (places, turns, moves) = out, work
    effort = math.tanh(2.2 * row[STRIDE])
    for half in range(2):
        left, right = feet[2 * half], feet[2 * half + 1]
        left_phase = stepping.on_circle(left[stepping.CYCLE] - left[stepping.OWN_DUTY] / 2)
        right_phase = stepping.on_circle(right[stepping.CYCLE] - right[stepping.OWN_DUTY] / 2)
        for joint in range(HEIGHT, len(moves[0])):
            one = stepping.series(row, half, joint, left_phase)
            other = stepping.series(row, half, joint, right_phase)
            level = 0.0 if joint >= SWAY else 2 * row[SERIES + (half * 9 + joint) * TERMS]
            wave = one - other if joint >= SWAY else one + other - level
            moves[half, joint] = level + effort * wave
        moves[half, HEIGHT] = moves[half, HEIGHT] * rig.height - _crouch(rig, row, half)
        moves[half, SWAY] *= rig.height
        moves[half, BACK] *= 1.0 if half else rig.supple
        body[stepping.SAG + half] *= math.exp(-seconds / RECOVERY)
    for _ in range(5):
        _trunk(rig, body, feet, moves, places, turns)
        if not _sink(rig, row, body, feet, effort, places, turns):
            break
    _legs(rig, row, body, feet, effort, places, turns, offsets)
    for joint in range(len(rig.parents)):
        parent, turn = rig.parents[joint], multiply(row_of(turns, joint), row_of(rig.turns, joint))
        if joint:
            turn = multiply(
                inverse(multiply(row_of(turns, parent), row_of(rig.turns, parent))), turn
            )
        rotations[joint, 0], rotations[joint, 1], rotations[joint, 2], rotations[joint, 3] = turn
    root[0], root[1], root[2] = point_of(places, 0)


@kernel
def _legs(
    rig: Tables,
    row: Array,
    body: Array,
    feet: Array,
    effort: float,
    places: Array,
    turns: Array,
    offsets: Array,
) -> None:
    solved, bend = np.zeros(len(rig.parents), np.bool_), stepping.bend_of(body, rig.length)
    for leg in range(4):
        foot, joints, yaw = feet[leg], rig.legs[leg], body[stepping.HEADING] + bend * (leg // 2)
        top = point_of(places, joints[UPPER])
        x, y, z = (
            foot[stepping.PLACE] - top[0],
            foot[stepping.PLACE + 1] - top[1],
            foot[stepping.PLACE + 2] - top[2],
        )
        toe, roll = _in_plane(rig, leg, yaw, x, y, z)
        pastern = _pastern(row, leg, foot, effort, toe)
        aloft = foot[stepping.ALOFT]
        # In the air a leg eases towards its full length, and so never snaps straight.
        end = toe - _bone(rig, leg, 3) * cmath.rect(1.0, pastern)
        short = (1 + (_length(end) / (0.96 * _reach(rig, leg))) ** 20) ** (-1 / 20)
        toe -= end * (1 - short) * math.tanh(8 * aloft)
        cannon = effort * stepping.series(row, leg // 2, CANNON, stepping.warped(foot))
        upper, middle, lowest = _leg(rig, leg, toe, cannon * rig.supple**0.6, pastern)
        slope, camber = foot[stepping.TILT] * (1 - aloft), foot[stepping.TILT + 1] * (1 - aloft)
        leg_plane, foot_plane = _plane(yaw, roll), _plane(yaw, roll * aloft + camber)
        sole = pastern * aloft + slope
        for index, pitch in enumerate((upper, middle, lowest, pastern, sole, sole)):
            if joints[UPPER + index] >= 0:
                _put(
                    turns,
                    joints[UPPER + index],
                    _pitched(leg_plane if index < 4 else foot_plane, pitch),
                )
                solved[joints[UPPER + index]] = True
        follower = joints[FOLLOWER]
        if follower >= 0:  # a foot that is not its leg's child slides to where the leg ends
            end = _bone(rig, leg, 0) * cmath.rect(1.0, upper) + _bone(rig, leg, 1) * cmath.rect(
                1.0, middle
            )
            end += _bone(rig, leg, 2) * cmath.rect(1.0, lowest) + _bone(rig, leg, 3) * cmath.rect(
                1.0, pastern
            )
            way = rotate(
                _attitude(yaw, 0.0, roll),
                rig.lines[leg, 4, 0] - rig.lines[leg, 0, 0],
                end.real,
                end.imag,
            )
            gap = plus(point_of(rig.places, follower), point_of(rig.lines[leg], 4), -1.0)
            parent = rig.parents[follower]
            more, at = (
                rotate(row_of(turns, follower), gap[0], gap[1], gap[2]),
                point_of(places, parent),
            )
            back = inverse(multiply(row_of(turns, parent), row_of(rig.turns, parent)))
            x, y = top[0] + way[0] + more[0] - at[0], top[1] + way[1] + more[1] - at[1]
            offsets[follower, 0], offsets[follower, 1], offsets[follower, 2] = rotate(
                back, x, y, top[2] + way[2] + more[2] - at[2]
            )
        if joints[BLADE] >= 0:
            solved[joints[BLADE]] = True
    for joint in range(1, len(rig.parents)):
        if rig.kinds[joint] == RIGID and not solved[joint]:
            _put(turns, joint, row_of(turns, rig.parents[joint]))
