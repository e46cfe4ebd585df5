"""What an arrow does to its bone: the axis, and how far each way."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrcanvas.instruments.sketch.bones import Bones
from vrcanvas.instruments.sketch.marks import Mark
from vrcanvas.instruments.sketch.planes import Plane, extent
from vrcanvas.kernels import Array
from vrcanvas.motion.quaternions import unit


class Turn(NamedTuple):
    """The rotation that a sketched arrow gives a bone: its pivot, axis and range."""

    pivot: Array
    axis: Array
    spoke: (
        Array  # from the pivot towards the bone, across the axis, and as long as the arrow is far
    )
    tail: float  # radians from the bone
    tip: float

    def arc(self, count: int = 24) -> Array:
        angles = np.linspace(self.tail, self.tip, count)[:, None]
        return (
            self.pivot
            + np.cos(angles) * self.spoke
            + np.sin(angles) * np.cross(self.axis, self.spoke)
        )


def turn_of(mark: Mark, bones: Bones, bone: int) -> Turn:
    """Angles are summed along the shaft, so an arrow that curls turns by more than half."""
    pivot, end = bones.samples[bone, [0, -1]]
    plane = Plane.facing(pivot, mark.normal)
    shaft, spoke = plane.flat(mark.points) @ (1, 1j), complex(plane.flat(end) @ (1, 1j))
    if abs(spoke) < 0.25 * np.linalg.norm(end - pivot):  # seen end on, the arrow twists it
        spoke = complex(shaft[0]) + 1e-9
    wrapped = np.angle(shaft * spoke.conjugate())
    angles, start = np.unwrap(wrapped), int(np.abs(wrapped).argmin()) if mark.repeats else 0
    angles += wrapped[start] - angles[start]
    spoke *= max(float(np.abs(shaft).mean()), 1e-6) / abs(spoke)
    across = plane.raised(np.array([spoke.real, spoke.imag])) - pivot
    return Turn(pivot, plane.normal, across, float(angles[0]) * mark.repeats, float(angles[-1]))


def _setting_off(mark: Mark, bones: Bones, bone: int) -> Array:
    """The way in which a swing first moves its bone."""
    way = mark.points[-1] - mark.points[0]
    if mark.kind == "turn":
        turn = turn_of(mark, bones, bone)
        way = np.cross(turn.axis, turn.spoke) * (turn.tip - turn.tail)
    return unit(way) * (-1 if mark.flipped else 1)


def alternating(mark: Mark, others: list[Mark], bones: Bones) -> Mark:
    """A new swing, set against its opposite number's, or with the diagonal limb's as in a walk."""
    ours, anatomy = bones.named(mark.joint), bones.pose.skeleton.anatomy
    limbs = [*anatomy.arms, *anatomy.legs[::-1]] if anatomy else []  # even ones swing together
    swings = [(other, bones.named(other.joint)) for other in others if other.repeats]
    for paired in (True, False):
        for other, theirs in reversed(swings):
            if ours is None or theirs is None or ours == theirs:
                continue
            a, b, way = bones.limb(ours), bones.limb(theirs), _setting_off(other, bones, theirs)
            if paired and bones.partners[bones.joints[ours]] == bones.joints[theirs]:
                wanted = way * (1, -1, -1)  # the opposite of its mirror image
            elif not paired and a and b and a != b:
                wanted = way * (0, 1, 0) * (-1) ** (limbs.index(a) + limbs.index(b))
            else:
                continue
            wrong_way = _setting_off(mark, bones, ours) @ wanted < 0
            return replace(mark, flipped=not mark.flipped if wrong_way else mark.flipped)
    return mark


def is_slight(mark: Mark, bones: Bones, bone: int) -> bool:
    """Whether it would hardly move its bone, as an arrow drawn along one does not."""
    if mark.kind == "follow":
        return extent(mark.points) < 0.01 * bones.pose.skeleton.size
    turn = turn_of(mark, bones, bone)
    return abs(turn.tip - turn.tail) < np.radians(3)
