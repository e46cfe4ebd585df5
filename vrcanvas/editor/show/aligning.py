"""A projector's frame on the board, with handles for its corners, masks and blended edges."""

from collections.abc import Iterator

from vrcanvas.controls.space import clamp
from vrcanvas.editor.old_panels import Widget
from vrcanvas.editor.old_widgets import Ui
from vrcanvas.engine.panels import Rect
from vrcanvas.engine.screen import Quad, Screen, is_convex

Point = tuple[float, float]
HANDLE = 44.0  # millimetres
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

    def draw(self, ui: Ui, area: Rect, screen: Screen, tool: str) -> Screen:
        """Returns it as the hand has left it."""
        height = area.height / (1 + 2 * BEYOND) - HANDLE / 2
        width = height * 16 / 9
        x, y = area.centre[0] - width / 2, area.centre[1] - height / 2
        left, top, right, bottom = screen.blend
        inner = ((left, top), (1 - right, top), (1 - right, 1 - bottom), (left, 1 - bottom))
        quads = (screen.corners, inner if tool == "blend" else screen.corners, *screen.masks)
        values = tuple(value for quad in quads for point in quad for value in point)
        ui.panel.widgets.append(Widget("quads", Rect(x, y, width, height), values=values))
        for name, (u, v) in list(_handles(screen, tool)):
            rect = Rect(x + u * width - HANDLE / 2, y + v * height - HANDLE / 2, HANDLE, HANDLE)
            widget, spot = (
                Widget("handle", rect, name=name, on=name == self.chosen),
                ui.pointer.spot,
            )
            if ui.control(widget, "Drag it. The arrow keys then move it by a pixel") and spot:
                self.chosen, self._grasp = (
                    name,
                    (rect.centre[0] - spot[0], rect.centre[1] - spot[1]),
                )
            elif ui.held == name and spot:
                to = (
                    (spot[0] + self._grasp[0] - x) / width,
                    (spot[1] + self._grasp[1] - y) / height,
                )
                screen = _moved(screen, name, to)
        return screen
