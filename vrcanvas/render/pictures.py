"""Pictures, made with no display."""

import contextlib
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from vrcanvas import writing
from vrcanvas.app.studio import Studio
from vrcanvas.controls.space import Placement
from vrcanvas.engine.act import Act
from vrcanvas.engine.cast import Cast, Showing
from vrcanvas.engine.quilt import Quilt
from vrcanvas.errors import UserError
from vrcanvas.formats.gltf.staging import CameraPath
from vrcanvas.kernels import Array
from vrcanvas.motion.stance import Stance
from vrcanvas.render import nodes
from vrcanvas.render.cameras import DeskView
from vrcanvas.render.graphics import Graphics
from vrcanvas.render.lens import Lens
from vrcanvas.render.scene import RoomView
from vrcanvas.render.theatre import Theatre

Size = tuple[int, int]
THREE_QUARTERS = 0.75  # radians that a portrait is turned from facing the camera


@contextlib.contextmanager
def _offscreen(options: Mapping[str, str], size: Size) -> Iterator[tuple[Graphics, Any, Any]]:
    with contextlib.closing(Graphics(options, windowed=False)) as graphics:
        yield graphics, *graphics.colour_buffer("picture", size)


def of_studio(studio: Studio, options: Mapping[str, str], size: Size) -> Array:
    with _offscreen(options, size) as (graphics, buffer, texture):
        scene = RoomView(graphics)
        scene.settle(studio)
        DeskView(buffer, scene.root).update(studio)
        graphics.render()
        return graphics.pixels(texture)


def filmed(
    acts: Sequence[Act],
    shot: CameraPath,
    frames: Iterable[int],
    options: Mapping[str, str],
    size: Size,
    alpha: bool = False,
    quilt: Quilt | None = None,
) -> Generator[Array, None, None]:
    """Frames of acts that are placed already. With `alpha` there is no room, and they are RGBA.

    Of a `quilt`, the `size` is one view's, and the first act is in the plane of the glass.
    """
    with _offscreen(options, size) as (graphics, buffer, texture):
        theatre, cast = Theatre(graphics), Cast()
        camera = Lens(buffer, theatre.root, nodes.STAGE_MASK)
        if alpha:
            theatre.strike()
            camera.region.set_clear_color((0, 0, 0, 0))

        def taken() -> Array:
            graphics.render()
            return (
                _straightened(graphics.pixels(texture, "RGBA"))
                if alpha
                else graphics.pixels(texture)
            )

        for frame in frames:
            cast.pose([Showing(act, frame / act.clip.fps, Stance()) for act in acts])
            x, y, _ = cast.places[cast.middles[0]].tolist()  # the pool of light goes with the lead
            theatre.update(cast, Placement(), (x, y))
            place = tuple((shot.places[frame] - (x, y, 0)).tolist())
            eye = Placement(place, tuple(shot.turns[frame].tolist()))
            if quilt is None:
                camera.look_from(eye, *shot.half_view)
                yield taken()
                continue
            whole = np.empty((*quilt.size[::-1], 3 + alpha), np.uint8)
            focus = max(eye.inward((0.0, 0.0, float(cast.places[cast.middles[0], 2])))[1], 0.1)
            views = quilt.eyes(eye, shot.half_view[1], focus)
            for (left, top, right, bottom), view in zip(quilt.boxes(), views, strict=True):
                camera.look(view)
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
