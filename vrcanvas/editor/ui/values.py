"""Switches, sliders, choices and text fields."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from imgui_bundle import imgui

from vrcanvas.controls.parameters import Parameter
from vrcanvas.controls.space import clamp
from vrcanvas.editor.ui import fonts, quantities, theme
from vrcanvas.editor.ui.buttons import Button, ButtonWidgets
from vrcanvas.editor.ui.items import item_rect
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.engine.panels import Rect
from vrcanvas.errors import UserError

NumberRange = tuple[float, float, float]  # lowest, highest and step
LABEL_SHARE = 0.42  # of a line, for the label beside a choice or a field
VALUE_WIDTH = 4.3  # lines' heights
LONGEST_TEXT = 4096  # letters in a field
_GRAB = 2.0  # a slider's handle is not drawn: its bar fills instead
_SLIDER_SLACK = 2.0 + _GRAB / 2  # at each end of the bar, as Dear ImGui has it
_BARE = imgui.SliderFlags_.no_input.value | imgui.SliderFlags_.no_round_to_format.value
_SELECT_ALL = imgui.InputTextFlags_.auto_select_all.value


class Typed(NamedTuple):
    """What a text field holds now."""

    text: str
    is_entered: bool = False  # Enter has just been pressed in it
    is_left: bool = False  # it has just lost the keyboard, in whatever way


class ValueWidgets(ButtonWidgets):
    """The part of `Ui` that shows values and changes them."""

    _focused = ""  # the field that is about to be given the keyboard
    _typed: tuple[str, str] = ("", "")  # the field that was last edited, and its text

    def switch(self, name: str, label: str, on: bool, hint: str = "") -> bool:
        """A tick box. Returns whether it is to change."""
        font, row = self.metrics.font, self.metrics.row
        inset = (row - 1.25 * font) / 2 if self.is_floating else (row - font) / 2
        clicked = imgui.invisible_button(name, (max(self.width, 1), row))
        is_hovered, rect, painter = self.follow(name, hint), item_rect(), Painter()
        self.list_item("switch", label, name, on)
        box = Rect(rect.x, rect.y + inset, row - 2 * inset, row - 2 * inset)
        faces = (theme.WELL, theme.BUTTON) if not on else (theme.CHOSEN, theme.CHOSEN_HOVER)
        painter.box(box, faces[is_hovered], self.metrics.rounding * 0.75)
        if on:
            painter.text(box.inset(-4, 0), fonts.icon("check"), theme.WHITE, 0.5)
        else:
            painter.outline(box, theme.EDGE, self.metrics.rounding * 0.75)
        left = box.right + font / 2
        painter.text(Rect(left, rect.y, rect.right - left, row), label)
        return self.acts(name, clicked)

    def field(
        self,
        name: str,
        text: str,
        placeholder: str = "",
        hint: str = "",
        *,
        focus: bool = False,
        width: float = 0.0,
        selects: bool = False,
    ) -> Typed:
        """A line of text that its owner keeps, letter by letter, as a search does.

        With `focus`, it takes the keyboard now. If it `selects`, typing replaces what it holds.
        """
        if focus:
            imgui.set_keyboard_focus_here()
            self._focused = name  # it has the keyboard only a frame later
        imgui.set_next_item_width(width or self.width)
        flags = _SELECT_ALL if selects or self._focused == name else 0
        changed, text = imgui.input_text_with_hint(f"###{name}", placeholder, text, flags)
        if self._focused == name and not focus and imgui.is_item_active():
            self._focused = ""
        self.list_item("field", text, name, detail=placeholder)
        self.follow(name, hint)
        # What has been typed does not count as changed once it is the field's old text again.
        if changed or (self._typed[0] == name and imgui.is_item_active()):
            text = text[:LONGEST_TEXT]
            self._typed = (name, text)
        if not imgui.is_item_deactivated():
            return Typed(text)
        return Typed(text, imgui.is_key_pressed(imgui.Key.enter), True)

    def entry(
        self,
        name: str,
        text: str,
        placeholder: str = "",
        hint: str = "",
        *,
        label: str = "",
        focus: bool = False,
        width: float = 0.0,
    ) -> str | None:
        """A field over a value that is kept elsewhere. Returns new text once it is finished."""
        if label:
            self._lead(label)
        typed = self.field(name, text, placeholder, hint, focus=focus, width=width, selects=True)
        if not typed.is_left or self._typed[0] != name:
            return None
        (_, latest), self._typed = self._typed, ("", "")
        return None if imgui.is_key_pressed(imgui.Key.escape) or latest == text else latest

    def _lead(self, label: str) -> None:
        self.label(label, round(self.width * LABEL_SHARE), theme.QUIET)
        self.beside()

    def number(
        self,
        name: str,
        label: str,
        value: float,
        span: NumberRange,
        unit: str = "",
        *,
        text: str = "",
        width: float = 0.0,
    ) -> float | None:
        """A field for a number, which may be typed in any unit of its kind. Returns a new value.

        The `label` names it in errors. Any `text` is shown in the place of the number.
        """
        low, high, step = span
        hint = f"Type a number from {low:g} to {high:g} {unit}".rstrip()
        shown = text or quantities.shown(value, step, unit)
        if (typed := self.entry(name, shown, hint=hint, width=width)) is None:
            return None
        try:
            number = quantities.parse(typed, label, low, high, unit)
        except UserError as error:
            self._workspace.tell(str(error), is_error=True)
            return None
        self.press = object()
        return float(round(number)) if step == 1 and not unit else number

    def slider(
        self,
        name: str,
        label: str,
        value: float,
        span: NumberRange,
        unit: str = "",
        hint: str = "",
        *,
        text: str = "",
    ) -> float | None:
        """A bar to drag, and beside it the number to type. Returns the value when it changes.

        Make the change with `press` as its group, and a drag is one undo step.
        """
        (low, high, step), font = span, self.metrics.font
        shown = text or quantities.shown(value, step, unit)
        field_width = max(VALUE_WIDTH * font, fonts.width_of(shown) + font + 2)
        imgui.set_next_item_width(max(self.width - field_width - 2, font))
        imgui.push_style_var(imgui.StyleVar_.grab_min_size, _GRAB)
        changed, dragged = imgui.slider_float(f"###{name}", value, low, high, "", _BARE)
        imgui.pop_style_var()
        rect, painter, is_hovered = item_rect(), Painter(), self.follow(name, hint)
        self.list_item("slider", label, name, detail=shown, rect=rect.inset(_SLIDER_SLACK, 0))
        new = None
        if changed and self.held == name:
            stepped = round(clamp(round(dragged / step) * step, low, high), 6)
            new = None if stepped == value else stepped
        share = clamp(((value if new is None else new) - low) / (high - low or 1), 0, 1)
        zero = -low / (high - low) if low < 0 < high else 0.0  # a signed one fills from there
        left, length = rect.x + rect.width * min(share, zero), rect.width * abs(share - zero)
        fill = theme.CHOSEN if is_hovered else theme.faded(theme.CHOSEN, 0.72)
        painter.box(rect._replace(x=left, width=max(length, 3)), fill, self.metrics.rounding)
        painter.text(rect.inset(font / 2, 0), label)
        imgui.same_line(0.0, 2.0)
        typed = self.number(
            f"{name}:value", label, value, span, unit, text=shown, width=field_width
        )
        return new if typed is None else typed

    def choice(
        self,
        name: str,
        label: str,
        labels: Mapping[str, str],
        chosen: str,
        hint: str = "",
        width: float = 0.0,
    ) -> str | None:
        """One of many, from a menu. Returns one that is picked. The `label` may be empty."""
        picked: list[str] = []

        def lines() -> list[Button]:
            return [
                Button(f"{name}:{key}", words, "", partial(picked.append, key), key == chosen)
                for key, words in labels.items()
            ]

        if label:
            self._lead(label)
        self.menu_button(name, "", hint, lines, kind="option", width=width or self.width)
        rect, painter, font = (
            item_rect().inset(self.metrics.font / 2, 0),
            Painter(),
            self.metrics.font,
        )
        painter.text(rect._replace(width=rect.width - font), labels.get(chosen, chosen))
        painter.text(rect, fonts.icon("angle-down"), theme.QUIET, 1.0)
        self.list_item("choice", labels.get(chosen, chosen), detail=label)
        return picked[0] if picked else None

    def parameter(self, parameter: Parameter, hint: str = "", at_zero: str = "") -> None:
        """Whichever control suits it. A number shows `at_zero` in the place of 0."""
        workspace, name, label = self._workspace, parameter.address, parameter.label
        value, new = workspace.value(parameter), None
        if parameter.range:
            text = "" if value else at_zero
            new = self.slider(name, label, value, parameter.range, parameter.unit, hint, text=text)
        elif parameter.choices:
            labels = {key: key.capitalize() if len(key) > 2 else key for key in parameter.choices}
            if (picked := self.choice(name, label, labels, value, hint)) is not None:
                workspace.set_value(parameter, picked)
        elif self.switch(name, label, bool(value), hint):
            workspace.toggle(parameter)
        if new is not None:
            workspace.set_value(parameter, new, self.press)

    def meter(self, text: str, share: float, width: float = 0.0, kind: str = "meter") -> None:
        """A level, or a job's progress. It cannot be changed."""
        rect, painter, rounding = self.reserve(width), Painter(), self.metrics.rounding
        self.list_item(kind, text, detail=f"{share:.2f}")
        painter.box(rect, theme.WELL, rounding)
        if (filled := rect.width * clamp(share, 0, 1)) >= 1:
            painter.box(rect._replace(width=filled), theme.faded(theme.GOOD, 0.75), rounding)
        painter.text(rect.inset(self.metrics.font / 2, 0), text)
