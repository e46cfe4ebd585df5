"""Cutting a mesh's polygons into triangles."""

import numpy as np

from vrcanvas.kernels import Array

MOST_EAR_TESTS = 200_000  # for one mesh, which bounds the time; polygons after that become fans


def _fans(corners: Array) -> Array:
    """Triangles (polygons, sides − 2, 3) round the first corner of polygons (polygons, sides)."""
    steps = np.arange(1, corners.shape[1] - 1)
    return corners[:, np.column_stack([0 * steps, steps, steps + 1])]


def _side(start: complex, end: complex, points: Array) -> Array:
    """Positive for points to the left of a line."""
    return ((points - start) * np.conj(end - start)).imag


def _ears(places: Array, normal: Array, most_tests: int) -> tuple[Array, int]:
    """Triangles of a polygon (sides, 3) that is not convex, and how many ears were tested."""
    facing = int(np.abs(normal).argmax())
    flat = places[:, (facing + 1) % 3] + 1j * np.sign(normal[facing]) * places[:, (facing + 2) % 3]
    ring, cut = list(range(len(places))), []
    at = tests = misses = 0
    while len(ring) > 3 and misses < len(ring) and tests < most_tests:
        ear = [ring[(at + step) % len(ring)] for step in (-1, 0, 1)]
        (before, tip, after), others = flat[ear], flat[ring]
        is_inside = (_side(before, tip, others) >= 0) & (_side(tip, after, others) >= 0)
        is_inside &= _side(after, before, others) >= 0
        # The outline of a polygon with a hole passes some points twice.
        is_inside &= (others != before) & (others != tip) & (others != after)
        tests += 1 + len(ring) // 500
        if _side(before, tip, after) > 0 and not is_inside.any():
            cut.append(ear)
            ring.remove(ear[1])
            misses = 0
        else:
            at, misses = at + 1, misses + 1
    return np.vstack([np.array(cut, int).reshape(-1, 3), _fans(np.array([ring]))[0]]), tests


def triangulated(positions: Array, point_of: Array, sizes: Array) -> tuple[Array, Array]:
    """The corners of each triangle (triangles, 3), and its polygon (triangles,).

    `point_of` is each corner's row in `positions`, and `sizes` how many corners each polygon has.
    """
    starts, tests_left = np.cumsum(sizes) - sizes, MOST_EAR_TESTS
    if (sizes == 3).all():
        return np.arange(len(point_of)).reshape(-1, 3), np.arange(len(sizes))
    triangles, owners = [np.zeros((0, 3), int)], [np.zeros(0, int)]
    for sides in np.flatnonzero(np.bincount(sizes)[3:]) + 3:
        chosen = np.flatnonzero(sizes == sides)
        corners = starts[chosen, None] + np.arange(sides)
        cut = _fans(corners)
        if sides > 3:
            places = positions.take(point_of[corners], axis=0)
            spokes = places[:, 1:] - places[:, :1]
            areas = np.cross(spokes[:, :-1], spokes[:, 1:])
            normals = np.einsum("pta->pa", areas)
            folded = np.flatnonzero((np.einsum("pta,pa->pt", areas, normals) < 0).any(axis=1))
            if sides == 4:  # the other diagonal is the one inside
                cut[folded] = _fans(np.roll(corners[folded], 1, axis=1))
            for polygon in folded[:tests_left] if sides > 4 else ():
                ears, tests = _ears(places[polygon], normals[polygon], tests_left)
                cut[polygon], tests_left = corners[polygon, ears], max(tests_left - tests, 0)
        triangles.append(cut.reshape(-1, 3))
        owners.append(chosen.repeat(sides - 2))
    return np.concatenate(triangles), np.concatenate(owners)
