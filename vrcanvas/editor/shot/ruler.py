"""The timeline's ruler: its figures, the shot's range, its markers and its sound."""

import functools
import math

import numpy as np
from imgui_bundle import imgui

from vrcanvas.controls.parameters import TIMECODE
from vrcanvas.editor.shot import times
from vrcanvas.editor.shot.axis import ZOOM, TimeAxis
from vrcanvas.editor.shot.bench import Bench
from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Area, Ui
from vrcanvas.engine.panels import Rect, SurfaceSpot
from vrcanvas.engine.shots.operations import shots
from vrcanvas.formats.sound import PEAKS_A_SECOND, Sound

FIGURE_ROOM = {False: 3.6, True: 5.4}  # lines' heights between figures, by whether it is timecode
MOST_FIGURES, WAVE_POINTS = 14, 400
_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600)
WAVE = theme.faded(theme.GOOD_HOVER, 0.8)
MARKED, OUTSIDE = theme.faded(theme.SELECTION, 0.13), theme.faded(theme.BAR, 0.55)
MARKER = theme.GOLD
THUMB = 0.6  # lines' heights, of the bar that scrolls through time


@functools.lru_cache(maxsize=4)
def waveform(sound: Sound, start: float, length: float, rect: Rect) -> list[SurfaceSpot]:
    """A line that swings from side to side, as far as the sound is loud. `start` is its own."""
    shares = np.arange(WAVE_POINTS + 1) / WAVE_POINTS
    edges = np.floor((start + shares * length) * PEAKS_A_SECOND).astype(int)
    peaks, inside = sound.peaks[: max(edges[-1] + 1, 0)], edges[:-1] >= 0
    inside &= edges[:-1] < len(peaks)
    if not inside.any():
        return []
    swings = np.minimum(np.maximum.reduceat(peaks, edges[:-1][inside]), 1) * rect.height / 2
    swings[::2] *= -1
    across = rect.x + shares[:-1][inside] * rect.width
    return list(zip(across.tolist(), (rect.centre[1] + swings).tolist(), strict=True))


def _step(least: float, fps: int) -> int:
    """Frames from one figure to the next: a part of a second, or a round number of seconds."""
    parts = [part for part in (1, 2, 5, 6, 10, 12, 15, 30) if part < fps and not fps % part]
    steps = (*parts, *(seconds * fps for seconds in _SECONDS))
    return next((step for step in steps if step >= least), steps[-1])


class ShotRuler:
    """Draws it, and moves the playhead and the markers."""

    def __init__(self, bench: Bench, axis: TimeAxis) -> None:
        self._bench, self._axis = bench, axis
        self._dragged: int | None = None  # a marker
        self._held_at = 0.0  # seconds from that to the pointer
        self.ticks: list[float] = []  # across, as last drawn

    def draw(self, ui: Ui) -> None:
        """On the rest of the line."""
        bench, axis = self._bench, self._axis
        zooming = "push the stick" if ui.seat.in_air else "scroll"
        area = ui.area(
            "ruler",
            max(ui.width - imgui.get_style().scrollbar_size, 1),  # the lanes may have one
            hint=f"Drag to move the playhead; {zooming} to zoom.",
            takes_wheel=True,
        )
        axis.rect = area.rect
        if area.notches and area.spot:
            axis.magnify(ZOOM**area.notches, axis.time_at(area.spot[0]))
        Painter().box(area.rect, theme.WELL, ui.metrics.rounding)
        self._draw_figures(ui, area.rect)
        self.shade(area.rect)
        self._draw_markers(ui, area)
        if area.is_held and area.spot and self._dragged is None:
            time = axis.start + axis.length * area.share
            bench.playback.seek(bench.mixer.on_frame(time))
        self.draw_playhead(area.rect)

    def _draw_figures(self, ui: Ui, rect: Rect) -> None:
        axis, fps, painter = self._axis, self._bench.mixer.fps, Painter()
        as_timecode = self._bench.workspace.value(TIMECODE)
        room = max(FIGURE_ROOM[as_timecode] * ui.metrics.font, rect.width / MOST_FIGURES)
        step, self.ticks = _step(room / axis.scale * fps, max(round(fps), 1)), []
        for frame in range(
            math.ceil(axis.start * fps / step) * step, math.ceil(axis.end * fps), step
        ):
            left = round(axis.across(frame / fps))
            self.ticks.append(left)
            painter.box(Rect(left, rect.y + rect.height / 4, 1, 0.75 * rect.height), theme.EDGE)
            text = times.timecode(frame / fps, fps, is_short=True) if as_timecode else str(frame)
            if left + fonts.width_of(text) + 4 < rect.right:
                painter.text(Rect(left + 4, rect.y, room, rect.height), text, theme.QUIET)

    def _draw_markers(self, ui: Ui, area: Area) -> None:
        bench, axis, painter, font = self._bench, self._axis, Painter(), ui.metrics.font
        if not area.is_held:
            self._dragged = None
        for index, marker in enumerate(bench.mixer.shot.markers):
            if not axis.start <= marker.time <= axis.end:
                continue
            left = axis.across(marker.time)
            width = min(fonts.width_of(marker.name) + font / 2, 8 * font, area.rect.right - left)
            flag = Rect(left, area.rect.y, width, min(font + 1, area.rect.height))
            painter.box(flag, theme.SELECTION if index == bench.marker else MARKER, 2)
            painter.text(flag.inset(font / 4 - 1, 0), marker.name, theme.BAR)
            ui.list_item("marker", marker.name, f"marker:{index}", index == bench.marker, rect=flag)
            if area.is_pressed and area.spot and flag.holds(area.spot):
                bench.clear()
                bench.marker = self._dragged = index
                self._held_at = axis.time_at(area.spot[0]) - marker.time
                bench.playback.seek(marker.time)
        if self._dragged is not None and area.spot and ui.has_dragged and bench.marker is not None:
            time = bench.mixer.on_frame(max(axis.time_at(area.spot[0]) - self._held_at, 0.0))
            moved = bench.mixer.shot.markers[self._dragged]._replace(time=time)
            shots.change_marker(bench.project, self._dragged, moved, ui.press)

    def shade(self, rect: Rect) -> None:
        """What is outside the shot's range is dimmed, and what is between In and Out is lit."""
        axis, shot, painter = self._axis, self._bench.mixer.shot, Painter()
        if shot.first > axis.start:
            painter.box(axis.between(axis.start, shot.first, rect), OUTSIDE)
        if shot.last and shot.last < axis.end:
            painter.box(axis.between(shot.last, axis.end, rect), OUTSIDE)
        if span := self._bench.transport.span:
            painter.box(axis.between(*span, rect), MARKED)

    def draw_line(self, time: float, rect: Rect, colour: int, width: float = 1.0) -> None:
        if self._axis.start <= time <= self._axis.end:
            Painter().box(
                Rect(self._axis.across(time) - width / 2, rect.y, width, rect.height), colour
            )

    def draw_playhead(self, rect: Rect) -> None:
        self.draw_line(max(self._bench.transport.time, 0.0), rect, theme.PLAYHEAD, 2.0)

    def draw_over(self, rect: Rect) -> None:
        """Down the lanes, or the curves."""
        self.shade(rect)
        for marker in self._bench.mixer.shot.markers:
            self.draw_line(marker.time, rect, theme.faded(MARKER, 0.5))
        self.draw_playhead(rect)

    def bar_height(self, ui: Ui) -> float:
        """Of the bar that scrolls through time. There is none while everything shows."""
        axis = self._axis
        is_whole = axis.start <= 0 and axis.length >= axis.whole
        return 0.0 if is_whole else THUMB * ui.metrics.font * (2 if ui.is_floating else 1)

    def draw_bar(self, ui: Ui) -> None:
        axis, painter, height = self._axis, Painter(), self.bar_height(ui)
        imgui.set_cursor_screen_pos((axis.rect.x, imgui.get_cursor_screen_pos().y))
        area = ui.area("time-bar", axis.rect.width, height, "Drag to go along the shot.")
        whole, (x, y, width, _) = max(axis.whole, axis.end), area.rect
        if area.is_held:
            axis.pan(area.share * axis.whole - axis.length / 2 - axis.start)
        thumb = Rect(
            x + width * axis.start / whole, y, max(width * axis.length / whole, height), height
        )
        painter.box(area.rect, theme.WELL, height / 2)
        painter.box(thumb, theme.HOVER if area.is_hovered else theme.EDGE, height / 2)
