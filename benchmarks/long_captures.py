"""Loading a capture of 10 and of 100 minutes at 120 Hz, and building a graph of each."""

import multiprocessing
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

import vrcanvas
from benchmarks.measure import Result, within
from vrcanvas.motion import builtin, quaternions
from vrcanvas.motion.clip import concatenate
from vrcanvas.motion.graph import building

FPS, USUAL_MINUTES, TIMES = 120, 10, 10
LOADING_ALLOWANCE = 150  # MB, beyond the clip itself
MOST_GROWTH = 15  # of CPU time or of memory, for ten times the motion


class Cost(NamedTuple):
    """Of one piece of work."""

    seconds: float  # of CPU time, on all threads
    megabytes: float  # that the process's peak had risen by at its end, since before loading


def _write(folder: Path) -> tuple[Path, Path, Path]:
    """Seconds of motion, the usual length and ten times it: the built-in clips, with noise."""
    clip = concatenate(builtin.clips()).at_rate(FPS)
    dice, frames = np.random.default_rng(1), USUAL_MINUTES * 60 * FPS
    clip = clip[np.arange(frames) % clip.frames]
    noisy = quaternions.unit(clip.rotations + dice.normal(0, 0.002, clip.rotations.shape))
    clip = clip.with_frames(clip.root, noisy, clip.offsets)
    short, usual, long = (folder / f"{name}.bvh" for name in ("short", "usual", "long"))
    vrcanvas.save(clip[: 20 * FPS], short)
    vrcanvas.save(clip, usual)
    header, motion = usual.read_bytes().split(f"Frames: {frames}\n".encode())
    frame_time, rows = motion.split(b"\n", 1)
    with long.open("wb") as file:
        file.write(header + f"Frames: {TIMES * frames}\n".encode() + frame_time + b"\n")
        file.writelines([rows] * TIMES)
    return short, usual, long


def _peak() -> float:
    """MB, on Linux. Unlike `ru_maxrss`, it does not begin at the peak of the parent process."""
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def _measure(short: Path, path: Path) -> tuple[Cost, Cost, float]:
    """In a process of its own: the cost of loading, that of the graph, and the clip's MB."""
    building.build([vrcanvas.load(short)])  # so that no library or kernel is still to be loaded
    before, began = _peak(), time.process_time()
    clip = vrcanvas.load(path)
    loading = Cost(time.process_time() - began, _peak() - before)
    began = time.process_time()
    building.build([clip])
    graph = Cost(time.process_time() - began, _peak() - before)
    return loading, graph, (clip.root.nbytes + clip.rotations.nbytes + clip.offsets.nbytes) / 1e6


def _growth(name: str, usual: float, long: float, unit: str) -> Result:
    detail = f"{usual:.3g} {unit} for {USUAL_MINUTES} minutes, {long:.4g} for {TIMES} times that"
    return Result(name, MOST_GROWTH * usual / long, 1.0, detail)


def run() -> Iterator[Result]:
    measured = []
    with tempfile.TemporaryDirectory() as folder:
        short, *paths = _write(Path(folder))
        for path in paths:
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                measured.append(pool.apply(_measure, (short, path)))
    for name, (loading, _, clip_size) in zip(("usual", "long"), measured, strict=True):
        yield within(f"bvh_memory_{name}", loading.megabytes, clip_size + LOADING_ALLOWANCE, "MB")
    (usual_load, usual_graph, _), (long_load, long_graph, _) = measured
    yield _growth("bvh_time_growth", usual_load.seconds, long_load.seconds, "s")
    yield _growth("graph_time_growth", usual_graph.seconds, long_graph.seconds, "s")
    yield _growth("graph_memory_growth", usual_graph.megabytes, long_graph.megabytes, "MB")
