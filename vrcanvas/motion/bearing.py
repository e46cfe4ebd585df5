"""How a character holds itself when it plays the motion of another body."""

import math
from typing import NamedTuple

MOST = math.radians(45)  # of any offset, either way


class Bearing(NamedTuple):
    """A character's offsets, in radians."""

    arm_spacing: float = 0.0  # outwards from the shoulders
    stance: float = 0.0  # outwards from the hips
    posture: float = 0.0  # forwards over the spine, or for an animal down over the neck


UNCHANGED = Bearing()
