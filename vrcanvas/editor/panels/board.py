"""The board: the open tab's own panel, such as the canvas or the cue list."""

from collections.abc import Sequence

from imgui_bundle import imgui

from vrcanvas.editor.actions import Action
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine import labels


class BoardPanel:
    """Draws whatever the open tab has for it, or that tab's offer to take the performer."""

    def __init__(self, context: ToolContext) -> None:
        self._seat, self._toolbox, self._actions = context.seat, context.toolbox, context.actions
        _, self._stage, self._casting, _ = self._scene = context.engine.scene
        self._tracks, self._faults = context.engine.tracks, context.engine.faults

    def buttons(self) -> Sequence[Button]:
        tools = self._toolbox.current
        return () if tools.offer else tools.board_buttons()

    def draw(self, ui: Ui) -> None:
        toolbox = self._toolbox
        if offer := toolbox.current.offer:
            self._draw_offer(ui, offer)
        else:
            self._faults.run(toolbox.current_name, toolbox.current.draw_board, ui)

    def _draw_offer(self, ui: Ui, offer: Action) -> None:
        """Opening a tab changes nothing on the stage: that takes a press."""
        stage, performer, tab = self._stage, self._seat.performer, self._toolbox.tab
        if performer is None:
            return
        source = self._casting.source_of(performer)
        playing = source.label or stage.performers[performer].act.clip.name
        playing = "their lanes" if self._tracks.plays_takes(performer) else playing
        name = labels.performer_name(self._scene, performer)
        ui.empty(tab.icon, f"{tab.hint}.\n{name} is playing {playing}.")
        ui.space()
        buttons = [offer._replace(kind="primary").as_button("use", offer.do)]
        if len(stage.performers) > 1:
            buttons += self._actions.buttons("next-performer")
        width = min(ui.width_for(buttons[0].label) + 3 * ui.metrics.font, ui.width)
        for button in buttons:
            imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + (ui.width - width) / 2)
            ui.show(button, width, max(ui.metrics.row, 2 * ui.metrics.font))
