"""Pinches and a fist, as a controller's buttons. Each is harder to begin than to keep up."""

import math
from typing import NamedTuple

from vrcanvas.controls import fingers
from vrcanvas.controls.space import clamp
from vrcanvas.kernels import Array

PINCH, RELEASE = 0.18, 0.4  # shares of the way from a closed pinch to an open hand
FIST, UNCLENCHED = 0.72, 0.5  # curl of the least curled finger
BUTTONS = {1: "trigger", 3: "primary", 4: "secondary"}  # by the finger that meets the thumb


class CurlRange(NamedTuple):
    """How far one person's hand opens and closes, as one glove sees it."""

    closed: float = 0.015  # metres between the tips of the thumb and the index finger
    open: float = 0.085
    straight: tuple[float, ...] = (0.0,) * 5  # each finger's curl
    curled: tuple[float, ...] = (1.0,) * 5


def gaps(points: Array) -> list[float]:
    """From the tip of the thumb to that of each finger, itself first."""
    tips = points[list(fingers.TIPS)].tolist()
    return [math.dist(tips[0], tip) for tip in tips]


class Gestures:
    """Turns one tracked hand's pinches and fist into button presses."""

    def __init__(self) -> None:
        self.button: str | None = None  # the one that is held
        self.curls: tuple[float, ...] = (0.0,) * 5
        self._finger = 1

    def update(self, points: Array, span: CurlRange) -> None:
        ranges = zip(fingers.curls(points), span.straight, span.curled, strict=True)
        self.curls = tuple(clamp((curl - a) / (b - a), 0.0, 1.0) for curl, a, b in ranges)
        apart = [(gap - span.closed) / (span.open - span.closed) for gap in gaps(points)]
        if min(self.curls[1:]) > (UNCLENCHED if self.button == "squeeze" else FIST):
            self.button = "squeeze"
        elif self.button in (None, "squeeze") or apart[self._finger] > RELEASE:
            self._finger = min(BUTTONS, key=lambda finger: apart[finger])
            # The thumb passes the last two fingers on its way into a fist, which must not undo.
            meant = self._finger == 1 or self.curls[1] < UNCLENCHED
            self.button = BUTTONS[self._finger] if meant and apart[self._finger] < PINCH else None
