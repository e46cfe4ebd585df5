"""Loading a 10 MB BVH and finding its world positions, beside upc-pymotion."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from pymotion.io.bvh import BVH
from pymotion.ops.skeleton import fk

import vrcanvas
from benchmarks.measure import Result, best_times, versus
from vrcanvas.motion import builtin, quaternions
from vrcanvas.motion.clip import concatenate

SIZE = 10_000_000  # bytes


def _write(path: Path) -> None:
    """The built-in clips over and over, with noise in every channel, as a capture has."""
    clip, generator = concatenate(builtin.clips()), np.random.default_rng(1)
    for _ in range(2):  # the first round measures a frame's size
        frames = round(clip.frames * SIZE / path.stat().st_size) if path.exists() else clip.frames
        clip = clip[np.arange(frames) % clip.frames]
        noisy = quaternions.unit(clip.rotations + generator.normal(0, 0.002, clip.rotations.shape))
        vrcanvas.save(clip.with_frames(clip.root, noisy, clip.offsets), path)


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        path, peer = Path(folder) / "long.bvh", BVH()
        _write(path)
        loading = best_times(lambda: vrcanvas.load(path), lambda: peer.load(str(path)), rounds=5)
        clip = vrcanvas.load(path)
    yield versus("bvh_load", loading[0], loading[1], 3)

    rotations, positions, parents, offsets, *_ = peer.get_data()
    theirs = fk(rotations, positions[:, 0], offsets, parents)[0]
    ours = clip.world_positions()[..., [0, 2, 1]] * (100, 100, -100)
    if not np.allclose(ours, theirs, atol=0.01):
        raise AssertionError("the two disagree, so their times cannot be compared")
    times = best_times(
        clip.world_positions, lambda: fk(rotations, positions[:, 0], offsets, parents), rounds=9
    )
    yield versus("world_positions", times[0], times[1], 25)
