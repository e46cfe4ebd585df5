"""The stage's props as a marionette's world has them."""

from collections.abc import Mapping

import numpy as np

from vrcanvas.engine import scenery
from vrcanvas.engine.props import physics
from vrcanvas.engine.scenery import Prop
from vrcanvas.instruments.marionette import model
from vrcanvas.motion.stance import Stance

CELL, MOST_CELLS = 0.04, 64  # metres; along a side


def _shape(prop: Prop) -> model.Obstacle:
    act, mark = prop
    assert act.terrain
    x, y = (cells * act.terrain.cell / 2 for cells in act.terrain.heights.shape)
    half = (x, y, max(scenery.height(act), 0.01) / 2)
    if scenery.is_portable(act):
        corners = np.array(
            [*map(physics.middle_of(act).outward, act.terrain.solid.corners.tolist())]
        )
        fills_its_box = np.allclose(np.abs(corners - (0, 0, half[2])), half, atol=0.002)
        return model.Obstacle(mark, half, corners=None if fills_its_box else corners)
    ground = scenery.Ground([Prop(act, Stance())])
    xs, ys = (
        np.linspace(-half, half, min(int(2 * half / CELL) + 2, MOST_CELLS)) * 0.999
        for half in (x, y)
    )
    return model.Obstacle(mark, half, np.array([[ground.height(i, j) for j in ys] for i in xs]))


def build(cast: Mapping[int, model.Hung], props: Mapping[int, Prop]) -> model.PhysicsModel:
    return model.build(cast, {key: _shape(prop) for key, prop in props.items() if prop.act.terrain})
