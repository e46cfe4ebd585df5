"""A tie from a control to a parameter."""

from typing import NamedTuple

from vrcanvas.controls.space import clamp


class Mapping(NamedTuple):
    """Ties one control to one parameter, with the ranges, curve and smoothing between them."""

    control: str
    target: str = ""  # an address
    low: float = 0.0  # the control's range
    high: float = 1.0
    start: float = 0.0  # the shares of the target's range that those two give
    end: float = 1.0
    curve: float = 1.0  # a power: above 1 is finer near `low`
    smoothing: float = 0.0  # a half-life, in seconds

    def share(self, value: float) -> float:
        along = clamp((value - self.low) / ((self.high - self.low) or 1e-9), 0.0, 1.0)
        return self.start + along**self.curve * (self.end - self.start)
