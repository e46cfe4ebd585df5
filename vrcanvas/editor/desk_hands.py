"""A mouse and a gamepad, standing in for two tracked hands."""

from collections.abc import Mapping

from vrcanvas.controls import space
from vrcanvas.controls.space import Placement, Vector
from vrcanvas.controls.state import SIDES
from vrcanvas.editor.desk import ROOM_VIEW, Desk
from vrcanvas.editor.pointer import Pointer
from vrcanvas.engine.viewpoint import widened

# For a drag across the whole of a desk's window.
SWING, LIFT = 4.0, 1.4  # radians, metres
NOTCH = 0.02  # metres
STICK_TURN, STICK_MOVE, DEAD = 0.7, 0.25, 0.12
SIGNS = {"opposite": (1, -1), "same": (1, 1), "left": (1, 0), "right": (0, 1)}  # left, right
NOTHING: Vector = (0.0, 0.0, 0.0)


def past_the_middle(value: float) -> float:
    """A stick's axis without its slack."""
    return (value - space.clamp(value, -DEAD, DEAD)) / (1 - DEAD)


def across_the_window(desk: Desk, moved: tuple[float, float]) -> tuple[float, float]:
    """What `MouseDrag.follow` gave, in widths of a 16:9 window, whatever the stage's part of it."""
    window = desk.window
    metres_a_point = desk.direction_of((1.0, 0.0))[0] - desk.direction_of((0.0, 0.0))[0]
    widths_a_point = 2 * widened(ROOM_VIEW, window.width / window.height)[0] / window.width
    ratio = widths_a_point / metres_a_point
    return ratio * moved[0], ratio * moved[1]


class MouseDrag:
    """The mouse, dragged by either button from somewhere off the panels."""

    at: tuple[float, float] | None = None

    def follow(self, mouse: Pointer, camera: Placement, free: bool) -> tuple[float, float]:
        """How far right and up it has gone since. The left button counts if it is `free`."""
        was, began = self.at, (mouse.gripped or (mouse.pressed and free)) and not mouse.on_panel
        if not (mouse.down or mouse.gripping):
            self.at = None
        elif mouse.hand.tracked and (began or was):
            x, ahead, z = space.rotate(space.inverse(camera.rotation), mouse.hand.aim.forward)
            self.at = (x / ahead, z / ahead)
        return (self.at[0] - was[0], self.at[1] - was[1]) if self.at and was else (0.0, 0.0)


class DeskHands:
    """Stands in for two tracked hands, using a mouse and a gamepad."""

    def __init__(self) -> None:
        self._spins, self._places = dict.fromkeys(SIDES, NOTHING), dict.fromkeys(SIDES, NOTHING)
        self._drag = MouseDrag()
        self.triggers = dict.fromkeys(SIDES, 0.0)

    def rest(self) -> None:
        self._spins, self._places = dict.fromkeys(SIDES, NOTHING), dict.fromkeys(SIDES, NOTHING)

    def drag(self, mouse: Pointer, desk: Desk, notches: float, plays: str, carries: bool) -> None:
        """If the mapping `carries` a point, sideways moves the hand instead of tilting it."""
        dx, dy = across_the_window(desk, self._drag.follow(mouse, desk.camera, True))
        has_wheel = self._drag.at is not None or not mouse.on_panel
        depth = NOTCH * notches if has_wheel else 0.0
        for side, sign, outward in zip(SIDES, SIGNS[plays], (-1, 1), strict=True):
            # When both do the same they do it as mirror images.
            across = sign * outward if plays == "same" else sign
            spin: Vector = (sign * SWING * dx, 0.0, 0.0)
            move: Vector = (0.0, sign * depth, sign * LIFT * dy)
            if mouse.gripping:
                spin, move = (0.0, -across * SWING * dy, -across * SWING * dx), (0.0, move[1], 0.0)
            elif carries:
                spin, move = NOTHING, (across * LIFT * dx, *move[1:])
            self._spins[side] = space.add(self._spins[side], spin)
            self._places[side] = space.add(self._places[side], move)

    def hand(self, side: str, pad: Mapping[str, float], carries: bool) -> tuple[Placement, float]:
        """Where it is, and its trigger."""
        x, y = (past_the_middle(pad.get(f"gamepad/{side}-{axis}", 0.0)) for axis in "xy")
        lift = pad.get(f"gamepad/{side}-trigger", 0.0)
        spin, move = (y, -x, 0.0), (0.0, 0.0, lift)
        if pad.get(f"gamepad/{side}-stick"):
            spin, move = (0.0, 0.0, -x), (0.0, y, lift)
        elif carries:
            spin, move = NOTHING, (x, y, lift)
        place = space.add(self._places[side], move, STICK_MOVE)
        turn = space.from_vector(space.add(self._spins[side], spin, STICK_TURN))
        return Placement(place, turn), max(
            self.triggers[side], pad.get(f"gamepad/{side}-shoulder", 0)
        )
