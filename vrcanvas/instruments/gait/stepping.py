"""Where an animal and its feet go. A foot that is down stays exactly where it landed."""

import math

from vrcanvas.instruments.gait.blend import BY_HAND, DUTY, FALLS, PERIOD, SERIES, STEER, STRIDE
from vrcanvas.instruments.gait.build import Tables
from vrcanvas.instruments.gait.sample import GRAVITY, HARMONICS, LIFT, TERMS
from vrcanvas.kernels import Array, kernel

# An animal's state: where its pelvis is and faces, its cycle, and how far each quarter has sunk to
# keep its feet; then its speed, its turning, and the seconds of its cycle.
X, Y, HEADING, PHASE, SAG, SPEED, TURNING, SECONDS, BODY_WIDTH = 0, 1, 2, 3, 4, 6, 7, 8, 9
# A foot's: its own cycle from landing, the phase at which it left the ground or else −1, its share
# of the swing, its duty; and where it last stood, will next, and is. GROUND is the height there.
CYCLE, LEFT_AT, SWING, OWN_DUTY, STOOD, AIM, PLACE, GROUND = 0, 1, 2, 3, 4, 7, 10, 13
# After it come four more that scenery asks of the next landing: a move along X and Y, a pitch and
# a roll. NUDGE and TILT ease towards those, and CLEAR lifts the swing over an edge.
BASE, ALOFT = 18, 19  # ALOFT is 1 at the top of a real step, and 0 on the spot
NUDGE, TILT, CLEAR, FOOT_WIDTH = 20, 22, 24, 25
EASE = 0.16  # seconds; a control takes about four of these to arrive
QUICKEST_TURN, GRIP = 1.3, 0.5  # radians a second; and the most sideways pull, in g
RISE = 0.035  # of a swing, at each end, in which the toe only goes up or down
AHEAD = 0.05  # of its stance: a foreleg reaches forward more easily than it trails
TRACK = 0.75  # of the standing width at which feet land, at speed


@kernel
def on_circle(phase: float) -> tuple[float, float]:
    """The cosine and sine of a share of a cycle."""
    return math.cos(2 * math.pi * phase), math.sin(2 * math.pi * phase)


@kernel
def series(row: Array, half: int, joint: int, phase: tuple[float, float]) -> float:
    """A joint's curve, at a phase that `on_circle` gives."""
    first, (cos, sin) = SERIES + (half * 9 + joint) * TERMS, phase
    total, a, b = row[first], cos, sin
    for harmonic in range(HARMONICS):
        total += row[first + 1 + 2 * harmonic] * a + row[first + 2 + 2 * harmonic] * b
        a, b = a * cos - b * sin, a * sin + b * cos
    return total


@kernel
def warped(foot: Array) -> tuple[float, float]:
    """A foot's phase from the middle of its stance, with that as half the cycle, `on_circle`."""
    angle, duty = math.pi * (foot[CYCLE] - foot[OWN_DUTY] / 2), foot[OWN_DUTY]
    half_way = complex(math.cos(angle) * math.tan(math.pi * duty / 2), math.sin(angle))
    point = half_way * half_way / (half_way.real**2 + half_way.imag**2)  # at twice the angle
    return point.real, point.imag


@kernel
def bend_of(body: Array, length: float) -> float:
    """Radians by which the trunk curves into a turn."""
    return min(max(body[TURNING] * length / math.hypot(body[SPEED], 1.5), -0.6), 0.6)


@kernel
def ease(wanted: Array, eased: Array, seconds: float) -> None:
    """Twice over, so that a control's rate of change has no step either. `eased` is (2, n)."""
    share = 1 - math.exp(-seconds / EASE)
    for index in range(len(wanted)):
        easing = share if index < BY_HAND else 1.0
        eased[0, index] += easing * (wanted[index] - eased[0, index])
        eased[1, index] += easing * (eased[0, index] - eased[1, index])


@kernel
def _aim(rig: Tables, body: Array, leg: int, ahead: float, foot: Array) -> None:
    """Under where the leg's top will be after so many seconds."""
    turn, far = body[TURNING] * ahead, body[SPEED] * ahead
    narrow = 1 - (1 - TRACK) * min(body[SPEED] / math.sqrt(GRAVITY * rig.height), 1.0)
    x, y, heading = (
        rig.lines[leg, 4, 0] * narrow,
        (rig.lines[leg, 4, 1] + rig.lines[leg, 0, 1]) / 2,
        body[HEADING] + turn,
    )
    if leg > 1:  # a foreleg
        heading += bend_of(body, rig.length) / 2
        y -= AHEAD * body[SPEED] * body[SECONDS] * foot[OWN_DUTY]
    chord = body[HEADING] + turn / 2
    foot[AIM] = body[X] + far * math.sin(chord) + x * math.cos(heading) - y * math.sin(heading)
    foot[AIM + 1] = body[Y] - far * math.cos(chord) + x * math.sin(heading) + y * math.cos(heading)


@kernel
def _land(foot: Array) -> None:
    for axis in range(3):
        foot[STOOD + axis] = foot[AIM + axis]


@kernel
def _pace(rig: Tables, settings: Array, row: Array, body: Array, share: float) -> None:
    seconds = (
        settings[BY_HAND]
        if settings[BY_HAND] > 0
        else row[PERIOD] * math.sqrt(rig.height / GRAVITY)
    )
    body[SECONDS] += share * (seconds - body[SECONDS])
    body[SPEED] = row[STRIDE] * rig.height / body[SECONDS]
    most = GRIP * GRAVITY / math.hypot(body[SPEED], GRIP * GRAVITY / QUICKEST_TURN)
    most /= math.hypot(
        1.0, most * rig.length / (0.4 + body[SPEED] / 2)
    )  # the forelegs must keep up
    body[TURNING] += share * (-settings[STEER] * most - body[TURNING])


@kernel
def begin(rig: Tables, settings: Array, row: Array, body: Array, feet: Array, floor: float) -> None:
    """In mid-stride, as if it had always gone like this."""
    body[SECONDS] = 1.0
    _pace(rig, settings, row, body, 1.0)
    for leg in range(4):
        foot, duty = feet[leg], row[DUTY + leg // 2]
        foot[CYCLE], foot[OWN_DUTY], foot[LEFT_AT] = (
            (body[PHASE] - row[FALLS + leg]) % 1,
            duty,
            -1.0,
        )
        _aim(rig, body, leg, (duty / 2 - foot[CYCLE]) * body[SECONDS], foot)
        foot[AIM + 2] = foot[GROUND] = floor
        _land(foot)
        foot[LEFT_AT] = duty if foot[CYCLE] >= duty else -1.0


@kernel
def covered(swing: float) -> float:
    """The share of its way that a foot has gone, at a share of its time in the air."""
    share = min(max((swing - RISE) / (1 - 2 * RISE), 0.0), 1.0)
    return share * share * (3 - 2 * share)


@kernel
def step(
    rig: Tables, settings: Array, row: Array, body: Array, feet: Array, seconds: float
) -> None:
    _pace(rig, settings, row, body, 1 - math.exp(-seconds / EASE))
    turn, cycles = body[TURNING] * seconds, seconds / body[SECONDS]
    body[X] += body[SPEED] * seconds * math.sin(body[HEADING] + turn / 2)
    body[Y] -= body[SPEED] * seconds * math.cos(body[HEADING] + turn / 2)
    body[HEADING], body[PHASE] = body[HEADING] + turn, (body[PHASE] + cycles) % 1
    for leg in range(4):
        foot, duty = feet[leg], row[DUTY + leg // 2]
        # A leg that is out of step hurries or lingers, but never goes back.
        behind = (body[PHASE] - row[FALLS + leg] - foot[CYCLE] - cycles + 0.5) % 1 - 0.5
        before, foot[OWN_DUTY] = foot[CYCLE], duty
        foot[CYCLE] += cycles * (1 + 0.45 * math.tanh(12 * behind / (1 + 6 * cycles)))
        if foot[LEFT_AT] < 0 and foot[CYCLE] >= duty:
            foot[LEFT_AT] = max(duty, before)
        if foot[LEFT_AT] >= 0:
            _aim(rig, body, leg, (1 - foot[CYCLE] + duty / 2) * body[SECONDS], foot)
            easing = 1 - math.exp(-seconds / 0.04)
            foot[AIM + 2] += easing * (foot[GROUND] - foot[AIM + 2])
            for part in range(4):
                foot[NUDGE + part] += easing * (foot[GROUND + 1 + part] - foot[NUDGE + part])
            foot[AIM], foot[AIM + 1] = foot[AIM] + foot[NUDGE], foot[AIM + 1] + foot[NUDGE + 1]
        if foot[CYCLE] >= 1:
            foot[CYCLE], foot[LEFT_AT] = foot[CYCLE] % 1, -1.0
            _land(foot)
        swing = 0.0 if foot[LEFT_AT] < 0 else (foot[CYCLE] - foot[LEFT_AT]) / (1 - foot[LEFT_AT])
        share = covered(swing)
        for axis in range(3):
            foot[PLACE + axis] = foot[STOOD + axis] + share * (
                foot[AIM + axis] - foot[STOOD + axis]
            )
        far = math.hypot(foot[AIM] - foot[STOOD], foot[AIM + 1] - foot[STOOD + 1]) / rig.height
        lift = math.hypot(series(row, leg // 2, LIFT, warped(foot)), 0.04) * math.tanh(2.5 * far)
        foot[SWING], foot[BASE] = swing, foot[PLACE + 2]
        foot[ALOFT] = math.sin(math.pi * swing) ** 2 * math.tanh(10 * far)
        lift = math.sin(math.pi * swing) * lift * rig.height + foot[CLEAR]
        foot[PLACE + 2] += rig.lines[leg, 4, 2] + lift
