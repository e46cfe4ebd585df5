"""VMC's 55 bones, on the built-in figure's proportions. No joint is turned in its T-pose."""

import functools

from vrcanvas.motion.builtin import figure
from vrcanvas.motion.skeleton import Skeleton

_RENAMED = {"Spine1": "Chest", "Spine2": "UpperChest", "Arm": "UpperArm", "ForeArm": "LowerArm"}
_RENAMED |= {"UpLeg": "UpperLeg", "Leg": "LowerLeg"}
SEGMENTS = ("Proximal", "Intermediate", "Distal")
# Of the left hand: from the wrist to each finger's first joint, and along its three bones.
FINGERS = {
    "Thumb": ((0.025, -0.022, -0.012), (0.075, -0.055, -0.016)),
    "Index": ((0.092, -0.026, 0), (0.088, 0, 0)),
    "Middle": ((0.094, -0.005, 0), (0.097, 0, 0)),
    "Ring": ((0.089, 0.014, 0), (0.09, 0, 0)),
    "Little": ((0.081, 0.031, 0), (0.072, 0, 0)),
}
_SHARES = (0.45, 0.29, 0.26)


def _renamed(name: str) -> str:
    side = next((side for side, _ in figure.SIDES if name.startswith(side)), "")
    return side + _RENAMED.get(name.removeprefix(side), name.removeprefix(side))


@functools.cache
def skeleton() -> Skeleton:
    joints = [(_renamed(name), _renamed(parent), at) for name, parent, at in figure.joints()]
    joints.append(("Jaw", "Head", (0, -0.01, 0.01)))
    tips = {name: at for name, at in figure.TIPS.items() if not name.endswith("Hand")}
    for side, sign in figure.SIDES:
        joints.append((f"{side}Eye", "Head", (sign * 0.03, -0.05, 0.07)))
        for finger, (start, (x, y, z)) in FINGERS.items():
            parent, offset = f"{side}Hand", (sign * start[0], *start[1:])
            for segment, share in zip(SEGMENTS, _SHARES, strict=True):
                joints.append((side + finger + segment, parent, offset))
                parent, offset = joints[-1][0], (sign * x * share, y * share, z * share)
            tips[parent] = offset
    return figure.built(joints, tips)


def vmc_name(joint: str) -> str:
    return f"{joint}s" if joint.endswith("Toe") else joint


@functools.cache
def hand_points(side: str) -> list[int]:
    """Its points in the hand model's order. The wrist stands in for the roots in the palm."""
    rig, prefix = skeleton(), side.title()
    points = [wrist := rig.names.index(f"{prefix}Hand")]
    for finger in FINGERS:
        chain = [rig.names.index(prefix + finger + segment) for segment in SEGMENTS]
        tip = len(rig.names) + rig.tip_parents.tolist().index(chain[-1])
        if finger != "Thumb":
            points.append(wrist)
        points += [*chain, tip]
    return points


@functools.cache
def finger_joints(side: str) -> list[int]:
    wrist, *points = hand_points(side)
    return [point for point in points if point != wrist and point < len(skeleton().names)]
