"""Which unit a file that does not say is in: one in which its skeleton has a believable size."""

import math
from typing import NamedTuple

import numpy as np

from vrcanvas.formats.conventions import UNITS
from vrcanvas.formats.up_axis import unturned_points
from vrcanvas.kernels import Array
from vrcanvas.motion.quaternions import unit
from vrcanvas.motion.skeleton import Skeleton

LIFE_SIZE = 1.7  # metres
FIRST_UNITS = ("cm", "m")
LONGEST_CHAIN = 4.0  # metres; a bare chain of bones of more units than this is seldom in metres
FEWEST_ENDS = 4  # of a creature, as against a prop or a limb
REMEDY = "to change that, use --source-units (in the studio, Units of opened files)"
_NAMES = {
    "cm": "centimetres",
    "m": "metres",
    "mm": "millimetres",
    "dm": "decimetres",
    "in": "inches",
    "ft": "feet",
    "cmu": "CMU's units",
}


class Sizes(NamedTuple):
    """What one kind of skeleton may measure, in metres."""

    believable: tuple[float, float]
    ordinary: tuple[float, float]  # so usual that no other reading is worth a word
    typical: float


PEOPLE = Sizes((0.9, 3.5), (1.35, 2.15), LIFE_SIZE)
OTHERS = Sizes((0.1, 10.0), (0.25, 4.0), 1.0)


def is_person(skeleton: Skeleton, points: Array) -> bool:
    """Birds and beasts have two pairs of limbs too, but wings, or legs across their spines.

    `points` (poses, points, 3) are spread over the motion.
    """
    anatomy = skeleton.anatomy
    if anatomy is None or anatomy.on_all_fours:
        return False
    poses = np.concatenate([points, skeleton.rest_points[None], unturned_points(skeleton)[None]])
    hips = anatomy.middle(poses, anatomy.legs, "upper")
    spine = unit(anatomy.middle(poses, anatomy.arms, "upper") - hips)
    legs = unit(hips - anatomy.middle(poses, anatomy.legs, "end"))
    can_stand_straight = (spine * legs).sum(axis=1).max() > math.cos(math.radians(30))
    arm = np.linalg.norm(np.diff(poses[0, list(anatomy.arms[0][:3])], axis=0), axis=1).sum()
    return bool(can_stand_straight and arm < 0.6 * anatomy.stature)


def guess(skeleton: Skeleton, person: bool) -> tuple[float, str]:
    """Metres per unit, and a line for the user if that is in doubt."""
    size = skeleton.size if person else float(np.ptp(skeleton.rest_points, axis=0).max())
    if size < 1e-6:
        return UNITS["cm"], ""
    sizes, measure = (PEOPLE, "tall") if person else (OTHERS, "across")
    metres = {name: size * UNITS[name] for name in _NAMES}

    def is_within(name: str, limits: tuple[float, float]) -> bool:
        return limits[0] * 0.99 <= metres[name] <= limits[1] * 1.01  # a stature is an estimate

    def preference(name: str) -> tuple[bool, float]:
        if name in FIRST_UNITS or person:
            return name not in FIRST_UNITS, abs(math.log(metres[name] / sizes.typical))
        return True, list(_NAMES).index(name)  # so wide a range says nothing for the rarer units

    readings = sorted(
        (name for name in _NAMES if is_within(name, sizes.believable)), key=preference
    )
    if not readings:
        problem = f"it is {size:.3g} units {measure}, which is believable in no unit"
        made = f"so it was made {sizes.typical:g} m"
        return float(f"{sizes.typical / size:.3g}"), f"{problem}, {made}; {REMEDY}"
    is_chain = len(set(skeleton.point_parents.tolist())) == len(skeleton.point_parents)
    if is_chain and readings[0] == "m" and metres["m"] > LONGEST_CHAIN:
        readings = ["dm", "m"]

    taken, *others = readings
    # A hand, or a creature that we cannot name, has no usual size to go by.
    ends = len(skeleton.point_parents) - len({*skeleton.point_parents.tolist()} - {-1})
    is_unknown = skeleton.anatomy is None and ends >= FEWEST_ENDS
    is_ordinary = is_within(taken, sizes.ordinary) and (person or taken in FIRST_UNITS)
    if not others or (is_ordinary and not is_unknown):
        return UNITS[taken], ""
    other = min(others, key=lambda name: not is_within(name, sizes.ordinary))
    said = f"read as {_NAMES[taken]}, it is {metres[taken]:.2f} m {measure}"
    return UNITS[taken], f"{said} ({metres[other]:.2f} m in {_NAMES[other]}); {REMEDY}"
