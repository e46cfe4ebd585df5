"""The armed marionettes, in one world with the stage's props."""

import functools
from collections.abc import Callable, Iterable, Mapping

from vrcanvas.controls.space import Placement, Vector
from vrcanvas.document.tables import Change
from vrcanvas.engine import scenery
from vrcanvas.engine.derived import Derived
from vrcanvas.engine.records import PERFORMERS, RIGS
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.scenery import Prop
from vrcanvas.engine.shots.records import LANES
from vrcanvas.engine.source import Source
from vrcanvas.engine.tracks.rig import Rig
from vrcanvas.engine.tracks.takes import RiggingRows
from vrcanvas.engine.tracks.track_source import TrackSource
from vrcanvas.engine.wires import Wire
from vrcanvas.instruments.marionette import building, kept_strings, model, rigging, scaling, usual
from vrcanvas.instruments.marionette.armature import Armature, armature_of
from vrcanvas.instruments.marionette.knocking import Knocking
from vrcanvas.instruments.marionette.live import LiveMarionette, SharedWorld
from vrcanvas.instruments.marionette.marionette import Marionette
from vrcanvas.instruments.marionette.parameters import ASSISTANCE, FEEL, LED
from vrcanvas.instruments.marionette.records import LEG_BAR_PART, STRING_PART, STRINGINGS
from vrcanvas.instruments.marionette.world import Feel, World
from vrcanvas.jobs import Lane
from vrcanvas.kernels import Array
from vrcanvas.motion.stance import Stance

DIVERGED = (
    "The marionettes' physics went wrong, and was restarted. "
    "If it happens again, move the props away from their feet."
)


@functools.lru_cache(maxsize=128)
def armature_for(rig: Rig) -> Armature:
    return armature_of(rig.act.clip, rig.flesh, rig.act.body.probes[:, 0])


@functools.lru_cache(maxsize=128)
def _enlarged_armature(rig: Rig, scale: float) -> Armature:
    return scaling.of_armature(armature_for(rig), scale)


def _portable(props: Mapping[int, Prop]) -> list[int]:
    return [key for key, prop in props.items() if scenery.is_portable(prop.act)]


class Marionettes(TrackSource):
    """Arms marionette tracks, and runs the one physics world that they share with the props."""

    name = "marionette"
    setups = STRINGINGS

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._workspace, self._stage = scene.workspace, scene.stage
        self._shared = SharedWorld(scene.stage.keeper)
        self._knocking = Knocking(scene.stage.keeper)
        self._ahead = Derived(scene.workspace, building.build, lane=Lane.QUICK)
        self._builds, self._revision = Derived(scene.workspace, building.build, lane=Lane.QUICK), 0
        self._seen: object = None
        self._props: Mapping[int, Prop] = {}
        self._held: tuple[int, int, Vector] | None = None  # a marionette, a piece, and where to

    @property
    def world(self) -> World | None:
        return self._shared.world

    @property
    def places(self) -> dict[int, Placement]:
        """Of every prop, on the stage."""
        return {key: self._stage.keeper.place_of(key) for key in self._stage.props}

    @property
    def lives(self) -> dict[int, LiveMarionette]:
        return {key: live for key, live in self.armed.items() if isinstance(live, LiveMarionette)}

    def hold(self, track: int, piece: int, point: Vector) -> bool:
        """Draw a piece to a point of the stage, unless another marionette has the one spring."""
        if self._held and self._held[0] != track:
            return False
        self._held = (track, piece, point)
        return True

    def let_go(self, track: int) -> None:
        if self._held and self._held[0] == track:
            self._held = None

    def expect(self, scenes: list[tuple[dict[int, Stance], dict[int, Prop]]]) -> None:
        """Build the models that cues will need."""
        document = self._workspace.document
        for index, (marks, props) in enumerate(scenes):
            fixed = self._stage.outfitter.fixings
            props = {key: prop for key, prop in props.items() if key not in fixed}
            loose, cast = set(_portable(props)), {}
            for key, mark in marks.items():
                marionette = self._marionette(key, mark)
                strings = document[STRINGINGS].get(key, ())
                marionette.strings = scaling.of_strings(strings, marionette.scale)
                cast[key] = model.Hung(marionette.armature, mark, marionette.ties(loose))
            self._ahead.want(index, cast, props)
        self._ahead.keep(range(len(scenes)))

    def _marionette(self, track: int, mark: Stance) -> Marionette:
        document = self._workspace.document
        rig, scale = (
            document[RIGS][document[LANES][track].owner],
            scaling.of_track(document, track),
        )
        return Marionette(track, _enlarged_armature(rig, scale), mark, scale)

    def parts_of(self, track: int) -> dict[str, str]:
        names = (string.name for string in self._workspace.document[STRINGINGS].get(track, ()))
        strings = {STRING_PART + name: f"{name.capitalize()} string" for name in names}
        return {LEG_BAR_PART: "Leg bar"} | strings

    def refitted(self, track: int, rig: Rig) -> list[Change]:
        """Strings are tied to one body's joints, so another gets the usual ones."""
        return [self.setups.change(track, usual.strings_of(armature_for(rig)))]

    def arm(self, track: int, rig: Rig) -> LiveMarionette:
        document = self._workspace.document
        mark = document[PERFORMERS][document[LANES][track].owner]
        return LiveMarionette(rig, self._marionette(track, mark), self._shared)

    def _build(self, lives: Mapping[int, LiveMarionette]) -> None:
        """Have a model built whenever what is in it changes. The old one runs meanwhile."""
        document, props, shared = self._workspace.document, self._stage.props, self._shared
        marks, tracks = document[PERFORMERS], document[LANES]
        for key, live in lives.items():
            if live.marionette.scale != scaling.of_track(document, key):
                live.marionette = self._marionette(key, marks[tracks[key].owner])
                self._seen, shared.world = (), None  # the old model is of no use meanwhile
        seen = [
            (live, document[STRINGINGS].get(key, ()), marks[tracks[key].owner])
            for key, live in lives.items()
        ]
        if seen != self._seen or props is not self._props:
            self._seen, self._props, cast = seen, props, {}
            for live, strings, mark in seen:
                marionette = live.marionette
                marionette.strings = scaling.of_strings(strings, marionette.scale)
                marionette.stand_at(mark)
                ties = marionette.ties(set(_portable(props)))
                cast[marionette.key] = model.Hung(marionette.armature, mark, ties)
            self._builds.adopt(0, self._ahead, cast, props)
        if self._revision != self._builds.revision and (built := self._builds.latest(0)):
            self._revision, (cast, _) = self._builds.revision, self._builds.made_from(0)
            armatures = {key: member.armature for key, member in cast.items()}
            shared.world = World(built, armatures, shared.world)

    def simulate(self, others_of: Callable[[int], Array], seconds: float) -> None:
        if self._held and self._held[0] not in self.armed:
            self._held = None
        if not self.armed:
            if self._seen is not None:
                self._shared.world = None
                self._seen, self.strings = None, {}
                self._builds.keep(())
            return
        lives = self.lives
        self._build(lives)
        if (world := self.world) is None:
            return
        world.feel(Feel(*map(self._workspace.value, FEEL)))
        following, leads = self._workspace.value(LED), {}
        assistance, places = self._workspace.value(ASSISTANCE), self.places
        self._knocking.before_step(world)
        for key, live in lives.items():
            if key in world.strung:
                if lead := live.lead(world, functools.partial(others_of, key), following, seconds):
                    leads[key] = lead
                live.marionette.assist(self._stage.ground, assistance, seconds)
                live.marionette.aim(world, places, seconds)
        recoveries = world.recoveries
        if world.step(seconds, self._held, leads):
            self._knocking.after_step(world)
        for key in lives.keys() & world.strung.keys():
            lives[key].marionette.footing.feel(world, key, seconds)
        if world.recoveries > recoveries:
            self._workspace.tell(DIVERGED, True)
        lanes = self._workspace.document[LANES]
        self.strings = {
            lanes[key].owner: tuple(rigging.wires(live.marionette, world))
            for key, live in lives.items()
            if key in world.strung
        }

    def strings_of(self, rows: RiggingRows, joints: Array, to_stage: Placement) -> Iterable[Wire]:
        return kept_strings.wires(rows, joints, to_stage)


def sources(scene: Scene) -> list[Source]:
    return [Marionettes(scene)]
