"""What a seat's devices have said, before a desk's camera makes a hand of the mouse."""

from typing import NamedTuple

from vrcanvas.controls.state import Controls
from vrcanvas.devices.headset import HeadsetFrame
from vrcanvas.devices.mouse import MouseState
from vrcanvas.editor.desk import Desk
from vrcanvas.editor.messages import Event

MouseSample = tuple[MouseState, list[Event]]  # and the events that came before it


class SeatReading(NamedTuple):
    """One look at a seat's devices."""

    frame: HeadsetFrame
    in_vr: bool
    samples: list[MouseSample]  # one, or several if the mouse's buttons changed

    def inputs(self, desk: Desk, time: float) -> list[tuple[Controls, list[Event]]]:
        """For as many steps of the studio."""
        frame = self.frame
        steps: list[tuple[Controls, list[Event]]] = []
        for mouse, events in self.samples:
            if self.in_vr:
                controls = Controls(time, frame.head, frame.left, frame.right, in_vr=True)
            else:
                controls = Controls(time, desk.camera, right=mouse.hand(desk))
            steps.append((controls, [*(() if steps else frame.signals), *events]))
        return steps


def thinned(samples: list[MouseSample], before: MouseState) -> list[MouseSample]:
    """Only the last, and each in which a button changed. No event is lost."""
    kept: list[MouseSample] = []
    events: list[Event] = []
    for index, (mouse, happened) in enumerate(samples, start=1):
        events = events + happened
        if index == len(samples) or (mouse.left, mouse.right) != (before.left, before.right):
            kept.append((mouse, events))
            events = []
        before = mouse
    return kept


class SeatNews(NamedTuple):
    """What a seat's process tells the engine in each of its frames."""

    pid: int
    read_at: float  # by `perf_counter`
    reading: SeatReading
    window_size: tuple[int, int] | None
    draws: bool
    lost_headset: bool
    draw_calls: int


class CountDrawCalls(NamedTuple):
    """Asks a seat for the count that the frame times show."""


class YieldForeground(NamedTuple):
    """Tells a seat that a file dialog is about to open, and belongs in front of its window."""
