"""Ways of playing a drill, well and badly, and what its page then says."""

import numpy as np

from tests.support import puppets
from tools import drilling


def said(hands, kind):
    (widget,) = hands.shown(kind)
    return widget.text


def verdict(hands):
    return int(said(hands, "score")), said(hands, "advice")


def human(gesture, seed=1):
    return puppets.unsteady(gesture, seed)


def flailing(gesture, seed=1):
    """About as far and as fast as any drill goes, but at random."""
    rates = np.random.default_rng(seed).uniform(1.0, 7.0, (2, 6))

    def played(time, side):
        waves = np.sin(rates[int(side == "right")] * time)
        return tuple((25 * waves[:3]).tolist()), tuple((0.12 * waves[3:]).tolist())

    return played


def play(hands, way=human):
    """Start the chosen drill, and play it with controllers, a human's reaction behind the ghost."""
    hands.click("drill-start")
    drilling.by_controllers(hands, way(drilling.ideal(hands)))
    return verdict(hands)
