"""Plays a project's stage from its start, with no editor, into frames for a film or an export."""

import functools
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from vrcanvas.app.instruments import INSTALLED, PARAMETERS
from vrcanvas.app.schema import SCHEMA
from vrcanvas.app.worker import perform
from vrcanvas.controls.parameters import SPEED, Value
from vrcanvas.document import database
from vrcanvas.document.document import Document
from vrcanvas.document.tables import Change
from vrcanvas.engine import clip_recording, delivery, filming
from vrcanvas.engine.engine import Engine
from vrcanvas.engine.filming import Tableau
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.gathering import gathered
from vrcanvas.engine.notices import Notice
from vrcanvas.engine.playback import ENDLESS, LONGEST_LIVE_STEP
from vrcanvas.engine.records import CLIPS
from vrcanvas.engine.workspace import Workspace
from vrcanvas.errors import UserError
from vrcanvas.formats.sound import Sound
from vrcanvas.instruments.guide.records import recipes_of
from vrcanvas.instruments.sketch.records import MARKS
from vrcanvas.jobs import Job, counted, report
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


class Baking:
    """An engine of its own, whose jobs are done at once, so that every run of it is the same."""

    def __init__(self, state: StageState) -> None:
        document = state.document.copy()
        document.apply(Change("state", "span", None))  # In and Out do not shorten it
        self._workspace = workspace = Workspace(PARAMETERS, state.defaults)
        workspace.switch_to(None, document)
        workspace.overrides |= {**state.overrides, SPEED.address: 1.0}
        self.engine = engine = Engine(workspace, INSTALLED)
        engine.in_room, self.problems = state.in_room, list[str]()
        engine.cameras.is_staged = is_staged(document)
        if not engine.stage.performers:
            raise UserError("nobody is on the stage; open some motion first")
        if state.cues:
            self._cue(state.cues)
        self._settle()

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
        while self._do_jobs():
            self.engine.step(0.0)

    def _do_jobs(self) -> bool:
        """Returns whether there were any."""
        workspace = self._workspace
        effects, workspace.effects = workspace.effects, []
        jobs = [effect for effect in effects if isinstance(effect, Job) and not effect.writes]
        self.problems += [e.text for e in effects if isinstance(e, Notice) and e.is_error]
        for job in jobs:
            workspace.finish(perform(job))
        return bool(jobs)

    @property
    def fps(self) -> float:
        """The highest of anyone's, so that no motion loses keys."""
        return max(map(self.fps_of, self.engine.stage.performers))

    def fps_of(self, performer: int) -> float:
        if self.engine.tracks.plays_takes(performer):
            return clip_recording.FPS
        motion = self.engine.casting.motion(performer)
        return motion.clip.fps if motion else USUAL_FPS

    @property
    def sound(self) -> Sound | None:
        """Of the tracks."""
        return self.engine.tracks.mixer.sound

    def frames(self, fps: float, seconds: float | None = None) -> Iterator[Frame]:
        """From the start until everything has ended once, or for some seconds."""
        seconds = self.engine.playback.length if seconds is None else seconds
        count = filming.frame_count(seconds, fps)
        steps = math.ceil(1 / fps / LONGEST_LIVE_STEP)  # at a low rate, several to a frame
        self.engine.transport.playing = True
        yield self.engine.frame
        for _ in counted(range(count - 1)):
            for _ in range(steps):
                self._workspace.time += 1 / fps / steps
                self.engine.step(_JUST_SHORT / fps / steps)
                self._do_jobs()
            yield self.engine.frame
        report(None)  # what is made of the frames may take longer still, as Blender does

    def tableau(self, fps: float, seconds: float | None = None) -> Tableau:
        return gathered(self.frames(fps, seconds), self.engine.stage, fps)


def save_stage(
    state: StageState, alone: int | None, path: Path, options: delivery.Options
) -> list[str]:
    """Everyone, or one performer `alone`. Returns warnings, as `delivery.save` does."""
    delivery.check(path, options)
    baking = Baking(state)
    usual_fps = baking.fps if alone is None else baking.fps_of(alone)
    engine, fps = baking.engine, delivery.exact_rate(options.fps) if options.fps else usual_fps
    if alone is None:
        return baking.problems + delivery.save_stage(baking.tableau(fps), path, options)
    source = engine.casting.source_of(alone)
    engine.casting.give_lead(alone)
    engine.stage.offstage -= {alone}
    tableau = baking.tableau(fps, source.length(alone) or ENDLESS)
    (act, _), options = tableau.performers[0], replace(options, turnout=tableau.turnouts[0])
    clip = replace(act.clip, name=source.name, baked=engine.springs.swinging(alone))
    return baking.problems + delivery.save([clip], path, options)


def stage_writer(
    engine: Engine, show: Show, alone: int | None
) -> Callable[[Path, delivery.Options], list[str]]:
    return functools.partial(save_stage, StageState.of(engine, show), alone)
