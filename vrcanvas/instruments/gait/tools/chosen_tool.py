"""Which of the gait's tools a seat has in hand."""

from collections.abc import Callable


class ChosenTool:
    """The name of that tool: "reins", "path", "shape", or "" for none."""

    def __init__(self, cancel_gesture: Callable[[], None]) -> None:
        self._cancel_gesture = cancel_gesture
        self.name = ""

    def choose(self, name: str) -> None:
        self._cancel_gesture()
        self.name = name

    def toggle(self, name: str) -> None:
        self.choose("" if name == self.name else name)
