"""The one hand model: 25 points, which are OpenXR's joints without its palm.

They are the wrist, four of the thumb and five of each finger, from its root in the palm to its tip.
In the wrist's frame +Y runs to the knuckles and +Z out of the back of the hand.
"""

from collections.abc import Mapping

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.kernels import Array

NAMES = ("thumb", "index", "middle", "ring", "little")
COUNT = 25
TIPS = (4, 9, 14, 19, 24)
KNUCKLES = (1, 6, 11, 16, 21)
PARENTS = tuple(0 if point in (1, 5, 10, 15, 20) else point - 1 for point in range(COUNT))
_BENDING = np.array([[2, 3, 3], *([k, k + 1, k + 2] for k in KNUCKLES[1:])])
_WEIGHTS = np.array([[1, 0.5, 0.5], *[[1, 1, 1]] * 4]) / np.array([[1.7], *[[4.0]] * 4])  # radians
_ABOVE = np.maximum(PARENTS, 0)
MARKERS = ("thumb", "index", "ring", "index base", "little base", "inner wrist", "outer wrist")


def _open_right_hand() -> Array:
    points = [(0, 0, 0), (-0.022, 0.025, -0.012), (-0.046, 0.056, -0.02)]
    points += [(-0.064, 0.08, -0.026), (-0.078, 0.099, -0.03)]
    for x, y, length in (
        (-0.026, 0.092, 0.088),
        (-0.005, 0.094, 0.097),
        (0.014, 0.089, 0.09),
        (0.031, 0.081, 0.072),
    ):
        points.append((0.8 * x, 0.025, 0))
        points += [(x, y + share * length, 0) for share in (0, 0.45, 0.74, 1)]
    return np.array(points, np.float32)


OPEN = {"right": _open_right_hand(), "left": _open_right_hand() * np.array([-1, 1, 1], np.float32)}


def frame_of(wrist: Vector, index: Vector, little: Vector, side: str) -> Placement:
    """The wrist's frame, from where it and two knuckles are."""
    ahead = space.unit(
        space.subtract(space.add(index, space.subtract(little, index), 0.456), wrist)
    )
    rightwards = space.subtract(little, index) if side == "right" else space.subtract(index, little)
    back = space.unit(space.cross(rightwards, ahead))
    return Placement(
        wrist, space.from_matrix(list(zip(space.cross(ahead, back), ahead, back, strict=True)))
    )


def axes(placement: Placement) -> Array:
    """Its X, Y and Z as rows, so that `points @ axes` turns points by it."""
    return np.array(
        [space.rotate(placement.rotation, axis) for axis in (space.RIGHT, space.FORWARD, space.UP)]
    )


def about_the_wrist(points: Array, side: str) -> tuple[Placement, Array]:
    """From the 25 points in any frame: the wrist's placement in it, and them in the wrist's."""
    wrist, index, little = map(tuple, points[[0, KNUCKLES[1], KNUCKLES[4]]].tolist())
    frame = frame_of(wrist, index, little, side)
    return frame, ((points - points[0]) @ axes(frame).T).astype(np.float32)


def curls(points: Array) -> list[float]:
    """Of each finger, from about 0 when it is straight to about 1 in a fist."""
    bones = points - points[_ABOVE]
    bones /= np.sqrt((bones * bones).sum(axis=1, keepdims=True) + 1e-12)
    cosines = (bones[_BENDING] * bones[_BENDING + 1]).sum(axis=2)
    return (np.arccos(cosines.clip(-1, 1)) * _WEIGHTS).sum(axis=1).tolist()


def from_markers(frame: Placement, tips: Mapping[str, Vector], side: str) -> Array:
    """A whole hand from the tips of the thumb, the index and the ring finger, in the wrist's frame.

    Each finger arches from its knuckle to its tip. The two with no marker follow their neighbours.
    """
    flat, points = OPEN[side], OPEN[side].copy()
    knuckles, lengths = (
        flat[list(KNUCKLES)],
        np.linalg.norm(flat[list(TIPS)] - flat[list(KNUCKLES)], axis=1),
    )
    thumb, index, ring = (np.array(tips[name]) / frame.scale for name in MARKERS[:3])
    first, third = (index - knuckles[1]) / lengths[1], (ring - knuckles[3]) / lengths[3]
    chords = np.array(
        [(thumb - knuckles[0]) / lengths[0], first, (first + third) / 2, third, third]
    )
    for finger, (x, y, z) in enumerate(chords.tolist()):
        outwards = (flat[1, 0] * 40, 0.0, 0.4) if finger == 0 else (0.0, -z, y)
        arch = space.scaled(space.unit(outwards), 0.38 * max(1 - x * x - y * y - z * z, 0) ** 0.5)
        for step, (along, out) in enumerate(((0.36, 1.0), (0.77, 0.72), (1.0, 0.0)), start=1):
            offset = space.add(space.scaled((x, y, z), along), arch, out)
            points[KNUCKLES[finger] + step] = knuckles[finger] + lengths[finger] * np.array(offset)
    return points * np.float32(frame.scale)
