"""Marionettes' strings and bars, which an audience sees too."""

import functools
from collections.abc import Iterator

import numpy as np

from vrcanvas.controls.space import Placement, Vector
from vrcanvas.engine.wires import Wire
from vrcanvas.instruments.marionette.marionette import Marionette
from vrcanvas.instruments.marionette.world import World
from vrcanvas.kernels import Array

CORD, WOOD = 0.0022, 0.011  # radii, as shares of a puppet's size
_FLOOR = Placement()


def wires(marionette: Marionette, world: World) -> Iterator[Wire]:
    """As they are in this frame, in the stage's coordinates."""
    size, names = marionette.armature.size, {string.name for string in marionette.strings}
    ropes = world.ropes[world.strung[marionette.key].strings].copy()  # a frame keeps them
    for tie, rope in zip(world.ties[marionette.key], ropes, strict=True):
        if tie.name in names:
            yield Wire(_FLOOR, rope, CORD * size, "cord", True)
    for upper in marionette.uppers:
        yield Wire(_FLOOR, np.array(upper), CORD * size, "cord", True)
    frames = marionette.frames()
    for top in ("bar", "legs"):
        points = [string.point for string in marionette.strings if string.top == top]
        if top == "bar":
            points += [marionette.leg_bar.home.position, (0.0, 0.0, 0.0)]
        if points:
            yield Wire(frames[top], outline(tuple(points)), WOOD * size, "wood", True)
    knots = [
        marionette.mark.outward(string.point)
        for string in marionette.strings
        if string.top == "air" and string.name not in marionette.carried
    ]
    knots += [through for _, through in marionette.uppers]
    knots += marionette.carried.values()
    if knots:
        yield Wire(_FLOOR, np.array(knots), WOOD * size, "brass")


@functools.lru_cache(maxsize=64)
def outline(points: tuple[Vector, ...]) -> Array:
    """A spine, with an arm to each point."""
    spine = [
        ((0.0, y, 0.0), (x, y, z), (0.0, y, 0.0))
        for x, y, z in sorted(points, key=lambda point: point[1])
    ]
    return np.array(spine).reshape(-1, 3)
