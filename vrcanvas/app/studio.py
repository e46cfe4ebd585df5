"""One frame of the studio: controls and events in, a frame and effects out."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from vrcanvas.app.editor import Belongings, Editor
from vrcanvas.app.instruments import INSTALLED, PARAMETERS
from vrcanvas.controls import setup
from vrcanvas.controls.parameters import SYSTEM_DIALOGS, Value
from vrcanvas.controls.player_input import PlayerInput, PlayerNews
from vrcanvas.controls.signals import Signal
from vrcanvas.controls.state import Controls, Key, KeyUp, Modifiers, Scroll, Text, WindowSize
from vrcanvas.editor import messages
from vrcanvas.editor.arrangement import PanelArrangement
from vrcanvas.editor.company.company import Company
from vrcanvas.editor.desk import Desk
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.messages import Effect, Event
from vrcanvas.editor.offer_page import OfferPage
from vrcanvas.editor.room import Room
from vrcanvas.editor.seat import FIRST_TAB
from vrcanvas.editor.system_dialog import FileRequest, SystemDialogPage
from vrcanvas.editor.toolbox import SHOT_TAB
from vrcanvas.editor.ui.surface import PanelSurface
from vrcanvas.engine.engine import Engine
from vrcanvas.engine.faults import Faults
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.live_bodies import Bodies
from vrcanvas.engine.notices import Notice
from vrcanvas.engine.playback import LONGEST_STEP
from vrcanvas.engine.stopwatch import Stopwatch
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.engine.workspace import Workspace
from vrcanvas.jobs import Began, Finished, Progress
from vrcanvas.show.show import Show


class SeatInput(NamedTuple):
    """What the devices of a seat other than the host's give in one frame."""

    controls: Controls
    events: Sequence[Event] = ()


class Studio:
    """Steps a project's engine and show, and an editor for each seat. It has no window or clock."""

    # These belong to one project, and are made anew when another is opened.
    engine: Engine
    show: Show
    company: Company
    editors: list[Editor]  # by their seats' numbers

    def __init__(self, defaults: Mapping[str, Value], folder: Path) -> None:
        """`defaults` are the parameters' values by address; file choosers start in `folder`."""
        self.workspace = workspace = Workspace(PARAMETERS, defaults)
        self.faults = Faults(workspace)
        self.faults.stop = self._stop
        self._bodies = Bodies(workspace)
        self._has_file_dialogs = False
        self._recent: list[str] = []
        hosts = self._belongings()
        self._bodies.readings = hosts.gear.readings
        self._open([hosts], folder, Stopwatch(), ())

    def _belongings(self) -> Belongings:
        gear, room = Gear(self.workspace, self._bodies), Room(self.workspace)
        return Belongings(gear, room, Desk(), PanelArrangement(), PanelSurface())

    def _open(
        self, seats: list[Belongings], folder: Path, stopwatch: Stopwatch, players: Iterable[str]
    ) -> None:
        self.faults.stopped.clear()
        self.engine = engine = Engine(self.workspace, INSTALLED, self._bodies, self.faults)
        engine.stopwatch = stopwatch
        self.show = Show(engine)
        kinds = {each.name: each.load(each.player) for each in INSTALLED if each.player}
        self.company = Company(engine, self.show, kinds)
        for name in players:
            self.company.hear(PlayerNews(name, True))
        self.editors = [
            Editor(number, engine, self.show, self.company, belongings, folder)
            for number, belongings in enumerate(seats)
        ]
        self.host.offer_recent(self._recent)
        self.host.recording.clips.recover()
        engine.tracks.recorder.recover()

    def add_seat(self) -> int:
        """For another person. Returns its number; `step` is then given their input too."""
        number, folder = len(self.editors), self.host.filing.write_to
        self.editors.append(
            Editor(number, self.engine, self.show, self.company, self._belongings(), folder)
        )
        return number

    @property
    def host(self) -> Editor:
        """Of whoever started the studio."""
        return self.editors[0]

    @property
    def stopwatch(self) -> Stopwatch:
        return self.engine.stopwatch

    @property
    def frame(self) -> Frame:
        return self.engine.frame

    @property
    def wardrobe(self) -> Wardrobe:
        return self.engine.wardrobe

    @property
    def recording(self) -> bool:
        return any(editor.recording.is_on for editor in self.editors)

    @property
    def _system_dialog(self) -> SystemDialogPage | None:
        page = self.host.toolbox.page
        top = page.top if page and not page.closed else None
        return top if isinstance(top, SystemDialogPage) else None

    @property
    def file_request(self) -> FileRequest | None:
        """What the system's file dialog is to be asking just now, if anything."""
        return page.request if (page := self._system_dialog) else None

    @property
    def quiet(self) -> bool:
        """Whether a pause of some milliseconds would go unnoticed."""
        engine = self.engine
        bodies = self._bodies
        is_live = engine.tracks.armed or bodies.all or bodies.faces.all or bodies.voice.is_on
        if engine.transport.playing or is_live or self.show.runner.levels.fades:
            return False
        return all(editor.is_at_rest for editor in self.editors)

    def step(
        self, controls: Controls, events: Iterable[Event], guests: Sequence[SeatInput] = ()
    ) -> list[Effect]:
        """The order of a frame is in docs/development.md. `guests` are the seats after the host."""
        workspace, lap = self.workspace, self.stopwatch.lap
        elapsed = max(controls.time - workspace.time, 0.0)
        seconds = min(elapsed, LONGEST_STEP)
        workspace.time, workspace.picked = controls.time, None
        workspace.notices = [entry for entry in workspace.notices if entry[1] > controls.time]
        is_alone_at_a_desk = not (guests or controls.in_vr or self.host.seat.in_air)
        workspace.uses_system_dialogs = (
            self._has_file_dialogs and is_alone_at_a_desk and workspace.value(SYSTEM_DIALOGS)
        )
        lap("input")

        for number, (seat_controls, seat_events) in enumerate([(controls, events), *guests]):
            self._hear(number, seat_controls, seat_events)
        editors, engine = self.editors[: 1 + len(guests)], self.engine
        self.company.lend_gear(self.host.gear)
        for editor in editors:
            editor.read_hands(seconds)
        lap("gear")

        self.show.begin_cues(self.host.gear.controls, self.host.toolbox.current is self.host.booth)
        lap("instruments")

        engine.stage.dragged, engine.stage.previews = {}, {}
        for editor in editors:
            editor.lay_out_panels(seconds)
            engine.casting.sync()  # the tools act on what its buttons have done
            lap("panels")
            editor.use_tools(seconds)
            editor.touch_stage()
            lap("tools")

        self.company.step(self.host.gear, self.host.surroundings.floor, seconds)
        lap("tools")

        engine.in_room = controls.in_vr
        self.show.set_output()
        frame = engine.step(elapsed)

        for editor in editors:
            editor.see(frame, seconds)
            lap("tools")
            editor.finish_panels()
            lap("panels")
        effects, workspace.effects = workspace.effects, []
        return effects + self.host.seat.buzzes

    def _hear(self, number: int, controls: Controls, events: Iterable[Event]) -> None:
        self.editors[number].begin_frame(controls)
        for event in events:
            editor = self.editors[number]
            if isinstance(event, Signal):
                editor.gear.hear(event)
                continue
            if isinstance(event, PlayerNews | PlayerInput):
                self.company.hear(event)
                continue
            if isinstance(event, Key | KeyUp | Text | Scroll | Modifiers | WindowSize):
                editor.handle(event)
            else:
                self._handle(event)
            if editor is not self.editors[number]:  # another project has been opened
                self.editors[number].begin_frame(controls)
            self.engine.casting.sync()

    def _handle(self, event: Event) -> None:
        workspace, host = self.workspace, self.host
        match event:
            case Finished():
                workspace.finish(event)
            case Began() | Progress():
                workspace.follow(event)
            case messages.VersionsChanged():
                workspace.versions_revision += 1
            case Notice(text, is_error):
                workspace.tell(text, is_error)
            case messages.Open(paths, units, up):
                host.importer.start_with(paths, units, up)
            case messages.Offer(leftovers) if leftovers:
                host.toolbox.show(OfferPage(workspace, leftovers))
            case messages.FirstRun():
                host.start_tour()
            case messages.Perform(venue, resume):
                host.booth.pages.lock(True)  # an offer of rescued work waits for the studio
                self.show.open(venue, resume)
            case messages.Named(name):
                workspace.name = name
                workspace.tell(f"Saved as {name}. Every change goes there from now on.")
            case messages.Saving(working):
                workspace.saving = working
                if self.recording and not working:
                    self.stop_recording()
                    workspace.tell(
                        "Recording has stopped. What was performed so far is kept.", True
                    )
            case messages.Rescuing(active):
                workspace.rescuing = active
            case messages.Picked(name):
                workspace.picked = name
            case messages.FileDialogs():
                self._has_file_dialogs = True
            case messages.FilesChosen(paths) if asking := self._system_dialog:
                asking.answer([Path(path) for path in paths])
            case messages.Dropped(paths):
                host.filing.open_dropped([Path(path) for path in paths])
            case messages.Recent(paths):
                self._recent = paths
                host.offer_recent(paths)
            case messages.Command():
                host.remote.obey(event)
            case messages.Traffic():
                host.gear.hear_traffic(event)
            case messages.Listening():
                host.gear.listening = event
            case messages.LayoutFile(text):
                host.interface.load_layouts(text)
            case messages.GearFile(text):
                host.gear.setup = setup.parse(text)
            case messages.Opened(name, document):
                workspace.switch_to(name, document)
                self._open(
                    [editor.belongings for editor in self.editors],
                    host.filing.write_to,
                    self.stopwatch,
                    self.company.players,
                )
                self.host.belongings.room.restore()
        if (page := self.host.toolbox.page) and page.closed:
            self.host.toolbox.page = None

    def _stop(self, name: str) -> str:
        """After a fault in an instrument, or on its tab."""
        tracks = self.engine.tracks
        if name in (SHOT_TAB, tracks.name, *tracks.mixer.sources):
            tracks.disarm_all()
            return "Every track has been disarmed."
        instrument = next((each for each in INSTALLED if each.name == name), None)
        tools = self.host.toolbox.all.get(name)
        if instrument is None or (tools and tools.works_on_every_tab):
            self.reset()
            return ""
        self.engine.make_sources(instrument)
        for editor in self.editors:
            was_showing = editor.toolbox.current_name == name
            editor.make_tools(instrument)
            if was_showing:
                editor.toolbox.choose_tab(FIRST_TAB)
        self.faults.stopped.add(name)
        self.engine.casting.refresh()
        return f"{name.title()} has stopped; choose its tab to start it again."

    def reset(self) -> None:
        """Let go of whatever the hands were doing, after a fault."""
        for editor in self.editors:
            editor.toolbox.reset()

    def stop_recording(self) -> None:
        for editor in self.editors:
            editor.recording.stop()
