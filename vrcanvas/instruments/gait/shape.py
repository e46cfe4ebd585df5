"""An animal's proportions: a place for each joint, in metres, standing and facing −Y."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vrcanvas.errors import UserError
from vrcanvas.kernels import Array
from vrcanvas.motion.builtin import figure
from vrcanvas.motion.skeleton import Skeleton

_BONES = ("UpperLeg", "LowerLeg", "Foot", "Pastern", "Toe")
_SPINE = ("Hips", "Spine", "Spine1", "Chest")
_NECK, _TAIL = ("Neck", "Neck1", "Head", "Nose"), ("Tail1", "Tail2", "Tail3", "Tail4", "TailTip")
TIPS = ("Nose", "TailTip")


def _leg(side: str, half: str) -> tuple[str, ...]:
    bones = tuple(f"{side}{half}{bone}" for bone in _BONES)
    return (f"{side}Shoulder", *bones) if half == "Front" else bones


# Each region's points, and the one that it hangs from. Depth first, as a model's joints are read.
_CHAINS = {
    "spine": ("", _SPINE),
    "head": ("Chest", _NECK),
    "left fore": ("Chest", _leg("Left", "Front")),
    "right fore": ("Chest", _leg("Right", "Front")),
    "left hind": ("Hips", _leg("Left", "Hind")),
    "right hind": ("Hips", _leg("Right", "Hind")),
    "tail": ("Hips", _TAIL),
}
REGIONS = tuple(_CHAINS)
PARENTS = {
    b: a for top, chain in _CHAINS.values() for a, b in zip((top, *chain), chain, strict=False)
}
POINTS = tuple(PARENTS)
PARTNERS = [
    POINTS.index(name.replace("Left", "Right") if "Left" in name else name.replace("Right", "Left"))
    for name in POINTS
]
SHORTEST, LONGEST = 0.005, 10.0  # metres


@dataclass(frozen=True, eq=False)
class Shape:
    """An animal's proportions, given as the standing position of each joint."""

    name: str
    coat: str  # the preset whose flesh and colours it has
    points: Array  # (len(POINTS), 3)

    @cached_property
    def key(self) -> tuple[str, str, bytes]:
        return self.name, self.coat, self.points.tobytes()

    def at(self, name: str) -> Array:
        return self.points[POINTS.index(name)]

    def check(self) -> None:
        if self.coat not in PRESETS or self.points.shape != (len(POINTS), 3):
            raise UserError(f"{self.name} is not a shape that this vrcanvas knows")
        for name, parent in PARENTS.items():
            if parent and not np.linalg.norm(self.at(name) - self.at(parent)) >= SHORTEST:
                raise UserError(f"the bone from {parent} to {name} has no length; move them apart")
        if np.abs(self.points).max() > LONGEST:
            raise UserError(
                f"{self.name} reaches over {LONGEST:g} m from its middle; make it smaller"
            )

    def mirrored(self, side: str) -> Shape:
        """With the other side made like this one, "Left" or "Right"."""
        other = np.array(
            [
                name != POINTS[i] and side not in name
                for name, i in zip(POINTS, PARTNERS, strict=True)
            ]
        )
        return replace(
            self, points=np.where(other[:, None], self.points[PARTNERS] * (-1, 1, 1), self.points)
        )

    def skeleton(self) -> Skeleton:
        def offset(name: str) -> tuple[float, ...]:
            return tuple(
                (self.at(name) - (self.at(PARENTS[name]) if PARENTS[name] else 0)).tolist()
            )

        joints = [(name, PARENTS[name], offset(name)) for name in POINTS if name not in TIPS]
        tips = {PARENTS[name]: offset(name) for name in TIPS}
        tips |= {name: (0.0, -0.02 * self.at("Hips")[2], 0.0) for name in POINTS if "Toe" in name}
        made = figure.built(joints, tips)
        return replace(made, rest=made.rest._replace(root=self.at("Hips").copy()))


Side = list[tuple[float, float]]  # distances behind the middle, and heights


def _standing(apart: float, spine: Side, neck: Side, fore: Side, hind: Side, tail: Side) -> Array:
    rows = [
        (0, spine),
        (0, neck),
        (apart, fore),
        (-apart, fore),
        (apart, hind),
        (-apart, hind),
        (0, tail),
    ]
    points = np.array([(x, *place) for x, side in rows for place in side], float)
    for index, name in enumerate(POINTS):  # shoulder blades lean in, and so do legs
        points[index, 0] *= 0.6 if "Shoulder" in name else 1.0 if "Leg" in name else 0.85
    return points


# fmt: off
_HORSE = _standing(
    0.15,
    [(0.52, 1.42), (0.22, 1.4), (-0.08, 1.38), (-0.38, 1.4)],
    [(-0.6, 1.36), (-0.85, 1.66), (-1.06, 1.93), (-1.46, 1.58)],
    [(-0.42, 1.48), (-0.66, 1.14), (-0.48, 0.9), (-0.5, 0.49), (-0.5, 0.17), (-0.57, 0)],
    [(0.6, 1.28), (0.42, 0.94), (0.71, 0.56), (0.69, 0.17), (0.62, 0)],
    [(0.78, 1.45), (0.92, 1.36), (0.99, 1.15), (1.01, 0.92), (1.01, 0.62)],
)
_CAT = _standing(
    0.115,
    [(0.47, 0.88), (0.22, 0.9), (-0.05, 0.88), (-0.31, 0.88)],
    [(-0.48, 0.88), (-0.62, 0.94), (-0.76, 1.0), (-1.03, 0.945)],
    [(-0.33, 0.95), (-0.5, 0.74), (-0.37, 0.5), (-0.43, 0.18), (-0.44, 0.065), (-0.52, 0)],
    [(0.52, 0.81), (0.38, 0.53), (0.63, 0.28), (0.58, 0.065), (0.5, 0)],
    [(0.63, 0.9), (0.81, 0.75), (0.94, 0.55), (1.09, 0.42), (1.3, 0.42)],
)
_DOG = _standing(
    0.065,
    [(0.24, 0.54), (0.11, 0.55), (-0.03, 0.545), (-0.17, 0.55)],
    [(-0.26, 0.56), (-0.33, 0.64), (-0.39, 0.73), (-0.585, 0.695)],
    [(-0.19, 0.585), (-0.29, 0.45), (-0.2, 0.32), (-0.22, 0.11), (-0.23, 0.04), (-0.275, 0)],
    [(0.27, 0.5), (0.2, 0.32), (0.35, 0.16), (0.335, 0.04), (0.29, 0)],
    [(0.33, 0.56), (0.42, 0.53), (0.5, 0.48), (0.58, 0.46), (0.67, 0.48)],
)
_BEAR = _standing(
    0.17,
    [(0.42, 0.86), (0.2, 0.88), (-0.04, 0.87), (-0.28, 0.9)],
    [(-0.46, 0.86), (-0.6, 0.86), (-0.75, 0.87), (-1.07, 0.76)],
    [(-0.3, 0.97), (-0.47, 0.74), (-0.33, 0.48), (-0.4, 0.17), (-0.39, 0.07), (-0.55, 0)],
    [(0.46, 0.78), (0.29, 0.47), (0.5, 0.18), (0.53, 0.07), (0.33, 0)],
    [(0.66, 0.88), (0.69, 0.865), (0.715, 0.845), (0.735, 0.82), (0.75, 0.79)],
)
# fmt: on
_SIZES = {  # of another's width, length and height; and the length of its neck and head
    "horse": (_HORSE, (1, 1, 1), 1),
    "zebra": (_HORSE, (0.92, 0.86, 0.82), 0.92),
    "lion": (_CAT, (1.05, 1, 1.04), 1),
    "cheetah": (_CAT, (0.6, 0.75, 0.86), 0.86),
    "tiger": (_CAT, (1.08, 1.1, 0.98), 0.94),
    "leopard": (_CAT, (0.68, 0.74, 0.66), 0.9),
    "dog": (_DOG, (1, 1, 1), 1),
    "bear": (_BEAR, (1, 1, 1), 1),
}


def _sized(points: Array, scale: tuple[float, ...], neck: float) -> Array:
    points, neck_rows = points * scale, [POINTS.index(name) for name in _NECK]
    points[neck_rows] = points[neck_rows[0]] + neck * (points[neck_rows] - points[neck_rows[0]])
    return points


PRESETS = {name: Shape(name, name, _sized(*size)) for name, size in _SIZES.items()}
ROTARY = ("lion", "cheetah", "tiger", "leopard", "dog")  # the others' gallop is transverse
