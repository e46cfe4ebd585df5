"""The Inspector: what can be done to whatever is chosen."""

from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.ui.widgets import Ui


class InspectorPanel:
    """Draws the open tab's controls."""

    def __init__(self, context: ToolContext) -> None:
        self._toolbox, self._faults = context.toolbox, context.engine.faults

    def draw(self, ui: Ui) -> None:
        toolbox = self._toolbox
        self._faults.run(toolbox.current_name, toolbox.current.draw_inspector, ui)
