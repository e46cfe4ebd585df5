"""The transport's buttons, with a readout of what the chosen performer is doing."""

from vrcanvas.editor.gear import voice_tab
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.toolbox import SHOT_TAB
from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.panels import Rect
from vrcanvas.motion import titles
from vrcanvas.motion.clip import Clip


def frame_text(clip: Clip, time: float) -> str:
    return f"frame {round(time * clip.fps) + 1} / {clip.frames} · {time:.2f} s"


class TransportBar:
    """Draws one row: Rewind, the steps, Play, Loop, Record and the readout."""

    def __init__(self, context: ToolContext) -> None:
        self._seat, self._toolbox, self._actions = context.seat, context.toolbox, context.actions
        self._stage, self._tracks = context.engine.stage, context.engine.tracks
        self._recording, self._voice = context.recording, context.engine.bodies.voice

    def readout(self) -> tuple[str, str] | None:
        stage, take, performer = self._stage, self._recording.clips.take, self._seat.performer
        tools = self._toolbox.current
        if not tools.offer and (words := tools.readout()):
            return (words[0], f"recording {take.seconds:.1f} s") if take else words
        if self._tracks.recording:
            return self._toolbox.all[SHOT_TAB].readout()
        if (showing := stage.shown.get(performer or 0)) is None:
            return None
        name = f"Recording {take.seconds:.1f} s" if take else titles.short(showing.act.clip.name)
        if performer not in stage.driven:
            return name, frame_text(showing.act.clip, showing.time)
        if self._tracks.plays_takes(performer) and not take:
            return self._toolbox.all[SHOT_TAB].readout()
        return name, "live"

    def draw(self, ui: Ui) -> None:
        rewind, back, play, on, loop, record = self._actions.buttons(
            "rewind", "step-back", "play", "step-on", "loop", "record"
        )
        row = ui.metrics.row
        for button, width in (
            (rewind, row),
            (back, row),
            (play, 1.5 * row),
            (on, row),
            (loop, row),
        ):
            ui.show(button.as_icon(), width)
            ui.beside()
        ui.show(record, ui.width_for("Record", "circle"))
        ui.beside()
        ui.show(self._actions.button("microphone").as_icon(), row)
        ui.beside()
        if self._voice.is_on:
            voice_tab.paint_level(self._voice, ui.reserve(row / 4))
            ui.beside()
        self._draw_readout(ui, ui.reserve(max(ui.width, 1)))

    def _draw_readout(self, ui: Ui, rect: Rect) -> None:
        painter, font = Painter(), ui.metrics.font
        title, detail = self.readout() or ("", "")
        ui.list_item("readout", title, detail=detail)
        painter.box(rect, theme.WELL, ui.metrics.rounding)
        x, y, width, height = rect.inset(font / 2, 0)
        if ui.is_floating:
            painter.text(Rect(x, y + 2, width, height / 2), title)
            painter.text(Rect(x, y + height / 2 - 2, width, height / 2), detail, theme.QUIET)
        else:
            painter.text(Rect(x, y, width - fonts.width_of(detail) - font, height), title)
            painter.text(Rect(x, y, width, height), detail, theme.QUIET, 1.0)
