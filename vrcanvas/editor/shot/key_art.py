"""The dope sheet: keys as diamonds along the timeline's rows."""

import bisect

import numpy as np

from vrcanvas.editor.shot.axis import TimeAxis
from vrcanvas.editor.shot.bench import Bench
from vrcanvas.editor.shot.rows import TimelineRow
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.shots.curves import STEPPED, WEIGHT, Curves
from vrcanvas.engine.shots.operations.keys import KeyAddress

SIZE = {False: 0.36, True: 0.5}  # lines' heights from a diamond's middle to its tips
WEIGHT_POINTS = 80
ON_THE_CANVAS = theme.PAPER


class KeyArt:
    """One diamond stands for all of a row's keys at one time."""

    def __init__(self, bench: Bench, axis: TimeAxis) -> None:
        self._bench, self._axis = bench, axis
        self._times: dict[tuple[int, str], tuple[Curves, list[float], set[float]]] = {}

    def _channels(self, row: TimelineRow) -> list[int]:
        channels = self._bench.mixer.curves(row.lane).channels.items()
        return [key for key, channel in channels if row.part in ("", channel.trait.part)]

    def _listed(self, row: TimelineRow) -> tuple[list[float], set[float]]:
        """The times of its keys in order, and those at which one is stepped."""
        curves, name = self._bench.mixer.curves(row.lane), (row.lane, row.part)
        if name not in self._times or self._times[name][0] is not curves:
            keys = [key for number in self._channels(row) for key in curves.channels[number].keys]
            stepped = {key.time for key in keys if key.ease == STEPPED}
            self._times[name] = (curves, sorted({key.time for key in keys}), stepped)
        return self._times[name][1:]

    def within(self, row: TimelineRow, first: float, last: float) -> set[KeyAddress]:
        channels = self._bench.mixer.curves(row.lane).channels
        return {
            KeyAddress(number, key.time)
            for number in self._channels(row)
            for key in channels[number].keys
            if first <= key.time <= last
        }

    def hit(self, ui: Ui, row: TimelineRow, across: float) -> float | None:
        """The time of the diamond there."""
        times, time = self._listed(row)[0], self._axis.time_at(across)
        index = bisect.bisect(times, time)
        near = min(times[max(index - 1, 0) : index + 1], key=lambda t: abs(t - time), default=None)
        reach = 1.3 * SIZE[ui.is_floating] * ui.metrics.font / self._axis.scale
        return near if near is not None and abs(near - time) <= reach else None

    def paint(self, ui: Ui, row: TimelineRow, rect: Rect) -> None:
        axis, curves = self._axis, self._bench.mixer.curves(row.lane)
        if not curves.channels:
            return
        if not row.part and (weight := curves.channel(WEIGHT)) and weight.keys:
            self._paint_weight(curves, rect)
        (times, stepped), own = self._listed(row), set(self._channels(row))
        chosen = {time for channel, time in self._bench.keys if channel in own}
        size = SIZE[ui.is_floating] * ui.metrics.font
        index = bisect.bisect_left(times, axis.start)
        while index < len(times) and (time := times[index]) <= axis.end:
            colour = theme.SELECTION if time in chosen else theme.TEXT
            spot = diamond(axis.across(time), rect, size, colour, time in stepped)
            if ui.is_listing:
                name = f"key:{row.name}:{round(time * self._bench.mixer.fps)}"
                ui.list_item("key", "", name, time in chosen, rect=spot)
            index = bisect.bisect_left(times, time + size / axis.scale)  # those that it would hide

    def _paint_weight(self, curves: Curves, rect: Rect) -> None:
        shares = np.linspace(0, 1, WEIGHT_POINTS)
        weights = curves.sampled(self._axis.start + shares * self._axis.length)[
            :, curves.columns[WEIGHT]
        ]
        heights = rect.bottom - 2 - weights.clip(0, 1) * (rect.height - 4)
        points = zip((rect.x + shares * rect.width).tolist(), heights.tolist(), strict=True)
        Painter().path(points, theme.faded(theme.TEXT, 0.7), 1.5)

    def of_source(self, strip: int) -> dict[int, float]:
        """The keys that a strip's own instrument has in it, with their times in the shot."""
        mixer = self._bench.mixer
        timed = mixer.timed.get(strip)
        if not (timed and timed.motion.notes and (maker := mixer.supply.maker(timed.strip))):
            return {}
        own = maker.keys(timed.strip, timed.motion.notes)
        times = {key: timed.shot_time(time) for key, time in own.items()}
        return {key: time for key, time in times.items() if timed.start <= time <= timed.end}


def diamond(across: float, row: Rect, size: float, colour: int, is_square: bool = False) -> Rect:
    """Returns the room that it takes."""
    painter, down = Painter(), row.centre[1]
    for reach, tint in ((size + 1.5, theme.BAR), (size, colour)):
        if is_square:
            painter.box(
                Rect(across - 0.75 * reach, down - 0.75 * reach, 1.5 * reach, 1.5 * reach), tint
            )
        else:
            painter.diamond((across, down), reach, tint)
    return Rect(across - size, down - size, 2 * size, 2 * size)
