"""A page that has the hands until it is closed."""

from __future__ import annotations

from collections.abc import Sequence

from vrcanvas.controls.space import Placement
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.wires import Wire


class Dialog:
    """The base of every page. It lies over the panels, which take no presses meanwhile."""

    title = ""
    icon = ""
    size: tuple[float, float] = (40, 16)  # lines' heights across, and rows of buttons down
    # It is worked together with the stage: it leaves that in view, and keys work as usual.
    plays_on = False
    closed = False
    inner: Dialog | None = None  # another, such as a picker, that is open in its place

    @property
    def top(self) -> Dialog:
        """The one that shows: its innermost, or itself."""
        if self.inner and self.inner.closed:
            self.inner = None
        return self.inner.top if self.inner else self

    def close(self) -> None:
        self.closed = True

    def draw(self, ui: Ui) -> None:
        """All that is between its title and its buttons. It scrolls if it is too long."""
        raise NotImplementedError

    def buttons(self) -> Sequence[Button]:
        """Along its foot, at the right."""
        return [Button("done", "Done", "Close this page", self.close, kind="primary")]

    def wires(self, stage: Stage, floor: Placement) -> list[Wire]:
        """What it marks in the room."""
        return []

    def key(self, name: str) -> None:
        """One that no text field has taken."""
        if name == "escape":
            self.close()
