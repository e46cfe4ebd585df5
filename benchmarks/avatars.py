"""Opening a packed character beside the plain one, and what ten avatars' faces add to a frame."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measure import Result, versus, within
from tools import readers
from vrcanvas.engine.act import prepare
from vrcanvas.engine.cast import Cast, Showing
from vrcanvas.formats import clips
from vrcanvas.motion.stance import Stance

ROOT = Path(__file__).resolve().parent.parent
REAL = ROOT.parent / "shared" / "data" / "gltf"
PACKINGS: dict[str, dict[str, object]] = {
    "meshopt": {"kind": "gltfpack", "flags": ["-cc", "-kn"]},
    "draco": {"kind": "draco"},
}
FRAMES = 100


def _cpu_times(*contenders: Callable[[], object], rounds: int) -> list[float]:
    """Each one's least, in seconds. They take turns."""
    times = np.empty((rounds, len(contenders)))
    for turn, index in np.ndindex(times.shape):
        began = time.process_time()
        contenders[index]()
        times[turn, index] = time.process_time() - began
    return times.min(axis=0).tolist()


def _packed(plain: Path) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{name}.glb") for name in PACKINGS]
        jobs = [
            job | {"source": str(plain), "output": path.name}
            for job, path in zip(PACKINGS.values(), paths, strict=True)
        ]
        Path(folder, "jobs.json").write_text(json.dumps(jobs))
        command = ["node", str(ROOT / "tests" / "support" / "packing.mjs"), folder]
        subprocess.run(command, env=os.environ | {"NODE_PATH": str(readers.MODULES)}, check=True)
        peer, *ours = _cpu_times(*(partial(clips.load_all, p) for p in (plain, *paths)), rounds=5)
    for name, seconds in zip(PACKINGS, ours, strict=True):
        yield versus(f"{name}_load", seconds, peer, 0.5)


def _faces(path: Path) -> Result:
    """With every expression and the gaze at work, against none."""
    act = prepare(clips.load(path))
    kinds = np.array([morph.kind != "shape" for morph in act.clip.skeleton.morphs], np.float32)

    def play(cast: Cast, morphs: np.ndarray) -> None:
        showings = [Showing(act, 0.0, Stance(x), morphs=morphs) for x in range(10)]
        for _ in range(FRAMES):
            cast.pose(showings)

    busy, still = _cpu_times(*(partial(play, Cast(), kinds * w) for w in (0.3, 0.0)), rounds=7)
    return within("ten_faces", (busy - still) / FRAMES * 1e3, 0.25, "ms")


def run() -> Iterator[Result]:
    if REAL.is_dir():
        if readers.has(readers.PACKERS[0]):
            yield from _packed(REAL / "Quaternius_Horse.glb")
        yield _faces(REAL / "Godette.vrm")
