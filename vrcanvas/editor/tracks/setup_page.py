"""The shape of a page on which a track is set up while it is played."""

from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.shots.records import LANES
from vrcanvas.engine.workspace import Workspace

LIST_SHARE = 0.43  # of the width, where the list stands beside the details
LIST_HEIGHT = 0.42  # of the height, where it lies over them


class SetupPage(Dialog):
    """A list, and the details of its chosen line. It closes if its track goes."""

    plays_on = True
    size = (21, 21)  # so narrow that a desk's window shows the performer beside it

    def __init__(self, workspace: Workspace, track: int) -> None:
        self._workspace, self._track = workspace, track

    def draw(self, ui: Ui) -> None:
        if self._track not in self._workspace.document[LANES]:
            self.close()
        elif ui.is_floating:
            with ui.scrolling("list", width=round(LIST_SHARE * ui.width)):
                self.draw_list(ui)
            ui.beside(ui.metrics.gap)
            with ui.scrolling("details"):
                self.draw_details(ui)
        else:
            with ui.scrolling("list", round(LIST_HEIGHT * ui.height)):
                self.draw_list(ui)
            with ui.scrolling("details"):
                self.draw_details(ui)

    def draw_list(self, ui: Ui) -> None:
        raise NotImplementedError

    def draw_details(self, ui: Ui) -> None:
        raise NotImplementedError
