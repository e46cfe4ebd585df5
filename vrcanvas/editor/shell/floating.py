"""The panels in the room: in a headset, or in a desk's view of the whole room."""

import contextlib
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from imgui_bundle import imgui

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.editor import floating_places
from vrcanvas.editor.arrangement import BOARD, CONTROLS, HAND_MENU, KEYBOARD, MONITOR, PAGE
from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.floating_places import SIZES, PanelSize
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.shell import pages, windows
from vrcanvas.editor.shell.fading import Fading
from vrcanvas.editor.shell.hand_menu import HandMenu
from vrcanvas.editor.shell.parts import ShellParts
from vrcanvas.editor.shell.windows import window
from vrcanvas.editor.ui.buttons import Button
from vrcanvas.editor.ui.items import Widget, window_rect
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.panels import STRIP_WIDTH, Panel, Rect, SurfaceSpot

SURFACE: SurfaceSpot = (len(SIZES) * STRIP_WIDTH, 2000.0)
_CORNERS = {name: (strip * STRIP_WIDTH + 500, 400.0) for strip, name in enumerate(SIZES)}
HANDLE = "move:"  # begins the name of a panel's title, by which a ray can move it
SMALLEST, LARGEST = (300.0, 200.0), (1400.0, 1000.0)  # millimetres
PAGE_SIZES = ((SIZES[KEYBOARD][0], 200.0), (840.0, 690.0))


class _LaidOut(NamedTuple):
    rect: Rect
    covers: list[Rect]


class FloatingShell:
    """Lays each open panel out on its own strip of the surface, and stands it in the room."""

    def __init__(self, parts: ShellParts, hand_menu: HandMenu) -> None:
        self._parts, self._hand_menu = parts, hand_menu
        self._around, self._room = parts.surroundings, parts.surroundings.room
        self._laid_out: dict[str, _LaidOut] = {}
        self._page: Dialog | None = None
        self._page_height = 0.0  # less any notices, which hang below it
        self._typed_on = BOARD  # the panel that the keyboard hangs under
        self._fading = Fading()

    @property
    def keyboard(self) -> Rect | None:
        return self._laid_out[KEYBOARD].rect if KEYBOARD in self._laid_out else None

    def fade(
        self, seat: Seat, is_performing: bool, performer: list[Vector], seconds: float
    ) -> None:
        """`performer` is some points of the chosen one, in the room."""
        toolbox = self._parts.toolbox
        is_away = sole.busy if (sole := toolbox.sole) else is_performing and not toolbox.page
        self._fading.make_way(is_away, seconds)
        in_use = [pointer.panel.name for pointer in seat.pointers.values() if pointer.panel]
        in_use += [self._typed_on] if self.keyboard else []
        panels, eyes = self._around.panels, seat.head.position
        self._fading.clear_the_view(panels, in_use, eyes, performer, seconds)

    def drag(self, ui: Ui, seconds: float) -> None:
        """This works even while the grips are a puppet's."""
        is_dragging = ui.held and ui.held.startswith(HANDLE) and ui.has_dragged and ui.pointer.down
        name = str(ui.held).removeprefix(HANDLE) if is_dragging else None
        self._room.drag(name, ui.pointer, seconds)

    def panels(self, in_vr: bool) -> list[Panel]:
        """Those that were last laid out, where they are now."""
        places = self._room.places if in_vr else floating_places.AT_A_DESK
        found: dict[str, Panel] = {}
        for name, (rect, covers) in self._laid_out.items():
            pivot = (rect.x + SIZES[name][0] / 2, rect.y + SIZES[name][1] / 2)
            if name == PAGE:  # whatever its size, its foot is where the board's is
                pivot = (rect.centre[0], rect.y + self._page_height - SIZES[BOARD][1] / 2)
            if name == KEYBOARD:
                place = self._under(found[self._typed_on])
            elif name == HAND_MENU:
                place = self._hand_menu.place or Placement()
            else:
                place = places.get(name) or places[BOARD]
            look = (self._fading.opacity_of(name), self._fading.takes_presses(name))
            found[name] = Panel(name, place, pivot, rect, covers, None, *look)
        return [panel for panel in found.values() if panel.opacity]

    def _under(self, panel: Panel) -> Placement:
        middle = panel.placement._replace(position=panel.to_room(*panel.rect.centre, 10.0))
        return floating_places.under(middle, panel.rect.height / 2, KEYBOARD)

    def draw(self, ui: Ui) -> None:
        parts, self._laid_out = self._parts, {}
        shown = [name for name in parts.open_panels if self._fading.is_present(name)]
        if ui.seat.in_vr:
            for name in shown:
                if name not in self._room.places:
                    self._room.call(name, shown)
        if page := parts.toolbox.page:
            self._draw_page(ui, page.top)
            shown = [name for name in shown if name == MONITOR and not parts.toolbox.sole]
        else:
            self._page = None
        is_typing = ui.seat.in_air and ui.surface.is_typing
        for name in shown:
            if name != CONTROLS:
                self._draw_panel(ui, name)
        has_keyboard = is_typing and self._typed_on in self._laid_out
        if has_keyboard:
            with self._window(ui, KEYBOARD, SIZES[KEYBOARD], windows.BAR):
                parts.keyboard.draw(ui)
        elif CONTROLS in shown:
            self._draw_controls(ui)
        if self._hand_menu.place:
            with self._window(ui, HAND_MENU, SIZES[HAND_MENU], windows.BAR):
                self._hand_menu.draw(ui)

    @contextlib.contextmanager
    def _window(self, ui: Ui, name: str, size: PanelSize | None, flags: int) -> Iterator[bool]:
        """With no size it keeps the one that it has. A height of 0 is whatever it needs."""
        imgui.set_next_window_pos(_CORNERS[name])
        if size:
            imgui.set_next_window_size(size)
        ui.covers = []
        with window(f"floating {name}", None, flags) as is_shown:
            rect = window_rect()
            self._laid_out[name] = _LaidOut(rect, ui.covers)
            if ui.is_listing:
                ui.widgets.append(Widget("panel", rect, detail=name))
            if ui.surface.is_typing and imgui.is_window_focused(imgui.FocusedFlags_.child_windows):
                self._typed_on = name
            yield is_shown

    def _draw_panel(self, ui: Ui, name: str) -> None:
        """In a headset, a drag on its corner resizes it."""
        in_vr, turns = ui.seat.in_vr, self._parts.turns
        size = self._room.sizes.get(name, SIZES[name]) if in_vr else SIZES[name]
        flags = windows.FIXED | windows.UNSCROLLED if in_vr else windows.BAR
        is_pressed = (
            ui.pointer.down and ui.pointer.panel is not None and ui.pointer.panel.name == name
        )
        may_be_resized = in_vr and is_pressed and ui.held is None
        imgui.set_next_window_size_constraints(SMALLEST, LARGEST)
        turns.announce(ui, name)
        with self._window(ui, name, None if may_be_resized else size, flags) as is_shown:
            if may_be_resized and (dragged := window_rect()[2:]) != size:
                self._room.resize(name, dragged)
            turns.take(ui, name, is_shown, partial(self._draw_contents, ui, name))

    def _draw_contents(self, ui: Ui, name: str) -> None:
        kind, close = self._parts.kinds[name], partial(self._parts.close, name)
        with ui.disabled(self._parts.is_inert(name)):
            handle = f"{HANDLE}{name}" if ui.seat.in_vr else ""
            title = (kind.title(), kind.icon())
            pages.draw_title_bar(ui, f"close:{name}", *title, close, kind.buttons(), handle)
            with ui.scrolling("contents"):
                kind.draw(ui)

    def _draw_page(self, ui: Ui, page: Dialog) -> None:
        status, is_new = self._parts.status, page is not self._page
        if self._page is None and ui.seat.in_vr:  # it opens where the board is, if that is in sight
            self._room.places[PAGE] = self._room.places[BOARD]
            self._room.call(PAGE)
        self._page = page
        width, height = pages.size_of(ui, page)
        if not self._parts.toolbox.sole:  # whose page keeps clear of the stage, and has no keyboard
            width = space.clamp(width, PAGE_SIZES[0][0], PAGE_SIZES[1][0])
        height = min(height + 2 * ui.metrics.font + ui.metrics.gap, PAGE_SIZES[1][1])
        self._page_height = height
        height += status.notices_height(ui, width - 2 * ui.metrics.margin)
        if is_new:
            imgui.set_next_window_focus()
        with self._window(ui, PAGE, (width, height), windows.BAR):
            pages.draw_page(ui, page, is_new, status.lines_height(ui))
            status.draw_lines(ui)

    def _draw_controls(self, ui: Ui) -> None:
        turns = self._parts.turns
        turns.announce(ui, CONTROLS)
        with self._window(ui, CONTROLS, (SIZES[CONTROLS][0], 0.0), windows.BAR) as is_shown:
            turns.take(ui, CONTROLS, is_shown, partial(self._draw_each_control, ui))

    def _draw_each_control(self, ui: Ui) -> None:
        """The hint, the tabs and the transport."""
        parts, status = self._parts, self._parts.status
        if tour := parts.tour():
            tour.draw(ui)
        else:
            status.draw_hint(ui, ui.reserve(height=status.hint_height(ui, ui.width)))
        ui.tools(*parts.tabs(), *self._beside_tabs())
        ui.list_openers({"menu": parts.menus.every_line})
        parts.transport.draw(ui)
        if status.is_pressing:  # above the notices, so that Cancel stays still as they come and go
            status.draw_project(ui, ui.width)
        status.draw_notices(ui)

    def _beside_tabs(self) -> list[Button]:
        parts = self._parts
        undo, redo, menu = parts.actions.buttons("undo", "redo", "menu")
        return [undo._replace(label="Undo"), redo._replace(label="Redo"), menu]
