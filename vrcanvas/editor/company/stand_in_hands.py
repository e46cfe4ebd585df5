"""A mouse, keys and a gamepad as two hands that are in the air, and always hold their role."""

import math
from collections.abc import Mapping

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.controls.state import SIDES, Hand
from vrcanvas.editor.desk_hands import DeskHands
from vrcanvas.engine.player_card import MouseStyle

AT_EASE = {"left": (-0.2, 0.3, 1.1), "right": (0.2, 0.3, 1.1)}  # metres
ROCK, ROCKING = 0.7, 0.8  # radians that a key rolls the left hand, and for how many seconds
NUDGE = 0.16  # seconds for which a key steers


class StandInHands:
    """Makes the hands of a player who has no controllers."""

    def __init__(self) -> None:
        self.desk = DeskHands()
        self._rocked = dict.fromkeys(SIDES, -math.inf)  # when each way was last asked for
        self._steering, self._steered = 0.0, -math.inf

    def rock(self, side: str, time: float) -> None:
        self._rocked[side] = time

    def steer(self, way: float, time: float) -> None:
        """1 is to the left."""
        self._steering, self._steered = way, time

    def hands(self, style: MouseStyle, pad: Mapping[str, float], time: float) -> tuple[Hand, Hand]:
        steer = self._steering if time - self._steered < NUDGE else 0.0
        steer += pad.get("gamepad/left", 0.0) - pad.get("gamepad/right", 0.0)
        left, right = (self._hand(side, style, pad, time) for side in SIDES)
        return left, right._replace(stick=(space.clamp(-steer, -1, 1), 0.0))

    def _hand(self, side: str, style: MouseStyle, pad: Mapping[str, float], time: float) -> Hand:
        is_rocker = style.rocks and side == "left"
        (shift, turn, _), pull = self.desk.hand(side, pad, style.carries and not is_rocker)
        for way, since in zip((-1, 1), self._rocked.values(), strict=True) if is_rocker else ():
            if (age := (time - since) / ROCKING) < 1:
                roll = space.about(space.FORWARD, way * ROCK * math.sin(math.pi * age))
                turn = space.multiply(roll, turn)
        place = Placement(space.add(AT_EASE[side], shift), turn)
        return Hand(True, place, place, pull, 1.0, in_air=True)
