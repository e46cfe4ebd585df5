"""The top of a prop, as a grid of heights."""

import math
from typing import NamedTuple

import numpy as np

from vrcanvas.formats.gltf import meshes
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.skeleton import Skeleton

CELLS = 256  # along its longer side


class Terrain(NamedTuple):
    """The top surface of a prop, as a grid of heights."""

    x: float  # of the grid's corner
    y: float
    cell: float
    heights: Array  # −inf where there is nothing

    def at(self, x: float, y: float) -> float | None:
        column, row = (x - self.x) / self.cell, (y - self.y) / self.cell
        if 0 <= column < len(self.heights) and 0 <= row < self.heights.shape[1]:
            return float(self.heights[int(column), int(row)])
        return None


@kernel
def lift(
    heights: Array, grid: tuple[float, ...], spots: Array, below: Array, highest: Array
) -> None:
    """Raise `highest` to the heights at spots (n, 2), where those are not over `below`.

    `grid` is the stance that takes a spot to the grid's corner, a cell, and the floor's height.
    """
    east, north, heading, cell, floor = grid
    sin, cos = math.sin(heading), math.cos(heading)
    for one in range(len(spots)):
        x, y = spots[one, 0], spots[one, 1]
        column, row = (east + cos * x - sin * y) / cell, (north + sin * x + cos * y) / cell
        if 0 <= column < len(heights) and 0 <= row < heights.shape[1]:
            height = heights[int(column), int(row)] - floor
            if highest[one] < height <= below[one]:
                highest[one] = height


@kernel
def _raise(faces: Array, heights: Array) -> None:
    """Each cell to the highest of some triangles (n, 3, 3), given in cells, over its centre."""
    for face in faces:
        ax, ay, az = face[0, 0], face[0, 1], face[0, 2]
        bx, by, cx, cy = face[1, 0] - ax, face[1, 1] - ay, face[2, 0] - ax, face[2, 1] - ay
        area = bx * cy - by * cx
        if abs(area) < 1e-9:
            continue
        for column in range(int(face[:, 0].min()), min(int(face[:, 0].max()) + 1, len(heights))):
            for row in range(
                int(face[:, 1].min()), min(int(face[:, 1].max()) + 1, heights.shape[1])
            ):
                x, y = column + 0.5 - ax, row + 0.5 - ay
                u, v = (x * cy - y * cx) / area, (y * bx - x * by) / area
                if u >= -1e-9 and v >= -1e-9 and u + v <= 1 + 1e-9:
                    height = az + u * (face[1, 2] - az) + v * (face[2, 2] - az)
                    heights[column, row] = max(heights[column, row], height)


def terrain_of(skeleton: Skeleton) -> Terrain | None:
    """None unless it is a prop."""
    if skeleton.model is None or skeleton.model.rigged:
        return None
    surfaces = meshes.at_rest(meshes.read(skeleton.model), skeleton)
    if not surfaces:
        return None
    faces = np.concatenate([surface.positions[surface.triangles] for surface in surfaces])
    corner, size = faces.min(axis=(0, 1))[:2], np.ptp(faces, axis=(0, 1))[:2]
    cell = max(float(size.max()), 1e-6) / CELLS
    heights = np.full(np.maximum(np.ceil(size / cell), 1).astype(int), -np.inf, np.float32)
    _raise((faces - np.append(corner, 0)) / (cell, cell, 1), heights)
    return Terrain(float(corner[0]), float(corner[1]), cell, heights)
