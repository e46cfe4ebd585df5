"""How floating panels get out of the way: of a performer's hands, and of the view of the stage."""

from collections.abc import Collection, Sequence

from vrcanvas.controls import space
from vrcanvas.controls.space import Vector
from vrcanvas.editor.arrangement import CONTROLS, HAND_MENU, KEYBOARD, MONITOR, PAGE
from vrcanvas.engine.panels import Panel

FADE = 0.15  # seconds
SEE_THROUGH = 0.25  # the opacity of one that the chosen performer is behind
_STAY = (CONTROLS, MONITOR, HAND_MENU)  # while the user performs
_SOLID = (*_STAY, PAGE, KEYBOARD)  # whatever is behind them


def hides(panel: Panel, eyes: Vector, points: Sequence[Vector]) -> bool:
    """Whether it stands between the eyes and any of some points."""
    near = panel.from_room(eyes)
    for far in map(panel.from_room, points):
        if far[2] < 0 < near[2]:
            share = near[2] / (near[2] - far[2])
            if panel.rect.holds(space.add(near, space.subtract(far, near), share)[:2]):
                return True
    return False


class Fading:
    """Eases each panel's opacity to what it should be."""

    def __init__(self) -> None:
        self._presence = 1.0  # of all that leave while the user performs
        self._solidity: dict[str, float] = {}  # by panel

    def is_present(self, name: str) -> bool:
        return name in _STAY or self._presence > 0

    def takes_presses(self, name: str) -> bool:
        return name in _STAY or self._presence == 1

    def opacity_of(self, name: str) -> float:
        return self._solidity.get(name, 1.0) * (1.0 if name in _STAY else self._presence)

    def make_way(self, is_performing: bool, seconds: float) -> None:
        change = -seconds if is_performing else seconds
        self._presence = space.clamp(self._presence + change / FADE, 0.0, 1.0)

    def clear_the_view(
        self,
        panels: Sequence[Panel],
        in_use: Collection[str],
        eyes: Vector,
        performer: Sequence[Vector],
        seconds: float,
    ) -> None:
        """A panel that is not `in_use` lets some points of the `performer` show through it."""
        for panel in panels:
            name = panel.name
            is_solid = name in _SOLID or name in in_use or not hides(panel, eyes, performer)
            solidity = self._solidity.get(name, 1.0) + (seconds if is_solid else -seconds) / FADE
            self._solidity[name] = space.clamp(solidity, SEE_THROUGH, 1.0)
