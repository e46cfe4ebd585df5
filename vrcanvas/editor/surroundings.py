"""Where a seat sees the board and the stage: round them in a headset, or in a desk's window."""

import functools
import math

from vrcanvas.controls.space import Placement
from vrcanvas.editor import desk, dialog
from vrcanvas.editor.desk import Desk
from vrcanvas.editor.dialog import STRIP_HEIGHT
from vrcanvas.editor.room import Room
from vrcanvas.editor.seat import Seat
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.panels import Panel

LEASH = 0.5  # how far a followed performer gets from their mark, in metres
CATCH_UP = 0.6  # half-life of the rest of that distance, in seconds


@functools.lru_cache(maxsize=8)
def _scrolled(stage: Placement, x: float, y: float) -> Placement:
    return stage.carrying(Placement((-x, -y, 0.0)))


class Surroundings:
    """Places the board and the stage in one person's room, and scrolls the floor for them."""

    def __init__(self, seat: Seat, room: Room, seat_desk: Desk) -> None:
        self._seat, self.room, self.desk = seat, room, seat_desk
        self.scroll = (0.0, 0.0)  # the point of the floor that is at the stage's centre
        self.panel = self.blank_panel()  # the board, as it was last laid out

    @property
    def stage(self) -> Placement:
        return self.room.places["stage"] if self._seat.in_vr else self.desk.stage

    @property
    def space(self) -> Placement:
        """From the coordinates of what hangs within reach, to the room."""
        return self.room.space if self._seat.in_vr else self.desk.space

    @property
    def floor(self) -> Placement:
        """From the stage's coordinates to the room."""
        return _scrolled(self.stage, *self.scroll)

    def blank_panel(self) -> Panel:
        if self._seat.in_vr:
            return Panel(self.room.places["board"], dialog.WIDTH, dialog.HEIGHT)
        if self.desk.view == "stage":
            return Panel(self.desk.strip(), dialog.WIDTH, STRIP_HEIGHT)
        return Panel(desk.BOARD, dialog.WIDTH, dialog.HEIGHT)

    def follow(self, frame: Frame, performer: int | None, seconds: float) -> None:
        """Scroll the floor so that a performer stays near their mark; with none, scroll it home."""
        target = (0.0, 0.0)
        if performer is not None and performer in frame.marks:
            (x, y, _), mark = frame.place_of(performer), frame.marks[performer]
            target = (x - mark.x, y - mark.y)
        dx, dy = self.scroll[0] - target[0], self.scroll[1] - target[1]
        kept = min(0.5 ** (seconds / CATCH_UP), LEASH / max(math.hypot(dx, dy), 1e-9))
        self.scroll = (target[0] + kept * dx, target[1] + kept * dy)
