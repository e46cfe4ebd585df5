"""A project's show: its cues as they run, its venue and its screens."""

from typing import Any

from vrcanvas.controls.state import Controls
from vrcanvas.document.tables import Table
from vrcanvas.engine.engine import Engine
from vrcanvas.engine.frame import Output
from vrcanvas.engine.records import CLIPS, COSTUMES, TRACKS
from vrcanvas.engine.screen import Screen
from vrcanvas.show.records import CUES, SCREENS
from vrcanvas.show.runner import Runner
from vrcanvas.show.wording import Wording

HOME = "Home"  # the venue, until another is named


class Show:
    """Runs the cue list on an engine, and keeps ready whatever its cues will need."""

    def __init__(self, engine: Engine) -> None:
        self._workspace, self._stage, self._casting, self._transport = engine.scene
        self._cameras = engine.cameras
        self.wording = Wording(engine.workspace, engine.casting)
        self.runner = Runner(engine, self.wording)
        self.projecting = False  # whether the venue's screens are open
        self._prepared: object = None
        self._screens: tuple[object, dict[int, Screen]] = (None, {})

    @property
    def locked(self) -> bool:
        return self._workspace.project.locked

    def open(self, venue: str, resume: bool) -> None:
        """The screens are dark until the first GO."""
        self.projecting = True
        if venue:
            self._workspace.project.set_state("venue", venue)
        self.runner.open_show(resume)

    @property
    def venue(self) -> str:
        first = next((screen.venue for screen in self._workspace.document[SCREENS].values()), HOME)
        return str(self._workspace.document.state.get("venue", first))

    @property
    def screens(self) -> dict[int, Screen]:
        """The venue's."""
        venue = self.venue
        if (seen := (self._workspace.project.revisions[SCREENS.name], venue)) != self._screens[0]:
            every = sorted(self._workspace.document[SCREENS].items())
            self._screens = (seen, {key: screen for key, screen in every if screen.venue == venue})
        return self._screens[1]

    def begin_cues(self, controls: Controls, is_watched: bool) -> None:
        """Those whose time has come. `controls` are of whoever plays the live roles.

        A show that `is_watched` gets ready for its cues, even before it runs.
        """
        self.runner.sync()
        self.runner.staging.controls = controls
        if is_watched or self.runner.running:
            self._prepare()
        self.runner.step()

    def set_output(self) -> None:
        """Tell the stage what the operator has done to the picture. Call it before its step."""
        runner, stage = self.runner, self._stage
        stage.backdrop = runner.levels.fading_backdrop
        stage.output = Output(runner.master, runner.blackout, runner.frozen, runner.pattern)
        self._cameras.is_projected = self.projecting

    def _prepare(self) -> None:
        workspace, sources = self._workspace, self._casting.sources.values()
        revisions = workspace.project.revisions
        tables: list[Table[Any, Any]] = [
            CUES,
            CLIPS,
            COSTUMES,
            TRACKS,
            *(t for source in sources for t in source.tables),
        ]
        edits = [revisions[table.name] for table in tables]
        if (seen := (edits, len(self._stage.performers), workspace.busy)) != self._prepared:
            self._prepared = seen
            acts = self.runner.staging.prepare(self.runner.conductor.cues)
            acts += [act for source in sources for act in source.prepared]
            self._stage.expected = list(dict.fromkeys(act.body for act in acts))

    @property
    def doing(self) -> str:
        """The next countdown, or else the conditions."""
        if pending := min(self.runner.conductor.pending, key=lambda it: it.time, default=None):
            return f"cue {pending.cue.number} in {pending.time - self._workspace.time:.0f} s"
        return ", ".join(self.conditions)

    @property
    def conditions(self) -> list[str]:
        runner = self.runner
        states = {
            "panic": runner.panicking,
            "blackout": runner.blackout,
            "frozen": runner.frozen,
            "test pattern": runner.pattern != "off",
            "dark until GO": not runner.levels.master.end and not runner.panicking,
            "stopped": runner.running and not self._transport.playing,
            "overdubbing": runner.staging.overdub,
            "understudy on": any(watch.lost for watch in runner.staging.watches.values()),
            "fading": runner.levels.fades,
        }
        return [name for name, on in states.items() if on]
