"""The shape of Pip's head, from its middle. Each point of the skin has a direction on a ball."""

import numpy as np

from tools.pip_model import rig
from tools.pip_model.expressions import MouthPose
from tools.pip_model.parts import eased
from vrcanvas.kernels import Array
from vrcanvas.motion.quaternions import unit

WIDTH, DEPTH, HEIGHT = 0.16, 0.148, 0.152  # halves
EYEBALL, LID = 0.06, 0.0035  # a radius, and the skin's thickness over it
MOUTH_HEIGHT = -0.083
_BLEND = 0.007  # metres over which the lids run into the face


def _half_width(up: Array) -> Array:
    """The cheeks are wider than the brow."""
    return WIDTH * (1 + 0.13 * np.exp(-(((up + 0.55) / 0.45) ** 2)))


def directions_of(spots: Array) -> Array:
    """Of the skin at spots (…, 2), which are x and z as seen from the front."""
    up = spots[..., 1] / HEIGHT
    across = spots[..., 0] / _half_width(up)
    return np.stack([across, -np.sqrt(np.maximum(1 - across**2 - up**2, 1e-4)), up], axis=-1)


def _mound(x: Array, z: Array, middle: tuple[float, float], size: tuple[float, float]) -> Array:
    return np.exp(-(((x - middle[0]) / size[0]) ** 2) - ((z - middle[1]) / size[1]) ** 2)


def _skin(directions: Array, mouth: MouthPose) -> Array:
    across, back, up = np.moveaxis(directions, -1, 0)
    x, z, front = across * _half_width(up), up * HEIGHT, eased(-back, 0.0, 0.5)
    forward = -back * DEPTH * (1 + 0.16 * front * (1 - back**2))
    forward += front * 0.02 * _mound(x, z, (0, -0.105), (0.085, 0.05))
    forward += front * 0.007 * _mound(np.abs(x), z, (0.095, -0.07), (0.04, 0.035))
    forward -= front * 0.006 * _mound(np.abs(x), z, (0.04, 0.0), (0.04, 0.045))
    forward += front * mouth.pout * _mound(x, z, (0, MOUTH_HEIGHT), (0.036, 0.026))

    off_centre = (np.abs(x) - rig.EYE[0]) ** 2 + (z - rig.EYE[2]) ** 2
    lids = np.sqrt(np.maximum((EYEBALL + LID) ** 2 - off_centre, 0)) - rig.EYE[1]
    overlap = np.maximum(_BLEND - np.abs(lids - forward), 0)
    over_the_eyes = np.maximum(forward, lids) + overlap**2 / (4 * _BLEND)
    is_near_an_eye = (off_centre < (EYEBALL + LID) ** 2) & (back < 0)
    return np.stack([x, -np.where(is_near_an_eye, over_the_eyes, forward), z], axis=-1)


def _with_jaw(points: Array, mouth: MouthPose) -> Array:
    """The lower face stretches as the jaw drops."""
    share = eased(-points[..., 2], 0.055, 0.14) * eased(-points[..., 1], -0.06, 0.08)
    return points - mouth.jaw * share[..., None] * (0, 0, 1)


def surface(directions: Array, mouth: MouthPose) -> Array:
    return _with_jaw(_skin(directions, mouth), mouth)


def at(spots: Array, mouth: MouthPose, sunk: float | Array = 0.0) -> Array:
    """The skin at spots as seen from the front; or a point that is some metres behind it."""
    return surface(directions_of(spots), mouth) + np.multiply.outer(sunk, (0, 1, 0))


def normals(directions: Array, mouth: MouthPose) -> Array:
    """From the shape itself, so that uneven triangles do not show."""
    first = unit(np.cross(directions, (0.1, 0.8, 0.6)))
    one, other = [
        surface(unit(directions + 0.02 * way), mouth)
        - surface(unit(directions - 0.02 * way), mouth)
        for way in (first, np.cross(directions, first))
    ]
    return unit(1e4 * np.cross(one, other))
