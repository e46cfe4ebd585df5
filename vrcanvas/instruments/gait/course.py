"""Steering along a drawn path, by aiming at a point a little way ahead on it."""

import cmath
import math

import numpy as np

from vrcanvas.instruments.gait.sample import GRAVITY
from vrcanvas.instruments.gait.stepping import GRIP, QUICKEST_TURN
from vrcanvas.kernels import Array
from vrcanvas.motion.path import Path
from vrcanvas.motion.stance import Stance

CLOSED = 0.12  # of its length, between its ends
LAG = 0.35  # seconds that the controls take to act


def towards(stance: Stance, goal: tuple[float, float], speed: float) -> float:
    """The steering that would carry it round to a point."""
    x, y, _ = stance.inverse().then(Stance(*goal))
    most = GRIP * GRAVITY / math.hypot(speed, GRIP * GRAVITY / QUICKEST_TURN)
    bearing = math.atan2(x, -y)
    turning = (
        2 * max(speed, 0.5) * math.sin(min(max(bearing, -1.5), 1.5)) / max(math.hypot(x, y), 0.3)
    )
    return -turning / most if abs(bearing) < 1.5 else -math.copysign(1.5, bearing)


def round_about(
    stance: Stance, centre: complex, radius: float, speed: float
) -> tuple[float, float]:
    """As `Course.steer`, for a circle, in whichever direction it is already going round."""
    spoke, ahead = complex(*stance[:2]) - centre, cmath.rect(1, stance.heading - math.pi / 2)
    lead = math.copysign(min((0.7 + 2 * LAG * speed) / radius, 1), (ahead * spoke.conjugate()).imag)
    goal = centre + cmath.rect(radius, cmath.phase(spoke) + lead)
    steer = towards(stance, (goal.real, goal.imag), speed)
    return min(max(steer, -1.0), 1.0), 1 / max(abs(steer), 1.0) ** 2


class Course:
    """Steers an animal along a drawn path, and slows it at the end of an open one."""

    def __init__(self, points: Array) -> None:
        self.closed = math.dist(points[0], points[-1]) < CLOSED * Path.through(points).length
        self._path = Path.smooth(np.vstack([points, points[:1]]) if self.closed else points, 0.3)
        self._reached = 0.0

    def _at(self, distances: Array) -> Array:
        path = self._path
        if self.closed:
            return path.at(distances % path.length)
        beyond, heading = np.maximum(distances - path.length, 0), path.headings[-1]
        return path.at(distances) + np.outer(beyond, (math.sin(heading), -math.cos(heading)))

    def steer(self, stance: Stance, speed: float) -> tuple[float, float]:
        """The steering, and the share of its speed: less in a tight bend, and none at the end."""
        ahead = self._reached + np.linspace(0, 1.5, 16)
        gaps = np.linalg.norm(self._at(ahead) - stance[:2], axis=1)
        if gaps.min() < 2.0:
            self._reached = float(ahead[gaps.argmin()])
        x, y = self._at(np.array([self._reached + 0.7 + 2 * LAG * speed]))[0].tolist()
        steer = towards(stance, (x, y), speed)
        left = math.inf if self.closed else self._path.length - self._reached - LAG * speed
        share = min(max(left / (0.6 + 0.5 * speed), 0.0), 1.0) / max(abs(steer), 1.0) ** 2
        arrived = left <= 0.1  # metres
        return (0.0, 0.0) if arrived else (min(max(steer, -1.0), 1.0), share)
