"""A rig's bones and joints, as lines and beads that show through its mesh."""

import functools
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from vrcanvas.controls.space import Placement
from vrcanvas.engine.shots import limbs
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.wires import Wire
from vrcanvas.kernels import Array
from vrcanvas.motion import full_body, kinematics, mirror, slots

SIDES = ("centre", "left", "right")
# Radii, as shares of the character's size.
BONE, JOINT, FINGER, HANDLE = 0.005, 0.009, 0.004, 0.018


class Diagram(NamedTuple):
    """What is drawn of one rig."""

    lines: list[tuple[list[int], str]]  # of points, with their sides
    joints: Array  # that can be turned
    beads: list[tuple[Array, str, float]]  # those again, by side and size
    handles: dict[str, int]  # the points that can be pulled, by their names
    sides: list[str]  # of each point
    size: float


@functools.lru_cache(maxsize=16)
def diagram_of(rig: Rig) -> Diagram:
    """Helper and twist bones are left out, since they follow the rest."""
    skeleton, count = rig.act.clip.skeleton, len(rig.doll.pose)
    anatomy, partners = skeleton.anatomy, mirror.partners(skeleton)
    parents = [*skeleton.body_parents.tolist(), *skeleton.tip_parents.tolist()]
    shown, small, top = np.ones(count, bool), np.zeros(count, bool), 0
    if anatomy:
        top = anatomy.pelvis
        shown = skeleton.moved_by([top, *(limb.upper for limb in anatomy.legs)])
        shown &= skeleton.leaders == np.arange(count)
        shown[[twist.joint for twist in anatomy.twists]] = False
        ends = [limb.end for limb in anatomy.arms if limb.end < count]
        small = skeleton.moved_by(ends) & ~np.isin(np.arange(count), ends)
    across = [place.position[0] for place in rig.doll.world]
    sides = [
        SIDES[(partners[j] != j) * (1 + (across[j] < across[partners[j]]))] for j in range(count)
    ]
    sides += [sides[joint] for joint in skeleton.tip_parents.tolist()]
    lines: list[tuple[list[int], str]] = []
    line_ending_at: dict[int, list[int]] = {}
    for point in (*skeleton.body_order, *range(count, len(parents))):
        parent = parents[point]
        if parent < 0 or not shown[parent] or (point < count and not shown[point]):
            continue
        if parent in line_ending_at and sides[parent] == sides[point]:
            line = line_ending_at.pop(parent)
        else:
            lines.append((line := [parent], sides[point]))
        line.append(point)
        line_ending_at[point] = line
    beads = [
        (
            np.flatnonzero(shown & (small == is_small) & (np.array(sides[:count]) == side)),
            side,
            radius,
        )
        for side in SIDES
        for is_small, radius in ((False, JOINT), (True, FINGER))
    ]
    size = max(float(np.ptp(rig.flesh, axis=0).max()), 0.05)
    return Diagram(
        lines, np.flatnonzero(shown), beads, full_body.pull_points(skeleton), sides, size
    )


def points_of(rig: Rig, pose: Array) -> Array:
    """Joints and tips (points, 3), of a pose as slots."""
    skeleton, world = rig.act.clip.skeleton, limbs.world_of(rig, pose)
    places, turns = world[None, :, slots.PLACE].astype(float), world[None, :, slots.TURN].copy()
    return kinematics.with_tips(places, turns, skeleton.tip_parents, skeleton.tip_offsets)[0]


def wires(
    rig: Rig, points: Array, frame: Placement, pins: Collection[str], lit: Collection[int | None]
) -> list[Wire]:
    """`frame` takes the points to the room. Those that are `lit` are chosen, or pointed at."""
    lines, _, beads, handles, sides, size = diagram_of(rig)
    found = [Wire(frame, points[line], BONE * size, side, True) for line, side in lines]
    for name, point in handles.items():
        tint = "held" if name in pins else f"{sides[point]} faint"
        found.append(Wire(frame, points[point : point + 1], HANDLE * size, tint))
    found += [Wire(frame, points[joints], radius * size, side) for joints, side, radius in beads]
    chosen = [point for point in lit if point is not None]
    return [*found, Wire(frame, points[chosen], 1.3 * JOINT * size, "chosen")]
