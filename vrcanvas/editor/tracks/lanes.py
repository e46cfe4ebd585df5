"""The timeline on the board: its ruler, a lane for each track, and what moves over them."""

import functools
import math
from dataclasses import dataclass

import numpy as np

from vrcanvas.controls.space import clamp
from vrcanvas.editor.old_dialog import RIGHT_EDGE
from vrcanvas.editor.old_panels import BUTTON, GAP, MARGIN, PITCH, WAVE_BARS, Widget
from vrcanvas.editor.old_widgets import Row, Ui
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.tracks.ruler import Ruler
from vrcanvas.editor.tracks.seat_tracks import SeatTracks
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.playback import Playback
from vrcanvas.engine.records import TAKES
from vrcanvas.engine.scene import Scene
from vrcanvas.engine.tracks import operations
from vrcanvas.engine.tracks.track import Track
from vrcanvas.formats.sound import PEAKS_A_SECOND, Sound

RULER = Rect(MARGIN + 334, MARGIN + 2 * PITCH + 4, RIGHT_EDGE - MARGIN - 334, BUTTON)
SLACK = 14.0  # millimetres that a press on a lane may wander before it is a drag
TENTHS_BELOW = 8  # seconds: a ruler that spans less shows tenths
MOST_LOSSES = 200  # of a hand, that a lane shows
MOST_BEATS = 40  # lines; beyond that they mark bars, and then fours of bars


@functools.lru_cache(maxsize=4)
def _waveform(sound: Sound | None, start: float, length: float) -> tuple[float, ...]:
    if sound is None:
        return ()
    edges = ((start + np.arange(WAVE_BARS + 1) * length / WAVE_BARS) * PEAKS_A_SECOND).astype(int)
    peaks, edges = sound.peaks[: edges[-1] + 1], edges[:-1]
    edges = edges[edges < len(peaks)]
    return tuple(np.maximum.reduceat(peaks, edges).tolist()) if len(edges) else ()


def clock(seconds: float, places: int = 0) -> str:
    minutes, rest = divmod(round(seconds, places), 60)
    width = len("00.") + places if places else len("00")
    return f"{minutes:.0f}:{rest:0{width}.{places}f}"


@dataclass
class _Drag:
    """Of a take, along its lane."""

    pressed_at: float  # millimetres across the board
    offset: float  # its track's, at the press
    has_begun: bool = False


class Lanes:
    """Draws the time ruler and a lane for each track, and handles drags on them."""

    def __init__(
        self, seat: Seat, seat_tracks: SeatTracks, scene: Scene, playback: Playback, ruler: Ruler
    ) -> None:
        self._seat, self._seat_tracks, self._tracks = seat, seat_tracks, seat_tracks.tracks
        self._project, self._transport = scene.workspace.project, scene.transport
        self._playback, self._ruler = playback, ruler
        self._window = (0.0, 1.0)  # the ruler's, which holds still while anything is pressed
        self._top, self._keys = RULER.y, [0]
        self._drag: _Drag | None = None

    def _share(self, time: float) -> float:
        return clamp((time - self._window[0]) / self._window[1], 0.0, 1.0)

    def _over(self, kind: str, first: float, last: float, y: float, height: float) -> Widget:
        left, right = (round(2 * RULER.width * self._share(time)) / 2 for time in (first, last))
        return Widget(kind, Rect(RULER.x + left, y, right - left, height))

    def draw(self, ui: Ui, top: float, keys: list[int]) -> None:
        transport, shown = self._transport, self._seat_tracks.shown
        if ui.held is None:
            self._window, self._drag = self._ruler.window(), None
        self._top, self._keys, (start, length) = top, keys, self._window
        self._draw_ruler(ui, RULER._replace(y=top))
        for index, key in enumerate(keys, start=1):
            self._draw_buttons(ui, Row(MARGIN, top + index * PITCH), key, shown[key])
            self._draw_take(ui, RULER._replace(y=top + index * PITCH), key, shown[key])
        fours = max(math.ceil(math.log(length / transport.beat / MOST_BEATS, 4)), 0)
        step, height = transport.beat * 4**fours, PITCH * (len(keys) + 1) - GAP
        lines = RULER._replace(y=top + 28, height=height - 28)
        ui.panel.widgets.append(
            Widget("beats", lines, values=(-start % step / length, step / length))
        )
        if span := transport.span:
            ui.panel.widgets.append(self._over("span", *span, top, height))

    def draw_moving(self, ui: Ui) -> None:
        recorder, time, top = self._tracks.recorder, self._transport.time, self._top
        for index, key in enumerate(self._keys, start=1):
            if key in recorder.passes and not recorder.counting:
                ui.panel.overlay.append(
                    self._over("taken", recorder.begin, time, top + index * PITCH + 38, 16)
                )
        ui.panel.overlay.append(
            self._over("playhead", time, time, top, PITCH * (len(self._keys) + 1) - GAP)
        )

    def _draw_ruler(self, ui: Ui, rect: Rect) -> None:
        tracks, (start, length) = self._tracks, self._window
        sound, places = tracks.mixer.sound, 1 if length < TENTHS_BELOW else 0
        text = clock(start, places) + (f"  {sound.name}" if sound else "")
        widget = Widget(
            "wave",
            rect,
            text,
            "ruler",
            detail=clock(start + length, places),
            values=_waveform(sound, start, length),
        )
        ui.control(widget, "Drag to move the playhead; scroll to zoom.")
        if ui.held == "ruler" and ui.pointer.spot:
            self._playback.seek(
                start + length * clamp((ui.pointer.spot[0] - rect.x) / rect.width, 0, 1)
            )

    def _draw_buttons(self, ui: Ui, row: Row, key: int, track: Track) -> None:
        tracks, name, is_chosen = self._tracks, track.name, key == self._seat_tracks.chosen
        hint = f"{name}: choose this track"
        if ui.button(f"track:{name}", row.take(126), name, hint, on=is_chosen):
            self._seat.track = key
        is_armed, can_arm = key in tracks.armed, tracks.can_arm(track)
        hint = "Play this track live, ready to record"
        if ui.button(
            f"arm:{name}", row.take(), "Arm", hint, on=is_armed, enabled=can_arm, kind="record"
        ):
            if is_armed:
                tracks.disarm(key)
            else:
                self._seat_tracks.arm(key)
        if ui.button(f"mute:{name}", row.take(), "Mute", "Leave this track out", on=track.mute):
            operations.mute_track(self._project, key, not track.mute)
        hint = "Play only the tracks that are soloed"
        if ui.button(f"solo:{name}", row.take(), "Solo", hint, on=track.solo):
            operations.solo_track(self._project, key, not track.solo)

    def _draw_take(self, ui: Ui, rect: Rect, key: int, track: Track) -> None:
        mixer, take = self._tracks.mixer, self._project.document[TAKES].get(track.take or 0)
        text, times = "No take yet", []
        if take:
            number = mixer.takes[key].index(track.take or 0) + 1
            text = f"Take {number}" if self._tracks.can_arm(track) else track.name
            times = [*take.span, *(time for loss in take.losses[:MOST_LOSSES] for time in loss)]
            if take.losses:
                text += " · a hand was lost"
        shares = tuple(self._share(time + track.offset) for time in times)
        lane = Widget(
            "lane", rect, text, f"lane:{track.name}", on=key in mixer.heard, values=shares
        )
        spot = ui.pointer.spot
        if ui.control(lane, "Drag the take to make it earlier or later.") and spot:
            self._seat.track = key
            self._drag = _Drag(spot[0], track.offset)
        if ui.held == lane.name and (drag := self._drag) and spot and take:
            moved = spot[0] - drag.pressed_at
            drag.has_begun = drag.has_begun or abs(moved) > SLACK
            if drag.has_begun:
                later = clamp(moved / RULER.width, -1, 1) * self._window[1]
                operations.shift_track(self._project, key, drag.offset + later, ui.press)
