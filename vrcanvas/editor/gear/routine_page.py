"""The page that talks the user through a calibration."""

from collections.abc import Callable, Sequence

from imgui_bundle import imgui

from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.gear.routines import Prompt, Routine
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui

RoutineStarter = Callable[[str, Routine], None]  # given its title
LARGE = 1.7  # times the size of other text, as the user may be standing on a mark far away


class RoutinePage(Dialog):
    """Shows what a routine asks for, and how far it has got."""

    icon, size = "crosshairs", (36, 5.5)

    def __init__(self, title: str, routine: Routine, report: Callable[[str], object]) -> None:
        """`report` is told how it ended."""
        self.title, self._routine, self._report = title, routine, report
        self.prompt = Prompt("")

    def step(self) -> None:
        """Once a frame."""
        try:
            self.prompt = next(self._routine)
        except StopIteration as end:
            self.prompt = Prompt("", result=end.value)
            self.close()

    def close(self) -> None:
        self._report(self.prompt.result)
        super().close()

    def draw(self, ui: Ui) -> None:
        ui.say("There is nothing to press: the bar fills by itself.")
        ui.meter("", self.prompt.progress)
        ui.space()
        imgui.push_font(None, round(LARGE * ui.metrics.font))
        ui.text(self.prompt.text, kind="ask")
        imgui.pop_font()
        if self.prompt.result:
            ui.warning(self.prompt.result)

    def buttons(self) -> Sequence[Button]:
        if self.prompt.result:
            hint = "Stop, with the points taken so far"
            return [Button("stop", "That will do", hint, self.close, kind="primary")]
        return [Button("stop", "Cancel", "Change nothing", self.close)]
