"""A humanoid's motion on VRM's bones, which make a T-pose when none of them is turned."""

import math
from typing import NamedTuple

import numpy as np

from vrcanvas.formats.gltf import humanoid, original
from vrcanvas.kernels import Array
from vrcanvas.motion import counterparts, kinematics, quaternions
from vrcanvas.motion.builtin import avatar
from vrcanvas.motion.clip import Clip, posed
from vrcanvas.motion.conform import conform
from vrcanvas.motion.counterparts import Rest
from vrcanvas.motion.retarget import Retargeting
from vrcanvas.motion.skeleton import Skeleton

_LIMBS = ("UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot")
_REQUIRED = (
    "Hips",
    "Spine",
    "Head",
    *(side + part for side in ("Left", "Right") for part in _LIMBS),
)


class HumanoidMotion(NamedTuple):
    """Some bones of `avatar.skeleton()`, parents first, and their motion."""

    rows: list[int]
    joints: list[int]  # those of its own skeleton that they stand for
    offsets: Array  # (bones, 3), in the T-pose: each from its parent, and the hips from the floor
    hips: Array  # (frames, 3)
    rotations: Array  # (frames, bones, 4), each against its parent


def _parents(rows: list[int]) -> list[int]:
    """Among these rows, the place of the nearest above each. The hips get themselves."""
    lines = (avatar.skeleton().line_to(row)[:-1] or [0] for row in rows)
    return [max(rows.index(above) for above in line if above in rows) for line in lines]


def _in_world(clip: Clip) -> tuple[Array, Array]:
    return kinematics.world_transforms(
        clip.skeleton.parents, clip.offsets, clip.root, clip.rotations
    )


def _local(turns: Array, parents: list[int]) -> Array:
    local = quaternions.multiply(quaternions.inverse(turns[:, parents]), turns)
    local[:, 0] = turns[:, 0]
    return quaternions.unit(local)


def _has_required(rows: list[int]) -> bool:
    return {avatar.skeleton().names[row] for row in rows} >= set(_REQUIRED)


def _facing_front(clip: Clip) -> Clip:
    """A VRM 0 avatar's own animations face its way, which is backwards. Ours do not."""
    skeleton, model = clip.skeleton, clip.skeleton.model
    headings = (skeleton.heading(turns) for turns in (skeleton.rest.rotations, clip.rotations[0]))
    if model and clip.authored and all(math.cos(heading) < 0 for heading in headings):
        is_its_own = original.unpacked(clip.authored).model == model.checksum
        return clip.moved(math.pi, np.zeros(3)) if is_its_own else clip
    return clip


def _of_declared(clip: Clip, joints: dict[int, int]) -> HumanoidMotion:
    """A VRM names its bones, and rests in the T-pose. `joints` are by row."""
    rest, rows, own = Rest.of(clip.skeleton), list(joints), list(joints.values())
    (places, turns), parents = _in_world(clip), _parents(rows)
    offsets = rest.points[own] - rest.points[own][parents]
    offsets[0] = rest.points[own[0]]
    turned = quaternions.multiply(turns[:, own], quaternions.inverse(rest.turns[own]))
    return HumanoidMotion(rows, own, offsets, places[:, own[0]], _local(turned, parents))


def _of_found(clip: Clip, joints: dict[int, int]) -> HumanoidMotion:
    """Its bones turn as the mannequin's would, and are as long as its own."""
    skeleton, figure, rows = clip.skeleton, avatar.skeleton(), list(joints)
    retargeting = Retargeting(skeleton, figure)
    own, parents = list(joints.values()), _parents(rows)
    at_rest = _in_world(retargeting.of(posed("", skeleton, skeleton.rest)))[1][0, rows]
    points = skeleton.rest_points[own]
    offsets = quaternions.rotate(quaternions.inverse(at_rest[parents]), points - points[parents])
    turns = _in_world(retargeting.of(clip))[1][:, rows]

    # The legs' tops go where they were, even if other joints lie between them and the hips.
    def both(part: str) -> list[int]:
        return [rows.index(figure.names.index(side + part)) for side in ("Left", "Right")]

    thighs = both("UpperLeg")
    middle = clip.world_positions()[:, [own[bone] for bone in thighs]].mean(axis=1)
    hips = middle - quaternions.rotate(turns[:, 0], offsets[thighs].mean(axis=0))
    drop = offsets[[*thighs, *both("LowerLeg"), *both("Foot")], 2].sum() / 2
    offsets[0] = (0, 0, Rest.of(skeleton).ankle_height - drop)
    return HumanoidMotion(rows, own, offsets, hips, _local(turns, parents))


def _declared_joints(skeleton: Skeleton) -> dict[int, int]:
    declared, names = humanoid.bones(skeleton), map(avatar.vmc_name, avatar.skeleton().names)
    return {row: declared[name] for row, name in enumerate(names) if name in declared}


def _found_joints(skeleton: Skeleton) -> dict[int, int]:
    """Of several bones that follow one joint, as both chests may, only the first has it."""
    rows: dict[int, int] = {}
    plan = counterparts.plan(Rest.of(skeleton), Rest.of(avatar.skeleton()))
    for row, joint in enumerate(plan.sources[:, 0].tolist()):
        if joint >= 0:
            rows.setdefault(joint, row)
    return {row: joint for joint, row in rows.items()}


def of(clip: Clip) -> HumanoidMotion:
    """One that lacks a bone which VRM requires, such as an elbow, takes the mannequin's build."""
    if _has_required(list(joints := _declared_joints(clip.skeleton))):
        return _of_declared(_facing_front(clip), joints)
    if _has_required(list(joints := _found_joints(clip.skeleton))):
        return _of_found(clip, joints)
    figure = avatar.skeleton()
    worn = conform(clip, posed("", figure, figure.rest, clip.fps))
    offsets = np.vstack([figure.rest.root * (0, 0, 1), figure.offsets[1:]])
    return HumanoidMotion(
        list(range(len(offsets))), list(joints.values()), offsets, worn.root, worn.rotations
    )
