"""A line that a hand draws on the floor, in the performers' coordinates."""

import math

import numpy as np

from vrcanvas.editor.instrument import Instrument, ToolInput
from vrcanvas.editor.reaching import arrow, floor_spot
from vrcanvas.engine import RADIUS
from vrcanvas.engine.wires import Wire

SPACING = 0.05  # metres


class FloorLine:
    """Collects and shows the points of a line that a hand draws on the floor."""

    def __init__(self, instrument: Instrument) -> None:
        self._instrument = instrument
        self.drawing = False
        self.points: list[tuple[float, float]] = []

    def cancel(self) -> None:
        if self.drawing:
            self.drawing, self.points = False, []

    def feel(self, scene: ToolInput) -> bool:
        """Returns whether it has just been finished."""
        pointer, aim = scene.pointer, scene.floor.relative(scene.pointer.hand.aim)
        spot = floor_spot(aim.position, aim.forward) if pointer.hand.tracked else None
        near = spot and math.dist(spot, self._instrument.stage.scroll) < 1.5 * RADIUS
        if spot and near and (self.drawing or (scene.free and not pointer.on_panel)):
            pointer.reach = math.dist((*spot, 0), aim.position) * scene.floor.scale
            self._instrument.wires.append(Wire(scene.floor, np.array([(*spot, 0)]), 0.04, "handle"))
            if pointer.pressed:
                self.drawing, self.points = True, [spot]
            elif self.drawing and pointer.down and math.dist(spot, self.points[-1]) > SPACING:
                self.points.append(spot)
        was, self.drawing = self.drawing, self.drawing and pointer.down
        return was and not self.drawing

    def draw(self, scene: ToolInput) -> None:
        if len(self.points) > 1:
            line = np.pad(self.points, ((0, 0), (0, 1)))
            self._instrument.wires += arrow(scene.floor, line, 0.018, "guide", scene.head.position)
