"""From a dialect's units, axes and ways of writing a turn to ours."""

import math
from collections.abc import Sequence

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Turn, Vector

_AXES = {"X": space.RIGHT, "Y": space.FORWARD, "Z": space.UP}


class Axes:
    """Converts a sender's positions and rotations to the studio's axes and metres."""

    def __init__(self, names: Sequence[str], metres: float) -> None:
        """`names` are the sender's axes that point right, ahead and up, such as x, -z and y."""
        names = [str(name).strip().lower().removeprefix("+") for name in names]
        if sorted(name.removeprefix("-") for name in names) != ["x", "y", "z"]:
            raise ValueError('axes must name x, y and z once each, as ["x", "-z", "y"] does')
        self.metres = metres
        self._order = ["xyz".index(name[-1]) for name in names]
        self._signs = [-1.0 if name[0] == "-" else 1.0 for name in names]
        self.matrix = np.eye(3)[self._order] * np.array(self._signs)[:, None]
        self.handedness = round(float(np.linalg.det(self.matrix)))  # a mirror reverses turns

    def _moved(self, values: Sequence[float], factor: float) -> Vector:
        (i, j, k), (a, b, c) = self._order, self._signs
        return values[i] * a * factor, values[j] * b * factor, values[k] * c * factor

    def position(self, values: Sequence[float]) -> Vector:
        return self._moved(values, self.metres)

    def turn(self, values: Sequence[float]) -> Turn:
        return space.normalised(*self._moved(values, self.handedness), values[3])


def from_euler(angles: Sequence[float], order: str, degrees: bool) -> Turn:
    """Angles about x, y and z. The order "YXZ" means Ry·Rx·Rz."""
    turn: Turn = (0.0, 0.0, 0.0, 1.0)
    for axis in order:
        angle = angles["XYZ".index(axis)]
        turn = space.multiply(
            turn, space.about(_AXES[axis], math.radians(angle) if degrees else angle)
        )
    return turn
