"""Runs each of the sketch's kernels once, so that no frame has to compile one."""

import numpy as np

from vrcanvas.instruments.sketch.bones import bones_of
from vrcanvas.instruments.sketch.marks import Mark
from vrcanvas.instruments.sketch.recognition import recognize
from vrcanvas.instruments.sketch.score import Score, Tempo
from vrcanvas.motion.builtin import figure
from vrcanvas.motion.clip import posed


def run_kernels() -> None:
    skeleton = figure.skeleton()
    pose, line = posed("rest", skeleton, skeleton.rest), np.linspace((0, 0, 0), (1, 0, 0), 9)
    recognize([line[:, :2], np.array([[0.8, 0.2], [1, 0], [0.8, -0.2]])])
    recognize([line[:, :2]])
    swing = Mark(0, "turn", line, np.array([0.0, 1.0, 0.0]), "Head", repeats=True)
    Score(bones_of(pose), [(swing, None)], Tempo(), None).over(pose, np.zeros(1))
