"""A projector's frame, with handles for its corners, masks and blended edges."""

from collections.abc import Iterator

from imgui_bundle import imgui

from vrcanvas.controls.space import clamp
from vrcanvas.editor.ui import theme
from vrcanvas.editor.ui.painter import Painter
from vrcanvas.editor.ui.widgets import Ui
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.screen import Quad, Screen, is_convex

Point = tuple[float, float]
SHAPE = 16 / 9
GRID = (8, 4)  # cells across and down
BEYOND = 0.08  # of the frame, by which a handle may leave it
NUDGES = {"arrow_left": (-1, 0), "arrow_right": (1, 0), "arrow_up": (0, -1), "arrow_down": (0, 1)}
PIXEL = (1 / 1920, 1 / 1080)


def _handles(screen: Screen, tool: str) -> Iterator[tuple[str, Point]]:
    if tool == "blend":
        left, top, right, bottom = screen.blend
        points = ((left, 0.5), (0.5, top), (1 - right, 0.5), (0.5, 1 - bottom))
        yield from ((f"blend:0:{side}", point) for side, point in enumerate(points))
        return
    for number, quad in enumerate(screen.masks if tool == "masks" else [screen.corners]):
        yield from ((f"{tool}:{number}:{index}", point) for index, point in enumerate(quad))


def _moved(screen: Screen, handle: str, to: Point) -> Screen:
    tool, number, index = handle.split(":")
    x, y = (round(clamp(value, -BEYOND, 1 + BEYOND), 5) for value in to)

    def changed(quad: Quad) -> Quad:
        return tuple((x, y) if i == int(index) else corner for i, corner in enumerate(quad))

    if tool == "blend":
        widths = list(screen.blend)
        widths[int(index)] = round(clamp((x, y, 1 - x, 1 - y)[int(index)], 0.0, 0.5), 5)
        return screen._replace(blend=(widths[0], widths[1], widths[2], widths[3]))
    if tool == "masks":
        masks = (changed(mask) if i == int(number) else mask for i, mask in enumerate(screen.masks))
        return screen._replace(masks=tuple(masks))
    corners = changed(screen.corners)
    return screen._replace(corners=corners) if is_convex(corners) else screen


def _within(frame: Rect, point: Point) -> Point:
    return frame.x + point[0] * frame.width, frame.y + point[1] * frame.height


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


def _paint(frame: Rect, screen: Screen, tool: str) -> None:
    """The projector's whole frame, the picture within it, its masks and its ramps."""
    painter = Painter()
    painter.outline(frame, theme.EDGE)
    corners = [_within(frame, point) for point in screen.corners]
    top_left, top_right, bottom_right, bottom_left = corners
    _fill(corners, theme.faded(theme.CHOSEN, 0.3))
    sides = (
        ((top_left, top_right), (bottom_left, bottom_right)),
        ((top_left, bottom_left), (top_right, bottom_right)),
    )
    for cells, (one, other) in zip(GRID, sides, strict=True):
        for share in (line / cells for line in range(1, cells)):
            painter.line(
                _between(*one, share), _between(*other, share), theme.faded(theme.TEXT, 0.2)
            )
    painter.path(corners, theme.CHOSEN_HOVER, 2, closed=True)
    left, top, right, bottom = screen.blend
    x, y, width, height = frame
    for ramp in (
        Rect(x, y, left * width, height),
        Rect(x, y, width, top * height),
        Rect(frame.right - right * width, y, right * width, height),
        Rect(x, frame.bottom - bottom * height, width, bottom * height),
    ):
        if ramp.width and ramp.height:
            painter.box(ramp, theme.faded(theme.BAR, 0.55))
            painter.outline(ramp, theme.GOLD if tool == "blend" else theme.EDGE)
    for mask in screen.masks:
        outline = [_within(frame, point) for point in mask]
        _fill(outline, theme.BAR)
        painter.path(outline, theme.GOLD if tool == "masks" else theme.EDGE, 2, closed=True)


def _fill(outline: list[Point], colour: theme.PackedColour) -> None:
    imgui.get_window_draw_list().add_concave_poly_filled(list(outline), colour)


class Aligning:
    """Draws and drags the handles for a screen's corners, masks and blended edges."""

    def __init__(self) -> None:
        self.chosen = ""
        self._grasp: Point = (0.0, 0.0)

    def nudged(self, screen: Screen, tool: str, key: str) -> Screen:
        if key in NUDGES and (at := dict(_handles(screen, tool)).get(self.chosen)):
            dx, dy = NUDGES[key]
            return _moved(screen, self.chosen, (at[0] + dx * PIXEL[0], at[1] + dy * PIXEL[1]))
        return screen

    def draw(self, ui: Ui, height: float, screen: Screen, tool: str) -> Screen:
        """Across the panel, and so high. Returns the screen as the hand has left it."""
        corner, size = imgui.get_cursor_screen_pos(), ui.metrics.row
        room = Rect(corner.x, corner.y, ui.width, height)
        width = max(min(room.width - size, (height - size) * SHAPE) / (1 + 2 * BEYOND), 1)
        frame = room.inset((room.width - width) / 2, (height - width / SHAPE) / 2)
        Painter().box(room, theme.WELL, ui.metrics.rounding)
        _paint(frame, screen, tool)
        for name, point in list(_handles(screen, tool)):
            if to := self._drag(ui, name, frame, point):
                screen = _moved(screen, name, to)
        imgui.set_cursor_screen_pos(corner)
        ui.reserve(height=height)
        return screen

    def _drag(self, ui: Ui, name: str, frame: Rect, point: Point) -> Point | None:
        """Lay out one handle. Returns where it is being dragged to, as shares of the frame."""
        (x, y), size, is_chosen = _within(frame, point), ui.metrics.row, name == self.chosen
        hint = "Drag it. The arrow keys then move it by a pixel"
        hint = "Hold the trigger, and drag it" if ui.seat.in_air else hint
        imgui.set_cursor_screen_pos((x - size / 2, y - size / 2))
        area, painter = ui.area(name, size, size, hint, on=is_chosen, kind="handle"), Painter()
        radius = size * (0.32 if area.is_hovered or area.is_held else 0.25)
        painter.dot((x, y), radius + 2, theme.WELL)
        painter.dot((x, y), radius, theme.SELECTION if is_chosen else theme.TEXT)
        if not (area.is_held and area.spot):
            return None
        if area.is_pressed:
            self.chosen, self._grasp = name, (x - area.spot[0], y - area.spot[1])
            return None
        x, y = area.spot[0] + self._grasp[0], area.spot[1] + self._grasp[1]
        return (x - frame.x) / frame.width, (y - frame.y) / frame.height
