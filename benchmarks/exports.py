"""CPU time and peak memory of a long capture and of a large face, each in a process of its own."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

import vrcanvas
from benchmarks.measure import Result
from vrcanvas.formats.gltf.builder import INDICES, VERTICES, Builder, bounds, bytes_of
from vrcanvas.motion import builtin, quaternions
from vrcanvas.motion.clip import concatenate

MB = 1e6
CAPTURE_RATE, MINUTES = 120, (10, 100)
TRIANGLES, MORPHS = (20_000, 200_000), 52
MORPHED = 0.07  # the share of the vertices that each morph target moves
# Each script ends by printing its processes' CPU seconds and peak bytes. Linux only.
USAGE = """
import multiprocessing, os
def usage():
    seconds = peak = 0
    for process in (os.getpid(), *(child.pid for child in multiprocessing.active_children())):
        ticks = open(f"/proc/{process}/stat").read().rpartition(")")[2].split()[11:13]
        seconds += sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
        status = open(f"/proc/{process}/status").read()
        peak += 1024 * int(status.partition("VmHWM:")[2].split()[0])
    print(seconds, peak)
"""
COMMAND = """
import sys
from vrcanvas.cli.main import main
assert main(sys.argv[1:]) == 0
usage()
"""
# The studio with its worker and its project file: it opens a character, plays it and draws it.
STUDIO = """
import sys, time
from pathlib import Path
from tools.scripted import Hands
from vrcanvas import settings
from vrcanvas.app.session import Session
from vrcanvas.controls import parameters
from vrcanvas.editor.messages import Open
from vrcanvas.app import pictures
session = Session(settings.read(settings.user_file()), Path(sys.argv[2]), None, None)
def drive(controls, events):
    session.step(controls, events)
    time.sleep(0.01)
hands = Hands(session.studio, drive, "mouse")
hands.frame(Open([sys.argv[1]]))
hands.settle()
assert any(act.clip.skeleton.morphs for act in session.studio.engine.stage.cast.acts)
pictures.of_studio(session.studio, PARAMETERS.user_settings(), (1600, 900))
usage()
session.close()
"""


class Usage(NamedTuple):
    """What some processes took, all told."""

    seconds: float  # of CPU time
    peak: float  # bytes resident

    def within(self, name: str, budget: float, note: str) -> Result:
        used = f"{self.peak / MB:.0f} of {budget / MB:.0f} MB, {self.seconds:.1f} s of CPU"
        return Result(name, budget / self.peak, 1.0, f"{used}; {note}")


def _usage(script: str, *words: str | Path) -> Usage:
    command = [sys.executable, "-c", USAGE + script, *map(str, words)]
    root = Path(__file__).resolve().parent.parent
    output = subprocess.run(command, cwd=root, stdout=subprocess.PIPE, text=True, check=True).stdout
    return Usage(*map(float, output.splitlines()[-1].split()))


def write_capture(path: Path, minutes: int) -> None:
    """A minute of the built-in clips, with noise in every channel, over and over."""
    clip, frames = concatenate(builtin.clips()), 60 * CAPTURE_RATE
    clip = replace(clip[np.arange(frames) % clip.frames], fps=CAPTURE_RATE)
    noise = np.random.default_rng(1).normal(0, 0.002, clip.rotations.shape)
    noisy = clip.with_frames(clip.root, quaternions.unit(clip.rotations + noise), clip.offsets)
    vrcanvas.save(noisy, path)
    lines = path.read_text("utf-8").splitlines(keepends=True)
    header, rows = "".join(lines[:-frames]), "".join(lines[-frames:])
    with path.open("w", encoding="utf-8") as file:
        file.write(header.replace(f"Frames: {frames}", f"Frames: {frames * minutes}"))
        file.writelines([rows] * minutes)


def write_face(path: Path, triangles: int) -> None:
    """A skinned tube, with sparse morph targets of position and normal, which all play."""
    side, builder, generator = (
        round((triangles / 2) ** 0.5) + 1,
        Builder(),
        np.random.default_rng(1),
    )
    around, up = (part.ravel() for part in np.meshgrid(*[np.linspace(0, 1, side)] * 2))
    normals = np.column_stack([np.sin(2 * np.pi * around), 0 * up, np.cos(2 * np.pi * around)])
    columns = {
        "POSITION": 0.25 * normals + np.outer(up, (0, 1.7, 0)),
        "NORMAL": normals,
        "TEXCOORD_0": np.column_stack([around, up]),
        "JOINTS_0": np.tile(np.array([0, 1, 0, 0], "<u2"), (len(up), 1)),
        "WEIGHTS_0": np.column_stack([1 - up, up, 0 * up, 0 * up]),
    }
    corners = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    indices = np.add(corners, (0, 1, side + 1, 0, side + 1, side)).astype("<u4").reshape(-1, 1)

    def morph_target() -> dict[str, int]:
        count = round(MORPHED * len(up))
        rows = (generator.integers(len(up) - count) + np.arange(count)).astype("<u4")
        listed = {"bufferView": builder.view(bytes_of(rows)), "componentType": 5125}
        target = {}
        for name in ("POSITION", "NORMAL"):
            changes = generator.normal(0, 0.002, (count, 3)).astype("<f4")
            values = {"bufferView": builder.view(bytes_of(changes))}
            accessor = {"componentType": 5126, "count": len(up), "type": "VEC3"} | bounds(changes)
            sparse = {"count": count, "indices": listed, "values": values}
            target[name] = builder.add("accessors", accessor | {"sparse": sparse})
        return target

    primitive = {
        "attributes": {
            name: builder.accessor(values, VERTICES, bounded=name == "POSITION")
            for name, values in columns.items()
        },
        "indices": builder.accessor(indices, INDICES),
        "targets": [morph_target() for _ in range(MORPHS)],
    }
    builder.add("meshes", {"primitives": [primitive]})
    builder.add("skins", {"joints": [0, 1]})
    builder.json["nodes"] = [
        {"children": [1]},
        {"translation": [0, 0.1, 0]},
        {"mesh": 0, "skin": 0},
    ]
    builder.roots.extend([0, 2])
    sampler = {
        "input": builder.keys(np.arange(31)[:, None] / 30, bounded=True),
        "output": builder.keys(generator.random((31 * MORPHS, 1))),
    }
    channel = {"sampler": 0, "target": {"node": 2, "path": "weights"}}
    builder.add("animations", {"samplers": [sampler], "channels": [channel]})
    builder.write(path)


def _captures(folder: Path) -> Iterator[Result]:
    source, output = folder / "capture.bvh", folder / "capture.glb"
    write_capture(source, 1)
    _usage(COMMAND, "convert", source, output)  # compiles the kernels, if they are not yet
    _usage(COMMAND, "convert", output, folder / "again.glb")
    for minutes in MINUTES:
        write_capture(source, minutes)
        steps = {"export": (source, output), "reexport": (output, folder / "again.glb")}
        for step, (read, written) in steps.items():
            size, usage = read.stat().st_size, _usage(COMMAND, "convert", read, written)
            name = f"{step}_{minutes}_minutes"
            yield usage.within(name, 400 * MB + 4 * size, f"from {size / MB:.0f} MB")


def _faces(folder: Path) -> Iterator[Result]:
    for triangles in TRIANGLES:
        source, output = folder / f"{triangles}.glb", folder / "face.glb"
        write_face(source, triangles)
        usage, label = _usage(COMMAND, "convert", source, output), f"{triangles // 1000}k"
        before, after = source.stat().st_size, output.stat().st_size
        detail = f"{after / MB:.1f} MB from {before / MB:.1f}, in {usage.peak / MB:.0f} MB"
        detail += f" and {usage.seconds:.1f} s of CPU"
        yield Result(f"morphs_export_{label}", 1.5 * before / after, 1.0, detail)
        usage = _usage(STUDIO, source, source.with_suffix(".vrcanvas"))
        yield usage.within(f"morphs_studio_{label}", 1200 * MB, "with its worker")


def run() -> Iterator[Result]:
    if sys.platform == "linux":
        with tempfile.TemporaryDirectory() as folder:
            yield from _captures(Path(folder))
            yield from _faces(Path(folder))
