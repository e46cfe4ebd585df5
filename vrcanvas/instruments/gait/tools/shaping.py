"""Changing a shape by dragging its joints. The animal stands side on meanwhile."""

from dataclasses import replace

import numpy as np

from vrcanvas.controls.space import Placement
from vrcanvas.editor.reaching import Grip, Reach
from vrcanvas.editor.seat import Seat
from vrcanvas.editor.tools import ToolInput
from vrcanvas.engine.wires import Wire
from vrcanvas.engine.workspace import Workspace
from vrcanvas.errors import UserError
from vrcanvas.instruments.gait import operations
from vrcanvas.instruments.gait.shape import PARTNERS, POINTS, PRESETS, Shape
from vrcanvas.kernels import Array

BEAD = 0.028  # in hip heights
_TOES = [index for index, name in enumerate(POINTS) if name.endswith("Toe")]


class Shaping:
    """The tool that changes an animal's shape by dragging its joints."""

    def __init__(self, workspace: Workspace, seat: Seat) -> None:
        self._workspace, self._seat = workspace, seat
        self.both_sides = True
        self.chosen: set[int] = set()  # a drag on one of these moves them all
        self.dragged: Shape | None = None
        self._hover: int | None = None
        self._grab: tuple[int, Grip] | None = None

    @property
    def busy(self) -> bool:
        return self._grab is not None

    def cancel(self) -> None:
        self._grab = self.dragged = None

    def give(self, shape: Shape | None) -> None:
        """To the chosen performer, if it can stand."""
        try:
            operations.give_shape(self._workspace.project, self._seat.performer or 0, shape)
        except UserError as error:
            self._workspace.tell(f"That shape was not kept: {error}.", True)

    def edit(self, shape: Shape) -> None:
        self.give(replace(shape, name=f"my {shape.name}") if shape.name in PRESETS else shape)

    def _moved(self, shape: Shape, bead: int, by: Array) -> Shape:
        moves = np.zeros_like(shape.points)
        for index in self.chosen if bead in self.chosen else {bead}:
            other = PARTNERS[index]
            same_side = shape.points[index, 0] * shape.points[bead, 0] >= 0
            sideways = 1 if same_side else -1
            if other == index:  # a joint on the midline stays on it
                sideways = 0
            moves[index] = by * (sideways, 1, 1)
            if self.both_sides:
                moves[other] = moves[index] * (-1, 1, 1)
        moves[_TOES, 2] = 0
        return replace(shape, points=shape.points + moves)

    def handle_input(self, given: ToolInput, shape: Shape, frame: Placement) -> list[Wire]:
        """Returns the joints' handles."""
        pointer, in_air = given.pointer, self._seat.in_air
        reach, radius = Reach(pointer, frame, in_air), BEAD * shape.at("Hips")[2]
        if self._grab:
            bead, grip = self._grab
            by = grip.follow(pointer, reach, given.notches, in_air) - shape.points[bead]
            if not in_air and abs(reach.aim.forward[0]) > 0.5:  # it stays in its own plane
                by -= np.multiply(reach.aim.forward, by[0] / reach.aim.forward[0])
            self.dragged = self._moved(shape, bead, by) if grip.moved else None
            if not pointer.down:
                if self.dragged:
                    self.edit(self.dragged)
                else:
                    self.chosen ^= {bead}
                self.cancel()
        elif given.free and not pointer.on_panel:
            self._hover = reach.pick(shape.points, 1.5 * radius, self._hover)
            if self._hover is not None:
                self._seat.hint = f"{POINTS[self._hover]}: drag it, or tap to add it to a group."
            if pointer.pressed and self._hover is None:
                self.chosen = set()
            elif pointer.pressed and self._hover is not None:
                self._grab = (self._hover, Grip(reach, shape.points[self._hover]))
        else:
            self._hover = None
        points = (self.dragged or shape).points
        lit = [joint for joint in (*self.chosen, self._hover) if joint is not None]
        return [
            Wire(frame, points, radius, "handle"),
            Wire(frame, points[lit], 1.3 * radius, "chosen"),
        ]
