"""The armed marionettes, in one world with the stage's props."""

import math
from collections.abc import Callable, Mapping
from functools import partial

from vrcanvas.controls import space
from vrcanvas.controls.parameters import FEEL, LED
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.engine import scenery
from vrcanvas.engine.derived import Derived
from vrcanvas.engine.records import PERFORMERS, RIGS, TRACKS
from vrcanvas.engine.scenery import Prop
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.tracks.track import Rig, Track
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.marionette import building, model
from vrcanvas.instruments.marionette.live import LiveMarionette
from vrcanvas.instruments.marionette.marionette import Marionette
from vrcanvas.instruments.marionette.world import Feel, World
from vrcanvas.instruments.puppet.holding import Carried
from vrcanvas.jobs import Lane
from vrcanvas.kernels import Array
from vrcanvas.motion.stance import Stance

STIRRED = 0.01  # metres that a prop must move before a take has a say in it
DIVERGED = (
    "The marionettes' physics went wrong, and was restarted. "
    "If it happens again, move the props away from their feet."
)


class Loft:
    """Runs the one physics world that the armed marionettes share with the props."""

    def __init__(self, workspace: Workspace, stage: Stage) -> None:
        self._workspace, self._stage = workspace, stage
        self._ahead = Derived(workspace, building.build, lane=Lane.QUICK)
        self.world: World | None = None
        self._builds, self._revision = Derived(workspace, building.build, lane=Lane.QUICK), 0
        self._seen: object = None
        self._props: Mapping[int, Prop] = {}
        self.places: dict[int, Placement] = {}  # of every prop, on the stage
        self.loose: list[int] = []
        self.stirred: dict[int, Carried] = {}
        self.held: tuple[int, int, Vector] | None = None  # a marionette, a piece, and where to

    def expect(self, scenes: list[tuple[dict[int, Stance], dict[int, Prop]]]) -> None:
        """Build the models that cues will need. Each has its tracks' marks, and its props."""
        document = self._workspace.document
        for index, (marks, props) in enumerate(scenes):
            loose, cast = {k for k, prop in props.items() if scenery.is_portable(prop.act)}, {}
            for key, mark in marks.items():
                track = document[TRACKS][key]
                marionette = Marionette(key, document[RIGS][track.performer].armature, mark)
                marionette.strings = track.strings
                cast[key] = model.Hung(marionette.armature, mark, marionette.ties(loose))
            self._ahead.want(index, cast, props)
        self._ahead.keep(range(len(scenes)))

    def hang(self, key: int, rig: Rig, track: Track) -> LiveMarionette:
        mark = self._workspace.document[PERFORMERS][track.performer]
        self.loose[:] = [
            key for key, prop in self._stage.props.items() if scenery.is_portable(prop.act)
        ]
        return LiveMarionette(rig, Marionette(key, rig.armature, mark), self.loose)

    def _rig(self, lives: Mapping[int, LiveMarionette]) -> None:
        """Have a model built whenever what is in it changes. The old one runs meanwhile."""
        document, props = self._workspace.document, self._stage.props
        tracks = [document[TRACKS][key] for key in lives]
        seen = [
            (live, track.strings, document[PERFORMERS][track.performer])
            for live, track in zip(lives.values(), tracks, strict=True)
        ]
        if seen != self._seen or props is not self._props:
            self._seen, self._props, cast = seen, props, {}
            self.loose[:] = [key for key, prop in props.items() if scenery.is_portable(prop.act)]
            self.places = {key: space.standing(*prop.mark) for key, prop in props.items()}
            for live, strings, mark in seen:
                marionette = live.marionette
                marionette.strings = strings
                marionette.stand_at(mark)
                cast[marionette.key] = model.Hung(
                    marionette.armature, mark, marionette.ties({*self.loose})
                )
            self._builds.adopt(0, self._ahead, cast, props)
        if self._revision != self._builds.revision and (built := self._builds.latest(0)):
            self._revision, (cast, _) = self._builds.revision, self._builds.made_from(0)
            self.world = World(
                built, {key: member.armature for key, member in cast.items()}, self.world
            )

    def step(
        self, lives: Mapping[int, LiveMarionette], beneath: Callable[[int], Array], seconds: float
    ) -> None:
        """`lives` are by track, as `beneath` is asked."""
        if not lives:
            self.world, self._seen, self.stirred = None, None, {}
            self._builds.keep(())
            return
        self._rig(lives)
        if (world := self.world) is None:
            return
        world.feel(Feel(*map(self._workspace.value, FEEL)))
        dial, leads = self._workspace.value(LED), {}
        for key, live in lives.items():
            if (marionette := live.marionette).key in world.strung:
                if lead := live.lead(world, partial(beneath, key), dial, seconds):
                    leads[marionette.key] = lead
                marionette.aim(world, self.places, seconds)
        recoveries = world.recoveries
        world.step(seconds, self.held, leads)
        if world.recoveries > recoveries:
            self._workspace.tell(DIVERGED, True)
        for key in self.loose if self._builds.current(0) else ():
            self.places[key] = place = world.prop(key)
            top, was = (
                frame.outward(space.UP) for frame in (place, space.standing(*self._props[key].mark))
            )
            if key in self.stirred or math.dist(top, was) > STIRRED:
                self.stirred[key] = Carried(place, since=0.0)
