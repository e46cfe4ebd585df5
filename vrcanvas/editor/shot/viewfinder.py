"""Looking through one of the shot's cameras. At a desk, working the view then moves it."""

import math

import numpy as np

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement
from vrcanvas.editor import orbit
from vrcanvas.editor.markers import ASPECT
from vrcanvas.editor.shot.bench import Bench
from vrcanvas.editor.shot.thing_tool import ThingTool
from vrcanvas.editor.surroundings import Surroundings
from vrcanvas.engine.frame import Camera, Frame
from vrcanvas.engine.shots.lanes import CAMERA
from vrcanvas.engine.wires import Wire

MARGIN = 1.08  # of the view round the camera's frame
PAUSE = 0.6  # seconds between two moves of the view that are separate undo steps
NEAREST = 0.5  # metres to the point that it is swung round, at the least
_FRAME = np.array([(-1, 1, 1), (1, 1, 1), (1, 1, -1), (-1, 1, -1), (-1, 1, 1)], float)
_THIRDS = np.array([[(third, 1, -1), (third, 1, 1)] for third in (-1 / 3, 1 / 3)])


class Viewfinder:
    """It shows the chosen camera, or else whichever the cuts have live."""

    def __init__(self, bench: Bench, around: Surroundings, tool: ThingTool) -> None:
        self._bench, self._around, self._tool = bench, around, tool
        self.is_on = False
        self.camera: Camera | None = None
        self.placement, self.half_view = Placement(), (1.0, 1.0)  # in the room, for the desk
        self._group, self._moved_at = object(), -math.inf

    def toggle(self) -> None:
        self.is_on = not self.is_on

    def follow(self, frame: Frame, floor: Placement) -> list[Wire]:
        """Once the frame is made. Returns the lines of the camera's own frame."""
        bench, around = self._bench, self._around
        self.camera = frame.cameras.get(bench.camera or 0, frame.camera) if self.is_on else None
        is_at_desk = self.camera is not None and around.is_docked
        around.desk.through = self if is_at_desk else None
        self._tool.through = self.camera.key if self.camera and is_at_desk else None
        if self.camera is None or not is_at_desk:
            return []
        up = math.tan(math.radians(self.camera.view) / 2)
        self.placement = floor.carrying(self.camera.placement)._replace(scale=1.0)
        self.half_view, shape = (MARGIN * ASPECT * up, MARGIN * up), (ASPECT * up, 1, up)
        lines = [
            Wire(self.placement, line * shape, 0.0012 * up, "glass", True)
            for line in (*_THIRDS, *_THIRDS[..., ::-1])
        ]
        return [*lines, Wire(self.placement, _FRAME * shape, 0.004 * up, "chosen", True)]

    def _distance(self, place: Placement) -> float:
        """To the chosen performer."""
        stage, performer = self._bench.stage, self._bench.seat.performer
        subject = stage.place_of(performer) if performer in stage.shown else (0.0, 0.0, 1.0)
        return max(space.dot(space.subtract(subject, place.position), place.forward), NEAREST)

    def _move(self, shift: space.Vector, turn: space.Turn | None = None) -> None:
        """By so many times that distance, along its own axes; or else round that point."""
        bench, key = self._bench, self.camera.key if self.camera else None
        if key is None:
            bench.seat.hint = "This is the stage's own camera. Add a camera to move one from here."
            return
        now, place = bench.workspace.time, self._tool.place_of(key, CAMERA)
        self._group, self._moved_at = object() if now > self._moved_at + PAUSE else self._group, now
        distance = self._distance(place)
        moved = place._replace(position=place.outward(space.scaled(shift, distance)))
        if turn:
            rotation = space.multiply(turn, place.rotation)
            pivot = place.outward((0.0, distance, 0.0))
            moved = Placement(
                space.add(pivot, space.rotate(rotation, space.FORWARD), -distance), rotation
            )
        self._tool.put(key, CAMERA, moved, self._group)

    def turn(self, across: float, up: float) -> None:
        if (across or up) and self.camera:
            scale = orbit.USUAL_HALF_HEIGHT / self.half_view[1]
            right = space.rotate(self.camera.placement.rotation, space.RIGHT)
            tilted = space.about(right, orbit.TILT * scale * up)
            self._move(
                (0.0, 0.0, 0.0),
                space.multiply(space.about(space.UP, -orbit.TURN * scale * across), tilted),
            )

    def pan(self, across: float, up: float) -> None:
        if across or up:
            self._move((-across, 0.0, -up))

    def zoom(self, notches: float) -> None:
        self._move((0.0, 1 - orbit.NOTCH**notches, 0.0))

    def dolly(self, up: float) -> None:
        if up:
            self.zoom(-orbit.DOLLY * up / math.log(orbit.NOTCH))
