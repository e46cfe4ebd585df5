"""The Tracks tab, which takes the whole board: the timeline, the chosen track, and a monitor."""

import math
from collections.abc import Mapping

from vrcanvas.controls.state import SIDES
from vrcanvas.editor.actions import Action
from vrcanvas.editor.arrangement import PERFORM
from vrcanvas.editor.old_dialog import LAST_ROW, RIGHT_EDGE, STRIP_HEIGHT
from vrcanvas.editor.old_panels import BUTTON, GAP, MARGIN, PITCH
from vrcanvas.editor.old_widgets import Row, Ui
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.toolbox import TRACKS_TAB
from vrcanvas.editor.tools import Tab, Tools
from vrcanvas.editor.tracks.actions import ZOOM, TrackActions, track_tools
from vrcanvas.editor.tracks.channel_strip import ChannelStrip
from vrcanvas.editor.tracks.lanes import RULER, Lanes, clock
from vrcanvas.editor.tracks.ruler import Ruler
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.records import TRACKS
from vrcanvas.engine.tracks import operations

LANES = 4
FIRST_ROW = LAST_ROW - 3 * PITCH
MONITOR = Rect(MARGIN, FIRST_ROW, 324, 3 * PITCH - GAP)
_RECORDING = {"mark-in": 60.0, "mark-out": 60, "unmark": 60, "punch": 78, "metronome": 72}
_RECORDING |= {"half-speed": 118, "options": 110, "sound": 102}
_FIRST_STEP = "Press + Track. Legs come first, as they carry the body; then spine and arms."


class TracksTab(Tools):
    """Draws the Tracks tab: the lanes, the chosen track's controls and the transport."""

    tabs = (Tab(TRACKS_TAB, "Play a puppet with your hands, and record in layers", "4", "hands"),)
    layout, works_while_offering = PERFORM, True

    def __init__(self, context: ToolContext) -> None:
        super().__init__()
        self._seat, self._seat_tracks = context.seat, context.seat_tracks
        self._toolbox, self._actions, engine = context.toolbox, context.actions, context.engine
        self._workspace, self._stage, self._casting, self._transport = engine.scene
        self._tracks = engine.tracks
        self.ruler = Ruler(engine.transport, engine.tracks.mixer)
        self._lanes = Lanes(
            self._seat, self._seat_tracks, engine.scene, engine.playback, self.ruler
        )
        project, mixer = self._workspace.project, engine.tracks.mixer
        self._strip = ChannelStrip(project, mixer, self._toolbox, self._actions)
        self._own_actions = TrackActions(context, self.ruler)
        self._page, self._followed = 0, self._seat_tracks.chosen
        self._readout, self._clicks_felt = RULER, engine.transport.clicks
        hint = "This performer is playing something else; Undo gives that back"
        self._offer = Action("Play their tracks", hint, self._play_takes, ("u",))

    @property
    def allows_placing(self) -> bool:
        return True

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

    def actions(self, common: Mapping[str, Action]) -> Mapping[str, Action]:
        return self._own_actions.over(common)

    def tab_chosen(self, name: str) -> None:
        if name != TRACKS_TAB:
            self._tracks.stand_down(self._seat.number)

    def cache_key(self) -> object:
        return [*self._tracks.armed], self._seat_tracks.chosen, self.ruler.window()

    def draw_board(self, ui: Ui, area: Rect, tools: Row, scroll: float) -> None:
        if ui.panel.height == STRIP_HEIGHT:
            self._draw_strip(ui)
            return
        shown, chosen = self._seat_tracks.shown, self._seat_tracks.chosen
        buttons = self._actions.buttons
        pages = self._turn_pages(ui, scroll)
        self._lanes.draw(ui, RULER.y, list(shown)[self._page * LANES :][:LANES])
        ui.panel.monitor = MONITOR
        ui.show("aside", Rect(MARGIN, FIRST_ROW - 30, 324, 28), "The audience's view")
        if chosen:
            ui.show("aside", RULER._replace(y=FIRST_ROW - 30, height=28), shown[chosen].name)
            self._strip.draw_levels(ui, Row(RULER.x, FIRST_ROW), chosen, shown[chosen])
            self._strip.draw_setup(ui, Row(RULER.x, FIRST_ROW + PITCH), chosen, shown[chosen])
        else:
            ui.show("caption", Row(MARGIN, RULER.y + 2 * PITCH).until(RIGHT_EDGE), _FIRST_STEP)
        row = Row(RIGHT_EDGE - 284, FIRST_ROW + PITCH)
        self._draw_mouse(ui, row, 166)
        buttons(ui, row, {"next-performer": 112})
        buttons(ui, Row(RULER.x, FIRST_ROW + 2 * PITCH), _RECORDING)
        row, text = Row(MARGIN, LAST_ROW), f"{self._page + 1} / {pages}"
        buttons(ui, row, {"add-track": 118, "keep": 110})
        if ui.button("tracks-next", row.take(84), text, "Next page of tracks", enabled=pages > 1):
            self._page = (self._page + 1) % pages
        self._draw_transport(ui, row)

    def _turn_pages(self, ui: Ui, scroll: float) -> int:
        """By the wheel, or to the chosen track. Returns how many there are."""
        keys, chosen = list(self._seat_tracks.shown), self._seat_tracks.chosen
        spot = ui.pointer.spot
        if scroll and RULER.holds(spot):
            self.ruler.magnify(ZOOM**scroll)
        elif spot and ui.pointer.on_panel and spot[1] < FIRST_ROW:
            self._page -= round(scroll)
        if chosen and chosen != self._followed:
            self._page, self._followed = keys.index(chosen) // LANES, chosen
        pages = max(math.ceil(len(keys) / LANES), 1)
        self._page = min(max(self._page, 0), pages - 1)
        return pages

    def _draw_strip(self, ui: Ui) -> None:
        """Under the stage, at a desk."""
        chosen = self._seat_tracks.chosen
        self._actions.buttons(ui, Row(MARGIN, MARGIN), {"rest": 124, "latch": 94, "punch": 94})
        self._lanes.draw(ui, MARGIN, [chosen] if chosen else [])
        row = Row(MARGIN, MARGIN + 2 * (BUTTON + GAP))
        self._actions.buttons(ui, row, {"add-track": 118})
        self._draw_mouse(ui, row, 200)
        self._draw_transport(ui, row)

    def _draw_mouse(self, ui: Ui, row: Row, width: float) -> None:
        if self._seat.in_vr:
            row.take(width)
        else:
            self._actions.buttons(ui, row, {"mouse": width})

    def _draw_transport(self, ui: Ui, row: Row) -> None:
        self._actions.buttons(ui, row, {"rewind": 60, "play": 88, "loop": 72, "record": 92}, 4)
        self._readout = rect = row.until(RIGHT_EDGE)
        offer = self.offer
        if offer and ui.button("use", rect, str(offer.label), offer.hint, kind="action"):
            offer.do()

    def draw_moving(self, ui: Ui, area: Rect) -> None:
        self._lanes.draw_moving(ui)
        if not self.offer:
            ui.show("readout", self._readout, *self.readout())

    def readout(self) -> tuple[str, str]:
        tracks, transport, performer = self._tracks, self._transport, self._seat.performer
        armed = [self._workspace.document[TRACKS][key] for key in tracks.armed]
        parts = [", ".join(track.name for track in armed if track.performer == performer)]
        others = {track.performer for track in armed} - {performer}
        if numbers := sorted(map(self._stage.number, others)):
            parts.append(f"cast {', '.join(map(str, numbers))}")
        names = " + ".join(filter(None, parts))
        if tracks.recorder.counting:
            beats = math.ceil((tracks.recorder.begin - transport.time) / transport.beat - 1e-6)
            return f"Recording in {beats}", names
        doing = "Rehearsing" if names else "The mix"
        now = clock(max(transport.time, 0), 1 if transport.rate else 2)
        title = f"{'Recording' if tracks.recording else doing} {names}"
        return title, f"{now} / {clock(tracks.mixer.seconds, 1)}"

    def hint(self) -> str:
        if self._seat_tracks.is_standing_by and self._seat.in_air:
            return "This is your take. Grip to rehearse again, or Record another."
        hints = (tools.hint() for tools in track_tools(self._toolbox) if tools.has_hands)
        return next(
            hints, "Add or arm a track, and press Record. Flatten puts the mix on the palette."
        )
