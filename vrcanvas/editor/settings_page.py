"""The settings page."""

from collections.abc import Callable

from vrcanvas.controls.parameters import GENERAL
from vrcanvas.editor import dialog
from vrcanvas.editor.dialog import LAST_ROW
from vrcanvas.editor.messages import Quit
from vrcanvas.editor.parameter_page import SWITCH, ParameterPage
from vrcanvas.editor.room import Room
from vrcanvas.editor.widgets import Row, Ui
from vrcanvas.engine.panels import MARGIN
from vrcanvas.engine.workspace import Workspace


class SettingsPage(ParameterPage):
    """The page of general settings, with buttons for Gear, the tour and Quit."""

    def __init__(
        self,
        workspace: Workspace,
        room: Room,
        show_gear: Callable[[], None],
        start_tour: Callable[[], None],
    ) -> None:
        super().__init__(workspace, "Settings", "Changes take effect at once.", GENERAL)
        self._room, self._show_gear, self._start_tour = room, show_gear, start_tour
        self._warned = False

    def _draw_quit(self, ui: Ui, row: Row) -> None:
        workspace, hint = self._workspace, "Everything is saved already"
        if not workspace.saving:
            hint = "Your latest changes are not saved anywhere. Use Save as first."
        elif workspace.rescuing:
            hint = "What could not be saved is in a rescue file, which the next start offers"
        insisting = self._warned and not workspace.saving
        if ui.button("quit", row.take(130), "Lose them" if insisting else "Quit", hint):
            if workspace.saving or insisting:
                workspace.effects.append(Quit())
            else:
                self._warned = True
                workspace.tell(hint, is_error=True)

    def draw(self, ui: Ui, scroll: float) -> None:
        super().draw(ui, scroll)
        if ui.seat.in_vr:
            row = dialog.row(8)
            for name, label in (("tabletop", "Tabletop stage"), ("life-size", "Life-size stage")):
                if ui.button(name, row.take(SWITCH), label):
                    self._room.size_stage(tabletop=name == "tabletop")
        row = Row(MARGIN, LAST_ROW)
        self._draw_quit(ui, row)
        if ui.button("gear", row.take(280), "Gear…", "Trackers, gloves, OSC and mappings"):
            self._show_gear()
        if ui.button("tour", row.take(200), "Take the tour", "Nine steps, learnt by doing them"):
            self._start_tour()
