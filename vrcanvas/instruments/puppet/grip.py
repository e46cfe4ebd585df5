"""The clutch between a hand and a puppet: what it has done adds up only while it holds."""

from collections.abc import Mapping
from typing import NamedTuple

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Turn, Vector

EASE = 0.4  # seconds in which a difference is made up, after a loss or a reset
STILL = Placement()
_OVERWOUND = -0.5  # a quaternion's last part at 240°, beyond which the short way round is meant


class Held(NamedTuple):
    """In the frame of the user as they took hold: X to their right, Y ahead."""

    turn: Turn = STILL.rotation
    shift: Vector = STILL.position
    values: Mapping[str, float] = {}  # its trigger and its fingers
    holding: bool = False
    lost: bool = False


class Clutch:
    """Adds up a hand's movement while it grips, so that it can let go and grip again."""

    def __init__(self) -> None:
        self.held = Held()
        self._base = STILL  # what had been done when it took hold
        self._taken: tuple[Placement, Turn] | None = None  # the hand then, and the user's frame
        self._gap, self._age = Held(), EASE  # what is shown less what is true, and since how long

    def let_go(self) -> None:
        self._taken, self.held = None, self.held._replace(holding=False, lost=False)

    def rest(self) -> None:
        """Ease back to where nothing has been done."""
        self.let_go()
        self._base, self._gap, self._age = STILL, self.held, 0.0

    def update(
        self,
        place: Placement | None,
        values: Mapping[str, float],
        gripping: bool,
        heading: float,
        seconds: float,
    ) -> Held:
        """`place` is None while the hand is not tracked. `heading` is the way the user faces."""
        was = self.held
        if place is None and self._taken:
            self.held = was._replace(lost=True)
            return self.held
        resting = self._base is STILL and not self._taken and self._age < EASE
        if place is None or not gripping:
            self._taken = None
            self.held = self._eased(Held(), seconds) if resting else Held(*was[:3])
            return self.held
        fresh = self._taken is None
        if self._taken is None:
            self._base = STILL if resting else Placement(was.shift, was.turn)
            self._taken = (place, space.about(space.UP, heading))
        began, frame = self._taken
        back = space.inverse(frame)
        turned = space.multiply(place.rotation, space.inverse(began.rotation))
        true = Held(
            space.multiply(
                space.multiply(back, space.multiply(turned, frame)), self._base.rotation
            ),
            space.add(
                self._base.position,
                space.rotate(back, space.subtract(place.position, began.position)),
            ),
            values,
            True,
        )
        if fresh or was.lost:
            gaps = {name: was.values.get(name, 0.0) - value for name, value in values.items()}
            turn = space.multiply(was.turn, space.inverse(true.turn))
            self._gap, self._age = Held(turn, space.subtract(was.shift, true.shift), gaps), 0.0
        self.held = self._eased(true, seconds)
        return self.held

    def _eased(self, true: Held, seconds: float) -> Held:
        self._age += seconds
        gap, turn = self._gap, true.turn
        if left := 1 - space.eased(self._age / EASE):
            part = space.towards(STILL, Placement(gap.shift, gap.turn), left, left)
            names = (*gap.values, *true.values)
            values = {
                name: true.values.get(name, 0.0) + left * gap.values.get(name, 0.0)
                for name in names
            }
            turn = space.multiply(part.rotation, turn)
            true = true._replace(shift=space.add(true.shift, part.position), values=values)
        # Devices give either of a turn's two quaternions; keep to one, so an arm can pass 180°.
        sign = 1 if sum(a * b for a, b in zip(turn, self.held.turn, strict=True)) >= 0 else -1
        sign = -sign if sign * turn[3] < _OVERWOUND else sign
        return true._replace(turn=space.normalised(*(sign * part for part in turn)))
