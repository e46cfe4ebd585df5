"""One smooth skin over many rounded cones: the surface net of their blended distances."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vrcanvas.engine.mesh import Tint
from vrcanvas.kernels import Array
from vrcanvas.motion.quaternions import unit


class Lump(NamedTuple):
    """A rounded cone of flesh on one joint, blended with others into an animal's skin."""

    joint: str
    start: Array
    end: Array
    radii: tuple[float, float]
    narrow: float = 1.0  # its width, against its depth
    blend: float = 0.0  # metres over which it runs into the others
    tint: Tint | None = None  # with none, it has the coat

    def along(self, points: Sequence[Array]) -> Array:
        """Shares of its length, for points given as three coordinates."""
        way = self.end - self.start
        reach = sum((values - self.start[axis]) * way[axis] for axis, values in enumerate(points))
        return np.asarray(reach) / max(float(way @ way), 1e-12)

    def distances(self, points: Sequence[Array]) -> Array:
        share, way = np.clip(self.along(points), 0, 1), self.end - self.start
        x, y, z = (
            values - self.start[axis] - share * way[axis] for axis, values in enumerate(points)
        )
        radius = self.radii[0] + share * (self.radii[1] - self.radii[0])
        return np.sqrt((x / self.narrow) ** 2 + y * y + z * z) - radius


def _field(lumps: Sequence[Lump], cell: float) -> tuple[Array, Array]:
    """Distances on a grid, and its corner. The floor cuts soles flat."""
    reaches = [max(lump.radii) * max(lump.narrow, 1) + lump.blend + 3 * cell for lump in lumps]
    lows = np.array(
        [np.minimum(lump.start, lump.end) - r for lump, r in zip(lumps, reaches, strict=True)]
    )
    highs = np.array(
        [np.maximum(lump.start, lump.end) + r for lump, r in zip(lumps, reaches, strict=True)]
    )
    corner = (np.floor(lows.min(axis=0) / cell) - 0.5) * cell
    field = np.full(
        np.ceil((highs.max(axis=0) - corner) / cell).astype(int) + 1, 1e3 * cell, np.float32
    )
    for lump, low, high in zip(lumps, lows, highs, strict=True):
        box = tuple(
            map(
                slice,
                ((low - corner) // cell).astype(int),
                ((high - corner) // cell).astype(int) + 1,
            )
        )
        new = lump.distances([corner[axis] + cell * at for axis, at in enumerate(np.ogrid[box])])
        overlap = np.maximum(1 - np.abs(field[box] - new) / max(lump.blend, 1e-6), 0)
        field[box] = np.minimum(field[box], new) - overlap**2 * lump.blend / 4
    return np.maximum(field, -(corner[2] + cell * np.arange(field.shape[2]))), corner


def surface(lumps: Sequence[Lump], cell: float) -> tuple[Array, Array, Array]:
    """Vertices, normals and triangles."""
    field, corner = _field(lumps, cell)
    quads, crossings, steps = [], [], np.eye(3, dtype=int)
    for axis in range(3):
        inside = field < 0
        edges = np.argwhere(np.diff(inside, axis=axis))
        a, b = field[tuple(edges.T)], field[tuple((edges + steps[axis]).T)]
        u, v = steps[(axis + 1) % 3], steps[(axis + 2) % 3]
        around = edges[:, None] - np.array([u + v, v, 0 * u, u])
        cells = np.ravel_multi_index(tuple(np.moveaxis(around, -1, 0)), field.shape, mode="clip")
        quads.append(np.where((a < 0)[:, None], cells, cells[:, ::-1]))
        crossings.append(edges + np.outer(a / (a - b), steps[axis]))
    used, faces = np.unique(np.concatenate(quads), return_inverse=True)
    faces = faces.reshape(-1, 4)

    def at_vertices(values: Array) -> Array:
        return np.column_stack(
            [np.bincount(faces.ravel(), column.repeat(4), len(used)) for column in values.T]
        )

    counts = np.bincount(faces.ravel())[:, None]
    places = corner + cell * at_vertices(np.concatenate(crossings)) / counts
    corners = places[faces]
    normals = at_vertices(np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1]))
    normals = unit(at_vertices(unit(normals)[faces].sum(axis=1)))
    return places, normals, faces[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
