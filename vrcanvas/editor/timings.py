"""The frame's figures, over the board."""

from vrcanvas.engine.panels import Rect, Widget
from vrcanvas.engine.stopwatch import STAGES, Stopwatch

EVERY, LINE, WIDTH = 1.0, 25.0, 340.0  # seconds; millimetres


class Timings:
    """Makes the table that shows how long each part of a frame takes."""

    def __init__(self) -> None:
        self._text, self._due = "", 0.0

    def widget(self, stopwatch: Stopwatch, time: float, right: float, bottom: float) -> Widget:
        if time >= self._due:
            rows = [f"{name}\t{a:.2f}\t{b:.2f}" for name, (a, b) in stopwatch.table().items()]
            rows = ["Work, ms\tmedian\t99%", *rows, f"draw calls\t\t{stopwatch.draw_calls}"]
            self._text, self._due = "\n".join(rows), time + EVERY
        height = LINE * (len(STAGES) + 3) + 16
        return Widget("table", Rect(right - WIDTH, bottom - height, WIDTH, height), self._text)
