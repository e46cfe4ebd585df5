"""The stage's lights and backdrop, in linear light."""

import colorsys
import math
from collections.abc import Callable
from typing import Any, NamedTuple

from vrcanvas.controls import parameters
from vrcanvas.controls.space import Vector

Backdrop = tuple[float, ...]
# Colours at the horizon and overhead, then how much it is a curtain, a shadow cloth and a key.
BACKDROPS: dict[str, Backdrop] = {
    "curtain": (0.019, 0.0125, 0.011, 0.0, 0.0, 0.0, 1, 0, 0),
    "black": (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0, 0, 0),
    "day": (0.62, 0.6, 0.52, 0.1, 0.26, 0.62, 0, 0, 0),
    "dusk": (0.6, 0.17, 0.045, 0.035, 0.02, 0.11, 0, 0, 0),
    "night": (0.016, 0.035, 0.1, 0.001, 0.002, 0.012, 0, 0, 0),
    "shadow": (1.0, 0.72, 0.36, 0.3, 0.09, 0.02, 0, 1, 0),
    "green": (0.0, 1.0, 0.0, 0.0, 1.0, 0.0, 0, 0, 1),
    "blue": (0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0, 0, 1),
}


class Look(NamedTuple):
    """The settings of the stage's lights and backdrop."""

    key: Vector = (1.0, 0.89, 0.74)
    direction: Vector = (-0.4428, -0.4871, 0.7528)  # towards the lamp
    fill: float = 1.0
    wash: float = 1.0  # on the backdrop
    pool: float = 3.0  # metres at which the floor's light has fallen to a third
    backdrop: Backdrop = BACKDROPS["curtain"]


def look_of(value: Callable[[parameters.Parameter], Any], backdrop: Backdrop) -> Look:
    around, height = (
        math.radians(value(parameters.LAMP_AROUND)),
        math.radians(value(parameters.LAMP_HEIGHT)),
    )
    flat = math.cos(height)
    return Look(
        colorsys.hsv_to_rgb(
            value(parameters.HUE) / 360 % 1, value(parameters.SATURATION), value(parameters.LEVEL)
        ),
        (flat * math.sin(around), -flat * math.cos(around), math.sin(height)),
        value(parameters.FILL),
        value(parameters.WASH),
        value(parameters.POOL),
        backdrop,
    )
