"""After an edit of a body's limbs, bring along the bones that belong to them but hang elsewhere.

A *follower* is such a bone, and its *leader* the joint that it goes with. It keeps the place and
the turn against its leader that it had before the edit, so what an animator gave it is not lost.
"""

import functools
import math
from graphlib import TopologicalSorter
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array, inline, kernel
from vrcanvas.motion import quaternions, slots
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.turns import (
    Quaternion,
    Vector,
    dot,
    inverse,
    multiply,
    plus,
    point_of,
    rotate,
    row_of,
)

# How a joint moves. All but the first are put in place by their leaders.
CHILD = 0  # with its parent
FIXED = 1  # it turns with its leader
OWN = 2  # it keeps the turn against its parent that the edit gave it
AIMED = 3  # it keeps the turn in the world that the edit gave it
UNTOUCHED = 1e-6  # in a quaternion

Motion = tuple[Array, Array]  # offsets and rotations, for all frames or for one
World = tuple[Array, Array]  # each joint's place, relative to the root, and its turn


class Following(NamedTuple):
    """A skeleton's followers, as the kernel takes them."""

    needed: Array  # the joints that they depend on, parents first
    order: Array  # the same, with leaders first as well
    leaders: Array  # (joints,), −1 for a joint that has none
    ways: Array  # (joints,): how each moves, unless an edit has turned it
    pivots: Array  # (joints, 3): the point of its leader about which it turns, or NaN for itself
    twists: Array  # (twists, 3): the bone, its forearm and the hand
    rolls: Array  # (twists, 4): the forearm's axis in its own frame, and the bone's share
    changed: Array  # the joints whose turns against their parents may change
    loose: Array  # the followers that are parts of the body


@functools.lru_cache(maxsize=64)
def following(skeleton: Skeleton) -> Following | None:
    """None for a skeleton in which everything hangs from what it goes with."""
    anatomy, count, parents = skeleton.anatomy, len(skeleton.names), skeleton.parents.tolist()
    if anatomy is None or not (anatomy.links or anatomy.helpers or anatomy.twists):
        return None
    leaders, ways = np.full(count, -1), np.full(count, CHILD)
    for joint, leader in (anatomy.links | anatomy.helpers).items():
        leaders[joint], ways[joint] = leader, FIXED
    pivots = np.full((count, 3), np.nan)
    for limb, joints in anatomy.followers.items():
        pivots[list(joints)] = skeleton.tip_offsets[limb.end - count]
        ways[list(joints)] = OWN if limb in anatomy.feet else FIXED  # feet stay level
    twisted = {twist.joint for twist in anatomy.twists}
    changed = [j for j in range(count) if ways[j] != CHILD or twisted & {j, parents[j]}]

    needs: dict[int, set[int]] = {}
    waiting = [*changed, *(twist.hand for twist in anatomy.twists)]
    while waiting:
        if (joint := waiting.pop()) not in needs:
            needs[joint] = {parents[joint], int(leaders[joint])} - {-1}
            waiting += needs[joint]
    rolls = []
    for twist in anatomy.twists:
        bone = skeleton.rest_points[twist.hand] - skeleton.rest_points[twist.forearm]
        axis = quaternions.rotate(quaternions.inverse(skeleton.rest_turns[twist.forearm]), bone)
        rolls.append((*quaternions.unit(axis), twist.share))
    return Following(
        np.array(sorted(needs), np.int64),
        np.array(list(TopologicalSorter(needs).static_order()), np.int64),
        leaders.astype(np.int64),
        ways.astype(np.int64),
        pivots,
        np.array([twist[:3] for twist in anatomy.twists], np.int64).reshape(-1, 3),
        np.array(rolls, float).reshape(-1, 4),
        np.array(changed, np.int64),
        np.array(list(anatomy.links), np.int64),
    )


@inline
def _turned(turn: Quaternion, vector: Vector) -> Vector:
    return rotate(turn, vector[0], vector[1], vector[2])


@inline
def _put(world: World, joint: int, place: Vector, turn: Quaternion) -> None:
    for axis in range(3):
        world[0][joint, axis] = place[axis]
    for part in range(4):
        world[1][joint, part] = turn[part]


@kernel
def _hang(parent: int, joint: int, offsets: Array, rotations: Array, world: World) -> None:
    """Put a joint where its parent has it. The root is at the origin, unturned."""
    if parent < 0:
        _put(world, joint, (0.0, 0.0, 0.0), (0.0, 0.0, 0.0, 1.0))
        return
    above = row_of(world[1], parent)
    place = plus(point_of(world[0], parent), _turned(above, point_of(offsets, joint)), 1.0)
    _put(world, joint, place, multiply(above, row_of(rotations, joint)))


@kernel
def _roll(twist: Array, roll: Array, before: World, now: World) -> None:
    """Turn a twist bone by its share of how much further the hand has rolled."""
    joint, forearm, hand = twist[0], twist[1], twist[2]
    was, arm = row_of(before[1], forearm), row_of(now[1], forearm)
    wrist = multiply(inverse(arm), row_of(now[1], hand))
    x, y, z, w = multiply(wrist, inverse(multiply(inverse(was), row_of(before[1], hand))))
    along = dot((x, y, z), (roll[0], roll[1], roll[2]))
    half = math.atan2(along if w >= 0 else -along, abs(w))
    # The share fades out towards half a turn, where a roll changes its sign.
    half *= roll[3] * min(1.0, (math.pi / 2 - abs(half)) / 0.4)
    sin = math.sin(half)
    turn = multiply(arm, (roll[0] * sin, roll[1] * sin, roll[2] * sin, math.cos(half)))
    turn = multiply(turn, multiply(inverse(was), row_of(before[1], joint)))
    _put(now, joint, point_of(now[0], joint), turn)


@kernel
def _follow(parents: Array, table: Following, ways: Array, earlier: Motion, edited: Motion) -> None:
    """Change `edited`, which has offsets for every frame."""
    count = len(parents)
    before, aimed = (
        (np.empty((count, 3)), np.empty((count, 4))),
        (np.empty((count, 3)), np.empty((count, 4))),
    )
    now, any_is_aimed = (np.empty((count, 3)), np.empty((count, 4))), (ways == AIMED).any()
    for frame in range(len(edited[1])):
        offsets, rotations = edited[0][frame], edited[1][frame]
        if frame < len(earlier[1]):
            old_offsets, old_rotations = (
                earlier[0][min(frame, len(earlier[0]) - 1)],
                earlier[1][frame],
            )
            for joint in table.needed:
                _hang(parents[joint], joint, old_offsets, old_rotations, before)
        if any_is_aimed:
            for joint in table.needed:
                _hang(parents[joint], joint, offsets, rotations, aimed)
        for joint in table.order:
            _hang(parents[joint], joint, offsets, rotations, now)
            if ways[joint] == CHILD:
                continue
            leader, was = table.leaders[joint], row_of(before[1], joint)
            moved = multiply(row_of(now[1], leader), inverse(row_of(before[1], leader)))
            turn = row_of(aimed[1] if ways[joint] == AIMED else now[1], joint)
            turn = multiply(moved, was) if ways[joint] == FIXED else turn
            way = plus(point_of(before[0], joint), point_of(before[0], leader), -1.0)
            pivot = way
            if not math.isnan(table.pivots[joint, 0]):
                pivot = _turned(row_of(before[1], leader), point_of(table.pivots, joint))
            place = plus(point_of(now[0], leader), _turned(moved, pivot), 1.0)
            beyond = _turned(multiply(turn, inverse(was)), plus(way, pivot, -1.0))
            _put(now, joint, plus(place, beyond, 1.0), turn)
        for index in range(len(table.twists)):
            _roll(table.twists[index], table.rolls[index], before, now)
        for joint in table.changed:
            unturn = inverse(row_of(now[1], parents[joint]))
            x, y, z, w = multiply(unturn, row_of(now[1], joint))
            size = math.sqrt(x * x + y * y + z * z + w * w)
            rotations[joint, 0], rotations[joint, 1] = x / size, y / size
            rotations[joint, 2], rotations[joint, 3] = z / size, w / size
            if ways[joint] != CHILD:
                way = plus(point_of(now[0], joint), point_of(now[0], parents[joint]), -1.0)
                offsets[joint, 0], offsets[joint, 1], offsets[joint, 2] = _turned(unturn, way)


def _ways(table: Following, rotations: Array, earlier: Array) -> Array:
    """A part of the body that the edit has turned keeps that turn."""
    ways, loose = table.ways.copy(), table.loose
    if len(loose):
        change = np.abs(rotations[:, loose] - earlier[:, loose]).max(axis=(0, 2))
        ways[loose[change > UNTOUCHED]] = OWN
    return ways


def brought_along(edited: Clip, before: Clip, aimed: Array | None = None) -> Clip:
    """`edited` with its followers moved as their leaders have been since `before`.

    That has as many frames, or one. A second call with the same one changes nothing.
    Joints that are `aimed` (joints,) keep their turns in the world, whatever they hang from.
    """
    if (table := following(edited.skeleton)) is None or not edited.frames:
        return edited
    ways, rotations = _ways(table, edited.rotations, before.rotations), edited.rotations.copy()
    if aimed is not None:
        ways[aimed & (ways != CHILD)] = AIMED
    offsets = np.broadcast_to(edited.offsets, (*rotations.shape[:2], 3)).copy()
    earlier = (before.offsets, before.rotations)
    _follow(edited.skeleton.parents, table, ways, earlier, (offsets, rotations))
    any_slide = bool((ways != CHILD).any())
    return edited.with_frames(edited.root, rotations, offsets if any_slide else edited.offsets)


def bring_along(skeleton: Skeleton, pose: Array, before: Array, held: Array | None = None) -> None:
    """The same for one pose as slots, in place. Joints that are `held` (joints,) are left alone."""
    if (table := following(skeleton)) is None:
        return
    earlier, edited = (
        (given[None, :, slots.PLACE].copy(), given[None, :, slots.TURN].copy())
        for given in (before, pose)
    )
    ways = _ways(table, edited[1], earlier[1])
    if held is not None:
        ways[held] = CHILD
    _follow(skeleton.parents, table, ways, earlier, edited)
    pose[:, slots.PLACE], pose[:, slots.TURN] = edited[0][0], edited[1][0]


def warm_up(clip: Clip) -> None:
    """Compile the kernel, with a clip that need have no followers."""
    none, count = np.zeros(0, np.int64), len(clip.skeleton.names)
    twists, rolls = np.zeros((0, 3), np.int64), np.zeros((0, 4))
    table = Following(none, none, none, none, np.zeros((0, 3)), twists, rolls, none, none)
    motion = (clip.offsets, clip.rotations)
    _follow(clip.skeleton.parents, table, np.zeros(count, np.int64), motion, motion)
