"""How much room characters take, by their meshes."""

import weakref
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from vrcanvas.controls.space import Vector
from vrcanvas.engine import body as bodies
from vrcanvas.engine.act import Act
from vrcanvas.engine.cast import Cast
from vrcanvas.kernels import Array
from vrcanvas.motion import kinematics


class Bounds(NamedTuple):
    """A box that stands square on the stage, by two opposite corners."""

    low: Vector
    high: Vector

    @property
    def centre(self) -> Vector:
        x, y, z = ((low + high) / 2 for low, high in zip(self.low, self.high, strict=True))
        return x, y, z


class Extent(NamedTuple):
    """The size of a body at rest, in metres."""

    radius: float  # of the circle on the floor that it stands within
    height: float

    def times(self, scale: float) -> "Extent":
        return Extent(scale * self.radius, scale * self.height)


_extents: weakref.WeakKeyDictionary[bodies.Body, Extent] = weakref.WeakKeyDictionary()


def around(points: Iterable[Vector]) -> Bounds:
    x, y, z = zip(*points, strict=True)
    return Bounds((min(x), min(y), min(z)), (max(x), max(y), max(z)))


def extent_of(act: Act) -> Extent:
    if act.body not in _extents:
        skeleton = act.clip.skeleton
        joints = skeleton.rest_points[None, : len(skeleton.names)]
        flesh = bodies.probe(act.body, joints, skeleton.rest_turns[None])[0]
        width, depth, height = np.ptp(flesh, axis=0).tolist()
        _extents[act.body] = Extent(max(width, depth, 0.01) / 2, max(height, 0.01))
    return _extents[act.body]


def posed(cast: Cast, character: int, move: Array | None = None) -> Bounds:
    """Of one of a cast, as it was last posed, and then moved by a matrix (3, 4)."""
    act, rows = cast.acts[character], cast.rows(character)
    transforms = kinematics.world_transforms(
        act.clip.skeleton.parents,
        cast.offsets[rows][None],
        cast.roots[character][None],
        cast.rotations[rows][None],
    )
    flesh = bodies.probe(act.body, *transforms)[0]
    if move is not None:
        flesh = flesh @ move[:, :3].T + move[:, 3]
    return around([tuple(flesh.min(axis=0).tolist()), tuple(flesh.max(axis=0).tolist())])
