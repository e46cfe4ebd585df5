"""Where a seat sees the panels and the stage: round them in a headset, or in a desk's window."""

import functools
import math

from vrcanvas.controls.space import Placement
from vrcanvas.editor.arrangement import BOARD, PAGE, TIMELINE, PanelArrangement
from vrcanvas.editor.desk import Desk
from vrcanvas.editor.room import STAGE, Room
from vrcanvas.editor.seat import Seat
from vrcanvas.engine.frame import Frame
from vrcanvas.engine.panels import WINDOW, Panel, SheetPlace

LEASH = 0.5  # how far a followed performer gets from their mark, in metres
CATCH_UP = 0.6  # half-life of the rest of that distance, in seconds


@functools.lru_cache(maxsize=8)
def _scrolled(stage: Placement, x: float, y: float) -> Placement:
    return stage.carrying(Placement((-x, -y, 0.0)))


class Surroundings:
    """Places the panels and the stage in one person's room, and scrolls the floor for them."""

    def __init__(self, seat: Seat, room: Room, desk: Desk, arrangement: PanelArrangement) -> None:
        self._seat, self.room, self.desk, self.arrangement = seat, room, desk, arrangement
        self.scroll = (0.0, 0.0)  # the point of the floor that is at the stage's centre
        self.scroll_goal = self.scroll  # which that is catching up with
        self.panels: list[Panel] = []  # as they were last laid out
        self.sheet: SheetPlace | None = None  # while the canvas's shows

    @property
    def is_docked(self) -> bool:
        return not self._seat.in_vr and self.desk.is_docked

    @property
    def stage(self) -> Placement:
        return self.room.places[STAGE] if self._seat.in_vr else self.desk.stage

    @property
    def space(self) -> Placement:
        """From the coordinates of what hangs within reach, to the room."""
        return self.room.space if self._seat.in_vr else self.desk.space

    @property
    def floor(self) -> Placement:
        """From the stage's coordinates to the room."""
        return _scrolled(self.stage, *self.scroll)

    def panel_named(self, name: str) -> Panel | None:
        return next((panel for panel in self.panels if panel.name == name), None)

    @property
    def main_panel(self) -> Panel | None:
        """The one that is straight ahead."""
        return next(filter(None, map(self.panel_named, (WINDOW, PAGE, BOARD, TIMELINE))), None)

    def follow(self, frame: Frame, performer: int | None, is_animal: bool, seconds: float) -> None:
        """Scroll the floor so that a performer stays near their mark; with none, scroll it home."""
        target = (0.0, 0.0)
        if performer is not None and performer in frame.marks:
            (x, y, _), mark = frame.place_of(performer), frame.marks[performer]
            if is_animal:  # its hips are at one end of it
                x, y, _ = frame.joints_of(performer).mean(axis=0).tolist()
            target = (x - mark.x, y - mark.y)
        self.scroll_goal = target
        dx, dy = self.scroll[0] - target[0], self.scroll[1] - target[1]
        kept = min(0.5 ** (seconds / CATCH_UP), LEASH / max(math.hypot(dx, dy), 1e-9))
        self.scroll = (target[0] + kept * dx, target[1] + kept * dy)
