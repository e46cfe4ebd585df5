"""How large an FBX file may be, and the error for one that cannot be read."""

import numpy as np

from vrcanvas.formats.gltf.asset import GltfError
from vrcanvas.kernels import Array

OLDEST_VERSION, NEWEST_VERSION = 6100, 7999
MAX_BYTES = 2**30
MAX_ELEMENTS = 4_000_000
MAX_NESTING = 32  # of elements in a text file; a binary one is read no deeper than we look
MAX_ARRAY_BYTES = 2**28  # of one array, once it is inflated
MAX_INFLATED_BYTES = 2**31  # of all arrays
MAX_NODES = 10_000
MAX_DEPTH = 500  # of the nodes' hierarchy
MAX_CORNERS = 20_000_000  # of all meshes' faces, counting each instance
MAX_MATERIALS = 1_000  # of one mesh
MAX_SHAPE_CORNERS = 400_000_000  # blend shapes × the corners of their meshes
MAX_NODE_FRAMES = 20_000_000  # nodes and blend shapes × frames, over all takes
NARROWEST_FRAME = 10  # a frame counts as at least this many nodes
MAX_TAKES = 2_000
MAX_IMAGE_BYTES = 2**28
MAX_PIXELS, MAX_PIXELS_IN_ALL = 8192**2, 32 * 8192**2
LARGEST_NUMBER = 1e12

SMALLER = "export less of the scene"


class FbxError(GltfError):
    """Its text names the part of an FBX file that is wrong."""


class Allowance:
    """What is left of a limit on all of a file's things of one kind."""

    def __init__(self, most: int, things: str) -> None:
        self.left, self._problem = most, f"it has over {most:,} {things}, the limit"

    def spend(self, count: int) -> None:
        self.left -= count
        if self.left < 0:
            raise FbxError(self._problem, SMALLER)


def require_version(version: int) -> None:
    if not OLDEST_VERSION <= version <= NEWEST_VERSION:
        raise FbxError(
            f"it is FBX version {version / 1000:.1f}, and vrcanvas reads 6.1 and 7",
            "export it again as FBX 2011 to 2020",
        )


def as_float32(values: Array, what: str = "a mesh") -> Array:
    if not np.abs(values).max(initial=0) < LARGEST_NUMBER:
        raise FbxError(f"{what} holds NaN, infinity or a number near it")
    return values.astype(np.float32, copy=False)
