"""The parts of a rig by names that any body has, and its hands and feet in a pose of slots."""

import functools
from collections.abc import Sequence

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine.shots.lanes import LIMBS
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.kernels import Array
from vrcanvas.motion import ik, naming, slots
from vrcanvas.motion.anatomy import Limb

HIPS, CHEST, HEAD = "hips", "chest", "head"


@functools.lru_cache(maxsize=64)
def joint_names(rig: Rig) -> tuple[str, ...]:
    """Each joint's role if it has one, so that keys mean the same on another character."""
    skeleton, roles = rig.act.clip.skeleton, dict[int, str]()
    if anatomy := skeleton.anatomy:
        neck = anatomy.neck
        neck = neck[: neck.index(anatomy.head)] if anatomy.head in neck else neck[:-1]
        for word, line in (("spine", anatomy.spine[:-1]), ("neck", neck), ("tail", anatomy.tail)):
            roles |= {joint: f"{word} {n}" if n > 1 else word for n, joint in enumerate(line, 1)}
        roles |= {anatomy.trunk[-1]: CHEST, anatomy.pelvis: HIPS}
        for role in (*naming.LIMB_ROLES, HEAD):
            roles |= {chain[0]: role for chain in rig.doll.targets.get(role, ())[:1]}
    taken = set(roles.values())
    return tuple(
        roles.get(joint, f"{name} (bone)" if name in taken else name)
        for joint, name in enumerate(skeleton.names)
    )


@functools.lru_cache(maxsize=64)
def joints_by_name(rig: Rig) -> dict[str, int]:
    return {name: joint for joint, name in enumerate(joint_names(rig))}


@functools.lru_cache(maxsize=64)
def by_name(rig: Rig) -> dict[str, Limb]:
    """Its limbs, by the names of their ends."""
    anatomy = rig.act.clip.skeleton.anatomy
    return dict(zip(LIMBS, anatomy.arms + anatomy.legs, strict=True)) if anatomy else {}


def world_of(rig: Rig, pose: Array) -> Array:
    """Each joint's turn and place, seen from the performer's mark."""
    return slots.in_world(rig.act.clip.skeleton.parents, pose)


def point_in(rig: Rig, world: Array, point: int) -> Placement:
    """A joint or a tip. A tip is turned as its joint is."""
    skeleton = rig.act.clip.skeleton
    if (tip := point - len(skeleton.names)) < 0:
        return space.of_slot(world[point].tolist())
    joint = space.of_slot(world[skeleton.tip_parents[tip]].tolist())
    return joint._replace(position=joint.outward(skeleton.tip_offsets[tip].tolist()))


def ends(rig: Rig, pose: Array, limbs: Sequence[Limb]) -> list[Placement]:
    """Their wrists or ankles."""
    world = world_of(rig, pose)
    return [point_in(rig, world, limb.end) for limb in limbs]


def put_ends(
    rig: Rig, pose: Array, goals: Sequence[tuple[Limb, Placement]], turning: bool = True
) -> None:
    """Bend limbs to put their ends in place, or as near as they get; and to turn them so too."""
    now, solved = ends(rig, pose, [limb for limb, _ in goals]), []
    for (limb, goal), end in zip(goals, now, strict=True):
        turns = np.array([space.multiply(goal.rotation, space.inverse(end.rotation))])
        solved.append(ik.Goal(limb, np.array([goal.position]), turns if turning else None, True))
    pose[:] = slots.pack(ik.reach_all(slots.unpack(rig.act.clip, pose[None]), solved))[0]


def turn_in_world(rig: Rig, pose: Array, joint: int, by: space.Turn) -> None:
    """Turn a joint about the axes of the performer's mark."""
    if joint:
        rig.doll.turn(pose, world_of(rig, pose), joint, by)
    else:
        pose[0, slots.TURN] = space.multiply(by, pose[0, slots.TURN].tolist())
