"""The Shot tab: the timeline, its Inspector, and the tools that work in the room."""

import math
from collections.abc import Mapping

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.parameters import LEFT_HANDED
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import SIDES
from vrcanvas.editor.actions import Action
from vrcanvas.editor.arrangement import PERFORM
from vrcanvas.editor.palette import DraggedClip
from vrcanvas.editor.shot import framing
from vrcanvas.editor.shot.adding import Adding
from vrcanvas.editor.shot.axis import ZOOM, TimeAxis
from vrcanvas.editor.shot.bench import ARRANGE, PATH, POSE, Bench
from vrcanvas.editor.shot.editing import Editing
from vrcanvas.editor.shot.inspector import ShotInspector
from vrcanvas.editor.shot.key_actions import KeyActions
from vrcanvas.editor.shot.lane_actions import LaneActions
from vrcanvas.editor.shot.path_tool import PathTool
from vrcanvas.editor.shot.pose_inspector import PoseInspector
from vrcanvas.editor.shot.pose_tool import PoseTool
from vrcanvas.editor.shot.poses import PoseEdits
from vrcanvas.editor.shot.thing_tool import ThingTool
from vrcanvas.editor.shot.timeline import ShotTimeline
from vrcanvas.editor.shot.times import clock
from vrcanvas.editor.shot.viewfinder import Viewfinder
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.toolbox import SHOT_TAB
from vrcanvas.editor.tools import Tab, ToolFraming, ToolInput, Tools
from vrcanvas.editor.tracks.actions import TrackActions
from vrcanvas.editor.tracks.kinds import track_tools
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine import labels
from vrcanvas.engine.overlay import Caption
from vrcanvas.engine.shots.lanes import LIGHT, PROP
from vrcanvas.engine.shots.operations import lanes, opening
from vrcanvas.engine.shots.operations import things as thing_edits
from vrcanvas.engine.shots.records import LANES, open_strip
from vrcanvas.engine.tracks import operations
from vrcanvas.engine.wires import Wire
from vrcanvas.motion import titles

MISS_LINE = 0.008  # metres of radius
CAPTIONS_AT = (0.18, 0.26)  # from a performer's mark, as shares of its distance from the eyes
_NO_BOARD = (
    "The shot has no board. Its lanes are in the Timeline, and its controls in the Inspector."
)
_HINTS = {
    ARRANGE: "Add strips and drag them. Pose keys poses. Arm a track and Record to perform.",
    POSE: "Press a joint to turn it, or pull a hand, foot, the hips or head. A change is a key.",
}


class ShotTab(Tools):
    """Puts those parts together for one seat."""

    tabs = (
        Tab(SHOT_TAB, "Put motions, poses and cameras on one timeline, and record", "4", "film"),
    )
    layout, works_while_offering = PERFORM, True

    def __init__(self, context: ToolContext) -> None:
        super().__init__()
        self._seat = context.seat
        self._seat_tracks = context.seat_tracks
        self._engine = context.engine
        self._toolbox = context.toolbox
        self._actions = context.actions
        self._around = context.surroundings
        self.bench = bench = Bench(context)
        self.axis, self._adding, poses = TimeAxis(bench), Adding(context, bench), PoseEdits(bench)
        self._pose, self._paths = PoseTool(bench, poses), PathTool(bench, context.surroundings)
        self._things = ThingTool(bench)
        self.viewfinder = Viewfinder(bench, context.surroundings, self._things)
        self._timeline = ShotTimeline(context, bench, self.axis, self._arm)
        self._pose_inspector = PoseInspector(context, bench, poses, self._pose)
        self._inspector = ShotInspector(context, bench, self._adding, self._pose_inspector)
        self._editing = Editing(context, bench, poses, self._paths)
        self._recording = TrackActions(context)
        self._keying = KeyActions(bench, poses)
        self._framing = framing.ShotFraming(bench)
        self._shown_for_curves = 0.0  # seconds of the ruler
        self._clicks_felt = bench.transport.clicks
        hint = "This performer is playing something else; Undo gives that back"
        self._offer = Action("Play their lanes", hint, self._play_lanes, ("u",), icon="play")
        context.palette.add_to_shot = self._take_clip

    # The hands

    @property
    def _room_tools(self) -> tuple[PoseTool | PathTool | ThingTool, ...]:
        mode = self.bench.mode
        if mode == ARRANGE:
            return self._things, self._paths
        return (self._pose,) if mode == POSE else (self._paths,)

    @property
    def allows_placing(self) -> bool:
        """Not while a performer is posed, nor while the mouse works a camera."""
        return self.bench.mode == ARRANGE and not (self.has_pointer or self._around.desk.through)

    @property
    def needs_the_floor(self) -> bool:
        return self.bench.mode == PATH

    @property
    def has_pointer(self) -> bool:
        return any(tool.has_pointer for tool in self._room_tools)

    @property
    def busy(self) -> bool:
        return any(tool.busy for tool in self._room_tools)

    def begin_frame(self) -> None:
        """On any tab, the controllers tap out the metronome."""
        super().begin_frame()
        transport, mixer, own = self.bench.transport, self.bench.mixer, {self._seat.number}
        others = mixer.holding_walks - own
        mixer.holding_walks = others | own if self._timeline.is_dragging_strips else others
        if self._clicks_felt != transport.clicks:
            self._clicks_felt = transport.clicks
            for side in SIDES:
                self._seat.buzz(side, 0.7 if transport.accent else 0.3)

    def handle_input(self, given: ToolInput) -> bool:
        self.bench.check()
        self._adding.step()
        if isinstance(given.dropped, DraggedClip) and (landing := self._timeline.lanes.landing):
            row, time = landing
            self._adding.drop(given.dropped.key, row.owner, row.lane or None, time)
        if given.carried is None:
            self._timeline.lanes.landing = None
        if self.bench.thing and self.bench.mode == POSE:
            self.bench.mode = ARRANGE
        for tool in self._room_tools:
            tool.handle_input(given)
            given = given._replace(free=given.free and not tool.has_pointer)
        return self.busy

    def _take_clip(self, clip: int, performer: int) -> bool:
        """One that is dropped on a performer. Returns whether it has gone into the shot."""
        if self._seat.tab == SHOT_TAB:
            self._adding.drop(clip, performer, None, None)
        return self._seat.tab == SHOT_TAB

    def cancel(self) -> None:
        for tool in (self._pose, self._paths, self._things):
            tool.cancel()
        self._timeline.cancel()

    def escape(self) -> None:
        bench = self.bench
        if self.busy or self._timeline.is_dragging:
            return
        if bench.mode != PATH and (bench.strips or bench.keys or bench.marker is not None):
            bench.clear()
        else:
            bench.mode, self.viewfinder.is_on = ARRANGE, False

    def pan(self, across: float, down: float) -> None:
        if self._seat.tab == SHOT_TAB:
            self.axis.pan(across / self.axis.scale)

    def tab_chosen(self, name: str) -> None:
        bench = self.bench
        if name == SHOT_TAB:
            opening.close_source(bench.mixer)
            return
        bench.tracks.stand_down(self._seat.number)
        bench.mode, self.viewfinder.is_on, self.viewfinder.camera = ARRANGE, False, None
        self._around.desk.through = None

    # The stage

    @property
    def framing(self) -> ToolFraming | None:
        of_tracks = next(
            filter(None, (tools.framing for tools in track_tools(self._toolbox))), None
        )
        return of_tracks or self._framing.now(is_held=self.busy or self._timeline.is_dragging)

    @property
    def floor_rule(self) -> str:
        return (
            "home"
            if self._framing.is_laid_out or self.bench.mode != ARRANGE or self.viewfinder.is_on
            else ""
        )

    def posed(self, floor: Placement) -> None:
        self.wires = self.viewfinder.follow(self._engine.frame, floor)
        if not self._seat_tracks.in_hand:
            self.wires += [wire for tool in self._room_tools for wire in tool.wires(floor)]
        for hand, target in self.bench.director.instant.out_of_reach():
            self.wires.append(Wire(floor, np.array([hand, target]), MISS_LINE, "playhead", True))
            self.captions.append(Caption("Out of reach", floor.outward(target)))
        if self._seat.in_vr and self.bench.tracks.recording:
            self._caption_the_take(floor)

    def _caption_the_take(self, floor: Placement) -> None:
        """In a headset the transport is out of a performer's sight, so the floor tells them."""
        bench, seat = self.bench, self._seat
        if (mark := bench.stage.marks.get(seat.performer or 0)) is None:
            return
        title = self.readout()[0]
        if not bench.tracks.recorder.counting:
            title = f"{title} · {clock(math.floor(bench.transport.time))}"
        foot = floor.outward((mark.x, mark.y, 0.0))
        far = math.dist(foot, seat.head.position)
        towards = space.unit((*space.subtract(seat.head.position, foot)[:2], 0.0))
        stopping = "right" if bench.workspace.value(LEFT_HANDED) else "left"
        for share, text in zip(
            CAPTIONS_AT, (title, f"The {stopping} hand's lower button stops"), strict=True
        ):
            self.captions.append(Caption(text, space.add(foot, towards, share * far)))

    # Actions

    @property
    def offer(self) -> Action | None:
        tracks, performer = self.bench.tracks, self._seat.performer
        return (
            self._offer
            if tracks.mixer.heard_of(performer) and not tracks.plays_takes(performer)
            else None
        )

    def _play_lanes(self) -> None:
        if (performer := self._seat.performer) is not None:
            lanes.play_lanes(self.bench.mixer, performer)

    def _arm(self, key: int) -> None:
        """At a desk, a camera is held by looking through it."""
        bench = self.bench
        bench.choose_lane(key)
        bench.mode = ARRANGE
        self._seat_tracks.arm(key)
        self.viewfinder.is_on = self.viewfinder.is_on or bench.camera is not None

    def _hold_in_hand(self) -> None:
        bench = self.bench
        if bench.lane in bench.tracks.armed:
            bench.tracks.disarm(bench.lane or 0)
        elif bench.camera:
            self._arm(bench.camera)
        elif bench.thing:
            lanes.with_lane(bench.mixer, *bench.thing, self._arm)

    def _toggle_posing(self) -> None:
        bench, performer = self.bench, self._seat.performer
        bench.clear()
        bench.mode = ARRANGE if bench.mode == POSE else POSE
        if bench.mode == POSE and performer is not None:
            bench.choose_performer(performer)
            bench.stop_at(bench.now)
            self._pose_inspector.begin()

    def _toggle_curves(self) -> None:
        """The ruler closes in on the lane's keys meanwhile, unless the user has zoomed it."""
        bench, axis = self.bench, self.axis
        bench.shows_curves = not bench.shows_curves
        times = bench.mixer.curves(bench.lane or 0).times
        if bench.shows_curves and axis.length == axis.whole and len(times) > 1:
            axis.show(times[0], times[-1])
            self._shown_for_curves = axis.length
        elif axis.length == self._shown_for_curves:
            axis.magnify(0.0)

    def to_shot(self) -> Action:
        """For every other tab."""
        bench = self.bench

        def is_open() -> bool:
            return open_strip(bench.workspace.document) is not None

        def go() -> None:
            if is_open() or self._adding.add_playing():
                self._toolbox.turn_to(SHOT_TAB)

        return Action(
            lambda: "Back to shot" if is_open() else "To shot",
            "Put what this performer plays on the shot's timeline, or go back there",
            go,
            ("shift+enter",),
            lambda: (
                is_open()
                or (
                    self._adding.can_add_playing()
                    and not bench.tracks.plays_takes(self._seat.performer)
                )
            ),
            icon="film",
        )

    def actions(self, common: Mapping[str, Action]) -> Mapping[str, Action]:
        bench, viewfinder, seat = self.bench, self.viewfinder, self._seat

        def zoom(name: str, factor: float) -> Action:
            return common[name]._replace(do=lambda: self.axis.magnify(factor), enabled=lambda: True)

        def step(name: str, count: int) -> Action:
            return common[name]._replace(
                do=lambda: bench.playback.step_frames(count, seat.performer, in_shot=True)
            )

        def is_idle() -> bool:
            return seat.playhead is not None and not bench.tracks.recording

        holding = "Arm it, to record it as your hand or your view moves it"
        own = {
            "zoom-in": zoom("zoom-in", ZOOM),
            "zoom-out": zoom("zoom-out", 1 / ZOOM),
            "fit": zoom("fit", 0.0),
            "step-back": step("step-back", -1),
            "step-on": step("step-on", 1),
            "pose": Action(
                "Pose",
                "Show their skeleton, and key poses",
                self._toggle_posing,
                ("b",),
                is_idle,
                lambda: bench.mode == POSE,
                icon="person-walking",
            ),
            "curves": Action(
                "Curves",
                "Edit the chosen lane's keys as curves",
                self._toggle_curves,
                ("v",),
                on=lambda: bench.shows_curves,
                icon="bezier-curve",
            ),
            "look-through": Action(
                "Look through",
                "See through the chosen camera, or else the live one",
                viewfinder.toggle,
                ("0",),
                on=lambda: viewfinder.is_on,
                icon="eye",
            ),
            "hand-held": Action(
                "Record by hand",
                holding,
                self._hold_in_hand,
                (),
                lambda: bench.thing and bench.thing[1] != LIGHT and is_idle(),
                lambda: bench.lane in bench.tracks.armed,
                icon="hand",
            ),
            "recast": Action(
                "Change character…",
                "Their strips, keys and takes go over to another body",
                self._inspector.pick_character,
                (),
                is_idle,
                icon="shirt",
            ),
        }
        return (
            self._adding.actions()
            | own
            | self._editing.actions(common)
            | self._keying.actions()
            | LaneActions(bench).actions()
            | self._recording.over(common)
        )

    # The panels

    def draw_board(self, ui: Ui) -> None:
        ui.empty("bars-staggered", _NO_BOARD)

    def draw_inspector(self, ui: Ui) -> None:
        self._inspector.draw(ui)

    def draw_keyable(self, ui: Ui, prop: int | None) -> bool:
        owner, kind = (0, LIGHT) if prop is None else (prop, PROP)
        if prop is None and not thing_edits.is_keyed(self.bench.mixer, owner, kind):
            ui.buttons(self._actions.button("set-key"))
            return False
        self._inspector.draw_thing(ui, owner, kind)
        return True

    def draw_performer(self, ui: Ui) -> None:
        ui.buttons(self._actions.button("recast"))

    def draw_timeline(self, ui: Ui) -> bool:
        self._timeline.draw(ui, self._advice())
        return True

    def _advice(self) -> tuple[Button, str] | None:
        """For a performer who is outside the shot, or whose motion stopped as they came into it."""
        bench, performer = self.bench, self._seat.performer
        if offer := self.offer:
            return offer._replace(kind="primary").as_button(
                "use", offer.do
            ), "This performer is playing something else."
        own = bench.mixer.of(performer)
        is_empty = not any(
            bench.mixer.strips_on(key) or bench.mixer.curves(key).times for key in own
        )
        if not (is_empty and bench.tracks.plays_takes(performer)) or bench.tracks.recording:
            return None
        if bench.tracks.records_stage(performer) or not (
            motion := operations.moving_act(bench.casting, performer)
        ):
            return None
        keep = self._actions.button("add-playing")._replace(
            name="keep-motion", label="Keep it playing"
        )
        return keep, f"{titles.short(motion.name)} has stopped playing."

    def readout(self) -> tuple[str, str]:
        bench, performer = self.bench, self._seat.performer
        tracks, transport = bench.tracks, bench.transport
        armed = [bench.workspace.document[LANES][key] for key in tracks.armed]
        parts = [
            ", ".join(
                lane.name for lane in armed if lane.owner == performer or not lane.is_a_performers
            )
        ]
        if others := {lane.owner for lane in armed} - {performer}:
            everyone = labels.performer_names(bench.scene).items()
            parts.append(", ".join(name for key, name in everyone if key in others))
        names = " + ".join(filter(None, parts))
        if tracks.recorder.counting:
            beats = math.ceil((tracks.recorder.begin - transport.time) / transport.beat - 1e-6)
            return f"Recording in {beats}", names
        title = (
            f"{'Recording' if tracks.recording else 'Rehearsing'} {names}"
            if names
            else bench.mixer.shot.name
        )
        now = clock(max(transport.time, 0), 1 if transport.rate else 2)
        return title, f"{now} / {clock(tracks.seconds, 1)}" if tracks.seconds else now

    def hint(self) -> str:
        if self._seat_tracks.is_standing_by and self._seat.in_air:
            return "This is your take. Grip to rehearse again, or Record another."
        if self._around.desk.through:
            return "Right-drag swings the camera, and with Shift slides it. Scroll to move it in."
        hints = (tools.hint() for tools in track_tools(self._toolbox) if tools.has_hands)
        return next(hints, _HINTS.get(self.bench.mode, "Draw a path on the floor."))
