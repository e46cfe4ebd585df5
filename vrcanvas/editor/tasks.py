"""The studio's jobs. They run in the worker process, and take and return plain data."""

import functools
import os
import string
from dataclasses import replace
from pathlib import Path
from typing import Any

from vrcanvas.engine import clip_recording
from vrcanvas.engine.act import Act, prepare
from vrcanvas.errors import UserError, reason
from vrcanvas.formats import clips
from vrcanvas.formats.conventions import Overrides
from vrcanvas.jobs import counted
from vrcanvas.kernels import Array
from vrcanvas.motion import builtin
from vrcanvas.motion.clip import Clip

MOST_FILES = 5000  # in one opening, which keeps a slip such as opening "/" harmless
DEEPEST = 4


def _visible(folder: Path) -> tuple[list[str], list[str]]:
    """The names of the folders and of the files in a folder, in natural order."""
    with os.scandir(folder) as entries:
        kinds = {entry.name: os.path.isdir(entry) for entry in entries}  # noqa: PTH112
    names = sorted((name for name in kinds if name[0] != "."), key=clips.natural_order)
    return [name for name in names if kinds[name]], [name for name in names if not kinds[name]]


def list_folder(path: str, suffixes: tuple[str, ...]) -> dict[str, Any]:
    """What the file chooser shows. A path to a file gives its folder; "" gives Windows' drives."""
    if not path:
        drives = [f"{letter}:\\" for letter in string.ascii_uppercase]
        return {"folder": "", "folders": [d for d in drives if Path(d).exists()], "files": []}
    folder = Path(os.path.normpath(Path(os.path.expanduser(path)).absolute()))  # noqa: PTH111
    try:
        chosen = folder.name if folder.is_file() else None
        folder = folder.parent if chosen else folder
        folders, names = _visible(folder)
    except OSError as error:
        raise UserError(f"{folder}: cannot open it ({reason(error)}); choose another") from error
    names = [name for name in names if name.lower().endswith(suffixes)]
    return {"folder": str(folder), "folders": folders, "files": names, "chosen": chosen}


def without_names(listing: dict[str, Any]) -> dict[str, Any]:
    """A folder's listing as a recording keeps it. A replay needs only where each entry was."""
    folders = [f"folder {number}" for number in range(1, len(listing["folders"]) + 1)]
    names = enumerate(listing["files"], start=1)
    unnamed = [f"file {number}{Path(name).suffix}" for number, name in names]
    return listing | {"folders": folders, "files": unnamed}


def exists(path: str) -> bool:
    return os.path.lexists(path)


def find_motion_files(paths: list[str]) -> dict[str, list[str]]:
    """Each file, and the motion files in each folder and those below it."""
    found: list[str] = []
    problems = []

    def search(folder: Path, depth: int) -> None:
        try:
            folders, names = _visible(folder)
        except OSError as error:
            problems.append(f"{folder}: cannot open it ({reason(error)}); check its access")
            return
        found.extend(str(folder / name) for name in names if clips.is_motion(Path(name)))
        for name in folders:
            if depth < DEEPEST and len(found) <= MOST_FILES and not (folder / name).is_symlink():
                search(folder / name, depth + 1)

    for path in map(Path, paths):
        before = len(found)
        if path.is_dir():
            search(path, 0)
        else:
            found.append(str(path))
        if len(found) == before:
            problems.append(f"{path}: no motion files in it; choose a folder of BVH, FBX or glTF")
    if len(found) > MOST_FILES:
        problems.append(f"only the first {MOST_FILES} files were opened; open a smaller folder")
    return {"files": list(dict.fromkeys(found))[:MOST_FILES], "problems": problems}


def load_files(paths: list[str], overrides: Overrides) -> list[list[Act] | str]:
    """Each file's acts, or what is wrong with it."""
    results: list[list[Act] | str] = []
    for path in counted(paths):
        try:
            found = clips.load_all(Path(path), replace(overrides, life_size=True))
            results.append([prepare(clip) for clip in found])
        except UserError as error:
            results.append(str(error))
    return results


@functools.cache
def _builtin() -> tuple[Act, ...]:
    return tuple(prepare(clip) for clip in builtin.clips())


def load_builtin() -> list[list[Act] | str]:
    return [list(_builtin())]


def keep_take(like: Clip, chunks: list[Array]) -> Act:
    return prepare(replace(clip_recording.to_clip(like, chunks), placed=like.placed), floor=0.0)
