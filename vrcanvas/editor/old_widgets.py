"""One widget set for desk and headset, described afresh each frame and driven by a pointer."""

from __future__ import annotations

from vrcanvas.controls.space import clamp
from vrcanvas.editor.old_panels import BUTTON, GAP, Panel, Widget
from vrcanvas.editor.pointer import Pointer
from vrcanvas.editor.seat import Seat
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.workspace import Workspace


def shortened(name: str, letters: int) -> str:
    """Long names, such as devices' and captures', often differ only at the end."""
    end = min(12, letters // 3)
    return name if len(name) <= letters else f"{name[: letters - end - 5]}…{name[-end:]}"


class Row:
    """Hands out rectangles from left to right."""

    def __init__(self, x: float, y: float) -> None:
        self.x, self.y = x, y

    def take(self, width: float = BUTTON, space: float = 0.0) -> Rect:
        self.x += space + width + GAP
        return Rect(self.x - width - GAP, self.y, width, BUTTON)

    def until(self, right: float) -> Rect:
        return self.take(right - self.x)


class Ui:
    """Adds widgets to this frame's panel and says which were pressed."""

    panel: Panel
    pointer: Pointer

    def __init__(self, workspace: Workspace, seat: Seat) -> None:
        self._workspace, self.seat = workspace, seat
        self.held: str | None = None  # the widget that the press began on
        self.press = object()  # new with each press, to make its edits one undo step
        self.hovered: str | None = None
        self._was_hovered: str | None = None
        self._repeat_at = 0.0

    def begin(self, panel: Panel, pointer: Pointer) -> None:
        self.panel, self.pointer = panel, pointer
        self._was_hovered, self.hovered = self.hovered, None
        if not pointer.down:
            self.held = None
        if pointer.pressed:
            self.press = object()

    def say(self, hint: str) -> None:
        """Unless something that is pointed at has a hint of its own."""
        self.seat.hint = self.seat.hint or hint

    def show(self, kind: str, rect: Rect, text: str = "", detail: str = "") -> None:
        self.panel.widgets.append(Widget(kind, rect, text, detail=detail))

    def control(self, widget: Widget, hint: str = "", repeats: bool = False) -> bool:
        """Add a widget that can be pressed. It acts as the press begins, before the hand jerks."""
        pointer, workspace, acted = self.pointer, self._workspace, False
        (x, y, width, height), spot, rim = widget.rect, pointer.spot, GAP / 2  # no dead gaps
        over = spot and -rim <= spot[0] - x < width + rim and -rim <= spot[1] - y < height + rim
        if over and (pointer.pressed or not pointer.down or self.held == widget.name):
            self.seat.hint = hint or self.seat.hint
            if widget.state != "disabled":
                self.hovered = widget.name
                if self._was_hovered != widget.name:
                    self.seat.buzz(pointer.side, 0.1)
                if pointer.pressed and self.held is None:
                    self.held, self._repeat_at, acted = widget.name, workspace.time + 0.45, True
                    self.seat.buzz(pointer.side, 0.5)
                elif repeats and self.held == widget.name and workspace.time >= self._repeat_at:
                    self._repeat_at, acted = workspace.time + 0.07, True
                widget = widget._replace(state="pressed" if pointer.down else "hover")
        self.panel.widgets.append(widget)
        return acted

    def button(
        self,
        name: str,
        rect: Rect,
        text: str,
        hint: str = "",
        *,
        on: bool = False,
        enabled: bool = True,
        repeats: bool = False,
        kind: str = "button",
    ) -> bool:
        state = "" if enabled else "disabled"
        return self.control(Widget(kind, rect, text, name, state, on), hint, repeats)

    def slider(self, name: str, rect: Rect, text: str, share: float) -> float | None:
        """The share of its length that it is being dragged to."""
        self.control(Widget("slider", rect, text, name, value=share))
        if self.held != name or self.pointer.spot is None:
            return None
        return clamp((self.pointer.spot[0] - rect.x) / rect.width, 0, 1)

    def meter(self, rect: Rect, text: str, share: float) -> None:
        self.panel.widgets.append(Widget("meter", rect, text, value=round(clamp(share, 0, 1), 2)))

    def pager(self, name: str, row: Row, width: float, page: int, pages: int) -> int:
        """Two arrows round a page number, which wraps. Returns the page to show."""
        many = pages > 1
        back = self.button(f"{name}-back", row.take(), "←", "Previous page", enabled=many)
        self.show("caption", row.take(width - 2 * (BUTTON + GAP)), f"{page + 1} / {pages}")
        on = self.button(f"{name}-next", row.take(), "→", "Next page", enabled=many)
        if on:
            page += 1
        if back:
            page -= 1
        return page % pages
