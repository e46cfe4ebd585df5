"""The Timeline panel: the transport, and under it the open tab's lanes or a ruler to scrub."""

import math

from vrcanvas.editor.panels.transport import TransportBar
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.panels import Rect

TICK_SPACE = 5.0  # lines' heights between the ruler's figures, at least
ALL_BUT_THE_END = 0.9999  # a source that is sent to its very end has begun again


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
        self._faults, self._scene = context.engine.faults, context.engine.scene

    def draw(self, ui: Ui) -> None:
        if not ui.is_floating:
            self._transport.draw(ui)
        toolbox = self._toolbox
        if not self._faults.run(toolbox.current_name, toolbox.current.draw_timeline, ui):
            self._draw_ruler(ui)

    def _span(self) -> tuple[float, float] | None:
        """The seconds that what the chosen performer shows lasts, and the share that has gone."""
        scene, performer = self._scene, self._seat.performer
        if self._tracks.seconds and self._tracks.plays_takes(performer):
            return self._tracks.seconds, max(scene.transport.time, 0.0) / self._tracks.seconds
        if performer is None or performer not in scene.stage.shown:
            return None
        if performer not in scene.stage.driven:
            act, time, *_ = scene.stage.shown[performer]
            return (act.clip.duration, time / act.clip.duration) if act.clip.duration else None
        source = scene.casting.source_of(performer)
        if not (seconds := source.length(performer)):
            return None
        elapsed = source.elapsed(performer)
        return seconds, (scene.transport.time % seconds if elapsed is None else elapsed) / seconds

    def _draw_ruler(self, ui: Ui) -> None:
        span, performer, painter = self._span(), self._seat.performer, Painter()
        area = ui.area("scrub", hint="Drag to move the playhead." if span else "")
        x, y, width, height = area.rect
        painter.box(area.rect, theme.WELL, ui.metrics.rounding)
        if span is None:
            painter.text(area.rect, "Live, with no end to scrub to", theme.FAINT, 0.5)
            return
        (seconds, share), room = span, TICK_SPACE * ui.metrics.font
        if area.is_held and (performer in self._scene.stage.driven or self._tracks.seconds):
            self._playback.seek(area.share * seconds * ALL_BUT_THE_END)
        elif area.is_held:
            self._playback.seek_share(area.share, performer)
        step = tick_step(seconds, width / room)
        for tick in range(math.ceil(seconds / step)):
            left = round(x + width * tick * step / seconds)
            painter.box(Rect(left, y + height / 4, 1, height / 2), theme.EDGE)
            if left + room / 2 < x + width:
                painter.text(Rect(left + 4, y, room, height), f"{tick * step:g} s", theme.FAINT)
        played = Rect(x, y, width * min(share, 1.0), height)
        painter.box(played, theme.faded(theme.CHOSEN, 0.25), ui.metrics.rounding)
        painter.box(Rect(played.right - 1, y, 2, height), theme.PLAYHEAD)
        ui.list_item("playhead", detail=f"{share * seconds:.2f} of {seconds:.2f} s", rect=played)
