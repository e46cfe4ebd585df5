"""Fit the base gaits to a dog's motion capture: python -m tools.fit_gaits FOLDER"""

import math
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

import vrcanvas
from vrcanvas.instruments.gait import fitting, library, strides
from vrcanvas.instruments.gait import sample as s
from vrcanvas.instruments.gait.sample import Sample
from vrcanvas.instruments.gait.strides import Stride

# The dog's walk is nearly a pace, and brisk, so all three take their footfalls from the table,
# and the walk its timing from a horse's. Last come the degrees by which the neck and the tail drop.
SET = {
    "walk": (
        {"footfalls": (0, 0.5, 0.25, 0.75), "duty": (0.63, 0.63), "period": 3.05, "stride": 1.35},
        9,
        0,
    ),
    "trot": ({"footfalls": (0, 0.5, 0.5, 0), "duty": (0.43, 0.43)}, 2, -18),
    "run": ({"footfalls": (0, 0.1, 0.5, 0.6), "duty": (0.26, 0.26)}, 15, -42),
}


def _kind(stride: Stride) -> str | None:
    _, hind, left, right = strides.pattern(stride)
    if abs(hind - 0.5) < 0.06 and abs((right - left) % 1 - 0.5) < 0.08:
        return "walk" if 0.08 < left < 0.3 else "trot" if abs(left - 0.5) < 0.08 else None
    return "run" if hind < 0.25 and stride.speed > 4 else None


def fitted(folder: Path) -> list[Sample]:
    tracks = [strides.of_clip(vrcanvas.load(path)) for path in sorted(folder.glob("*.bvh"))]
    found, samples = [stride for track in tracks for stride in strides.found(track)], []
    for kind, (timing, neck, tail) in SET.items():
        series = np.zeros((2, len(s.JOINTS[0]), s.TERMS))
        series[1, s.BACK, 0], series[0, s.END, 0] = math.radians(neck) / 2, -math.radians(tail) / 2
        of_kind = [stride for stride in found if _kind(stride) == kind]
        sample = fitting.fit(f"dog {kind}", of_kind, lambda _, usual=series: usual)  # type: ignore[misc]
        if kind == "run":  # its few strides were all speeding up or slowing down
            sample.series[:, s.HEIGHT] *= 0.6
        samples.append(replace(sample, **timing))  # type: ignore[arg-type]
    return samples


if __name__ == "__main__":
    library.write(library.Library(tuple(fitted(Path(sys.argv[1])))), library.FITTED)
