"""A lane of motion strips, each carrying on from the last, at any moment."""

import bisect
import heapq
import itertools
import math
import operator
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from vrcanvas.controls import space
from vrcanvas.engine.shots.curves import NO_CURVES, Curves
from vrcanvas.engine.shots.lanes import MOTION, SLACK, ShotLane
from vrcanvas.engine.shots.timed import StripJoin, TimedStrip
from vrcanvas.engine.tracks import mix
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.tracks.takes import Take
from vrcanvas.kernels import Array
from vrcanvas.motion import slots
from vrcanvas.motion.stance import Stance

Joins = dict[tuple[TimedStrip, TimedStrip, float], StripJoin]
SLIVER = 0.1  # seconds
_ON_THE_MARK = Stance()


class Sounding(NamedTuple):
    """A strip that is playing at some moment."""

    timed: TimedStrip
    time: float  # within its motion
    place: Stance  # of its motion, as seen from the performer's mark
    share: float  # against any other of its lane


def _side_by_side(strips: Iterable[TimedStrip]) -> list[TimedStrip]:
    """In order. One that has another wholly inside it stops for that, and then goes on."""
    ordered = sorted(strips, key=operator.attrgetter("start", "key"))
    ends = [timed.end for timed in ordered]
    if ends == sorted(ends):
        return _without_slivers(ordered)
    waiting, ordered = [(timed.start, timed.key, 0, timed) for timed in ordered], []
    while waiting:
        inner = heapq.heappop(waiting)[-1]
        if ordered and (outer := ordered[-1]).end > inner.end + SLACK:
            blend = min(inner.strip.fade_out, inner.strip.seconds / 2)
            until = inner.start + min(inner.strip.fade_in, inner.strip.seconds / 2)
            ordered[-1] = outer.piece(outer.start, until, outer.fade_in)
            rest = outer.piece(inner.end - blend, outer.end, blend)
            heapq.heappush(waiting, (rest.start, rest.key, len(ordered), rest))
        ordered.append(inner)
    return _without_slivers(ordered)


def _without_slivers(ordered: list[TimedStrip]) -> list[TimedStrip]:
    """One that the next covers almost at once is left out, since the blend into it would pop."""
    inner = itertools.pairwise(ordered[1:])
    kept = [one for one, after in inner if after.start > min(one.start + SLIVER, one.end - SLACK)]
    return ordered[:1] + kept + ordered[1:][-1:]


class MotionLane:
    """It never changes once it is made, so it can be asked for any time, in any order."""

    def __init__(
        self,
        rig: Rig,
        lane: ShotLane,
        strips: Collection[TimedStrip],
        curves: Curves = NO_CURVES,
        base: "MotionLane | None" = None,
        home: Stance = _ON_THE_MARK,
        known_joins: Joins | None = None,
    ) -> None:
        """`base` is the lane that the performer stands on, if that is another. `home` is their
        mark, at their own size. `known_joins` are those of this lane as it was before an edit.
        """
        self.rig, self.lane, self.curves, self.base, self.home = rig, lane, curves, base, home
        self.parts = (rig, lane, {*strips}, curves, base, home)  # equal if it plays alike
        self.strips = _side_by_side(strips)
        self._starts = [timed.start for timed in self.strips]
        self.end = self.strips[-1].end if self.strips else 0.0
        self.is_base = base is None and not lane.additive and bool(rig.parts_of(lane.part)[0])
        self.joins: Joins = known_joins or {}
        self._mixed: dict[Take, mix.MixedTake] = {}
        self._places: dict[int, Stance] = {}  # of the strips that have been asked for

    @cached_property
    def has_courses(self) -> bool:
        """Whether `stance` can be trusted. A lone take is not studied for it."""
        return all(timed.motion.course is not None for timed in self.strips)

    @cached_property
    def moves_things(self) -> bool:
        """Whether any of its takes has the stage's camera, a prop, or strings."""
        layouts = (timed.motion.take.layout for timed in self.strips)
        return self.lane.source != MOTION and any(
            each.camera or each.props or each.rigging for each in layouts
        )

    def _holds(self, index: int) -> bool:
        return self.is_base or self.strips[index].strip.holds

    def _follows_on(self, index: int) -> bool:
        """Whether a strip takes over from the one before, and not from the lanes beneath."""
        if not 0 < index < len(self.strips):
            return False
        return self._holds(index - 1) or self.strips[index - 1].end >= self._starts[index] - SLACK

    def join_into(self, index: int) -> StripJoin:
        before, after = self.strips[index - 1 : index + 1]
        following = self._starts[index + 1] if index + 1 < len(self.strips) else math.inf
        last = min(max(before.end, after.start + after.fade_in), after.end, following)
        if (join := self.joins.get((before, after, last))) is None:
            join = self.joins[before, after, last] = StripJoin(before, after, last)
        return join

    def _carries_on(self, index: int) -> bool:
        """Whether a strip's place follows from that of the one before."""
        strip = self.strips[index].strip
        return strip.carries_on and not strip.route and self._follows_on(index)

    def _own_place(self, timed: TimedStrip) -> Stance:
        if timed.strip.route:
            return self.home.inverse()
        if not timed.strip.carries_on:
            return _ON_THE_MARK
        start = self.base.stance(timed.start) if self.base else _ON_THE_MARK
        return start.then(timed.stance(timed.start).inverse())

    def _place(self, index: int) -> Stance:
        """Of a strip's motion, as seen from the performer's mark."""
        places, first = self._places, index
        while first not in places and self._carries_on(first):
            first -= 1
        if first not in places:
            places[first] = self._own_place(self.strips[first])
        for number in range(first + 1, index + 1):
            places[number] = places[number - 1].then(self.join_into(number).move)
        return places[index]

    def excerpt(self, first: float, last: float) -> "LaneExcerpt":
        """Only what plays between two times, so that no edit elsewhere changes it."""
        index = max(self._index_at(first) - 1, 0)
        strips = tuple(self.strips[index : max(self._index_at(last), 0) + 1])
        return LaneExcerpt(self.rig, self.lane, strips, self.home, self._place(index))

    def _index_at(self, time: float) -> int:
        return bisect.bisect_right(self._starts, time + SLACK) - 1

    def stance(self, time: float) -> Stance:
        """Where it has the performer, without the sway of their hips."""
        if not self.strips:
            return _ON_THE_MARK
        index = max(self._index_at(time), 0)
        timed = self.strips[index]
        now = self._place(index).then(timed.stance(space.clamp(time, timed.start, timed.end)))
        if not (self._follows_on(index) and time < (join := self.join_into(index)).last - SLACK):
            return now
        was = self._place(index - 1).then(join.before.stance(join.time_before(time)))
        turn, share = math.remainder(now.heading - was.heading, math.tau), join.share(time)
        x, y = (old + share * (new - old) for old, new in zip(was[:2], now[:2], strict=True))
        return Stance(x, y, was.heading + share * turn)

    def stance_before(self, key: int, time: float) -> Stance | None:
        """Where any strips that come before one have the performer as it begins."""
        index = bisect.bisect_left(self._starts, time - SLACK) - 1
        if index < 0 or self.strips[index].key == key:
            return self.base.stance(time) if self.base and self.base.strips else None
        timed = self.strips[index]
        return self._place(index).then(timed.stance(min(time, timed.end)))

    def _envelope(self, index: int, time: float) -> float:
        """Its share against the lanes beneath."""
        timed, share = self.strips[index], 1.0
        first = index - 1 if self._follows_on(index) else index  # whose fade may not be over yet
        if not (self._follows_on(first) or (first == 0 and self._holds(0))):
            opening = self.strips[first]
            share = fade(time - opening.start, opening.fade_in)
        if not (self._holds(index) or self._follows_on(index + 1)):
            share *= fade(timed.end - time, timed.strip.fade_out)
        return share

    def _sounding(self, index: int, time: float, share: float) -> Sounding:
        timed = self.strips[index]
        within, gone = timed.motion.within(timed.source_time(time))
        return Sounding(timed, within, self._place(index).then(gone), share)

    def playing(self, time: float) -> tuple[list[Sounding], float, StripJoin | None]:
        """The one or two strips that play, the weight that they have together, and their join."""
        index = max(self._index_at(time), 0)
        if not (self.strips and (weight := self._envelope(index, time))):
            return [], 0.0, None
        timed, weight = self.strips[index], weight * self.curves.weight(time, self.lane.weight)
        held = space.clamp(time, timed.start, timed.end)
        if not (self._follows_on(index) and time < (join := self.join_into(index)).last - SLACK):
            return [self._sounding(index, held, 1.0)], weight, None
        share = join.share(time)
        leaving = self._sounding(index - 1, join.time_before(time), 1 - share)
        return [leaving, self._sounding(index, held, share)], weight, join

    def _lay(self, sounding: Sounding, weight: float, pose: Array, morphs: Array) -> None:
        timed, time, place, _ = sounding
        if (take := timed.motion.take) not in self._mixed:
            # A puppet adds its change from standing at ease, and any other its own from its start.
            is_performed = timed.is_take and self.lane.source != MOTION
            zero = (
                None if not self.lane.additive else mix.AT_EASE if is_performed else mix.ITS_START
            )
            self._mixed[take] = mix.MixedTake(self.rig, take, self.lane.part, zero)
        self._mixed[take].lay(time, pose, morphs, weight, place)
        if timed.face and self.lane.part in mix.WITH_FACE:
            timed.face.lay(self.rig, time, weight, timed.strip.mirrored, pose, morphs)

    def lay(self, time: float, pose: Array, morphs: Array) -> None:
        """Over a pose as slots, in place. A voice's mouth is neither faded nor held."""
        self._lay_strips(time, pose, morphs)
        timed = self.strips[self._index_at(time)] if self.strips else None
        if timed and timed.mouth and timed.start <= time <= timed.end:
            skeleton, weight = (
                self.rig.act.clip.skeleton,
                self.curves.weight(time, self.lane.weight),
            )
            timed.mouth.lay(skeleton, timed.source_time(time), weight, pose[:, slots.TURN], morphs)

    def _lay_strips(self, time: float, pose: Array, morphs: Array) -> None:
        playing, weight, join = self.playing(time)
        if join is None:
            for sounding in playing:
                self._lay(sounding, weight, pose, morphs)
            return
        leaving, arriving, faces = pose.copy(), pose.copy(), morphs.copy()
        self._lay(playing[0], weight, leaving, morphs)
        self._lay(playing[1], weight, arriving, faces)
        morphs += playing[1].share * (faces - morphs)
        mix.blend(leaving, arriving, playing[1].share, pose)
        if self.rig.parts_of(self.lane.part)[0]:
            join.plant_feet(self.rig, time, (leaving, arriving), pose)

    def takes(self, time: float) -> Iterator[tuple[TimedStrip, float, float]]:
        """The takes that play, each with its own time and its weight."""
        if self.lane.source == MOTION:  # only a track's can move a prop or a camera
            return
        playing, weight, _ = self.playing(time)
        for timed, within, _, share in playing:
            if timed.is_take:
                yield timed, within, weight * share


class LaneExcerpt(NamedTuple):
    """Some strips of the lane that a performer stands on."""

    rig: Rig
    lane: ShotLane
    strips: tuple[TimedStrip, ...]
    home: Stance
    place: Stance  # of the first

    def played(self) -> MotionLane:
        lane = MotionLane(self.rig, self.lane, self.strips, home=self.home)
        lane._places[0] = self.place
        return lane


def fade(seconds: float, length: float) -> float:
    """From 0 to 1, so long after a fade of that length has begun."""
    return space.eased(seconds / length) if length else float(seconds > -SLACK)
