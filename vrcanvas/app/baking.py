"""Plays a project's stage from its start, with no editor, into frames for a film or an export."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from vrcanvas.app.schema import SCHEMA
from vrcanvas.app.unattended import Unattended
from vrcanvas.controls.parameters import SPEED, STRINGS, Value
from vrcanvas.document import database
from vrcanvas.document.document import Document
from vrcanvas.document.history import Project
from vrcanvas.document.tables import Change
from vrcanvas.engine import catching_up, clip_recording, delivery, filming, labels
from vrcanvas.engine.engine import Engine
from vrcanvas.engine.filming import Tableau
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.gathering import gathered
from vrcanvas.engine.outfitter import enlargement
from vrcanvas.engine.pending_job import ALL_OF_IT
from vrcanvas.engine.playback import ENDLESS, LONGEST_LIVE_STEP
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.shots.operations import shots
from vrcanvas.engine.shots.records import STRIPS, lanes_in
from vrcanvas.engine.tracks import spoken
from vrcanvas.errors import UserError
from vrcanvas.formats.gltf.outfitting import Turnout
from vrcanvas.instruments.guide.records import recipes_of
from vrcanvas.instruments.sketch.records import MARKS
from vrcanvas.jobs import counted, report
from vrcanvas.motion.clip import Clip
from vrcanvas.motion.stance import Stance
from vrcanvas.show.cue_state import CueState, Role
from vrcanvas.show.records import is_staged
from vrcanvas.show.show import Show
from vrcanvas.show.staging import Staging

# Steps fall just short, so that the last frame of a loop shows its end, and not its start again.
_JUST_SHORT = 1 - 1e-9
USUAL_FPS = 30.0  # of a performer who has no clip to give a rate


class StageState(NamedTuple):
    """All that decides what a stage plays. It can be sent to a job."""

    document: Document  # a copy, with whatever cues have lent it
    defaults: Mapping[str, Value]
    overrides: Mapping[str, Value] = {}
    cues: CueState | None = None  # what the cues so far add up to, if a show is running
    in_room: bool = False

    @staticmethod
    def of(engine: Engine, show: Show) -> "StageState":
        workspace, runner = engine.workspace, show.runner
        cues = (
            runner.cue_state._replace(roles=dict(runner.staging.roles)) if runner.running else None
        )
        document, overrides = _without_idle_clips(workspace.document), dict(workspace.overrides)
        return StageState(document, workspace.defaults, overrides, cues, engine.in_room)

    def showing_strings(self, are_shown: bool) -> "StageState":
        return self._replace(overrides={**self.overrides, STRINGS.address: are_shown})

    def in_shot(self, key: int) -> "StageState":
        """With that shot as the current one, and everyone playing their lanes in it."""
        project = Project(self.document.copy())
        shots.go_to_shot(project, key)
        return self._replace(document=project.document)


def _without_idle_clips(document: Document) -> Document:
    """A copy with only the clips that something can play. Sending thousands would stall frames."""
    needed = database.ids_in_use(document, SCHEMA)
    # These are not among their tables' `uses`, which would have them all prepared at each opening.
    needed.update(clip for recipe in recipes_of(document).values() for clip in recipe.clips)
    needed.update(mark.walk for mark in document[MARKS].values() if mark.walk)
    needed.add(min(document[CLIPS], default=0))  # for whoever's own clip has been deleted
    copy = document.copy()
    copy.tables[CLIPS.name] = {key: act for key, act in document[CLIPS].items() if key in needed}
    return copy


class Baking(Unattended):
    """An engine of its own, whose jobs are done at once, so that every run of it is the same."""

    def __init__(self, state: StageState) -> None:
        document = state.document.copy()
        document.apply(Change("state", "span", None))  # In and Out do not shorten it
        if not state.cues:  # or else every shot's motions would be made
            lanes, strips = lanes_in(document), document[STRIPS].items()
            document.tables[STRIPS.name] = {key: s for key, s in strips if s.lane in lanes}
        super().__init__(document, state.defaults, {**state.overrides, SPEED.address: 1.0})
        engine = self.engine
        engine.in_room, engine.cameras.is_staged = state.in_room, is_staged(document)
        if not engine.stage.performers:
            raise UserError("nobody is on the stage; open some motion first")
        if state.cues:
            self._cue(state.cues)
        self._settle()
        self.rate = engine.tracks.rate  # the shot's own, if that applies
        self.first = engine.tracks.first
        if self.first:
            self._go_to(self.first)

    def _cue(self, cues: CueState) -> None:
        """Nobody is here to play a live track, so its take stands in."""
        roles = {
            key: Role("track", layers=(*role.layers, role.key)) if role.source == "track" else role
            for key, role in cues.roles.items()
        }
        staging = Staging(self.engine)
        self.engine.stage.in_show = True
        self._settle()
        staging.expect_clips(roles)
        self._settle()
        staging.show(cues._replace(roles=roles), set(), afresh=True)

    def _settle(self) -> None:
        """Until every source has all that it needs for this moment."""
        self.engine.step(0.0)
        while self.do_jobs():
            self.engine.step(0.0)

    def _go_to(self, time: float) -> None:
        """A simulated motion gets there a few of its steps at a time."""
        self.engine.playback.seek(time)
        self.engine.cameras.cut()
        stride = catching_up.STEP * catching_up.STEPS_IN_A_FRAME
        for _ in range(math.ceil(min(time, catching_up.FARTHEST) / stride) + 1):
            self._settle()

    @property
    def fps(self) -> float:
        """The shot's; or else the highest of anyone's, so that no motion loses keys."""
        return max(map(self.fps_of, self.engine.stage.performers))

    def fps_of(self, performer: int) -> float:
        if self.rate:
            return self.rate
        if self.engine.tracks.plays_takes(performer):
            return clip_recording.FPS
        motion = self.engine.casting.motion(performer)
        return motion.clip.fps if motion else USUAL_FPS

    @property
    def seconds(self) -> float:
        """Of the shot's range; or else until everything has ended once."""
        last = self.engine.tracks.seconds if self.rate else 0.0
        return (last or self.engine.playback.length) - self.first

    @property
    def sounds(self) -> list[spoken.SoundStretch]:
        """The shot's own and its takes' voices, timed from the first frame."""
        heard = spoken.of_the_shot(self.engine.tracks) + spoken.of_takes(self.engine.tracks)
        return [s._replace(start=s.start - self.first, end=s.end - self.first) for s in heard]

    def leave_alone(self, performer: int) -> None:
        """The others go unseen, but still play, since they may be looked at or kept beside."""
        engine, stage = self.engine, self.engine.stage
        if performer in stage.absent:
            name = labels.performer_name(engine.scene, performer)
            raise UserError(f"{name} is not in this shot; choose another performer or shot")
        holds = engine.tracks.director.plan.holds.items()
        in_other_hands = {prop for prop, each in holds if all(h[2] != performer for h in each)}
        stage.offstage = frozenset(stage.performers.keys() - {performer} | in_other_hands)
        engine.casting.give_lead(performer)
        engine.cameras.cut()
        self._settle()

    def frames(
        self, fps: float, seconds: float | None = None, part: tuple[float, float] = ALL_OF_IT
    ) -> Iterator[Frame]:
        """From the shot's first to its last, or for some seconds. They are that `part` of a job."""
        count = filming.frame_count(self.seconds if seconds is None else seconds, fps)
        steps = math.ceil(1 / fps / LONGEST_LIVE_STEP)  # at a low rate, several to a frame
        self.engine.transport.playing = True
        yield self.engine.frame
        for _ in counted(range(count - 1), *part):
            for _ in range(steps):
                self.workspace.time += 1 / fps / steps
                self.engine.step(_JUST_SHORT / fps / steps)
                self.do_jobs()
            yield self.engine.frame
        if part[1] == 1:
            report(None)  # what is made of the frames may take longer still, as Blender does

    def tableau(
        self,
        fps: float,
        seconds: float | None = None,
        part: tuple[float, float] = ALL_OF_IT,
        with_strings: bool = False,
    ) -> Tableau:
        """A shot's is in the stage's metres, whatever size its characters' files have."""
        frames = self.frames(fps, seconds, part)
        tableau = gathered(frames, self.engine.stage, self.workspace.document, fps, with_strings)
        if not self.rate:
            return tableau
        return tableau._replace(turnouts=[t._replace(in_metres=True) for t in tableau.turnouts])

    def on_the_stage(self, performer: int, fps: float) -> tuple[Clip, Turnout]:
        """Their whole shot. They are where the stage has them once the turnout has scaled it."""
        name = labels.performer_name(self.engine.scene, performer)
        self.leave_alone(performer)
        tableau = self.tableau(fps)._replace(props=())
        (turnout,), ((_, mark),), (act,) = tableau.turnouts, tableau.performers, tableau.placed(fps)
        x, y, _ = enlargement(mark, turnout.scale).position
        clip = act.clip.carried(Stance(x / turnout.scale, y / turnout.scale))
        skeleton = replace(clip.skeleton, space=replace(clip.skeleton.space, lift=0.0))
        baked = self.engine.springs.swinging(performer)
        return replace(clip, name=name, skeleton=skeleton, baked=baked, floor=0.0), turnout

    def from_their_mark(self, performer: int, fps: float) -> tuple[Clip, Turnout]:
        """As their source plays, for as long as that lasts."""
        source = self.engine.casting.source_of(performer)
        self.leave_alone(performer)
        tableau = self.tableau(fps, source.length(performer) or ENDLESS)
        (act, _), baked = tableau.performers[0], self.engine.springs.swinging(performer)
        turnout = self.engine.stage.outfitter.turnout(performer, act)
        return replace(act.clip, name=source.name, baked=baked), turnout


def _only_performer(baking: Baking, path: Path) -> int:
    frame, names = baking.engine.frame, labels.performer_names(baking.engine.scene)
    present = [key for key in frame.performers if key not in frame.offstage]
    if len(present) != 1:
        choice = ", ".join(f"'{names[key]}'" for key in present) or "nobody"
        remedy = f"choose one performer ({choice}), or write the stage as .glb or .fbx"
        raise UserError(f"{path}: {path.suffix[1:].upper()} holds one character; {remedy}")
    return present[0]


def save_stage(
    state: StageState,
    alone: int | None,
    path: Path,
    options: delivery.Options,
    on_the_stage: bool = True,
) -> list[str]:
    """Everyone, or one performer `alone`. Returns warnings, as `delivery.save` does."""
    delivery.check(path, options)
    baking = Baking(state.showing_strings(options.strings))
    if alone is None and path.suffix.lower() in delivery.OF_ONE_CHARACTER:
        alone = _only_performer(baking, path)
    usual_fps = baking.fps if alone is None else baking.fps_of(alone)
    fps = delivery.exact_rate(options.fps) if options.fps else usual_fps
    if alone is None:
        tableau = baking.tableau(fps, with_strings=options.strings)
        return baking.problems + delivery.save_stage(tableau, path, options)
    clip, turnout = (baking.on_the_stage if on_the_stage else baking.from_their_mark)(alone, fps)
    return baking.problems + delivery.save([clip], path, replace(options, turnout=turnout))
