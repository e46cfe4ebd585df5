"""The stage's props as a marionette's world has them."""

from collections.abc import Mapping

import numpy as np

from vrcanvas.instruments.marionette import model
from vrcanvas.motion.stance import Stance
from vrcanvas.stage import scenery
from vrcanvas.stage.scenery import Prop

CELL, MOST_CELLS = 0.04, 64  # metres; along a side


def _shape(prop: Prop) -> model.Scenery:
    act, mark = prop
    assert act.terrain
    x, y = (cells * act.terrain.cell / 2 for cells in act.terrain.heights.shape)
    half = (x, y, max(scenery.height(act), 0.01) / 2)
    if scenery.is_portable(act):
        return model.Scenery(mark, half)
    ground = scenery.Ground([Prop(act, Stance())])
    xs, ys = (
        np.linspace(-half, half, min(int(2 * half / CELL) + 2, MOST_CELLS)) * 0.999
        for half in (x, y)
    )
    return model.Scenery(mark, half, np.array([[ground.height(i, j) for j in ys] for i in xs]))


def build(cast: Mapping[int, model.Cast], props: Mapping[int, Prop]) -> model.Built:
    return model.build(cast, {key: _shape(prop) for key, prop in props.items() if prop.act.terrain})
