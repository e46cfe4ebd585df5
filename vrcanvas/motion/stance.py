"""A place and a direction on the ground."""

from __future__ import annotations

import math
from typing import NamedTuple


class Stance(NamedTuple):
    """Metres, and radians to the left from facing −Y. It is also the move from the origin to it."""

    x: float = 0.0
    y: float = 0.0
    heading: float = 0.0

    def then(self, inner: Stance) -> Stance:
        """Where something is that stands at `inner` as seen from here."""
        sin, cos = math.sin(self.heading), math.cos(self.heading)
        x, y = self.x + cos * inner.x - sin * inner.y, self.y + sin * inner.x + cos * inner.y
        return Stance(x, y, self.heading + inner.heading)

    def inverse(self) -> Stance:
        return Stance(heading=-self.heading).then(Stance(-self.x, -self.y))
