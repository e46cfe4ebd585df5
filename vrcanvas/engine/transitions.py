"""A performer who changes what they play is blended from the pose that they were in."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from vrcanvas.controls.space import eased
from vrcanvas.engine.act import Act
from vrcanvas.engine.figure import still
from vrcanvas.engine.layers import ClipLayer
from vrcanvas.engine.source import Beneath
from vrcanvas.engine.stage import Stage


class _Leaving(NamedTuple):
    act: Act  # one pose, as seen from the mark
    rise: float  # of the ground under it
    began: float
    seconds: float


class Transitions:
    """Gives each such performer their last pose as a layer, whose weight dies away."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._leaving: dict[int, _Leaving] = {}

    def begin(self, performer: int, time: float, seconds: float) -> None:
        if layer := self._stage.stacked.get(performer):
            act, rise = still(layer.pose(), layer.act.body), self._stage.shown[performer].rise
            self._leaving[performer] = _Leaving(act, rise, time, seconds)

    def cut(self, performer: int) -> None:
        self._leaving.pop(performer, None)

    def layers(self, beneath: Beneath, time: float) -> Iterator[tuple[int, ClipLayer]]:
        for key, (act, rise, began, seconds) in list(self._leaving.items()):
            is_over = key not in self._stage.performers or time >= began + seconds
            if is_over or (arriving := beneath(key).act).body is not act.body:
                del self._leaving[key]
                continue
            if arriving.grounded and rise:  # the stage no longer raises them
                act = replace(act, centre=(0.0, 0.0, -rise))
            yield key, ClipLayer(act, weight=1 - eased((time - began) / seconds))
