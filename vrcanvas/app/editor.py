"""One seat's editor: its panels, its tools and its hands, put together for one project."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from vrcanvas.app import deliveries
from vrcanvas.app.instruments import INSTALLED
from vrcanvas.app.tour_steps import tour_steps
from vrcanvas.controls.parameters import FOLLOW, LEFT_HANDED, ONION
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import Controls, Key, KeyUp, Modifiers, Scroll, Text, WindowSize
from vrcanvas.editor import view_actions
from vrcanvas.editor.actions import Action, Actions
from vrcanvas.editor.arrangement import PanelArrangement
from vrcanvas.editor.clip_recorder import ClipRecorder
from vrcanvas.editor.common_actions import CommonActions
from vrcanvas.editor.company.company import Company
from vrcanvas.editor.company.tools import PLAYERS, CompanyTools
from vrcanvas.editor.desk import Desk
from vrcanvas.editor.drills.tools import DRILLS, DrillTools
from vrcanvas.editor.exporting import Exporter
from vrcanvas.editor.filing import Filing
from vrcanvas.editor.gear.gear import Gear
from vrcanvas.editor.gear.mappings import Mappings
from vrcanvas.editor.gear.page import GearPage
from vrcanvas.editor.gear.voice_tab import microphone_action
from vrcanvas.editor.hand_buttons import HandButtons
from vrcanvas.editor.importer import Importer
from vrcanvas.editor.life.buttons import ReactionButtons
from vrcanvas.editor.life.reaction_page import ReactionPage
from vrcanvas.editor.navigation import Navigation
from vrcanvas.editor.onion_skins import OnionSkins
from vrcanvas.editor.palette import Palette
from vrcanvas.editor.panels.kinds import panel_kinds
from vrcanvas.editor.panels.transport import TransportBar
from vrcanvas.editor.placing import Placing
from vrcanvas.editor.record_button import RecordButton
from vrcanvas.editor.remote import Remote
from vrcanvas.editor.room import Room
from vrcanvas.editor.scene_tools import SceneTools
from vrcanvas.editor.seat import FIRST_TAB, Seat
from vrcanvas.editor.shell.interface import Interface
from vrcanvas.editor.shot.tab import ShotTab
from vrcanvas.editor.show.actions import running_actions
from vrcanvas.editor.show.booth import Booth
from vrcanvas.editor.skin_watch import SkinWatch
from vrcanvas.editor.surroundings import Surroundings
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.toolbox import SHOT_TAB, SHOW_TAB, Toolbox
from vrcanvas.editor.tools import ToolInput
from vrcanvas.editor.tour import Tour
from vrcanvas.editor.tracks.seat_tracks import SeatTracks
from vrcanvas.editor.ui.surface import PanelSurface
from vrcanvas.engine.engine import Engine
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.instrument import Instrument
from vrcanvas.engine.layers import ClipLayer
from vrcanvas.show.show import Show

NO_CONTROLLER = "No controller is tracked. Switch one on, or close the headset's own menu."


class Belongings(NamedTuple):
    """What a seat keeps when another project is opened."""

    gear: Gear
    room: Room
    desk: Desk
    arrangement: PanelArrangement
    surface: PanelSurface


class Editor:
    """Reads one seat's input, lays out their panels, and lets their tools act."""

    def __init__(
        self,
        number: int,
        engine: Engine,
        show: Show,
        company: Company,
        belongings: Belongings,
        folder: Path,
    ) -> None:
        """File choosers start in `folder`."""
        self._engine, self._show, self.belongings = engine, show, belongings
        self._workspace = workspace = engine.workspace
        self.seat = seat = Seat(number, engine.scene)
        self.gear = belongings.gear
        self.surroundings = around = Surroundings(
            seat, belongings.room, belongings.desk, belongings.arrangement
        )
        self.toolbox = toolbox = Toolbox(seat, workspace, around, engine.faults)
        self.actions = Actions(engine.casting)
        self.palette, self.placing = Palette(seat, engine.scene), Placing(seat, engine.scene)
        self.importer = Importer(workspace, self.palette.reveal)
        exporter = Exporter(
            seat, engine.scene, engine.tracks, partial(deliveries.stage_writer, engine, show)
        )
        self.filing = Filing(workspace, self.importer, exporter, toolbox.show, folder)
        self._skin_watch = SkinWatch(engine.scene, toolbox, self.filing.save_limbs)
        self.seat_tracks = SeatTracks(seat, engine.tracks)
        clip_recorder = ClipRecorder(seat, engine.scene, self.palette)
        self.recording = RecordButton(seat, workspace, self.seat_tracks, clip_recorder)
        self.context = context = ToolContext(
            seat,
            engine,
            self.surroundings,
            belongings.gear,
            toolbox,
            self.actions,
            self.palette,
            self.filing,
            self.placing,
            self.seat_tracks,
            self.recording,
            ReactionButtons(workspace, seat, belongings.gear, engine.tracks),
        )
        self._offered: dict[object, Mapping[str, Action]] = {}
        for instrument in INSTALLED:
            self.make_tools(instrument)
        toolbox.add("scene", SceneTools(context))
        toolbox.add(DRILLS, drills := DrillTools(context))
        toolbox.add(PLAYERS, players := CompanyTools(context, company))
        self.booth = Booth(context, show)
        self.shot = ShotTab(context)
        toolbox.add(SHOT_TAB, self.shot)
        toolbox.add(SHOW_TAB, self.booth)
        if workspace.document.state.get("tracks"):
            seat.tab = SHOT_TAB
        around.arrangement.choose(toolbox.current.layout)
        self.tour: Tour | None = None
        self._navigation, transport = Navigation(seat, engine.stage, around), TransportBar(context)
        kinds = panel_kinds(context, transport)
        self.interface = Interface(
            context, belongings.surface, transport, kinds, self._showing_tour
        )
        self.actions.common = (
            CommonActions(context, self._show_gear, self.start_tour).all()
            | view_actions.at_a_desk(around, self._navigation, self.interface.docked.maximise)
            | view_actions.in_a_headset(around)
            | view_actions.of_panels(workspace, seat, around, kinds)
            | self.interface.actions()
            | {"microphone": microphone_action(workspace, engine.bodies.voice)}
            | {"to-shot": self.shot.to_shot(), DRILLS: drills.opener(), PLAYERS: players.opener()}
        )
        self.actions.offered = self._offered_actions
        self.remote = Remote(context, show)
        self._mappings = Mappings(workspace, belongings.gear, lambda: self.remote.endpoints)
        self.hand_buttons, self.onion_skins = HandButtons(context), OnionSkins()
        self._controls, self._notches = Controls(0.0), 0.0
        belongings.desk.through = None
        seat.head = belongings.desk.camera
        self._navigation.frame_all()
        belongings.gear.start_project()

    def make_tools(self, instrument: Instrument) -> None:
        """Afresh, as after a fault in them."""
        if instrument.tools:
            self.toolbox.add(instrument.name, instrument.load(instrument.tools)(self.context))
            self._offered.clear()

    def offer_recent(self, projects: list[str]) -> None:
        """In the File menu and in the file browser."""
        for name in self.filing.recent_actions():
            del self.actions.common[name]
        self.filing.recent = [Path(project) for project in projects]
        self.actions.common |= self.filing.recent_actions()
        self._offered.clear()

    def _offered_actions(self) -> Mapping[str, Action]:
        """The common ones, under those of the tools that have the hands."""
        toolbox = self.toolbox
        key = (self.seat.tab, self._workspace.project.locked, toolbox.current.shows_sheet)
        if key not in self._offered:
            offered = dict(self.actions.common)
            for tools in toolbox.of_the_tab.values():
                if tools.offers_actions:
                    offered |= tools.actions(offered)
            self._offered[key] = offered
        return self._offered[key]

    def _showing_tour(self) -> Tour | None:
        return self.tour if self.tour and self.tour.is_showing else None

    def _show_gear(self) -> None:
        self.toolbox.show(GearPage(self._workspace, self.seat, self.gear, self.remote))

    def start_tour(self) -> None:
        self.toolbox.page = None
        self.toolbox.choose_tab(FIRST_TAB)
        self.tour = Tour(self._workspace, tour_steps(self.context))

    @property
    def is_at_rest(self) -> bool:
        hands = any(pointer.down or pointer.gripping for pointer in self.seat.pointers.values())
        return not (hands or self.recording.is_on or self.palette.preview)

    def begin_frame(self, controls: Controls) -> None:
        self.seat.in_vr, self.seat.hint, self.seat.buzzes = controls.in_vr, "", []
        self._controls, self._notches = controls, 0.0
        self.gear.begin_frame()

    def handle(self, event: Key | KeyUp | Text | Scroll | Modifiers | WindowSize) -> None:
        match event:
            case Key(name):
                self._press(name)
            case KeyUp(name):
                self.context.reactions.release(name)
            case Text(text):
                self.interface.type(text)
            case Scroll(notches):
                self._notches += notches
            case Modifiers(names):
                self.seat.modifiers = self.interface.surface.modifiers = set(names)
            case WindowSize(width, height):
                self.surroundings.desk.resize(width, height)
        self._drop_closed_page()

    def _press(self, key: str) -> None:
        toolbox, pointer = self.toolbox, self.seat.pointer
        page, had_menu = toolbox.page.top if toolbox.page else None, self.interface.ui.has_menu
        # Escape leaves a page even from its text field. Under a show's lock, no key is held up.
        goes_past = self._show.locked or (key == "escape" and page and not had_menu)
        if self.interface.take_key(key) and not goes_past:
            return
        if page and (key == "escape" or not page.plays_on):
            page.key(key)
        elif key == "escape":
            for tools in toolbox.working.values():
                tools.escape()
            toolbox.cancel()
        elif self._plays_a_reaction(key):
            pass
        elif key in ("delete", "backspace") and self.seat.pointed is not None:
            self.placing.remove(self.seat.pointed)
        elif key == "f" and pointer.spot and not pointer.on_panel and self.seat.tab != SHOW_TAB:
            self.actions.perform("frame")  # over the stage, it is the stage that is fitted
        else:
            self.actions.press(key)

    def _plays_a_reaction(self, key: str) -> bool:
        """A show's own keys stay the operator's."""
        runs_the_show = self.seat.tab == SHOW_TAB and any(
            key in action.keys for action in running_actions(self._show.runner).values()
        )
        return not runs_the_show and self.context.reactions.press_key(key)

    def _drop_closed_page(self) -> None:
        if self.toolbox.page and self.toolbox.page.closed:
            self.toolbox.page = None

    def read_hands(self, seconds: float) -> None:
        """Make hands of the devices and the gear, point them, and act on their buttons."""
        gear, around, controls = self.gear, self.surroundings, self._controls
        if controls.in_vr:
            around.room.see(controls.head)
        else:
            controls = controls._replace(right=self._navigation.grab(controls.right))
        gear.watched = isinstance(self.toolbox.page, GearPage)
        gear.calibrating = gear.calibrating and gear.watched
        standing = None if controls.in_vr else around.desk.standing
        gear.make_hands(controls, standing, around.main_panel if gear.setup.surface else None)
        if self.seat.is_host:
            self._mappings.run(seconds)
        self.context.reactions.step()
        if isinstance(self.toolbox.page, ReactionPage):
            self.toolbox.page.listen()
        self._controls = gear.with_mapped_buttons()
        flicks = self.hand_buttons.update(self._controls, seconds)
        self.interface.scroll(self._notches, seconds)
        self._notches += flicks
        needs_the_floor = self.toolbox.current.needs_the_floor
        self.interface.follow(self.hand_buttons.is_performing, needs_the_floor, seconds)

    def lay_out_panels(self, seconds: float) -> None:
        for name, tools in self.toolbox.all.items():
            self._engine.faults.run(name, tools.begin_frame)
        self.interface.lay_out(self._notches, seconds)
        self._drop_closed_page()

    def use_tools(self, seconds: float) -> None:
        seat, around, toolbox, placing = self.seat, self.surroundings, self.toolbox, self.placing
        ui, is_taken = self.interface.ui, self.interface.has_pointer or around.room.held
        is_free = not (is_taken or self.seat_tracks.in_hand)
        places = (around.floor, around.stage, around.space, seat.head)
        # With Alt the wheel is the camera's, as a drag is, whatever has the mouse.
        zooms = "alt" in seat.modifiers and not (seat.in_vr or seat.pointer.on_panel)
        notches = 0.0 if zooms else self._notches
        given = ToolInput(seat.pointers, seat.pointer, *places, notches, seconds, is_free)
        given = given._replace(hovered=ui.hovered, carried=ui.carried, dropped=ui.dropped)
        ui.dropped = None
        used_wheel, may_place = False, True
        for name, tools in toolbox.working.items():
            if tools.works_while_offering or not tools.offer:
                used_wheel |= bool(self._engine.faults.run(name, tools.handle_input, given))
                may_place = may_place and tools.allows_placing
            if tools.has_pointer:
                given = given._replace(free=False)
        placing.update(seat.pointer, given.floor, notches, given.free and may_place)
        if not seat.in_vr:
            used_wheel = used_wheel or placing.busy or placing.is_turning or toolbox.has_hands
            notches = 0.0 if used_wheel and not zooms else self._notches
            self._navigation.steer(seat.pointer, notches, not toolbox.has_hands)

    def touch_stage(self) -> None:
        """Tell the stage what this seat is dragging, and what it is pointing at."""
        stage, performer = self._engine.stage, self.seat.performer
        stage.dragged |= self.placing.dragged
        previews = (tools.preview for tools in self.toolbox.working.values())
        if (preview := next(filter(None, previews), None)) and performer is not None:
            stage.previews[performer] = ClipLayer(preview.act, preview.time, preview.shift)
        if self.seat.is_host:
            self._engine.cameras.held = self._camera_in_hand()
            stage.volume_guides = self.booth.volume.guides(self.surroundings.floor)

    def _camera_in_hand(self) -> Placement | None:
        """The other hand; or at a desk, its own view. A hand that is lost holds still."""
        seat, around = self.seat, self.surroundings
        hand = seat.pointers["right" if self._workspace.value(LEFT_HANDED) else "left"].hand
        if seat.in_vr or hand.in_air:
            return around.floor.relative(hand.aim) if hand.tracked else None
        return None if self._show.locked else around.floor.relative(around.desk.camera)

    def see(self, frame: Frame, seconds: float) -> None:
        """Follow what the engine has just made."""
        seat, around, working = self.seat, self.surroundings, self.toolbox.working
        self._show_onion_skins(frame)
        self._scroll_floor(frame, seconds)
        floor = around.floor
        for name, tools in working.items():
            self._engine.faults.run(name, tools.posed, floor)
        draws_back = any(tools.draws_back for tools in working.values())
        around.desk.make_room(draws_back, seconds)
        if not seat.in_vr:
            self._navigation.follow(self.toolbox.framing, seconds)
            seat.head = around.desk.camera
        elif self._controls.head:
            seat.head = self._controls.head
        self.recording.clips.record(frame, is_interrupted=self._engine.tracks.recording)
        if seat.is_host:
            self._skin_watch.step(self.is_at_rest and not self.seat_tracks.in_hand)

    def _show_onion_skins(self, frame: Frame) -> None:
        performer, around = self.seat.performer, None
        if self._workspace.value(ONION) and performer not in self._engine.stage.driven:
            centres = (tools.onion_centre for tools in self.toolbox.working.values())
            around = next(filter(None, centres), self.seat.playhead)
        if self.toolbox.sole:
            around = None
        if around and performer is not None:
            around = replace(
                around, act=self._engine.stage.outfitter.dressed(performer, around.act)
            )
        self.onion_skins.show(around, frame.marks.get(performer or 0))

    def _scroll_floor(self, frame: Frame, seconds: float) -> None:
        """It holds still under a hand that is at work in the room."""
        engine, performer = self._engine, self.seat.performer
        is_on_treadmill = False
        if performer is not None and not engine.tracks.plays_takes(performer):
            is_on_treadmill = engine.casting.source_of(performer).is_on_treadmill(performer)
        follows = is_on_treadmill or (self._workspace.value(FOLLOW) and not self.seat.in_vr)
        is_home = not follows and self.surroundings.scroll == (0.0, 0.0)
        if is_home or self.placing.busy or self.toolbox.busy:
            return
        rules = {tools.floor_rule for tools in self.toolbox.working.values()}
        followed = performer if follows and "home" not in rules else None
        seconds = 0.0 if "still" in rules else seconds
        self.surroundings.follow(frame, followed, is_on_treadmill, seconds)

    def finish_panels(self) -> None:
        seat, controls, tools = self.seat, self._controls, self.toolbox.current
        if controls.in_vr and not (controls.left.tracked or controls.right.tracked):
            seat.hint = NO_CONTROLLER
        elif not seat.hint:
            offer = tools.offer
            seat.hint = f"Press {offer.label}, or choose another tab." if offer else tools.hint()
        if self._show.locked and seat.pointer.near:
            seat.hint = "The show is locked, so a touch does nothing. Pull the trigger, or pinch."
        self.interface.status.hint = seat.hint
        self.interface.place()

    def resize(self, width: int, height: int) -> None:
        """For a picture: lay the panels out for a window of this size, with no time passing."""
        self.surroundings.desk.resize(width, height)
        self.seat.pointer.pressed = False
        for _ in range(3):  # Dear ImGui needs two more for a window that is new or resized
            self.interface.lay_out_now()
        if not self.seat.in_vr:
            self._navigation.follow(self.toolbox.framing, math.inf)
            self.seat.head = self.surroundings.desk.camera
        self.interface.place()
