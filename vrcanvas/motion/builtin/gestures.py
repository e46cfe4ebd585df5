"""Standing about, waving and jumping: from key poses, with the feet planted by IK."""

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion.builtin.choreography import Arm, FootKey, Lean, ankle_of, frame_times, perform
from vrcanvas.motion.builtin.curves import cycle, keyed
from vrcanvas.motion.clip import Clip

STANDING = 0.947  # the pelvis's height with the knees at ease
GRAVITY = 9.81


def _feet(ground: Array, pitch: Array, toe: Array, width: float) -> tuple[FootKey, FootKey]:
    """Both feet, a little apart, turned out and not quite level with each other."""
    left, right = (
        FootKey(
            ankle_of(ground + sign * np.array([width, -0.015, 0]), sign * 9, pitch),
            sign * 9,
            pitch,
            toe,
        )
        for sign in (1, -1)
    )
    return left, right


def _stand(name: str, weight: Array, chest: Lean, head: Lean, arms: tuple[Arm, Arm]) -> Clip:
    """`weight` runs from −1, on the right leg, to 1. That hip rises and its shoulder drops."""
    position = np.column_stack(
        [0.06 * weight, -0.02 + 0.006 * weight, STANDING - 0.003 * weight**2]
    )
    pelvis = Lean(yaw=3 * weight, pitch=2, roll=-5.5 * weight)
    chest = chest._replace(roll=chest.roll + 2.5 * weight)
    flat = np.zeros(len(weight))
    return perform(
        name, position, (pelvis, chest, head), arms, _feet(np.zeros(3), flat, flat, 0.12)
    )


def idle() -> Clip:
    t = frame_times(6.0)

    def shift(delay: float) -> Array:
        return keyed(t - delay, {0.5: 0.8, 1.9: -0.9, 3.3: -1.0, 5.0: 0.9, 5.6: 0.8})

    def glance(delay: float) -> Array:
        return keyed(t - delay, {0.7: 0, 1.4: -32, 2.5: -28, 3.3: 22, 4.4: 26, 5.3: 0})

    breath = cycle(t / 3.0, 0.4)
    chest = Lean(yaw=0.35 * glance(0.2), pitch=1 - 1.3 * breath)
    head = Lean(yaw=glance(0), pitch=2 + 2 * cycle(t / 6, 0.1) - 0.6 * breath, roll=-2 * shift(0.3))
    left, right = (
        Arm(
            swing=2 + 2.5 * breath - sign * 0.2 * glance(0.4),
            spread=9 + sign * 2.5 * shift(0.3),
            twist=-12,
            elbow=21 + 4 * cycle(t / 3.0, 0.5) + sign * 8 * shift(0.35),
            shrug=1.2 * breath,
        )
        for sign in (1, -1)
    )
    return _stand("idle", shift(0), chest, head, (left, right))


def wave() -> Clip:
    t = frame_times(3.6)

    def raised(delay: float) -> Array:
        return keyed(t - delay, {0.25: 0, 0.95: 1, 2.45: 0.95, 3.3: 0})

    def flap(delay: float) -> Array:
        return cycle((t - delay) / 0.5, 0.3) * keyed(t, {0.7: 0, 1.1: 1, 2.2: 1, 2.6: 0})

    up = raised(0)
    bent = keyed(t, {0.15: 0, 0.6: 1.15, 1.0: 1, 2.5: 1, 2.85: 1.05, 3.45: 0})
    right = Arm(
        swing=1 + 22 * up,
        spread=9 + 70 * up - 4 * flap(-0.04),
        twist=-12 + 74 * raised(0.03),
        elbow=17 + 66 * bent + 21 * flap(0),
        wrist=17 * flap(0.07),
        shrug=11 * up,
    )
    left = Arm(swing=1 - 5 * raised(0.15), spread=9 + 3 * raised(0.1), twist=-12, elbow=17 + 9 * up)
    chest = Lean(yaw=-7 * up, pitch=1 - 3 * up, roll=3 * up + 0.7 * flap(0.05))
    head = Lean(yaw=-5 * raised(-0.15), pitch=2 - 5 * raised(-0.1), roll=-6 * raised(0.2))
    weight = keyed(t, {0.1: -0.3, 1.0: 0.9, 2.5: 1.0, 3.5: -0.3})
    return _stand("wave", weight, chest, head, (left, right))


def jump() -> Clip:
    t = frame_times(2.7)
    off, down, distance = 1.0, 1.48, 0.85
    flight = down - off
    launch = GRAVITY * flight / 2

    def falling(at: Array | float) -> Array:
        return 1.02 + launch * np.subtract(at, off) - GRAVITY / 2 * np.subtract(at, off) ** 2

    # Keys on the parabola just inside the flight give the push and the landing its slope.
    height = keyed(t, {
        0.2: STANDING, 0.74: 0.69, 0.9: 0.81, off: 1.02, off + 0.04: float(falling(off + 0.04)),
        down - 0.04: float(falling(down - 0.04)), down: 1.02, 1.58: 0.8, 1.72: 0.7,
        2.25: STANDING - 0.005, 2.6: STANDING,
    })  # fmt: skip
    height = np.where((t > off) & (t < down), falling(t), height)
    forward = keyed(t, {
        0.2: 0.02, 0.6: -0.05, 0.82: 0.02, off: 0.2, down: distance - 0.13, 1.72: distance - 0.04,
        2.3: distance + 0.03, 2.7: distance + 0.02,
    })  # fmt: skip
    position = np.column_stack([keyed(t, {0: 0.02, 0.6: 0, 2.0: 0, 2.7: -0.02}), -forward, height])

    def fold(delay: float) -> Array:
        keys = {0.2: 0, 0.7: 1, 1.03: 0.22, 1.25: 0.2, down: 0.35, 1.76: 0.85, 2.35: -0.03, 2.7: 0}
        return keyed(t - delay, keys)

    def throw(delay: float) -> Array:
        keys = {
            0.05: 1,
            0.25: 12,
            0.66: -52,
            1.05: 118,
            1.25: 105,
            1.55: 38,
            1.8: 46,
            2.35: -4,
            2.6: 1,
        }
        return keyed(t - delay, keys)

    trunk = (
        Lean(pitch=2 + 30 * fold(0)),
        Lean(pitch=1 + 43 * fold(0.02)),
        Lean(pitch=2 + 18 * fold(0.08)),
    )
    spread = keyed(t, {0.2: 9, 0.7: 13, 1.1: 16, 1.55: 26, 2.3: 9})
    elbow = keyed(t, {0.2: 17, 0.7: 10, 1.08: 48, 1.4: 36, 1.8: 50, 2.45: 17})
    left, right = (
        Arm(
            throw(late),
            spread,
            -12,
            elbow,
            throw(late + 0.06) * 0.2 - throw(late) * 0.2,
            throw(0) * 0.07,
        )
        for late in (0.0, 0.02)
    )

    pitch = keyed(t, {0.84: 0, off: 42, 1.1: 52, 1.36: 20, down: 26, 1.6: 0})
    toe = pitch * keyed(t, {off: 1, 1.1: 0.1, 1.38: 0.1, down: 1})
    ground = np.zeros((len(t), 3))
    ground[:, 1] = -keyed(t, {off - 0.02: 0, down: distance})
    ground[:, 2] = np.maximum(height - 1.02, 0) + keyed(t, {off: 0, 1.27: 0.17, down: 0})
    return perform("jump", position, trunk, (left, right), _feet(ground, pitch, toe, 0.11))
