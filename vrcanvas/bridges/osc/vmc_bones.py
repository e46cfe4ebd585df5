"""A performer's pose as VMC's bones, which are normalised: unturned, they make a T-pose.

A receiver moves each bone of its avatar to the position that is sent, and none can be left out of
a message. So a character sends its own proportions, and the same character at the other end keeps
its shape.
"""

import numpy as np

from vrcanvas.formats.gltf import humanoid
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import counterparts, kinematics, quaternions
from vrcanvas.motion.builtin import avatar, figure
from vrcanvas.motion.clip import posed
from vrcanvas.motion.counterparts import Rest
from vrcanvas.motion.retarget import Retargeting
from vrcanvas.motion.skeleton import Pose, Skeleton
from vrcanvas.motion.turns import inverse, multiply, row_of

# A performer faces −Y with their left at +X. In Unity they face +Z with their left at −X.
_TO_UNITY = np.array([[-1, 0, 0], [0, 0, -1], [0, 1, 0]], np.float32)


@kernel
def normalised(turns: Array, corrections: Array, parents: Array) -> Array:
    """Each bone's rotation in its parent (bones, 4), from its joint's in the world."""
    local = np.empty((len(turns), 4))
    for bone, parent in enumerate(parents):
        turn = multiply(row_of(turns, bone), row_of(corrections, bone))
        if bone:
            above = multiply(row_of(turns, parent), row_of(corrections, parent))
            turn = multiply(inverse(above), turn)
        local[bone, 0], local[bone, 1], local[bone, 2], local[bone, 3] = turn
    return local


def _names(rows: list[int]) -> list[str]:
    return [avatar.vmc_name(avatar.skeleton().names[row]) for row in rows]


def _in_unity(hips: Array, offsets: Array, turns: Array) -> Array:
    """(bones, 7): each one's position and rotation in its parent. The first is the hips."""
    bones = np.hstack([offsets @ _TO_UNITY, turns[:, :3] @ -_TO_UNITY, turns[:, 3:]])
    bones[0, :3] = hips @ _TO_UNITY
    return bones


class MannequinBones:
    """For a performer who wears no character: their motion on the mannequin's proportions."""

    def __init__(self, skeleton: Skeleton) -> None:
        self._skeleton, self._retargeting = skeleton, Retargeting(skeleton, avatar.skeleton())
        # Eyes, jaw and fingers that it does not have are left to the receiver.
        self._rows = [
            row
            for row, driven in enumerate(self._retargeting.driven)
            if driven or row < len(figure.joints())
        ]
        self._offsets = avatar.skeleton().offsets[self._rows]
        self.names = _names(self._rows)

    def of(self, pose: Pose) -> Array:
        clip = self._retargeting.of(posed("", self._skeleton, pose))
        return _in_unity(clip.root[0], self._offsets, clip.rotations[0, self._rows])


def _in_world(skeleton: Skeleton, pose: Pose) -> tuple[Array, Array]:
    """Each joint's place and turn."""
    places, turns = kinematics.world_transforms(
        skeleton.parents, pose.offsets[None], pose.root[None], pose.rotations[None]
    )
    return places[0], turns[0]


def _parents(rows: list[int]) -> Array:
    """Among these rows of the avatar skeleton, the nearest above each. The hips get themselves."""
    parents = np.zeros(len(rows), np.intp)
    for index, row in enumerate(rows[1:], start=1):
        above = [other for other in avatar.skeleton().line_to(row)[:-1] if other in rows]
        parents[index] = rows.index(above[-1])
    return parents


class VrmBones:
    """For a VRM, which names its bones and rests in a T-pose: each as its file has it."""

    def __init__(self, skeleton: Skeleton, declared: dict[str, int]) -> None:
        assert skeleton.model
        self._skeleton, rest = skeleton, Rest.of(skeleton)
        every_name = map(avatar.vmc_name, avatar.skeleton().names)
        rows = [row for row, name in enumerate(every_name) if name in declared]
        self.names, self._parents = _names(rows), _parents(rows)
        self._joints = np.array([declared[name] for name in self.names])
        self._unrest = quaternions.inverse(rest.turns[self._joints])
        # The receiver has the file's own size, and any nodes that lie between humanoid bones.
        self._scale, above = 1 / skeleton.model.metres_per_unit, skeleton.parents[self._joints]
        origins = np.where(above[:, None] >= 0, rest.points[above], 0.0)
        self._hips_origin = origins[0]
        self._offsets = (rest.points[self._joints] - origins) * self._scale

    def of(self, pose: Pose) -> Array:
        places, turns = _in_world(self._skeleton, pose)
        hips = (places[self._joints[0]] - self._hips_origin) * self._scale
        local = normalised(turns[self._joints], self._unrest, self._parents)
        return _in_unity(hips, self._offsets, local)


class CharacterBones:
    """For any other character: its motion as on the mannequin, at its own proportions."""

    def __init__(self, skeleton: Skeleton) -> None:
        self._skeleton, self._retargeting = skeleton, Retargeting(skeleton, avatar.skeleton())
        rest = Rest.of(skeleton)
        plan = counterparts.plan(rest, Rest.of(avatar.skeleton()))
        # Of several bones that follow one joint, as both chests may, only the first is sent.
        row_of_joint: dict[int, int] = {}
        for row, joint in enumerate(plan.sources[:, 0].tolist()):
            if joint >= 0:
                row_of_joint.setdefault(joint, row)
        joints, self._rows = list(row_of_joint), list(row_of_joint.values())
        self.names, self._parents, self._hips = _names(self._rows), _parents(self._rows), joints[0]
        self._unturned = np.tile(quaternions.IDENTITY, (len(joints), 1))
        points, turns = (
            rest.points[joints],
            quaternions.multiply(rest.turns[joints], plan.corrections[self._rows]),
        )
        self._offsets = quaternions.rotate(
            quaternions.inverse(turns[self._parents]), points - points[self._parents]
        )

    def of(self, pose: Pose) -> Array:
        clip = self._retargeting.of(posed("", self._skeleton, pose))
        _, turns = _in_world(clip.skeleton, Pose(clip.root[0], clip.rotations[0], clip.offsets[0]))
        places, _ = _in_world(self._skeleton, pose)
        local = normalised(turns[self._rows], self._unturned, self._parents)
        return _in_unity(places[self._hips], self._offsets, local)


Bones = MannequinBones | VrmBones | CharacterBones


def bones_of(skeleton: Skeleton) -> Bones:
    """Of a humanoid. Making them takes milliseconds; each pose is then quick enough for a frame."""
    if "Hips" in (declared := humanoid.bones(skeleton)):
        return VrmBones(skeleton, declared)
    return CharacterBones(skeleton) if skeleton.model else MannequinBones(skeleton)
