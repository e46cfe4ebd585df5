"""The timeline on the board: its ruler, a lane for each track, and what moves over them."""

import functools
import math

import numpy as np

from vrcanvas.controls.space import clamp
from vrcanvas.editor.dialog import RIGHT_EDGE
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tracks.ruler import Ruler
from vrcanvas.editor.widgets import Row, Ui
from vrcanvas.engine.clip_recording import FPS
from vrcanvas.engine.panels import BUTTON, GAP, MARGIN, PITCH, WAVE_BARS, Rect, Widget
from vrcanvas.engine.records import TAKES
from vrcanvas.engine.tracks.operations import edit_track
from vrcanvas.engine.tracks.track import Track
from vrcanvas.formats.sound import PEAKS_A_SECOND, Sound

RULER = Rect(MARGIN + 334, MARGIN + 2 * PITCH + 4, RIGHT_EDGE - MARGIN - 334, BUTTON)
SLACK = 14.0  # millimetres that a press on a lane may wander before it is a drag
TENTHS_BELOW = 8  # seconds: a ruler that spans less shows tenths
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


class Lanes:
    """Draws the time ruler and a lane for each track, and handles drags on them."""

    def __init__(self, context: ToolContext, ruler: Ruler) -> None:
        self._workspace, self._transport = context.engine.workspace, context.engine.transport
        self._tracks, self._playback = context.engine.tracks, context.engine.playback
        self._seat, self._seat_tracks, self._shown = context.seat, context.seat_tracks, ruler
        self._window = (0.0, 1.0)
        self._top, self._keys = RULER.y, [0]
        self._dragged: tuple[float, float, bool] | None = (
            None  # from where, what offset, and if yet
        )

    def _share(self, time: float) -> float:
        return clamp((time - self._window[0]) / self._window[1], 0.0, 1.0)

    def _over(self, kind: str, first: float, last: float, y: float, height: float) -> Widget:
        left, right = (round(2 * RULER.width * self._share(time)) / 2 for time in (first, last))
        return Widget(kind, Rect(RULER.x + left, y, right - left, height))

    def draw(self, ui: Ui, top: float, keys: list[int]) -> None:
        transport, shown = self._transport, self._seat_tracks.shown
        if ui.held is None:
            self._window, self._dragged = self._shown.window(), None
        self._top, self._keys, (start, length) = top, keys, self._window
        self._ruler(ui, RULER._replace(y=top))
        for index, key in enumerate(keys, start=1):
            self._lane(ui, Row(MARGIN, top + index * PITCH), key, shown[key])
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

    def _ruler(self, ui: Ui, rect: Rect) -> None:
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

    def _lane(self, ui: Ui, row: Row, key: int, track: Track) -> None:
        tracks, mixer, name = self._tracks, self._tracks.mixer, track.name
        if ui.button(
            f"track:{name}",
            row.take(126),
            name,
            f"{name}: choose this track",
            on=key == self._seat_tracks.chosen,
        ):
            self._seat.track = key
        armed, plays = key in tracks.armed, tracks.can_arm(track)
        if ui.button(
            f"arm:{name}",
            row.take(),
            "Arm",
            "Play this track live, ready to record",
            on=armed,
            enabled=plays,
            kind="record",
        ):
            (tracks.disarm if armed else self._seat_tracks.arm)(key)
        for field, hint in (
            ("mute", "Leave this track out"),
            ("solo", "Play only the tracks that are soloed"),
        ):
            if ui.button(
                f"{field}:{name}", row.take(), field.title(), hint, on=(on := getattr(track, field))
            ):
                edit_track(self._workspace.project, key, f"{field} a track", **{field: not on})

        take, takes = (
            self._workspace.document[TAKES].get(track.take or 0),
            mixer.takes.get(key, []),
        )
        times = (*take.span, *(time for loss in take.losses[:200] for time in loss)) if take else ()
        text = (
            f"Take {takes.index(track.take or 0) + 1}"
            if take and plays
            else name
            if take
            else "No take yet"
        )
        if take and take.losses:
            text += " · a hand was lost"
        shares = tuple(self._share(time + track.offset) for time in times)
        lane = Widget(
            "lane",
            RULER._replace(y=row.y),
            text,
            f"lane:{name}",
            on=key in mixer.heard,
            values=shares,
        )
        if ui.control(lane, "Drag the take to make it earlier or later.") and ui.pointer.spot:
            self._seat.track = key
            self._dragged = (ui.pointer.spot[0], track.offset, False)
        if ui.held == lane.name and self._dragged and ui.pointer.spot and take:
            x, offset, moved = self._dragged
            if moved or abs(ui.pointer.spot[0] - x) > SLACK:
                self._dragged = (x, offset, True)
                offset += clamp((ui.pointer.spot[0] - x) / RULER.width, -1, 1) * self._window[1]
                edit_track(
                    self._workspace.project,
                    key,
                    "shift a track",
                    ui.press,
                    offset=round(offset * FPS) / FPS,
                )
