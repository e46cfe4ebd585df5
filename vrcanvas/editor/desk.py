"""The room as seen at a desk, through one of three cameras."""

from __future__ import annotations

import math

from vrcanvas.controls import space
from vrcanvas.controls.space import RIGHT, UP, Placement, Vector
from vrcanvas.editor.pointer import Pointer
from vrcanvas.engine.viewpoint import widened


def facing_board(position: Vector, yaw: float, tilt: float) -> Placement:
    """A panel turned `yaw` radians to the left, and leaning back by `tilt` from upright."""
    turn = space.multiply(space.about(UP, yaw), space.about(RIGHT, math.pi / 2 - tilt))
    return Placement(position, turn)


VIEWS = ("room", "canvas", "stage")
# Half the width and height that every window shows at a distance of one metre.
HALF_VIEW = (0.5, 0.28125)
BOARD = facing_board((-0.335, 1.79, 1.255), 0.0, math.radians(19))._replace(scale=0.925)
STAGE_CENTRE = (2.2, 7.1, 0.0)
DRAWN_BACK = 0.68  # the stage's scale
_ROOM_CAMERA = Placement((0.0, 0.0, 1.5), space.about(RIGHT, math.radians(-8)))


def half_view(aspect: float) -> tuple[float, float]:
    """HALF_VIEW, widened or heightened to fill a window of this shape."""
    return widened(HALF_VIEW, aspect)


class Desk:
    """Places the camera and the stage for someone working without a headset."""

    def __init__(self) -> None:
        self.view = "room"
        self._yaw, self._pitch, self._distance = math.radians(-16), math.radians(-11), 5.6
        self._scale, self._aside = 1.0, 0.0
        self._dragged_from: space.Vector | None = None

    def make_room(self, drawn_back: bool, aside: float, seconds: float) -> None:
        """The stage draws back, to show a marionette's bar or a whole horse, or moves aside."""
        self._aside += space.clamp(aside - self._aside, -3 * seconds, 3 * seconds)
        goal = DRAWN_BACK if drawn_back else 1.0
        self._scale += space.clamp(goal - self._scale, -seconds, seconds)

    def next_view(self) -> None:
        self.view = VIEWS[(VIEWS.index(self.view) + 1) % len(VIEWS)]
        if self.view == "canvas" and self._aside:  # it would leave out what stands beside the stage
            self.next_view()

    @property
    def stage(self) -> Placement:
        centre = space.add(STAGE_CENTRE, RIGHT, self._aside)
        return Placement(centre, space.about(UP, self._yaw), self._scale)

    @property
    def space(self) -> Placement:
        """Poses hang beside the performer, large enough to see, and turn with the stage."""
        return self.stage.carrying(Placement((-0.85, 0.1, 1.25), scale=2.1))

    @property
    def camera(self) -> Placement:
        if self.view == "room":
            return _ROOM_CAMERA
        if self.view == "canvas":  # face on, with room at the right for a view of the stage
            facing = Placement((0.215, 0.0, 1.525), space.about(RIGHT, -math.pi / 2))
            return BOARD.carrying(facing)._replace(scale=1.0)
        return self.watching((0.0, 0.0), self._distance, 0.6)

    @property
    def standing(self) -> Placement:
        """Where someone with tracked hands stands: with the board, or the strip, within reach."""
        if self.view != "stage":
            return Placement((-0.25, 1.2, 0.0))
        camera = self.camera
        place = space.add(camera.outward((0.0, 0.42, -0.09)), UP, -1.25)
        return Placement(place, space.about(UP, space.yaw_of(camera.forward)))

    def watching(self, spot: tuple[float, float], distance: float, height: float) -> Placement:
        """A camera that looks at a spot on the stage from the audience's side."""
        turn = space.multiply(space.about(UP, math.radians(-16)), space.about(RIGHT, self._pitch))
        target = self.stage.outward((*spot, height / self._scale))
        return Placement(space.add(target, space.rotate(turn, space.FORWARD), -distance), turn)

    def strip(self) -> Placement:
        """Where the controls hang in the stage view: along the bottom of the window."""
        place = Placement((0.0, 1.0, -0.212), space.about(RIGHT, math.pi / 2), 0.48)
        return self.camera.carrying(place)

    def orbit(self, pointer: Pointer, scroll: float) -> None:
        """A right-drag off the panel turns the stage, and in the stage view tilts the camera."""
        if self.view == "stage" and not pointer.on_panel:
            self._distance = space.clamp(self._distance * 0.88**scroll, 2.5, 14.0)
        if not pointer.gripping or not pointer.hand.tracked:
            self._dragged_from = None
            return
        ray = space.rotate(space.inverse(self.camera.rotation), pointer.hand.aim.forward)
        if self._dragged_from is not None:
            self._yaw += 6 * (ray[0] - self._dragged_from[0])
            if self.view == "stage":
                self._pitch = space.clamp(
                    self._pitch + 3 * (ray[2] - self._dragged_from[2]), -1.4, 0.0
                )
        if self._dragged_from is not None or (pointer.gripped and not pointer.on_panel):
            self._dragged_from = ray
