"""The Timeline panel: the transport, and under it the open tab's lanes or a ruler to scrub."""

import math

from vrcanvas.editor.panels.transport import TransportBar
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.panels import Rect

TICK_SPACE = 5.0  # lines' heights between the ruler's figures, at least


def tick_step(seconds: float, most_ticks: float) -> float:
    """The least of 1, 2 or 5 times a power of ten that marks a span with so many ticks."""
    least = seconds / max(most_ticks, 1)
    power = 10 ** math.floor(math.log10(least))
    return next(power * times for times in (1, 2, 5, 10) if power * times >= least)


class TimelinePanel:
    """Draws it. Floating panels have their transport among the controls instead."""

    def __init__(self, context: ToolContext, transport: TransportBar) -> None:
        self._seat, self._toolbox, self._transport = context.seat, context.toolbox, transport
        self._playback, self._tracks = context.engine.playback, context.engine.tracks
        self._faults = context.engine.faults

    def draw(self, ui: Ui) -> None:
        if not ui.is_floating:
            self._transport.draw(ui)
        toolbox = self._toolbox
        if not self._faults.run(toolbox.current_name, toolbox.current.draw_timeline, ui):
            self._draw_ruler(ui)

    def _draw_ruler(self, ui: Ui) -> None:
        playhead, performer = self._seat.playhead, self._seat.performer
        seconds = self._tracks.seconds or (playhead.act.clip.duration if playhead else 0.0)
        area, painter = ui.area("scrub", hint="Drag to move the playhead."), Painter()
        x, y, width, height = area.rect
        painter.box(area.rect, theme.WELL, ui.metrics.rounding)
        if not seconds:
            return
        if area.is_held:
            self._playback.seek_share(area.share, performer)
        room = TICK_SPACE * ui.metrics.font
        step = tick_step(seconds, width / room)
        for tick in range(math.ceil(seconds / step)):
            left = round(x + width * tick * step / seconds)
            painter.box(Rect(left, y + height / 4, 1, height / 2), theme.EDGE)
            if left + room / 2 < x + width:
                painter.text(Rect(left + 4, y, room, height), f"{tick * step:g} s", theme.FAINT)
        now = x + width * self._playback.position(performer)
        painter.box(
            Rect(x, y, now - x, height), theme.faded(theme.CHOSEN, 0.25), ui.metrics.rounding
        )
        painter.box(Rect(now - 1, y, 2, height), theme.PLAYHEAD)
