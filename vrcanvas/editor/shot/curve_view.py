"""The curve editor: the chosen lane's channels against time, with their keys and tangents."""

import math
from typing import NamedTuple

import numpy as np
from imgui_bundle import imgui

from vrcanvas.editor.panels.timeline import tick_step
from vrcanvas.editor.shot import wording
from vrcanvas.editor.shot.axis import ZOOM, TimeAxis
from vrcanvas.editor.shot.bench import Bench
from vrcanvas.editor.shot.drags import BoxDrag, Dragging, TimeDrag
from vrcanvas.editor.shot.ruler import ShotRuler
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Area, Ui
from vrcanvas.engine.panels import Rect, SurfaceSpot
from vrcanvas.engine.shots import curves, things
from vrcanvas.engine.shots.curves import SMOOTH, ChannelKey, Curves, KeyedChannel, Trait
from vrcanvas.engine.shots.lanes import SLACK
from vrcanvas.engine.shots.operations.keys import KeyAddress, KeyEditing
from vrcanvas.kernels import Array

POINTS = 120  # along each curve
MOST_CURVES, MOST_KEYS, MOST_HANDLES = 12, 240, 6  # that show at once
HANDLE, NEAR = 2.6, 0.55  # lines' heights: of a tangent's handle; and within which one is taken
LEAST_RANGE = 10.0  # of what is plotted: degrees, centimetres or per cent
_GREEN, _GRID = theme.packed(0x55CC7A), theme.faded(theme.TEXT, 0.07)
_TINTS = {"x": theme.RIGHT, "y": _GREEN, "z": theme.LEFT}
_TINTS |= {things.TILT.name: theme.RIGHT, things.ROLL.name: _GREEN, things.PAN.name: theme.LEFT}


def _tint(trait: Trait) -> int:
    return _TINTS.get(trait.name.rpartition(" ")[2], theme.GOLD)


def _moves(channel: KeyedChannel) -> bool:
    return any(key.value != channel.keys[0].value for key in channel.keys)


def _plotted(trait: Trait) -> float:
    measure = wording.measure_of(trait)
    return measure.factor * measure.plotted


class _Plot(NamedTuple):
    """Where values are, up and down."""

    rect: Rect
    low: float
    high: float

    @property
    def scale(self) -> float:
        return self.rect.height / (self.high - self.low)

    def down(self, trait: Trait, value: float) -> float:
        return self.rect.bottom - (value * _plotted(trait) - self.low) * self.scale


class _Handle(NamedTuple):
    """A key, or one end of its tangent."""

    spot: SurfaceSpot
    address: KeyAddress
    side: int = 0  # −1 before the key, and 1 after it
    key_spot: SurfaceSpot = (0.0, 0.0)
    slopes: tuple[float, float] = (0.0, 0.0)


class _ValueDrag(TimeDrag):
    """Moves the chosen keys in time and in value."""

    def __init__(
        self, bench: Bench, axis: TimeAxis, spot: SurfaceSpot, plot: _Plot, time: float
    ) -> None:
        super().__init__(bench, axis, spot)
        self._plot, self._time = plot, time
        self._editing = KeyEditing(bench.mixer, bench.keys, "move keys")

    def follow(self, ui: Ui, spot: SurfaceSpot, lane: int | None) -> None:
        """With Shift, only the way that it has gone farthest."""
        across, up = spot[0] - self.pressed_at[0], self.pressed_at[1] - spot[1]
        if "shift" in ui.seat.modifiers:
            across, up = (across, 0.0) if abs(across) > abs(up) else (0.0, up)
        seconds = self._bench.mixer.on_frame(across / self._axis.scale)
        self._bench.keys = self._editing.shift(
            seconds, lambda trait: up / self._plot.scale / _plotted(trait)
        )

    def finish(self, has_moved: bool) -> None:
        if not has_moved:
            self._bench.stop_at(self._time)

    def abandon(self) -> None:
        self._editing.abandon()


class _TangentDrag(TimeDrag):
    """Turns a key's tangent. With Ctrl, or once it is broken, only the side that is held."""

    def __init__(
        self, bench: Bench, axis: TimeAxis, spot: SurfaceSpot, plot: _Plot, handle: _Handle
    ) -> None:
        super().__init__(bench, axis, spot)
        self._plot, self._handle = plot, handle
        self._editing = KeyEditing(bench.mixer, [handle.address], "turn a tangent")

    def follow(self, ui: Ui, spot: SurfaceSpot, lane: int | None) -> None:
        _, _, side, (x, y), (before, after) = self._handle
        run = side * max(side * (spot[0] - x), 2.0) / self._axis.scale
        is_broken = "ctrl" in ui.seat.modifiers or not math.isclose(before, after)

        def turned(trait: Trait, key: ChannelKey) -> ChannelKey:
            slope = (y - spot[1]) / self._plot.scale / _plotted(trait) / run
            slopes = (
                (slope, slope) if not is_broken else (slope, after) if side < 0 else (before, slope)
            )
            return key._replace(slopes=slopes, ease=SMOOTH if side > 0 else key.ease)

        self._editing.apply(turned)

    def abandon(self) -> None:
        self._editing.abandon()


class CurveView:
    """It shows the chosen part's curves, or else the first few of the lane's."""

    def __init__(self, bench: Bench, axis: TimeAxis) -> None:
        self._bench, self._axis, self.dragging = bench, axis, Dragging()
        self._only: int | None = None  # the one channel that has been picked from the list
        self._range = (-LEAST_RANGE, LEAST_RANGE)
        self._handles: list[_Handle] = []

    def _shown(self, keyed: dict[int, KeyedChannel]) -> dict[int, KeyedChannel]:
        if self._only in keyed:
            return {self._only: keyed[self._only]}
        of_part = {key: each for key, each in keyed.items() if each.trait.part == self._bench.part}
        moving = {key: each for key, each in keyed.items() if _moves(each)}
        return dict(
            list((of_part if self._bench.part and of_part else moving or keyed).items())[
                :MOST_CURVES
            ]
        )

    def draw(self, ui: Ui, shot_ruler: ShotRuler, height: float) -> None:
        bench, axis = self._bench, self._axis
        every = bench.mixer.curves(bench.lane or 0)
        keyed = {key: channel for key, channel in every.channels.items() if channel.keys}
        shown = self._shown(keyed)
        with ui.scrolling(
            "channels", height, axis.rect.x - imgui.get_cursor_screen_pos().x - ui.metrics.gap
        ):
            self._draw_list(ui, keyed, shown)
        ui.beside()
        hint = "Drag a key or its tangent, or a box round several. Click a key to go to it."
        area = ui.area("curves-plot", axis.rect.width, height, hint, takes_wheel=True)
        Painter().box(area.rect, theme.WELL, ui.metrics.rounding)
        if area.notches and area.spot:
            axis.magnify(ZOOM**area.notches, axis.time_at(area.spot[0]))
        if not shown:
            Painter().text(area.rect, "Choose a lane that has keys", theme.FAINT, 0.5)
            return
        plotted = Curves(shown.items())
        times = self._times_to_plot(plotted)
        sampled = plotted.sampled(times)
        sampled *= [_plotted(channel.trait) for channel in shown.values()]
        if ui.held is None:
            middle = (sampled.max() + sampled.min()) / 2
            half = max(0.62 * np.ptp(sampled), LEAST_RANGE / 2)
            self._range = (float(middle - half), float(middle + half))
        plot, painter = _Plot(area.rect, *self._range), Painter()
        imgui.push_clip_rect((area.rect.x, area.rect.y), (area.rect.right, area.rect.bottom), True)
        self._draw_grid(ui, plot, shot_ruler)
        across = [axis.across(time) for time in times.tolist()]
        for channel, values in zip(shown.values(), sampled.T, strict=True):
            heights = (area.rect.bottom - (values - plot.low) * plot.scale).tolist()
            painter.path(zip(across, heights, strict=True), _tint(channel.trait), 2.0)
        shot_ruler.draw_over(area.rect)
        self._draw_keys(ui, plot, shown)
        if area.is_pressed and area.spot:
            self.dragging.begin(self._press(ui, area, area.spot, plot))
        self.dragging.follow(ui)
        imgui.pop_clip_rect()

    def _times_to_plot(self, plotted: Curves) -> Array:
        """Closely from the first key to the last, and on each side of each, where one may step."""
        axis = self._axis
        every = sorted({key.time for channel in plotted.channels.values() for key in channel.keys})
        keyed = np.array([time for time in every if axis.start <= time <= axis.end][:MOST_KEYS])
        first, last = np.clip((every[0], every[-1]), axis.start, axis.end).tolist()
        between = np.linspace(first, last, POINTS)
        return np.sort([axis.start, *between, *keyed, *(keyed - 2 * SLACK), axis.end])

    def _draw_list(
        self, ui: Ui, keyed: dict[int, KeyedChannel], shown: dict[int, KeyedChannel]
    ) -> None:
        def name_of(key: int) -> str:
            return f"channel:{' '.join(keyed[key].trait).strip()}"

        moving_first = sorted(keyed, key=lambda key: not _moves(keyed[key]))
        for key in ui.lines(moving_first, name_of):
            trait = keyed[key].trait
            label = (
                f"{trait.part[:1].upper()}{trait.part[1:]} · " * bool(trait.part)
                + wording.measure_of(trait).label
            )
            tint = _tint(trait) if key in shown else theme.EDGE
            hint = "Show this curve alone, or with the others again"
            if ui.row(name_of(key), label, hint, icon="circle", on=key == self._only, tint=tint):
                self._only = None if key == self._only else key
                self._bench.part = trait.part or self._bench.part

    def _draw_grid(self, ui: Ui, plot: _Plot, shot_ruler: ShotRuler) -> None:
        painter, rect, font = Painter(), plot.rect, ui.metrics.font
        step = tick_step(plot.high - plot.low, rect.height / (2.2 * font))
        for line in range(math.ceil(plot.low / step), math.ceil(plot.high / step)):
            down = round(rect.bottom - (line * step - plot.low) * plot.scale)
            painter.box(Rect(rect.x, down, rect.width, 1), _GRID if line else theme.EDGE)
            painter.text(
                Rect(rect.x + 4, down - font, 4 * font, font), f"{line * step:g}", theme.FAINT
            )
        for across in shot_ruler.ticks:
            painter.box(Rect(across, rect.y, 1, rect.height), _GRID)

    def _draw_keys(self, ui: Ui, plot: _Plot, shown: dict[int, KeyedChannel]) -> None:
        bench, axis, painter, font = self._bench, self._axis, Painter(), ui.metrics.font
        self._handles, radius = [], font * (0.32 if ui.is_floating else 0.24)
        for number, channel in shown.items():
            inside = [
                (n, key) for n, key in enumerate(channel.keys) if axis.start <= key.time <= axis.end
            ]
            for index, key in inside[: MOST_KEYS // len(shown)]:
                spot = (axis.across(key.time), plot.down(channel.trait, key.value))
                address = KeyAddress(number, key.time)
                if (
                    address in bench.keys
                    and sum(bool(each.side) for each in self._handles) < 2 * MOST_HANDLES
                ):
                    self._draw_tangent(ui, plot, channel, index, _Handle(spot, address))
                self._handles.append(_Handle(spot, address))
                painter.dot(spot, radius + 1.5, theme.BAR)
                painter.dot(spot, radius, theme.SELECTION if address in bench.keys else theme.TEXT)
                if ui.is_listing:
                    frame = round(key.time * bench.mixer.fps)
                    name = f"point:{' '.join(channel.trait).strip()}:{frame}"
                    ui.list_item("key", "", name, address in bench.keys, rect=_round(spot, radius))

    def _draw_tangent(
        self, ui: Ui, plot: _Plot, channel: KeyedChannel, index: int, key: _Handle
    ) -> None:
        painter, row = Painter(), curves.table_of(channel.keys)[index]
        slopes = (float(row[curves.SLOPE_IN]), float(row[curves.SLOPE_OUT]))
        for side, slope in zip((-1, 1), slopes, strict=True):
            run, rise = self._axis.scale, slope * _plotted(channel.trait) * plot.scale
            reach = side * HANDLE * ui.metrics.font / math.hypot(run, rise)
            end = (key.spot[0] + reach * run, key.spot[1] - reach * rise)
            painter.line(key.spot, end, theme.faded(theme.SELECTION, 0.7))
            painter.dot(end, 0.2 * ui.metrics.font, theme.SELECTION)
            self._handles.append(_Handle(end, key.address, side, key.spot, slopes))
            ui.list_item(
                "tangent", "", f"tangent:{'in' if side < 0 else 'out'}", rect=_round(end, 3)
            )

    def _press(self, ui: Ui, area: Area, spot: SurfaceSpot, plot: _Plot) -> TimeDrag:
        bench, axis, adds = self._bench, self._axis, "shift" in ui.seat.modifiers
        near = NEAR * ui.metrics.font * (2 if ui.is_floating else 1)
        found = min(self._handles, key=lambda handle: math.dist(handle.spot, spot), default=None)
        if found is None or math.dist(found.spot, spot) > near:
            if not adds:
                bench.clear()
            return BoxDrag(bench, axis, spot, self._choose_between)
        if found.side:
            return _TangentDrag(bench, axis, spot, plot, found)
        if not (adds or found.address in bench.keys):
            bench.clear()
        bench.keys.add(found.address)
        return _ValueDrag(bench, axis, spot, plot, found.address.time)

    def _choose_between(self, corner: SurfaceSpot, other: SurfaceSpot) -> None:
        (left, right), (top, bottom) = map(sorted, zip(corner, other, strict=True))
        box = Rect(left, top, right - left, bottom - top)
        self._bench.keys |= {
            each.address for each in self._handles if not each.side and box.holds(each.spot)
        }


def _round(spot: SurfaceSpot, radius: float) -> Rect:
    return Rect(spot[0] - radius, spot[1] - radius, 2 * radius, 2 * radius)
