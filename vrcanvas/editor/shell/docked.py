"""The panels at a desk: docked round the stage, between a menu bar and a status bar."""

from functools import partial

from imgui_bundle import imgui

from vrcanvas.editor.dialog import Dialog
from vrcanvas.editor.shell import docking, pages, windows
from vrcanvas.editor.shell.parts import ShellParts
from vrcanvas.editor.shell.window_bars import WindowBars
from vrcanvas.editor.shell.windows import window
from vrcanvas.editor.ui import fonts, keyboard, theme
from vrcanvas.editor.ui.items import window_rect
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.panels import Rect

STAGE = "stage"
UNDOCKED = (400.0, 420.0)  # points, for a panel that has no dock
TOUR_WIDTH = 520.0
_STAGE_BUTTONS = ("frame", "frame-all", "from:front", "from:side", "from:top")
_FLAGS, _DOCKS = imgui.WindowFlags_, imgui.DockNodeFlags_
_PANEL = _FLAGS.no_collapse | _FLAGS.no_nav_focus | _FLAGS.no_focus_on_appearing
_ROUND_THE_STAGE = _DOCKS.passthru_central_node | _DOCKS.no_docking_over_central_node
_HOST = windows.BAR | windows.BACKMOST | _FLAGS.no_background
_PAGE = (windows.FIXED | windows.UNSCROLLED) & ~(_FLAGS.no_move | _FLAGS.no_focus_on_appearing)


class DockedShell:
    """Lays out a desk's whole window."""

    def __init__(self, parts: ShellParts) -> None:
        self._parts, self._bars = parts, WindowBars(parts)
        self._desk, self._arrangement = parts.surroundings.desk, parts.surroundings.arrangement
        self._built: dict[str, Rect] = {}  # the room that each usual layout was made for
        self._page: Dialog | None = None
        self._pointed: str | None = None  # the panel under the pointer
        self.keyboard: Rect | None = None

    def maximise(self) -> None:
        """The panel under the pointer; or put back the one that is."""
        if self._arrangement.maximised or self._desk.view == STAGE:
            self._arrangement.maximised, self._desk.view = None, "panels"
        elif self._pointed:
            self._arrangement.maximised = self._pointed
        else:
            self._desk.view = STAGE

    def draw(self, ui: Ui) -> None:
        parts, self._pointed = self._parts, None
        if parts.toolbox.sole and (page := parts.toolbox.page):
            self._draw_handed_over(ui, page)
            return
        alone = STAGE if self._desk.view == STAGE else self._arrangement.maximised
        room = self._bars.draw(ui, self._desk.window, has_transport=alone is not None)
        stage, layout = self._draw_docks(room, alone is not None), self._arrangement.layout
        if alone is None:
            for name in parts.open_panels:  # in that layout, even if one of them chooses another
                self._draw_panel(ui, layout, name, stage or room)
        elif alone == STAGE:
            stage = room
        else:
            with window(f"maximised {alone}", room, windows.BAR | windows.BACKMOST, is_square=True):
                self._draw_contents(ui, alone)
        self._desk.stage_part = stage
        if stage:
            self._draw_over_stage(ui, stage)
        clear = self._draw_tour(ui, (stage or room).inset(ui.metrics.margin, ui.metrics.margin))
        self._draw_page(ui, room)
        self._draw_keyboard(ui, room)
        parts.status.draw_toasts(ui, clear)

    def _draw_handed_over(self, ui: Ui, page: Dialog) -> None:
        """The page as a column at the left, and the stage in all the rest."""
        room, margin = self._bars.draw(ui, self._desk.window, False), ui.metrics.margin
        self._draw_docks(room, is_hidden=True)
        column = room._replace(width=pages.size_of(ui, page)[0])
        self._desk.stage_part = stage = room._replace(
            x=column.right, width=room.width - column.width
        )
        is_new, self._page, self.keyboard = page is not self._page, page, None
        with window("side page", column, windows.BAR, (1.5 * margin, margin), is_square=True):
            ui.cover()
            pages.draw_page(ui, page, is_new)
        self._parts.status.draw_toasts(ui, stage.inset(margin, margin))

    def _draw_docks(self, room: Rect, is_hidden: bool) -> Rect | None:
        """Returns what they leave for the stage."""
        layout, is_usual = self._arrangement.layout, True
        flags = _HOST | _FLAGS.no_inputs if is_hidden else _HOST
        with window("docks", room, flags, (0, 0), is_square=True):
            dock = imgui.get_id(layout)
            if layout in self._arrangement.saved.rearranged:
                self._built.pop(layout, None)
                is_usual = imgui.internal.dock_builder_get_node(dock) is None
            if is_usual and not is_hidden and self._built.get(layout) != room:
                self._built[layout] = room
                docking.build(dock, layout, room, self._arrangement.open_panels)
            if is_hidden:
                imgui.dock_space(dock, (0, 0), _DOCKS.keep_alive_only)
                return None
            imgui.dock_space(dock, (0, 0), _ROUND_THE_STAGE)
            middle = imgui.internal.dock_builder_get_central_node(dock)
            return Rect(middle.pos.x, middle.pos.y, max(middle.size.x, 1), max(middle.size.y, 1))

    def _draw_panel(self, ui: Ui, layout: str, name: str, beside: Rect) -> None:
        kind, arrangement = self._parts.kinds[name], self._arrangement
        words = fonts.literal(fonts.with_icon(kind.icon(), kind.title()))
        imgui.set_next_window_size(UNDOCKED, imgui.Cond_.first_use_ever)
        corner = (beside.x + 2 * ui.metrics.margin, beside.y + ui.rows_height(1.6))
        imgui.set_next_window_pos(corner, imgui.Cond_.first_use_ever)
        if arrangement.raised == name:
            arrangement.raised = None
            imgui.set_next_window_focus()
        title = docking.title_of(layout, name, words)
        self._parts.turns.announce(ui, name)
        is_shown, stays_open = imgui.begin(title, True, _PANEL)
        try:
            self._parts.turns.take(ui, name, is_shown, partial(self._draw_contents, ui, name))
            if not docking.is_in_the_docks():
                ui.cover()
                self._parts.turns.excuse(name)  # only the main docks keep a panel's background
        finally:
            imgui.end()
        if not stays_open:
            self._parts.close(name)

    def _draw_contents(self, ui: Ui, name: str) -> None:
        kind, rect = self._parts.kinds[name], window_rect()
        ui.list_item("panel", kind.title(), detail=name, rect=rect)
        if rect.holds(ui.pointer.spot):
            self._pointed = name
        with ui.disabled(self._parts.is_inert(name)):
            if buttons := kind.buttons():
                with ui.scrolling("contents", max(ui.height - ui.rows_height(1), 1)):
                    kind.draw(ui)
                ui.toolbar(*buttons)
            else:
                kind.draw(ui)

    def _draw_over_stage(self, ui: Ui, stage: Rect) -> None:
        """A few buttons at its top left corner; and its own menu."""
        parts, gap = self._parts, ui.metrics.gap
        labels = [
            ("Frame", "crosshairs"),
            ("All", "users"),
            ("Front", ""),
            ("Side", ""),
            ("Top", ""),
        ]
        width = min(sum(ui.width_for(*label) + gap for label in labels), stage.width - 2 * gap)

        def draw() -> None:
            buttons = zip(parts.actions.buttons(*_STAGE_BUTTONS), labels, strict=True)
            ui.toolbar(
                *(b._replace(label=label, icon=icon, kind="flat") for b, (label, icon) in buttons)
            )

        imgui.set_next_window_bg_alpha(0.72)
        rect = Rect(stage.x + gap, stage.y + gap, width, ui.metrics.row + 6)
        parts.turns.announce(ui, "stage buttons")
        with window("stage buttons", rect, windows.BAR, (2, 3)) as is_shown:
            ui.cover()
            parts.turns.take(ui, "stage buttons", is_shown, draw)
        is_free = not (parts.toolbox.has_hands or parts.toolbox.page or ui.seat.in_air)
        if is_free and ui.pointer.spot and not ui.pointer.on_panel and ui.asks_for_menu:
            imgui.open_popup("menu of the stage")
        ui.popup("menu of the stage", parts.menus.of_the_stage)

    def _draw_tour(self, ui: Ui, room: Rect) -> Rect:
        """At the foot of some room. Returns what it leaves."""
        if (tour := self._parts.tour()) is None:
            return room
        margin, width = ui.metrics.margin, min(TOUR_WIDTH, room.width)
        height = tour.height(ui, width - 2 * margin) + 2 * margin
        rect = Rect(room.centre[0] - width / 2, room.bottom - height, width, height)
        with window("tour", rect, windows.BAR):
            ui.cover()
            Painter(on_top=True).outline(rect, theme.SELECTION, 2 * ui.metrics.rounding, 1.5)
            tour.draw(ui)
        return room._replace(height=room.height - height - margin)

    def _draw_page(self, ui: Ui, room: Rect) -> None:
        page, was = self._parts.toolbox.page, self._page
        self._page = top = page.top if page else None
        if page is None or top is None:
            return
        rect, room = None, room.inset(ui.metrics.margin, ui.metrics.margin)
        if top is not was:
            width, height = map(min, pages.size_of(ui, top), room[2:])
            x = room.x if page.plays_on else room.centre[0] - width / 2
            rect = Rect(x, room.y + (room.height - height) * 0.4, width, height)
            imgui.set_next_window_focus()
        imgui.push_style_color(imgui.Col_.border, theme.FAINT)
        with window("page", rect, _PAGE, (1.5 * ui.metrics.margin, ui.metrics.margin)):
            imgui.pop_style_color()
            ui.cover()
            if not imgui.is_popup_open("", imgui.PopupFlags_.any_popup):
                windows.keep_in_front()
            pages.draw_page(ui, top, is_new=top is not was)

    def _draw_keyboard(self, ui: Ui, room: Rect) -> None:
        """For a tracked hand."""
        self.keyboard = None
        if ui.seat.in_air and ui.surface.is_typing:
            width = keyboard.ACROSS * 2 * ui.metrics.row
            height = ui.rows_height(keyboard.DOWN) + 2 * ui.metrics.margin
            self.keyboard = Rect(room.centre[0] - width / 2, room.bottom - height, width, height)
            with window("keyboard", self.keyboard, windows.BAR):
                windows.keep_in_front()
                ui.cover()
                self._parts.keyboard.draw(ui)
