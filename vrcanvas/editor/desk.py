"""The room as seen in a desk's window: among docked panels, or whole, with the panels in it."""

from __future__ import annotations

import math
from collections.abc import Sequence

from vrcanvas.controls import space
from vrcanvas.controls.space import RIGHT, UP, Placement, Vector
from vrcanvas.editor.orbit import Orbit, Through
from vrcanvas.engine.panels import WINDOW, Panel, Rect, SurfaceSpot
from vrcanvas.engine.viewpoint import HalfView, widened

VIEWS = ("panels", "room", "stage")
# Half the width and height that are always seen, one metre away: of the room, and of the stage.
ROOM_VIEW, STAGE_VIEW = (0.5, 0.28125), (0.2, 0.28125)
STAGE_CENTRE = (1.2, 7.6, 0.0)
DRAWN_BACK = 0.68  # the stage's scale
ROOM_FITS = (1.3, 2.1)  # the radius and height of what the room's view has space for, in metres
USUAL_WINDOW, SMALLEST_WINDOW, FULL_HD = (1600, 900), (1280, 720), (1920, 1080)
ROOM_CAMERA = Placement((0.0, 0.0, 1.5), space.about(RIGHT, math.radians(-8)))
_FACING = math.radians(-11)  # the way that the stage lies from the room's camera
_SPLITTER = 3.0  # points round the stage's view that belong to its neighbours' edges


def usual_density(width: int, height: int) -> float:
    """Pixels in a point: more in a window over full HD, and fewer in one too small to work in."""
    smaller = min(width / SMALLEST_WINDOW[0], height / SMALLEST_WINDOW[1])
    larger = math.floor(4 * min(width / FULL_HD[0], height / FULL_HD[1])) / 4
    return min(smaller, 1.0) if larger <= 1 else larger


class Desk:
    """Places the camera and the stage for someone working without a headset."""

    def __init__(self) -> None:
        self.view = VIEWS[0]
        self.orbit = Orbit()
        self.through: Through | None = None
        self.pixels: tuple[int, int] = USUAL_WINDOW
        self.chosen_density: float | None = None
        self.stage_part: Rect | None = None  # of the window, where the docked panels leave room
        self.middle: Vector = (0.0, 0.0, 0.0)  # the point of the stage that the room's view centres
        self._scale = 1.0

    def resize(self, width: int, height: int) -> None:
        self.pixels = (max(width, 1), max(height, 1))

    @property
    def density(self) -> float:
        """Pixels in a point. No choice makes the window too small to work in."""
        width, height = self.pixels
        if self.chosen_density is None:
            return usual_density(width, height)
        return min(self.chosen_density, width / SMALLEST_WINDOW[0], height / SMALLEST_WINDOW[1])

    @property
    def window(self) -> Rect:
        """In points."""
        density = self.density
        return Rect(0.0, 0.0, self.pixels[0] / density, self.pixels[1] / density)

    @property
    def is_docked(self) -> bool:
        return self.view != "room"

    def next_view(self) -> None:
        self.view = VIEWS[(VIEWS.index(self.view) + 1) % len(VIEWS)]

    def make_room(self, drawn_back: bool, seconds: float) -> None:
        """The stage draws back, to show a marionette's bar."""
        goal = DRAWN_BACK if drawn_back else 1.0
        self._scale += space.clamp(goal - self._scale, -seconds, seconds)

    @property
    def stage(self) -> Placement:
        scale, centre = self._scale, STAGE_CENTRE
        turn = space.about(UP, _FACING + self.orbit.yaw)
        if not self.is_docked:  # the room's camera holds still, so the stage shrinks instead
            radius, height = self.orbit.largest
            scale *= min(1.0, ROOM_FITS[0] / radius, ROOM_FITS[1] / height)
            centre = space.add(centre, space.rotate(turn, self.middle), -scale)
        return Placement(centre, turn, scale)

    @property
    def space(self) -> Placement:
        """Poses hang beside the performer, large enough to see, and turn with the stage."""
        return self.stage.carrying(Placement((-0.85, 0.1, 1.25), scale=2.1))

    @property
    def camera(self) -> Placement:
        if not self.is_docked:
            return ROOM_CAMERA
        if self.through:
            return self.through.placement
        orbit, (x, y, z) = self.orbit, self.orbit.target
        turn = space.multiply(space.about(UP, _FACING), space.about(RIGHT, orbit.pitch))
        on_floor = (x * self._scale, y * self._scale, z)
        target = space.add(
            STAGE_CENTRE, space.rotate(space.about(UP, _FACING + orbit.yaw), on_floor)
        )
        return Placement(
            space.add(target, space.rotate(turn, space.FORWARD), -orbit.distance), turn
        )

    @property
    def _seen_in(self) -> Rect:
        return (self.is_docked and self.stage_part) or self.window

    @property
    def stage_view(self) -> HalfView:
        """That is always seen among docked panels."""
        return self.through.half_view if self.through else STAGE_VIEW

    @property
    def half_view(self) -> HalfView:
        """Of the part of the window that shows the room."""
        _, _, width, height = self._seen_in
        return widened(self.stage_view if self.is_docked else ROOM_VIEW, width / height)

    def direction_of(self, spot: SurfaceSpot) -> tuple[float, float]:
        """How far right and up a point of the window lies, one metre from the camera."""
        part, (across, up) = self._seen_in, self.half_view
        x, y = part.centre
        return 2 * across * (spot[0] - x) / part.width, 2 * up * (y - spot[1]) / part.height

    def glass(self, camera: Placement, covers: Sequence[Rect]) -> Panel:
        """The window as a panel one metre from the camera, so that a ray meets what it shows."""
        part = self._seen_in
        scale = 1000 * 2 * self.half_view[1] / part.height
        place = Placement(space.FORWARD, space.about(RIGHT, math.pi / 2), scale)
        hole = self.stage_part and self.stage_part.inset(_SPLITTER, _SPLITTER)
        return Panel(WINDOW, camera.carrying(place), part.centre, self.window, covers, hole)

    @property
    def standing(self) -> Placement:
        """Where someone with tracked hands stands: with the panels within reach."""
        if not self.is_docked:
            return Placement((-0.3, 1.7, 0.0))
        camera = self.camera
        place = space.add(camera.outward((0.0, 0.42, -0.09)), UP, -1.25)
        return Placement(place, space.about(UP, _FACING))
