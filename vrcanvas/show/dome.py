"""A volumetric display's dome, as a thing to tap, with a menu of four limbs on its front."""

import math
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Vector
from vrcanvas.kernels import Array

POINTS = ("top", "front, at the rim", "left, at the rim", "right, at the rim")
DOWN, UP = 0.012, 0.03  # metres from the dome at which a fingertip lands, and has left
RADII = (0.04, 1.5)
# Degrees to the user's right, and up. The character faces them, so its left is on their right.
MENU = {
    "left arm": (8, 42, 24, 44),
    "right arm": (-42, -8, 24, 44),
    "left leg": (8, 42, 2, 20),
    "right leg": (-42, -8, 2, 20),
}


class Dome(NamedTuple):
    """Where a volumetric display's glass dome is in the room, for detecting taps on it."""

    centre: Vector
    radius: float
    front: Vector
    up: Vector
    rim: float  # its height above the centre

    def gap(self, tip: Vector) -> float:
        """Metres outside the glass. Under the rim there is none to touch."""
        out = space.subtract(tip, self.centre)
        below = space.dot(out, self.up) < self.rim - UP
        return math.inf if below else math.hypot(*out) - self.radius

    def button(self, tip: Vector) -> str | None:
        out = space.unit(space.subtract(tip, self.centre))
        right, ahead = space.dot(out, space.cross(self.up, self.front)), space.dot(out, self.front)
        around = math.degrees(math.atan2(right, ahead))
        up = math.degrees(math.asin(space.clamp(space.dot(out, self.up), -1, 1)))
        return next((n for n, (a, b, c, d) in MENU.items() if a < around < b and c < up < d), None)


def dome_through(points: tuple[Vector, ...]) -> Dome | None:
    """From POINTS, unless they lie on no likely sphere."""
    at = np.array(points, float)
    if len(at) != len(POINTS) or abs(np.linalg.det(at[1:] - at[0])) < 1e-6:
        return None
    centre = np.linalg.solve(2 * (at[1:] - at[0]), (at[1:] ** 2 - at[0] ** 2).sum(axis=1))
    radius, up = math.dist(centre, at[0]), np.cross(at[2] - at[1], at[3] - at[1])
    up *= np.sign(up @ (at[0] - at[1])) / np.linalg.norm(up)
    rim = float((at[1] - centre) @ up)
    middle, front, upward = (tuple(v.tolist()) for v in (centre, at[1] - centre - rim * up, up))
    dome = Dome(middle, radius, space.unit(front), upward, rim)
    return dome if RADII[0] < radius < RADII[1] else None


def outline(limb: str) -> Array:
    """Of a button, just inside a dome that fills a volume of unit width."""
    left, right, low, high = MENU[limb]
    across = np.linspace(left, right, 5)
    around = np.radians([*across, *across[::-1], left])
    up = np.radians([*[low] * 5, *[high] * 5, low])
    return 0.48 * np.column_stack(
        [np.sin(around) * np.cos(up), -np.cos(around) * np.cos(up), np.sin(up)]
    )
