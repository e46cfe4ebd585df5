"""A whole shot as plain values, and what everything in it is doing at one moment."""

import bisect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.engine import scenery, sockets
from vrcanvas.engine.act import Act, prepare
from vrcanvas.engine.clip_recording import FPS
from vrcanvas.engine.life.eyes import eyes_of
from vrcanvas.engine.life.manner import PerformerManner, Reacting
from vrcanvas.engine.props import fists, handovers
from vrcanvas.engine.props.hands import TRAVEL, Touch
from vrcanvas.engine.scenery import Prop
from vrcanvas.engine.shots import aims, limbs, things
from vrcanvas.engine.shots.lanes import HOLD, LOOK, PLANT, REACH, REACTION, SLACK, AimPoint, Strip
from vrcanvas.engine.shots.motion_lane import MotionLane, fade
from vrcanvas.engine.shots.performance import Performance, Posed
from vrcanvas.engine.shots.things import FOCAL, USUAL_FOCAL, ThingLane
from vrcanvas.engine.shots.timed import TimedStrip
from vrcanvas.engine.tracks import mix
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.tracks.takes import NEVER, NOBODY
from vrcanvas.jobs import counted

# Where a part of a performer is who plays no lanes, on the stage; None if there is no such one.
Bystanders = Callable[[int, str], Vector | None]
Hand = tuple[int, str]  # a performer, and one of their limbs

ROUNDING = 1e-6  # seconds by which a row's stored time may be after the moment that it was played
SHORT = 0.4  # of a limb's length, by which it may miss what it reaches for
# Metres from where a take has a prop, beyond which it travels there: as it is taken, and as it is
# let go or knocked, when it may have flown for a frame or been lifted out of a table.
ASTRAY, ASTRAY_LOOSE = 0.03, 0.25


def _nobody(_: int, __: str) -> None:
    return None


@dataclass(frozen=True, eq=False)
class ShotPlan:
    """It is replaced at each edit, and never changed, so it can be sent to a job."""

    performances: Mapping[int, Performance] = field(default_factory=dict)
    props: Mapping[int, Prop] = field(default_factory=dict)  # all that stand on the stage
    prop_lanes: Mapping[int, ThingLane] = field(default_factory=dict)  # by prop
    cameras: Mapping[int, ThingLane] = field(default_factory=dict)
    cuts: tuple[tuple[float, int], ...] = ()  # each time and camera, in order
    rests: Mapping[int, Placement] = field(default_factory=dict)  # of props that are on something
    live: frozenset[int] = frozenset()  # armed tracks, whose props the stage's keeper has
    # Where a hand or a foot was planted, or a prop taken or let go; by strip and time.
    spots: dict[tuple[int, float], Placement] = field(default_factory=dict)

    @property
    def parts(self) -> tuple[object, ...]:
        """Equal for plans that play alike."""
        return self.performances, self.props, self.prop_lanes, self.cameras, self.cuts

    @cached_property
    def holds(self) -> dict[int, list[tuple[int, Strip, int]]]:
        """By prop, from the earliest: each strip's key, the strip, and who holds it."""
        found: dict[int, list[tuple[int, Strip, int]]] = {}
        for performer, performance in self.performances.items():
            for key, strip in (item for lane in performance.aims for item in lane.strips):
                has_hand = strip.limb in limbs.by_name(performance.rig)
                if strip.kind == HOLD and strip.key in self.props and has_hand:
                    found.setdefault(strip.key, []).append((key, strip, performer))
        return {
            prop: sorted(holds, key=lambda hold: hold[1].start) for prop, holds in found.items()
        }

    def held_by_strips(self, time: float) -> set[int]:
        """The props in which no take has a say any longer."""
        return {prop for prop, holds in self.holds.items() if holds[0][1].start - SLACK <= time}

    def moved_props(self) -> set[int]:
        """Those that it moves at any time."""
        lanes = (lane for performance in self.performances.values() for lane in performance.lanes)
        takes = (
            timed.motion.take
            for lane in lanes
            if isinstance(lane, MotionLane) and lane.moves_things
            for timed in lane.strips
        )
        lasts = (last for take in takes for last in take.props(math.inf).items())
        touched = {prop for prop, carried in lasts if carried.since > NEVER / 2}
        return touched | {*self.prop_lanes, *self.holds}

    def live_camera(self, time: float) -> int | None:
        """Before the first cut it is the first camera."""
        index = bisect.bisect_right(self.cuts, time + SLACK, key=lambda cut: cut[0])
        return self.cuts[index - 1][1] if index else next(iter(self.cameras), None)


def _socket(rig: Rig, limb: str) -> sockets.Socket:
    """In which a limb holds a prop."""
    if limb in sockets.PARTS:
        return fists.socket_of(rig.act, limb)
    end = min(limbs.by_name(rig)[limb].end, len(rig.doll.pose) - 1)
    return fists.socket_of(rig.act, "", rig.act.clip.skeleton.names[end])


class Instant:
    """Works out one moment of a plan, each part when it is first asked for."""

    def __init__(
        self,
        plan: ShotPlan,
        time: float,
        bystanders: Bystanders = _nobody,
        manners: Mapping[int, PerformerManner] | None = None,
    ) -> None:
        self.plan, self.time, self._bystanders = plan, time, bystanders
        self._manners = manners or {}
        self._moved: dict[int, Posed] = {}
        self._aimed: dict[int, Posed] = {}
        self.reaches: list[tuple[int, str, Vector]] = []  # who, with which limb, and to where
        self.kept: Mapping[int, Placement] = {}  # props that live hands have the say in
        self.yielded: Mapping[int, Placement] = {}  # where those were that takes have just taken
        self._performed: dict[int, Touch] | None = None
        self._sources: dict[int, tuple[TimedStrip, float]] = {}  # of those, with each take's time

    def keep_from(self, earlier: "Instant") -> None:
        """Whatever another has worked out that is still right, as it is while a shot is paused."""
        if earlier.time != self.time:
            return
        was, now = earlier.plan.performances, self.plan.performances
        self._moved = {
            key: pose for key, pose in earlier._moved.items() if was[key] == now.get(key)
        }

    def _at(self, time: float) -> "Instant":
        other = Instant(self.plan, time, self._bystanders, self._manners)
        other.kept = self.kept
        return other

    def moved(self, performer: int) -> Posed:
        """By their strips and keys alone."""
        if performer not in self._moved:
            self._moved[performer] = self.plan.performances[performer].beneath(self.time)
        return self._moved[performer]

    def posed(self, performer: int) -> Posed:
        """With their manner and their aims.

        Two who aim at each other see what has been worked out so far.
        """
        if performer in self._aimed:
            return self._aimed[performer]
        performance, moved = self.plan.performances[performer], self.moved(performer)
        in_force = [each for lane in performance.aims for each in lane.in_force(self.time)]
        if not (in_force or performer in self._manners):
            return moved
        pose, morphs = self._aimed[performer] = (moved[0].copy(), moved[1].copy())
        rig, manner = performance.rig, self._manners.get(performer, PerformerManner())
        for _, strip, weight in in_force:
            if strip.kind == REACTION:
                since = strip.slip + self.time - strip.start
                manner.react(rig, pose, morphs, Reacting(strip.key, weight, since))
        manner.move_body(rig, self.time, pose, morphs)
        aimed = (each for each in in_force if each[1].kind in _ORDER)
        for key, strip, weight in sorted(aimed, key=lambda each: _ORDER[each[1].kind]):
            self._aim(performer, key, strip, weight)
        free = math.prod(1 - weight for _, strip, weight in in_force if strip.kind == LOOK)
        manner.move_eyes(rig, self.time, pose, morphs, performance.to_stage, free)
        return self._aimed[performer]

    def _aim(self, performer: int, key: int, strip: Strip, weight: float) -> None:
        performance, (pose, morphs) = self.plan.performances[performer], self._aimed[performer]
        rig, limb = performance.rig, limbs.by_name(performance.rig).get(strip.limb)
        if strip.kind == PLANT and limb:
            if (key, strip.start) not in self.plan.spots:
                then = self._at(strip.start).moved(performer)[0]
                self.plan.spots[key, strip.start] = limbs.ends(rig, then, [limb])[0]
            aims.plant(rig, pose, limb, self.plan.spots[key, strip.start], weight)
        elif strip.target and (point := self._goal(performer, strip, strip.target)):
            if strip.kind == LOOK:
                aims.look(rig, pose, performance.to_stage.inward(point), weight)
                eyes_of(rig).look(pose, morphs, performance.to_stage.inward(point), weight)
            elif limb:
                aims.reach(rig, pose, limb, performance.to_stage.inward(point), weight)
                if weight == 1:
                    self.reaches.append((performer, strip.limb, point))

    def _goal(self, performer: int, strip: Strip, target: AimPoint) -> Vector | None:
        """Two hands that reach for each other meet between their owners, as for a handshake."""
        other, hand = self.plan.performances.get(target.key), (performer, strip.limb)
        theirs = (each for lane in other.aims for _, each in lane.strips) if other else ()
        is_mutual = strip.kind == REACH and any(
            (each.kind, each.limb, each.target and each.target[:2]) == (REACH, target.part, hand)
            and each.start < strip.end
            and strip.start < each.end
            for each in theirs
        )
        if not is_mutual:
            return self.point(target, hand)
        x, y, z = np.mean([self._elbow(*hand), self._elbow(target.key, target.part)], 0).tolist()
        return space.add((x, y, z), target.place)

    def _elbow(self, performer: int, name: str) -> Vector:
        """On the stage, before any aim. It is their hips if they lack that limb."""
        performance = self.plan.performances[performer]
        rig, limb = performance.rig, limbs.by_name(performance.rig).get(name)
        world = limbs.world_of(rig, self.moved(performer)[0])
        point = limb.middle if limb else limbs.joints_by_name(rig).get(limbs.HIPS, 0)
        return performance.to_stage.outward(limbs.point_in(rig, world, point).position)

    def out_of_reach(self) -> list[tuple[Vector, Vector]]:
        """Each hand or foot that falls well short of what it reaches for, and that point."""
        missed = []
        for performer, name, point in self.reaches:
            performance = self.plan.performances[performer]
            rig, limb = performance.rig, limbs.by_name(performance.rig)[name]
            world = limbs.world_of(rig, self.posed(performer)[0])
            top, end = (limbs.point_in(rig, world, at).position for at in (limb.upper, limb.end))
            if math.dist(end, performance.to_stage.inward(point)) > SHORT * math.dist(top, end):
                missed.append((performance.to_stage.outward(end), point))
        return missed

    def point(self, target: AimPoint, hand: Hand | None = None) -> Vector | None:
        """On the stage; None if what it names has gone. A `hand` does not chase what it holds."""
        plan, key = self.plan, target.key
        place: Vector | None = (0.0, 0.0, 0.0)
        if key in plan.performances:
            place = self._part(key, target.part)
        elif key in plan.props:
            place = self.prop(key, hand).outward(
                (0.0, 0.0, scenery.height(plan.props[key].act) / 2)
            )
        elif key in plan.cameras:
            place = plan.cameras[key].placement(self.time, Placement()).position
        elif key:
            place = self._bystanders(key, target.part)
        return place and space.add(place, target.place)

    def _part(self, performer: int, part: str) -> Vector:
        performance = self.plan.performances[performer]
        rig, pose = performance.rig, self.moved(performer)[0]
        limb, joints = limbs.by_name(rig).get(part), limbs.joints_by_name(rig)
        point = limb.end if limb else joints.get(part, joints.get(limbs.HIPS, 0))
        place = limbs.point_in(rig, limbs.world_of(rig, pose), point).position
        return performance.to_stage.outward(
            place if part else performance.steadied(self.time, place)
        )

    def _joint(self, performer: int, joint: int) -> Placement:
        """On the stage, with the performer's scale."""
        performance = self.plan.performances[performer]
        world = limbs.world_of(performance.rig, self.posed(performer)[0])
        return performance.to_stage.carrying(space.of_slot(world[joint].tolist()))

    def in_takes(self) -> dict[int, Touch]:
        """Props that takes have moved. The last take to touch one has the say."""
        if self._performed is None:
            self._performed = found = dict[int, Touch]()
            for performer, performance in self.plan.performances.items():
                for timed, time, _ in performance.takes(self.time):
                    take = timed.motion.take
                    if not take.layout.props or take.track in self.plan.live:
                        continue
                    for prop, (place, joint, began) in take.props(time + ROUNDING).items():
                        since = timed.shot_time(began)
                        if began > NEVER / 2 and (prop not in found or since > found[prop].since):
                            found[prop] = Touch(place, performer, joint, since, take.track)
                            self._sources[prop] = (timed, time + ROUNDING)
        return self._performed

    def _unheld(self, key: int) -> Placement:
        """Where its mark, its keys and takes have a prop."""
        place = self.plan.rests.get(key) or space.standing(*self.plan.props[key].mark)
        if lane := self.plan.prop_lanes.get(key):
            place = lane.placement(self.time, place)
        if key in self.kept:
            return self.kept[key]._replace(scale=place.scale)
        if touch := self.in_takes().get(key):
            taken = self._on_stage(touch.performer, touch.joint, touch.place)
            place = self._on_its_way(key, touch.performer, taken)._replace(scale=place.scale)
        return place

    def _on_stage(self, performer: int, joint: int, place: Placement) -> Placement:
        """From a take's place for a prop, which is in the frame of any joint that holds it."""
        if joint == NOBODY:
            return place
        return self._joint(performer, joint)._replace(scale=1.0).carrying(place)

    def _on_its_way(self, key: int, performer: int, taken: Placement) -> Placement:
        """To where a take has it, if an edit or a cue has left it elsewhere than that found it."""
        timed, time = self._sources[key]
        handover = handovers.latest(timed, key, time, TRAVEL)
        if handover is None or not 0 < self.time - handover.before < TRAVEL:
            return taken
        then, (place, joint, _) = self._at(handover.before - 2 * ROUNDING), handover.first
        was = self.yielded.get(key) or then._unheld(key)
        gap = math.dist(was.position, then._on_stage(performer, joint, place).position)
        if gap < (ASTRAY_LOOSE if joint == NOBODY else ASTRAY):
            return taken
        return things.mixed(was, taken, fade(self.time - handover.before, TRAVEL))

    def _in_hand(self, key: int, strip: Strip, performer: int, size: float) -> Placement:
        rig, spots = self.plan.performances[performer].rig, self.plan.spots
        joint, fist, part = _socket(rig, strip.limb)
        if strip.grips:
            base = fists.base_in_socket(self.plan.props[strip.key].act, part)
            return self._joint(performer, joint).carrying(fist)._replace(scale=size).carrying(base)
        if (key, strip.start) not in spots:
            then = self._at(strip.start - 2 * SLACK)
            spots[key, strip.start] = then._joint(performer, joint).relative(then.prop(strip.key))
        return self._joint(performer, joint).carrying(spots[key, strip.start])._replace(scale=size)

    def prop(self, key: int, ignoring: Hand | None = None) -> Placement:
        """Of the middle of its base. One that is let go stays there, unless it is keyed later."""
        plan, time, place = self.plan, self.time, self._unheld(key)
        lane, in_force = plan.prop_lanes.get(key), []
        for number, strip, performer in reversed(plan.holds.get(key, ())):
            is_over = time > strip.end + SLACK and not strip.holds
            if time < strip.start - SLACK or (not is_over and (performer, strip.limb) == ignoring):
                continue
            share = fade((strip.end if is_over else time) - strip.start, strip.fade_in)
            if is_over and lane and lane.moves_after(strip.end + SLACK):
                share *= 1 - fade(time - strip.end, strip.fade_out)
                if not share:
                    break
            in_force.append((number, strip, performer, share, is_over))
            if share == 1:
                break
        for number, strip, performer, share, is_over in reversed(in_force):
            if not is_over:
                held = self._in_hand(number, strip, performer, place.scale)
            elif (number, strip.end) in plan.spots:
                held = plan.spots[number, strip.end]
            else:
                held = self._at(strip.end)._in_hand(number, strip, performer, place.scale)
                plan.spots[number, strip.end] = held
            place = things.mixed(place, held._replace(scale=place.scale), share)
        return place

    def carried(self) -> dict[int, Placement]:
        """The props that may not be on the floor at their marks."""
        plan = self.plan
        moving = {*plan.prop_lanes, *plan.holds, *self.in_takes()} if plan.props else ()
        moved = {key: self.prop(key) for key in sorted(moving) if key in plan.props}
        return {**plan.rests, **self.kept, **moved}

    def camera(self, key: int) -> tuple[Placement, float]:
        """And its focal length."""
        lane = self.plan.cameras[key]
        place, values = lane.placement(self.time, Placement()), lane.curves.values(self.time)
        for _, strip, weight in lane.aims.in_force(self.time):
            if strip.target and (point := self.point(strip.target)):
                aimed = space.looking(space.subtract(point, place.position))
                rolled = space.multiply(aimed, things.turn_of(0, 0, values.get(things.ROLL, 0.0)))
                place = things.mixed(place, place._replace(rotation=rolled), weight)
        return place._replace(scale=1.0), values.get(FOCAL, USUAL_FOCAL)

    def performed_camera(self) -> Placement | None:
        """The stage's own camera, as a puppet's Camera track has it."""
        camera = None
        for performance in self.plan.performances.values():
            for timed, time, weight in performance.takes(self.time):
                if timed.motion.take.layout.camera:
                    taken = timed.motion.take.camera(time)
                    camera = space.towards(camera or taken, taken, weight, weight)
        return camera


# A look comes last, so that it can follow what a hand has been brought to.
_ORDER = {REACH: 0, PLANT: 1, HOLD: 2, LOOK: 3}


def replayed(performance: Performance) -> Act:
    """As `flattened`, for one who aims at nothing."""
    return flattened(ShotPlan({0: performance}), 0, None, True)


def flattened(
    plan: ShotPlan,
    performer: int,
    span: tuple[float, float] | None,
    on_scenery: bool,
    manner: PerformerManner | None = None,
) -> Act:
    """One performer's lanes as one clip, over a span or else to their end. It is slow.

    One that was performed `on_scenery` is shown where it was, and not centred on a mark.
    """
    performance = plan.performances[performer]
    first, last = span or (0.0, performance.end)
    times = first + np.arange(int((last - first) * FPS + 1e-3) + 1) / FPS
    manners = {performer: manner.recorded()} if manner else None
    moments = (
        Instant(plan, time, manners=manners).posed(performer) for time in counted(times.tolist())
    )
    poses, morphs = zip(*moments, strict=True)
    clip = mix.as_act(performance.rig, np.array(poses), np.array(morphs)).clip
    return prepare(replace(clip, fps=FPS, placed=on_scenery), floor=0.0)
