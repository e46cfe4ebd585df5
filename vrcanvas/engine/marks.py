"""Where a new performer stands."""

import itertools
import math
from collections.abc import Sequence

from vrcanvas.engine import RADIUS, bounds
from vrcanvas.engine.act import Act
from vrcanvas.motion.stance import Stance

FIRST_MARK = Stance(0.0, 0.0, 0.7)  # turned a little, so that a walk shows its stride
APART = 0.9  # metres between marks that are handed out, for bodies no wider than a person's
ARMS_DOWN = 0.6  # of an upright body's reach at rest, which has its arms out
SLIM = 0.55  # metres of radius, up to which a body counts as a person's
TIGHTER = 0.8  # of the spacing, each time that the stage has no room


def footing(act: Act, scale: float = 1.0) -> float:
    """The radius of the floor that a body needs to itself, in metres."""
    anatomy, radius = act.clip.skeleton.anatomy, scale * bounds.extent_of(act).radius
    radius *= ARMS_DOWN if anatomy and not anatomy.on_all_fours else 1.0
    return radius if radius > SLIM else APART / 2


def free_mark(own: float, others: Sequence[tuple[Stance, float]]) -> Stance:
    """As near the middle as leaves each their `footing`. On a full stage they stand closer."""
    taken = [(mark[:2], radius) for mark, radius in others]
    widest = max((radius for _, radius in taken), default=own)
    share = 1.0
    while True:
        pitch = max(math.ceil(10 * share * (own + widest)) / 10, APART)
        spots = _spots(pitch)
        gaps = [(at, max(share * (own + radius), APART)) for at, radius in taken]
        # People may stand a little closer than they are put, and wider bodies may not.
        least = [(at, 0.7 * gap if gap == APART else 0.99 * gap) for at, gap in gaps]
        free = (spot for spot in spots if all(math.dist(spot, at) > gap for at, gap in least))
        if (spot := next(free, None)) or pitch == APART:
            x, y = spot or spots[0]
            return FIRST_MARK._replace(x=x, y=y)
        share *= TIGHTER


def _spots(pitch: float) -> list[tuple[float, float]]:
    """Side by side before one behind another, and first on the side that a desk shows more of."""
    spots = [
        ((column + (0.5 if row % 2 else 0.0)) * pitch, row * pitch)  # odd rows stand in the gaps
        for column, row in itertools.product(range(-6, 7), range(-1, 7))
    ]
    on_stage = (spot for spot in spots if math.hypot(*spot) < RADIUS)
    return sorted(on_stage, key=lambda spot: math.hypot(spot[0] + 0.2, 1.6 * (spot[1] - 0.2)))
