"""A character's vertices and the joints that move them, as plain arrays."""

from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import quaternions


class Skin(NamedTuple):
    """All of a character's meshes. Each vertex has four joints, of which the strongest is first."""

    joints: Array  # (vertices, 4) int32
    weights: Array  # (vertices, 4) float32, which add up to one
    places: Array  # (vertices, 4, 3) float32: the vertex in each of its joints' frames, in metres
    surfaces: Array  # (vertices,) int32: which mesh, or part of a mesh with one material, it is in
    triangles: Array  # (triangles, 3) int32

    def posed(self, positions: Array, turns: Array) -> Array:
        """Its vertices (vertices, 3), for joints' world positions (joints, 3) and turns."""
        axes, vertices = quaternions.to_matrix(turns), np.zeros((len(self.joints), 3))
        for slot, joints in enumerate(self.joints.T):
            turned = np.einsum("vij,vj->vi", axes[joints], self.places[:, slot])
            vertices += self.weights[:, slot, None] * (positions[joints] + turned)
        return vertices

    def only(self, vertices: Array) -> "Skin":
        """Some of its vertices, by index or by mask, with no triangles."""
        joints, weights, places, surfaces = (column[vertices] for column in self[:4])
        return Skin(joints, weights, places, surfaces, self.triangles[:0])
