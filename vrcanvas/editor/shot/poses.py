"""The chosen performer's pose at the playhead, and the edits that key it."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from vrcanvas.controls.parameters import WHOLE_POSE
from vrcanvas.editor.shot.bench import Bench
from vrcanvas.engine.act import Act, prepare
from vrcanvas.engine.shots import key_layer
from vrcanvas.engine.shots.curves import WEIGHT, Trait
from vrcanvas.engine.shots.key_layer import BODY, MOVE, KeyLane
from vrcanvas.engine.shots.lanes import KEYS
from vrcanvas.engine.shots.operations import keys, lanes
from vrcanvas.engine.shots.performance import Performance
from vrcanvas.engine.shots.pose_keys import Poser
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.jobs import Lane
from vrcanvas.motion import mirror, slots
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.conform import conform, require_fit
from vrcanvas.motion.stance import Stance


def _on_rig(pose: Clip, rig: Rig, is_mirrored: bool) -> Clip:
    """Standing at the origin."""
    require_fit(rig.act.clip, pose)
    pose = conform(pose.standing_at(Stance()), rig.act.clip).standing_at(Stance())
    return mirror.mirrored(pose) if is_mirrored else pose


def _kept(pose: Clip, name: str) -> Act:
    return prepare(replace(pose.standing_at(Stance()), name=name), floor=0.0)


class PoseEdits:
    """Keys go on the chosen lane of keys, or else on the performer's highest."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self.copied: Clip | None = None

    @property
    def performance(self) -> Performance | None:
        """None unless they are playing their lanes."""
        bench, performer = self._bench, self._bench.seat.performer
        return bench.director.instant.plan.performances.get(performer or 0)

    @property
    def lane(self) -> int | None:
        bench, record = self._bench, self._bench.lane_record
        if record and record.source == KEYS:
            return bench.lane
        return lanes.find_lane(bench.mixer, bench.seat.performer or 0, KEYS)

    def values(self) -> dict[Trait, float]:
        values = self._bench.mixer.curves(self.lane or 0).values(self._bench.now)
        values.pop(WEIGHT, None)
        return values

    def poser(self) -> Poser:
        """It takes the playhead to a frame, and stops it there."""
        bench, performance = self._bench, self.performance
        assert performance
        bench.stop_at(bench.now)
        played = bench.mixer.heard.get(self.lane or 0)
        count = (
            performance.lanes.index(played)
            if isinstance(played, KeyLane) and played in performance.lanes
            else None
        )
        replaces = isinstance(played, KeyLane) and not played.lane.additive
        return Poser(
            performance.rig, performance.beneath(bench.now, count)[0], self.values(), replaces
        )

    def key(
        self, values: Mapping[Trait, float], group: object = None, whole: bool | None = None
    ) -> None:
        """At the playhead."""
        bench, group, performer = self._bench, group or object(), self._bench.seat.performer
        is_whole, time = bench.workspace.value(WHOLE_POSE) if whole is None else whole, bench.now
        bench.stop_at(time)

        def put(lane: int) -> None:
            bench.seat.track = lane
            lanes.play_lanes(bench.mixer, performer or 0, group)
            keys.set_values(
                bench.mixer, lane, values, time, whole=is_whole, ease=bench.ease, group=group
            )

        if self.lane is not None:
            put(self.lane)
        elif performer is not None:
            lanes.with_lane(bench.mixer, performer, KEYS, put, group)

    def _or_something(self, values: Mapping[Trait, float]) -> Mapping[Trait, float]:
        """A lane that has no channels yet needs one, for a key to be on."""
        return values or dict.fromkeys(key_layer.traits(BODY, MOVE), 0.0)

    def key_all(self) -> None:
        self.key(self._or_something(self.values()))

    def key_zero(self) -> None:
        """So that the motion beneath shows as it is."""
        self.key(self._or_something(dict.fromkeys(self.values(), 0.0)))

    def reset(self, part: str) -> None:
        self.key({trait: 0.0 for trait in self.values() if trait.part == part})

    def _now(self) -> Clip:
        poser = self.poser()
        return slots.unpack(poser.rig.act.clip, poser.pose[None])

    def copy(self) -> None:
        self.copied = self._now()

    def take(self, pose: Clip, is_mirrored: bool = False) -> None:
        """Have a job fit a pose to them, and key it where they stand."""
        bench, poser = self._bench, self.poser()
        asked = (bench.seat.performer, bench.now, poser.rig)

        def fitted(clip: Clip) -> None:
            performance = self.performance
            if performance and (bench.seat.performer, bench.now, performance.rig) == asked:
                there = clip.standing_at(self._now().stance(0))
                self.key(self.poser().with_pose(slots.pack(there)[0]))

        bench.workspace.start(_on_rig, pose, poser.rig, is_mirrored, then=fitted, lane=Lane.QUICK)

    def mirror(self) -> None:
        self.take(self._now(), is_mirrored=True)

    def keep(self, name: str, then: Callable[[Act], object]) -> None:
        self._bench.workspace.start(_kept, self._now(), name, then=then, lane=Lane.QUICK)
