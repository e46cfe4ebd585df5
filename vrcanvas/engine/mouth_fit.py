"""Lays a voice's visemes on one pose of a character."""

import math

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine import mouths
from vrcanvas.kernels import Array
from vrcanvas.motion.skeleton import Skeleton

SPEAKING = 0.1  # the sum of the visemes' weights, over which a voice has the mouth
TAKING, KEEPING, LEAVING = 0.05, 0.3, 0.2  # seconds: it takes the mouth, keeps it, gives it back
MOST_FITS = 32
_fits: dict[bytes, "MouthFit"] = {}  # by skeletons' fingerprints


def next_share(share: float, pause: float, seconds: float) -> float:
    """Of the mouth that a voice has, so many seconds on. It last spoke `pause` seconds ago."""
    if pause < KEEPING:
        return min(share + seconds / TAKING, 1.0)
    return max(share - seconds / LEAVING, 0.0)


class MouthFit:
    """What one character speaks with."""

    def __init__(self, skeleton: Skeleton) -> None:
        self.mouth = mouth = mouths.mouth_of(skeleton)
        own = mouths.columns_of(skeleton, mouth) if mouth else {}
        # A phone moves shapes that the visemes do not, and two open jaws would add up.
        rivals = (n for n, morph in enumerate(skeleton.morphs) if mouths.is_of_speech(morph.name))
        self._columns = np.array([*own, *(n for n in rivals if n not in own)], np.int64)
        self.morphs: list[int] = self._columns.tolist()  # that it moves
        self.joints = [] if mouth is None or mouth.jaw is None else [mouth.jaw]
        if mouth is None:
            return
        self._matrix = np.zeros((len(mouth.matrix), len(self._columns)))
        self._matrix[:, : len(own)] = mouth.matrix[:, list(own.values())]
        if mouth.jaw is not None:
            heading = skeleton.heading(skeleton.rest.rotations)
            left = (math.cos(heading), math.sin(heading), 0.0)
            self._hinge = space.rotate(space.inverse(skeleton.rest_turns[mouth.jaw].tolist()), left)
            self._shut = Placement(rotation=skeleton.rest.rotations[mouth.jaw].tolist())

    def lay(self, visemes: Array, share: float, rotations: Array, morphs: Array | None) -> None:
        """The visemes show at once. `share` is how far whatever else moved the mouth gives way."""
        if self.mouth is None:
            return
        if morphs is not None:
            morphs[self._columns] = morphs[self._columns] * (1 - share) + visemes @ self._matrix
        if (jaw := self.mouth.jaw) is not None:
            was = Placement(rotation=rotations[jaw].tolist())
            opening = space.about(self._hinge, float(self.mouth.values(visemes)[0]))
            rotations[jaw] = space.multiply(
                space.towards(was, self._shut, 0.0, share).rotation, opening
            )


def fit_of(skeleton: Skeleton) -> MouthFit:
    if (key := skeleton.fingerprint) not in _fits:
        if len(_fits) == MOST_FITS:
            del _fits[next(iter(_fits))]
        _fits[key] = MouthFit(skeleton)
    return _fits[key]
