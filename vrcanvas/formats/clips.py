"""Load and save clips, choosing the format by extension."""

import re
from pathlib import Path

from vrcanvas.errors import UserError
from vrcanvas.formats.bvh import reader, writer
from vrcanvas.formats.conventions import Overrides
from vrcanvas.motion.clip import Clip

EXTENSIONS = (".bvh",)


def is_motion(path: Path) -> bool:
    return path.suffix.lower() in EXTENSIONS


def require_format(path: Path) -> None:
    if path.suffix.lower() == ".vrcanvas":
        raise UserError(f"{path}: this is a project; open it in the studio and use Export")
    if not is_motion(path):
        known = ", ".join(EXTENSIONS)
        raise UserError(f"{path}: not a motion format that vrcanvas knows; use {known}")


def load(path: Path, overrides: Overrides | None = None) -> Clip:
    if path.is_dir():
        raise UserError(f"{path}: this is a folder; name a motion file in it")
    if not path.exists():
        raise UserError(f"{path}: no such file; check the name")
    require_format(path)
    return reader.read(path, overrides or Overrides())


def save(clip: Clip, path: Path) -> None:
    require_format(path)
    writer.write(clip, path)


def natural_order(name: str) -> list[str | int]:
    """A sort key under which take2 comes before take10."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]
