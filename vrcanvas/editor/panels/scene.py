"""The Scene panel: everyone and everything on the stage."""

from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.ui.widgets import Ui


class ScenePanel:
    """Lists the performers, and chooses one."""

    def __init__(self, context: ToolContext) -> None:
        self._seat, self._stage, self._actions = context.seat, context.engine.stage, context.actions

    def draw(self, ui: Ui) -> None:
        for number, key in enumerate(list(self._stage.performers), start=1):
            is_chosen = key == self._seat.performer
            if ui.row(f"performer:{number}", f"Performer {number}", icon="person", on=is_chosen):
                self._seat.choose(key)
        ui.show(self._actions.button("add-performer"))
