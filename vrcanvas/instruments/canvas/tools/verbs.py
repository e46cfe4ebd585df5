"""How hints say what the hand is to do."""

from typing import NamedTuple

from vrcanvas.editor.seat import Seat


class Verbs(NamedTuple):
    """Each begins a sentence."""

    click: str
    drag: str
    scroll: str


_MOUSE = Verbs("Click", "Drag", "Scroll")
_CONTROLLER = Verbs("Pull the trigger", "Hold the trigger and drag", "Push the stick")
_FINGERS = Verbs("Pinch", "Pinch and drag", "Push the stick")


def verbs_for(seat: Seat) -> Verbs:
    if not seat.in_air:
        return _MOUSE
    hand = seat.pointer.hand
    return _FINGERS if hand.in_air and hand.fingers is not None else _CONTROLLER
