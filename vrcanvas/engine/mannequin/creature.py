"""A body for any other skeleton: an animal, a hand, a chain of joints."""

import numpy as np

from vrcanvas.engine import mesh
from vrcanvas.engine.mannequin.carver import CENTRE, LEFT, MAPLE, RIGHT, Carver
from vrcanvas.engine.mesh import MeshPiece, Profile, Tint
from vrcanvas.kernels import Array
from vrcanvas.motion.anatomy import Anatomy
from vrcanvas.motion.quaternions import Z, unit

# An animal's sizes are shares of its leg's length.
# fmt: off
BARREL = [
    (0, 0.08, 0.09), (0.14, 0.19, 0.2), (0.4, 0.16, 0.17), (0.7, 0.21, 0.27), (0.92, 0.19, 0.23),
    (1, 0.08, 0.1),
]
ANIMAL_NECK = [
    (0, 0.12, 0.14), (0.5, 0.11, 0.12), (1, 0.09, 0.1),
]
ANIMAL_HEAD = [
    (0, 0.05, 0.05), (0.15, 0.13, 0.13), (0.45, 0.14, 0.14), (0.62, 0.075, 0.08),
    (0.97, 0.06, 0.06), (1, 0.03, 0.03),
]
# fmt: on


class Creature(Carver):
    """Carves a mannequin for a skeleton that is not human."""

    def carve(self) -> None:
        """A rod for each bone and a ball for each joint; an animal's trunk and limbs fill out."""
        points, anatomy = self.points, self.skeleton.anatomy
        lengths = np.linalg.norm(points - points[np.maximum(self.parents, 0)], axis=1) / self.scale
        radii = dict.fromkeys(range(len(points)), 0.035)
        tints = dict.fromkeys(radii, CENTRE)
        if anatomy:
            radii, tints = self.animal(anatomy)
        channels = self.skeleton.space.channels
        joints = len(self.skeleton.names)
        for point, radius in radii.items():
            parent = self.parents[point]
            # A tracker that roams free of the root, such as a recorded hand, has no bone to it.
            roams = parent == 0 and point < len(channels) and "Xposition" in channels[point]
            if parent in radii and not (roams and point not in self.parents[:joints]):
                most = radius if anatomy else max(0.3 * lengths[point], 0.008)
                self.rod(point, min(radii[parent], 1.4 * most), min(radius, most))
            if point < joints:
                self.ball(point, 0.88 * radius, tints.get(point, MAPLE), sides=12)

    def animal(self, anatomy: Anatomy) -> tuple[dict[int, float], dict[int, Tint]]:
        girth = anatomy.leg_length / self.scale
        radii: dict[int, float] = {}
        tints: dict[int, Tint] = {}
        joints = len(self.skeleton.names)

        def taper(chain: tuple[int, ...], sizes: list[float], tint: Tint) -> None:
            shares = np.interp(np.linspace(0, 1, len(chain)), np.linspace(0, 1, len(sizes)), sizes)
            radii.update(zip(chain, (girth * shares).tolist(), strict=True))
            tints.update(dict.fromkeys(chain, tint))

        for limbs in (anatomy.legs, anatomy.arms):
            for limb, tint in zip(limbs, (LEFT, RIGHT), strict=True):
                chain = limb.chain[limb.chain.index(limb.upper) : limb.chain.index(limb.end) + 2]
                taper(chain, [0.115, 0.07, 0.05, 0.05], tint)
        taper(anatomy.tail, [0.06, 0.05, 0.02], MAPLE)

        def barrel(
            chain: tuple[int, ...], end: Array, margin: float, profile: Profile
        ) -> MeshPiece:
            start = self.points[chain[0]]
            axis, sized = unit(end - start), [(s, w * girth, d * girth) for s, w, d in profile]
            ends = (start - margin * (end - start), end + margin * (end - start))
            piece = self.turn(chain[0], ends, across, sized, sides=20)
            self.bend(piece, chain, axis)
            return piece

        across = self.points[anatomy.legs[0].upper] - self.points[anatomy.legs[1].upper]
        rump, chest = self.points[[anatomy.trunk[0], anatomy.trunk[-1]]]
        barrel(anatomy.trunk, chest, 0.3, BARREL)
        neck = [point for point in anatomy.neck if point < joints]
        if neck:
            head = next((p for p in neck if "head" in self.skeleton.names[p].lower()), neck[-1])
            chain = (anatomy.trunk[-1], *neck[: neck.index(head) + 1])
            barrel(chain, self.points[head], 0.1, ANIMAL_NECK).vertices[:, mesh.TINT] = CENTRE
            muzzle = unit(unit(chest - rump) - 0.3 * Z) * 0.3 * anatomy.leg_length
            barrel((head,), self.points[head] + muzzle, 0.35, ANIMAL_HEAD)
        return radii, tints
