"""The frame round a page, and the title bar that floating panels have too."""

from collections.abc import Callable, Sequence

from imgui_bundle import imgui

from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui

FOOT_BUTTON = 5.5  # lines' heights wide, at least


def draw_title_bar(
    ui: Ui,
    name: str,
    title: str,
    icon: str,
    close: Callable[[], object],
    more: Sequence[Button] = (),
    handle: str = "",
) -> None:
    """Its buttons are at the right, and the last of them closes it. A `handle` names its title."""
    closer = Button(name, "", f"Close {title}", close, icon="xmark", kind="flat")
    buttons = [*more, closer]
    width = max(ui.width - ui.toolbar_width(buttons) - ui.metrics.gap, 1)
    hint = "Hold the trigger on its title to move this panel."
    rect = ui.area(handle, width, hint=hint, kind="handle").rect if handle else ui.reserve(width)
    ui.list_item("title", title)
    painter, indent = Painter(), 1.6 * ui.metrics.font if icon else 0.0
    if icon:
        painter.text(rect, fonts.icon(icon), theme.GOLD)
    painter.text(rect._replace(x=rect.x + indent, width=rect.width - indent), title)
    for button in buttons:
        ui.beside()
        ui.show(button)


def size_of(ui: Ui, page: Dialog) -> tuple[float, float]:
    """With its title and its foot."""
    across, rows = page.size
    bars = 2 if page.buttons() else 1
    return across * ui.metrics.font, ui.rows_height(rows + bars) + 3 * ui.metrics.margin


def draw_page(ui: Ui, page: Dialog, is_new: bool, spare: float = 0.0) -> None:
    """In the window that has been begun for it, leaving so much height to `spare`."""
    draw_title_bar(ui, "close", page.title, page.icon, page.close)
    foot = ui.rows_height(1) + ui.metrics.gap if page.buttons() else 0.0
    ui.is_new_page = is_new
    with ui.scrolling("body", max(ui.height - foot - spare, 1)):
        page.draw(ui)
    ui.is_new_page = False
    if buttons := page.buttons():
        least = FOOT_BUTTON * ui.metrics.font
        widths = [max(ui.width_for(button.label, button.icon), least) for button in buttons]
        imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() + ui.metrics.gap)
        ui.reserve(max(ui.width - sum(widths) - ui.metrics.gap * len(widths), 1))
        for button, width in zip(buttons, widths, strict=True):
            ui.beside()
            ui.show(button, width)
