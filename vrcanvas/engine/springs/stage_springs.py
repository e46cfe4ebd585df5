"""Everyone's springs on the stage.

A motion that is known from its start (a clip, takes, a sketch) is simulated once, by a job, and
then looked up by its time. Any other is simulated as it goes, and so is one whose job is not done.
"""

from collections.abc import Mapping

from vrcanvas.controls.parameters import LOOP
from vrcanvas.engine.body import Body
from vrcanvas.engine.cast import Cast
from vrcanvas.engine.derived import Memo
from vrcanvas.engine.layers import ClipLayer
from vrcanvas.engine.playhead import AT_THE_MARK
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.source import Source, TimeStep
from vrcanvas.engine.springs import rigging
from vrcanvas.engine.springs.records import SPRINGS, settings_of
from vrcanvas.engine.springs.replay import Replay
from vrcanvas.engine.springs.swinger import Swinger
from vrcanvas.jobs import Lane
from vrcanvas.motion.skeleton import Skeleton

LONG_CLIP = 1_000_000  # joints × frames, from which a sway would hold up the quick lane
KEPT_SWAYS = 24


class StageSprings:
    """Keeps a swinger for each performer who has springs or constraints, and has the cast bent."""

    def __init__(self, scene: Scene) -> None:
        self._workspace, self._stage, self._casting, self._transport = scene
        self._rigs = Memo(scene.workspace, rigging.rig_of, KEPT_SWAYS, Lane.QUICK)
        self._quick = Memo(scene.workspace, rigging.sway_of, KEPT_SWAYS, Lane.QUICK)
        self._slow = Memo(scene.workspace, rigging.sway_of, KEPT_SWAYS // 4, Lane.LONG)
        self._swingers: dict[int, Swinger] = {}
        self._bodies: dict[int, Body] = {}  # of every performer
        self._skeletons: dict[Body, tuple[Skeleton, bool]] = {}  # and whether each has its own
        self._seen: object = None
        self._step, self._has_jumped = TimeStep(0.0, 0.0), False

    def swinging(self, performer: int) -> tuple[str, ...]:
        """The names of their joints that have springs."""
        swinger = self._swingers.get(performer)
        return swinger.rig.swinging if swinger and swinger.rig else ()

    def seek(self) -> None:
        self._has_jumped = True

    def prepare(
        self, stacked: Mapping[int, ClipLayer], tops: Mapping[int, Source], step: TimeStep
    ) -> None:
        """Before the cast is posed. `tops` has the source of each performer's highest layer."""
        project = self._workspace.project
        bodies = {key: layer.act.body for key, layer in stacked.items()}
        if (seen := (bodies, project, project.revisions[SPRINGS.name])) != self._seen:
            self._seen = seen
            self._recast(stacked, bodies)
        has_jumped, self._has_jumped, self._step = self._has_jumped, False, step
        if not self._swingers:
            return
        for key, swinger in self._swingers.items():
            is_stale = swinger.rigged_with is not swinger.settings
            if is_stale and (rig := self._rigs.get(swinger.skeleton, swinger.settings)):
                swinger.rig, swinger.rigged_with = rig, swinger.settings
            replay = self._replay(key, stacked[key], tops[key], has_jumped)
            self._follow(swinger, replay, stacked[key])
            if has_jumped:
                swinger.cut()
        for memo in (self._rigs, self._quick, self._slow):
            memo.work()

    def _recast(self, stacked: Mapping[int, ClipLayer], bodies: dict[int, Body]) -> None:
        every, before, self._swingers = self._workspace.document[SPRINGS], self._swingers, {}
        known, self._skeletons = self._skeletons, {}
        for key, body in bodies.items():
            if body not in known:
                skeleton = stacked[key].act.clip.skeleton
                known[body] = (skeleton, rigging.declares_any(skeleton))
            skeleton, has_own = self._skeletons[body] = known[body]
            if (settings := settings_of(every, skeleton)).chains or has_own:
                is_same = key in before and self._bodies[key] is body
                self._swingers[key] = before[key] if is_same else Swinger(skeleton, settings)
                self._swingers[key].settings = settings
        self._bodies = bodies
        self._stage.cast.add_springs = self._bend if self._swingers else None

    def _replay(self, key: int, layer: ClipLayer, top: Source, has_jumped: bool) -> Replay | None:
        act, time = layer.act, layer.time
        if top.drives:
            # Cues give moments of ordinary clips too; the gait's frames are its animals.
            if act.clip.frames == 1 or self._casting.source_of(key).drives:
                return top.replay(key)
        elif act.clip.frames == 1 and act is not self._stage.performers[key].act:
            return None  # a pose that a hand is making
        if time >= act.clip.duration:  # they hold their last pose, and their springs come to rest
            swinger = self._swingers[key]
            if swinger.motion == (None, (act,)) and not has_jumped:
                time = max(time, swinger.time + self._step.played)
            elif not self._workspace.value(LOOP):
                time = max(time, self._transport.time)
        return Replay(None, (act,), time)

    def _follow(self, swinger: Swinger, replay: Replay | None, layer: ClipLayer) -> None:
        """While its settings change, a motion keeps the sway that it had until the next is made."""
        motion = replay and replay[:2]
        if motion != swinger.motion:
            # Scrubbing reaches neither a live pose, nor a motion that has carried on from another.
            if replay and self._step.played and (swinger.is_driven or layer.shift != AT_THE_MARK):
                swinger.ease()
            swinger.motion, swinger.sway, swinger.swayed_with = motion, None, None
        swinger.is_driven = replay is None
        if replay is None:
            return
        swinger.time = replay.time
        if swinger.swayed_with is not swinger.settings:
            is_long = replay.make is not None or layer.act.clip.rotations.size > 4 * LONG_CLIP
            memo = self._slow if is_long else self._quick
            if sway := memo.get(swinger.settings, replay.make, *replay.given):
                swinger.sway, swinger.swayed_with = sway, swinger.settings

    def _bend(self, cast: Cast) -> None:
        stage, step = self._stage, self._step
        for index, (key, showing) in enumerate(stage.shown.items()):
            if (swinger := self._swingers.get(key)) is None:
                continue
            rows = cast.rows(index)
            rotations, offsets = cast.rotations[rows], cast.offsets[rows]
            if swinger.sway:
                swinger.play(step.live, rotations, offsets)
            elif swinger.rig:
                x, y, heading = map(float, stage.marks[key])
                pose, baked = (cast.roots[index], rotations, offsets), showing.act.clip.baked
                swinger.simulate(step.live, (x, y, heading), float(showing.rise), pose, baked)
