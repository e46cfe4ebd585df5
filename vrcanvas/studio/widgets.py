"""One widget set for desk and headset, described afresh each frame and driven by a pointer.

A panel's coordinates are millimetres from its top left corner.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from vrcanvas.controls.space import Placement, Vector, clamp
from vrcanvas.stage.act import Act

if TYPE_CHECKING:
    from vrcanvas.studio.pointer import Pointer
    from vrcanvas.studio.workspace import Workspace

# Seen from within 0.93 m, these meet the 20 mm of text and 64 mm of target per metre that VR needs.
TEXT = 19.0
BUTTON = 60.0
GAP = 6.0
PITCH = BUTTON + GAP  # of rows
MARGIN = 12.0
PLOT_MARGIN = 14.0


def shortened(name: str, letters: int) -> str:
    """Long names, such as devices' and captures', often differ only at the end."""
    end = min(12, letters // 3)
    return name if len(name) <= letters else f"{name[: letters - end - 5]}…{name[-end:]}"


class Rect(NamedTuple):
    """A rectangle on a panel, in millimetres from the panel's top left corner."""

    x: float
    y: float
    width: float
    height: float

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def holds(self, point: tuple[float, float] | None) -> bool:
        if point is None:
            return False
        return 0 <= point[0] - self.x < self.width and 0 <= point[1] - self.y < self.height


class Widget(NamedTuple):
    """Describes one thing to draw on a panel, such as a button or a label."""

    kind: str  # the view draws each kind in its own way
    rect: Rect
    text: str = ""
    name: str = ""  # set on whatever can be pressed
    state: str = ""  # "hover", "pressed" or "disabled"
    on: bool = False
    detail: str = ""
    value: float = 0.0
    act: Act | None = None
    values: tuple[float, ...] = ()  # of a plot


@dataclass
class Panel:
    """A plane in the room. Its placement is that of its centre, with Z towards the user."""

    placement: Placement
    width: float
    height: float
    widgets: list[Widget] = field(default_factory=list)
    overlay: list[Widget] = field(default_factory=list)  # drawn over the canvas
    frames: list[Widget] = field(default_factory=list)  # of the viewing windows, lowest first
    sheet: Rect | None = None  # where the canvas shows
    monitor: Rect | None = None  # where the audience's view shows

    def to_room(self, x: float, y: float, above: float = 0.0) -> Vector:
        local = (x - self.width / 2, self.height / 2 - y, above)
        return self.placement.outward((local[0] / 1000, local[1] / 1000, local[2] / 1000))

    def from_room(self, point: Vector) -> Vector:
        x, y, z = self.placement.inward(point)
        return x * 1000 + self.width / 2, self.height / 2 - y * 1000, z * 1000

    def holds(self, point: tuple[float, float] | None) -> bool:
        return Rect(0, 0, self.width, self.height).holds(point)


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

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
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
        self._workspace.hint = self._workspace.hint or hint

    def show(self, kind: str, rect: Rect, text: str = "", detail: str = "") -> None:
        self.panel.widgets.append(Widget(kind, rect, text, detail=detail))

    def control(self, widget: Widget, hint: str = "", repeats: bool = False) -> bool:
        """Add a widget that can be pressed. It acts as the press begins, before the hand jerks."""
        pointer, workspace, acted = self.pointer, self._workspace, False
        (x, y, width, height), spot, rim = widget.rect, pointer.spot, GAP / 2  # no dead gaps
        over = spot and -rim <= spot[0] - x < width + rim and -rim <= spot[1] - y < height + rim
        if over and (pointer.pressed or not pointer.down or self.held == widget.name):
            workspace.hint = hint or workspace.hint
            if widget.state != "disabled":
                self.hovered = widget.name
                if self._was_hovered != widget.name:
                    workspace.buzz(pointer.side, 0.1)
                if pointer.pressed and self.held is None:
                    self.held, self._repeat_at, acted = widget.name, workspace.time + 0.45, True
                    workspace.buzz(pointer.side, 0.5)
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
