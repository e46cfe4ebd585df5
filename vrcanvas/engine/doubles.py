"""Poses the characters of an overlay."""

from collections.abc import Sequence

from vrcanvas.controls.space import Placement
from vrcanvas.engine.cast import Cast
from vrcanvas.engine.overlay import Double, PosedDoubles

GHOST_OPACITY = 0.75
NEAREST_SKIN, SKIN_FADE = 0.62, 0.14  # the opacity at the present, and its loss with each step


def _posed(
    cast: Cast, frames: Sequence[Placement], tints: Sequence[tuple[str, float]]
) -> PosedDoubles:
    return PosedDoubles(cast.snapshot(), {body.key: body for body in cast.bodies}, frames, tints)


class DoublePoser:
    """Poses one group of doubles in each frame, and keeps its arrays while they are the same."""

    def __init__(self) -> None:
        self._cast = Cast()

    def pose(self, doubles: Sequence[Double]) -> PosedDoubles | None:
        if not (doubles or self._cast.acts):
            return None
        self._cast.pose([double.showing for double in doubles])
        tints = [(double.tint, GHOST_OPACITY) for double in doubles if double.tint]
        return _posed(self._cast, [double.frame for double in doubles], tints) if doubles else None


def onion_skins(ghosts: Cast, ages: Sequence[int], floor: Placement) -> PosedDoubles | None:
    """`ages` are steps after the present, and negative before it."""
    if not ages:
        return None
    tints = [("past" if age < 0 else "future", NEAREST_SKIN - SKIN_FADE * abs(age)) for age in ages]
    return _posed(ghosts, [floor] * len(ages), tints)
