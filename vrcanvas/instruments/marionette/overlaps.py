"""Shapes that begin inside each other, as two puppets do whose marks are close."""

from typing import Any

from vrcanvas.instruments.marionette.model import CONTACT_TIME

DEEP = 0.005  # metres of overlap, beyond which a usual contact would fling shapes apart
EASING_TIME = 0.2  # seconds: the time constant of their contacts at first
FIRMING = 0.4  # seconds in which that halves, or a limb that is wedged would stay inside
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
    return len(deep) > 0
