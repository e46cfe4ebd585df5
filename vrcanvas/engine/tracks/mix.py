"""Lay tracks over one another, at any moment."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine.act import Act
from vrcanvas.engine.tracks.takes import HEAD, Layout, Take
from vrcanvas.engine.tracks.track import WHOLE, Rig, Track
from vrcanvas.instruments.puppet.holding import NEVER, NOBODY
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import slots
from vrcanvas.motion.stance import Stance
from vrcanvas.motion.turns import inverse, multiply, row_of, slerp

WITH_FACE = (WHOLE, "upper body", "head")  # the parts that morph targets go with


@kernel
def _lay(
    rows: Array,
    times: Array,
    joints: Array,
    morphed: Array,
    zero: Array,
    weight: float,
    time: float,
    pose: Array,
    morphs: Array,
) -> None:
    """A joint or morph of −1 is left out. If `zero` has any joints, the change from it is added."""
    after = min(int(np.searchsorted(times, time, side="right")), len(times) - 1)
    before = max(after - 1, 0) if times[after] > time else after
    gap = times[after] - times[before]
    a, b, share = rows[before], rows[after], (time - times[before]) / gap if gap > 0 else 0.0
    adds = len(zero) > 0
    for slot, joint in enumerate(joints):
        if joint < 0:
            continue
        i, under = HEAD + 7 * slot, row_of(pose, joint)
        turn = slerp(
            (a[i], a[i + 1], a[i + 2], a[i + 3]), (b[i], b[i + 1], b[i + 2], b[i + 3]), share
        )
        if adds:
            turn = multiply(under, multiply(inverse(row_of(zero, joint)), turn))
        pose[joint, 0], pose[joint, 1], pose[joint, 2], pose[joint, 3] = slerp(under, turn, weight)
        for part in range(4, 7):
            value = a[i + part] + share * (b[i + part] - a[i + part])
            pose[joint, part] += weight * (
                value - (zero[joint, part] if adds else pose[joint, part])
            )
    for index, morph in enumerate(morphed):
        i = HEAD + 7 * len(joints) + index
        if morph >= 0:
            morphs[morph] += weight * (
                a[i] + share * (b[i] - a[i]) - (0.0 if adds else morphs[morph])
            )


@functools.lru_cache(maxsize=256)
def _targets(rig: Rig, layout: Layout, part: str) -> tuple[Array, Array]:
    inside = rig.parts.get(part, rig.parts[WHOLE])
    joints, morphs = np.array(layout.joints, np.int64), np.array(layout.morphs, np.int64)
    return np.where(inside[joints], joints, -1), np.where(part in WITH_FACE, morphs, -1)


class TakeLayer:
    """A take as a track plays it. It holds its first pose before it begins, and its last after."""

    def __init__(self, rig: Rig, track: Track, reel: Take) -> None:
        self.track, self.reel, zero = track, reel, rig.doll.pose
        if not track.additive:
            zero = zero[:0]
        elif track.source == "clip":
            zero = reel.rows[0, HEAD : HEAD + zero.size].reshape(zero.shape)
        targets = _targets(rig, reel.layout, track.part)
        self._arguments = (reel.rows, reel.times, *targets, zero, float(track.weight))

    def lay(self, time: float, pose: Array, morphs: Array) -> None:
        _lay(*self._arguments, float(time - self.track.offset), pose, morphs)


def mixed(rig: Rig, layers: Iterable[TakeLayer], time: float) -> tuple[Array, Array]:
    """A pose as slots, seen from the performer's mark, and the morphs."""
    pose, morphs = rig.doll.pose.copy(), np.zeros(rig.act.clip.morphs.shape[1], np.float32)
    for layer in layers:
        layer.lay(time, pose, morphs)
    return pose, morphs


def as_act(rig: Rig, poses: Array, morphs: Array) -> Act:
    clip, at_ease = slots.unpack(rig.act.clip, poses, morphs), rig.act
    return Act(
        clip, at_ease.body, at_ease.centre, at_ease.heading, at_ease.thumbnail, grounded=True
    )


class Moment(NamedTuple):
    """The poses, carried props and camera that the mixed tracks give at one time."""

    poses: dict[int, tuple[Array, Array]]  # by performer
    props: dict[int, Placement]  # those that have been picked up, on the stage
    camera: Placement | None


class Mix(NamedTuple):
    """Each is by performer. Only layers that are heard are in it."""

    rigs: Mapping[int, Rig]
    layers: Mapping[int, Sequence[TakeLayer]]
    marks: Mapping[int, Stance]

    def seconds(self, performer: int | None = None) -> float:
        """Until the last take ends, of one performer or of all."""
        ends = (
            layer.track.offset + layer.reel.span[1]
            for key, layers in self.layers.items()
            if performer in (None, key)
            for layer in layers
        )
        return max((0.0, *ends))

    def at(self, time: float) -> Moment:
        poses, props, camera = {}, {}, None
        latest: dict[int, float] = {}
        for key, layers in self.layers.items():
            rig = self.rigs[key]
            poses[key] = pose, _ = mixed(rig, layers, time)
            for layer in layers:
                track, reel = layer.track, layer.reel
                if reel.layout.camera:
                    shot = reel.camera(time - track.offset)
                    camera = space.towards(camera or shot, shot, track.weight, track.weight)
                for prop, carried in (
                    reel.props(time - track.offset).items() if reel.layout.props else ()
                ):
                    if carried.since + track.offset > latest.get(prop, NEVER / 2):
                        latest[prop], place = carried.since + track.offset, carried.place
                        if carried.holder != NOBODY:
                            hand = slots.in_world(rig.act.clip.skeleton.parents, pose)[
                                carried.holder
                            ]
                            mark = space.standing(*self.marks[key])
                            place = mark.carrying(space.of_slot(hand.tolist())).carrying(place)
                        props[prop] = place
        return Moment(poses, props, camera)
