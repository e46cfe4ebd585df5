"""Load clips, choosing the format by extension."""

import re
from dataclasses import replace
from pathlib import Path

from vrcanvas import writing
from vrcanvas.errors import UserError
from vrcanvas.formats import characters, limbs
from vrcanvas.formats.bvh import reader as bvh
from vrcanvas.formats.conventions import Overrides
from vrcanvas.formats.fbx import reader as fbx
from vrcanvas.formats.gltf import reader as gltf
from vrcanvas.motion.clip import Clip

EXTENSIONS = (".bvh", ".fbx", ".glb", ".gltf", ".vrm", ".vrma")


def is_motion(path: Path) -> bool:
    return path.suffix.lower() in EXTENSIONS


def require_format(path: Path, known: tuple[str, ...] = EXTENSIONS) -> None:
    if path.suffix.lower() == ".vrcanvas":
        raise UserError(f"{path}: this is a project; open it in the studio and use Export")
    if path.suffix.lower() not in known:
        raise UserError(f"{path}: not a motion format that vrcanvas knows; use {', '.join(known)}")


def load_all(path: Path, overrides: Overrides | None = None) -> list[Clip]:
    """Every clip in a file. They share one skeleton, and the first has the file's warnings."""
    path = characters.resolved(path)
    if path.is_dir():
        raise UserError(f"{path}: this is a folder; name a motion file in it")
    if not path.exists():
        raise UserError(f"{path}: no such file; check the name")
    require_format(path)
    writing.note_input(path)
    overrides = overrides or Overrides()
    if path.suffix.lower() == ".bvh":
        found = [bvh.read(path, overrides)]
    else:
        found = (fbx if path.suffix.lower() == ".fbx" else gltf).read(path, overrides)
    skeleton = limbs.beside(path, found[0].skeleton)
    return [replace(clip, skeleton=skeleton) for clip in found]


def named(found: list[Clip], name: str, path: Path) -> Clip:
    """In any letter case, and with or without the "Armature|" that Blender puts first."""
    wanted = name.strip().casefold()
    close = [
        clip
        for clip in found
        if wanted in (clip.name.casefold(), clip.name.casefold().split("|")[-1])
    ]
    if not close:
        names = ", ".join(clip.name for clip in found)
        raise UserError(f"{path}: it has no clip '{name}'; choose one of {names}")
    return replace(
        next((clip for clip in close if clip.name == name), close[0]), warnings=found[0].warnings
    )


def load(path: Path, overrides: Overrides | None = None, name: str | None = None) -> Clip:
    found = load_all(path, overrides)
    return found[0] if name is None else named(found, name, path)


def natural_order(name: str) -> list[str | int]:
    """A sort key under which take2 comes before take10."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]
