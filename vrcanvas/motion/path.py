"""A line on the ground, walked by its length."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import contacts
from vrcanvas.motion.stance import Stance


def lengths_along(points: Array) -> Array:
    return np.concatenate([[0.0], np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))])


def places_along(points: Array, along: Array, distances: Array) -> Array:
    return np.stack([np.interp(distances, along, axis) for axis in points.T], axis=-1)


def evenly(points: Array, count: int) -> Array:
    """A line in any number of dimensions, as points that are equally far apart along it."""
    along = lengths_along(points)
    return places_along(points, along, np.linspace(0, along[-1], count))


def rounded(points: Array, width: float) -> Array:
    """Smoothed over `width` points, with both ends kept where they are."""
    margin = int(3 * width) + 1
    padded = np.pad(points, ((margin, margin), (0, 0)), "reflect", reflect_type="odd")
    return contacts.smooth(padded, width)[margin:-margin]


@dataclass(frozen=True, eq=False)
class Path:
    """A line on the ground, with the distance and heading at each point."""

    points: Array  # (n, 2)
    along: Array  # metres to each
    headings: Array  # as a stance's, and never wrapping

    @staticmethod
    def through(points: Array) -> Path:
        dx, dy = np.gradient(points, axis=0).T
        return Path(points, lengths_along(points), np.unwrap(np.arctan2(dx, -dy)))

    @staticmethod
    def smooth(points: Array, radius: float) -> Path:
        """With its corners rounded over about `radius` metres."""
        length = float(lengths_along(points)[-1])
        count = max(math.ceil(6 * length / radius), 8)
        return Path.through(rounded(evenly(points, count + 1), 6.0))

    @property
    def length(self) -> float:
        return float(self.along[-1])

    def at(self, distances: Array) -> Array:
        return places_along(self.points, self.along, distances)

    def heading(self, distances: Array) -> Array:
        return np.interp(distances, self.along, self.headings)

    def joined_from(self, stance: Stance, radius: float) -> Array:
        """Its points, after a way onto it from a stance that turns no tighter than `radius`."""
        step, reached, way = radius / 8, 0.0, [stance[:2]]
        far = math.dist(stance[:2], self.points[0])
        for _ in range(int((far + self.length) / step) + 150):
            ahead = np.minimum(reached + np.arange(14) * step, self.length)
            places = self.at(ahead)
            gaps = np.linalg.norm(places - stance[:2], axis=1)
            reached = float(ahead[gaps.argmin()]) if gaps.min() < 3 * radius else reached
            askew = math.remainder(
                float(self.heading(np.array(reached))) - stance.heading, math.tau
            )
            if (gaps.min() < step and abs(askew) < 0.5) or reached >= self.length:
                break
            x, y, _ = stance.inverse().then(Stance(*places[-1].tolist()))
            turn = min(max(0.4 * math.atan2(x, -y), -step / radius), step / radius)
            stance = stance.then(Stance(0.0, -step, turn))
            way.append(stance[:2])
        return np.vstack([way, self.points[self.along > reached + step], self.points[-1:]])
