"""Fill triangles on the CPU, for pictures that are made with no window."""

import math

import numpy as np

from vrcanvas.formats.gltf.materials import CLAMP, MIRROR
from vrcanvas.kernels import Array, kernel

# Columns of a corner: x and y in pixels, and depth; its normal; u, v and opacity; and its tint.
PLACE, NORMAL, U, V, OPACITY, TINT, COLUMNS = slice(0, 3), slice(3, 6), 6, 7, 8, slice(9, 12), 12
DEPTH, RED = 2, TINT.start


@kernel
def _texel(at: float, wrap: int, count: int) -> int:
    if wrap == MIRROR:
        at = 1 - abs(at % 2.0 - 1)
    elif wrap != CLAMP:
        at %= 1.0
    return min(max(int(at * count), 0), count - 1)


@kernel
def fill(
    corners: Array, triangles: Array, paint: Array, wrap: Array, cutoff: float, nearest: Array
) -> None:
    """Leave in each pixel of `nearest` (height, width, COLUMNS) the surface of least depth there.

    Its tint is multiplied by the `paint` (height, width, 4), which is BGRA bytes, from the top.
    `wrap` has glTF's number for how that goes on, along u and along v.
    """
    height, width = nearest.shape[:2]
    here = np.empty(COLUMNS, np.float32)
    for triangle in range(len(triangles)):
        a = corners[triangles[triangle, 0]]
        b = corners[triangles[triangle, 1]]
        c = corners[triangles[triangle, 2]]
        area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
        if not 1e-9 < abs(area) < 1e12:  # it is seen edge on, or is not a number
            continue
        left, right = math.ceil(min(a[0], b[0], c[0])), math.floor(max(a[0], b[0], c[0]))
        top, bottom = math.ceil(min(a[1], b[1], c[1])), math.floor(max(a[1], b[1], c[1]))
        for y in range(max(top, 0), min(bottom + 1, height)):
            for x in range(max(left, 0), min(right + 1, width)):
                of_a = ((b[0] - x) * (c[1] - y) - (b[1] - y) * (c[0] - x)) / area
                of_b = ((c[0] - x) * (a[1] - y) - (c[1] - y) * (a[0] - x)) / area
                of_c = 1 - of_a - of_b
                depth = of_a * a[DEPTH] + of_b * b[DEPTH] + of_c * c[DEPTH]
                if min(of_a, of_b, of_c) < -1e-4 or depth >= nearest[y, x, DEPTH]:
                    continue
                for column in range(COLUMNS):
                    here[column] = of_a * a[column] + of_b * b[column] + of_c * c[column]
                row = _texel(here[V], wrap[1], paint.shape[0])
                texel = paint[row, _texel(here[U], wrap[0], paint.shape[1])]
                if cutoff > 0 and texel[3] / 255 * here[OPACITY] < cutoff:
                    continue
                for column in range(COLUMNS):
                    nearest[y, x, column] = here[column]
                for channel in range(3):
                    nearest[y, x, RED + channel] *= texel[2 - channel] / 255
