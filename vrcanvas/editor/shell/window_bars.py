"""The bars along the top and the bottom of a desk's window."""

from collections.abc import Mapping
from functools import partial

from imgui_bundle import imgui

from vrcanvas.editor.arrangement import LAYOUTS
from vrcanvas.editor.shell import windows
from vrcanvas.editor.shell.parts import ShellParts
from vrcanvas.editor.shell.windows import window
from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.buttons import Button, MenuMaker
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.panels import Rect

TOP, BOTTOM = 36.0, 38.0  # points high
PROJECT_WIDTH = 330.0
_BAR = windows.BAR | windows.BACKMOST


class WindowBars:
    """Draws the menus and the tabs above the panels, and the hint below them."""

    def __init__(self, parts: ShellParts) -> None:
        self._parts = parts

    def draw(self, ui: Ui, whole: Rect, has_transport: bool) -> Rect:
        """Returns the room that they leave."""
        self._draw_top(ui, whole._replace(height=TOP))
        bottom = whole.bottom - BOTTOM
        self._draw_status(ui, Rect(0, bottom, whole.width, BOTTOM))
        if has_transport:
            height = ui.metrics.row + 2 * ui.metrics.margin
            bottom -= height
            rect, has_page = (
                Rect(0, bottom, whole.width, height),
                self._parts.toolbox.page is not None,
            )
            with window("transport", rect, _BAR, is_square=True), ui.disabled(has_page):
                self._parts.transport.draw(ui)
        return Rect(0, TOP, whole.width, max(bottom - TOP, 1))

    def _draw_top(self, ui: Ui, rect: Rect) -> None:
        (font, row, _, margin, _), menus = ui.metrics, self._parts.menus.all()
        width = round(sum(fonts.width_of(title) + font for title in menus) + 2 * margin)
        imgui.push_style_var(imgui.StyleVar_.frame_padding, (font / 2, (TOP - font) / 2))
        flags = _BAR | imgui.WindowFlags_.menu_bar
        with window("menus", rect._replace(width=width), flags, is_square=True):
            has_bar = imgui.begin_menu_bar()
            imgui.pop_style_var()
            if has_bar:
                self._draw_menus(ui, menus)
        imgui.push_style_color(imgui.Col_.window_bg, theme.BAR)
        rest, turns = Rect(width, 0, rect.width - width, TOP), self._parts.turns
        turns.announce(ui, "tabs")
        with window("tabs", rest, _BAR, (margin, (TOP - row) / 2), is_square=True) as is_shown:
            imgui.pop_style_color()
            with ui.disabled(self._parts.toolbox.page is not None):
                turns.take(ui, "tabs", is_shown, partial(self._draw_tabs, ui))

    def _draw_menus(self, ui: Ui, menus: Mapping[str, MenuMaker]) -> None:
        imgui.push_style_var_x(imgui.StyleVar_.item_spacing, ui.metrics.font / 2)
        try:
            with ui.disabled(self._parts.toolbox.page is not None):
                for title, lines in menus.items():
                    ui.menu(f"menu:{title}", title, lines)
        finally:
            imgui.pop_style_var()
            imgui.end_menu_bar()

    def _draw_tabs(self, ui: Ui) -> None:
        """And at the right, Undo, Redo, the search and the layout."""
        for index, tab in enumerate(self._parts.tabs()):
            if index:
                ui.beside(2 - ui.metrics.gap)
            ui.show(tab)
        layout = LAYOUTS[self._parts.surroundings.arrangement.layout]
        ui.at_right(ui.width_for(layout, "table-columns") + ui.rows_height(3))
        for button in self._parts.actions.buttons("undo", "redo", "search"):
            ui.show(button._replace(hint=button.label, kind="flat", label=""))
            ui.beside()
        hint = "Choose how the panels are laid out"
        ui.menu_button("layouts", layout, hint, self._layouts, "table-columns", "flat")

    def _layouts(self) -> list[Button | None]:
        buttons = self._parts.actions.buttons
        return [*buttons(*(f"layout:{name}" for name in LAYOUTS)), None, *buttons("reset-layout")]

    def _draw_status(self, ui: Ui, rect: Rect) -> None:
        status, margin = self._parts.status, ui.metrics.margin
        imgui.push_style_color(imgui.Col_.window_bg, theme.BAR)
        with window("status", rect, _BAR, (margin, (BOTTOM - ui.metrics.row) / 2), is_square=True):
            imgui.pop_style_color()
            words = ui.reserve(max(ui.width - PROJECT_WIDTH - ui.metrics.gap, 1))
            status.draw_hint(ui, Rect(words.x, rect.y + 2, words.width, BOTTOM - 4))
            ui.beside()
            status.draw_project(ui, PROJECT_WIDTH)
