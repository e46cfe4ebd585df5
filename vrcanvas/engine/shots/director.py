"""Puts the lanes that play together into a plan, and shows its moments on the stage."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from vrcanvas.controls.space import Placement, Vector
from vrcanvas.engine.life.manner import PerformerManner
from vrcanvas.engine.props import handovers
from vrcanvas.engine.records import RIGS
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.shots import limbs
from vrcanvas.engine.shots.aims import AimLane
from vrcanvas.engine.shots.lanes import CAMERA, HOLD, LIGHT, LIMBS, PROP
from vrcanvas.engine.shots.mixer import Mixer
from vrcanvas.engine.shots.motion_lane import MotionLane
from vrcanvas.engine.shots.performance import Performance, PlayedLane
from vrcanvas.engine.shots.plan import Instant, ShotPlan
from vrcanvas.engine.shots.things import ThingLane
from vrcanvas.engine.source import Beneath

Playing = Mapping[int, Sequence[int]]  # each performer's lanes, from the lowest


class Director:
    """Keeps the plan of the current shot, and what it last made of its props, cameras and light."""

    def __init__(self, scene: Scene, mixer: Mixer) -> None:
        self._workspace, self._stage, self._mixer = scene.workspace, scene.stage, mixer
        self.plan = ShotPlan()
        self.instant = Instant(self.plan, 0.0)
        self.carried: dict[int, Placement] = {}  # props that have left their marks
        self.cameras: dict[int, tuple[Placement, float]] = {}  # with their focal lengths
        self.live_camera: int | None = None
        self.performed_camera: Placement | None = None  # the stage's own, by a puppet's track
        self.light: dict[str, float] = {}  # keyed parameters, by address
        self.manners: Mapping[int, PerformerManner] = {}  # in this frame
        self._lights: list[ThingLane] = []
        self._tracks: frozenset[int] = frozenset()  # that play
        self._fetchers: dict[int, int] = {}  # in a show: the track that first moves each prop
        self._planned_from: object = None

    def things(self, kind: str) -> dict[int, int]:
        """The current shot's lanes of one kind, with their owners. A show has none."""
        mixer = self._mixer
        return {
            key: thing.lane.owner
            for key, thing in sorted(mixer.things.items())
            if (thing.lane.shot, thing.lane.source) == (mixer.shot_key, kind)
            and not self._stage.in_show
        }

    def performance(self, performer: int, lanes: Sequence[PlayedLane]) -> Performance:
        stage, rig = self._stage, self._workspace.document[RIGS][performer]
        return Performance(
            rig,
            tuple(lane for lane in lanes if not isinstance(lane, AimLane)),
            tuple(lane for lane in lanes if isinstance(lane, AimLane)),
            stage.marks[performer],
            stage.outfitter.scale_in(performer, rig.act),
            stage.ground_of(performer),
        )

    def prepare(self, playing: Playing) -> None:
        """Make the plan again, if anything has changed. Armed tracks are left out of it."""
        mixer, stage = self._mixer, self._stage
        placed = (stage.marks, stage.props, stage.ground, stage.outfitter.scales, stage.in_show)
        if (state := (mixer.revision, playing, placed)) == self._planned_from:
            return
        self._planned_from, heard, things = state, mixer.heard, mixer.things
        self._tracks = frozenset(key for keys in playing.values() for key in keys)
        if stage.in_show:
            lanes = (lane for lane in heard.values() if isinstance(lane, MotionLane))
            self._fetchers = handovers.first_tracks(
                timed for lane in lanes if lane.moves_things for timed in lane.strips
            )
        plan = ShotPlan(
            {
                performer: self.performance(performer, [heard[key] for key in keys if key in heard])
                for performer, keys in playing.items()
                if performer in stage.marks
            },
            stage.props,
            {
                prop: things[key]
                for key, prop in self.things(PROP).items()
                if not things[key].lane.mute
            },
            {key: things[key] for key in self.things(CAMERA)},
            () if stage.in_show else mixer.cuts(),
            stage.keeper.rests,
        )
        if plan.parts != self.plan.parts:  # springs are simulated again for each new plan
            self.plan = plan
        self._lights = [things[key] for key in self.things(LIGHT) if not things[key].lane.mute]

    def moving_props(self, playing: Playing) -> frozenset[int]:
        mixer, lanes = self._mixer, (key for keys in playing.values() for key in keys)
        aims = (lane for lane in map(mixer.heard.get, lanes) if isinstance(lane, AimLane))
        held = {strip.key for lane in aims for _, strip in lane.strips if strip.kind == HOLD}
        off_marks = ((mixer.things[key], prop) for key, prop in self.things(PROP).items())
        keyed = {prop for lane, prop in off_marks if lane.end or lane.curves.columns}
        return frozenset(held | keyed)

    def show(
        self,
        time: float,
        beneath: Beneath,
        live: Mapping[int, Performance],
        in_hand: Mapping[int, Placement],
        armed: frozenset[int],
        is_recording: bool,
    ) -> Instant:
        """`live` take the place of those in the plan. `in_hand` are armed cameras and props."""
        plan = self.plan
        if live:
            plan = replace(plan, performances={**plan.performances, **live}, live=armed, spots={})
        instant = Instant(plan, time, lambda *part: self._bystander(beneath, *part), self.manners)
        instant.keep_from(self.instant)
        self.instant = instant
        if self._stage.keeper.small:
            self._share_props(instant, in_hand, None if is_recording else armed)
        for performer in plan.performances:
            instant.posed(performer)
        self.carried = instant.carried()
        self.cameras = {key: instant.camera(key) for key in plan.cameras}
        self.live_camera, self.performed_camera = plan.live_camera(time), instant.performed_camera()
        for key, place in in_hand.items():
            if key in self.cameras:
                self.cameras[key], self.live_camera = (place, self.cameras[key][1]), key
            elif key in plan.props:
                self.carried[key] = place
        values = (item for lane in self._lights for item in lane.curves.values(time).items())
        self.light = {trait.name: value for trait, value in values}
        return instant

    def _share_props(
        self, instant: Instant, in_hand: Mapping[int, Placement], armed: frozenset[int] | None
    ) -> None:
        """Between the shot and the keeper. In a show, a take that ends leaves its props behind."""
        keeper, before = self._stage.keeper, self._stage.keeper.in_takes
        spoken_for = instant.plan.held_by_strips(instant.time) | in_hand.keys()
        keeper.give_way(instant.in_takes(), spoken_for, armed)
        if before and self._stage.in_show:
            keeper.inherit(before, self._tracks - instant.plan.live, self._fetchers)
        instant.kept = {key: keeper.place_of(key) for key in keeper.kept}
        instant.yielded = keeper.yielded

    def _bystander(self, beneath: Beneath, performer: int, part: str) -> Vector | None:
        stage = self._stage
        if performer not in stage.performers:
            return None
        pose = beneath(performer).pose()
        point = 0
        if anatomy := pose.skeleton.anatomy:
            ends = (limb.end for limb in anatomy.arms + anatomy.legs)
            points = {limbs.HEAD: anatomy.head, limbs.CHEST: anatomy.trunk[-1]}
            point = (points | dict(zip(LIMBS, ends, strict=True))).get(part) or anatomy.pelvis
        x, y, z = pose.carried(stage.marks[performer]).points()[0, point].tolist()
        return stage.enlargement(performer).outward((x, y, z))
