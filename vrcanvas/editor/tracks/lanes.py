"""The tracks against time: a ruler with the sound's waveform, and a lane for each track."""

import functools
import math
from collections.abc import Sequence

import numpy as np
from imgui_bundle import imgui

from vrcanvas.controls.space import clamp
from vrcanvas.editor.panels.timeline import tick_step
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tracks.actions import ZOOM, kind_of
from vrcanvas.editor.tracks.ruler import Ruler, clock
from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.items import window_rect
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.panels import Rect, SurfaceSpot
from vrcanvas.engine.records import TAKES
from vrcanvas.engine.tracks import operations
from vrcanvas.engine.tracks.track import Track
from vrcanvas.formats.sound import PEAKS_A_SECOND, Sound

NAME_SHARE, NAME_WIDTHS = 0.15, (7.0, 13.0)  # of the panel; and its limits, in lines' heights
WITH_SOUND = 2.6  # the ruler's height, likewise, when it has a waveform under its figures
FIGURE_ROOM = 3.6  # and the least from one figure to the next
MOST_FIGURES, WAVE_POINTS = 10, 400
WAVE = theme.faded(theme.GOOD_HOVER, 0.8)
MOST_LOSSES = 40  # of a hand, that a lane shows
MOST_BEATS = 32  # lines; beyond that they mark bars, and then fours of bars
_BEAT, _MARKED = theme.faded(theme.TEXT, 0.07), theme.faded(theme.SELECTION, 0.13)


@functools.lru_cache(maxsize=4)
def _waveform(sound: Sound, start: float, length: float, rect: Rect) -> list[SurfaceSpot]:
    """A line that swings from side to side, as far as the sound is loud."""
    shares = np.arange(WAVE_POINTS + 1) / WAVE_POINTS
    edges = ((start + shares * length) * PEAKS_A_SECOND).astype(int)
    peaks, edges = sound.peaks[: edges[-1] + 1], edges[:-1]
    if not len(edges := edges[edges < len(peaks)]):
        return []
    swings = np.minimum(np.maximum.reduceat(peaks, edges), 1) * rect.height / 2
    swings[::2] *= -1
    across = rect.x + shares[: len(edges)] * rect.width
    return list(zip(across.tolist(), (rect.centre[1] + swings).tolist(), strict=True))


class Lanes:
    """Draws the time ruler and the chosen performer's lanes, and handles drags on them."""

    def __init__(self, context: ToolContext, ruler: Ruler) -> None:
        self._seat, self._seat_tracks = context.seat, context.seat_tracks
        self._toolbox, self._actions, engine = context.toolbox, context.actions, context.engine
        self._project, self._transport = engine.workspace.project, engine.transport
        self._tracks, self._playback, self._ruler = engine.tracks, engine.playback, ruler
        self._window = (0.0, 1.0)  # the ruler's, which holds still while anything is pressed
        self._axis = Rect(0, 0, 1, 1)  # the ruler's place; every lane is as wide
        self._pressed = (0.0, 0.0)  # where across a lane a drag began, and its track's offset then
        self._revealed: object = None  # why the chosen track was last scrolled to

    def _across(self, time: float) -> float:
        start, length = self._window
        return self._axis.x + self._axis.width * clamp((time - start) / length, 0.0, 1.0)

    def _between(self, first: float, last: float, line: Rect) -> Rect:
        left = self._across(first)
        return Rect(left, line.y, self._across(last) - left, line.height)

    def draw_ruler(self, ui: Ui, corner: Button) -> None:
        """With a button to its left, over the tracks' names."""
        if ui.held is None:
            self._window = self._ruler.window()
        (start, length), sound, metrics = self._window, self._tracks.mixer.sound, ui.metrics
        names = clamp(NAME_SHARE * ui.width, *(metrics.font * lines for lines in NAME_WIDTHS))
        ui.show(corner, round(names + 3 * (metrics.row + metrics.gap)))
        ui.beside()
        zooming = "push the stick" if self._seat.in_air else "scroll"
        area = ui.area(
            "ruler",
            max(ui.width - imgui.get_style().scrollbar_size, 1),  # the lanes may have one
            max(metrics.row, WITH_SOUND * metrics.font if sound else 0),
            hint=f"Drag to move the playhead; {zooming} to zoom.",
            text=sound.name if sound else "",
            takes_wheel=True,
        )
        self._axis, painter = area.rect, Painter()
        if area.is_held and area.spot:
            self._playback.seek(start + length * area.share)
        if area.notches:
            self._ruler.magnify(ZOOM**area.notches)
        painter.box(area.rect, theme.WELL, metrics.rounding)
        figures = area.rect
        if sound:
            figures = figures._replace(height=metrics.font + 2)
            wave = figures._replace(y=figures.bottom, height=area.rect.bottom - figures.bottom - 2)
            painter.path(_waveform(sound, start, length, wave), WAVE)
            named = fonts.fitted(fonts.with_icon("music", sound.name), figures.width / 4)
            painter.text(figures.inset(metrics.gap, 0), named, theme.TEXT, 1.0)
            figures = figures._replace(width=figures.width - fonts.width_of(named) - metrics.gap)
        self._draw_figures(figures, max(FIGURE_ROOM * metrics.font, area.rect.width / MOST_FIGURES))
        self._draw_marks(area.rect)

    def _draw_figures(self, rect: Rect, room: float) -> None:
        (start, length), painter = self._window, Painter()
        step = tick_step(length, self._axis.width / room)
        places = max(-math.floor(math.log10(step)), 0)
        for tick in range(math.ceil(start / step), math.ceil((start + length) / step)):
            left = round(self._across(tick * step))
            if left + 0.85 * room < rect.right:
                painter.box(Rect(left, rect.y + rect.height / 4, 1, rect.height / 2), theme.EDGE)
                words = Rect(left + 4, rect.y, room, rect.height)
                painter.text(words, clock(tick * step, places), theme.QUIET)

    def _draw_marks(self, rect: Rect) -> None:
        """In, Out and the playhead."""
        painter = Painter()
        if span := self._transport.span:
            painter.box(self._between(*span, rect), _MARKED)
        now = self._across(self._transport.time)
        painter.box(Rect(now - 1, rect.y, 2, rect.height), theme.PLAYHEAD)

    def draw_lanes(self, ui: Ui) -> None:
        """Under the ruler, in a part of the panel that scrolls."""
        shown, chosen, reveal = self._seat_tracks.shown, self._seat_tracks.chosen, None
        wanted = (chosen, self._tracks.recording, window_rect().height)
        if chosen and wanted != self._revealed and ui.held is None:
            self._revealed, reveal = wanted, list(shown).index(chosen)
        for key in ui.lines(list(shown), lambda key: f"track:{shown[key].name}", reveal=reveal):
            self._draw_name(ui, key, shown[key], key == chosen)
            self._draw_switches(ui, key, shown[key])
            self._draw_take(ui, key, shown[key])
        top = window_rect().y
        rect = self._axis._replace(y=top, height=imgui.get_cursor_screen_pos().y - top)
        self._draw_beats(rect)
        self._draw_marks(rect)

    def _draw_beats(self, rect: Rect) -> None:
        (start, length), beat, painter = self._window, self._transport.beat, Painter()
        step = beat * 4 ** max(math.ceil(math.log(length / beat / MOST_BEATS, 4)), 0)
        for line in range(math.floor(start / step) + 1, math.ceil((start + length) / step)):
            painter.box(Rect(round(self._across(line * step)), rect.y, 1, rect.height), _BEAT)

    def _menu(self) -> Sequence[Button | None]:
        buttons = self._actions.buttons
        return [*buttons("raise", "lower"), None, *buttons("delete-take", "delete")]

    def _draw_name(self, ui: Ui, key: int, track: Track, is_chosen: bool) -> None:
        name, metrics = f"track:{track.name}", ui.metrics
        switches = 3 * (metrics.row + metrics.gap) + metrics.gap
        width = max(self._axis.x - imgui.get_cursor_screen_pos().x - switches, 1)
        hint, icon = f"{track.name}: choose this track", kind_of(self._toolbox, track).icon
        is_pressed = ui.row(name, track.name, hint, icon=icon, on=is_chosen, width=width)
        if is_pressed or (ui.hovered == name and ui.asks_for_menu):
            self._seat.track = key
        ui.context_menu(name, self._menu)
        ui.beside()

    def _draw_switches(self, ui: Ui, key: int, track: Track) -> None:
        tracks, name, size = self._tracks, track.name, ui.metrics.row
        is_armed = key in tracks.armed
        if ui.button(
            f"arm:{name}",
            "",
            "Arm: play this track live, ready to record",
            icon="circle-dot",
            on=is_armed,
            enabled=tracks.can_arm(track),
            kind="record",
        ):
            (tracks.disarm if is_armed else self._seat_tracks.arm)(key)
        ui.beside()
        if ui.button(f"mute:{name}", "M", "Mute: leave this track out", on=track.mute, width=size):
            operations.mute_track(self._project, key, not track.mute)
        ui.beside()
        hint = "Solo: play only the tracks that are soloed"
        if ui.button(f"solo:{name}", "S", hint, on=track.solo, width=size):
            operations.solo_track(self._project, key, not track.solo)
        ui.beside()

    def _draw_take(self, ui: Ui, key: int, track: Track) -> None:
        mixer, recorder, painter = self._tracks.mixer, self._tracks.recorder, Painter()
        take, text = self._project.document[TAKES].get(track.take or 0), "No take yet"
        if take:
            number = mixer.takes[key].index(track.take or 0) + 1
            text = f"Take {number}" if self._tracks.can_arm(track) else track.name
            text += " · a hand was lost" if take.losses else ""
        hint = "Drag the take to make it earlier or later." if take else ""
        is_heard, rounding = key in mixer.heard, ui.metrics.rounding
        area = ui.area(f"lane:{track.name}", self._axis.width, hint=hint, text=text, on=is_heard)
        painter.box(area.rect, theme.WELL, rounding)
        line, words = area.rect.inset(0, 2), area.rect
        if take:
            first, last = (time + track.offset for time in take.span)
            block = self._between(first, last, line)
            painter.box(block, theme.faded(theme.CHOSEN, 0.8) if is_heard else theme.EDGE, rounding)
            for lost, found in take.losses[:MOST_LOSSES]:
                gap = self._between(lost + track.offset, found + track.offset, line)
                gap = Rect(gap.x, line.bottom - line.height / 5, gap.width, line.height / 5)
                painter.box(gap, theme.SELECTION)
                ui.list_item("loss", rect=gap)
            words = Rect(block.x, line.y, line.right - block.x, line.height)
        if key in recorder.passes and not recorder.counting:
            taken = self._between(recorder.begin, self._transport.time, line)
            painter.box(taken, theme.ALARM, rounding)
            text = "Recording"
        tint = theme.TEXT if take or key in recorder.passes else theme.FAINT
        painter.text(words.inset(ui.metrics.font / 2, 0), text, tint)
        if area.is_pressed and area.spot:
            self._seat.track, self._pressed = key, (area.spot[0], track.offset)
        elif area.is_held and area.spot and take and ui.has_dragged:
            across, offset = self._pressed
            later = clamp((area.spot[0] - across) / self._axis.width, -1, 1) * self._window[1]
            operations.shift_track(self._project, key, offset + later, ui.press)
