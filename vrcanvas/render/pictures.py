"""Pictures, made with no display."""

import contextlib
import math
from collections.abc import Generator, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from vrcanvas import writing
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.overlay import Overlay
from vrcanvas.engine.quilt import Quilt
from vrcanvas.engine.wardrobe import Wardrobe
from vrcanvas.errors import UserError
from vrcanvas.kernels import Array
from vrcanvas.render.audience import PLAIN, Auditorium
from vrcanvas.render.cameras import DeskView
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.scene import RoomView

Size = tuple[int, int]
THREE_QUARTERS = 0.75  # radians that a portrait is turned from facing the camera


@contextlib.contextmanager
def _offscreen(options: Mapping[str, str], size: Size) -> Iterator[tuple[Graphics, Any, Any]]:
    with contextlib.closing(Graphics(options, windowed=False)) as graphics:
        yield graphics, *graphics.colour_buffer("picture", size)


def of_seat(
    frame: Frame, wardrobe: Wardrobe, overlay: Overlay, options: Mapping[str, str], size: Size
) -> Array:
    """What a seat's window shows."""
    with _offscreen(options, size) as (graphics, buffer, texture):
        scene = RoomView(graphics)
        scene.update(frame, wardrobe, overlay)
        DeskView(buffer, scene).update(overlay.viewpoint)
        graphics.render()
        return graphics.pixels(texture)


def filmed(
    frames: Iterable[Frame],
    wardrobe: Wardrobe,
    options: Mapping[str, str],
    size: Size,
    alpha: bool = False,
    quilt: Quilt | None = None,
) -> Generator[Array, None, None]:
    """Each frame through its own camera. With `alpha` there is no room, and they are RGBA.

    Of a `quilt`, the `size` is one view's, and the lead is in the plane of the glass.
    """
    with _offscreen(options, size) as (graphics, buffer, texture):
        auditorium = Auditorium(graphics, buffer)
        if alpha:
            auditorium.theatre.strike()
            auditorium.camera.region.set_clear_color((0, 0, 0, 0))

        def taken() -> Array:
            graphics.render()
            return (
                _straightened(graphics.pixels(texture, "RGBA"))
                if alpha
                else graphics.pixels(texture)
            )

        for frame in frames:
            auditorium.show(frame, wardrobe, PLAIN, size[0] / size[1])
            if quilt is None:
                yield taken()
                continue
            whole = np.empty((*quilt.size[::-1], 4 if alpha else 3), np.uint8)
            camera = frame.camera
            subject = (*camera.spot, 0.0) if frame.lead is None else frame.place_of(frame.lead)
            focus = max(camera.placement.inward(subject)[1], 0.1)
            views = quilt.eyes(camera.placement, math.tan(math.radians(camera.view) / 2), focus)
            for (left, top, right, bottom), view in zip(quilt.boxes(), views, strict=True):
                auditorium.look(view)
                tile = Image.fromarray(taken()).resize((right - left, bottom - top))
                whole[top:bottom, left:right] = np.asarray(tile)
            yield whole


def _straightened(pixels: Array) -> Array:
    """Edges were averaged with black, but PNG wants their own colour."""
    pixels[..., :3] = np.minimum(pixels[..., :3] * 255.0 / np.maximum(pixels[..., 3:], 1), 255)
    return pixels


def save(pixels: Array, path: Path) -> None:
    with writing.replacing(path) as scratch:
        Image.fromarray(pixels).save(scratch, "PNG")


def require_png(path: Path) -> None:
    if path.suffix.lower() != ".png":
        raise UserError(f"{path}: pictures are written as PNG; end the name with .png")
