"""Other people's heads and hands, as a seat is shown them."""

from collections.abc import Sequence

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine.overlay import Caption
from vrcanvas.engine.player_card import Colleague
from vrcanvas.engine.wires import Wire

HEAD, HAND, OVERHEAD = 0.1, 0.04, 0.22  # metres: two radii, and the height of a name


def wires(colleagues: Sequence[Colleague], floor: Placement) -> list[Wire]:
    if not colleagues:
        return []
    heads = np.array([each.head for each in colleagues])
    hands = np.array([hand for each in colleagues for hand in each.hands]).reshape(-1, 3)
    return [Wire(floor, heads, HEAD, "ghost hand"), Wire(floor, hands, HAND, "ghost hand")]


def captions(colleagues: Sequence[Colleague], floor: Placement) -> list[Caption]:
    return [
        Caption(each.name, floor.outward(space.add(each.head, space.UP, OVERHEAD)))
        for each in colleagues
    ]
