"""The kinds of line that the Gear page's tabs share."""

from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.items import item_rect
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.values import LABEL_SHARE
from vrcanvas.editor.ui.widgets import Ui


def lead(ui: Ui, label: str, width: float = 0.0) -> None:
    """Before a widget on the same line."""
    ui.label(label, width or round(ui.width * LABEL_SHARE), theme.QUIET)
    ui.beside()


def chosen_from_a_list(ui: Ui, name: str, text: str, hint: str, width: float = 0.0) -> bool:
    """Looks like `Ui.choice`, for more things than a menu holds. Returns whether to list them."""
    is_pressed = ui.button(name, "", hint, kind="option", width=width or ui.width)
    rect, painter = item_rect().inset(ui.metrics.font / 2, 0), Painter()
    painter.text(rect._replace(width=rect.width - ui.metrics.font), text)
    painter.text(rect, fonts.icon("angle-right"), theme.QUIET, 1.0)
    ui.list_item("choice", text)
    return is_pressed
