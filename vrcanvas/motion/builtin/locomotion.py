"""Walking, running and turning: footprints are laid along a path and the body is hung on them."""

from dataclasses import dataclass, replace

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import quaternions
from vrcanvas.motion.builtin import figure
from vrcanvas.motion.builtin.choreography import (
    FPS,
    Arm,
    FootKey,
    Lean,
    about,
    ankle_of,
    crouch,
    frame_times,
    perform,
)
from vrcanvas.motion.builtin.curves import cycle, hermite, keyed
from vrcanvas.motion.clip import Clip

LEAD = 3.0  # seconds animated before and after the clip, so that it starts and ends in mid-stride
TOE_OUT = 6.0


@dataclass(frozen=True)
class Locomotion:
    """Lengths are in metres and angles in degrees. A cycle starts as the left foot lands."""

    period: float
    speed: float
    duty: float  # the share of a cycle that a foot is down
    track: float  # from the path to each footprint
    ahead: float  # of the hips that a footprint lies, at mid-stance
    rocking: dict[float, float]  # the foot's pitch through its stance
    flick: float  # more pitch early in the swing
    lift: dict[float, float]  # the ankle's extra height through the swing
    height: float  # of the pelvis
    bounce: float
    top: float  # the phase at which it is highest
    sway: float
    lean: float
    hip_turn: float
    chest_turn: float
    arm: Arm  # the middle of its swing
    arm_swing: float
    elbow_swing: float


WALK = Locomotion(
    period=1.1, speed=1.2, duty=0.61, track=0.07, ahead=-0.095,
    rocking={0: -20, 0.17: 0, 0.5: 0, 0.82: 15, 1: 52, 1.15: 78}, flick=10,
    lift={0: 0, 0.22: 0.04, 0.62: 0.028, 1: 0},
    height=0.946, bounce=0.013, top=0.29, sway=0.022, lean=3, hip_turn=6, chest_turn=4,
    arm=Arm(swing=-2, spread=7, twist=-8, elbow=24), arm_swing=17, elbow_swing=11,
)  # fmt: skip
RUN = Locomotion(
    period=0.7, speed=3.0, duty=0.35, track=0.05, ahead=-0.12,
    rocking={0: -9, 0.2: 0, 0.42: 0, 0.75: 22, 1: 54, 1.25: 85}, flick=42,
    lift={0: 0, 0.36: 0.24, 0.72: 0.11, 1: 0},
    height=0.925, bounce=0.036, top=0.41, sway=0.018, lean=10, hip_turn=7, chest_turn=11,
    arm=Arm(swing=-14, spread=13, twist=-18, elbow=92), arm_swing=30, elbow_swing=14,
)  # fmt: skip


def walk() -> Clip:
    return _travel("walk", WALK, strides=3, headings={0: 0, 1: 0})


def run() -> Clip:
    return _travel("run", RUN, strides=3, headings={0: 0, 1: 0})


def turn() -> Clip:
    return _travel("turn", replace(WALK, speed=1.1), strides=4, headings={1.3: 0, 3.1: 90})


def _travel(name: str, gait: Locomotion, strides: int, headings: dict[float, float]) -> Clip:
    times = frame_times(strides * gait.period, LEAD)
    phase, heading = times / gait.period, keyed(times, headings)
    facing = about(quaternions.Z, heading)
    path = np.cumsum(quaternions.rotate(facing, -quaternions.Y), axis=0) * gait.speed / FPS
    first = round(LEAD * FPS)
    path -= path[first]
    feet = tuple(_foot(gait, times, path, heading, sign) for _, sign in figure.SIDES)

    bank = np.gradient(heading) * FPS * 0.06  # into the turn
    middle = gait.duty / 2
    pelvis = Lean(
        yaw=heading - gait.hip_turn * cycle(phase, -0.02),
        pitch=0.7 * gait.lean + cycle(2 * phase, 0.8),
        roll=bank - 3.5 * cycle(phase, 0.16),
    )
    chest = Lean(
        yaw=keyed(times + 0.12, headings) + gait.chest_turn * cycle(phase, -0.03),
        pitch=gait.lean + 1.2 * cycle(2 * phase, 0.3),
        roll=bank + 1.4 * cycle(phase, 0.22),
    )
    head = Lean(
        yaw=keyed(times + 0.4, headings) + 0.15 * gait.chest_turn * cycle(phase, 0.05),
        pitch=0.4 * gait.lean + 1.2 * cycle(2 * phase, 0.42),
        roll=0.4 * bank + 0.6 * cycle(phase, 0.3),
    )
    position = (
        path
        + quaternions.rotate(facing, quaternions.X) * (gait.sway * cycle(phase, middle))[:, None]
    )
    position[:, 2] = gait.height + gait.bounce * cycle(2 * phase, 2 * gait.top)
    position[:, 2] -= crouch(position, pelvis, (feet[0], feet[1]))

    left, right = (_arm(gait, phase - forward) for forward in (0.49, -0.01))
    clip = perform(name, position, (pelvis, chest, head), (left, right), (feet[0], feet[1]))
    return clip[first : len(times) - first]


def _arm(gait: Locomotion, phase: Array) -> Arm:
    """An arm that is farthest forward at phase 0. Elbow and wrist trail behind the shoulder."""
    return Arm(
        swing=gait.arm.swing + gait.arm_swing * cycle(phase),
        spread=gait.arm.spread - 2 * cycle(phase),
        twist=gait.arm.twist - 6 * cycle(phase, 0.04),
        elbow=gait.arm.elbow + gait.elbow_swing * cycle(phase, 0.06),
        wrist=5 * cycle(phase, 0.16),
    )


def _foot(gait: Locomotion, times: Array, path: Array, heading: Array, sign: int) -> FootKey:
    phase = times / gait.period - (0 if sign > 0 else 0.5)
    within = phase % 1
    landed = times - within * gait.period

    def planted(landing: Array, share: Array | float) -> Array:
        """Ankle, yaw and pitch (frames, 5) at a share of the stance that began at `landing`."""
        middle = landing + gait.duty * gait.period / 2
        yaw = np.interp(middle, times, heading)
        ground = np.stack([np.interp(middle, times, axis) for axis in path.T], axis=1)
        ground += quaternions.rotate(about(quaternions.Z, yaw), (sign * gait.track, -gait.ahead, 0))
        pitch = keyed(np.broadcast_to(share, times.shape), gait.rocking)
        yaw = yaw + sign * TOE_OUT
        return np.column_stack([ankle_of(ground, yaw, pitch), yaw, pitch])

    # The swing carries on at the speed with which the foot peeled off the floor.
    swing = np.clip((within - gait.duty) / (1 - gait.duty), 0, 1)
    off, down = planted(landed, 1.0), planted(landed + gait.period, 0.0)
    leaving = (off - planted(landed, 0.99)) * 100 * (1 - gait.duty) / gait.duty
    leaving *= (1, 1, min(1, gait.duty * 1.6), 1, min(1, gait.duty * 1.2))
    flying = hermite(swing[:, None], off, down, leaving, np.zeros(5))
    flying[:, 2] += keyed(swing, gait.lift)
    flying[:, 4] += keyed(swing, {0: 0, 0.3: gait.flick, 0.7: 0, 1: 0})

    state = np.where((swing > 0)[:, None], flying, planted(landed, within / gait.duty))
    relaxing = off[:, 4] * keyed(swing, {0: 1, 0.12: 1, 0.5: 0})
    toe = np.where(swing > 0, relaxing, np.maximum(state[:, 4], 0))
    return FootKey(state[:, :3], state[:, 3], state[:, 4], toe)
