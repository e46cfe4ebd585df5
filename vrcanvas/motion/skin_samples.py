"""Where a character's skin lies at rest, and how much of it each joint carries."""

from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion.skin import Skin

SAMPLES = 4000
MOST_ON_THE_ROOT = 0.25  # of the samples, since a floor or a backdrop may come with a character


class SkinSamples(NamedTuple):
    """Points spread evenly over a skin, however finely its parts are modelled."""

    points: Array  # (samples, 3), in the rest pose
    vertices: Array  # (samples,): the skin's vertex that each is nearest
    owners: Array  # (samples,): the joint that moves each most
    shares: Array  # (joints,): of the skin's area, by weight

    def on(self, joints: Array | list[int] | tuple[int, ...]) -> Array:
        """The points (n, 3) that some joints own."""
        return self.points[np.isin(self.owners, joints)]


def samples_of(skin: Skin, positions: Array, turns: Array) -> SkinSamples | None:
    """From joints' world positions and turns at rest. None if the root alone carries the skin."""
    corners = skin.posed(positions, turns)[skin.triangles]
    sides = corners[:, 1:] - corners[:, :1]
    areas = np.nan_to_num(np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1), posinf=0)
    on_the_root = skin.joints[skin.triangles[:, 0], 0] == 0
    fixed, moving = areas[on_the_root].sum(), areas[~on_the_root].sum()
    if not moving > 0:
        return None
    if fixed > MOST_ON_THE_ROOT * moving:
        areas[on_the_root] *= MOST_ON_THE_ROOT * moving / fixed
    areas /= areas.sum()

    vertex_areas = np.bincount(skin.triangles.ravel(), areas.repeat(3) / 3, len(skin.joints))
    weighted = np.nan_to_num(skin.weights) * vertex_areas[:, None]
    shares = np.bincount(skin.joints.ravel(), weighted.ravel(), len(positions))

    triangles = np.searchsorted(np.cumsum(areas), (np.arange(SAMPLES) + 0.5) / SAMPLES)
    blends = np.random.default_rng(0).dirichlet(np.ones(3), SAMPLES)
    points = np.einsum("sc,sca->sa", blends, corners[triangles]).astype(np.float32)
    vertices = skin.triangles[triangles, blends.argmax(axis=1)]
    return SkinSamples(points, vertices, skin.joints[vertices, 0], shares)
