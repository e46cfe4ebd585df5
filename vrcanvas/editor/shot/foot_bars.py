"""The row of bars that shows when each foot is down, and corrects that."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from vrcanvas.editor.shot.axis import TimeAxis
from vrcanvas.editor.shot.bench import Bench
from vrcanvas.editor.shot.drags import PointDrag
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Area, Ui
from vrcanvas.engine.panels import Rect, SurfaceSpot
from vrcanvas.engine.shots.operations import routes
from vrcanvas.engine.shots.timed import TimedStrip
from vrcanvas.motion.plants import FootBar

FINEST = 12.0  # units of the surface in a second, below which bars cannot be told apart
EDGE = 0.4  # lines' heights at each end of a bar


class _ShownBar(NamedTuple):
    timed: TimedStrip
    bar: int  # its index
    lap: float  # seconds of its source that the repeats before it have taken
    rect: Rect


def bars_of(timed: TimedStrip) -> tuple[FootBar, ...]:
    """A correction shows at once, before its job is done."""
    return timed.motion.bars if timed.strip.bars is None else timed.strip.bars


def delete_bar(bench: Bench) -> None:
    assert bench.foot_bar
    (key, index), bench.foot_bar = bench.foot_bar, None
    bars = bars_of(bench.mixer.timed[key])
    routes.set_bars(bench.mixer, key, bars[:index] + bars[index + 1 :])


class FootBars:
    """Left feet are above, in blue. A correction to a strip that repeats holds for each repeat."""

    def __init__(self, bench: Bench, axis: TimeAxis) -> None:
        self._bench, self._axis = bench, axis

    def _line(self, timed: TimedStrip, foot: int, row: Rect) -> Rect:
        count = 1 if timed.motion.feet is None else timed.motion.feet.shape[1]
        return Rect(row.x, row.y + foot * row.height / count, row.width, row.height / count).inset(
            0, 1
        )

    def _shown(self, timed: TimedStrip, row: Rect) -> Iterator[_ShownBar]:
        axis, motion = self._axis, timed.motion
        first, last = max(timed.start, axis.start), min(timed.end, axis.end)
        laps = [0.0]
        if motion.loops and motion.seconds:
            ends = (math.floor(timed.source_time(time) / motion.seconds) for time in (first, last))
            laps = [lap * motion.seconds for lap in range(next(ends), next(ends) + 1)]
        for lap in laps if timed.strip.speed else ():
            for index, bar in enumerate(bars_of(timed)):
                down, up = timed.shot_time(lap + bar.first), timed.shot_time(lap + bar.last)
                if down < last and up > first:
                    line = self._line(timed, bar.foot, row)
                    yield _ShownBar(
                        timed, index, lap, axis.between(max(down, first), min(up, last), line)
                    )

    def draw(self, ui: Ui, area: Area, strips: list[int]) -> PointDrag | None:
        """Returns a drag, if one has begun."""
        bench, painter = self._bench, Painter()
        if self._axis.scale < FINEST:
            painter.text(
                area.rect.inset(ui.metrics.font / 2, 0), "Zoom in to see each step", theme.FAINT
            )
            return None
        every = [bench.mixer.timed[key] for key in strips if key in bench.mixer.timed]
        shown = [bar for timed in every for bar in self._shown(timed, area.rect)]
        for timed, index, _, rect in shown:
            is_chosen, foot = bench.foot_bar == (timed.key, index), bars_of(timed)[index].foot
            painter.box(
                rect, theme.SELECTION if is_chosen else (theme.LEFT, theme.RIGHT)[foot % 2], 2
            )
            ui.list_item("foot bar", "", f"bar:{timed.key}:{index}", is_chosen, rect=rect)
        if not (area.is_pressed and area.spot):
            return None
        bench.clear()
        edge = EDGE * ui.metrics.font
        for bar in reversed(shown):
            if bar.rect.inset(-edge / 2, -1).holds(area.spot):
                return self._drag_of(bar, area.spot, min(edge, bar.rect.width / 3))
        return self._new_bar(every, area.spot, area.rect)

    def _in_source(self, timed: TimedStrip, lap: float, time: float) -> float:
        return min(max(timed.source_time(time) - lap, 0.0), timed.motion.seconds)

    def _drag_of(self, shown: _ShownBar, spot: SurfaceSpot, edge: float) -> PointDrag:
        bench, (timed, index, lap, rect) = self._bench, shown
        bench.foot_bar, bars = (timed.key, index), bars_of(timed)
        bar, others = bars[index], bars[:index] + bars[index + 1 :]
        at_first, at_last = spot[0] < rect.x + edge, spot[0] > rect.right - edge

        def put(time: float, group: object) -> None:
            moved = self._in_source(timed, lap, time)
            last = moved if at_last else bar.last if at_first else bar.last + moved - bar.first
            changed = bar._replace(first=bar.first if at_last else moved, last=last)
            routes.set_bars(bench.mixer, timed.key, (*others, changed), group)
            bench.foot_bar = None

        time = timed.shot_time(lap + (bar.last if at_last else bar.first))
        return PointDrag(bench, self._axis, spot, time, put)

    def _new_bar(self, every: list[TimedStrip], spot: SurfaceSpot, row: Rect) -> PointDrag | None:
        time = self._axis.time_at(spot[0])
        timed = next((each for each in reversed(every) if each.start <= time <= each.end), None)
        if timed is None or timed.motion.feet is None:
            return None
        foot = min(
            int((spot[1] - row.y) / row.height * timed.motion.feet.shape[1]),
            timed.motion.feet.shape[1] - 1,
        )
        began, others = timed.motion.within(timed.source_time(time))[0], bars_of(timed)
        lap = timed.source_time(time) - began

        def put(until: float, group: object) -> None:
            bar = FootBar(foot, *sorted((began, self._in_source(timed, lap, until))))
            routes.set_bars(self._bench.mixer, timed.key, (*others, bar), group)

        return PointDrag(self._bench, self._axis, spot, time, put)
