"""The Library panel: every clip in the project."""

from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.records import CLIPS


class LibraryPanel:
    """Lists the clips, from which the user chooses one to draw with."""

    def __init__(self, context: ToolContext) -> None:
        self._workspace, self._palette = context.engine.workspace, context.palette
        self._toolbox = context.toolbox

    def draw(self, ui: Ui) -> None:
        clips, palette = self._workspace.document[CLIPS], self._palette
        for key in ui.lines(sorted(clips), lambda key: f"clip:{clips[key].name}"):
            name = clips[key].name
            hint = f"{name}: choose it, then draw on the sheet."
            if ui.row(
                f"clip:{name}", name, hint, icon="film", on=key == palette.brush, kind="card"
            ):
                palette.choose(key)
                for tools in self._toolbox.working.values():
                    tools.clip_chosen()
            if ui.hovered == f"clip:{name}":
                palette.point_at(key)
