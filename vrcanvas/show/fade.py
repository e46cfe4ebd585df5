"""A number on its way to another."""

from typing import NamedTuple

from vrcanvas.controls.space import eased


class Fade(NamedTuple):
    """A number that moves from one value to another over a set time."""

    start: float
    end: float
    began: float = 0.0
    seconds: float = 0.0

    def over(self, time: float) -> bool:
        return time >= self.began + self.seconds

    def at(self, time: float) -> float:
        if self.over(time):
            return self.end
        return self.start + (self.end - self.start) * eased((time - self.began) / self.seconds)

    def stopped(self, time: float) -> "Fade":
        return Fade(self.at(time), self.at(time))

    def towards(self, end: float, time: float, seconds: float) -> "Fade":
        return Fade(self.at(time), end, time, seconds)
