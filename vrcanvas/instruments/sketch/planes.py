"""Strokes in space as drawings on a plane, and what lies within them as they are seen."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion.quaternions import unit


class Plane(NamedTuple):
    """Points are brought onto it along its normal, or from an eye if it has one."""

    origin: Array
    axes: Array  # (3, 3): two along it, and its normal
    eye: Array | None = None

    @staticmethod
    def facing(origin: Array, normal: Array, eye: Array | None = None) -> Plane:
        across = unit(np.cross(normal, (0, 0, 1) if abs(normal[2]) < 0.9 else (1, 0, 0)))
        return Plane(origin, np.array([across, np.cross(normal, across), normal]), eye)

    @staticmethod
    def fitted(points: Array, origin: Array | None = None) -> Plane:
        origin = points.mean(axis=0) if origin is None else origin
        return Plane.facing(
            origin, np.linalg.eigh((points - origin).T @ (points - origin))[1][:, 0]
        )

    @property
    def normal(self) -> Array:
        return self.axes[2]

    def flat(self, points: Array) -> Array:
        """(…, 2)"""
        if self.eye is not None:
            rays, away = points - self.eye, float((self.origin - self.eye) @ self.normal)
            depths = np.maximum((rays @ self.normal) * np.sign(away), 1e-6)
            points = self.eye + rays * (abs(away) / depths)[..., None]
        return (points - self.origin) @ self.axes[:2].T

    def raised(self, flat: Array) -> Array:
        return self.origin + flat @ self.axes[:2]


def _reaches(points: Array) -> Array:
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    return points @ np.array([np.cos(angles), np.sin(angles)])


def within_hull(stroke: Array, points: Array, margin: float = 0.0) -> Array:
    """Which points (n, 2) lie within the convex hull of a stroke, or nearly."""
    return (_reaches(points) <= _reaches(stroke).max(axis=0) + margin).all(axis=1)


def within_outline(outline: Array, points: Array) -> Array:
    """By the winding number, which a small gap in the outline does not upset."""
    around = (outline @ (1, 1j)) - (points @ (1, 1j))[:, None]
    return np.abs(np.angle(around * np.roll(around, 1, axis=1).conj()).sum(axis=1)) > np.pi


def crosses(outline: Array, stroke: Array) -> bool:
    """Whether a short stroke, made a little longer, has just one end inside an outline."""
    more = 0.15 * (stroke[-1] - stroke[0])
    first, last = within_outline(outline, np.array([stroke[0] - more, stroke[-1] + more]))
    return bool(first != last)


def extent(points: Array) -> float:
    return float(np.linalg.norm(np.ptp(points, axis=0)))
