"""Which of a skeleton's joints are which parts of a body. `anatomy_search` finds them."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import naming


class Limb(NamedTuple):
    """Indices of points: hip, knee and ankle, or shoulder, elbow and wrist."""

    upper: int
    middle: int
    end: int
    chain: tuple[int, ...]  # from where it leaves the trunk to its farthest tip

    @property
    def is_one_bone(self) -> bool:
        """Whether it has no knee or elbow, so that its `middle` is its `upper`."""
        return self.upper == self.middle

    @property
    def extremity(self) -> tuple[int, ...]:
        """The foot or hand: the end joint and the points beyond it."""
        return self.chain[self.chain.index(self.end) :]

    @property
    def ball(self) -> int:
        """Of a foot."""
        return self.extremity[:2][-1]


class Twist(NamedTuple):
    """A bone that takes a share of a hand's roll about its forearm."""

    joint: int
    forearm: int
    hand: int
    share: float


@dataclass(frozen=True)
class Anatomy:
    """Which of a skeleton's joints are its legs, arms, trunk, neck and tail."""

    legs: tuple[Limb, Limb]  # left, right
    arms: tuple[Limb, Limb]
    trunk: tuple[int, ...]  # from where the legs fork to where the arms do
    neck: tuple[int, ...]  # from there to the top of the head; empty if there is none
    tail: tuple[int, ...]
    on_all_fours: bool
    leg_length: float  # hip to knee to ankle
    stature: float
    pelvis: int  # the joint of the trunk from which the rest of it hangs
    head: int | None
    followers: dict[Limb, tuple[int, ...]]  # feet and hands that are not their limbs' children
    long_bones: dict[Limb, tuple[int, ...]]  # the points between which they run
    # Parts of the body that do not hang from the part before them, and the joint of that part.
    links: dict[int, int] = field(default_factory=dict)
    helpers: dict[int, int] = field(default_factory=dict)  # other bones, and what each goes with
    twists: tuple[Twist, ...] = ()

    @property
    def spine(self) -> tuple[int, ...]:
        return self.trunk[self.trunk.index(self.pelvis) + 1 :]

    @property
    def feet(self) -> tuple[Limb, ...]:
        """The limbs that it stands on."""
        return self.legs + self.arms if self.on_all_fours else self.legs

    def roles(self) -> dict[str, int]:
        joints = [joint for limb in self.arms + self.legs for joint in limb[:3]]
        found = dict(zip(naming.LIMB_ROLES, joints, strict=True))
        return found if self.head is None else found | {"head": self.head}

    def heading(self, points: Array) -> Array:
        """Which way the hips face in poses (…, points, 3): radians about Z, zero towards −Y."""
        left, right = (self.long_bones[leg][0] for leg in self.legs)
        across = points[..., left, :] - points[..., right, :]
        return np.arctan2(across[..., 1], across[..., 0])

    def middle(self, points: Array, limbs: tuple[Limb, Limb], joint: str) -> Array:
        """Half-way between the same joint of two limbs."""
        return points[..., [getattr(limb, joint) for limb in limbs], :].mean(axis=-2)


def missing_limbs(names: list[str], parents: Array, given: dict[str, int]) -> list[str]:
    """Of a skeleton in which no anatomy was found."""
    roles = naming.roles(names, parents.tolist()) | given
    limbs = [(side, kind, naming.LIMBS[kind][1]) for kind in naming.LIMBS for side in naming.SIDES]
    return [f"{side} {kind}" for side, kind, middle in limbs if f"{side} {middle}" not in roles]
