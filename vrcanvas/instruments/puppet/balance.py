"""Keeps a puppet's weight over its feet, which Oore's section 9 leaves as future work."""

import math

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Vector, clamp
from vrcanvas.engine.tracks.doll import Doll
from vrcanvas.kernels import Array

NOTHING: Vector = (0.0, 0.0, 0.0)
HALF_LIFE = 0.15  # seconds
MOST_SWAY = 0.45  # leg lengths
BEARING = (0.01, 0.05)  # leg lengths above the standing foot, between which another bears no more
EASY = 0.75  # the share of the way from heel to ball beyond which a body does not care to lean
WALKING = 0.5  # leg lengths a second, at which the next step will catch the body instead
# Shares of a body's mass, after Dempster, each gathered at the joints at its ends.
# The arms' is the chest's, so that whoever plays them does not move the legs.
PELVIS, CHEST, HEAD, KNEES, ANKLES = 0.35, 0.35, 0.08, 0.15, 0.07


def masses(doll: Doll) -> Array:
    """Each joint's share (joints,) of the whole."""
    skeleton = doll.clip.skeleton
    anatomy, shares = skeleton.anatomy, np.zeros(len(skeleton.names))
    if anatomy is None:
        return shares
    for share, points in (
        (PELVIS, [anatomy.pelvis]),
        (CHEST, [*anatomy.spine[-1:], *anatomy.neck[:1]]),
        (HEAD, [] if anatomy.head is None else [anatomy.head]),
        (KNEES, [limb.middle for limb in anatomy.legs]),
        (ANKLES, [foot.joint for foot in doll.feet]),
    ):
        for point in points:
            shares[point if point < len(shares) else skeleton.point_parents[point]] += share / len(
                points
            )
    return shares / shares.sum()


def _nearest(start: Vector, end: Vector, spot: Vector) -> Vector:
    """On a line between two points, as seen from above."""
    x, y, _ = space.subtract(end, start)
    share = space.dot(space.subtract(spot, start), (x, y, 0.0)) / max(x * x + y * y, 1e-12)
    return space.add(start, (x, y, 0.0), clamp(share, 0.0, 1.0))


class Balance:
    """Moves the hips until the centre of mass is over the feet that bear. The feet stay put."""

    def __init__(self, doll: Doll, leg_length: float) -> None:
        self._doll, self._leg, self._masses = doll, leg_length, masses(doll)
        self.sway = self._aim = NOTHING  # of the hips, in the stage's directions
        # The legs are left behind, so the hips must go farther than the centre has to.
        legs = sum(self._masses[foot.joint] for foot in doll.feet) + KNEES / 2
        self._leverage = 1 / (1 - float(legs))

    def centre(self, world: Array) -> Vector:
        """Of mass, from the root, for joints (joints, 7) in the world."""
        x, y, z = (self._masses @ world[:, 4:] - world[0, 4:]).tolist()
        return x, y, z

    def calm(self, velocity: Vector) -> float:
        """From 1 for a body that stands, to 0 for one that walks and has no need of balance."""
        return 1 - space.eased(math.hypot(*velocity) / self._leg / WALKING)

    def lean(self, centre: Vector, points: list[Vector], standing: int) -> Vector:
        """The sway that would bring a centre of mass over the soles, among the doll's contacts."""
        soles = [points[2 * foot : 2 * foot + 2] for foot in range(len(self._doll.feet))]
        bottoms = [min(heel[2], ball[2]) for heel, ball in soles]
        soles = [[heel, space.add(heel, space.subtract(ball, heel), EASY)] for heel, ball in soles]
        heel, ball = soles[standing]
        over = _nearest(heel, ball, centre)
        for (heel, ball), bottom in zip(soles, bottoms, strict=True):
            gap = (bottom - bottoms[standing]) / self._leg
            bears = 1 - space.eased((gap - BEARING[0]) / (BEARING[1] - BEARING[0]))
            other = space.subtract(_nearest(heel, ball, centre), over)
            over = _nearest(over, space.add(over, other, bears), centre)
        x, y, _ = space.scaled(space.subtract(over, centre), self._leverage)
        most = MOST_SWAY * self._leg
        return space.scaled((x, y, 0.0), most / max(math.hypot(x, y), most))

    def step(self, lean: Vector, seconds: float) -> None:
        """Through two filters, so that it starts gently."""
        kept = 0.5 ** (2 * seconds / HALF_LIFE)
        self._aim = space.add(lean, space.subtract(self._aim, lean), kept)
        self.sway = space.add(self._aim, space.subtract(self.sway, self._aim), kept)
