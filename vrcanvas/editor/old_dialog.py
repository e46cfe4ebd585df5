"""A page that takes the whole board until it is closed."""

from vrcanvas.controls.space import Placement
from vrcanvas.editor.old_panels import BUTTON, GAP, MARGIN
from vrcanvas.editor.old_widgets import Row, Ui
from vrcanvas.engine.stage import Stage
from vrcanvas.engine.wires import Wire

WIDTH, HEIGHT = 1060.0, 830.0  # of the board, in millimetres
STRIP_HEIGHT = MARGIN + 3 * (BUTTON + GAP) + 58  # of the stage's controls, in a desk's stage view
RIGHT_EDGE = WIDTH - MARGIN
HINT_TOP = HEIGHT - 58
LAST_ROW = HINT_TOP - BUTTON - GAP


def row(index: int) -> Row:
    """One of the eleven rows of buttons that fit above the hint line."""
    return Row(MARGIN, MARGIN + index * (BUTTON + GAP))


class Dialog:
    """The base of every page that covers the board until it is closed."""

    closed = False

    @property
    def plays_on(self) -> bool:
        """Whether keys do what they would with no page open."""
        return False

    def draw(self, ui: Ui, scroll: float) -> None:
        raise NotImplementedError

    def wires(self, stage: Stage, floor: Placement) -> list[Wire]:
        """What it marks in the room."""
        return []

    def key(self, name: str) -> None:
        if name == "escape":
            self.closed = True

    def type(self, text: str) -> None:
        """Most dialogs have no text field."""


class Layered(Dialog):
    """A page over which another, such as a picker, can open. Keys go on working beside it."""

    inner: Dialog | None = None

    def key(self, name: str) -> None:
        if self.inner:
            self.inner.key(name)
        else:
            super().key(name)

    def type(self, text: str) -> None:
        if self.inner:
            self.inner.type(text)

    @property
    def plays_on(self) -> bool:
        return self.inner is None

    def draw_inner(self, ui: Ui, scroll: float) -> bool:
        """Returns whether there is one."""
        self.inner = inner = None if self.inner and self.inner.closed else self.inner
        if inner:
            inner.draw(ui, scroll)
        return inner is not None
