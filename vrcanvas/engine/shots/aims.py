"""Look at, reach for, hold and plant: when each is in force, and what it does to a pose."""

import bisect
import itertools
import math
from collections.abc import Iterable, Iterator

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.engine.shots import limbs
from vrcanvas.engine.shots.curves import NO_CURVES, Curves
from vrcanvas.engine.shots.lanes import SLACK, ShotLane, Strip
from vrcanvas.engine.shots.motion_lane import fade
from vrcanvas.engine.tracks import mix
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.kernels import Array
from vrcanvas.motion import followers, slots
from vrcanvas.motion.anatomy import Limb

FARTHEST_ROUND, FARTHEST_UP = math.radians(105), math.radians(55)  # from where the chest faces
GIVEN_UP = math.radians(150)  # beyond this the head comes back, so it never flips behind
IN_SPINE, IN_NECK = 0.25, 0.3  # shares of a look; the head does the rest
COMFORTABLE = 0.95  # of an arm's length, beyond which the body helps
FARTHEST_LEAN = math.radians(70)
CROUCHING, DEEPEST_CROUCH = 0.85, 0.7  # shares of the way down to a goal, and of a leg's length
SITTING_BACK, HANGING = 0.3, 0.8  # shares of a crouch's depth, and of a lean
PALM = 0.25  # of a forearm's length, from the wrist to the middle of the hand


class AimLane:
    """A lane's strips that fade in and out, each by itself. They may overlap.

    One that `holds` goes on to the end of the shot, however long that becomes.
    """

    def __init__(
        self, lane: ShotLane, strips: Iterable[tuple[int, Strip]], curves: Curves = NO_CURVES
    ) -> None:
        self.lane, self.curves = lane, curves
        self.strips = sorted(strips, key=lambda item: item[1].start)
        self._starts = [strip.start for _, strip in self.strips]
        ends = (math.inf if strip.holds else strip.end for _, strip in self.strips)
        self._ended_by = list(itertools.accumulate(ends, max))
        self.end = max((strip.end for _, strip in self.strips if not strip.holds), default=0.0)

    def in_force(self, time: float) -> Iterator[tuple[int, Strip, float]]:
        """With their keys and weights, from the earliest."""
        first = bisect.bisect_left(self._ended_by, time - SLACK)
        for key, strip in self.strips[first : bisect.bisect_right(self._starts, time + SLACK)]:
            share = fade(time - strip.start, strip.fade_in)
            share *= 1.0 if strip.holds else fade(strip.end - time, strip.fade_out)
            if weight := share * self.curves.weight(time, self.lane.weight):
                yield key, strip, weight


def _softly(angle: float, most: float) -> float:
    """As it is at first, and then ever nearer to `most`."""
    easy = 0.7 * most
    beyond = max(abs(angle) - easy, 0.0)
    return math.copysign(
        min(abs(angle), easy) + (most - easy) * math.tanh(beyond / (most - easy)), angle
    )


def _bearing(way: Vector) -> tuple[float, float]:
    """Radians to the left of ahead, and above it."""
    return math.atan2(way[0], -way[1]), math.atan2(way[2], math.hypot(way[0], way[1]))


def _head_turn(rig: Rig, world: Array, head: int, chest: int, target: Vector) -> space.Turn:
    """The turn in the world that would have the face towards a point, as far as the neck goes."""
    doll, trunk = rig.doll, rig.doll.turned(world, chest)
    way = space.subtract(target, limbs.point_in(rig, world, head).position)
    around, up = _bearing(space.rotate(space.inverse(trunk), way))
    patience = space.eased((math.pi - abs(around)) / (math.pi - GIVEN_UP))
    around, up = patience * _softly(around, FARTHEST_ROUND), patience * _softly(up, FARTHEST_UP)
    facing = space.multiply(space.about(space.UP, around), space.about(space.RIGHT, -up))
    turn = space.multiply(space.multiply(trunk, facing), space.inverse(doll.turned(world, head)))
    return turn if turn[3] >= 0 else (-turn[0], -turn[1], -turn[2], -turn[3])


def _share_of(turn: space.Turn, share: float) -> space.Turn:
    return space.from_vector(space.scaled(space.to_vector(turn), share))


def look(rig: Rig, pose: Array, target: Vector, weight: float) -> None:
    """Turn the back a little, and the neck and the head. `target` is seen from the mark."""
    skeleton, before = rig.act.clip.skeleton, pose.copy()
    if (anatomy := skeleton.anatomy) is None or (head := anatomy.head) is None:
        return
    neck = anatomy.neck[: anatomy.neck.index(head)] if head in anatomy.neck else ()
    spine, looked = () if anatomy.on_all_fours else anatomy.spine, pose.copy()
    whole = _head_turn(rig, limbs.world_of(rig, pose), head, anatomy.trunk[-1], target)
    wanted = space.multiply(whole, limbs.world_of(rig, pose)[head, slots.TURN].tolist())
    start = limbs.point_in(rig, limbs.world_of(rig, pose), head).position
    for joints, share in ((spine, IN_SPINE), (neck, IN_NECK + (0 if spine else IN_SPINE))):
        for joint in joints:
            limbs.turn_in_world(rig, looked, joint, _share_of(whole, share / len(joints)))
    now = limbs.point_in(rig, limbs.world_of(rig, looked), head)
    # The head has moved as the rest turned, so the target lies another way from it.
    shift = space.between(space.subtract(target, start), space.subtract(target, now.position))
    rest = space.multiply(space.multiply(shift, wanted), space.inverse(now.rotation))
    limbs.turn_in_world(rig, looked, head, rest)
    mix.blend(before, looked, weight, pose)
    followers.bring_along(skeleton, pose, before)


def _crouch(rig: Rig, pose: Array, drop: float, ahead: Vector) -> None:
    """The hips go down and a little back, and the feet stay."""
    anatomy = rig.act.clip.skeleton.anatomy
    assert anatomy
    feet = list(zip(anatomy.feet, limbs.ends(rig, pose, anatomy.feet), strict=True))
    drop = _softly(drop, DEEPEST_CROUCH * anatomy.leg_length)
    pose[0, slots.PLACE] -= space.scaled(space.add(space.UP, ahead, SITTING_BACK), drop)
    limbs.put_ends(rig, pose, feet)


def _least_lean(shoulder: Vector, goal: Vector, axis: Vector, reach: float) -> float:
    """Radians about an axis that bring a shoulder within reach. Both are seen from the pivot."""
    shoulder, goal = (space.add(end, axis, -space.dot(end, axis)) for end in (shoulder, goal))
    lever, far = math.hypot(*shoulder), math.hypot(*goal)
    apart = math.atan2(space.dot(space.cross(shoulder, goal), axis), space.dot(shoulder, goal))
    # By the law of cosines, this is the angle between them at which the goal is just reached.
    cosine = (lever * lever + far * far - reach * reach) / max(2 * lever * far, 1e-9)
    return max(math.remainder(apart - 1, math.tau) + 1 - math.acos(space.clamp(cosine, -1, 1)), 0)


def _lean(rig: Rig, pose: Array, limb: Limb, goal: Vector) -> None:
    """Bend the knees and the back until a point is within an arm's reach, if it is not."""
    skeleton = rig.act.clip.skeleton
    if not ((anatomy := skeleton.anatomy) and anatomy.spine) or limb in anatomy.feet:
        return
    world = limbs.world_of(rig, pose)
    top, middle, end = (limbs.point_in(rig, world, point).position for point in limb[:3])
    reach = COMFORTABLE * (math.dist(top, middle) + math.dist(middle, end))
    if (short := math.dist(top, goal) - reach) <= 0:
        return
    ahead = space.rotate(rig.doll.turned(world, anatomy.pelvis), (0.0, -1.0, 0.0))
    if (drop := CROUCHING * min(short, top[2] - goal[2] - reach / 2)) > 0:
        _crouch(rig, pose, drop, ahead)
        world = limbs.world_of(rig, pose)
        top = limbs.point_in(rig, world, limb.upper).position
    pivot = world[list(anatomy.spine), slots.PLACE].mean(axis=0).tolist()
    # For what is right below the shoulder, it leans forwards.
    way = space.add(space.subtract(goal, top), ahead, reach / 4)
    axis = space.unit(space.cross(space.UP, way))
    shoulder, goal = space.subtract(top, pivot), space.subtract(goal, pivot)
    aside = space.dot(space.subtract(goal, shoulder), axis)
    angle = _least_lean(shoulder, goal, axis, math.sqrt(max(reach * reach - aside * aside, 0.0)))
    angle, before = _softly(angle, FARTHEST_LEAN), pose.copy()
    turns = [(joint, 1 / len(anatomy.spine)) for joint in anatomy.spine]
    # The free arm goes on hanging, and the head stays nearer upright.
    turns += [(arm.upper, -HANGING) for arm in anatomy.arms if arm != limb]
    turns += [] if anatomy.head is None else [(anatomy.head, -HANGING / 2)]
    for joint, share in turns:
        limbs.turn_in_world(rig, pose, joint, space.about(axis, share * angle))
        if joint == anatomy.spine[-1]:
            followers.bring_along(skeleton, pose, before)
            before = pose.copy()
    followers.bring_along(skeleton, pose, before)


def reach(rig: Rig, pose: Array, limb: Limb, target: Vector, weight: float) -> None:
    """Bring a palm or a foot to a point that is seen from the mark."""
    anatomy, world = rig.act.clip.skeleton.anatomy, limbs.world_of(rig, pose)
    top, middle, end = (limbs.point_in(rig, world, point).position for point in limb[:3])
    if anatomy and limb not in anatomy.feet and not limb.is_one_bone:
        palm = PALM * math.dist(middle, end)
        target = space.add(target, space.unit(space.subtract(top, target)), palm)
    goal = space.add(end, space.subtract(target, end), weight)
    if weight < 1:  # the body leans by the share that it will in the end
        leant = pose.copy()
        _lean(rig, leant, limb, target)
        mix.blend(pose.copy(), leant, weight, pose)
    else:
        _lean(rig, pose, limb, target)
    limbs.put_ends(rig, pose, [(limb, Placement(goal))], turning=False)


def plant(rig: Rig, pose: Array, limb: Limb, spot: Placement, weight: float) -> None:
    """Keep a hand or a foot where it was, and turned as it was."""
    (end,) = limbs.ends(rig, pose, [limb])
    limbs.put_ends(rig, pose, [(limb, space.towards(end, spot, weight, weight))])
