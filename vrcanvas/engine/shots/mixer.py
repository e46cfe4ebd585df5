"""Keeps every lane ready to play. An edit costs only as much as the lanes of whom it touches."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from vrcanvas.document.history import Project
from vrcanvas.engine.clip_recording import FPS
from vrcanvas.engine.outfits import LAST_OUTFITS, OUTFITS
from vrcanvas.engine.records import PERFORMERS, PROPS, RIGS, SOUNDS, TAKE_FACES, TAKES, VOICES
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.shots import records
from vrcanvas.engine.shots.aims import AimLane
from vrcanvas.engine.shots.curves import NO_CURVES, Curves
from vrcanvas.engine.shots.key_layer import KeyLane
from vrcanvas.engine.shots.lanes import (
    AIMS,
    CUT,
    KEYS,
    LOOK,
    MOTION,
    PROP,
    SLACK,
    TAKE,
    ShotLane,
    Strip,
)
from vrcanvas.engine.shots.motion_lane import MotionLane
from vrcanvas.engine.shots.performance import PlayedLane
from vrcanvas.engine.shots.records import CHANNELS, LANES, OPEN_STRIP, STRIPS
from vrcanvas.engine.shots.supply import StripSupply, needs_finishing
from vrcanvas.engine.shots.things import ThingLane
from vrcanvas.engine.shots.timed import TimedStrip
from vrcanvas.engine.shots.walk_queue import WalkQueue
from vrcanvas.engine.shots.walks import Leader, Walk
from vrcanvas.engine.tracks.track_source import TrackSource
from vrcanvas.formats.sound import Sound
from vrcanvas.motion.stance import Stance

Part = tuple[int, int]  # a shot, and an owner of lanes in it


class Mixer:
    """Sorts the project's lanes, strips and keys, and works out which of them are heard."""

    def __init__(self, scene: Scene) -> None:
        self.workspace, self.stage, self.casting, _ = scene
        self.supply = StripSupply(scene.workspace, scene.casting)
        self.sources: dict[str, TrackSource] = {}  # that tracks can be played with, by name
        self.revision = 0
        self.shot_key, self.shot = 0, records.current_shot(scene.workspace.document)
        # These are of every shot, since a cue may play any lane.
        self.lanes: dict[int, dict[int, ShotLane]] = {}  # by owner, from the lowest
        self.heard: dict[int, PlayedLane] = {}  # performers' lanes that have something to play
        self.things: dict[int, ThingLane] = {}  # the others, likewise
        self.takes: dict[int, list[int]] = {}  # by track
        self.strips: dict[int, Strip] = {}  # each as long as it is now
        self.timed: dict[int, TimedStrip] = {}  # those that have a motion
        self.editions: Counter[int] = Counter()  # how often each lane's strips have changed
        self._on_lane: defaultdict[int, dict[int, Strip]] = defaultdict(dict)
        self._curves: dict[int, Curves] = {}
        self._channel_lanes: dict[int, int] = {}
        self.holding_walks: frozenset[int] = frozenset()  # seats that are dragging strips
        self._walks = WalkQueue(self.strips, self.supply.finished.pending)
        self._finished: set[int] = set()  # those whose jobs have ended since the last sync
        self.supply.finished.on_result = self._finished.add
        self._kinds: set[str] = set()
        self._known_lanes: dict[int, ShotLane] = {}
        self._revisions = dict.fromkeys((LANES.name, STRIPS.name, CHANNELS.name), -1)
        self._seen: dict[str, object] = {}

    # Asking

    @property
    def project(self) -> Project:
        return self.workspace.project

    def of(self, owner: int | None) -> dict[int, ShotLane]:
        """Their lanes in the current shot."""
        lanes = self.lanes.get(owner or 0, {}).items()
        return {key: lane for key, lane in lanes if lane.shot == self.shot_key}

    def heard_of(self, performer: int | None) -> dict[int, PlayedLane]:
        return {key: self.heard[key] for key in self.of(performer) if key in self.heard}

    def strips_on(self, lane: int) -> dict[int, Strip]:
        """In no order."""
        return self._on_lane.get(lane, {})

    def name_of(self, key: int) -> str:
        """Of a strip of motion: its own, or else its source's."""
        strip = self.strips[key]
        lane, takes = self._known_lanes[strip.lane], self.takes.get(strip.lane, [])
        if strip.name or strip.kind != TAKE:
            maker = self.supply.maker(strip)
            return strip.name or (maker.name(strip) if maker else strip.kind.capitalize())
        is_recorded = lane.source != MOTION and strip.key in takes
        return f"Take {takes.index(strip.key) + 1}" if is_recorded else lane.name

    def curves(self, lane: int) -> Curves:
        return self._curves.get(lane, NO_CURVES)

    def base_of(self, performer: int, shot: int | None = None) -> MotionLane | None:
        """The lane that they stand on."""
        shot = self.shot_key if shot is None else shot
        keys = (key for key, lane in self.lanes.get(performer, {}).items() if lane.shot == shot)
        played = map(self.heard.get, keys)
        return next(
            (lane for lane in played if isinstance(lane, MotionLane) and lane.is_base), None
        )

    def is_silenced(self, key: int) -> bool:
        """Whether a lane is muted, or left out by another's solo."""
        lane = self.workspace.document[LANES][key]
        others = self.lanes.get(lane.owner, {}).values() if lane.is_a_performers else ()
        if any(other.solo and other.shot == lane.shot for other in others):
            return not lane.solo
        return lane.mute

    @property
    def sound(self) -> Sound | None:
        return self.workspace.document[SOUNDS].get(self.shot.sound or -1)

    @property
    def fps(self) -> float:
        """Of the ruler."""
        return self.shot.fps or FPS

    def on_frame(self, time: float) -> float:
        return round(time * self.fps) / self.fps

    def end_of(self, lanes: Iterable[int]) -> float:
        played = (self.heard.get(key) or self.things.get(key) for key in lanes)
        return max((0.0, *(lane.end for lane in played if lane)))

    def leads(self, leader: int, follower: int, shot: int) -> bool:
        """Whether one keeps beside the other, at any time and by way of anyone."""
        lanes, followed, waiting = self._known_lanes, set[int](), [follower]
        pairs = [
            (lanes[s.lane], s.leader) for s in map(self.strips.__getitem__, self._walks.beside)
        ]
        while waiting:
            who = waiting.pop()
            more = {ahead for lane, ahead in pairs if (lane.shot, lane.owner) == (shot, who)}
            waiting += more - followed
            followed |= more
        return leader in followed

    # Keeping up

    def _has_changed(self, name: str, state: object) -> bool:
        was, self._seen[name] = self._seen.get(name, self), state
        return was != state

    def _changed_keys(self, table: str, known: Iterable[int]) -> Iterable[int]:
        project, was = self.workspace.project, self._revisions[table]
        self._revisions[table] = project.revisions[table]
        changed = project.changed_since(table, was)
        return {*known, *project.document.tables[table]} if changed is None else changed

    def sync(self) -> bool:
        """Returns whether anything may have changed."""
        workspace, supply = self.workspace, self.supply
        document, revisions = workspace.document, workspace.project.revisions
        anything = (
            revisions.total(),
            workspace.jobs_ended,
            self.casting.revision,
            self.stage.marks,
            self.holding_walks,
        )
        if not self._has_changed("anything", anything):
            return False
        every = self.casting.sources.items()
        self.sources = {name: source for name, source in every if isinstance(source, TrackSource)}
        self.shot_key, self.shot = records.current_key(document), records.current_shot(document)
        stale = self._sort_lanes() | self._sort_channels()
        strips = set(self._changed_keys(STRIPS.name, self.strips))
        self._kinds |= {document[STRIPS][key].kind for key in strips if key in document[STRIPS]}
        bodies = [revisions[table.name] for table in (RIGS, TAKES, OPEN_STRIP)]
        sources = (bodies, supply.editions(self._kinds), supply.shaped.revision)
        if self._has_changed("sources", sources):
            self._sort_takes()
            strips |= document[STRIPS].keys()
        sizes = [revisions[table.name] for table in (OUTFITS, LAST_OUTFITS)]
        if self._has_changed("walks", (self.stage.marks, sizes)):
            strips |= self._walks.every
        strips |= self._finished
        self._finished.clear()
        strips |= {key for lane in stale for key in self._on_lane.get(lane, ())}
        edited = self._sort_strips(strips)
        while outgrown := self._outgrown() if edited else set():
            edited += self._sort_strips(outgrown)
        stale |= {strip.lane for strip in edited}
        self._rebuild({self._part_of(lane) for lane in stale if lane in self._known_lanes})
        self._disturb_walks(edited)
        if not self.holding_walks:
            self._walks.work(self._finish)
        supply.tidy(self._walks.every)
        self._seen["sources"] = (bodies, sources[1], supply.shaped.revision)
        self._known_lanes = {k: lane for lanes in self.lanes.values() for k, lane in lanes.items()}
        self.revision += 1
        return True

    def _part_of(self, lane: int) -> Part:
        return self._known_lanes[lane].shot, self._known_lanes[lane].owner

    def _sort_lanes(self) -> set[int]:
        """Returns those that have changed, come or gone."""
        document, revisions = self.workspace.document, self.workspace.project.revisions
        owners = (revisions[LANES.name], [*document[PERFORMERS]], [*document[PROPS]])
        if not self._has_changed("lanes", owners):
            return set()
        self.lanes, present = {}, {}
        for key, lane in sorted(document[LANES].items(), key=lambda item: item[1].order):
            table = PERFORMERS if lane.is_a_performers else PROPS if lane.source == PROP else None
            if table is None or lane.owner in document.tables[table.name]:
                self.lanes.setdefault(lane.owner, {})[key] = present[key] = lane
        was, self._known_lanes = self._known_lanes, self._known_lanes | present
        for key in was.keys() - present.keys():
            self.heard.pop(key, None)
            self.things.pop(key, None)
        return {key for key in self._known_lanes if was.get(key) is not present.get(key)}

    def _sort_takes(self) -> None:
        self.takes = {}
        for key, take in sorted(self.workspace.document[TAKES].items()):
            self.takes.setdefault(take.track, []).append(key)

    def _sort_channels(self) -> set[int]:
        """Returns the lanes whose keys have changed."""
        channels, changed = self.workspace.document[CHANNELS], defaultdict(set)
        for key in self._changed_keys(CHANNELS.name, self._channel_lanes):
            if key in self._channel_lanes:
                changed[self._channel_lanes.pop(key)].add(key)
            if key in channels:
                self._channel_lanes[key] = channels[key].lane
                changed[channels[key].lane].add(key)
        for lane, keys in changed.items():
            keys |= self.curves(lane).channels.keys()
            own = (key for key in sorted(keys) if self._channel_lanes.get(key) == lane)
            self._curves[lane] = Curves((key, channels[key]) for key in own)
        return set(changed)

    def _sort_strips(self, keys: set[int]) -> list[Strip]:
        """Returns them both as they were and as they are now."""
        stored, lanes = self.workspace.document[STRIPS], set()
        before = [self.strips[key] for key in keys if key in self.strips]
        for key in keys:
            self._walks.discard(key)
            if was := self.strips.pop(key, None):
                del self._on_lane[was.lane][key]
                lanes.add(was.lane)
            if strip := stored.get(key):
                self.strips[key] = self._on_lane[strip.lane][key] = strip
                lanes.add(strip.lane)
        for lane in lanes:  # a take that gains a neighbour must be studied for joins
            if len(on_lane := self._on_lane[lane]) <= 2:
                keys |= on_lane.keys()
        for key in sorted(keys):
            self._supply(key)
        self.editions.update(lanes)
        return before + [self.strips[key] for key in keys if key in self.strips]

    def _seconds_beside(self, strip: Strip) -> float:
        """Until the last of its leader's motions ends."""
        shot, owner = self._part_of(strip.lane)
        lanes = self.lanes.get(strip.leader, {}).items()
        theirs = (key for key, lane in lanes if lane.shot == shot and lane.holds_motion)
        end = max((other.end for key in theirs for other in self._on_lane[key].values()), default=0)
        is_led = end > strip.start + SLACK and not self.leads(owner, strip.leader, shot)
        return end - strip.start if is_led else strip.seconds

    def _outgrown(self) -> set[int]:
        """The walks whose leaders now end at another time."""
        beside = ((key, self.strips[key]) for key in self._walks.beside)
        return {
            key
            for key, strip in beside
            if strip.to_end and abs(self._seconds_beside(strip) - strip.seconds) > SLACK
        }

    def _supply(self, key: int) -> None:
        document = self.workspace.document
        strip, was = document[STRIPS].get(key), self.timed.pop(key, None)
        lane = self._known_lanes.get(strip.lane) if strip else None
        self._walks.discard(key)
        if not (strip and lane and strip.lane in self.lanes.get(lane.owner, ())):
            self.supply.drop(key)
            return
        motion, seconds = None, None
        if lane.holds_motion:
            is_alone = len(self._on_lane[strip.lane]) == 1 and not strip.carries_on
            motion = self.supply.motion(key, strip, document[RIGS][lane.owner], is_alone)
            seconds = motion.seconds if motion and not (strip.repeats or strip.route) else None
            if needs_finishing(strip):
                self._walks.add(key, strip)
        elif strip.kind == TAKE and strip.key in document[TAKES]:
            seconds = document[TAKES][strip.key].span[1]
        if strip.to_end and strip.leader:
            strip = strip._replace(seconds=self._seconds_beside(strip))
        elif strip.to_end and strip.speed and seconds is not None:
            strip = strip._replace(seconds=max(seconds - strip.slip, 0.0) / strip.speed)
        self.strips[key] = self._on_lane[strip.lane][key] = strip
        if motion:
            is_same = was and was.motion is motion and was.strip == strip
            self.timed[key] = was if was and is_same else TimedStrip(key, strip, motion)
            if strip.kind == TAKE and not strip.route:
                voice = document[VOICES].get(strip.key)
                self.timed[key].mouth = voice.mouth if voice and strip.speaks else None
                self.timed[key].face = document[TAKE_FACES].get(strip.key)

    def _rebuild(self, parts: set[Part]) -> None:
        for shot, owner in parts:
            base = None
            for key, lane in self.lanes.get(owner, {}).items():
                if lane.shot == shot and not lane.is_a_performers:
                    self._build_thing(key, lane)
                elif lane.shot == shot and (played := self._built(key, lane, base)):
                    self.heard[key] = played
                    base = played if isinstance(played, MotionLane) and played.is_base else base
                elif lane.shot == shot:
                    self.heard.pop(key, None)

    def _disturb_walks(self, edited: list[Strip]) -> None:
        """Those that may now begin elsewhere, or keep beside another course."""
        spans: dict[Part, tuple[float, float]] = {}
        for strip in (strip for strip in edited if strip.lane in self._known_lanes):
            first, last = spans.get(part := self._part_of(strip.lane), (strip.start, strip.start))
            spans[part] = (min(first, strip.start), max(last, strip.start))
        for (shot, owner), span in spans.items():
            lanes = (key for key, lane in self.lanes.get(owner, {}).items() if lane.shot == shot)
            self._walks.disturb(lanes, *span, self.timed)
        for key in self._walks.beside if spans else ():
            strip = self.strips[key]
            if (self._known_lanes[strip.lane].shot, strip.leader) in spans:
                self._walks.disturb_one(key)

    def _finish(self, key: int) -> None:
        strip = self.strips[key]
        self.supply.finish(key, strip, self._walk(key, strip, *self._part_of(strip.lane)))

    def _audible(self, lane: int) -> list[tuple[int, Strip]]:
        return [item for item in self.strips_on(lane).items() if not item[1].mute]

    def _build_thing(self, key: int, lane: ShotLane) -> None:
        takes, strips = self.workspace.document[TAKES], self._audible(key)
        performed = [(s, takes[s.key]) for _, s in strips if s.kind == TAKE and s.key in takes]
        looks = AimLane(lane, [item for item in strips if item[1].kind == LOOK], self.curves(key))
        self.things[key] = ThingLane(lane, self.curves(key), performed, looks)

    def cuts(self) -> tuple[tuple[float, int], ...]:
        """Of the current shot: each time and camera, in order."""
        lanes = (key for key, lane in self.of(0).items() if not lane.mute)
        strips = (strip for lane in lanes for _, strip in self._audible(lane))
        return tuple(
            sorted((s.start, s.key) for s in strips if s.kind == CUT and s.key in self.things)
        )

    def scale_of(self, performer: int) -> float:
        rig = self.workspace.document[RIGS].get(performer)
        return self.stage.outfitter.scale_in(performer, rig.act) if rig else 1.0

    def _mark(self, performer: int) -> Stance:
        return self.stage.marks.get(performer) or self.workspace.document[PERFORMERS][performer]

    def home(self, performer: int) -> Stance:
        """Their mark, on a stage that is shrunk to their own size."""
        (x, y, heading), scale = self._mark(performer), self.scale_of(performer)
        return Stance(x / scale, y / scale, heading)

    def _built(self, key: int, lane: ShotLane, base: MotionLane | None) -> PlayedLane | None:
        rig = self.workspace.document[RIGS][lane.owner]
        curves = self.curves(key)
        was = self.heard.get(key)
        if self.is_silenced(key):
            return None
        if lane.source == KEYS:
            is_same = isinstance(was, KeyLane) and (was.rig, was.lane, was.curves) == (
                rig,
                lane,
                curves,
            )
            return was if is_same else KeyLane(rig, lane, curves)
        if lane.source == AIMS:
            return AimLane(lane, strips, curves) if (strips := self._audible(key)) else None
        timed = [self.timed[number] for number, _ in self._audible(key) if number in self.timed]
        home = self.home(lane.owner)
        # A walk beside this lane is made again whenever the lane is another.
        if isinstance(was, MotionLane) and was.parts == (rig, lane, {*timed}, curves, base, home):
            return was
        joins = was.joins if isinstance(was, MotionLane) and len(was.joins) < 4 * len(timed) else {}
        return MotionLane(rig, lane, timed, curves, base, home, joins) if timed else None

    def start_of(self, key: int, as_a_path: bool = False) -> Stance | None:
        """Where a strip's route begins, if it carries on from another. It is as `home` is.

        `as_a_path`, it is where one would begin that was drawn now.
        """
        strip = self.strips[key]
        shot, owner = self._part_of(strip.lane)
        if not as_a_path and (not strip.carries_on or (strip.slip and not strip.leader)):
            return None
        lane, base = self.heard.get(strip.lane), self.base_of(owner, shot)
        if isinstance(lane, MotionLane):
            stance = lane.stance_before(key, strip.start)
        else:
            is_over = base and base.lane.order < self._known_lanes[strip.lane].order
            stance = base.stance(strip.start) if base and is_over else None
        # To a tenth of a millimetre, or each walk that is made again would disturb the next.
        return stance and Stance(*(round(part, 4) for part in self.home(owner).then(stance)))

    def _walk(self, key: int, strip: Strip, shot: int, owner: int) -> Walk | None:
        if (route := strip.route) is None:
            return None
        leader = None
        if route.leader:
            route = route._replace(seconds=max(strip.seconds, 1 / FPS))
            is_there = route.leader in self.workspace.document[PERFORMERS]
            ahead = route.leader if is_there else owner
            is_circular = ahead == owner or self.leads(owner, ahead, shot)
            lane = None if is_circular else self.base_of(ahead, shot)
            excerpt = lane.excerpt(strip.start, strip.end) if lane else None
            leader = Leader(excerpt, self._mark(ahead), self.scale_of(ahead), strip.start)
        return Walk(route, self.scale_of(owner), self.start_of(key), leader)
