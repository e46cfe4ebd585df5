"""Kernels that make a mesh's vertices. Their callers have checked that each index is in range."""

import numpy as np

from vrcanvas.kernels import Array, kernel

MOST_TWINS = 32  # vertices of one point that a corner is compared with, which bounds the time


@kernel
def merged(corners: Array, point_of: Array, values: Array, point_count: int) -> tuple[Array, Array]:
    """One vertex for the corners that have the same point and the same row of `values`.

    Returns a corner of each vertex, and the vertex of each of `corners`.
    """
    newest = np.full(point_count, -1)  # vertex of each point, which leads on to its older ones
    older, corner_of = np.empty(len(corners), np.int64), np.empty(len(corners), np.int64)
    vertex_of, count = np.empty(len(corners), np.uint32), 0
    for place, corner in enumerate(corners):
        point = point_of[corner]
        vertex, tries = newest[point], 0
        while vertex >= 0:
            twin, column = corner_of[vertex], 0
            while column < values.shape[1] and values[twin, column] == values[corner, column]:
                column += 1
            if column == values.shape[1]:
                break
            vertex, tries = older[vertex] if tries < MOST_TWINS else -1, tries + 1
        if vertex < 0:
            vertex, count = count, count + 1
            corner_of[vertex], older[vertex], newest[point] = corner, newest[point], vertex
        vertex_of[place] = vertex
    return corner_of[:count], vertex_of


@kernel
def strongest(
    points: Array, bones: Array, strengths: Array, point_count: int, most: int
) -> tuple[Array, Array]:
    """Each point's bones and weights (points, most), strongest first and adding up to one.

    The first three are a row for each influence, in the order of the bones. A row whose point is
    not there is passed over.
    """
    joints = np.zeros((point_count, most), np.uint16)
    weights = np.zeros((point_count, most), np.float32)
    for row, point in enumerate(points):
        if not (0 <= point < point_count and strengths[row] > 1e-9):
            continue
        slot, strength = most - 1, strengths[row]
        for taken in range(most):  # a bone may be listed twice for one point
            if weights[point, taken] == 0 or joints[point, taken] == bones[row]:
                slot, strength = taken, strength + weights[point, taken]
                break
        if strength <= weights[point, slot]:
            continue
        while slot and weights[point, slot - 1] < strength:
            joints[point, slot], weights[point, slot] = (
                joints[point, slot - 1],
                weights[point, slot - 1],
            )
            slot -= 1
        joints[point, slot], weights[point, slot] = bones[row], strength
    for point in range(point_count):
        total = 1e-30
        for slot in range(most):
            total += weights[point, slot]
        for slot in range(most):
            weights[point, slot] /= total
    return joints, weights
