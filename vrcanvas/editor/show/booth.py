"""The Show tab: the cue list, the look of the stage, and the screens."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from vrcanvas.controls import parameters as p
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Hand
from vrcanvas.editor import messages
from vrcanvas.editor.form import Form
from vrcanvas.editor.instrument import Instrument, ToolInput
from vrcanvas.editor.show.pages import ShowPages
from vrcanvas.editor.show.volume import DomeGuide, Volume
from vrcanvas.editor.widgets import Row, Ui, shortened
from vrcanvas.engine.body import Body
from vrcanvas.engine.camera import Cameras
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.screen import Screen
from vrcanvas.show.records import SCREENS
from vrcanvas.show.runner import Runner
from vrcanvas.show.staging import TAB

if TYPE_CHECKING:
    from vrcanvas.app.studio import Studio

HOME = "Home"  # the venue, until another is named
_ASSETS = ("cues", "clips", "costumes", "tracks", "shapes")


class Booth(Instrument):
    """The Show tab, which ties together the cue runner, the cameras and the screens."""

    name = TAB
    wide = True

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio.easel, studio.filing)
        self.studio = studio
        self.runner: Runner = Runner(studio)
        self.cameras = Cameras(studio)
        self.volume = Volume(
            self.workspace, studio.gear, lambda: cast(DomeGuide, studio.instruments["guide"])
        )
        self.pages = ShowPages(self)
        self.projecting = False  # whether the venue's screens are open
        self.pattern = "off"
        self.expected_bodies: list[Body] = []  # that cues may bring on
        self._prepared: object = None
        self._screens: tuple[object, dict[int, Screen]] = (None, {})

    @property
    def locked(self) -> bool:
        return self.workspace.project.locked

    def lock(self, locked: bool) -> None:
        if locked:
            self.studio.stop_recording()
            self.studio.reset()
            self.studio.choose_tab(self.name)
        self.workspace.project.locked = locked

    def open(self, opening: messages.Perform) -> None:
        """The screens are dark until the first GO."""
        self.lock(True)
        self.projecting = True
        if opening.venue:
            self.workspace.project.set_state("venue", opening.venue)
        self.runner.open_show(opening.resume)

    @property
    def venue(self) -> str:
        first = next((screen.venue for screen in self.workspace.document[SCREENS].values()), HOME)
        return str(self.workspace.document.state.get("venue", first))

    @property
    def screens(self) -> dict[int, Screen]:
        """The venue's."""
        if (seen := (self.workspace.project.revisions[SCREENS.name], self.venue)) != self._screens[
            0
        ]:
            every = sorted(self.workspace.document[SCREENS].items())
            self._screens = (
                seen,
                {key: screen for key, screen in every if screen.venue == self.venue},
            )
        return self._screens[1]

    @property
    def played(self) -> Instrument | None:
        """The instrument that a cue has put in the performer's hands."""
        role = self.runner.staging.roles.get(self.stage.active or 0)
        live = role and role.source in ("guide", "gait") and not self._moving_volume
        return self.studio.instruments[role.source] if role and live else None

    @property
    def _moving_volume(self) -> bool:
        return self.pages.page == "volume" and not self.locked

    @property
    def has_hands(self) -> bool:
        return bool(self.played and self.played.has_hands)

    @property
    def busy(self) -> bool:
        return bool(self.played and self.played.busy)

    @property
    def places(self) -> bool:
        return not (self.locked or self.played or self._moving_volume)

    def bindings(self, main: bool) -> dict[str, str]:
        return self.played.bindings(main) if self.played else {}

    def holds(self, hand: Hand) -> bool:
        return bool(self.played and self.played.holds(hand))

    def begin_frame(self, chosen: bool) -> None:
        super().begin_frame(False)
        workspace, runner = self.workspace, self.runner
        runner.sync()
        if chosen or runner.running:
            edits = [workspace.project.revisions[table] for table in _ASSETS]
            seen = (edits, len(self.stage.performers), workspace.busy)
            if seen != self._prepared:
                self._prepared = seen
                runner.staging.prepare(runner.conductor.cues)
                acts = [*runner.staging.expected]
                acts += [
                    act
                    for instrument in self.studio.instruments.values()
                    for act in instrument.prepared
                ]
                self.expected_bodies = list(dict.fromkeys(act.body for act in acts))
        runner.step()
        self.volume.listen()

    def feel(self, scene: ToolInput) -> bool:
        if self._moving_volume and not self.studio.dialog:
            self.wires += self.volume.feel(scene)
        played = self.played
        return bool(played and self.studio.faults.run(played.name, played.feel, scene))

    def drive(self, seconds: float) -> None:
        """Its turn comes later, in `Staging.drive`."""

    def posed(self, floor: Placement) -> None:
        if self.played:
            self.played.posed(floor)

    def draw_form(self, form: Form) -> str:
        self.pages.draw_form(form)
        standby = self.runner.conductor.standby
        return shortened(f"Standing by: {standby.title}", 36) if standby else "No cue stands by"

    def draw_board(self, ui: Ui, area: Rect, tools: Row, scroll: float) -> None:
        self.pages.draw(ui, area, tools, scroll)

    def look(self) -> object:
        runner, conductor = self.runner, self.runner.conductor
        sliding = self.pages.page != "cues" and not self.locked
        return (
            (conductor.current, conductor.standby, len(conductor.pending), self.pages.page),
            (runner.blackout, runner.frozen, runner.panicking, runner.running, self.locked),
            sliding and (*map(self.workspace.value, p.SHOWING), *runner.staging.offstage),
        )

    def hint(self) -> str:
        if self.played:
            return self.played.hint()
        if self.locked and self.workspace.in_air:
            return "The show is locked, so a touch does nothing. Point, and pull the trigger."
        return "Space is GO, and Esc a panic. The arrows choose the cue that stands by." + (
            "" if self.locked else " Set the stage, then press Capture to make a cue of it."
        )

    def readout(self) -> tuple[str, str]:
        conductor = self.runner.conductor
        current = conductor.find(conductor.current)
        title = f"Cue {current.title}" if current else "Before the first cue"
        return shortened(title, 30), self.doing

    @property
    def doing(self) -> str:
        """The next countdown, or else the conditions."""
        if pending := min(self.runner.conductor.pending, key=lambda it: it.time, default=None):
            return f"cue {pending.cue.number} in {pending.time - self.workspace.time:.0f} s"
        return ", ".join(self.conditions)

    @property
    def conditions(self) -> list[str]:
        runner = self.runner
        states = {
            "panic": runner.panicking,
            "blackout": runner.blackout,
            "frozen": runner.frozen,
            "test pattern": self.pattern != "off",
            "dark until GO": not runner.levels.master.end and not runner.panicking,
            "stopped": runner.running and not self.stage.playing,
            "overdubbing": runner.staging.overdub,
            "understudy on": any(watch.lost for watch in runner.staging.watches.values()),
            "fading": runner.levels.fades,
        }
        return [name for name, on in states.items() if on]
