"""`Ui`, which every panel and page is laid out with, afresh whenever it may have changed."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from imgui_bundle import imgui

from vrcanvas.controls.space import clamp
from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.items import item_rect
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.theme import PackedColour
from vrcanvas.editor.ui.values import ValueWidgets
from vrcanvas.engine import panels
from vrcanvas.engine.panels import SHEET, PanelTexture, Rect, SheetPlace, SurfaceSpot
from vrcanvas.kernels import Array

Line = TypeVar("Line")
SHEET_NAME = "sheet"
# Units of the surface in a millimetre of the sheet, at the least and the most; by `is_floating`.
SHEET_SCALES = {False: (0.5, 0.8), True: (1.0, 1.0)}
MONITOR_SHAPE = 16 / 9


class Area(NamedTuple):
    """A place on a panel that its owner paints, and what the pointer is doing there."""

    rect: Rect
    is_hovered: bool
    is_pressed: bool  # in the frame in which a press begins
    is_held: bool  # from then until it ends, wherever the pointer has gone
    spot: SurfaceSpot | None  # while it is hovered or held
    notches: float  # of the wheel or the stick, if it takes them

    @property
    def share(self) -> float:
        """How far across it the pointer is."""
        return clamp((self.spot[0] - self.rect.x) / self.rect.width, 0, 1) if self.spot else 0.0


class Ui(ValueWidgets):
    """Lays out named widgets with Dear ImGui, and says what the pointer has done to them."""

    def area(
        self,
        name: str,
        width: float = 0.0,
        height: float = 0.0,
        hint: str = "",
        *,
        text: str = "",
        on: bool = False,
        takes_wheel: bool = False,
        kind: str = "area",
    ) -> Area:
        """For a timeline, a plot and the like: the rest of the line and a row high, unless told."""
        imgui.invisible_button(name, (width or max(self.width, 1), height or self.metrics.row))
        self.list_item(kind, text, name, on)
        is_hovered = self.follow(name, "")
        if takes_wheel:
            imgui.set_item_key_owner(imgui.Key.mouse_wheel_y)
        is_held = self.held == name and self.pointer.down
        if hint and (is_hovered or is_held):  # with no tooltip, which would cover what it shows
            self.seat.hint = hint
        spot = self.pointer.spot if is_hovered or is_held else None
        notches = self._notches if is_hovered and takes_wheel else 0.0
        return Area(
            item_rect(), is_hovered, is_held and self.pointer.pressed, is_held, spot, notches
        )

    def row(
        self,
        name: str,
        text: str,
        hint: str = "",
        *,
        icon: str = "",
        detail: str = "",
        below: str = "",
        on: bool = False,
        tint: PackedColour = theme.GOLD,
        indent: float = 0.0,
        width: float = 0.0,
        height: float = 0.0,
        kind: str = "row",
    ) -> bool:
        """A line of a list. Returns whether it is chosen now.

        Its `detail` goes at the right, and `below` on a second line. The `tint` is its icon's.
        """
        font, painter = self.metrics.font, Painter()
        height = height or self.row_height(2 if below else 1)
        clicked = imgui.invisible_button(name, (width or max(self.width, 1), height))
        rect, is_hovered = item_rect(), self.follow(name, hint)
        self.list_item(kind, text, name, on, detail=below or detail)
        if on or is_hovered:
            painter.box(rect, theme.CHOSEN if on else theme.BUTTON, self.metrics.rounding)
        left, right = rect.x + font / 2 + indent, rect.right - font / 2
        quiet = theme.TEXT if on else theme.QUIET
        if icon:
            mark = Rect(left, rect.y, 1.4 * font, height)
            painter.text(mark, fonts.icon(icon), theme.TEXT if on else tint)
            left += 1.6 * font
        if detail:
            painter.text(Rect(left, rect.y, right - left, height), detail, quiet, 1.0)
            right -= fonts.width_of(detail) + font / 2
        if below:
            middle = rect.centre[1]
            painter.text(Rect(left, middle - font, right - left, font), text)
            painter.text(Rect(left, middle, right - left, font + 2), below, quiet)
        else:
            painter.text(Rect(left, rect.y, right - left, height), text)
        return self.acts(name, clicked)

    def row_height(self, lines: int = 1) -> float:
        """Of a row with so many lines of text."""
        return max(self.metrics.row, (lines + 0.5) * self.metrics.font)

    def lines(
        self,
        items: Sequence[Line],
        name_of: Callable[[Line], str],
        height: float = 0.0,
        reveal: int | None = None,
    ) -> Iterator[Line]:
        """Of a list however long, yields those that are in view. Lay out one line for each.

        `name_of` gives the name of a line's widget. The line at the index `reveal` is scrolled to.
        Do not leave the loop early.
        """
        gap, height = self.metrics.gap if self.is_floating else 1.0, height or self.metrics.row
        top, pitch = imgui.get_cursor_screen_pos(), height + gap
        first = Rect(top.x, top.y, self.width, height)

        def place_of(name: str) -> Rect | None:
            found = (index for index, item in enumerate(items) if name_of(item) == name)
            index = next(found, None)
            return None if index is None else first._replace(y=first.y + index * pitch)

        self.list_item("list", rect=first, leads_to=None if self.is_inert else place_of)
        if reveal is not None:
            self._scroll_to(imgui.get_cursor_pos_y() + reveal * pitch, pitch)
        imgui.push_style_var_y(imgui.StyleVar_.item_spacing, gap)
        clipper = imgui.ListClipper()
        clipper.begin(len(items), pitch)
        try:
            while clipper.step():
                for index in range(clipper.display_start, clipper.display_end):
                    yield items[index]
        finally:
            clipper.end()
            imgui.pop_style_var()

    def _scroll_to(self, top: float, pitch: float) -> None:
        """By as little as shows a line, and the one beyond it."""
        latest = top - pitch
        earliest = top + 2 * pitch - imgui.get_window_height()
        imgui.set_scroll_y(max(min(max(imgui.get_scroll_y(), earliest), latest), 0.0))

    def drags(self, name: str, thing: object, label: str) -> None:
        """A drag from the widget of this name carries `thing`: see `carried` and `dropped`."""
        if self.held == name and self.pointer.down and self.has_dragged and not self.has_menu:
            self.carried, self.carried_label = thing, label

    def thumbnail(self, rect: Rect, key: Hashable, pixels: Array) -> None:
        """Paint a small picture: RGBA, from the top, and `THUMBNAIL_SIZE` square."""
        left, top = panels.thumbnail_corner(self.surface.thumbnails.slot_of(key, pixels))
        size, whole = panels.THUMBNAIL_SIZE, panels.THUMBNAIL_SHEET
        shares = ((left / whole, top / whole), ((left + size) / whole, (top + size) / whole))
        Painter().texture(rect, PanelTexture.THUMBNAILS, *shares)

    def show_sheet(self, height: float = 0.0) -> SheetPlace:
        """The canvas's sheet, in the room that is left. Its tools then work there."""
        size = (max(self.width, 1), max(height or self.height, 1))
        rect = self.area(SHEET_NAME, *size, takes_wheel=True, kind="sheet").rect
        fitting = min(rect.width / SHEET.width, rect.height / SHEET.height)
        self.sheet = SheetPlace(rect, clamp(fitting, *SHEET_SCALES[self.is_floating]))
        Painter().texture(rect, PanelTexture.SHEET)
        return self.sheet

    def show_monitor(self) -> None:
        """The audience's view, as large as the room that is left allows."""
        room = self.reserve(height=max(self.height, 1))
        width = max(min(room.width, room.height * MONITOR_SHAPE), 1)
        self.monitor = room.inset(
            (room.width - width) / 2, (room.height - width / MONITOR_SHAPE) / 2
        )
        Painter().texture(self.monitor, PanelTexture.MONITOR, (0, 1), (1, 0))
        self.list_item("monitor", rect=self.monitor)
