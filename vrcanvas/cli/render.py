"""`render`: a picture of a clip's frame, or of a project in the studio."""

import re
from argparse import Namespace
from pathlib import Path

from vrcanvas.cli.motion_commands import load_and_warn
from vrcanvas.cli.player import Player
from vrcanvas.controls import parameters
from vrcanvas.controls.state import Controls
from vrcanvas.devices.recording import Header
from vrcanvas.errors import UserError
from vrcanvas.project import database
from vrcanvas.project.document import is_project
from vrcanvas.stage.act import prepare
from vrcanvas.studio.messages import Opened
from vrcanvas.view import pictures

LARGEST = 8192


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,5}) ?[x×X] ?([0-9]{1,5})", text.strip())
    if not match or not all(16 <= int(side) <= LARGEST for side in match.groups()):
        raise UserError(
            f"--size cannot be '{text}'; write it as 1920x1080, from 16 to {LARGEST} a side"
        )
    return int(match[1]), int(match[2])


def render(options: Namespace) -> None:
    path: Path = options.file
    pictures.require_png(options.output)
    size, chosen = _size(options.size), parameters.user_settings()
    if is_project(path):
        if options.frame is not None:
            raise UserError(f"{path}: --frame is for clips; leave it out for a project")
        player = Player(Header({}))
        player.step(Controls(0.0), [Opened(path.stem, database.read(path))])
        player.settle()
        pixels = pictures.of_studio(player.studio, chosen, size)
    else:
        clip = load_and_warn(path, options)
        frame = clip.frames // 2 + 1 if options.frame is None else options.frame
        if not 1 <= frame <= clip.frames:
            raise UserError(f"{path}: it has no frame {frame}; choose one from 1 to {clip.frames}")
        (pixels,) = pictures.of_frames([(prepare(clip), frame - 1)], chosen, size)
    pictures.save(pixels, options.output)
