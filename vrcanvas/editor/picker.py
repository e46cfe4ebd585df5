"""A page on which one of many things is chosen."""

import math
from collections.abc import Callable, Mapping

from vrcanvas.editor import dialog
from vrcanvas.editor.dialog import LAST_ROW, RIGHT_EDGE, Dialog
from vrcanvas.editor.widgets import Row, Ui, shortened
from vrcanvas.engine.panels import BUTTON, GAP, MARGIN, Rect

LINES, COLUMNS = 8, 3
LETTERS = 32  # that fit on a button


class Picker(Dialog):
    """A page of buttons from which the user picks one item."""

    def __init__(
        self,
        title: str,
        labels: Mapping[str, str],
        chosen: str,
        then: Callable[[str], object],
        hints: Mapping[str, str] | None = None,
    ) -> None:
        self._hints = hints or {}
        self._title, self._labels, self._chosen, self._then = title, labels, chosen, then
        self._page = list(labels).index(chosen) // (LINES * COLUMNS) if chosen in labels else 0
        self.pointed: str | None = None

    def draw(self, ui: Ui, scroll: float) -> None:
        top, per_page, self.pointed = dialog.row(0), LINES * COLUMNS, None
        ui.show("title", top.until(RIGHT_EDGE - 280 - GAP), self._title)
        self._page = ui.pager(
            "pick", top, 280, self._page, max(math.ceil(len(self._labels) / per_page), 1)
        )
        width = (RIGHT_EDGE - MARGIN + GAP) / COLUMNS
        for index, (name, label) in enumerate(
            list(self._labels.items())[self._page * per_page :][:per_page]
        ):
            column, line = divmod(index, LINES)
            rect = Rect(MARGIN + column * width, dialog.row(line + 1).y, width - GAP, BUTTON)
            if ui.button(
                f"pick:{name}",
                rect,
                shortened(label, LETTERS),
                self._hints.get(name) or label,
                on=name == self._chosen,
            ):
                self.closed = True
                self._then(name)
            self.pointed = name if ui.hovered == f"pick:{name}" else self.pointed
        if ui.button("back", Row(MARGIN, LAST_ROW).take(130), "Back"):
            self.closed = True
        ui.say("Choose one, or go back.")
