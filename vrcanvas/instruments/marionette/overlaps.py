"""Shapes that begin inside each other, as a prop does that is put down on a puppet's foot."""

from typing import Any

from vrcanvas.instruments.marionette.model import CONTACT_TIME

DEEP = 0.005  # metres of overlap, beyond which a usual contact would fling shapes apart
EASING_TIME = 0.2  # seconds: the time constant of their contacts until they are clear
FLOOR = 0  # its geom


def ease(model: Any, data: Any) -> bool:
    """Soften the shapes that `data`'s contacts show deep in others, and harden the rest.

    Returns whether any is soft. The floor stays hard for all, since its settings have priority.
    """
    pairs = data.contact.geom
    deep = pairs[(data.contact.dist < -DEEP) & (pairs != FLOOR).all(axis=1)]
    time_constants = model.geom_solref[:, 0]
    time_constants[FLOOR + 1 :] = CONTACT_TIME
    time_constants[deep] = EASING_TIME
    return len(deep) > 0
