"""The 17 actions of Weng's "3D Computer Puppetry on Volumetric Displays" (6.1.3).

All begin and end in one standing pose, so that any can follow any other.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import quaternions
from vrcanvas.motion.builtin import figure
from vrcanvas.motion.builtin.choreography import (
    Animated,
    Arm,
    FootKey,
    Lean,
    about,
    ankle_of,
    crouch,
    frame_times,
    hip_of,
    perform,
)
from vrcanvas.motion.builtin.curves import keyed
from vrcanvas.motion.builtin.gestures import GRAVITY, STANDING
from vrcanvas.motion.clip import Clip

WIDTH, TOE_OUT = 0.11, 9.0  # from the middle to each foot, and how far it is turned out
STEP, LEAP = 0.55, 0.72  # metres
Sided = dict[int, Arm]  # by the sign of X on that side


def _foot(sign: int, ground: Array, pitch: Array, yaw: Animated = 0.0) -> FootKey:
    """`ground` is where the middle of the stance would be, were the other foot beside it."""
    place = ground + quaternions.rotate(about(quaternions.Z, yaw), (sign * WIDTH, 0, 0))
    turned = yaw + sign * TOE_OUT
    bent = np.maximum(pitch, 0) * np.clip(1 - ground[:, 2] / 0.05, 0, 1)
    return FootKey(ankle_of(place, turned, pitch), turned, pitch, bent)


def _planted(sign: int, times: Array) -> FootKey:
    return _foot(sign, np.zeros((len(times), 3)), 0 * times)


def _columns(times: Array, *tracks: Animated) -> Array:
    return np.column_stack([track + 0 * times for track in tracks])


def _act(
    name: str, moved: Array, trunk: tuple[Lean, Lean, Lean], arms: Sided, feet: dict[int, FootKey]
) -> Clip:
    """The pelvis's place, the trunk and the arms are given as changes to standing at ease."""
    pelvis, chest, head = (
        lean._replace(pitch=lean.pitch + ease) for lean, ease in zip(trunk, (2, 1, 2), strict=True)
    )
    at_ease = Arm(1, 9, -12, 19, 0, 0)
    left, right = (Arm(*(a + b for a, b in zip(at_ease, arms[s], strict=True))) for s in (1, -1))
    position = moved + np.array([0, -0.02, STANDING - 0.006])
    position[:, 2] -= crouch(position, pelvis, (feet[1], feet[-1]))
    return perform(name, position, (pelvis, chest, head), (left, right), (feet[1], feet[-1]))


def _by(**changes: Animated) -> Arm:
    return Arm(0, 0, 0, 0)._replace(**changes)


def _raise_arm(name: str, sign: int, sideways: bool) -> Clip:
    t = frame_times(1.8)

    def up(delay: float) -> Array:
        return keyed(t, {0: 0, 0.68 + delay: 1, 0.98 + delay: 0.97, 1.7 + delay: 0})

    lift, front = up(0), float(not sideways)
    raised = _by(
        swing=(116 if front else 4) * lift,
        spread=(-3 if front else 106) * lift,
        twist=(14 if front else 60) * lift,
        elbow=keyed(t, {0: 0, 0.25: 10, 0.75: -13, 1.0: -12, 1.35: 8, 1.78: 0}),
        wrist=25 * (up(0.08) - lift),
        shrug=13 * lift,
    )
    other = _by(swing=-7 * front * up(0.06), spread=3 * up(0.08), elbow=4 * lift)
    trunk = (
        Lean(roll=2 * sign * lift),
        Lean(-6 * sign * front * lift, -4 * front * lift, -sign * (5 - 3 * front) * lift),
        Lean(sign * (24 - 20 * front) * up(-0.12), -13 * up(-0.1), 0),
    )
    moved = _columns(t, -0.025 * sign * lift, 0.012 * front * lift, 0)
    feet = {side: _planted(side, t) for side in (1, -1)}
    return _act(name, moved, trunk, {sign: raised, -sign: other}, feet)


def _kick(name: str, sign: int, sideways: bool) -> Clip:
    t, side = frame_times(1.6), float(sideways)
    weight = keyed(t, {0: 0, 0.28: 1, 1.05: 1, 1.55: 0})
    swing = keyed(t, {0.14: 0, 0.4: 0.42, 0.62: 1, 0.72: 0.97, 0.98: 0.3, 1.2: 0})
    late = keyed(t, {0.1: 0, 0.68: 1, 0.8: 0.95, 1.5: 0})
    moved = _columns(t, -sign * (0.085 * weight + 0.03 * side * swing), 0, -0.025 * late)
    pelvis = Lean(sign * 8 * side * swing, -13 * (1 - side) * swing, -sign * 17 * side * swing)
    chest = Lean(sign * 9 * (1 - side) * late, -7 * (1 - side) * late, -sign * 15 * side * late)

    # The knee leads, and the shin whips out after it.
    span = keyed(t, {0.14: 0.82, 0.38: 0.58, 0.62: 0.82, 0.74: 0.81, 0.98: 0.64, 1.2: 0.82})
    angle, way = np.radians(84 - 6 * side) * swing, np.array([sign * side, side - 1, 0])
    hip = hip_of(moved + np.array([0, -0.02, STANDING]), pelvis, sign)
    flying = hip + span[:, None] * (
        np.outer(np.sin(angle), way) - np.outer(np.cos(angle), quaternions.Z)
    )
    free, rest = keyed(t, {0.14: 0, 0.38: 1, 0.98: 1, 1.22: 0}), _planted(sign, t)
    ankle = rest.ankle + free[:, None] * (flying - rest.ankle)
    pitch = free**2 * 38 - free * np.degrees(angle)
    kicking = FootKey(ankle, sign * (TOE_OUT + 62 * side * free), pitch, 0.0)
    arms = {
        arm_sign: _by(
            swing=(1 - side) * (-30 if arm_sign == sign else 44) * late,
            spread=(16 + side * (22 if arm_sign == sign else 14)) * late,
            elbow=22 * late,
        )
        for arm_sign in (1, -1)
    }
    head = Lean(sign * 28 * side * late, 6 * late, -sign * 5 * side * late)
    feet = {sign: kicking, -sign: _planted(-sign, t)}
    return _act(name, moved, (pelvis, chest, head), arms, feet)


def _jump(name: str, sign: int) -> Clip:
    t, off, down = frame_times(1.6), 0.46, 0.82
    flight = np.maximum(GRAVITY / 2 * (t - off) * (down - t), 0)
    legs = keyed(t, {0: 0, 0.26: -0.17, off: 0.04, down: 0.04, 1.02: -0.17, 1.5: 0})
    across = keyed(t, {0.1: 0, off: 0.17, down: 0.83, 1.25: 1})
    fold = keyed(t, {0: 0, 0.28: 1, 0.55: 0.1, down: 0.2, 1.06: 0.85, 1.56: 0})
    tilt = sign * keyed(t, {0: 0, 0.4: 9, 0.64: 0, 0.9: -7, 1.5: 0})
    throw = keyed(t, {0: 0, 0.24: -0.5, 0.58: 1, 1.0: 0.55, 1.56: 0})
    arm = _by(swing=38 * throw, spread=30 * np.maximum(throw, 0) ** 2, elbow=34 * fold)
    pitch = keyed(t, {0.3: 0, off: 34, 0.62: 30, down: 24, 0.94: 0})
    along = sign * LEAP * keyed(t, {off: 0, down: 1})
    ground = _columns(t, along, 0, flight + keyed(t, {off: 0, 0.65: 0.07, down: 0}))
    trunk = (Lean(0, 16 * fold, tilt), Lean(0, 24 * fold, tilt), Lean(2 * tilt, 9 * fold, 0))
    moved = _columns(t, sign * LEAP * across, 0.05 * fold, legs + flight)
    feet = {side: _foot(side, ground, pitch) for side in (1, -1)}
    return _act(name, moved, trunk, {1: arm, -1: arm}, feet)


def _step(name: str, degrees: float) -> Clip:
    """`degrees` is the way that it goes, to the left of straight ahead. It keeps facing ahead."""
    t, way = frame_times(1.5), quaternions.rotate(about(quaternions.Z, degrees), -quaternions.Y)
    lead, ahead = (1 if way[0] > 0.1 else -1), -way[1]
    rocking = (  # the leading foot's pitch, and the other's
        ({0.1: 0, 0.24: 22, 0.58: -17, 0.76: 0}, {0.42: 0, 0.76: 40, 1.06: -5, 1.2: 0})
        if ahead > 0
        else ({0.1: 0, 0.3: 20, 0.58: 30, 0.82: 0}, {0.5: 0, 0.76: -16, 1.06: 10, 1.22: 0})
    )
    feet = {}
    for sign, off, keys in zip((lead, -lead), (0.14, 0.7), rocking, strict=True):
        ground = np.outer(keyed(t, {off: 0, off + 0.46: 1}), STEP * way)
        ground[:, 2] = keyed(t, {off: 0, off + 0.2: 0.045, off + 0.46: 0})
        feet[sign] = _foot(sign, ground, abs(ahead) * keyed(t, keys))
    sway = lead * keyed(t, {0: 0, 0.26: -1, 0.98: 0.9, 1.48: 0})
    stride = keyed(t, {0.08: 0, 0.62: 1, 1.4: 0})
    twist = lead * ahead * stride
    moved = np.outer(keyed(t, {0.08: 0, 0.66: 0.52, 1.3: 1}), STEP * way)
    moved += _columns(t, 0.045 * sway, 0, -0.02 * stride)
    trunk = (
        Lean(-7 * twist, 2 * ahead * stride, -2.5 * sway),
        Lean(4 * twist + 8 * way[0] * stride, 3 * ahead * stride, sway),
        Lean(26 * way[0] * keyed(t, {0: 0, 0.4: 1, 1.4: 0}), 3 * stride, 0),
    )
    arms = {s: _by(swing=-17 * s * twist, elbow=(6 - 7 * s * lead * ahead) * stride) for s in feet}
    return _act(name, moved, trunk, arms, feet)


def _turn_around(name: str) -> Clip:
    t, feet = frame_times(2.0), {}
    steps = {1: ((0.12, 0, 75), (0.92, 75, 180)), -1: ((0.52, 0, 125), (1.32, 125, 180))}
    for sign, footsteps in steps.items():
        yaw = keyed(
            t, {at: to for off, a, b in footsteps for at, to in ((off, a), (off + 0.38, b))}
        )
        lift = sum(keyed(t, {off: 0, off + 0.18: 1, off + 0.38: 0}) for off, _, _ in footsteps)
        feet[sign] = _foot(sign, _columns(t, 0, 0, 0.045 * lift), 12 * lift + 0 * t, yaw)

    def turned(start: float, end: float) -> Array:
        return keyed(t, {start: 0, end: 180})

    sway = keyed(t, {0: 0, 0.28: -1, 0.7: 1, 1.1: -1, 1.5: 1, 1.98: 0})
    moved = (
        quaternions.rotate(about(quaternions.Z, turned(0.05, 1.75)), quaternions.X)
        * 0.04
        * sway[:, None]
    )
    whirl = keyed(t, {0: 0, 0.9: 1, 1.95: 0})
    moved[:, 2] = -0.015 * whirl
    trunk = (Lean(turned(0.05, 1.75)), Lean(turned(0, 1.62)), Lean(turned(0, 1.35)))
    arms = {s: _by(swing=-9 * s * whirl, spread=7 * whirl, elbow=10 * whirl) for s in feet}
    return _act(name, moved, trunk, arms, feet)


_SIDES = [(side.lower(), sign) for side, sign in figure.SIDES]
_WAYS = {"forward": 0, "back": 180, "forward left": 45, "forward right": -45}
_WAYS |= {"back left": 135, "back right": -135}
MAKERS: dict[str, Callable[[str], Clip]] = {
    **{
        f"{side} {limb} {way}": partial(make, sign=sign, sideways=way == "side")
        for limb, make in (("arm", _raise_arm), ("kick", _kick))
        for side, sign in _SIDES
        for way in ("front", "side")
    },
    **{f"jump {side}": partial(_jump, sign=sign) for side, sign in _SIDES},
    **{f"step {way}": partial(_step, degrees=degrees) for way, degrees in _WAYS.items()},
    "turn around": _turn_around,
}


def clips() -> list[Clip]:
    return [make(name) for name, make in MAKERS.items()]
