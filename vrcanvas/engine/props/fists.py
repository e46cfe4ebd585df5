"""Where a prop sits in a fist, whether a Hold strip or a live hand has taken it."""

import functools
from typing import NamedTuple

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.engine import sockets
from vrcanvas.engine.act import Act
from vrcanvas.engine.outfits import Fixing
from vrcanvas.engine.props import physics
from vrcanvas.engine.sockets import Socket

SHAFT = 0.5  # metres; what is longer, and thin, is turned to run through a live fist
OFF_PALM = 0.4  # of a prop's width: from the fist to its middle


class Fist(NamedTuple):
    """A hand's socket on the stage, as it takes a prop."""

    place: Placement
    part: str  # of `sockets.PARTS`

    def around(self, prop: Act, lying: Placement) -> Placement:
        """Where a prop's base goes from where it is. A mug is not tipped, so it can be put down."""
        size, place = physics.solid_of(prop).size, self.place._replace(scale=lying.scale)
        _, breadth, length = sorted(size.tolist())
        if length > max(SHAFT, sockets.LONG * breadth):
            return place.carrying(base_in_socket(prop, self.part))
        palm_side = 1.0 if self.part == sockets.RIGHT_HAND else -1.0
        goal = place.outward((palm_side * OFF_PALM * float(size[:2].min()), 0.0, 0.0))
        way = space.subtract(goal, lying.carrying(physics.middle_of(prop)).position)
        return lying._replace(position=space.add(lying.position, way))


@functools.lru_cache(maxsize=64)
def socket_of(act: Act, part: str, joint: str = "") -> Socket:
    """On one of `sockets.PARTS`, or else on the joint of that name."""
    return sockets.socket_for(act, act.body, Fixing(0, part, joint))


@functools.lru_cache(maxsize=64)
def base_in_socket(prop: Act, part: str) -> Placement:
    """The middle of a prop's base, in the frame of the socket that grips it."""
    base = Placement(prop.centre, space.about(space.UP, prop.heading))
    return sockets.handle_of(prop, part).relative(base)
