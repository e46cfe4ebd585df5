"""Pip's bones: VRM's humanoid under its own names, and the chains that swing."""

import numpy as np

from vrcanvas.kernels import Array

SKULL = np.array([0.0, -0.008, 1.04])  # the middle of the head
HEAD_SCALE = 1.1  # all that is measured from there is then made so much larger
EYE = np.array([0.0595, -0.086, -0.002])  # the middle of the left eyeball, from the skull's
ARM_HEIGHT = 0.795
SHOULDER, ELBOW, WRIST = 0.114, 0.276, 0.426  # along the left arm
LEG_OUT = 0.064
HIP, KNEE, ANKLE = 0.52, 0.3, 0.08  # heights
BALL = -0.085  # of the foot, along Y

# Of the left hand, from the wrist: each finger's root, and from there to its tip.
FINGERS = {
    "Thumb": ((0.016, -0.016, -0.006), (0.052, -0.048, -0.016)),
    "Index": ((0.066, -0.027, 0.0), (0.059, -0.007, 0.0)),
    "Middle": ((0.069, -0.009, 0.0), (0.065, -0.001, 0.0)),
    "Ring": ((0.067, 0.009, 0.0), (0.06, 0.004, 0.0)),
    "Little": ((0.062, 0.027, 0.0), (0.05, 0.009, 0.0)),
}
CURL = 0.3  # of a finger's length, by which its tip hangs: most motions leave the fingers at rest
KNUCKLES = (0.0, 0.42, 0.72)  # shares of a finger's length

CAP = np.array([(0.03, 0.1, 0.165), (0.095, 0.135, 0.2), (0.17, 0.135, 0.16), (0.215, 0.115, 0.07)])
SCARF = np.array([(0.034, -0.07, 0.845), (0.05, -0.103, 0.775), (0.062, -0.118, 0.705)])
SPRINGS = {
    "cap": ("head", SKULL + HEAD_SCALE * CAP),
    "scarf": ("upperChest", SCARF),
}  # what each hangs from


def finger_bones(finger: str) -> list[str]:
    """Of the left hand."""
    segments = ("Metacarpal", "Proximal", "Distal")
    if finger != "Thumb":
        segments = ("Proximal", "Intermediate", "Distal")
    return [f"left{finger}{segment}" for segment in segments]


def on_finger(finger: str, shares: Array) -> Array:
    """Points (n, 3) at shares of the length of a finger of the left hand."""
    root, reach = FINGERS[finger]
    droop = 0.0 if finger == "Thumb" else CURL * reach[0]
    straight = np.add((WRIST, 0, ARM_HEIGHT), root) + np.outer(shares, reach)
    return straight - np.outer(shares**2, (0, 0, droop))


def spring_bones(spring: str) -> list[str]:
    return [f"{spring}{number + 1}" for number in range(len(SPRINGS[spring][1]))]


def opposite(bone: str) -> str:
    return bone.replace("left", "right")


def _humanoid() -> dict[str, tuple[str, Array]]:
    trunk = {
        "hips": ("", (0, 0, 0.555)),
        "spine": ("hips", (0, 0, 0.615)),
        "chest": ("spine", (0, 0, 0.685)),
        "upperChest": ("chest", (0, 0, 0.755)),
        "neck": ("upperChest", (0, 0.004, 0.85)),
        "head": ("neck", (0, 0.004, 0.905)),
    }
    left = {
        "leftEye": ("head", SKULL + HEAD_SCALE * EYE),
        "leftShoulder": ("upperChest", (0.03, 0, ARM_HEIGHT + 0.008)),
        "leftUpperArm": ("leftShoulder", (SHOULDER, 0, ARM_HEIGHT)),
        "leftLowerArm": ("leftUpperArm", (ELBOW, 0, ARM_HEIGHT)),
        "leftHand": ("leftLowerArm", (WRIST, 0, ARM_HEIGHT)),
        "leftUpperLeg": ("hips", (LEG_OUT, 0, HIP)),
        "leftLowerLeg": ("leftUpperLeg", (LEG_OUT, -0.004, KNEE)),
        "leftFoot": ("leftLowerLeg", (LEG_OUT, 0, ANKLE)),
        "leftToes": ("leftFoot", (LEG_OUT, BALL, 0.022)),
    }
    for finger in FINGERS:
        parent, places = "leftHand", on_finger(finger, np.array(KNUCKLES))
        for bone, place in zip(finger_bones(finger), places, strict=True):
            left[bone], parent = (parent, place), bone
    right = {
        opposite(bone): (opposite(parent), np.multiply(place, (-1, 1, 1)))
        for bone, (parent, place) in left.items()
    }
    every = trunk | left | right
    return {bone: (parent, np.array(place, float)) for bone, (parent, place) in every.items()}


def _chains() -> dict[str, tuple[str, Array]]:
    bones = {}
    for spring, (parent, places) in SPRINGS.items():
        for bone, place in zip(spring_bones(spring), places, strict=True):
            bones[bone], parent = (parent, place), bone
    return bones


HUMANOID = _humanoid()
BONES = HUMANOID | _chains()  # each one's parent and place, with parents first
