"""One frame of the studio: controls and events in, a new state and effects out."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from vrcanvas.controls import setup
from vrcanvas.controls.parameters import SHOT, Value
from vrcanvas.controls.signals import Signal
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import SIDES, Controls, Key, Scroll, Text
from vrcanvas.editor import actions, board, desk, dialog, hints, messages, playback
from vrcanvas.editor.actions import Action
from vrcanvas.editor.clip_recorder import ClipRecorder
from vrcanvas.editor.desk import Desk
from vrcanvas.editor.filing import Filing
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.gear.mappings import Mappings
from vrcanvas.editor.gear.page import GearPage
from vrcanvas.editor.hand_buttons import HandButtons
from vrcanvas.editor.importer import Importer
from vrcanvas.editor.instrument import Instrument, ToolInput
from vrcanvas.editor.layout_keeper import LayoutKeeper
from vrcanvas.editor.messages import Effect, Event
from vrcanvas.editor.offer_page import OfferPage
from vrcanvas.editor.palette import Palette
from vrcanvas.editor.pointer import Pointer
from vrcanvas.editor.remote import Remote
from vrcanvas.editor.room import Room
from vrcanvas.editor.settings_page import SettingsPage
from vrcanvas.editor.show import actions as show_actions
from vrcanvas.editor.show.booth import Booth
from vrcanvas.editor.stopwatch import Stopwatch
from vrcanvas.editor.timings import Timings
from vrcanvas.editor.tour import Tour
from vrcanvas.editor.tracks import actions as track_actions
from vrcanvas.editor.tracks.tab import Tab
from vrcanvas.editor.widgets import Ui
from vrcanvas.engine.casting import Casting
from vrcanvas.engine.faults import Faults
from vrcanvas.engine.frame import Camera, Frame, Output
from vrcanvas.engine.notices import Notice
from vrcanvas.engine.panels import Panel, Rect
from vrcanvas.engine.screen import Screen
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.tracks.live_stage import LiveStage
from vrcanvas.engine.tracks.tracks import Tracks
from vrcanvas.engine.workspace import Workspace
from vrcanvas.instruments.canvas.motions import Motions
from vrcanvas.instruments.canvas.tools.easel import Easel
from vrcanvas.instruments.canvas.tools.inspector import Inspector
from vrcanvas.instruments.canvas.tools.room_tools import RoomTools
from vrcanvas.instruments.canvas.tools.sheet import Sheet
from vrcanvas.instruments.canvas.tools.viewport import Viewport
from vrcanvas.instruments.gait.tools.gait import Gait
from vrcanvas.instruments.guide.tools.guide import Guide
from vrcanvas.instruments.sketch.tools.sketch import Sketch
from vrcanvas.jobs import Finished

INSTRUMENTS: tuple[type[Instrument], ...] = (Guide, Sketch, Gait)


class Studio:
    """Owns every tool, and advances them all by one frame at each `step`."""

    workspace: Workspace
    room: Room
    desk: Desk
    gear: Gear
    # These belong to one project, and are made anew when another is opened.
    stage: Stage
    casting: Casting
    palette: Palette
    importer: Importer
    filing: Filing
    easel: Easel
    sheet: Sheet
    room_tools: RoomTools
    inspector: Inspector
    takes: ClipRecorder
    tracks: Tracks
    tracks_tab: Tab
    instruments: dict[str, Instrument]  # by their tabs
    booth: Booth
    remote: Remote

    def __init__(self, defaults: Mapping[str, Value], folder: Path) -> None:
        """`defaults` are the parameters' values by address; file choosers start in `folder`."""
        self.workspace = Workspace(defaults)
        self.room, self.desk = Room(self.workspace), Desk()
        self.gear = Gear(self.workspace)
        self.pointers = {side: Pointer(side) for side in SIDES}
        self.pointer = self.pointers["right"]  # the one that last pressed
        self.head = self.desk.camera
        self.dialog: dialog.Dialog | None = None
        self.panel = Panel(desk.BOARD, dialog.WIDTH, dialog.HEIGHT)
        self._ui, self.layout_keeper = Ui(self.workspace), LayoutKeeper()
        self.hand_buttons, self.tour, self.timings = HandButtons(self), Tour(self), Timings()
        self.stopwatch, self.faults = Stopwatch(), Faults(self.workspace, self._stop)
        self._scroll = 0.0
        self._make_tools(folder)

    def _make_tools(self, folder: Path) -> None:
        workspace = self.workspace
        self.stage = Stage()
        motions = Motions(workspace)
        self.casting = Casting(workspace, self.stage, motions)
        self.palette = Palette(workspace, self.stage, self.casting)
        self.importer = Importer(workspace, self.palette.choose)
        self.filing = Filing(workspace, self.importer, self.show, folder)
        viewport = Viewport(workspace.project, board.SHEET)
        self.easel = easel = Easel(
            workspace, self.stage, motions, self.casting, self.palette, viewport, self.show
        )
        self.sheet, self.room_tools = Sheet(easel), RoomTools(easel)
        self.inspector = Inspector(easel, self.sheet, self.room_tools, self.filing)
        self.takes = ClipRecorder(workspace, self.stage, self.palette)
        self.tracks = Tracks(workspace, self.stage, self.gear)
        self.tracks_tab = Tab(self)
        self.instruments = {kind.name: kind(easel, self.filing) for kind in INSTRUMENTS}
        self.booth = self.instruments[Booth.name] = Booth(self)
        self.remote = remote = Remote(self)
        self._mappings = Mappings(workspace, self.gear, lambda: remote.endpoints)
        self.gear.start_project()
        self.faults.stopped.clear()
        self._dressed: object = None
        self._make_frame()

    def _make_frame(self) -> None:
        stage, booth, runner = self.stage, self.booth, self.booth.runner
        cameras, value = booth.cameras, self.workspace.value
        eye, spot = cameras.view(Screen("", ""), 1.0)
        self.frame = Frame(
            self.tracks.timeline.time,
            tuple(stage.shown),
            tuple(stage.props),
            stage.cast.snapshot(),
            stage.marks,
            stage.carried,
            frozenset(runner.staging.offstage),
            stage.active,
            tuple(self.tracks.marionettes.rigging.wires),
            runner.levels.look,
            Camera(eye.placement, value(SHOT[-1]), spot, False, cameras.spot, cameras.hand),
            Output(runner.master, runner.blackout, runner.frozen, booth.pattern),
            booth.volume.for_frame(cameras.spot, self.floor),
        )
        if (dressed := (stage.cast.bodies, booth.expected_bodies)) != self._dressed:
            self._dressed = dressed
            self.wardrobe = stage.cast.wardrobe()._replace(expected=booth.expected_bodies)

    @property
    def stage_place(self) -> Placement:
        return self.room.places["stage"] if self.workspace.in_vr else self.desk.stage

    @property
    def space(self) -> Placement:
        """From the coordinates of hung poses to the room."""
        return self.room.space if self.workspace.in_vr else self.desk.space

    @property
    def floor(self) -> Placement:
        """From the performers' coordinates to the room."""
        x, y = self.stage.scroll
        return self.stage_place.carrying(Placement((-x, -y, 0.0)))

    @property
    def tab(self) -> str:
        return "tracks" if self.tracks.showing else self.easel.tab

    @property
    def instrument(self) -> Instrument | None:
        return self.instruments.get(self.tab)

    @property
    def actions(self) -> Mapping[str, Action]:
        if self.tab == Booth.name:
            return show_actions.LOCKED if self.booth.locked else show_actions.ACTIONS
        return track_actions.ACTIONS if self.tracks.showing else actions.ACTIONS

    @property
    def recording(self) -> bool:
        return bool(self.takes.take) or self.tracks.recording

    @property
    def quiet(self) -> bool:
        """Whether a pause of some milliseconds would go unnoticed."""
        hands = any(pointer.down or pointer.gripping for pointer in self.pointers.values())
        return not (
            self.stage.playing
            or self.stage.driven
            or self.recording
            or self.booth.runner.levels.fades
            or self.palette.preview
            or hands
        )

    def step(self, controls: Controls, events: Iterable[Event]) -> list[Effect]:
        workspace = self.workspace
        elapsed = max(controls.time - workspace.time, 0.0)
        seconds = min(elapsed, playback.LONGEST_STEP)
        workspace.time, workspace.in_vr, workspace.hint = controls.time, controls.in_vr, ""
        workspace.notices = [entry for entry in workspace.notices if entry[1] > controls.time]
        self._scroll, workspace.picked = 0.0, None
        self.stopwatch.lap("input")
        self.gear.begin_frame()
        for event in events:
            if isinstance(event, Signal):
                self.gear.hear(event)
            else:
                self._handle(event)
                self.sync()

        if controls.in_vr:
            self.room.see(controls.head)
        self.gear.watched = isinstance(self.dialog, GearPage)
        if not self.gear.watched:
            self.gear.calibrating = False
        self.gear.make_hands(controls, None if controls.in_vr else self.desk.standing, self.panel)
        self._mappings.run(seconds)
        controls = self.gear.with_mapped_buttons()
        self.panel = self._blank_panel()
        self._scroll += self.hand_buttons.update(controls, seconds)
        self.stopwatch.lap("gear")
        self._work(seconds)
        playback.step(self, seconds, elapsed)
        self._make_frame()
        aside = self.instrument.stage_aside if self.instrument else 0.0
        wide = bool(self.tracks.marionettes.lives or (self.instrument and self.instrument.wide))
        self.desk.make_room(wide, aside, seconds)
        if not controls.in_vr:
            self.head = self.desk.camera
        elif controls.head:
            self.head = controls.head
        if not workspace.hint or (
            controls.in_vr and not (controls.left.tracked or controls.right.tracked)
        ):
            workspace.hint = hints.general(self, controls)
        self.panel.placement = self._blank_panel().placement  # it may have moved meanwhile
        board.draw_overlay(self, self._ui)
        self.stopwatch.lap("board")
        effects, workspace.effects = workspace.effects, []
        return effects

    def _handle(self, event: Event) -> None:
        workspace = self.workspace
        match event:
            case Key(name) if self.dialog and (name == "escape" or not self.dialog.plays_on):
                self.dialog.key(name)
            case Key("escape") if self.tab == Booth.name and self.booth.runner.running:
                self._drop_gestures()
                self.booth.runner.panic()
            case Key("escape"):
                if not (self.sheet.busy or self.sheet.tapping or self.room_tools.busy):
                    self.casting.deselect()
                self._drop_gestures()
            case Key(name):
                actions.press(self, name)
            case Text(text) if self.dialog:
                self.dialog.type(text)
            case Scroll(notches):
                self._scroll += notches
            case Finished():
                workspace.finish(event)
            case Notice(text, is_error):
                workspace.tell(text, is_error)
            case messages.Open(paths, units, up):
                self.importer.start_with(paths, units, up)
            case messages.Offer(leftovers) if leftovers:
                self.show(OfferPage(workspace, leftovers))
            case messages.FirstRun():
                self.tour.start()
            case messages.Perform():
                self.dialog = None  # an offer of rescued work waits for the studio
                self.booth.open(event)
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
            case messages.Command():
                self.remote.obey(event)
            case messages.Traffic():
                if event.lost > self.gear.traffic.lost:
                    self.gear.last_loss = workspace.time
                self.gear.traffic = event
            case messages.Listening():
                self.gear.listening = event
            case messages.GearFile(text):
                self.gear.setup = setup.parse(text)
            case messages.Opened(name, document):
                workspace.switch_to(name, document)
                self.dialog = None
                self._make_tools(self.filing.write_to)
                self.room.restore()
        if self.dialog and self.dialog.closed:
            self.dialog = None

    def sync(self) -> None:
        self.casting.sync()
        self.tracks.sync()

    def _blank_panel(self) -> Panel:
        if self.workspace.in_vr:
            return Panel(self.room.places["board"], dialog.WIDTH, dialog.HEIGHT)
        if self.desk.view == "stage":
            return Panel(self.desk.strip(), dialog.WIDTH, board.STRIP_HEIGHT)
        return Panel(desk.BOARD, dialog.WIDTH, dialog.HEIGHT)

    def _work(self, seconds: float) -> None:
        """Lay out the panel and let the tools act."""
        ui, pointer, scroll, run = self._ui, self.pointer, self._scroll, self.faults.run
        self.sync()
        for name, each_instrument in self.instruments.items():
            run(name, each_instrument.begin_frame, name == self.tab)
        self.stopwatch.lap("instruments")
        ui.begin(self.panel, pointer)
        ui.show("plate", Rect(0, 0, self.panel.width, self.panel.height))
        if self.dialog or self.tab != "clips" or self.panel.height == board.STRIP_HEIGHT:
            self.palette.hide()
        if page := self.dialog:
            page.draw(ui, scroll if pointer.on_panel else 0.0)
            if page.closed and self.dialog is page:
                self.dialog = None
        else:
            run(self.tab, board.draw, self, ui, scroll)
        self.stopwatch.lap("board")

        self.sync()
        sheet, tools, free = self.sheet, self.room_tools, ui.held is None and self.room.held is None
        free = free and not self.tracks.has_hands
        on_sheet = free and self.panel.sheet is not None and not tools.busy
        run("canvas", sheet.update, pointer, scroll, on_sheet)
        self.casting.sync()
        free, scrolled, instrument = free and not sheet.busy, False, self.instrument
        floor, places = self.floor, not instrument or instrument.places
        run("canvas", tools.update, pointer, floor, self.space, scroll, free and places)
        if instrument:
            frames = (floor, self.stage_place, self.space, self.head)
            scene = ToolInput(self.pointers, pointer, *frames, scroll, seconds, free)
            scrolled = bool(run(instrument.name, instrument.feel, scene))
        if not (
            self.workspace.in_vr or self.tracks.has_hands or (instrument and instrument.has_hands)
        ):
            scrolled = scrolled or tools.busy or tools.placing.hover is not None
            self.desk.orbit(pointer, 0.0 if scrolled else scroll)
        self.sync()
        self.easel.fields.sync()
        run("canvas", self.easel.joins.work)
        run(
            "tracks", self.tracks.feel, self.pointers, self.desk.camera, self.floor, scroll, seconds
        )
        self.stopwatch.lap("tools")

    def _stop(self, name: str) -> str:
        """After a fault in an instrument, or on its tab."""
        if name == "tracks":
            self.tracks.stop()
            self.tracks.armed.clear()
            self.tracks.sync()
            return "Every track has been disarmed."
        if name in self.instruments and name != Booth.name:
            self.instruments[name] = type(self.instruments[name])(self.easel, self.filing)
            self.faults.stopped.add(name)
            if self.tab == name:
                self.choose_tab("clips")
            return f"{name.title()} has stopped; choose its tab to start it again."
        self.reset()
        return ""

    def reset(self) -> None:
        """Let go of whatever the hands were doing, after a fault."""
        self._drop_gestures()
        self.dialog = None

    def _drop_gestures(self) -> None:
        self.sheet.cancel()
        self.room_tools.cancel()
        self.tracks.marionettes.handling.cancel()
        for instrument in self.instruments.values():
            instrument.cancel()

    def show(self, page: dialog.Dialog) -> None:
        self._drop_gestures()
        self.dialog = page
        self.workspace.notices = [entry for entry in self.workspace.notices if entry[0].is_error]
        if self.desk.view == "stage":
            self.desk.view = "room"

    def show_settings(self) -> None:
        self.show(SettingsPage(self.workspace, self.room, self.show_gear, self.tour.start))

    def show_gear(self) -> None:
        self.show(GearPage(self.workspace, self.gear, self.remote))

    def choose_tab(self, name: str) -> None:
        self._drop_gestures()
        name = Booth.name if self.booth.locked else name
        self.faults.stopped.discard(name)
        self.tracks.show(name == "tracks")
        if name != "tracks":
            self.easel.tab = name
        if self.instrument and self.instrument.stage_aside and self.desk.view == "canvas":
            self.desk.view = "room"
        if self.instrument or (name == "tracks" and self.room_tools.mode in ("body", "trail")):
            self.room_tools.choose("place")

    def toggle_recording(self) -> None:
        """On tracks if they show or one waits for the stage, and otherwise straight to a clip."""
        tracks = self.tracks
        if self.booth.runner.staging.overdub or (tracks.cued and not tracks.showing):
            self.workspace.tell("The show has the tracks. Record on them with an Overdub cue.")
            return
        on_tracks = tracks.active or any(
            isinstance(source, LiveStage) for source in tracks.armed.values()
        )
        if on_tracks and not self.takes.take:
            tracks.toggle_recording()
        else:
            self.takes.toggle()

    def stop_recording(self) -> None:
        self.takes.stop()
        self.tracks.stop()

    def rewind(self) -> None:
        self.tracks.seek((self.tracks.timeline.span or (0.0,))[0])

    def _may_undo(self) -> bool:
        """Not until a take is kept, or that would cut off the redo of whatever was undone."""
        carrying = self.tracks.marionettes.handling.gesture
        busy = self.instrument and self.instrument.busy
        self._drop_gestures()
        if carrying or busy:  # a string goes back where it was, or a gesture is dropped
            return False
        if self.tracks.recording:
            self.tracks.stop()
            self.workspace.tell("Recording has stopped. Undo again to drop that take.")
            return False
        return not self.tracks.recorder.keeping

    def undo(self) -> None:
        if self._may_undo():
            self.workspace.project.undo()

    def redo(self) -> None:
        if self._may_undo():
            self.workspace.project.redo()
