"""Turn a description of what pelvis, chest, head, arms and feet do into joint rotations.

Angles here are in degrees, as an animator would give them. Each value is one number or one a frame.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import contacts, quaternions
from vrcanvas.motion.builtin import figure
from vrcanvas.motion.clip import Clip

FPS = 60.0
Animated = Array | float


class Lean(NamedTuple):
    """An attitude in the world."""

    yaw: Animated = 0.0  # to the left
    pitch: Animated = 0.0  # forwards
    roll: Animated = 0.0  # towards the left shoulder


class Arm(NamedTuple):
    """An arm's pose or motion, as angles in degrees."""

    swing: Animated = 0.0  # forwards from hanging
    spread: Animated = 8.0  # away from the side
    twist: Animated = 0.0  # outwards
    elbow: Animated = 14.0
    wrist: Animated = 0.0  # towards the thumb
    shrug: Animated = 0.0


@dataclass
class FootKey:
    """A foot's motion: where its ankle is in each frame, and its angles in degrees."""

    ankle: Array  # (frames, 3)
    yaw: Animated
    pitch: Animated  # heel up
    toe: Animated  # bent back


def frame_times(seconds: float, lead: float = 0.0) -> Array:
    """The time of each frame, with `lead` seconds more at both ends."""
    return np.arange(-round(lead * FPS), round((seconds + lead) * FPS) + 1) / FPS


def about(axis: Array, degrees: Animated) -> Array:
    return quaternions.about(axis, np.radians(degrees))


def attitude(lean: Lean) -> Array:
    return quaternions.multiply(
        about(quaternions.Z, lean.yaw),
        about(quaternions.X, lean.pitch),
        about(quaternions.Y, lean.roll),
    )


def ankle_of(ground: Array, yaw: Animated, pitch: Array) -> Array:
    """Where the ankle is when a foot, flat at `ground` (…, 3), rocks on its heel or its ball."""
    pivot = np.where(pitch[:, None] > 0, figure.BALL, figure.HEEL)
    rocked = pivot - quaternions.rotate(about(quaternions.X, pitch), pivot)
    return (
        ground
        + quaternions.rotate(about(quaternions.Z, yaw), rocked)
        + np.array([0, 0, figure.ANKLE_HEIGHT])
    )


def hip_of(pelvis: Array, lean: Lean, sign: int) -> Array:
    return pelvis + quaternions.rotate(attitude(lean), figure.HIP * (sign, 1, 1))


def crouch(position: Array, pelvis: Lean, feet: tuple[FootKey, FootKey]) -> Array:
    """How far the pelvis must sink for both legs to reach their ankles."""
    needed = np.zeros(len(position))
    for (_, sign), foot in zip(figure.SIDES, feet, strict=True):
        leg = hip_of(position, pelvis, sign) - foot.ankle
        room = (figure.THIGH + figure.SHIN - 0.006) ** 2 - (leg[:, :2] ** 2).sum(axis=1)
        needed = np.maximum(needed, leg[:, 2] - np.sqrt(np.maximum(room, 0)))
    widened = np.max([np.roll(needed, shift) for shift in range(-3, 4)], axis=0)
    return contacts.smooth(widened, 2.5)


def perform(
    name: str,
    position: Array,
    trunk: tuple[Lean, Lean, Lean],
    arms: tuple[Arm, Arm],
    feet: tuple[FootKey, FootKey],
) -> Clip:
    """`position` is the pelvis's, and `trunk` the attitudes of pelvis, chest and head."""
    skeleton = figure.skeleton()
    pelvis, chest, head = trunk

    def between(a: Lean, b: Lean, share: float) -> Array:
        return attitude(Lean(*(x + share * (y - x) for x, y in zip(a, b, strict=True))))

    world = {
        "Hips": attitude(pelvis),
        "Spine": between(pelvis, chest, 0.35),
        "Spine1": between(pelvis, chest, 0.7),
        "Spine2": attitude(chest),
        "Neck": quaternions.multiply(between(chest, head, 0.5), about(quaternions.X, 8)),
        "Head": attitude(head),
    }
    for (side, sign), arm, foot in zip(figure.SIDES, arms, feet, strict=True):
        limbs = _arm(world["Spine2"], arm, sign) | _leg(hip_of(position, pelvis, sign), foot)
        world |= {side + joint: turn for joint, turn in limbs.items()}

    turns = np.stack([np.broadcast_to(world[n], (len(position), 4)) for n in skeleton.names], 1)
    turns[:, 1:] = quaternions.multiply(
        quaternions.inverse(turns[:, skeleton.parents[1:]]), turns[:, 1:]
    )
    return Clip(name, skeleton, FPS, position, turns, skeleton.offsets[None])


def _arm(chest: Array, arm: Arm, sign: int) -> dict[str, Array]:
    # The collar bone follows the arm a little, forwards and up.
    collar = quaternions.multiply(
        chest,
        about(quaternions.Z, -sign * 0.12 * arm.swing),
        about(quaternions.Y, -sign * arm.shrug),
    )
    hanging = about(quaternions.Y, sign * (90 - arm.spread))
    upper = quaternions.multiply(
        chest, about(quaternions.X, -arm.swing), hanging, about(quaternions.X, -arm.twist)
    )
    lower = quaternions.multiply(upper, about(quaternions.Z, -sign * arm.elbow))
    hand = quaternions.multiply(
        lower, about(quaternions.Z, -sign * arm.wrist), about(quaternions.Y, sign * 7)
    )
    return {"Shoulder": collar, "Arm": upper, "ForeArm": lower, "Hand": hand}


def _leg(hip: Array, foot: FootKey) -> dict[str, Array]:
    """Two-bone inverse kinematics, with the knee over the toes."""
    thigh, shin = figure.THIGH, figure.SHIN
    down = quaternions.unit(foot.ankle - hip)
    span = np.linalg.norm(foot.ankle - hip, axis=1, keepdims=True)
    soft = 0.006  # the last millimetres of reach ease out, or the knee would snap straight
    beyond = np.maximum(span - (thigh + shin - soft), 0)
    span = span - beyond + soft * (1 - np.exp(-beyond / soft)) * 0.98

    left = quaternions.rotate(about(quaternions.Z, foot.yaw), quaternions.X)
    hinge = quaternions.unit(left - down * (left * down).sum(axis=1, keepdims=True))
    along = (span**2 + thigh**2 - shin**2) / (2 * span)
    knee = down * along + np.cross(down, hinge) * np.sqrt(thigh**2 - along**2)

    def bone(direction: Array) -> Array:
        return quaternions.from_axes(hinge, np.cross(-direction, hinge), -direction)

    sole = quaternions.multiply(about(quaternions.Z, foot.yaw), about(quaternions.X, foot.pitch))
    return {
        "UpLeg": bone(quaternions.unit(knee)),
        "Leg": bone(quaternions.unit(down * span - knee)),
        "Foot": sole,
        "Toe": quaternions.multiply(sole, about(quaternions.X, -foot.toe)),
    }
