"""Where panels lie in a headset's view, and where there is room for one more."""

import itertools
import math
from typing import NamedTuple

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.editor import floating_places
from vrcanvas.editor.floating_places import PanelSize

AHEAD = math.cos(math.radians(50))  # from where the user looks
DISTANCE, NEAREST = 0.62, 0.4  # metres from the eyes to a panel that is called
IN_FRONT = 0.05  # metres by which it is nearer than one that it has to overlap
DROP = math.radians(12)  # below the horizon, when nothing is in its way
# Where else it may go: radians to the left of the user's gaze, and below its usual drop.
_ASIDE = [math.radians(degrees) for degrees in range(-48, 49, 4)]
_LOWER = [math.radians(degrees) for degrees in range(-16, 37, 4)]


class PanelSight(NamedTuple):
    """The part of the view that a panel takes. Angles are in radians."""

    yaw: float
    drop: float
    half_width: float
    half_height: float
    distance: float  # metres

    def _gaps(self, other: "PanelSight") -> tuple[float, float]:
        across = abs(math.remainder(self.yaw - other.yaw, math.tau))
        return across * math.cos((self.drop + other.drop) / 2), abs(self.drop - other.drop)

    def overlap(self, other: "PanelSight") -> float:
        """In square radians."""
        across, down = self._gaps(other)
        width = self.half_width + other.half_width - across
        height = self.half_height + other.half_height - down
        return max(width, 0.0) * max(height, 0.0)

    def covers(self, other: "PanelSight") -> bool:
        """Whether it is in front of the other's middle."""
        across, down = self._gaps(other)
        is_over = across < self.half_width and down < self.half_height
        return is_over and self.distance <= other.distance

    def is_ahead_of(self, head: Placement) -> bool:
        way = floating_places.around(self.yaw, math.cos(self.drop), -math.sin(self.drop))
        return space.dot(way, head.forward) > AHEAD


def _halves(size: PanelSize, distance: float) -> tuple[float, float]:
    return math.atan2(size[0] / 2000, distance), math.atan2(size[1] / 2000, distance)


def of(eyes: Vector, place: Placement, size: PanelSize) -> PanelSight:
    way = space.subtract(place.position, eyes)
    drop, distance = math.atan2(-way[2], math.hypot(*way[:2])), math.hypot(*way)
    return PanelSight(space.yaw_of(way), drop, *_halves(size, distance / place.scale), distance)


def clear_place(head: Placement, size: PanelSize, others: list[PanelSight]) -> Placement:
    """The nearest to the user's gaze that overlaps least. It is in front of what it overlaps."""
    gaze, halves = space.yaw_of(head.forward), _halves(size, DISTANCE)
    near = [other for other in others if other.distance < 2 * DISTANCE]
    nearest_first = sorted(itertools.product(_ASIDE, _LOWER), key=lambda turn: math.hypot(*turn))
    choices = [
        PanelSight(gaze + aside, DROP + lower, *halves, DISTANCE) for aside, lower in nearest_first
    ]
    best = min(
        [choice for choice in choices if choice.is_ahead_of(head)] or choices[:1],
        key=lambda choice: sum(map(choice.overlap, near)),
    )
    behind = [other.distance - IN_FRONT for other in near if best.overlap(other)]
    distance = max(min([DISTANCE, *behind]), NEAREST)
    place = floating_places.facing(head.position, best.yaw, best.drop, distance)
    return place._replace(scale=distance / DISTANCE)
