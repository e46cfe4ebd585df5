"""The Tracks tab: lanes in the Timeline, and the chosen track in the Inspector."""

import math
from collections.abc import Mapping

from imgui_bundle import imgui

from vrcanvas.controls import space
from vrcanvas.controls.parameters import LEFT_HANDED
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import SIDES
from vrcanvas.editor.actions import Action
from vrcanvas.editor.arrangement import PERFORM
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.toolbox import TRACKS_TAB
from vrcanvas.editor.tools import Tab, ToolFraming, Tools
from vrcanvas.editor.tracks.actions import TrackActions, track_tools
from vrcanvas.editor.tracks.channel_strip import ChannelStrip
from vrcanvas.editor.tracks.lanes import Lanes
from vrcanvas.editor.tracks.ruler import Ruler, clock
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine import labels
from vrcanvas.engine.act import Act
from vrcanvas.engine.overlay import Caption
from vrcanvas.engine.records import TRACKS
from vrcanvas.engine.tracks import operations
from vrcanvas.motion import titles

CAPTIONS_AT = (0.18, 0.26)  # from a performer's mark, as shares of its distance from the eyes
_NO_TRACKS = (
    "Add a track to play this performer with your hands, or on strings, a layer at a time. Tracks "
    "play in the place of their clip; to keep that going under them, add it as a track too."
)
_NO_BOARD = "Tracks has no board. Its lanes are in the Timeline, and its controls in the Inspector."


def _draw_advice(ui: Ui, button: Button, text: str) -> None:
    ui.space()
    ui.show(button)
    ui.beside()
    imgui.align_text_to_frame_padding()
    ui.note(text)
    ui.space()


class TracksTab(Tools):
    """Draws the Tracks tab: its toolbar, the lanes and the chosen track's controls."""

    tabs = (Tab(TRACKS_TAB, "Play a puppet with your hands, and record in layers", "4", "hands"),)
    layout, works_while_offering = PERFORM, True

    def __init__(self, context: ToolContext) -> None:
        super().__init__()
        self._seat, self._seat_tracks = context.seat, context.seat_tracks
        self._toolbox, self._actions, engine = context.toolbox, context.actions, context.engine
        self._workspace, _, self._casting, self._transport = engine.scene
        self._scene, self._tracks = engine.scene, engine.tracks
        self.ruler = Ruler(engine.transport, engine.tracks.mixer)
        self._lanes, self._strip = Lanes(context, self.ruler), ChannelStrip(context)
        self._own_actions = TrackActions(context, self.ruler)
        self._clicks_felt = engine.transport.clicks
        hint = "This performer is playing something else; Undo gives that back"
        self._offer = Action("Play their tracks", hint, self._play_takes, ("u",), icon="play")

    @property
    def allows_placing(self) -> bool:
        return True

    @property
    def framing(self) -> ToolFraming | None:
        return next(filter(None, (tools.framing for tools in track_tools(self._toolbox))), None)

    @property
    def offer(self) -> Action | None:
        tracks, performer = self._tracks, self._seat.performer
        if tracks.mixer.heard_of(performer) and not tracks.plays_takes(performer):
            return self._offer
        return None

    def _play_takes(self) -> None:
        if (performer := self._seat.performer) is not None:
            operations.play_takes(self._casting, self._workspace.project, performer)

    def begin_frame(self) -> None:
        """On any tab, the controllers tap out the metronome."""
        super().begin_frame()
        if self._clicks_felt != self._transport.clicks:
            self._clicks_felt = self._transport.clicks
            for side in SIDES:
                self._seat.buzz(side, 0.7 if self._transport.accent else 0.3)

    def posed(self, floor: Placement) -> None:
        """In a headset the transport is out of a performer's sight, so the floor tells them."""
        seat, recorder = self._seat, self._tracks.recorder
        mark = self._scene.stage.marks.get(seat.performer or 0)
        if not (seat.in_vr and recorder.passes and mark):
            return
        title = self.readout()[0]
        if not recorder.counting:
            title = f"{title} · {clock(math.floor(self._transport.time))}"
        foot = floor.outward((mark.x, mark.y, 0.0))
        far = math.dist(foot, seat.head.position)
        towards = space.unit((*space.subtract(seat.head.position, foot)[:2], 0.0))
        stopping = "right" if self._workspace.value(LEFT_HANDED) else "left"
        for share, text in zip(
            CAPTIONS_AT, (title, f"The {stopping} hand's lower button stops"), strict=True
        ):
            self.captions.append(Caption(text, space.add(foot, towards, share * far)))

    def actions(self, common: Mapping[str, Action]) -> Mapping[str, Action]:
        return self._own_actions.over(common)

    def tab_chosen(self, name: str) -> None:
        if name != TRACKS_TAB:
            self._tracks.stand_down(self._seat.number)

    def draw_board(self, ui: Ui) -> None:
        ui.empty("bars-staggered", _NO_BOARD)

    def draw_inspector(self, ui: Ui) -> None:
        self._strip.draw(ui)

    def draw_timeline(self, ui: Ui) -> bool:
        buttons = self._actions.buttons
        first, last, unmark, add = buttons("mark-in", "mark-out", "unmark", "add-track")
        ui.toolbar(
            first,
            last,
            unmark.as_icon(),
            None,
            *buttons("punch", "metronome"),
            None,
            *buttons("sound", "keep"),
        )
        has_tracks = bool(self._seat_tracks.shown)
        self._lanes.draw_ruler(ui, add if has_tracks else add._replace(kind="primary"))
        with ui.scrolling("lanes", max(ui.height, ui.metrics.row)):
            if not has_tracks:
                ui.space()
                ui.note(_NO_TRACKS)
                return True
            if offer := self.offer:
                use = offer._replace(kind="primary").as_button("use", offer.do)
                _draw_advice(ui, use, "This performer is playing something else.")
            self._lanes.draw_lanes(ui)
            if motion := self._stopped_motion():
                keep = self._actions.button("keep-motion")._replace(label="Keep it playing")
                _draw_advice(ui, keep, f"{titles.short(motion.name)} has stopped playing.")
        return True

    def _stopped_motion(self) -> Act | None:
        """What the chosen performer played before their tracks, until those have a take."""
        tracks, performer = self._tracks, self._seat.performer
        is_empty = not any(track.take for track in self._seat_tracks.shown.values())
        if is_empty and tracks.plays_takes(performer) and not tracks.records_stage(performer):
            return None if tracks.recording else operations.moving_act(self._casting, performer)
        return None

    def readout(self) -> tuple[str, str]:
        tracks, transport, performer = self._tracks, self._transport, self._seat.performer
        armed = [self._workspace.document[TRACKS][key] for key in tracks.armed]
        parts = [", ".join(track.name for track in armed if track.performer == performer)]
        others = {track.performer for track in armed} - {performer}
        if others:
            everyone = labels.performer_names(self._scene).items()
            parts.append(", ".join(name for key, name in everyone if key in others))
        names = " + ".join(filter(None, parts))
        if tracks.recorder.counting:
            beats = math.ceil((tracks.recorder.begin - transport.time) / transport.beat - 1e-6)
            return f"Recording in {beats}", names
        doing = "Rehearsing" if names else "The mix"
        now = clock(max(transport.time, 0), 1 if transport.rate else 2)
        title = f"{'Recording' if tracks.recording else doing} {names}"
        seconds = tracks.mixer.seconds
        return title, f"{now} / {clock(seconds, 1)}" if seconds else now

    def hint(self) -> str:
        if self._seat_tracks.is_standing_by and self._seat.in_air:
            return "This is your take. Grip to rehearse again, or Record another."
        hints = (tools.hint() for tools in track_tools(self._toolbox) if tools.has_hands)
        return next(
            hints, "Add or arm a track, and press Record. Flatten puts the mix in the library."
        )
