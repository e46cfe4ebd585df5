"""Play a motion on another body of the same kind.

Each joint that has a counterpart turns in the world as that one does, once the two rest poses
have been brought into line. That is what makes T-poses, A-poses and bone rolls not matter.
"""

import functools
import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import ik, kinematics, naming
from vrcanvas.motion import quaternions as q
from vrcanvas.motion.anatomy import Anatomy, Limb
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.skeleton import Skeleton
from vrcanvas.motion.turns import dot, inverse, multiply, plus, point_of, rotate, row_of


class _Rest(NamedTuple):
    """A skeleton's rest pose, turned to face −Y."""

    skeleton: Skeleton
    anatomy: Anatomy
    points: Array
    turns: Array

    @staticmethod
    def of(skeleton: Skeleton) -> "_Rest":
        assert skeleton.anatomy
        unturn = q.about(q.Z, -skeleton.heading(skeleton.rest.rotations))
        points, turns = (
            q.rotate(unturn, skeleton.rest_points),
            q.multiply(unturn, skeleton.rest_turns),
        )
        return _Rest(skeleton, skeleton.anatomy, points, turns)

    def bone(self, start: int, end: int) -> Array:
        return self.points[end] - self.points[start]

    def joints(self, points: tuple[int, ...]) -> list[int]:
        return [point for point in points if point < len(self.turns)]

    def fingers(self, arm: Limb) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        beyond = {arm.end}
        for joint, parent in enumerate(self.skeleton.parents.tolist()):
            if parent in beyond:
                beyond.add(joint)
                if (number := naming.finger(self.skeleton.names[joint])) is not None:
                    found.setdefault(number, []).append(joint)
        return found

    def paw(self, limb: Limb) -> int:
        """The joint that turns an animal's foot."""
        return self.anatomy.followers.get(limb, self.anatomy.long_bones[limb][-1:])[0]

    def ends(self, index: int) -> list[int]:
        """The first (0) or the last (−1) point of the long bones of each leg."""
        return [self.anatomy.long_bones[leg][index] for leg in self.anatomy.legs]

    @property
    def hip_height(self) -> float:
        """Above the ankles."""
        return float(self.points[self.ends(0), 2].mean() - self.points[self.ends(-1), 2].mean())

    @property
    def ankle_height(self) -> float:
        """Above the floor: a modelled character's own, or else where its toes are."""
        ankles = float(self.points[self.ends(-1), 2].mean())
        toes = min(self.points[leg.ball, 2] for leg in self.anatomy.legs)
        on_its_floor = self.skeleton.model and -0.03 < toes / self.skeleton.size < 0.1
        return ankles if on_its_floor else ankles - toes + 0.012 * self.skeleton.size


class _Plan(NamedTuple):
    sources: Array  # (joints, 3): the source's joint, and two joints of the bone to follow; or −1
    corrections: Array  # (joints, 4): from the source joint's turn to this one's
    bones: Array  # (joints, 3): the direction to point along that bone, in the joint's frame


def _swing(turn: Array, ours: Array, theirs: Array) -> Array:
    """`turn`, and then the least more that brings our bone into line with theirs."""
    return q.multiply(q.between(q.rotate(turn, ours), theirs), turn)


class _Planner:
    def __init__(self, source: _Rest, target: _Rest) -> None:
        self._source, self._target, count = source, target, len(target.turns)
        self.plan = _Plan(np.full((count, 3), -1), np.zeros((count, 4)), np.zeros((count, 3)))
        ours, theirs = target.anatomy, source.anatomy
        for joint in set(ours.trunk) - set(ours.spine):
            self._pair(joint, theirs.trunk[0], q.IDENTITY)
        hips, shoulders = (
            [
                rest.anatomy.middle(rest.points, getattr(rest.anatomy, limbs), "upper")
                for rest in (target, source)
            ]
            for limbs in ("legs", "arms")
        )
        upright = _swing(q.IDENTITY, shoulders[0] - hips[0], shoulders[1] - hips[1])
        upright = q.IDENTITY if ours.on_all_fours else upright  # each keeps the slope of its back
        self._spread(ours.spine, theirs.spine or theirs.trunk[-1:], upright)
        self._neck()
        self._spread(ours.tail, theirs.tail, q.IDENTITY)
        for own, other in zip(ours.legs + ours.arms, theirs.legs + theirs.arms, strict=True):
            self._limb(own, other, on_floor=own in ours.feet)

    def _pair(self, own: int, other: int, alignment: Array) -> None:
        source, target = self._source, self._target
        other = other if other < len(source.turns) else int(source.skeleton.point_parents[other])
        if own < len(target.turns):
            self.plan.sources[own, 0] = other
            correction = q.multiply(q.inverse(source.turns[other]), alignment, target.turns[own])
            self.plan.corrections[own] = correction

    def _spread(self, ours: tuple[int, ...], theirs: tuple[int, ...], alignment: Array) -> None:
        """Chains of any lengths, end to end."""
        own, other = self._target.joints(ours), self._source.joints(theirs)
        for index, joint in enumerate(own if other else ()):
            self._pair(joint, other[math.ceil((index + 1) * len(other) / len(own)) - 1], alignment)

    def _neck(self) -> None:
        ours, theirs = self._target.anatomy, self._source.anatomy
        if ours.head is not None and theirs.head is not None:
            own, other = (
                ours.neck[: ours.neck.index(ours.head)],
                theirs.neck[: theirs.neck.index(theirs.head)],
            )
            self._spread(own, other or theirs.trunk[-1:], q.IDENTITY)
            self._pair(ours.head, theirs.head, q.IDENTITY)

    def _limb(self, ours: Limb, theirs: Limb, on_floor: bool) -> None:
        source, target, turn = self._source, self._target, q.IDENTITY
        long, their_long = target.anatomy.long_bones[ours], source.anatomy.long_bones[theirs]
        collars = ours.chain[: ours.chain.index(long[0])]
        self._spread(collars, theirs.chain[: theirs.chain.index(their_long[0])], turn)
        for own, other in zip(pairwise(long), pairwise(their_long), strict=False):
            turn = _swing(turn, target.bone(*own), source.bone(*other))
            self._pair(own[0], other[0], turn)
            if other[1] < len(source.turns):  # exact, past any twist joints
                self.plan.sources[own[0], 1:] = other
                self.plan.bones[own[0]] = q.rotate(
                    q.inverse(target.turns[own[0]]), target.bone(*own)
                )
        if target.anatomy.on_all_fours:
            for paw in (long[-1], *target.anatomy.followers.get(ours, ())):
                self._pair(paw, source.paw(theirs), q.IDENTITY)
            return
        if on_floor:  # both soles lie flat at rest, however steeply the bones in them slope
            flat = [
                rest.bone(limb.end, limb.ball) * (1, 1, 0)
                for rest, limb in ((target, ours), (source, theirs))
            ]
            long_enough = all(
                np.linalg.norm(bone) > 0.02 * r.skeleton.size
                for bone, r in zip(flat, (target, source), strict=True)
            )
            turn = _swing(q.IDENTITY, *flat) if long_enough else q.IDENTITY
        self._pair(ours.end, theirs.end, turn)
        if on_floor:
            self._spread(ours.extremity[1:2], theirs.extremity[1:2] or (theirs.end,), turn)
            for joint in target.anatomy.followers.get(ours, ()):
                self._pair(joint, theirs.end, turn)
            return
        fingers = source.fingers(theirs)
        for number, chain in target.fingers(ours).items():
            for own_joint, other_joint in zip(chain, fingers.get(number, ()), strict=False):
                self._pair(own_joint, other_joint, turn)


@functools.lru_cache(maxsize=32)
def _prepared(source: Skeleton, target: Skeleton) -> tuple[_Rest, _Rest, _Plan]:
    rests = _Rest.of(source), _Rest.of(target)
    return *rests, _Planner(*rests).plan


@kernel
def _transfer(
    source: tuple[Array, Array, Array],
    target: tuple[Array, Array, Array],
    plan: tuple[Array, Array, Array],
    hips: Array,
    rotations: Array,
    marks: Array,
) -> None:
    """Each skeleton is parents, offsets and rotations: the source's by frame, the target's at rest.

    `hips` is the source's two hip joints, then the target's two and its pelvis. `marks`
    (frames, 2, 3) gets the middle of the source's hips, from its root, and of the target's.
    """
    sources, corrections, bones = plan
    parents, offsets, rest = target
    places = np.empty((len(source[0]), 3), np.float32)
    turns, own = np.empty((len(source[0]), 4), np.float32), np.empty((len(parents), 4))
    for frame in range(len(rotations)):
        bent = source[1][min(frame, len(source[1]) - 1)]
        kinematics.chain(source[0], bent, source[2][frame], places, turns)
        for joint in range(len(parents)):
            above = (0.0, 0.0, 0.0, 1.0) if joint == 0 else row_of(own, parents[joint])
            if sources[joint, 0] < 0:
                local = row_of(rest, joint)
                turn = multiply(above, local)
            else:
                turn = multiply(row_of(turns, sources[joint, 0]), row_of(corrections, joint))
                if sources[joint, 1] >= 0:
                    a = rotate(turn, bones[joint, 0], bones[joint, 1], bones[joint, 2])
                    b = plus(
                        point_of(places, sources[joint, 2]),
                        point_of(places, sources[joint, 1]),
                        -1.0,
                    )
                    x, y, z = (
                        a[1] * b[2] - a[2] * b[1],
                        a[2] * b[0] - a[0] * b[2],
                        a[0] * b[1] - a[1] * b[0],
                    )
                    w = math.sqrt(dot(a, a) * dot(b, b)) + dot(a, b) + 1e-12
                    size = math.sqrt(x * x + y * y + z * z + w * w)
                    turn = multiply((x / size, y / size, z / size, w / size), turn)
                local = multiply(inverse(above), turn)
            for part in range(4):
                own[joint, part], rotations[frame, joint, part] = turn[part], local[part]
        for axis in range(3):
            marks[frame, 0, axis] = (places[hips[0], axis] + places[hips[1], axis]) / 2
            marks[frame, 1, axis] = 0.0
        for joint in (hips[2], hips[3]):
            while joint != hips[4] and joint > 0:
                step = rotate(
                    row_of(own, parents[joint]),
                    offsets[joint, 0],
                    offsets[joint, 1],
                    offsets[joint, 2],
                )
                for axis in range(3):
                    marks[frame, 1, axis] += step[axis] / 2
                joint = parents[joint]


def _stride_ratio(source: _Rest, target: _Rest) -> float:
    if target.anatomy.on_all_fours and min(target.hip_height, source.hip_height) > 0:
        return target.hip_height / source.hip_height
    return target.anatomy.leg_length / source.anatomy.leg_length


def retargeted(clip: Clip, skeleton: Skeleton) -> Clip:
    """Both have an anatomy. Strides scale with the legs; feet are not locked here."""
    source, target, plan = _prepared(clip.skeleton, skeleton)
    ours = target.anatomy
    rotations = np.empty((clip.frames, len(skeleton.names), 4), np.float32)
    hips = np.array([*source.ends(0), *target.ends(0), ours.pelvis])
    marks = np.empty((clip.frames, 2, 3))
    _transfer(
        (clip.skeleton.parents, clip.offsets, clip.rotations),
        (
            skeleton.parents,
            skeleton.rest.offsets.astype(float),
            skeleton.rest.rotations.astype(float),
        ),
        tuple(plan),  # type: ignore[arg-type]
        hips,
        rotations,
        marks,
    )
    ratio = _stride_ratio(source, target)
    pelvis = (clip.root + marks[:, 0]) * ratio - marks[:, 1]
    pelvis[:, 2] += target.ankle_height - ratio * source.ankle_height
    result = Clip(clip.name, skeleton, clip.fps, pelvis, rotations, skeleton.rest.offsets[None])
    return _followed(result if ours.pelvis == 0 else _rooted(result, clip))


def on_its_paws(clip: Clip, original: Clip) -> Clip:
    """Animals' legs differ too much for directions alone to bring all four feet to the floor."""
    source, target, _ = _prepared(original.skeleton, clip.skeleton)
    ratio, points, theirs = _stride_ratio(source, target), clip.points(), original.points()
    for limb, other in zip(target.anatomy.feet, source.anatomy.feet, strict=True):
        paw, their_paw = target.anatomy.long_bones[limb][-1], source.anatomy.long_bones[other][-1]
        lift = theirs[:, their_paw, 2] - source.points[their_paw, 2]
        rise = target.points[paw, 2] + ratio * lift - points[:, paw, 2]
        clip = ik.reach(clip, limb, points[:, limb.end] + np.outer(rise, q.Z))
    return clip


def _rooted(clip: Clip, source: Clip) -> Clip:
    """Where joints lie above the pelvis, the topmost goes over the floor as root motion does."""
    skeleton, rest = clip.skeleton, clip.skeleton.rest
    assert skeleton.anatomy
    pelvis, parent = skeleton.anatomy.pelvis, skeleton.parents[skeleton.anatomy.pelvis]
    turn = q.about(q.Z, source.headings() - skeleton.heading(rest.rotations))
    under = (rest.root - skeleton.rest_points[pelvis]) * (1, 1, 0)
    root = clip.root * (1, 1, 0) + q.rotate(turn, under) + (0, 0, rest.root[2])
    rotations, offsets = clip.rotations.copy(), np.repeat(clip.offsets, clip.frames, axis=0)
    above = skeleton.rest_turns[parent]
    rotations[:, 0] = q.multiply(turn, rest.rotations[0])
    rotations[:, pelvis] = q.multiply(
        q.inverse(q.multiply(turn, above)), above, rotations[:, pelvis]
    )
    risen = np.outer(clip.root[:, 2] - skeleton.rest_points[pelvis, 2], q.Z)
    offsets[:, pelvis] += q.rotate(q.inverse(above), risen)
    for joints in skeleton.anatomy.followers.values():
        for joint in joints:  # like the pelvis, these were turned as if nothing above had been
            held = skeleton.rest_turns[skeleton.parents[joint]]
            rotations[:, joint] = q.multiply(
                q.inverse(q.multiply(turn, held)), held, rotations[:, joint]
            )
    return clip.with_frames(root, rotations, offsets)


def _followed(clip: Clip) -> Clip:
    """Feet that are not their legs' children are put back on the ends of them."""
    skeleton, rest = clip.skeleton, clip.skeleton.rest_points
    assert skeleton.anatomy
    for limb, joints in skeleton.anatomy.followers.items():
        for joint in joints:
            turns = kinematics.world_transforms(
                skeleton.parents, clip.offsets, clip.root, clip.rotations
            )[1]
            turned = q.multiply(turns[:, joint], q.inverse(skeleton.rest_turns[joint]))
            points = clip.points()
            wanted = points[:, limb.end] + q.rotate(turned, rest[joint] - rest[limb.end])
            clip = ik.shifted(clip, joint, wanted - points[:, joint])
    return clip
