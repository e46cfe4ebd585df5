"""A performer's pose as VMC's bones, which are normalised: unturned, they make a T-pose.

A receiver moves each bone of its avatar to the position that is sent, and none can be left out of
a message. So a character sends its own proportions, and the same character at the other end keeps
its shape.
"""

import numpy as np

from vrcanvas.formats.gltf import humanoid
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import counterparts, kinematics
from vrcanvas.motion import quaternions as q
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


class CharacterBones:
    """For a performer who wears a character: the bones that it has, at its own proportions."""

    def __init__(self, skeleton: Skeleton) -> None:
        assert skeleton.model
        self._skeleton, rest, standard = skeleton, Rest.of(skeleton), avatar.skeleton()
        declared = humanoid.bones(skeleton)
        is_vrm = "Hips" in declared
        joints, self._corrections = _declared(rest, declared) if is_vrm else _inferred(rest)
        rows, self._joints = list(joints), np.array(list(joints.values()))
        self.names = _names(rows)
        # Among those sent, the nearest above each. The hips, which have none, get themselves.
        self._parents = np.zeros(len(rows), np.intp)
        for index, row in enumerate(rows[1:], start=1):
            sent_above = [above for above in standard.line_to(row)[:-1] if above in joints]
            self._parents[index] = rows.index(sent_above[-1])
        if is_vrm:
            # The receiver has the file's own size, and its nodes between the humanoid bones.
            self._scale, above = 1 / skeleton.model.metres_per_unit, skeleton.parents[self._joints]
            origins = np.where(above[:, None] >= 0, rest.points[above], 0.0)
            self._hips_origin = origins[0]
            self._offsets = (rest.points[self._joints] - origins) * self._scale
        else:
            self._scale, self._hips_origin = 1.0, np.zeros(3)
            points = rest.points[self._joints]
            turns = q.multiply(rest.turns[self._joints], self._corrections)
            self._offsets = q.rotate(
                q.inverse(turns[self._parents]), points - points[self._parents]
            )

    def of(self, pose: Pose) -> Array:
        places, turns = kinematics.world_transforms(
            self._skeleton.parents, pose.offsets[None], pose.root[None], pose.rotations[None]
        )
        local = normalised(turns[0, self._joints], self._corrections, self._parents)
        hips = (places[0, self._joints[0]] - self._hips_origin) * self._scale
        return _in_unity(hips, self._offsets, local)


# The character's joint for each row of the avatar skeleton that it has one for, and the turns
# (bones, 4) that lead from those joints' frames to the normalised bones'.
_Matches = tuple[dict[int, int], Array]


def _declared(rest: Rest, declared: dict[str, int]) -> _Matches:
    """A VRM names its bones, and rests in a T-pose."""
    names = map(avatar.vmc_name, avatar.skeleton().names)
    joints = {row: declared[name] for row, name in enumerate(names) if name in declared}
    return joints, q.inverse(rest.turns[list(joints.values())])


def _inferred(rest: Rest) -> _Matches:
    """As retargeting pairs them. Of several bones that would follow one joint, the first."""
    plan = counterparts.plan(rest, Rest.of(avatar.skeleton()))
    joints: dict[int, int] = {}
    for row, joint in enumerate(plan.sources[:, 0].tolist()):
        if joint >= 0 and joint not in joints.values():
            joints[row] = joint
    return joints, plan.corrections[list(joints)]
