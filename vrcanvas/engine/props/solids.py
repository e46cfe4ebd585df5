"""A prop's shape, as things collide with it. Making one is part of preparing its act."""

import itertools
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array

BATCH = 16  # triangles that share a bounding box
THINNEST = 0.004  # metres: a sheet of paper is made this thick
MOST_CORNERS = 64  # of its hull
CLOSE = 0.004  # of its size: what may stick out of that
JOGGLED = "QJ Pp"  # Qhull's options, with which no shape is too regular
MOST_TRIED = 5000  # of its vertices, for more corners
MOST_ALONG = 40  # points along its longest side


class Solid(NamedTuple):
    """A prop's triangles and its convex hull, along its model's axes and from its `middle`."""

    middle: Array  # (3,): its centre of mass, in its model's coordinates
    size: Array  # (3,): of its box
    corners: Array  # (n, 3): of its hull
    points: Array  # (n, 3): those, and more along the hull's edges
    planes: Array  # (n, 4): each face's outward normal, and its distance along that
    triangles: Array  # (batches, BATCH, 3, 3) float32, filled up with repeats
    boxes: Array  # (batches, 2, 3): the low and the high corner of each batch


def _outermost(vertices: Array, size: Array) -> Array:
    """Those towards a cube's corners, edges and faces; then whichever stick out the most."""
    from scipy.spatial import ConvexHull  # on demand: it is slow to load

    ways = np.array([way for way in itertools.product((-1, 0, 1), repeat=3) if any(way)]) / size
    by_axis = vertices.T.copy()
    corners = vertices[np.unique([(way @ by_axis).argmax() for way in ways])]
    _, spreads, axes = np.linalg.svd(corners - corners.mean(axis=0))
    for axis in axes[(spreads > THINNEST / 2).sum() :]:  # or it would have no hull
        corners = np.vstack([corners - THINNEST / 2 * axis, corners + THINNEST / 2 * axis])
    vertices = vertices[:: len(vertices) // MOST_TRIED + 1]
    while len(corners) < MOST_CORNERS:
        planes = ConvexHull(corners, qhull_options=JOGGLED).equations
        beyond = (vertices @ planes[:, :3].T + planes[:, 3]).max(axis=1)
        if beyond.max() < CLOSE * size.max():
            break
        corners = np.vstack([corners, vertices[beyond.argmax()]])
        vertices = vertices[beyond > 0]
    return corners


def _along_edges(faces: Array, corners: Array, spacing: float) -> Array:
    """Points about `spacing` apart, and as far from the corners."""
    shares = np.linspace(0, 1, 2 * MOST_ALONG)[:, None, None, None]
    points = (faces + shares * (np.roll(faces, 1, axis=1) - faces)).reshape(-1, 3)
    points = np.vstack([corners, points])
    firsts = np.unique(np.floor(points / spacing).astype(int), axis=0, return_index=True)[1]
    return points[np.sort(firsts[firsts >= len(corners)])]


def _batched(faces: Array, size: Array) -> Array:
    """Neighbours go together, by the order of a Z-shaped curve."""
    middles = faces.mean(axis=1)
    cells = ((middles - middles.min(axis=0)) / size.max() * 255).astype(np.int64)
    places = sum((cells[:, n % 3] >> (n // 3) & 1) << n for n in range(24))
    order = np.pad(np.argsort(places, kind="stable"), (0, -len(faces) % BATCH), "edge")
    return faces[order].reshape(-1, BATCH, 3, 3).astype(np.float32)


def solid_of(faces: Array) -> Solid:
    """From its triangles (n, 3, 3)."""
    from scipy.spatial import ConvexHull  # on demand: it is slow to load

    vertices = faces.reshape(-1, 3).astype(float)
    size = np.maximum(np.ptp(vertices, axis=0), THINNEST)
    hull = ConvexHull(_outermost(vertices, size), qhull_options=JOGGLED)
    inside, sides = hull.points.mean(axis=0), hull.points[hull.simplices]
    volumes = np.abs(np.linalg.det(sides - inside))
    middle = np.average((sides.sum(axis=1) + inside) / 4, axis=0, weights=volumes)
    corners, sides = hull.points[hull.vertices] - middle, sides - middle
    normals = np.vstack([np.eye(3), -np.eye(3), hull.equations[:, :3]])
    normals = normals[np.unique(normals.round(2) + 0.0, axis=0, return_index=True)[1]]
    planes = np.column_stack([normals, (corners @ normals.T).max(axis=0)])
    spacing = max(float(np.median(size)) / 3, float(size.max()) / MOST_ALONG)
    points = np.vstack([corners, _along_edges(sides, corners, spacing)])
    triangles = _batched(faces - middle, size)
    boxes = np.stack([triangles.min(axis=(1, 2)), triangles.max(axis=(1, 2))], axis=1)
    return Solid(middle, size, corners, points, planes, triangles, boxes)
