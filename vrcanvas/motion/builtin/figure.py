"""The built-in humanoid: 1.75 m tall, facing −Y, in a T-pose when no joint is turned."""

import functools

import numpy as np

from vrcanvas.motion.quaternions import IDENTITY
from vrcanvas.motion.skeleton import Pose, Skeleton

SIDES = (("Left", 1), ("Right", -1))  # and the sign of X on that side
HIP_HEIGHT = 0.96
HIP = np.array([0.09, 0.0, -0.05])  # the left one, from the pelvis
THIGH, SHIN = 0.42, 0.41
ANKLE_HEIGHT = 0.08
BALL = np.array([0.0, -0.135, -0.06])  # from the ankle
HEEL = np.array([0.0, 0.045, -ANKLE_HEIGHT])

_TRUNK = [
    ("Hips", "", (0, 0, HIP_HEIGHT)),
    ("Spine", "Hips", (0, 0.005, 0.09)),
    ("Spine1", "Spine", (0, 0, 0.12)),
    ("Spine2", "Spine1", (0, 0, 0.13)),
    ("Neck", "Spine2", (0, 0.01, 0.19)),
    ("Head", "Neck", (0, -0.015, 0.09)),
]
_LIMBS = [
    ("Shoulder", "Spine2", (0.035, 0, 0.14)),
    ("Arm", "Shoulder", (0.145, 0.005, -0.015)),
    ("ForeArm", "Arm", (0.29, 0, 0)),
    ("Hand", "ForeArm", (0.25, 0, 0)),
    ("UpLeg", "Hips", tuple(HIP)),
    ("Leg", "UpLeg", (0, 0, -THIGH)),
    ("Foot", "Leg", (0, 0, -SHIN)),
    ("Toe", "Foot", tuple(BALL)),
]
TIPS: dict[str, tuple[float, ...]] = {"Head": (0, 0, 0.17)}
TIPS |= {f"{side}Hand": (sign * 0.17, 0, 0) for side, sign in SIDES}
TIPS |= {f"{side}Toe": (0, -0.065, -0.005) for side, _ in SIDES}

Joint = tuple[str, str, tuple[float, ...]]  # its name, its parent's and its offset


def joints() -> list[Joint]:
    found: list[Joint] = list(_TRUNK)
    trunk = {name for name, _, _ in _TRUNK}
    for limb in (_LIMBS[:4], _LIMBS[4:]):
        for side, sign in SIDES:
            for name, parent, (x, y, z) in limb:
                owner = parent if parent in trunk else side + parent
                found.append((side + name, owner, (sign * x, y, z)))
    return found


@functools.cache
def skeleton() -> Skeleton:
    return built(joints(), TIPS)


def built(joints: list[Joint], tips: dict[str, tuple[float, ...]]) -> Skeleton:
    names = [name for name, _, _ in joints]
    offsets = np.array([offset for _, _, offset in joints], np.float32)
    unturned = np.tile(IDENTITY.astype(np.float32), (len(names), 1))
    return Skeleton(
        names,
        np.array([names.index(parent) if parent else -1 for _, parent, _ in joints], np.int32),
        offsets,
        np.array([names.index(name) for name in tips], np.int32),
        np.array(list(tips.values()), np.float32),
        Pose(np.array([0, 0, HIP_HEIGHT]), unturned, offsets),
    )
