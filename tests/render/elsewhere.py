"""Draws pickled frames in a process that has no studio. Run by test_frames.py."""

import contextlib
import pickle
import sys
from pathlib import Path

from vrcanvas import settings
from vrcanvas.engine import voxels
from vrcanvas.engine.screen import Screen
from vrcanvas.render import pictures
from vrcanvas.render.audience import Audience
from vrcanvas.render.graphics import Graphics

SIZE = (480, 270)
SCREEN = Screen("Home", "Wall", corners=((0.1, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)))


def projected(frames, wardrobe):
    """The picture of each frame in turn, on one screen."""
    with contextlib.closing(Graphics(settings.read(), windowed=False)) as graphics:
        audience, seen = Audience(graphics, SIZE, 512), []
        buffer, texture = graphics.flat_buffer("wall", SIZE)
        audience.project_onto(buffer)
        for frame in frames:
            audience.update(frame, wardrobe, SCREEN)
            graphics.render()
            seen.append(graphics.pixels(texture))
        return seen


def outputs(frames, wardrobe, overlay):
    """What each kind of output makes of the last frame."""
    return {
        "screen": projected(frames, wardrobe)[-1],
        "film": list(pictures.filmed(frames, wardrobe, settings.read(), SIZE))[-1],
        "volume": voxels.grid_of(voxels.contents_of(frames[-1], wardrobe), (64, 64, 64)),
        "seat": pictures.of_seat(frames[-1], wardrobe, overlay, settings.read(), SIZE),
    }


if __name__ == "__main__":
    path = Path(sys.argv[1])
    made = outputs(*pickle.loads(path.read_bytes()))
    path.write_bytes(pickle.dumps((made, list(sys.modules))))
