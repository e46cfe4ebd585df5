"""Shapes and words at places of one's own choosing, for timelines, plots and cards."""

from collections.abc import Callable, Iterable
from typing import cast

from imgui_bundle import imgui

from vrcanvas.editor.ui import fonts, theme
from vrcanvas.editor.ui.theme import PackedColour
from vrcanvas.engine.panels import PanelTexture, Rect, SurfaceSpot


class Painter:
    """Paints on the panel that is being laid out; or over everything, if it is `on_top`."""

    def __init__(self, on_top: bool = False) -> None:
        self._list = imgui.get_foreground_draw_list() if on_top else imgui.get_window_draw_list()

    def box(self, rect: Rect, colour: PackedColour, rounding: float = 0.0) -> None:
        x, y, width, height = rect
        self._list.add_rect_filled((x, y), (x + width, y + height), colour, rounding)

    def outline(
        self, rect: Rect, colour: PackedColour, rounding: float = 0.0, thickness: float = 1.0
    ) -> None:
        x, y, width, height = rect
        self._list.add_rect((x, y), (x + width, y + height), colour, rounding, thickness)

    def line(
        self, start: SurfaceSpot, end: SurfaceSpot, colour: PackedColour, thickness: float = 1.0
    ) -> None:
        self._list.add_line(start, end, colour, thickness)

    def path(
        self,
        points: Iterable[SurfaceSpot],
        colour: PackedColour,
        thickness: float = 1.0,
        closed: bool = False,
    ) -> None:
        flags = imgui.ImDrawFlags_.closed if closed else 0
        self._list.add_polyline(list(points), colour, thickness, flags)

    def dot(self, centre: SurfaceSpot, radius: float, colour: PackedColour) -> None:
        self._list.add_circle_filled(centre, radius, colour)

    def triangle(
        self, a: SurfaceSpot, b: SurfaceSpot, c: SurfaceSpot, colour: PackedColour
    ) -> None:
        self._list.add_triangle_filled(a, b, c, colour)

    def diamond(self, centre: SurfaceSpot, radius: float, colour: PackedColour) -> None:
        self._list.add_ngon_filled(centre, radius, colour, 4)

    def text(
        self, rect: Rect, text: str, colour: PackedColour = theme.TEXT, align: float = 0.0
    ) -> None:
        """One line, centred on the height and shortened to fit. `align` is 0 left, or 1 right."""
        x, y, width, height = rect
        text = fonts.fitted(text, width)
        if align:
            x += align * (width - fonts.width_of(text))
        self._list.add_text((x, y + (height - imgui.get_font_size()) / 2), colour, text)

    def clipped_text(self, rect: Rect, text: str, colour: PackedColour = theme.TEXT) -> None:
        """One line, of which as much shows as there is room for."""
        font, size = imgui.get_font(), imgui.get_font_size()
        corner, edges = (rect.x, rect.centre[1] - size / 2), (*rect[:2], rect.right, rect.bottom)
        self._list.add_text(font, size, corner, colour, text, 0.0, imgui.ImVec4(*edges))

    def paragraph(self, rect: Rect, text: str, colour: PackedColour = theme.TEXT) -> None:
        """Lines that wrap, from the top."""
        font = (imgui.get_font(), imgui.get_font_size())
        self._list.add_text(*font, (rect.x, rect.y), colour, text, rect.width)

    def texture(
        self,
        rect: Rect,
        texture: PanelTexture,
        first: SurfaceSpot = (0.0, 0.0),
        last: SurfaceSpot = (1.0, 1.0),
    ) -> None:
        """`first` and `last` are shares of the texture, at the top left and the bottom right."""
        corners = ((rect.x, rect.y), (rect.right, rect.bottom))
        self._list.add_image(imgui.ImTextureRef(int(texture)), *corners, first, last)


class Painting(Painter):
    """Paints nothing at first, but keeps its strokes, so that they are worked out only once."""

    def __init__(self) -> None:
        self._strokes: list[tuple[Callable[..., None], tuple[object, ...]]] = []
        self._list = cast(imgui.ImDrawList, self)

    def __getattr__(self, name: str) -> Callable[..., None]:
        """It stands in for its own draw list."""
        method = getattr(imgui.ImDrawList, name)
        return lambda *arguments: self._strokes.append((method, arguments))

    def show(self, painter: Painter) -> None:
        for method, arguments in self._strokes:
            method(painter._list, *arguments)
