"""The first-run tour. Each step ends when the user has done it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from vrcanvas.controls.parameters import TOUR
from vrcanvas.editor.widgets import Ui
from vrcanvas.engine.panels import BUTTON, GAP, Rect, Widget
from vrcanvas.engine.workspace import Workspace

SKIP, LINGER = 130.0, 1.2  # the button's width; seconds for which a step shows at least


class TourStep(NamedTuple):
    """One instruction of the tour, and how to tell that it has been followed."""

    text: str
    tally: Callable[[], float]  # it is done when this has grown
    widgets: tuple[str, ...] = ()  # the last of these that shows is ringed
    in_vr: str = ""  # other words, for controllers


class Tour:
    """Leads a new user through the studio, one instruction at a time."""

    def __init__(self, workspace: Workspace, steps: Sequence[TourStep]) -> None:
        self._workspace, self._steps = workspace, steps
        self.number: int | None = None  # of its step, from 0
        self._least, self._began, self._done = 0.0, 0.0, False
        self._turn_to(0)

    def _turn_to(self, number: int | None) -> None:
        self.number = None if number == len(self._steps) else number
        if self.number is None:
            self._workspace.set_value(TOUR, False)
        else:
            self._least = self._steps[self.number].tally()
            self._began, self._done = self._workspace.time, False

    def draw(self, ui: Ui, line: Rect) -> bool:
        """In the place of the hint `line`. Returns whether it is showing."""
        if self.number is None or self._workspace.project.locked:
            return False
        step = self._steps[self.number]
        count = step.tally()
        self._done, self._least = self._done or count > self._least, min(count, self._least)
        words = (ui.seat.in_air and step.in_vr) or step.text
        text = line._replace(width=line.width - SKIP - GAP)
        ui.show("tour", text, f"{self.number + 1} of {len(self._steps)}. {words}")
        places = {widget.name: widget.rect for widget in ui.panel.widgets if not widget.on}
        if ringed := [places[name] for name in step.widgets if name in places]:
            ui.panel.overlay.append(Widget("ring", ringed[-1]))
        skip = Rect(line.x + line.width - SKIP, line.y + line.height - BUTTON + 4, SKIP, BUTTON - 4)
        if ui.button("end-tour", skip, "End tour"):
            self._turn_to(None)
        elif self._done and self._workspace.time > self._began + LINGER and not ui.pointer.down:
            self._turn_to(self.number + 1)
        return True
