"""The Tracks tab, which takes the whole board: the timeline, the chosen track, and a monitor."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from vrcanvas.controls.parameters import MOUSE_PLAYS
from vrcanvas.editor.buttons import buttons
from vrcanvas.editor.dialog import LAST_ROW, RIGHT_EDGE
from vrcanvas.editor.tracks import channel_strip
from vrcanvas.editor.tracks.lanes import RULER, Lanes, clock
from vrcanvas.editor.widgets import Row, Ui
from vrcanvas.engine.panels import BUTTON, GAP, MARGIN, PITCH, Rect
from vrcanvas.engine.records import TRACKS

if TYPE_CHECKING:
    from vrcanvas.app.studio import Studio

LANES = 4
FIRST_ROW = LAST_ROW - 3 * PITCH
MONITOR = Rect(MARGIN, FIRST_ROW, 324, 3 * PITCH - GAP)
_RECORDING = {"mark-in": 60.0, "mark-out": 60, "unmark": 60, "punch": 78, "metronome": 72}
_RECORDING |= {"half-speed": 118, "options": 110, "sound": 102}
_FIRST_STEP = "Press + Track. Legs come first, as they carry the body; then spine and arms."


class Tab:
    """Draws the Tracks tab: the lanes, the chosen track's controls and the transport."""

    def __init__(self, studio: Studio) -> None:
        self._studio, self._tracks = studio, studio.tracks
        self._lanes = Lanes(studio.workspace, studio.tracks)
        self._page, self._followed = 0, self._tracks.mixer.chosen
        self._readout = RULER

    def look(self) -> object:
        """What its widgets follow from, apart from the project and the pointer."""
        tracks = self._tracks
        window = tracks.timeline.window(tracks.mixer.seconds)
        return [*tracks.armed], tracks.mixer.chosen, window, self._studio.casting.ready

    def draw(self, ui: Ui, scroll: float) -> None:
        studio, mixer, spot = self._studio, self._tracks.mixer, ui.pointer.spot
        keys, chosen = list(mixer.shown), mixer.chosen
        if scroll and RULER.holds(spot):
            self._tracks.timeline.magnify(1.5**scroll)
        elif spot and ui.pointer.on_panel and spot[1] < FIRST_ROW:
            self._page -= round(scroll)
        if chosen and chosen != self._followed:
            self._page, self._followed = keys.index(chosen) // LANES, chosen
        pages = max(math.ceil(len(keys) / LANES), 1)
        self._page = min(max(self._page, 0), pages - 1)
        self._lanes.draw(ui, RULER.y, keys[self._page * LANES :][:LANES])

        ui.panel.monitor = MONITOR
        ui.show("aside", Rect(MARGIN, FIRST_ROW - 30, 324, 28), "The audience's view")
        if chosen:
            ui.show("aside", RULER._replace(y=FIRST_ROW - 30, height=28), mixer.shown[chosen].name)
            channel_strip.draw_levels(studio, ui, Row(RULER.x, FIRST_ROW), chosen)
            channel_strip.draw_rest(studio, ui, Row(RULER.x, FIRST_ROW + PITCH), chosen)
        else:
            ui.show("caption", Row(MARGIN, RULER.y + 2 * PITCH).until(RIGHT_EDGE), _FIRST_STEP)
        row, cast = Row(RIGHT_EDGE - 284, FIRST_ROW + PITCH), list(studio.stage.performers)
        self._mouse(ui, row, 166)
        number = cast.index(studio.stage.active) + 1 if studio.stage.active in cast else 0
        buttons(studio, ui, row, {"next-performer": 112}, label=f"Cast {number} / {len(cast)}")
        buttons(studio, ui, Row(RULER.x, FIRST_ROW + 2 * PITCH), _RECORDING)
        row, text = Row(MARGIN, LAST_ROW), f"{self._page + 1} / {pages}"
        buttons(studio, ui, row, {"add-track": 118, "keep": 110})
        if ui.button("tracks-next", row.take(84), text, "Next page of tracks", enabled=pages > 1):
            self._page = (self._page + 1) % pages
        self._transport(ui, row)

    def draw_strip(self, ui: Ui) -> None:
        """Under the stage, at a desk."""
        chosen = self._tracks.mixer.chosen
        buttons(self._studio, ui, Row(MARGIN, MARGIN), {"rest": 124, "latch": 94, "punch": 94})
        self._lanes.draw(ui, MARGIN, [chosen] if chosen else [])
        row = Row(MARGIN, MARGIN + 2 * (BUTTON + GAP))
        buttons(self._studio, ui, row, {"add-track": 118})
        self._mouse(ui, row, 200)
        self._transport(ui, row)

    def _mouse(self, ui: Ui, row: Row, width: float) -> None:
        workspace = self._studio.workspace
        if workspace.in_vr:
            row.take(width)
        else:
            buttons(
                self._studio,
                ui,
                row,
                {"mouse": width},
                label=f"Mouse: {workspace.value(MOUSE_PLAYS)}",
            )

    def _transport(self, ui: Ui, row: Row) -> None:
        buttons(
            self._studio, ui, row, {"rewind": 60, "play": 88, "loop": 72, "record": 92}, space=4
        )
        self._readout = row.until(RIGHT_EDGE)

    def draw_moving(self, ui: Ui) -> None:
        self._lanes.draw_moving(ui)
        ui.show("readout", self._readout, *self.readout())

    def readout(self) -> tuple[str, str]:
        tracks, timeline = self._tracks, self._tracks.timeline
        stage, document = self._studio.stage, self._studio.workspace.document
        armed = [document[TRACKS][key] for key in tracks.armed]
        names = ", ".join(track.name for track in armed if track.performer == stage.active)
        if others := {
            [*stage.performers].index(track.performer) + 1
            for track in armed
            if track.performer != stage.active
        }:
            if names:
                names += " + "
            names += f"cast {', '.join(map(str, sorted(others)))}"
        if tracks.recorder.counting:
            beats = math.ceil((tracks.recorder.begin - timeline.time) / timeline.beat - 1e-6)
            return f"Recording in {beats}", names
        doing = "Recording" if tracks.recording else "Rehearsing" if names else "The mix"
        now = clock(max(timeline.time, 0), 1 if timeline.rate else 2)
        return f"{doing} {names}", f"{now} / {clock(tracks.mixer.seconds, 1)}"
