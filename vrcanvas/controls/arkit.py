"""ARKit's 52 shapes. Left and right are the face's own, and so are its axes: +Y ahead, +X right."""

import re

import numpy as np

from vrcanvas.controls.space import Turn
from vrcanvas.kernels import Array

DIALECT = "face"  # a phone sends readings such as "face 1/jawOpen", and the tracker "face 1/head"
HEAD = "head"
MOST_FACES = 16
EYE_TRAVEL = 0.6  # radians that an eye has turned when one of its looks is at 1
_SIDES = ("Left", "Right")


def _paired(*stems: str) -> list[str]:
    return [stem + side for stem in stems for side in _SIDES]


_EYE = ("Blink", "LookDown", "LookIn", "LookOut", "LookUp", "Squint", "Wide")
# In the order in which Live Link Face sends them.
SHAPES = (
    *(f"eye{part}{side}" for side in _SIDES for part in _EYE),
    *("jawForward", "jawLeft", "jawRight", "jawOpen", "mouthClose", "mouthFunnel", "mouthPucker"),
    *_paired("mouth", "mouthSmile", "mouthFrown", "mouthDimple", "mouthStretch"),
    *("mouthRollLower", "mouthRollUpper", "mouthShrugLower", "mouthShrugUpper"),
    *_paired("mouthPress", "mouthLowerDown", "mouthUpperUp", "browDown"),
    "browInnerUp",
    *_paired("browOuterUp"),
    "cheekPuff",
    *_paired("cheekSquint", "noseSneer"),
    "tongueOut",
)
ROWS = {name: row for row, name in enumerate(SHAPES)}


def _opposite(name: str) -> str:
    return name.replace("Left", "Right") if "Left" in name else name.replace("Right", "Left")


def _plain(name: str) -> str:
    """Without what an exporter has put first, as in "blendShape1.eyeBlink_L"."""
    sided = re.sub(r"[ ._-]l$", "left", re.sub(r"[ ._-]r$", "right", name.lower()))
    return re.sub(r"[ _-]", "", sided.rpartition(".")[2])


MIRRORED = np.array([ROWS[_opposite(name)] for name in SHAPES])  # each one's row in a mirror
_BY_PLAIN_NAME = {_plain(name): row for name, row in ROWS.items()}
# The shapes that turn the left eye and the right to the left, and then those that turn them up.
_LOOKS = [ROWS[f"eyeLook{way}"] for way in ("OutLeft", "InRight", "UpLeft", "UpRight")]
_LOOKS_BACK = [ROWS[f"eyeLook{way}"] for way in ("InLeft", "OutRight", "DownLeft", "DownRight")]


def row_of(name: str) -> int | None:
    """Of the shape that a name means, however it is spelt."""
    return _BY_PLAIN_NAME.get(_plain(name))


def gaze_of(shapes: Array) -> Array:
    """(4,): radians of the left eye and the right to the left, and then of each upwards."""
    return EYE_TRAVEL * (shapes[_LOOKS] - shapes[_LOOKS_BACK])


def with_gaze(shapes: Array, gaze: Array) -> Array:
    shapes = shapes.copy()
    shapes[_LOOKS] = np.clip(gaze / EYE_TRAVEL, 0, 1)
    shapes[_LOOKS_BACK] = np.clip(-gaze / EYE_TRAVEL, 0, 1)
    return shapes


def mirrored_turn(turn: Turn) -> Turn:
    x, y, z, w = turn
    return x, -y, -z, w
