"""A VRM avatar's face: how its expressions and its gaze become morph targets and eye turns.

A clip holds expressions and gaze as they were asked for, in morph columns of their own, so that
they blend, record and retarget like any other. They are shown last, for the stage or for a file.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array, inline, kernel
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.turns import inverse, multiply, row_of

BLEND, BLOCK = 1, 2  # how an expression overrides a group of others; 0 if it does not
INNER, OUTER, DOWN, UP = range(4)  # the rows of the range maps
CURVE_POINTS = 129
TRACE = 1e-6  # of a weight; what rounding leaves of a zero must not block anything


class AskedFace(NamedTuple):
    """What showing a face has changed in one pose, as it was before. Recordings keep this."""

    morphs: Array
    eyes: Array  # the joints that its gaze turns
    eye_rotations: Array


class FaceRig(NamedTuple):
    """An avatar's face. Its last morph columns are its expressions, and then left and up."""

    first: int  # the column of the first expression
    is_binary: Array  # (expressions,)
    groups: Array  # (expressions,): 0 for a blink, 1 for a look, 2 for a mouth shape, or else −1
    overrides: Array  # (expressions, 3): what each does to those groups
    binds: Array  # (binds, 2): an expression, and the column of a morph target that it moves
    bind_weights: Array  # (binds,)
    reaches: Array  # (4,): the radians of gaze at which each range map ends
    curves: Array  # (4, CURVE_POINTS): each one's output from 0 to there; radians, or a weight
    looks: Array  # (4,): the expressions that the gaze plays to left, right, down and up, or −1
    eyes: Array  # (2,): the joints that the gaze turns, the left one first, or −1
    eye_axes: Array  # (2, 4): from the axes of a face that looks along −Y to each eye's parent's

    @property
    def has_gaze(self) -> bool:
        """Whether anything shows where it looks."""
        return bool((self.looks >= 0).any() or (self.eyes >= 0).any())

    def asked(self, morphs: Array, rotations: Array) -> AskedFace:
        """Of one pose that is about to be shown."""
        eyes = self.eyes[self.eyes >= 0]
        return AskedFace(morphs.copy(), eyes, rotations[eyes])

    def show(self, morphs: Array, rotations: Array) -> None:
        """Change some frames (frames, morphs) and (frames, joints, 4) to what is seen of them.

        Each expression's column is left with the weight that it has after overrides.
        """
        self.look(morphs, rotations)
        _express(*self[:6], morphs)

    def look(self, morphs: Array, rotations: Array) -> None:
        """The first half of `show`: only the gaze, into the eyes or the look expressions."""
        _look(self.first + len(self.groups), self.first, *self[6:], morphs, rotations)

    def shown(self, clip: Clip) -> Clip:
        if not clip.morphs[:, self.first :].any():
            return clip
        turns_eyes = (self.eyes >= 0).any()
        morphs, rotations = (
            clip.morphs.copy(),
            clip.rotations.copy() if turns_eyes else clip.rotations,
        )
        self.show(morphs, rotations)
        return replace(clip, morphs=morphs, rotations=rotations)

    def gaze_for(self, outputs: Array, positive: int, negative: int) -> Array:
        """The radians of gaze that come nearest to these outputs of two range maps."""
        angles = [np.interp(np.abs(outputs), *self._rising(row)) for row in (positive, negative)]
        return np.where(outputs < 0, -angles[1], angles[0])

    def _rising(self, row: int) -> tuple[Array, Array]:
        outputs, points = np.unique(np.maximum.accumulate(self.curves[row]), return_index=True)
        return outputs, points * self.reaches[row] / (CURVE_POINTS - 1)


@inline
def _mapped(reaches: Array, curves: Array, angle: float, positive: int, negative: int) -> float:
    """The output of one of two range maps, with the angle's sign."""
    row = positive if angle > 0 else negative
    share = abs(angle) / reaches[row]
    place = (share if share < 1 else 1.0) * (CURVE_POINTS - 1)
    point = min(int(place), CURVE_POINTS - 2)
    output = curves[row, point] + (place - point) * (curves[row, point + 1] - curves[row, point])
    return output if angle > 0 else -output


@kernel
def _look(
    gaze: int,
    first: int,
    reaches: Array,
    curves: Array,
    looks: Array,
    eyes: Array,
    eye_axes: Array,
    morphs: Array,
    rotations: Array,
) -> None:
    for frame in range(len(morphs)):
        left, up = float(morphs[frame, gaze]), float(morphs[frame, gaze + 1])
        if left == 0 and up == 0:
            continue
        across, rise = (
            _mapped(reaches, curves, left, OUTER, OUTER),
            _mapped(reaches, curves, up, UP, DOWN),
        )
        for look, weight in enumerate((across, -across, -rise, rise)):
            if looks[look] >= 0 and weight > 0:
                morphs[frame, first + looks[look]] += weight
        for side in range(2):
            if eyes[side] >= 0:
                yaw = _mapped(reaches, curves, left, OUTER - side, INNER + side)
                turn = multiply(
                    (0.0, 0.0, math.sin(yaw / 2), math.cos(yaw / 2)),
                    (-math.sin(rise / 2), 0.0, 0.0, math.cos(rise / 2)),
                )
                axes = row_of(eye_axes, side)
                turn = multiply(multiply(axes, turn), inverse(axes))
                turn = multiply(turn, row_of(rotations[frame], eyes[side]))
                for part in range(4):
                    rotations[frame, eyes[side], part] = turn[part]


@kernel
def _express(
    first: int,
    is_binary: Array,
    groups: Array,
    overrides: Array,
    binds: Array,
    bind_weights: Array,
    morphs: Array,
) -> None:
    allowed = np.empty(3)  # the share of each group that overrides leave
    for frame in range(len(morphs)):
        weights, allowed[:] = morphs[frame, first:], 1.0
        for number in range(len(groups)):
            weight = min(max(weights[number], 0.0), 1.0)
            if is_binary[number]:
                weight = 1.0 if weight > 0.5 else 0.0
            weights[number] = weight
            for group in range(3):
                if weight > TRACE and overrides[number, group]:
                    allowed[group] -= 1.0 if overrides[number, group] == BLOCK else weight
        for number, group in enumerate(groups):
            if group >= 0 and allowed[group] < 1:
                weights[number] *= 0.0 if is_binary[number] else max(allowed[group], 0.0)
        for bind in range(len(binds)):
            morphs[frame, binds[bind, 1]] += weights[binds[bind, 0]] * bind_weights[bind]


def warm_up() -> None:
    none, pairs = np.zeros(0, np.int64), np.zeros((0, 2), np.int64)
    expressions = (np.zeros(0, bool), none, pairs, pairs, np.zeros(0))
    gaze = (np.ones(4), np.zeros((4, CURVE_POINTS)), none, none, np.zeros((2, 4)))
    FaceRig(0, *expressions, *gaze).show(
        np.zeros((1, 2), np.float32), np.zeros((1, 1, 4), np.float32)
    )
