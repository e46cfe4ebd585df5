"""What trackers, gloves and mocap send, in metres with Z up and +Y ahead, but not calibrated.

A name begins with its dialect, as "qtm/wand" does. One dialect's trackers share a space.
"""

from typing import NamedTuple

from vrcanvas.controls.space import Turn, Vector
from vrcanvas.controls.voice import VoiceSignal
from vrcanvas.kernels import Array


class Tracker(NamedTuple):
    """A marker has no rotation and a phone no position. With neither, it has been lost."""

    name: str
    position: Vector | None = None
    rotation: Turn | None = None


class Fingers(NamedTuple):
    """The tracked joint positions of one hand, as a glove or hand tracker sent them."""

    name: str
    side: str
    points: Array  # (25, 3) float32, as `fingers` describes them


class BodyPose(NamedTuple):
    """A pose of the avatar skeleton, which faces −Y. Gloves send one with only fingers in it."""

    name: str
    hips: Vector
    rotations: Array  # (55, 4) float32
    parts: tuple[str, ...]  # which it has sent, of "body", "left" and "right"


class Reading(NamedTuple):
    """A button, a fader, an expression, or a number at an address that no profile has."""

    name: str
    value: float


Signal = Tracker | Fingers | BodyPose | Reading | VoiceSignal


def dialect_of(name: str) -> str:
    """Of "vmc 2/left" it is "vmc"."""
    return name.partition("/")[0].partition(" ")[0]
