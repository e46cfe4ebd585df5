"""What a breath and a shift of weight do to a body."""

import functools
import math

import numpy as np

from vrcanvas.controls import space
from vrcanvas.engine.shots import limbs
from vrcanvas.engine.shots.curves import Trait
from vrcanvas.engine.shots.key_layer import MOVE, PoseChange, traits
from vrcanvas.engine.shots.limbs import CHEST, HEAD, HIPS
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.kernels import Array
from vrcanvas.motion import slots

# Degrees, with full lungs: the chest lifts, the head stays level, and the arms ease out.
_BREATH = {
    Trait(CHEST, "turn x"): -1.1,
    Trait(HEAD, "turn x"): 0.9,
    Trait("left upper arm", "turn x"): 0.8,
    Trait("right upper arm", "turn x"): 0.8,
    Trait("left upper arm", "turn y"): -0.7,
    Trait("right upper arm", "turn y"): 0.7,
}
_ANIMAL_BREATH = {Trait("neck", "turn x"): -1.2, Trait(HEAD, "turn x"): 0.8}
# Degrees, over the left foot: that hip rises, and the shoulders tilt the other way.
HIP_TILT = 2.5
_LEAN = {
    Trait(HIPS, "turn y"): -HIP_TILT,
    Trait("spine", "turn y"): HIP_TILT / 2,
    Trait(CHEST, "turn y"): HIP_TILT * 0.8,
    Trait(HEAD, "turn y"): -HIP_TILT * 0.3,
}
ASIDE = 0.028  # of a leg's length, by which the hips go over a foot
SOFT_KNEES = 0.002  # of a leg's length, by which they sink, as a straight knee would snap


class Stirring:
    """Lays a breath on a rig's pose; and, if it `shifts`, moves its weight over its still feet."""

    def __init__(self, rig: Rig, shifts: bool) -> None:
        self._skeleton = skeleton = rig.act.clip.skeleton
        anatomy = skeleton.anatomy
        assert anatomy
        has_knees = not any(leg.is_one_bone for leg in anatomy.feet)
        can_tilt = has_knees and not anatomy.on_all_fours and bool(anatomy.spine)
        breath = _ANIMAL_BREATH if anatomy.on_all_fours else _BREATH
        if not (anatomy.spine or anatomy.on_all_fours):  # its chest is its hips
            breath = {trait: turn for trait, turn in breath.items() if "arm" in trait.part}
        lean = dict(_LEAN) if shifts and can_tilt else {}
        if lean and "spine" not in limbs.joints_by_name(rig):
            lean[Trait(CHEST, "turn y")] += lean.pop(Trait("spine", "turn y"))
        named = [*(breath | lean), *(traits(HIPS, MOVE) if shifts else ())]
        self._change, self._shifts = PoseChange(rig, named, replaces=False), shifts
        self._breath, self._lean = (
            np.radians([turns.get(trait, 0.0) for trait in named]) for turns in (breath, lean)
        )
        self._leg = anatomy.leg_length
        width = math.dist(*(rig.doll.world[leg.upper].position for leg in anatomy.legs))
        self._hip_rise = width / 2 * math.radians(HIP_TILT) if lean else 0.0
        self._softness = SOFT_KNEES * self._leg if has_knees else 0.0

    def lay(self, pose: Array, morphs: Array, breath: float, weight: float) -> None:
        """Each is from about −1 to 1, as `rhythms` gives it."""
        values = breath * self._breath + weight * self._lean
        if self._shifts:
            aside, heading = ASIDE * self._leg * weight, self._skeleton.heading(pose[:, slots.TURN])
            # The hips sink by as much as a leg would otherwise have to grow.
            drop = self._hip_rise * math.hypot(weight, 0.2) + aside**2 / (2 * self._leg)
            move = (aside, 0.0, -drop - self._softness)
            values[-3:] = space.rotate(space.about(space.UP, heading), move)
        self._change.apply(values, 1.0, pose, morphs)


@functools.lru_cache(maxsize=128)
def stirring_of(rig: Rig, shifts: bool) -> Stirring | None:
    """None for a body with no limbs."""
    return Stirring(rig, shifts) if rig.act.clip.skeleton.anatomy else None
