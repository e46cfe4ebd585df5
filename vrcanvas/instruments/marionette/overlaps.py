"""Shapes that begin inside each other, as a prop does that is put down on a puppet's foot."""

import math
from typing import Any

from vrcanvas.instruments.marionette.model import CONTACT_TIME

DEEP = 0.005  # metres of overlap, beyond which a usual contact would fling shapes apart
EASING_TIME = 0.2  # seconds: the time constant of their contacts at first
FIRMING = 0.4  # seconds in which that halves, or a prop that is wedged would stay inside
CREEP = 0.6  # metres a second at which a prop may leave
FLOOR = 0  # its geom


def ease(model: Any, data: Any, age: float) -> bool:
    """Soften the shapes that `data`'s contacts show deep in others, and harden the rest.

    `age` is the seconds for which this has gone on.

    Returns whether any is soft. The floor stays hard for all, since its settings have priority.
    """
    pairs = data.contact.geom
    deep = pairs[(data.contact.dist < -DEEP) & (pairs != FLOOR).all(axis=1)]
    time_constants = model.geom_solref[:, 0]
    time_constants[FLOOR + 1 :] = CONTACT_TIME
    time_constants[deep] = max(EASING_TIME * 0.5 ** (age / FIRMING), CONTACT_TIME)
    for body in set(model.geom_bodyid[deep].ravel().tolist()):
        if model.body(body).name.startswith("prop"):
            sideways = data.qvel[model.body_dofadr[body] :][:2]
            sideways *= CREEP / max(math.hypot(*sideways), CREEP)
    return len(deep) > 0
