"""Runs each of the guide's kernels once, so that no frame has to compile one."""

import numpy as np

from vrcanvas.instruments.guide import choosing
from vrcanvas.instruments.guide.ensemble import Ensemble
from vrcanvas.instruments.guide.repertoire import repertoire
from vrcanvas.motion.builtin import figure
from vrcanvas.motion.clip import posed
from vrcanvas.motion.graph.graph import Graph, GraphAction


def run_kernels() -> None:
    skeleton = figure.skeleton()
    clip = posed("rest", skeleton, skeleton.rest)[np.zeros(3, int)]
    graph = Graph(clip, (), (GraphAction("", 0, 0, 2, 0, 0),))
    Ensemble({0: graph}, "").advance(0.01)
    choosing.choose(
        repertoire(graph, clip), [0], [choosing.Pull(0, np.ones((1, 3)))], choosing.Manner()
    )
