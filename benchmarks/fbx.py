"""Opening FBX files, beside Blender's two importers, by CPU time.

`python -m benchmarks.fbx FILE…` times other files.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.measure import Result, versus
from tools import readers
from vrcanvas.engine import delivery
from vrcanvas.formats import clips
from vrcanvas.formats.conventions import Overrides
from vrcanvas.formats.fbx import writer
from vrcanvas.formats.fbx.objects import FbxFile
from vrcanvas.motion import builtin, quaternions
from vrcanvas.motion.clip import concatenate

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
ROUNDS = 3
# Prints the least CPU time of each importer on each file. Only the import itself is timed.
IN_BLENDER = f"""
import json, sys, time, bpy
def timed(importer, path):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    began = time.process_time()
    try:
        importer(filepath=path)
    except RuntimeError:  # the older one reads no ASCII, and no light
        return float("nan")
    return time.process_time() - began
importers = bpy.ops.import_scene.fbx, bpy.ops.wm.fbx_import
print("TIMES", json.dumps([
    [min(timed(importer, path) for _ in range({ROUNDS})) for importer in importers]
    for path in sys.argv[1:]
]))
"""


def _exported(folder: Path) -> list[Path]:
    """The mannequin with a take for each built-in clip, and with one long capture."""
    os.environ[writer.VARIABLE] = str(readers.BLENDER)
    noise, takes = np.random.default_rng(1), []
    for clip in builtin.clips():  # a capture has noise in every channel
        turns = quaternions.unit(clip.rotations + noise.normal(0, 0.002, clip.rotations.shape))
        takes.append(replace(clip, rotations=turns.astype(np.float32)))
    delivery.save(takes, folder / "takes.fbx")
    delivery.save([concatenate(takes)], folder / "capture.fbx")
    return [folder / "takes.fbx", folder / "capture.fbx"]


def _seconds(path: Path, attempt: int) -> float:
    """Each attempt is in a slightly different unit, so that none finds its model in a cache."""
    overrides = Overrides(metres_per_unit=_unit(path) * (1 + attempt / 1000))
    began = time.process_time()
    clips.load_all(path, overrides)
    return time.process_time() - began


def _unit(path: Path) -> float:
    return FbxFile(path.read_bytes()).settings.number("UnitScaleFactor", 1) / 100


def compared(paths: list[Path]) -> Iterator[Result]:
    command = [str(readers.BLENDER), "-c", IN_BLENDER, *map(str, paths)]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    theirs = json.loads(output.rpartition("TIMES")[2].splitlines()[0])
    for path, (add_on, built_in) in zip(paths, theirs, strict=True):
        result = versus(
            f"fbx_{path.stem}", min(_seconds(path, attempt) for attempt in range(ROUNDS)), add_on, 3
        )
        yield result._replace(
            detail=f"{result.detail}; Blender 5's new one {built_in * 1e3:.3g} ms"
        )


def run() -> Iterator[Result]:
    if not readers.has(readers.BPY):
        print("fbx: needs Blender's bpy, which tools/check.py installs", file=sys.stderr)
        return
    with tempfile.TemporaryDirectory() as folder:
        yield from compared([*_exported(Path(folder)), *DATA.glob("fbx/cmu_*.fbx")])


if __name__ == "__main__":
    for each in compared([Path(name).resolve() for name in sys.argv[1:]]):
        print(f"{each.name}: {each.ratio:.2f}, {each.detail}")
