"""A project's show: its cues as they run, its venue and its screens."""

from vrcanvas.controls.state import Controls
from vrcanvas.engine.engine import Engine
from vrcanvas.engine.frame import Output
from vrcanvas.engine.screen import Screen
from vrcanvas.show import operations
from vrcanvas.show.call_sheet import CallSheet
from vrcanvas.show.preparing import Preparation
from vrcanvas.show.records import SCREENS, is_staged
from vrcanvas.show.runner import Runner
from vrcanvas.show.wording import Wording

HOME = "Home"  # the venue, until another is named


class Show:
    """Runs the cue list on an engine, and keeps ready whatever its cues will need."""

    def __init__(self, engine: Engine) -> None:
        self._workspace, self._stage, _, self._transport = engine.scene
        self._cameras = engine.cameras
        self.wording = Wording(engine.workspace, engine.casting)
        self.runner = Runner(engine, self.wording)
        self.call_sheet = CallSheet(engine, self.runner, self.wording)
        self.projecting = False  # whether the venue's screens are open
        self._preparation = Preparation(engine, self.runner.staging.clips)
        self._screens: tuple[object, dict[int, Screen]] = (None, {})

    @property
    def locked(self) -> bool:
        return self._workspace.project.locked

    def open(self, venue: str, resume: bool) -> None:
        """The screens are dark until the first GO."""
        self.projecting = True
        if venue:
            operations.choose_venue(self._workspace.project, venue)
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
            self._screens = (seen, operations.screens_at(self._workspace.project, venue))
        return self._screens[1]

    def begin_cues(self, controls: Controls, is_watched: bool) -> None:
        """Those whose time has come. `controls` are of whoever plays the live roles.

        A show that `is_watched` gets ready for its cues, even before it runs.
        """
        self.runner.sync()
        self.runner.staging.live.controls = controls
        if is_watched or self.runner.running:
            self._preparation.update(self.runner.conductor.cues)
        self.runner.step()

    def set_output(self) -> None:
        """Tell the stage what the operator has done to the picture. Call it before its step."""
        runner, stage = self.runner, self._stage
        stage.backdrop = runner.levels.fading_backdrop
        stage.output = Output(runner.master, runner.blackout, runner.frozen, runner.pattern)
        self._cameras.is_staged = self.projecting or is_staged(self._workspace.document)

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
            "overdubbing": runner.staging.live.overdub,
            "understudy on": runner.staging.live.understudied,
            "fading": runner.levels.fades,
        }
        return [name for name, on in states.items() if on]
