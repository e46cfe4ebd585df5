"""The first-run tour. Each step ends when the user has done it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from vrcanvas.controls.parameters import TOUR
from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.workspace import Workspace

LINGER = 1.2  # seconds for which a step shows at least
_END = "End tour"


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

    @property
    def is_showing(self) -> bool:
        return self.number is not None and not self._workspace.project.locked

    def _words(self, ui: Ui) -> str:
        step = self._steps[self.number or 0]
        words = (ui.seat.in_air and step.in_vr) or step.text
        return f"{(self.number or 0) + 1} of {len(self._steps)}. {words}"

    def height(self, ui: Ui, width: float) -> float:
        """Of what `draw` lays out."""
        room = width - ui.width_for(_END) - 2 * ui.metrics.gap
        return max(fonts.height_of(self._words(ui), room), ui.metrics.row)

    def draw(self, ui: Ui) -> None:
        """The instruction, and a way out."""
        rect = ui.reserve(
            ui.width - ui.width_for(_END) - 2 * ui.metrics.gap, self.height(ui, ui.width)
        )
        Painter().paragraph(rect, self._words(ui), theme.SELECTION)
        ui.list_item("tour", self._words(ui))
        ui.beside(ui.metrics.gap)
        if ui.button("end-tour", _END, "Help starts it again"):
            self._turn_to(None)

    def draw_ring(self, ui: Ui) -> None:
        """Round the widget that is needed next, once all have been laid out."""
        if self.number is None:
            return
        step = self._steps[self.number]
        places = {w.name: w.rect for w in ui.widgets if w.is_in_view and not w.on}
        if ringed := [places[name] for name in step.widgets if name in places]:
            Painter(on_top=True).outline(
                ringed[-1].inset(-2, -2), theme.SELECTION, ui.metrics.rounding, 2.5
            )
            ui.list_item("ring", rect=ringed[-1])
        count = step.tally()
        self._done, self._least = self._done or count > self._least, min(count, self._least)
        if self._done and self._workspace.time > self._began + LINGER and not ui.pointer.down:
            self._turn_to(self.number + 1)
