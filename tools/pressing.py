"""Scripted hands at the panels, which find each widget by its name."""

import math

from tools.pointing import MOST_TRIES, OnPanel, PointingHands, Spot
from vrcanvas.controls import space
from vrcanvas.controls.space import Vector
from vrcanvas.controls.state import Scroll, Text
from vrcanvas.editor.shell.interface import STICK_SPEED
from vrcanvas.editor.ui.buttons import LONG_PRESS
from vrcanvas.editor.ui.items import DANGER, DOUBLE_CLICK, Widget, is_same_place


class PressingHands(PointingHands):
    """They scroll, and open menus and folds, to reach what they press."""

    _last_press: tuple[Vector, float, str] = ((0.0, 0.0, 0.0), 0.0, "")  # where, when and what

    def showing(self, name: str) -> Widget | None:
        """The widget of that name, if it has been laid out. One in a menu hides any behind it."""
        found = [widget for widget in self.widgets if widget.name == name]
        return next((w for w in found if w.kind == "menu item"), found[0] if found else None)

    def shown(self, kind: str) -> list[Widget]:
        return [widget for widget in self.widgets if widget.kind == kind]

    def reach(self, name: str) -> Widget:
        """Scroll, and open menus and folds, as a user would, until a widget is in view."""
        unfolded: set[str] = set()
        for _ in range(MOST_TRIES):
            widget = self.showing(name)
            if widget and widget.is_in_view:
                return widget
            if way := widget or self._way_to(name, unfolded):
                self._go_through(way)
            else:
                break
        names = ", ".join(widget.name for widget in self.widgets if widget.name)
        raise LookupError(f"no widget '{name}' can be reached; there are {names}")

    def _way_to(self, name: str, unfolded: set[str]) -> Widget | None:
        """Its place in a long list, or the menu that holds it, or else a fold not yet tried."""
        for widget in self.widgets:
            if widget.leads_to and (rect := widget.leads_to(name)):
                return widget._replace(rect=rect)
        for widget in self.widgets:
            if widget.kind == "fold" and widget.name and not (widget.on or widget.name in unfolded):
                unfolded |= {widget.name} if widget.is_in_view else set()
                return widget
        return None

    def _go_through(self, widget: Widget) -> None:
        if widget.is_in_view:
            self._press_widget(widget)
            return
        assert widget.view
        self.point(OnPanel(widget.view.x + 2, widget.view.centre[1]))
        notches = (widget.view.centre[1] - widget.rect.centre[1]) / (5 * self._font)
        if self.style == "mouse":
            self.frame(Scroll(space.clamp(notches, -100, 100)))
        else:
            self.held[self.side] = {"stick": (0.0, math.copysign(1.0, notches))}
            self.wait(abs(notches) / STICK_SPEED)
            self.held[self.side] = {}
        self.wait(0.1)

    @property
    def _font(self) -> float:
        return self.editor.interface.ui.metrics.font

    def _press_widget(self, widget: Widget) -> None:
        """Not so soon after another in the same place that the two would be a double click."""
        spot, (before, then, name) = OnPanel(*widget.rect.centre), self._last_press
        is_near = is_same_place(self.seat, before, self.to_room(spot), times=2)
        if is_near and (name != widget.name or widget.kind in (DANGER, "card", "row")):
            self.wait(DOUBLE_CLICK + then - self.time)
        self.point(spot)
        self._last_press = (self.to_room(spot), self.time, widget.name)
        self.press()
        self.frame()
        self.release()
        self.settle()

    def widget(self, name: str) -> OnPanel:
        return OnPanel(*self.reach(name).rect.centre)

    def spot_on(self, name: str, across: float, down: float = 0.5) -> OnPanel:
        """By its shares of a widget's width and height."""
        x, y, width, height = self.reach(name).rect
        return OnPanel(x + across * width, y + down * height)

    def click(self, name: str) -> None:
        self._press_widget(self.reach(name))

    def double_click(self, name: str) -> None:
        self.point(self.widget(name))
        self.wait(DOUBLE_CLICK)
        for _ in range(2):
            self.press()
            self.release()
            self.wait(0.1)
        self.settle()

    def open_menu_of(self, spot: Spot) -> None:
        """By the right button, or by holding the trigger."""
        self.point(spot)
        if self.style == "mouse":
            self.pulse("right", squeeze=1.0)
        else:
            self.wait(DOUBLE_CLICK)
            self.press()
            self.wait(LONG_PRESS + 0.1)
            self.release()
        self.wait(0.1)

    def enter(self, name: str, text: str) -> None:
        """Type in the place of what a field holds, and press Enter."""
        self.click(name)
        self.wait(0.1)
        self.type(text)
        if self.style == "mouse":
            self.key("enter")
        else:
            self.click("key:enter")
        self.wait(0.1)
        self.settle()

    def slide(self, name: str, share: float) -> None:
        self.drag([self.spot_on(name, 0.1 if share > 0.5 else 0.9), self.spot_on(name, share)])

    def type(self, text: str) -> None:
        """On the real keyboard at a desk, and on the drawn one in VR."""
        self.wait(0.1)  # a field takes the keyboard a moment after its page opens
        for character in text:
            if self.style == "mouse":
                self.frame(Text(character))
                continue
            for shift in ("key:shift", "key:more", "key:more"):
                if not self.showing(f"key:{character}"):
                    self.click(shift)
            self.click(f"key:{character}")
