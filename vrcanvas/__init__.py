"""Make characters move with your hands. What is in `__all__` is all that is public."""

from __future__ import annotations

import os
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterable

    from numpy.typing import ArrayLike

    from vrcanvas.app.scripting.project import ScriptedProject
    from vrcanvas.instruments.sketch.recognition import Drawing
    from vrcanvas.motion.clip import Clip

__all__ = ["load", "open_project", "recognize", "save"]
__version__ = "0.1.0"


def load(
    path: str | os.PathLike[str],
    *,
    clip: str | None = None,
    units: str | float | None = None,
    up: str | None = None,
) -> Clip:
    """Read a motion file into metres with Z up. Raises ValueError, naming the fault, if it is bad.

    `clip` names one of a file's animations or takes; without it, the first is read. `units` (a name
    such as "cm", or metres per unit) and `up` ("y", "z", "-x"…) say how a BVH file was written,
    and are guessed when left out.
    """
    from vrcanvas.formats import clips  # on demand, so that `--help` does not load numba
    from vrcanvas.formats.conventions import Overrides

    return clips.load(Path(path), Overrides.parse(units, up), clip)


def save(clip: Clip, path: str | os.PathLike[str]) -> None:
    """Write a clip as .bvh, .glb, .fbx or .vrma, whole or not at all, on its rig and in its units.

    Whatever the format cannot hold is named in a `UserWarning`.
    """
    from vrcanvas.engine import delivery

    for warning in delivery.save([clip], Path(path)):
        warnings.warn(f"{path}: {warning}", stacklevel=2)


def open_project(path: str | os.PathLike[str]) -> ScriptedProject:
    """Open a .vrcanvas project, or make it if it is missing. Use it in a `with` block.

    Each edit is saved as it is made. Raises ValueError if the file is no project, or is open
    in a studio or another script.
    """
    from vrcanvas.app.scripting.project import ScriptedProject

    return ScriptedProject(Path(path))


def recognize(strokes: Iterable[ArrayLike]) -> Drawing:
    """What some pen strokes, each an (n, 2) array, are a drawing of.

    The result's `kind` is "arrow", "double_arrow", "enclosure", "line", "scribble" or "unknown".
    An arrow has a `tail` and a `tip`, in the strokes' own coordinates.
    """
    from vrcanvas.instruments.sketch import recognition

    return recognition.recognize(strokes)
