"""Lay tracks over one another, at any moment."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine.act import Act
from vrcanvas.engine.tracks.takes import HEAD, NEVER, NOBODY, Layout, Take
from vrcanvas.engine.tracks.track import WHOLE, Rig, Track
from vrcanvas.kernels import Array, kernel
from vrcanvas.motion import followers, slots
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


class MixedTake:
    """A take as a track plays it. It holds its first pose before it begins, and its last after."""

    def __init__(self, rig: Rig, track: Track, take: Take) -> None:
        self.rig, self.track, self.take, zero = rig, track, take, rig.doll.pose
        if not track.additive:
            zero = zero[:0]
        elif track.source == "clip":
            zero = take.rows[0, HEAD : HEAD + zero.size].reshape(zero.shape)
        targets = _targets(rig, take.layout, track.part)
        self._arguments = (take.rows, take.times, *targets, zero, float(track.weight))
        # A take of every joint has its followers in it, as has one of loose feet with their legs.
        skeleton, held = rig.act.clip.skeleton, np.zeros(len(rig.doll.pose), bool)
        held[targets[0][targets[0] >= 0]] = True
        self._leads = not held.all() and followers.following(skeleton) is not None
        self._held = np.zeros_like(held)
        for foot in rig.doll.feet if self._leads else ():
            self._held[foot.joint] = held[foot.joint] and held[foot.limb.middle]

    @property
    def end(self) -> float:
        """Seconds, by the transport."""
        return self.track.offset + self.take.span[1]

    def lay(self, time: float, pose: Array, morphs: Array) -> None:
        before = pose.copy() if self._leads else pose
        _lay(*self._arguments, float(time - self.track.offset), pose, morphs)
        if self._leads:
            followers.bring_along(self.rig.act.clip.skeleton, pose, before, self._held)


def at_ease(rig: Rig) -> tuple[Array, Array]:
    """A pose as slots, and morphs, for takes to be laid on."""
    return rig.doll.pose.copy(), np.zeros(rig.act.clip.morphs.shape[1], np.float32)


def mixed(rig: Rig, heard: Iterable[MixedTake], time: float) -> tuple[Array, Array]:
    """Some takes alone, seen from the performer's mark."""
    pose, morphs = at_ease(rig)
    for take in heard:
        take.lay(time, pose, morphs)
    return pose, morphs


def as_act(rig: Rig, poses: Array, morphs: Array) -> Act:
    clip, at_ease = slots.unpack(rig.act.clip, poses, morphs), rig.act
    return Act(clip, at_ease.body, at_ease.centre, at_ease.heading, grounded=True)


def performed_camera(playing: Mapping[int, Sequence[MixedTake]], time: float) -> Placement | None:
    """`playing` is each performer's takes."""
    camera = None
    for heard in chain.from_iterable(playing.values()):
        if heard.take.layout.camera:
            shot, weight = heard.take.camera(time - heard.track.offset), heard.track.weight
            camera = space.towards(camera or shot, shot, weight, weight)
    return camera


def carried_props(
    playing: Mapping[int, Sequence[MixedTake]],
    marks: Mapping[int, Stance],
    scales: Mapping[int, float],
    time: float,
) -> dict[int, Placement]:
    """Those that have been picked up, on the stage. The last take to touch one has the say."""
    places: dict[int, Placement] = {}
    touched: dict[int, float] = {}
    for performer, every in playing.items():
        for heard in (heard for heard in every if heard.take.layout.props):
            offset, rig = heard.track.offset, heard.rig
            for prop, (place, holder, since) in heard.take.props(time - offset).items():
                if since + offset <= touched.get(prop, NEVER / 2):
                    continue
                if holder != NOBODY:
                    world = slots.in_world(
                        rig.act.clip.skeleton.parents, mixed(rig, every, time)[0]
                    )
                    world[:, slots.PLACE] *= scales.get(performer, 1.0)
                    hand = space.of_slot(world[holder].tolist())
                    place = space.standing(*marks[performer]).carrying(hand).carrying(place)
                places[prop], touched[prop] = place, since + offset
    return places
