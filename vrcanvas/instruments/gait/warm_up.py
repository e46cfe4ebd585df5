"""Runs each of the gait's kernels once, so that no frame has to compile one."""

import numpy as np

from vrcanvas.engine.scenery import Ground
from vrcanvas.instruments.gait import blend, following, treading
from vrcanvas.instruments.gait.blend import Settings
from vrcanvas.instruments.gait.build import build_of
from vrcanvas.instruments.gait.herd import Herd
from vrcanvas.instruments.gait.library import Library
from vrcanvas.instruments.gait.shape import PRESETS


def run_kernels() -> None:
    herd = Herd(build_of(PRESETS["horse"].skeleton()), [Settings()])
    marks, ranks = np.zeros((1, 3)), np.arange(1)
    following.follow(herd.wanted, herd.bodies, marks, marks, ranks, (0.0,) * 8, (0.0,) * 5)
    treading.look_ahead(herd, ranks, marks, Ground())
    herd.hold_to(1.0)
    herd.advance(blend.table(Library().twelve()), 0.01)
