"""Still pictures, made with no display."""

import contextlib
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from vrcanvas import files
from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.errors import UserError
from vrcanvas.kernels import Array
from vrcanvas.motion.stance import Stance
from vrcanvas.stage.act import Act
from vrcanvas.stage.cast import Cast, Showing
from vrcanvas.studio.studio import Studio
from vrcanvas.view import nodes
from vrcanvas.view.cameras import DeskView
from vrcanvas.view.graphics import Graphics
from vrcanvas.view.lens import Camera
from vrcanvas.view.scene import Scene
from vrcanvas.view.theatre import Theatre

Size = tuple[int, int]
THREE_QUARTERS = 0.75  # radians that a portrait is turned from facing the camera


@contextlib.contextmanager
def _offscreen(options: Mapping[str, str], size: Size) -> Iterator[tuple[Graphics, Any, Any]]:
    with contextlib.closing(Graphics(options, windowed=False)) as graphics:
        yield graphics, *graphics.colour_buffer("picture", size)


def of_studio(studio: Studio, options: Mapping[str, str], size: Size) -> Array:
    with _offscreen(options, size) as (graphics, buffer, texture):
        scene = Scene(graphics)
        scene.settle(studio)
        DeskView(buffer, scene.root).update(studio)
        graphics.render()
        return graphics.pixels(texture)


def of_frames(
    poses: list[tuple[Act, int]],
    options: Mapping[str, str],
    size: Size,
    turn: float = THREE_QUARTERS,
) -> list[Array]:
    """A picture of each act at a frame, from a camera that takes the whole figure in."""
    pictures = []
    with _offscreen(options, size) as (graphics, buffer, texture):
        theatre, cast = Theatre(graphics), Cast()
        camera = Camera(buffer, theatre.root, nodes.STAGE_MASK)
        for act, frame in poses:
            cast.pose([Showing(act, frame / act.clip.fps, Stance(heading=turn))])
            skeleton = act.clip.skeleton
            points = skeleton.points(cast.roots, cast.rotations[None], cast.offsets[None])[0]
            low, high = points.min(axis=0), points.max(axis=0)
            x, y, _ = ((low + high) / 2).tolist()
            theatre.update(cast, Placement(), (x, y))
            top, aspect = max(high[2], skeleton.size * 0.9, 0.2), size[0] / size[1]
            wide = float(np.hypot(*(high - low)[:2]))
            distance = max(0.64 * top, (0.5 * wide + 0.08 * top) / aspect) / 0.25
            tilt = space.about(space.RIGHT, math.radians(-9))
            eye = space.add((0.0, 0.0, 0.5 * top), space.rotate(tilt, space.FORWARD), -distance)
            camera.look_from(Placement(eye, tilt), 0.25 * aspect, 0.25)
            graphics.render()
            pictures.append(graphics.pixels(texture))
    return pictures


def save(pixels: Array, path: Path) -> None:
    with files.replacing(path) as scratch:
        Image.fromarray(pixels).save(scratch, "PNG")


def require_png(path: Path) -> None:
    if path.suffix.lower() != ".png":
        raise UserError(f"{path}: pictures are written as PNG; end the name with .png")
