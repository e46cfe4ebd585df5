"""Where floating panels stand, and how large they are, until the user moves them."""

import math

from vrcanvas.controls import space
from vrcanvas.controls.space import RIGHT, UP, Placement, Vector
from vrcanvas.editor import arrangement as names
from vrcanvas.editor.desk import ROOM_CAMERA

PanelSize = tuple[float, float]  # millimetres across and down

SIZES: dict[str, PanelSize] = {
    names.BOARD: (740, 648),
    names.LIBRARY: (400, 648),
    names.INSPECTOR: (420, 648),
    names.SCENE: (400, 560),
    names.TIMELINE: (740, 648),
    names.MONITOR: (640, 428),
    names.VERSIONS: (520, 560),
    names.ACTIVITY: (560, 560),
    names.TIMINGS: (400, 400),
    names.CONTROLS: (740, 200),  # it grows downwards, to hold all that it has to say
    names.PAGE: (740, 648),
    names.KEYBOARD: (740, 302),
    names.HAND_MENU: (460, 358),
}
WITH_THE_BOARD = (names.LIBRARY, names.TIMELINE, names.CONTROLS)
BETWEEN = 14.0  # millimetres from one panel to the next
# Radians to the left of where the user faces.
STAGE_TURN, BOARD_TURN = math.radians(-35), math.radians(10)
LIBRARY_TURN, INSPECTOR_TURN = math.radians(62), math.radians(-78)
MONITOR_TURN = math.radians(-9)
LECTERN = math.radians(30)  # by which a panel under another is tipped towards the user


def around(yaw: float, distance: float, height: float) -> Vector:
    return -distance * math.sin(yaw), distance * math.cos(yaw), height


def facing(eyes: Vector, yaw: float, drop: float, distance: float) -> Placement:
    """A panel that faces the eyes, `yaw` radians to their left and `drop` below the horizon."""
    offset = around(yaw, distance * math.cos(drop), -distance * math.sin(drop))
    turn = space.multiply(space.about(UP, yaw), space.about(RIGHT, math.pi / 2 - drop))
    return Placement(space.add(eyes, offset), turn)


def under(upper: Placement, drop: float, name: str, tip: float = LECTERN) -> Placement:
    """A panel hinged to an edge that is `drop` millimetres under the middle of another."""
    hinge = Placement((0.0, -(drop + BETWEEN) / 1000, 0.0), space.about(RIGHT, -tip))
    return upper.carrying(hinge).carrying(Placement((0.0, -SIZES[name][1] / 2000, 0.0)))


def _with_board(board: Placement, tip: float) -> dict[str, Placement]:
    height = SIZES[names.BOARD][1]
    lower = (SIZES[names.TIMELINE][1] - height) / 2000  # their bottom edges are level
    return {
        names.BOARD: board,
        names.TIMELINE: board.carrying(Placement((0.0, lower, 0.01))),
        names.CONTROLS: under(board, height / 2, names.CONTROLS, tip),
    }


def in_a_headset(eye_height: float, is_seated: bool) -> dict[str, Placement]:
    """About someone at the origin who faces along Y. Other panels appear where they look."""
    # Seated, the panels are higher and steeper, to clear a lap or a desk.
    eyes, drop = (0.0, 0.0, eye_height), math.radians(3 if is_seated else 16)
    return _with_board(facing(eyes, BOARD_TURN, drop, 0.7), LECTERN) | {
        names.LIBRARY: facing(eyes, LIBRARY_TURN, drop, 0.72),
        names.INSPECTOR: facing(eyes, INSPECTOR_TURN, drop, 0.72),
        # Upstage and overhead, so that it is seen in one glance with the puppet; and to its left,
        # so that a tall one, or a marionette's bar, does not stand across the picture.
        names.MONITOR: facing(eyes, MONITOR_TURN, math.radians(-25), 6.0)._replace(scale=7.7),
    }


def _before_the_camera(across: float, up: float, ahead: float = 2.3, yaw: float = 0) -> Placement:
    turn = space.multiply(space.about(UP, math.radians(yaw)), space.about(RIGHT, math.pi / 2))
    return ROOM_CAMERA.carrying(Placement((across, ahead, up), turn))


_ASIDE = _before_the_camera(0.28, 0.05, 2.1)
AT_A_DESK = _with_board(_before_the_camera(-0.32, 0.1), LECTERN / 2) | {
    names.LIBRARY: _before_the_camera(-0.905, 0.1, 2.3, 10),
    names.INSPECTOR: _before_the_camera(0.9, 0.1, 2.3, -10),
    names.MONITOR: _before_the_camera(0.38, 0.53, 2.45)._replace(scale=0.7),
    **dict.fromkeys((names.SCENE, names.VERSIONS, names.ACTIVITY, names.TIMINGS), _ASIDE),
}
