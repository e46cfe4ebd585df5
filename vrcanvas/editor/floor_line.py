"""A line that a hand draws on the floor, in the stage's coordinates."""

import math

import numpy as np

from vrcanvas.editor.reaching import arrow, floor_spot
from vrcanvas.editor.surroundings import Surroundings
from vrcanvas.editor.tools import ToolInput
from vrcanvas.engine import RADIUS
from vrcanvas.engine.wires import Wire

SPACING = 0.05  # metres


class FloorLine:
    """Collects and shows the points of a line that a hand draws on the floor."""

    def __init__(self, surroundings: Surroundings) -> None:
        self._surroundings = surroundings
        self._cursor: Wire | None = None  # where the hand points, in this frame
        self.drawing = False
        self.points: list[tuple[float, float]] = []

    def cancel(self) -> None:
        if self.drawing:
            self.drawing, self.points = False, []

    def handle_input(self, given: ToolInput) -> bool:
        """Returns whether it has just been finished."""
        pointer, aim = given.pointer, given.floor.relative(given.pointer.hand.aim)
        spot = floor_spot(aim.position, aim.forward) if pointer.hand.tracked else None
        near = spot and math.dist(spot, self._surroundings.scroll) < 1.5 * RADIUS
        if spot and near and (self.drawing or (given.free and not pointer.on_panel)):
            pointer.reach = math.dist((*spot, 0), aim.position) * given.floor.scale
            self._cursor = Wire(given.floor, np.array([(*spot, 0)]), 0.04, "handle")
            if pointer.pressed:
                self.drawing, self.points = True, [spot]
            elif self.drawing and pointer.down and math.dist(spot, self.points[-1]) > SPACING:
                self.points.append(spot)
        was, self.drawing = self.drawing, self.drawing and pointer.down
        return was and not self.drawing

    def wires(self, given: ToolInput) -> list[Wire]:
        """The line, and the spot that `handle_input` has just found."""
        wires, self._cursor = [self._cursor] if self._cursor else [], None
        if len(self.points) > 1:
            line = np.pad(self.points, ((0, 0), (0, 1)))
            wires += arrow(given.floor, line, 0.018, "guide", given.head.position)
        return wires
