"""What every device yields each frame. The room is in metres, with Z up from the floor."""

from typing import NamedTuple

from vrcanvas.controls.space import Placement
from vrcanvas.kernels import Array

SIDES = ("left", "right")
TIP = 0.02  # metres from a controller's aim pose to the point that touches


class Hand(NamedTuple):
    """A controller, the mouse, or a tracker. Its poses mean nothing unless it is `tracked`."""

    tracked: bool = False
    aim: Placement = Placement()  # points along +Y, from the controller's nose
    grip: Placement = Placement()  # in the fist, +Y along the handle from little finger to thumb
    trigger: float = 0.0
    squeeze: float = 0.0
    primary: bool = False
    secondary: bool = False
    stick: tuple[float, float] = (0.0, 0.0)  # right, up
    in_air: bool = False  # it is a tracker, and so works at a desk as a controller does in VR
    lost: bool = False  # its tracker is not heard, and it holds the pose that it had
    fingers: Array | None = None  # (25, 3) in the room
    curls: tuple[float, ...] = ()  # from the thumb, 0 to 1


class Controls(NamedTuple):
    """The state of the head and both hands at one moment."""

    time: float  # seconds, never decreasing
    head: Placement | None = None  # None while the headset is not tracked
    left: Hand = Hand()
    right: Hand = Hand()
    in_vr: bool = False

    def hand(self, side: str) -> Hand:
        return self.left if side == "left" else self.right


class Key(NamedTuple):
    """A key that went down, or is held and repeats, such as "tab" or "ctrl+shift+z"."""

    name: str


class KeyUp(NamedTuple):
    """A key that was let go. Its name has no modifiers."""

    name: str


class Text(NamedTuple):
    """Text that the user typed."""

    text: str


class Scroll(NamedTuple):
    """A turn of the mouse wheel."""

    notches: float  # away from the user


class Modifiers(NamedTuple):
    """Which of "ctrl", "shift", "alt" and the mouse's "middle" button are down from now on."""

    names: list[str]


class WindowSize(NamedTuple):
    """The size of the studio's window from now on, in pixels."""

    width: int
    height: int


class Buzz(NamedTuple):
    """A haptic pulse for a device to give."""

    side: str
    strength: float
    seconds: float


class Eye(NamedTuple):
    """Where one eye is, and how wide its view is."""

    placement: Placement
    tangents: tuple[float, float, float, float]  # of its left, right, lower and upper edges
