"""Every glove that has been heard, and which have fallen silent."""

from collections.abc import Iterator

from vrcanvas.controls import fingers
from vrcanvas.controls.signals import Fingers
from vrcanvas.controls.space import clamp
from vrcanvas.engine.live_bodies import TIMEOUT
from vrcanvas.engine.workspace import Workspace

MOST = 64


class Gloves(dict[str, Fingers]):
    """The latest finger positions from each glove, by the glove's name."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._heard: dict[str, float] = {}
        self._lost: set[str] = set()  # of which the user has been told

    def hear(self, glove: Fingers) -> None:
        if glove.name in self or len(self) < MOST:
            self[glove.name], self._heard[glove.name] = glove, self._workspace.time

    def lost_for(self, name: str) -> float:
        """Seconds; below zero while it is live."""
        return self._workspace.time - self._heard[name] - TIMEOUT

    def report(self, name: str) -> None:
        """Tell the user when one that they wear is lost, or is back."""
        if (lost := self.lost_for(name) >= 0) != (name in self._lost):
            self._lost ^= {name}
            self._workspace.retract(f"{name} is lost")
            news = "is lost, and holds its fingers." if lost else "is back."
            self._workspace.tell(f"{name} {news}", lost)

    def curls(self, name: str) -> Iterator[tuple[str, float]]:
        values = (clamp(curl, 0.0, 1.0) for curl in fingers.curls(self[name].points))
        return zip(fingers.NAMES, values, strict=True)
