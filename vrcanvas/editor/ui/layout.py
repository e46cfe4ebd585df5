"""Words, groups and the room that they take."""

import contextlib
from collections.abc import Iterator, Sequence

from imgui_bundle import imgui

from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.items import Items, item_rect
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.theme import PackedColour
from vrcanvas.engine.panels import Rect

TITLE = 1.15  # times the size of other text
_TEXT = imgui.Col_.text.value


class TextWidgets(Items):
    """The part of `Ui` that writes, groups and spaces. Each item goes under the last."""

    @property
    def width(self) -> float:
        """That is left on this line."""
        return imgui.get_content_region_avail().x

    @property
    def height(self) -> float:
        """That is left in this panel."""
        return imgui.get_content_region_avail().y

    def rows_height(self, rows: float) -> float:
        """Of so many rows of buttons, with the gap under each."""
        return rows * (self.metrics.row + self.metrics.gap)

    def beside(self, space: float = 0.0) -> None:
        """The next item goes to the right of the last, with so much more space than usual."""
        imgui.same_line(0.0, self.metrics.gap + space)

    def at_right(self, width: float) -> None:
        """The next items go at the right end of the last one's line, and are this wide."""
        self.beside()
        imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + max(self.width - width, 0))

    def space(self) -> None:
        imgui.dummy((0, self.metrics.gap / 2))

    def reserve(self, width: float = 0.0, height: float = 0.0) -> Rect:
        """Room to paint in: the rest of the line, and a row's height, unless told."""
        imgui.dummy((width or self.width, height or self.metrics.row))
        return item_rect()

    def text(self, text: str, colour: PackedColour = theme.TEXT, kind: str = "text") -> None:
        """It wraps, and so is never cut off."""
        imgui.push_style_color(_TEXT, colour)
        imgui.text_wrapped(text)
        imgui.pop_style_color()
        self.list_item(kind, text)

    def note(self, text: str) -> None:
        """A quiet explanation."""
        self.text(text, theme.QUIET, "note")

    def warning(self, text: str) -> None:
        self.text(text, theme.SELECTION, "warning")

    def label(
        self, text: str, width: float = 0.0, colour: PackedColour = theme.TEXT, align: float = 0.0
    ) -> None:
        """One line that is level with the buttons beside it, and shortened to fit."""
        Painter().text(self.reserve(width), text, colour, align)
        self.list_item("label", text)

    def title(self, text: str, icon: str = "", detail: str = "") -> None:
        """Of whatever a panel is about just now. The `detail` says what kind of thing it is."""
        font, painter = self.metrics.font, Painter()
        rect = self.reserve(height=1.5 * font)
        self.list_item("title", text, detail=detail)
        if detail:
            painter.text(rect, detail, theme.FAINT, 1.0)
            rect = rect._replace(width=rect.width - fonts.width_of(detail) - font / 2)
        imgui.push_font(None, round(TITLE * font))
        if icon:
            painter.text(rect, fonts.icon(icon), theme.GOLD)
            rect = Rect(rect.x + 1.6 * font, rect.y, rect.width - 1.6 * font, rect.height)
        painter.text(rect, text)
        imgui.pop_font()

    def heading(self, text: str) -> None:
        """Over a group that is always open."""
        font, painter = self.metrics.font, Painter()
        rect = self.reserve(height=1.4 * font)
        self.list_item("heading", text)
        line = Rect(rect.x, rect.bottom - font, rect.width, font)
        painter.text(line, text, theme.QUIET)
        start = line.x + fonts.width_of(text) + font / 2
        if start < line.right:
            painter.box(Rect(start, round(line.centre[1]), line.right - start, 1), theme.BUTTON)

    def section(self, name: str, label: str, is_open: bool = False, icon: str = "") -> bool:
        """A heading that folds its group away. Returns whether to lay the group out.

        `is_open` is how it starts.
        """
        name, storage = f"fold:{name}", imgui.get_state_storage()
        key = imgui.get_id(name)
        is_open = storage.get_bool(key, is_open)
        clicked = imgui.invisible_button(name, (max(self.width, 1), self.metrics.row))
        is_hovered = self.follow(name, "")
        if self.acts(name, clicked):
            is_open = not is_open
            storage.set_bool(key, is_open)
        rect, painter = item_rect(), Painter()
        painter.box(rect, theme.BUTTON if is_hovered else theme.RAISED, self.metrics.rounding)
        inner = rect.inset(self.metrics.font / 2, 0)
        painter.text(inner, fonts.with_icon(icon, label))
        painter.text(inner, fonts.icon("angle-down" if is_open else "angle-right"), theme.QUIET, 1)
        self.list_item("fold", label, name, is_open)
        return is_open

    def empty(self, icon: str, text: str) -> None:
        """In the middle of a panel that has nothing to show yet: what to do about it."""
        font, painter, width = self.metrics.font, Painter(), self.width
        wrap = min(width, 24 * font)
        size = imgui.calc_text_size(text, False, wrap)
        imgui.dummy((0, max((self.height - size.y - 3 * font) * 0.35, 0)))
        imgui.push_font(None, 2 * font)
        painter.text(self.reserve(height=2.4 * font), fonts.icon(icon), theme.HOVER, 0.5)
        imgui.pop_font()
        left = imgui.get_cursor_pos_x() + (width - size.x) / 2
        imgui.set_cursor_pos_x(left)
        imgui.push_text_wrap_pos(left + size.x + 1)
        self.note(text)
        imgui.pop_text_wrap_pos()

    @contextlib.contextmanager
    def scrolling(self, name: str, height: float = 0.0, width: float = 0.0) -> Iterator[None]:
        """A part with a scroll bar of its own. It takes the room that is left, unless told.

        A negative size leaves that much over.
        """
        if self.is_new_page:  # the last page may have had a part of the same name
            imgui.set_next_window_scroll((0, 0))
        imgui.begin_child(name, (width, height))
        try:
            yield
        finally:
            imgui.end_child()

    @contextlib.contextmanager
    def table(self, name: str, widths: Sequence[float], striped: bool = False) -> Iterator[None]:
        """Items side by side: call `cell` before each. Rows follow by themselves.

        A width over 1 is in the surface's units; the others share what is left, by their ratio.
        """
        flags = imgui.TableFlags_.no_saved_settings | (imgui.TableFlags_.row_bg if striped else 0)
        is_shown = imgui.begin_table(name, len(widths), flags)
        try:
            for width in widths if is_shown else ():
                sizing = imgui.TableColumnFlags_
                kind = sizing.width_fixed if width > 1 else sizing.width_stretch
                imgui.table_setup_column("", kind, width)
            yield
        finally:
            if is_shown:
                imgui.end_table()

    def cell(self) -> None:
        imgui.table_next_column()

    @contextlib.contextmanager
    def disabled(self, is_disabled: bool = True) -> Iterator[None]:
        """What is laid out inside is dimmed, and takes no press."""
        was_inert, self.is_inert = self.is_inert, self.is_inert or is_disabled
        imgui.begin_disabled(is_disabled)
        try:
            yield
        finally:
            imgui.end_disabled()
            self.is_inert = was_inert
