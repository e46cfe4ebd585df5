"""How much of the tracks' time one seat sees."""

import math

from vrcanvas.controls.space import clamp
from vrcanvas.engine.tracks.mixer import Mixer
from vrcanvas.engine.transport import Transport

LEAST_SHOWN, GROWTH = 8.0, 1.5  # seconds; and the steps by which that grows
MOST_ZOOM = 256.0


def clock(seconds: float, places: int = 0) -> str:
    """Minutes and seconds, with so many decimal places."""
    minutes, rest = divmod(round(seconds, places), 60)
    width = len("00.") + places if places else len("00")
    return f"{minutes:.0f}:{rest:0{width}.{places}f}"


class Ruler:
    """The stretch of time that the lanes show, and its zoom."""

    def __init__(self, transport: Transport, mixer: Mixer) -> None:
        self._transport, self._mixer = transport, mixer
        self._zoom = 1.0

    def magnify(self, factor: float) -> None:
        self._zoom = clamp(self._zoom * factor, 1.0, MOST_ZOOM)

    def window(self) -> tuple[float, float]:
        """The start and the length of what is showing. It turns like a page."""
        time, span = self._transport.time, self._transport.span
        needed = max(self._mixer.seconds, span[1] if span else 0.0, time, LEAST_SHOWN)
        whole = LEAST_SHOWN * GROWTH ** math.ceil(math.log(needed / LEAST_SHOWN, GROWTH))
        length = whole / self._zoom
        return max(math.ceil(time / length) - 1, 0) * length, length
