"""The engine: sources give layers, layers are stacked, and a frame comes out."""

from collections.abc import Sequence
from typing import Any, TypeVar

from vrcanvas.controls.parameters import BACKDROP, FOLLOW, LIGHTS, STRINGS, Parameter
from vrcanvas.controls.space import clamp
from vrcanvas.engine import look, shapes
from vrcanvas.engine.body_source import BodySource
from vrcanvas.engine.camera import Cameras
from vrcanvas.engine.casting import Casting
from vrcanvas.engine.clip_sources import Clips
from vrcanvas.engine.display_volume import placement_of
from vrcanvas.engine.faults import Faults
from vrcanvas.engine.frame import Camera, DisplayVolume, Frame
from vrcanvas.engine.instrument import Instrument
from vrcanvas.engine.layers import ClipLayer, Layer, stack
from vrcanvas.engine.life.stage_life import StageLife
from vrcanvas.engine.live_bodies import Bodies
from vrcanvas.engine.live_faces import FaceLayer
from vrcanvas.engine.look import Look
from vrcanvas.engine.playback import LONGEST_STEP, Playback
from vrcanvas.engine.playhead_sources import StandIns
from vrcanvas.engine.previews import Previews
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.source import Source, TimeStep
from vrcanvas.engine.springs.stage_springs import StageSprings
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.stopwatch import Stopwatch
from vrcanvas.engine.tracks import spoken
from vrcanvas.engine.tracks.tracks import Tracks
from vrcanvas.engine.transport import Transport
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.engine.wires import Wire
from vrcanvas.engine.workspace import Workspace

SomeSource = TypeVar("SomeSource", bound=Source)


class Engine:
    """Plays one project. It needs no editor, window or clock."""

    def __init__(
        self,
        workspace: Workspace,
        instruments: Sequence[Instrument],
        bodies: Bodies | None = None,
        faults: Faults | None = None,
    ) -> None:
        """`bodies` are those that are being heard."""
        self.workspace = workspace
        self.bodies = bodies or Bodies(workspace)
        self.stage = stage = Stage(workspace.document.state.get("active"))
        self.casting, self.transport = Casting(workspace, stage), Transport(workspace)
        self.scene = scene = Scene(workspace, stage, self.casting, self.transport)
        self.tracks = Tracks(scene, self.bodies)
        self.playback = Playback(scene, self.tracks)
        self.cameras = Cameras(workspace, stage, self.tracks.director)
        self.faults, self.stopwatch = faults or Faults(workspace), Stopwatch()
        self.springs, self.life = StageSprings(scene), StageLife(scene, self.tracks)
        self.in_room = False  # it is watched from a headset, where the floor cannot scroll
        self._owners: dict[str, str] = {}  # each instrument's name, by its sources'
        self._look: tuple[object, Look] = (None, Look())
        self._dressed: object = None
        self.transport.on_seek = self._seek
        live_bodies = BodySource(scene, self.bodies)
        for source in (StandIns(scene), Clips(scene), live_bodies, Previews(stage), self.tracks):
            self.casting.add(source)
        for instrument in instruments:
            self.make_sources(instrument)
        self.casting.sync()
        self.frame = self._frame(Camera())
        self.wardrobe = Wardrobe()

    def make_sources(self, instrument: Instrument) -> None:
        """Afresh, as after a fault in them."""
        for source in instrument.load(instrument.sources)(self.scene):
            self.casting.add(source)
            self._owners[source.name] = instrument.name

    def source(self, kind: type[SomeSource]) -> SomeSource:
        return next(source for source in self.casting.sources.values() if isinstance(source, kind))

    def owner(self, source: str) -> str:
        """The instrument that a source belongs to, by their names."""
        return self._owners.get(source, source)

    def _seek(self, time: float, longest: float) -> None:
        self.springs.seek()
        self.life.seek(time)
        for source in self.casting.sources.values():
            source.seek(time, longest)

    def step(self, elapsed: float) -> Frame:
        """Move on by some real seconds."""
        workspace, stage, sources = self.workspace, self.stage, self.casting.sources.values()
        self.casting.sync()
        stage.place(workspace.project)
        stage.is_followed = self.cameras.follows
        stage.open_floor = stage.is_followed and workspace.value(FOLLOW) and not self.in_room
        step = self.playback.advance(elapsed)
        self.bodies.faces.advance(len(stage.performers))
        self.bodies.voice.advance(stage)
        is_heard = self.bodies.voice.is_on or bool(self.bodies.faces.all)
        self.life.advance(step, self.frame.camera.placement.position, is_heard)

        stacks: dict[int, list[Layer]] = {key: [] for key in stage.performers}
        tops: dict[int, Source] = {}  # whose layer is each performer's highest
        timed_as = Source.timed_as
        for source in sources:
            if source.rests_unchosen and not source.performers:
                continue
            if source.timed_as != timed_as:  # reading the clock costs a call to the system
                self.stopwatch.lap(timed_as)
                timed_as = source.timed_as
            owner = self._owners.get(source.name, source.name)
            self.faults.run(owner, self._play, source, step, stacks, tops)
        self.stopwatch.lap(timed_as)

        stage.driven = {key for key, source in tops.items() if source.drives}
        director = self.tracks.director
        stage.carried = director.carried
        stacked = {key: stack(layers) for key, layers in stacks.items()}
        self.springs.prepare(stacked, tops, step)
        self.life.prepare(stacked)
        stage.cast.faces = self._faces(stacked) if self.bodies.faces.all else {}
        if not spoken.plays_back(self.tracks, self.bodies.voice.performer):
            self.bodies.voice.lay_over(stage.cast.faces, stacked)
        seconds = min(elapsed, LONGEST_STEP)
        stage.pose(stacked, shapes.morphs(workspace, stage), seconds, step.played)
        self.frame = self._frame(self.cameras.step(seconds))
        self._dress()
        self.stopwatch.lap("posing")
        return self.frame

    def _play(
        self,
        source: Source,
        step: TimeStep,
        stacks: dict[int, list[Layer]],
        tops: dict[int, Source],
    ) -> None:
        source.advance(step)
        for performer, layer in source.layers(lambda key: stack(stacks[key])):
            if performer in stacks:
                stacks[performer].append(layer)
                tops[performer] = source

    def _faces(self, stacked: dict[int, ClipLayer]) -> dict[int, FaceLayer]:
        found = {}
        for index, (key, layer) in enumerate(stacked.items()):
            face = self.bodies.faces.layer(index + 1, layer.act)
            if face and not self.tracks.has_the_face(key):
                found[index] = face
        return found

    def light_value(self, parameter: Parameter) -> Any:
        """The shot's keys set it, unless a fader or a hand has it."""
        workspace, address, keyed = self.workspace, parameter.address, self.tracks.director.light
        if address not in keyed or address in workspace.overrides or not parameter.range:
            return workspace.value(parameter)
        return clamp(keyed[address], *parameter.range[:2])

    def _frame(self, camera: Camera) -> Frame:
        stage, value = self.stage, self.light_value
        backdrop = stage.backdrop or look.BACKDROPS[value(BACKDROP)]
        if (lights := (*map(value, LIGHTS), backdrop)) != self._look[0]:
            self._look = (lights, look.look_of(value, backdrop))
        return Frame(
            self.transport.time,
            tuple(stage.shown),
            (*stage.props, *stage.outfitter.fixings),
            stage.cast.snapshot(),
            stage.marks,
            stage.carried,
            stage.unseen,
            stage.lead,
            self._strings(),
            self._look[1],
            camera,
            stage.output,
            DisplayVolume(placement_of(self.workspace, camera.followed), stage.volume_guides),
            self.cameras.of_the_shot,
        )

    def _strings(self) -> tuple[Wire, ...]:
        """That the audience sees."""
        stage, sources = self.stage, self.casting.sources.values()
        strung = [item for source in sources for item in source.strings.items()]
        if not (strung and self.workspace.value(STRINGS)):
            return ()
        unseen = stage.offstage | stage.absent
        return tuple(wire for key, wires in strung if key not in unseen for wire in wires)

    def _dress(self) -> None:
        if (dressed := (self.stage.cast.bodies, self.stage.expected)) != self._dressed:
            self._dressed = dressed
            (bodies, skeletons, _), expected = self.stage.cast.wardrobe(), self.stage.expected
            waiting = {body.key: skeleton for body, skeleton in expected.items()}
            self.wardrobe = Wardrobe(bodies, {**waiting, **skeletons}, list(expected))
