"""Surfaces made of rings, and how they hang on bones."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.interpolate import CubicSpline

from tools.pip_model import paints, rig
from vrcanvas.kernels import Array
from vrcanvas.motion.quaternions import unit

Numbers = Array | Sequence[float] | Sequence[Sequence[float]]

X, Y, Z = np.eye(3)
MIRROR = np.array([-1.0, 1.0, 1.0])


class Part(NamedTuple):
    """A smooth piece of the model."""

    points: Array  # (n, 3)
    normals: Array  # (n, 3)
    uvs: Array  # (n, 2)
    triangles: Array  # (m, 3), anticlockwise from outside
    weights: Mapping[str, Array] = {}  # (n,) for each bone

    def on(self, bone: str) -> "Part":
        return self._replace(weights={bone: np.ones(len(self.points))})

    def on_chain(self, along: Array, first: str, *joints: tuple[str, float, float]) -> "Part":
        """Each joint is a bone, how far `along` it takes over, and over what distance each way."""
        weights = {first: np.ones(len(self.points))}
        for bone, place, reach in joints:
            share = eased(along, place - reach, place + reach)
            weights = {name: weight * (1 - share) for name, weight in weights.items()}
            weights[bone] = share
        return self._replace(weights=weights)

    def moved(self, offset: Numbers) -> "Part":
        return self._replace(points=self.points + offset)

    def on_the_skull(self) -> "Part":
        """One that was measured from the middle of the head, in its place."""
        return self._replace(points=rig.SKULL + rig.HEAD_SCALE * self.points)

    def mirrored(self) -> "Part":
        """A part of the left side, on the right."""
        weights = {rig.opposite(bone): weight for bone, weight in self.weights.items()}
        points, normals = self.points * MIRROR, self.normals * MIRROR
        return Part(points, normals, self.uvs, self.triangles[:, ::-1], weights)


def eased(values: Array, start: float, end: float) -> Array:
    """From 0 at `start` smoothly to 1 at `end`."""
    share = np.clip((values - start) / (end - start), 0, 1)
    return share**2 * (3 - 2 * share)


def circle(count: int) -> tuple[Array, Array]:
    """Cosines and sines, evenly round."""
    angles = np.arange(count) * 2 * np.pi / count
    return np.cos(angles), np.sin(angles)


def curve(knots: Numbers, count: int) -> Array:
    """Rows that go smoothly through some."""
    knots = np.asarray(knots, float)
    spline = CubicSpline(np.linspace(0, 1, len(knots)), knots, bc_type="natural")
    return spline(np.linspace(0, 1, count))


def between_rings(numbers: Array) -> Array:
    """The triangles that join rings (rings, sides) of vertices' numbers."""
    beside = np.roll(numbers, -1, axis=1)
    corners = (numbers[:-1], beside[:-1], beside[1:], numbers[:-1], beside[1:], numbers[1:])
    return np.stack(corners, axis=-1).reshape(-1, 3)


def loft(rings: Array, paint: str, is_closed: bool = True) -> Part:
    """Rings (n, sides, 3) go anticlockwise about the way that they advance. One may be a point."""
    count, sides, _ = rings.shape
    numbers = np.arange(count * sides).reshape(count, sides)
    is_point = np.ptp(rings, axis=1).max(axis=1) < 1e-9
    numbers[is_point] = numbers[is_point, :1]
    triangles = between_rings(numbers)
    if not is_closed:
        triangles = triangles.reshape(count - 1, sides, 6)[:, :-1].reshape(-1, 3)
    triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]
    used, triangles = np.unique(triangles, return_inverse=True)
    points, triangles = rings.reshape(-1, 3)[used], triangles.reshape(-1, 3)
    first, second, third = points[triangles.T]
    normals = np.zeros_like(points)
    np.add.at(normals, triangles, unit(1e6 * np.cross(second - first, third - first))[:, None])
    steps = np.linalg.norm(np.diff(rings, axis=0), axis=2).mean(axis=1)
    shares = np.append(0, steps.cumsum()) / steps.sum()
    return Part(points, unit(normals), paints.on_strip(paint, shares[used // sides]), triangles)


def tube(path: Numbers, radii: Numbers, paint: str, sides: int, across: Array = X) -> Part:
    """`radii` is one for each point, or two: along `across`, and square to that."""
    path = np.asarray(path, float)
    radii = np.asarray(radii, float).reshape(len(path), -1) * np.ones(2)
    ahead = unit(np.gradient(path, axis=0))
    first = unit(across - ahead * (ahead * across).sum(axis=1, keepdims=True))
    axes = np.stack([first, np.cross(ahead, first)], axis=1) * radii[..., None]
    return loft(path[:, None] + np.column_stack(circle(sides)) @ axes, paint)


def sausage(path: Numbers, radii: Numbers, paint: str, sides: int, across: Array = X) -> Part:
    """A tube with round ends."""
    line = np.asarray(path, float)
    sizes = np.asarray(radii, float).reshape(len(line), -1) * np.ones(2)
    angles = np.radians([22, 45, 68, 90] if sides > 8 else [50, 90])[:, None]

    def cap(end: int, inner: int) -> tuple[Array, Array]:
        outward = unit(line[end] - line[inner]) * sizes[end].min()
        return line[end] + np.sin(angles) * outward, np.cos(angles) * sizes[end]

    (before, opening), (after, closing) = cap(0, 1), cap(-1, -2)
    whole = np.vstack([before[::-1], line, after])
    return tube(whole, np.vstack([opening[::-1], sizes, closing]), paint, sides, across)


def ball(middle: Numbers, radii: Sequence[float], paint: str, sides: int) -> Part:
    angles = np.linspace(0, np.pi, sides * 2 // 3 + 1)
    path = np.outer(-np.cos(angles) * radii[2], Z) + middle
    return tube(path, np.outer(np.sin(angles), radii[:2]), paint, sides)


def joined(parts: Sequence[Part]) -> Part:
    firsts = np.cumsum([0] + [len(part.points) for part in parts[:-1]])
    weights = {
        bone: np.concatenate([part.weights.get(bone, np.zeros(len(part.points))) for part in parts])
        for bone in rig.BONES
    }
    return Part(
        np.vstack([part.points for part in parts]),
        np.vstack([part.normals for part in parts]),
        np.vstack([part.uvs for part in parts]),
        np.vstack([part.triangles + first for part, first in zip(parts, firsts, strict=True)]),
        weights,
    )
