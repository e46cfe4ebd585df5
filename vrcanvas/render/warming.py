"""Run the kernels that draw a seat's overlay, so that no frame has to load or compile them."""

import numpy as np

from vrcanvas.controls.space import Placement
from vrcanvas.engine.wires import Wire
from vrcanvas.render import ink, label_search, theme, wires


def strings() -> None:
    """All that an audience's view needs."""
    wires.quads_of([Wire(Placement(), np.zeros((1, 3)), 1.0, "left")])


def lines() -> None:
    points = np.array([[0.0, 0.0], [25.0, 5.0], [50.0, 0.0]])
    ink.strokes(np.zeros((1, 4)), np.ones(1), np.ones((1, 4)))
    ink.ribbon(points, 1.0, 1.0, theme.CURVE)
    label_search.warm_up()
    strings()
