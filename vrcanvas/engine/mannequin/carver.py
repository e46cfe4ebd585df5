"""The tools that shape pieces of wood and bind them to joints.

Sizes are metres on a figure of 1.75 m, and are scaled to the one in hand.
"""

import numpy as np

from vrcanvas.engine import mesh
from vrcanvas.engine.mesh import MeshPiece, Profile, Tint
from vrcanvas.kernels import Array
from vrcanvas.motion.quaternions import X
from vrcanvas.motion.skeleton import Skeleton

MAPLE: Tint = (0.86, 0.66, 0.42)
LEFT: Tint = (0.30, 0.46, 0.70)
RIGHT: Tint = (0.74, 0.30, 0.24)
CENTRE: Tint = (0.40, 0.55, 0.36)


class Carver:
    """Shapes the wooden pieces of a mannequin and binds them to a skeleton's joints."""

    def __init__(self, skeleton: Skeleton) -> None:
        self.skeleton, self.points = skeleton, skeleton.rest_points
        self.parents: list[int] = skeleton.point_parents.tolist()
        self.scale = max(skeleton.size, 0.1) / 1.75
        self.pieces: list[MeshPiece] = []

    def add(self, piece: MeshPiece, point: int, tint: Tint = MAPLE) -> MeshPiece:
        joint = point if point < len(self.skeleton.names) else self.parents[point]
        piece.vertices[:, mesh.TINT] = tint
        piece.vertices[:, mesh.SKIN] = (joint, joint, 0)
        # Each piece is cut from its own part of the log.
        piece.vertices[:, mesh.GRAIN] /= self.scale
        piece.vertices[:, mesh.GRAIN] += np.sin(len(self.pieces) * np.array([1.7, 2.9, 4.3])) * 0.2
        self.pieces.append(piece)
        return piece

    def ball(self, point: int, radius: float, tint: Tint, sides: int = 14) -> None:
        self.add(mesh.ball(self.points[point], radius * self.scale, sides), point, tint)

    def turn(
        self, point: int, ends: tuple[Array, Array], across: Array, profile: Profile, **style: float
    ) -> MeshPiece:
        scaled = [(row[0], *(size * self.scale for size in row[1:])) for row in profile]
        sides, boxy = int(style.get("sides", 16)), style.get("boxy", 2.0)
        return self.add(mesh.turned(*ends, across, scaled, sides, boxy), point)

    def rod(self, point: int, near: float, far: float, sides: int = 12) -> None:
        """The bone that ends at `point`, with these radii at its two ends."""
        start, end = self.points[self.parents[point]], self.points[point]
        if np.linalg.norm(end - start) > 1e-4:
            shares = ((0.02, 0.75 * near), (0.18, 1.1 * near), (0.85, far), (0.99, 0.7 * far))
            profile: Profile = [(share, radius, radius) for share, radius in shares]
            self.turn(self.parents[point], (start, end), X, profile, sides=sides)

    def bend(self, piece: MeshPiece, chain: tuple[int, ...], axis: Array) -> None:
        """Share a piece among the joints of `chain`, which runs along `axis`."""
        joints = np.array([point for point in chain if point < len(self.skeleton.names)])
        along = np.maximum.accumulate(self.points[joints] @ axis)
        middles = np.append((along[:-1] + along[1:]) / 2, along[-1] + 0.03 * self.scale)
        place = np.interp(piece.vertices[:, mesh.POSITION] @ axis, middles, range(len(joints)))
        lower = place.astype(int)
        upper = np.minimum(lower + 1, len(joints) - 1)
        piece.vertices[:, mesh.SKIN] = np.column_stack(
            [joints[lower], joints[upper], place - lower]
        )

    def descendants(self, joint: int) -> list[int]:
        found = [joint]
        for point in range(joint + 1, len(self.parents)):
            if self.parents[point] in found:
                found.append(point)
        return found[1:]
