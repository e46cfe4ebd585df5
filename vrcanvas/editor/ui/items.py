"""What every widget shares: a name, a hint, and what counts as pressing it."""

import math
from collections.abc import Callable
from typing import NamedTuple

from imgui_bundle import imgui

from vrcanvas.controls import space
from vrcanvas.controls.space import Vector
from vrcanvas.editor.pointer import Pointer
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.ui.surface import PanelSurface
from vrcanvas.engine.panels import Rect, SheetPlace, SurfaceSpot
from vrcanvas.engine.workspace import Workspace

DOUBLE_CLICK = 0.5  # seconds between its presses, at most
SAME_WAY = {False: 0.008, True: 0.032}  # radians between them, seen from the head; by `in_air`
SAME_PLACE = {False: 6.0, True: 22.0}  # how far a press may wander before it is a drag; likewise
DANGER = "danger"  # the kind of a button that removes something
_EVEN_IF_DISABLED = imgui.HoveredFlags_.allow_when_disabled.value
_FOR_TOOLTIP = imgui.HoveredFlags_.for_tooltip.value | _EVEN_IF_DISABLED
TOOLTIP_WIDTH = 22  # lines' heights


class Widget(NamedTuple):
    """One thing on a panel, as the tour and scripted hands find it."""

    kind: str
    rect: Rect
    text: str = ""
    name: str = ""  # of whatever can be pressed
    on: bool = False
    enabled: bool = True
    detail: str = ""
    view: Rect | None = None  # the part of its panel that is scrolled into sight
    # Of a menu or a long list: given the name of something in it, where to go for that.
    leads_to: Callable[[str], Rect | None] | None = None

    @property
    def is_in_view(self) -> bool:
        return self.view is None or self.view.holds(self.rect.centre)


def is_same_place(seat: Seat, first: Vector, second: Vector, times: float = 1.0) -> bool:
    """Whether presses at two points of the room could be a double click, or `times` as far."""
    ways = (space.unit(space.subtract(point, seat.head.position)) for point in (first, second))
    return math.dist(*ways) < times * SAME_WAY[seat.in_air]


def item_rect() -> Rect:
    """Of the item that was last laid out."""
    corner, size = imgui.get_item_rect_min(), imgui.get_item_rect_size()
    return Rect(corner.x, corner.y, size.x, size.y)


def window_rect() -> Rect:
    corner, size = imgui.get_window_pos(), imgui.get_window_size()
    return Rect(corner.x, corner.y, size.x, size.y)


def _view() -> Rect | None:
    if imgui.internal.get_current_window_read().is_fallback_window:  # it shows if it is touched
        return None
    draw_list = imgui.get_window_draw_list()
    low, high = draw_list.get_clip_rect_min(), draw_list.get_clip_rect_max()
    return Rect(low.x, low.y, high.x - low.x, high.y - low.y)


class Items:
    """The base of `Ui`. It follows the pointer from one widget to the next."""

    def __init__(self, workspace: Workspace, seat: Seat, surface: PanelSurface) -> None:
        self._workspace, self.seat, self.surface = workspace, seat, surface
        self.metrics, self.pointer = surface.metrics, seat.pointer
        self.is_floating = False
        self.hovered: str | None = None
        self.held: str | None = None  # the widget that the press began on
        self.press = object()  # new with each press, to make its edits one undo step
        self.is_double_click = False  # this press follows one on the same widget
        self.carried: object = None  # what is being dragged out of a list
        self.carried_label = ""
        self.dropped: object = None  # and the same, in the frame in which it is let go
        self.is_inert = False  # a page has the hands, and not the panel that is being laid out
        self.is_new_page = False  # what is being laid out has just been opened
        self.is_listing = False  # whether `widgets` is filled in; it costs time
        self.has_dragged = False  # the pointer has left the place where it pressed
        self.widgets: list[Widget] = []
        # What the last layout has put where.
        self.covers: list[Rect] = []  # menus, and windows that lie over others
        self.sheet: SheetPlace | None = None
        self.monitor: Rect | None = None
        self.has_menu = False  # one is open
        self.said = ""  # the hint for when nothing is pointed at
        self._notches = 0.0
        self._is_pointing = False
        self._was_hovered: str | None = None
        self._pressed_at: tuple[SurfaceSpot, float] = ((0.0, 0.0), -math.inf)
        self._pressed_in_room: Vector | None = None
        self._is_second_press = False
        self._first_pressed: str | None = None
        self._spot: SurfaceSpot | None = None  # as Dear ImGui has been told
        self._is_down = False

    def give_pointer(self, is_on_keyboard: bool) -> None:
        """Tell Dear ImGui where the pointer is, before a frame is begun."""
        self.pointer = pointer = self.seat.pointer
        spot, in_air, was_down = pointer.spot, self.seat.in_air, self._is_down
        if pointer.pressed:
            self._begin_press(pointer)
        elif pointer.down and not self.has_dragged:
            self.has_dragged = not spot or math.dist(spot, self._pressed_at[0]) > SAME_PLACE[in_air]
        self._is_down = pointer.down and (was_down or (pointer.pressed and not is_on_keyboard))
        # A hand shakes as it holds a trigger, and jerks as it lets go. One that has gone has no
        # spot, at which Dear ImGui would throw a slider to its end.
        is_dragging = pointer.down and self.has_dragged and pointer.hand.tracked
        if not (in_air and was_down) or is_dragging:
            self._spot = None if is_on_keyboard else spot
        self.surface.point(self._spot, self._is_down, pointer.gripping and not in_air)

    def begin(self, notches: float, is_floating: bool) -> None:
        """Before any panel is laid out."""
        self.metrics, self.is_floating, self._notches = self.surface.metrics, is_floating, notches
        self._is_pointing = self.pointer.on_panel or self.held is not None
        self._was_hovered, self.hovered, self.said = self.hovered, None, ""
        self.widgets, self.covers, self.has_menu, self.is_inert = [], [], False, False
        self.sheet, self.monitor, self.is_new_page = None, None, False

    def _begin_press(self, pointer: Pointer) -> None:
        (before, then), spot, now = self._pressed_at, pointer.spot, self._workspace.time
        # A page may have opened in the first press's place, so the two are compared in the room.
        place = pointer.panel.to_room(*spot) if pointer.panel and spot else None
        was, self._pressed_in_room = self._pressed_in_room, place
        is_near = bool(was and place and is_same_place(self.seat, was, place))
        self._is_second_press = is_near and now - then < DOUBLE_CLICK
        self._pressed_at, self.press = (spot or before, now), object()
        self.is_double_click = self.has_dragged = False
        if not self._is_second_press:
            self._first_pressed = None

    def end(self) -> None:
        """After the last."""
        self.dropped = None
        if not self.pointer.down:
            self.held, self.dropped, self.carried = None, self.carried, None

    def say(self, hint: str) -> None:
        """Unless something that is pointed at has a hint of its own."""
        self.said = hint

    def cover(self) -> None:
        """The window that is being laid out lies over the stage, or beyond its panel's edge."""
        self.covers.append(window_rect())

    def list_item(
        self,
        kind: str,
        text: str = "",
        name: str = "",
        on: bool = False,
        enabled: bool = True,
        detail: str = "",
        rect: Rect | None = None,
        leads_to: Callable[[str], Rect | None] | None = None,
    ) -> None:
        """Let the item that was last laid out be found, or something painted at `rect`."""
        if self.is_listing:
            name, rect = "" if self.is_inert else name, rect or item_rect()
            self.widgets.append(
                Widget(kind, rect, text, name, on, enabled, detail, _view(), leads_to)
            )

    def follow(self, name: str, hint: str, enabled: bool = True, keys: str = "") -> bool:
        """Whether the item that was last laid out is pointed at. If so, its hint is shown."""
        if self.is_inert or not (self._is_pointing and imgui.is_item_hovered(_EVEN_IF_DISABLED)):
            return False
        seat, pointer = self.seat, self.pointer
        if keys and not seat.in_air:
            hint = f"{hint} ({keys})"
        seat.hint = hint or seat.hint
        is_quiet = self.is_floating or pointer.down or self.surface.is_typing
        if hint and not is_quiet and imgui.is_item_hovered(_FOR_TOOLTIP):
            self.tooltip(hint)
        if not enabled:
            return False
        self.hovered = name
        if self._was_hovered != name:
            seat.buzz(pointer.side, 0.1)
        if pointer.pressed and self.held is None:
            self._take_press(name)
        return True

    def _take_press(self, name: str) -> None:
        """A double click may bring a new widget under its second press, which was not meant."""
        first = self._first_pressed if self._is_second_press else None
        self.is_double_click = first == name
        if first in (None, name):
            self.held = self._first_pressed = name
            self.seat.buzz(self.pointer.side, 0.5)
        else:
            self.held = ""

    def acts(self, name: str, clicked: bool, kind: str = "", repeats: bool = False) -> bool:
        """Whether a button is to act now. `clicked` is what Dear ImGui has made of the pointer.

        A mouse acts as it lets go. A hand in the air acts as it presses, before it jerks.
        """
        if self.held != name or (kind == DANGER and self.is_double_click):
            return False
        return self.pointer.pressed if self.seat.in_air and not repeats else clicked

    def tooltip(self, text: str) -> None:
        if imgui.begin_tooltip():
            imgui.push_text_wrap_pos(TOOLTIP_WIDTH * self.metrics.font)
            imgui.push_font(None, self.metrics.font)  # whatever the size of its button's
            imgui.text_unformatted(text)
            imgui.pop_font()
            imgui.pop_text_wrap_pos()
            self.list_item("tooltip", text)
            imgui.end_tooltip()
