"""One seat's panels: given input, laid out when they may have changed, and put in the room."""

import math
from collections.abc import Callable, Mapping
from functools import partial

from imgui_bundle import imgui

from vrcanvas.controls.parameters import PANEL_SIZE
from vrcanvas.editor import arrangement
from vrcanvas.editor.actions import Action
from vrcanvas.editor.panels.transport import TransportBar
from vrcanvas.editor.shell import floating
from vrcanvas.editor.shell.command_pages import MenuPage, SearchPage
from vrcanvas.editor.shell.docked import DockedShell
from vrcanvas.editor.shell.floating import FloatingShell
from vrcanvas.editor.shell.hand_menu import HandMenu
from vrcanvas.editor.shell.menus import Menus
from vrcanvas.editor.shell.panel_kind import PanelKind
from vrcanvas.editor.shell.parts import ShellParts
from vrcanvas.editor.shell.status import Status
from vrcanvas.editor.shell.turns import LONGEST_WAIT, Turns
from vrcanvas.editor.tool_context import ToolContext
from vrcanvas.editor.tour import Tour
from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.keyboard import Keyboard
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.surface import PanelSurface
from vrcanvas.editor.ui.widgets import SHEET_NAME, Ui
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.records import CHUNKS
from vrcanvas.jobs import Lane

SETTLING = 12  # layouts after a key or a change: Dear ImGui takes it in, and each panel has a turn
FLOATING_DENSITY = 2.0  # pixels of a letter in a millimetre
STICK_SPEED, STICK_SLACK = 7.0, 0.2  # notches a second at full stick; of its travel


class Interface:
    """Works a seat's surface through whichever shell suits where they are."""

    def __init__(
        self,
        context: ToolContext,
        surface: PanelSurface,
        transport: TransportBar,
        kinds: Mapping[str, PanelKind],
        tour: Callable[[], Tour | None],
    ) -> None:
        self._workspace = workspace = context.engine.workspace
        self._seat = context.seat
        self._around = context.surroundings
        self._toolbox = context.toolbox
        self._palette, self._faults, self._tour = context.palette, context.engine.faults, tour
        self.surface, self.ui = surface, Ui(workspace, context.seat, surface)
        self.status = Status(workspace, context.actions)
        self._stage, self._turns = context.engine.stage, Turns()
        self._menus = menus = Menus(context.seat, context.toolbox, context.actions)
        shared = (workspace, self._around, context.toolbox, context.actions, kinds, menus)
        parts = ShellParts(*shared, self.status, transport, Keyboard(workspace), self._turns, tour)
        self._hand_menu = HandMenu(workspace, context.seat, context.actions)
        self.docked, self._floating = DockedShell(parts), FloatingShell(parts, self._hand_menu)
        self._laid_out_at, self._state, self._owed = 0.0, object(), SETTLING
        self._look: object = None
        self._docking_at_press: str | None = None

    def actions(self) -> dict[str, Action]:
        def show(page: type[SearchPage | MenuPage]) -> None:
            self._toolbox.show(page(self._menus))

        return {
            "search": Action(
                "Search commands…",
                "Find any command by its name",
                partial(show, SearchPage),
                ("ctrl+k", "ctrl+shift+p"),
                icon="magnifying-glass",
            ),
            "menu": Action(
                "Menu", "Files, settings and more", partial(show, MenuPage), icon="bars"
            ),
        }

    @property
    def has_pointer(self) -> bool:
        """Whether a press that began on a widget is still held, or a menu waits for one."""
        return self.ui.held not in (None, SHEET_NAME) or self.ui.has_menu

    def type(self, text: str) -> None:
        if self.surface.is_typing:
            self.surface.type(text)
            self._owed = SETTLING

    def take_key(self, name: str) -> bool:
        """Returns whether a text field or a menu has used it."""
        self._owed = SETTLING
        if self.surface.is_typing:
            return self.surface.press(name)
        if name == "escape" and self.ui.has_menu:
            self.surface.enter()
            imgui.internal.close_popups_except_modals()
            return True
        return False

    def load_layouts(self, text: str) -> None:
        layouts, saved = self._around.arrangement, arrangement.parse(text)
        layouts.saved, layouts.may_save = saved, True
        if saved.docking:
            self.surface.enter()
            imgui.load_ini_settings_from_memory(saved.docking)

    def place(self) -> None:
        """Stand the panels, as they were last laid out, where they are now."""
        around, seat = self._around, self._seat
        if around.arrangement.is_floating:
            panels, eyes = self._floating.panels(seat.in_vr), seat.head.position
            around.panels = sorted(panels, key=lambda one: math.dist(one.placement.position, eyes))
        else:
            covers = [around.desk.window] if self.ui.has_menu else self.ui.covers
            around.panels = [around.desk.glass(seat.head, covers)]

    def follow(self, is_performing: bool, needs_the_floor: bool, seconds: float) -> None:
        """Get the floating panels out of the way, and open or close the hand's menu."""
        seat, stage, performer = self._seat, self._stage, []
        if self._around.arrangement.is_floating and seat.performer in stage.shown:
            assert seat.performer is not None
            x, y, z = stage.place_of(seat.performer)  # their hips, and about their head
            performer = [self._around.floor.outward((x, y, height)) for height in (z, 1.6 * z)]
        self._floating.fade(seat, is_performing or needs_the_floor, performer, seconds)
        self._floating.drag(self.ui, seconds)
        self._hand_menu.follow(is_performing)

    def scroll(self, notches: float, seconds: float) -> None:
        """By the wheel; or smoothly, by the stick of the hand that points."""
        pointer = self._seat.pointer
        if self._seat.in_air:
            pushed = pointer.hand.stick[1]
            is_scrolling = abs(pushed) > STICK_SLACK and not pointer.gripping
            notches = STICK_SPEED * seconds * pushed * abs(pushed) if is_scrolling else 0.0
        if notches and pointer.on_panel:
            self.surface.scroll(notches)

    def _is_due(self) -> bool:
        workspace, seat, around = self._workspace, self._seat, self._around
        revisions, pointer = workspace.project.revisions, seat.pointer
        state = (
            (revisions.total() - revisions[CHUNKS.name], self._toolbox.page, seat.tab),
            (
                around.is_docked,
                around.desk.pixels,
                pointer.on_panel,
                pointer.down,
                pointer.gripping,
            ),
        )
        if state != self._state or self.surface.has_typing_left:
            self._state, self._owed = state, SETTLING
        is_touched = self.ui.held is not None or any(p.on_panel for p in seat.pointers.values())
        return is_touched or self._owed > 0 or workspace.time >= self._laid_out_at + LONGEST_WAIT

    def lay_out(self, notches: float, seconds: float) -> None:
        """If anything may have changed. The panels act on the pointer as they are laid out."""
        if (self.surface.is_seen or self.surface.is_listed) and self._is_due():
            self._owed = max(self._owed - 1, 0)
            self.lay_out_now(notches, is_hurried=seconds < LONGEST_WAIT)
        self._seat.hint = self._seat.hint or self.ui.said

    def _is_everyones_turn(self) -> bool:
        """Whether all panels may be moving or changing their look, or any may have the keyboard."""
        ui, pointer, around = self.ui, self._seat.pointer, self._around
        look = (
            (around.is_docked, around.desk.window, around.desk.stage_part, self._toolbox.page),
            (
                self._seat.tab,
                self._workspace.project.locked,
                self.surface.repackings,
                ui.is_listing,
            ),
        )
        has_changed, self._look = look != self._look, look
        is_rearranging = pointer.down and pointer.panel is not None and ui.held is None
        is_rearranging = is_rearranging and (pointer.on_panel or self._docking_at_press is not None)
        return has_changed or is_rearranging or ui.has_menu or self.surface.is_typing

    def lay_out_now(self, notches: float = 0.0, is_hurried: bool = False) -> None:
        """In a hurry, as when frames come quickly, the panels take turns."""
        ui, surface, around, now = self.ui, self.surface, self._around, self._workspace.time
        is_floating = around.arrangement.is_floating = not around.is_docked
        shell, tour = self._floating if is_floating else self.docked, self._tour()
        size = self._workspace.value(PANEL_SIZE)
        around.desk.chosen_density = None if size == "auto" else float(size)
        surface.enter()
        ui.give_pointer(
            shell.keyboard is not None and shell.keyboard.holds(self._seat.pointer.spot)
        )
        if is_floating:
            surface.begin(
                floating.SURFACE, FLOATING_DENSITY, theme.FLOATING, now - self._laid_out_at
            )
        else:
            desk = around.desk
            surface.begin(desk.window[2:], desk.density, theme.DOCKED, now - self._laid_out_at)
        surface.forgive(self._faults.contained)
        self._laid_out_at, ui.is_listing = now, surface.is_listed or tour is not None
        self._turns.begin(now, self._is_everyones_turn() or not is_hurried)
        ui.begin(notches, is_floating)
        self._palette.hide()
        self._seat.pointed = None
        with self._toolbox.keeping_the_tab():
            shell.draw(ui)
            self._draw_over_all(ui, tour)
        ui.end()
        surface.end()
        around.sheet, self._seat.pointer.roams = ui.sheet, ui.carried is not None
        self._save_layouts()

    def _draw_over_all(self, ui: Ui, tour: Tour | None) -> None:
        """The tour's ring, what is being carried, and where hands in the air point."""
        painter, font = Painter(on_top=True), ui.metrics.font
        if tour:
            tour.draw_ring(ui)
        if ui.carried is not None and (spot := ui.pointer.spot):
            tag = Rect(spot[0] + font, spot[1] + font / 2, 0, 1.6 * font)
            tag = tag._replace(width=min(fonts.width_of(ui.carried_label), 16 * font) + font)
            painter.box(tag, theme.CHOSEN, ui.metrics.rounding)
            painter.text(tag.inset(font / 2 - 1, 0), ui.carried_label)
        for pointer in self._seat.pointers.values():
            if (self._seat.in_vr or pointer.hand.in_air) and pointer.on_panel and pointer.spot:
                painter.dot(pointer.spot, 0.32 * font, theme.WELL)
                painter.dot(
                    pointer.spot, 0.22 * font, theme.SELECTION if pointer.down else theme.TEXT
                )

    def _save_layouts(self) -> None:
        """After a drag that has changed the docks, or once a panel has been opened or closed."""
        layouts, pointer, ui = self._around.arrangement, self._seat.pointer, self.ui
        if pointer.pressed and pointer.on_panel and ui.held is None and not layouts.is_floating:
            self._docking_at_press = imgui.save_ini_settings_to_memory()
        elif self._docking_at_press is not None:
            if ui.has_dragged and imgui.save_ini_settings_to_memory() != self._docking_at_press:
                layouts.rearrange()
            if not pointer.down:
                self._docking_at_press = None
        if layouts.may_save and not (layouts.is_saved or pointer.down or self._owed):
            layouts.is_saved = True
            text = layouts.to_text(imgui.save_ini_settings_to_memory())
            self._workspace.start(arrangement.write, text, writes=True, lane=Lane.QUICK)
