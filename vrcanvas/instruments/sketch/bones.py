"""The bones of a still character that can be drawn on, whatever its rig."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from vrcanvas.kernels import Array
from vrcanvas.motion import kinematics, mirror
from vrcanvas.motion.anatomy import Limb
from vrcanvas.motion.clip import Clip

SAMPLES = 9  # along a bone
SHORTEST = 0.02  # of the character's size


@dataclass(frozen=True, eq=False)
class Bones:
    """The bones of a posed character that the user can draw on."""

    pose: Clip
    joints: list[int]  # that turn each
    points: list[int]  # at their far ends
    samples: Array  # (bones, SAMPLES, 3)
    places: Array  # of the skeleton's points
    turns: Array  # of its joints, in the world
    partners: list[int]  # each joint's on the other side

    def name(self, bone: int) -> str:
        return self.pose.skeleton.names[self.joints[bone]]

    def label(self, name: str) -> str:
        """A joint in plain words where its part is known, since rigs call a forearm "node13"."""
        skeleton = self.pose.skeleton
        anatomy, joint = skeleton.anatomy, skeleton.names.index(name)
        roles = anatomy.roles() if anatomy and not anatomy.on_all_fours else {}
        if roles and joint not in roles.values() and anatomy and joint in anatomy.trunk:
            return f"Spine {anatomy.trunk.index(joint)}" if joint != anatomy.pelvis else "Hips"
        return next(
            (role.capitalize() for role, role_joint in roles.items() if role_joint == joint), name
        )

    def named(self, name: str) -> int | None:
        return next((bone for bone in range(len(self.joints)) if self.name(bone) == name), None)

    def limb(self, bone: int) -> Limb | None:
        anatomy = self.pose.skeleton.anatomy
        limbs = anatomy.arms + anatomy.legs if anatomy else ()
        return next((limb for limb in limbs if self.joints[bone] in limb.chain), None)

    def is_extremity(self, bone: int) -> bool:
        """Whether it is a hand or a foot, or else the last of a limb that has none."""
        limb = self.limb(bone)
        return bool(
            limb and (self.joints[bone] in limb.extremity or self.points[bone] == limb.chain[-1])
        )


def bones_of(pose: Clip) -> Bones:
    """One for each joint that carries anything. A body's fingers and helper joints are left out."""
    skeleton, places = pose.skeleton, pose.points()[0]
    parents, anatomy = skeleton.point_parents.tolist(), skeleton.anatomy
    ends: dict[int, int] = {}
    if anatomy:
        lines = [anatomy.trunk + anatomy.neck, anatomy.tail]
        for limb in anatomy.arms + anatomy.legs:
            lines.append(limb.chain[: limb.chain.index(limb.end) + 1])
            if limb.end != limb.chain[-1]:
                ends[limb.end] = limb.chain[-1]
        ends |= {
            a: b
            for line in lines
            for a, b in pairwise(line)
            if a in (parents[b], anatomy.links.get(b))
        }
    else:
        lengths = np.linalg.norm(places - places[np.maximum(parents, 0)], axis=1)
        ends = {parents[point]: point for point in np.argsort(lengths).tolist() if point}
    least = SHORTEST * skeleton.size
    ends = {j: p for j, p in sorted(ends.items()) if np.linalg.norm(places[p] - places[j]) > least}
    joints, points = list(ends), list(ends.values())
    samples = np.linspace(places[joints], places[points], SAMPLES, axis=1)
    turns = kinematics.world_transforms(skeleton.parents, pose.offsets, pose.root, pose.rotations)[
        1
    ]
    return Bones(pose, joints, points, samples, places, turns[0], mirror.partners(skeleton))
