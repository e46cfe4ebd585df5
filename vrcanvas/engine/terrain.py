"""The surfaces of a prop to stand on, sorted so that those over a spot are quick to find."""

import math
from typing import NamedTuple

import numpy as np

from vrcanvas.engine.props.solids import Solid, solid_of
from vrcanvas.formats.gltf import meshes
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion.skeleton import Skeleton

CELLS = 256  # along its longer side
MOST_ENTRIES = 4_000_000  # of triangles in bins, which bounds memory


class Bins(NamedTuple):
    """A prop's triangles, by the squares of the floor that they lie over."""

    width: float  # of a square, in metres
    shape: tuple[int, int]
    starts: Array  # (squares + 1,): where each one's triangles begin in `members`
    members: Array
    faces: Array  # (triangles, 3, 3) float32, from the terrain's corner


class Terrain(NamedTuple):
    """The top of a prop as a grid of heights, and its triangles."""

    x: float  # of the grid's corner
    y: float
    cell: float
    heights: Array  # −inf where there is nothing
    bins: Bins
    solid: Solid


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


@kernel
def _sort(firsts: Array, lasts: Array, columns: int, rows: int) -> tuple[Array, Array]:
    """`starts` and `members`, from the first and the last square (triangles, 2) under each."""
    starts = np.zeros(columns * rows + 1, np.int64)
    for face in range(len(firsts)):
        for column in range(firsts[face, 0], lasts[face, 0] + 1):
            for row in range(firsts[face, 1], lasts[face, 1] + 1):
                starts[column * rows + row + 1] += 1
    for square in range(columns * rows):
        starts[square + 1] += starts[square]
    members, filled = np.empty(starts[-1], np.int32), starts.copy()
    for face in range(len(firsts)):
        for column in range(firsts[face, 0], lasts[face, 0] + 1):
            for row in range(firsts[face, 1], lasts[face, 1] + 1):
                members[filled[column * rows + row]] = face
                filled[column * rows + row] += 1
    return starts, members


def _bins(faces: Array, size: Array) -> Bins:
    normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])
    faces = faces[np.abs(normals[:, 2]) > 1e-4 * np.linalg.norm(normals, axis=1)]  # not walls
    corners = faces[..., :2].min(axis=1), faces[..., :2].max(axis=1)
    width = max(float(size.max()), 1e-6) / min(2 * math.isqrt(len(faces)) + 1, CELLS)
    while True:
        firsts, lasts = ((corner / width).astype(np.int64) for corner in corners)
        if (lasts - firsts + 1).prod(axis=1).sum() <= max(MOST_ENTRIES, 4 * len(faces)):
            break
        width *= 2
    columns, rows = ((size / width).astype(int) + 1).tolist()
    starts, members = _sort(firsts, lasts, columns, rows)
    return Bins(width, (columns, rows), starts, members, faces.astype(np.float32))


def terrain_of(skeleton: Skeleton) -> Terrain | None:
    """None unless it is a prop."""
    if skeleton.model is None or skeleton.model.rigged:
        return None
    surfaces = meshes.at_rest(meshes.read(skeleton.model), skeleton)
    if not surfaces:
        return None
    faces = np.concatenate([surface.positions[surface.triangles] for surface in surfaces])
    corner, solid = faces.min(axis=(0, 1))[:2], solid_of(faces)
    faces = faces - np.append(corner, 0)
    size = faces.max(axis=(0, 1))[:2]
    cell = max(float(size.max()), 1e-6) / CELLS
    heights = np.full(np.maximum(np.ceil(size / cell), 1).astype(int), -np.inf, np.float32)
    _raise(faces / (cell, cell, 1), heights)
    return Terrain(float(corner[0]), float(corner[1]), cell, heights, _bins(faces, size), solid)
