"""Buttons, alone, in rows and in menus."""

import contextlib
import functools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from imgui_bundle import imgui

from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.items import DANGER, item_rect
from vrcanvas.editor.ui.layout import TextWidgets
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.theme import PackedColour
from vrcanvas.engine.panels import Rect

LONG_PRESS = 0.7  # seconds for which a hand in the air holds still, for a context menu
_BUTTON, _HOVERED, _ACTIVE = (
    imgui.Col_[name].value for name in ("button", "button_hovered", "button_active")
)
_SPAN = imgui.internal.SelectableFlagsPrivate_.span_avail_width.value
_ANY_POPUP = imgui.PopupFlags_.any_popup.value
_LIT = (theme.CHOSEN, theme.CHOSEN_HOVER)
# Each kind's colour at rest and when pointed at; while it is off, and while it is on.
_FACES: dict[str, tuple[tuple[PackedColour, PackedColour] | None, ...]] = {
    "button": (None, _LIT),
    "named": (None, _LIT),  # its label is a name of the user's, which a recording does not hold
    "primary": (_LIT, _LIT),  # the one that a page or a panel is there for
    "flat": ((theme.CLEAR, theme.BUTTON), _LIT),
    "tab": ((theme.CLEAR, theme.BUTTON), _LIT),
    "option": ((theme.WELL, theme.BUTTON), _LIT),
    DANGER: ((theme.BUTTON, theme.ALARM), (theme.ALARM, theme.PLAYHEAD)),
    "record": (None, (theme.PLAYHEAD, theme.PLAYHEAD)),
    "go": ((theme.GOOD, theme.GOOD_HOVER), (theme.GOOD, theme.GOOD_HOVER)),
    "panic": ((theme.ALARM, theme.PLAYHEAD), (theme.PLAYHEAD, theme.PLAYHEAD)),
}


class Button(NamedTuple):
    """A button or a line of a menu, and what pressing it does."""

    name: str
    label: str
    hint: str
    do: Callable[[], object]
    on: bool = False
    enabled: bool = True
    icon: str = ""  # its name in Font Awesome 6
    kind: str = "button"  # or "primary", "danger", "flat" and others
    keys: str = ""  # its shortcut, as it is shown
    repeats: bool = False  # while it is held

    def as_icon(self) -> "Button":
        """For a sign that everyone knows, where room is short. Its label goes into its hint."""
        return self._replace(label="", hint=self.hint or self.label)


MenuMaker = Callable[[], Sequence[Button | None]]  # None is a line between groups


@functools.lru_cache(maxsize=2048)
def _caption(name: str, icon: str, label: str, room: int, font: float) -> str:
    if label:
        label = fonts.fitted(label, room - (1.3 * font if icon else 0))
    return f"{fonts.literal(fonts.with_icon(icon, label))}###{name}"


class ButtonWidgets(TextWidgets):
    """The part of `Ui` that is pressed."""

    def width_for(self, label: str, icon: str = "") -> float:
        """Of a button that shows all of its label."""
        if not label:
            return self.metrics.row
        return max(
            fonts.width_of(fonts.with_icon(icon, label)) + self.metrics.font, self.metrics.row
        )

    def button(
        self,
        name: str,
        label: str,
        hint: str = "",
        *,
        icon: str = "",
        on: bool = False,
        enabled: bool = True,
        kind: str = "button",
        keys: str = "",
        repeats: bool = False,
        width: float = 0.0,
        height: float = 0.0,
    ) -> bool:
        """Returns whether it acts now. It is as wide as its label, unless told."""
        font, width = self.metrics.font, width or self.width_for(label, icon)
        if faces := _FACES[kind][on]:
            imgui.push_style_color(_BUTTON, faces[0])
            imgui.push_style_color(_HOVERED, faces[1])
            imgui.push_style_color(_ACTIVE, faces[1])
        if not enabled:
            imgui.begin_disabled()
        if repeats:
            imgui.push_item_flag(imgui.ItemFlags_.button_repeat, True)
        imgui.push_style_var_x(imgui.StyleVar_.frame_padding, 0.0)  # a tight label stays centred
        clicked = imgui.button(_caption(name, icon, label, int(width - 4), font), (width, height))
        imgui.pop_style_var()
        if repeats:
            imgui.pop_item_flag()
        if not enabled:
            imgui.end_disabled()
        if faces:
            imgui.pop_style_color(3)
        self.list_item(kind, label, name, on, enabled)
        self.follow(name, hint, enabled, keys)
        return self.acts(name, clicked, kind, repeats)

    def show(self, button: Button, width: float = 0.0, height: float = 0.0) -> None:
        """One button, which does its work when it is pressed."""
        name, label, hint, do, on, enabled, icon, kind, keys, repeats = button
        if self.button(
            name,
            label,
            hint,
            icon=icon,
            on=on,
            enabled=enabled,
            kind=kind,
            keys=keys,
            repeats=repeats,
            width=width,
            height=height,
        ):
            do()

    def _grid(self, count: int, least: float) -> Iterator[float]:
        """Put so many items in even rows that fill the width. Yields the width of each."""
        room, gap = self.width + self.metrics.gap, self.metrics.gap
        rows = math.ceil(count / max(room // (least + gap), 1))
        across = math.ceil(count / rows)
        for index in range(count):
            line, column = divmod(index, across)
            if column:
                self.beside()
            yield max(room // min(across, count - line * across) - gap, 1)

    def buttons(self, *buttons: Button) -> None:
        """They share a row, or as many rows as their labels need."""
        if buttons:
            widest = max(self.width_for(button.label, button.icon) for button in buttons)
            least = max(widest - self.metrics.font / 2, self.metrics.row)
            for button, width in zip(buttons, self._grid(len(buttons), least), strict=True):
                self.show(button, width)

    def toolbar(self, *buttons: Button | None) -> None:
        """Each as wide as its label, on as many lines as it takes. None parts two groups."""
        room, used, space = self.width, 0.0, 0.0
        for button in buttons:
            if button is None:
                space = 2 * self.metrics.gap
                continue
            width = self.width_for(button.label, button.icon)
            if used and used + space + width <= room:
                self.beside(space)
                used += space
            else:
                used = 0.0
            self.show(button, min(width, room))
            used, space = used + width + self.metrics.gap, 0.0

    def toolbar_width(self, buttons: Iterable[Button]) -> float:
        widths = [self.width_for(button.label, button.icon) for button in buttons]
        return sum(widths) + self.metrics.gap * (len(widths) - 1)

    def tools(self, *buttons: Button) -> None:
        """Those of which one is in the hand, each with its icon over its label."""
        font, painter = self.metrics.font, Painter()
        small = round(0.85 * font) if not self.is_floating else font
        height = max(font + small + font * 0.6, self.metrics.row)
        imgui.push_style_var_x(imgui.StyleVar_.item_spacing, 2.0)
        metrics, self.metrics = self.metrics, self.metrics._replace(gap=2.0)
        imgui.push_font(None, small)
        least = max(*(fonts.width_of(button.label) - 1 for button in buttons), metrics.row)
        imgui.pop_font()
        try:
            for button, width in zip(buttons, self._grid(len(buttons), least), strict=True):
                name, label, hint, do, on, enabled, icon, _, keys, _ = button
                clicked = imgui.invisible_button(name, (width, height))
                is_hovered, rect = self.follow(name, hint, enabled, keys), item_rect()
                self.list_item("tool", label, name, on, enabled)
                if on or is_hovered:
                    painter.box(rect, theme.CHOSEN if on else theme.BUTTON, metrics.rounding)
                tint = theme.TEXT if on or is_hovered else theme.QUIET if enabled else theme.FAINT
                top = Rect(rect.x, rect.y + 0.25 * font, width, font)
                painter.text(top, fonts.icon(icon), theme.TEXT if enabled else tint, 0.5)
                imgui.push_font(None, small)
                painter.text(Rect(top.x - 2, top.bottom, width + 4, small + 2), label, tint, 0.5)
                imgui.pop_font()
                if self.acts(name, clicked):
                    do()
        finally:
            self.metrics = metrics
            imgui.pop_style_var()

    def options(
        self,
        group: str,
        hints: Mapping[str, str],
        chosen: str,
        icons: Mapping[str, str] | None = None,
        labels: Mapping[str, str] | None = None,
    ) -> str | None:
        """One of a few, side by side, each given with its hint. Returns one that is pressed."""
        pressed: list[str] = []
        self.buttons(
            *(
                Button(
                    f"{group}:{name}",
                    labels[name] if labels else name.capitalize(),
                    hint,
                    functools.partial(pressed.append, name),
                    name == chosen,
                    icon=icons[name] if icons else "",
                    kind="option",
                )
                for name, hint in hints.items()
            )
        )
        return pressed[0] if pressed else None

    # Menus

    def menu_item(self, button: Button) -> None:
        """A line of the menu that is open. It closes the menu, and does its work."""
        name, label, hint, do, on, enabled, icon, kind, keys, _ = button
        font, painter = self.metrics.font, Painter()
        keys = "" if self.seat.in_air else keys
        least = fonts.width_of(label) + fonts.width_of(keys) + (5 if keys else 3) * font
        if kind == "named":  # so that its menu is just as wide in a replay
            least = 18 * font
        imgui.begin_disabled(not enabled)
        flags = imgui.SelectableFlags_.no_auto_close_popups | _SPAN
        height = self.metrics.row - (0 if self.is_floating else self.metrics.gap)
        clicked, _ = imgui.selectable(f"##{name}", False, flags, (min(least, 36 * font), height))
        imgui.end_disabled()
        rect = item_rect().inset(font / 2, 0)
        self.list_item("menu item", label, name, on, enabled, keys)
        if icon or on:
            tint = theme.CHOSEN_HOVER if on else theme.QUIET if enabled else theme.HOVER
            painter.text(rect, fonts.icon("check" if on else icon), tint)
        words = Rect(rect.x + 1.6 * font, rect.y, rect.width - 1.6 * font, rect.height)
        painter.text(words, label, theme.TEXT if enabled else theme.FAINT)
        painter.text(words, keys, theme.FAINT, 1.0)
        self.follow(name, hint, enabled)
        if self.acts(name, clicked, kind):
            imgui.close_current_popup()
            do()

    def menu_items(self, buttons: Iterable[Button | None]) -> None:
        """None is a line between groups."""
        for button in buttons:
            if button is None:
                imgui.separator()
            else:
                self.menu_item(button)

    @contextlib.contextmanager
    def _open_menu(self, close: Callable[[], None]) -> Iterator[None]:
        self.cover()
        self.has_menu = True
        try:
            yield
        finally:
            close()

    def _list_opener(
        self, name: str, label: str, lines: MenuMaker, rect: Rect | None = None
    ) -> None:
        """Let it be found that what was last laid out, or is at `rect`, leads to these lines."""
        if self.is_listing and not self.is_inert:
            place = rect or item_rect()

            def leads_to(wanted: str) -> Rect | None:
                return place if any(line and line.name == wanted for line in lines()) else None

            self.list_item("menu", label, name, rect=place, leads_to=leads_to)

    def list_openers(self, menus: Mapping[str, MenuMaker]) -> None:
        """Likewise for buttons, by name, that have been laid out and open something like a menu."""
        for widget in list(self.widgets):
            if widget.name in menus:
                self._list_opener("", widget.text, menus[widget.name], widget.rect)

    def menu(self, name: str, label: str, lines: MenuMaker) -> None:
        """One in a menu bar, or within another. Its `lines` are asked for only while it is open."""
        if imgui.begin_menu(f"{fonts.literal(label)}###{name}"):
            with self._open_menu(imgui.end_menu):
                self.menu_items(lines())
        else:
            self._list_opener(name, label, lines)

    def menu_button(
        self,
        name: str,
        label: str,
        hint: str,
        lines: MenuMaker,
        icon: str = "",
        kind: str = "button",
        width: float = 0.0,
    ) -> None:
        """A button that opens a menu."""
        if self.button(name, label, hint, icon=icon, kind=kind, width=width):
            imgui.open_popup(name)
        if not imgui.is_popup_open(name):
            self._list_opener("", label, lines)
        self.popup(name, lines)

    def popup(self, name: str, lines: MenuMaker) -> None:
        """The menu that `imgui.open_popup` opens at the pointer, by this name."""
        if imgui.begin_popup(name):
            with self._open_menu(imgui.end_popup):
                self.menu_items(lines())

    @property
    def asks_for_menu(self) -> bool:
        """Whether the right button has been clicked and not dragged, or a trigger held still."""
        if self.seat.in_air:
            held_for = self._workspace.time - self._pressed_at[1]
            is_still = self.pointer.down and not (self.has_dragged or self.carried)
            return is_still and held_for > LONG_PRESS and not imgui.is_popup_open("", _ANY_POPUP)
        is_drag = imgui.get_mouse_drag_delta(1) != imgui.ImVec2(0, 0)
        return imgui.is_mouse_released(1) and not is_drag

    def context_menu(self, name: str, lines: MenuMaker, by_long_press: bool = True) -> None:
        """Of the widget that has this name, and was just laid out."""
        if self.hovered == name and (by_long_press or not self.seat.in_air) and self.asks_for_menu:
            imgui.open_popup(f"menu of {name}")
        self.popup(f"menu of {name}", lines)
